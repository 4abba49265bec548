"""A tagged filing as a reader with no tags sees it, beside the parts that its tags name."""

from collections.abc import Mapping
from typing import NamedTuple

from tieout.core.ledger import Ledger, node_id
from tieout.ledger.build import build_ledger
from tieout.ledger.owners.axes import Member, members_of
from tieout.read import read
from tieout.store.derive import Original
from training.corpus import without_tags


class Lesson(NamedTuple):
    ledger: Ledger
    members: Mapping[str, tuple[Member, ...]]  # by the id of each tagged cell; none for the whole company's


def lesson_of(file: Original) -> Lesson:
    """A cell with several tags is taken at the widest of them."""
    document, digest = read(file.content, file.filename), file.digest
    cells = (cell for block in document.blocks for row in block.rows for cell in row if cell.tags)
    members = {
        node_id("f", digest, cell.place): min((members_of(tag.members) for tag in cell.tags), key=len) for cell in cells
    }
    return Lesson(build_ledger(without_tags(document), file.name, digest), members)

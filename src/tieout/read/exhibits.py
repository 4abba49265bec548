"""A filing and its exhibits as one document."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from tieout.core.document import Block, Place
from tieout.read.outline import Draft, outline
from tieout.read.pages import unpaged


class Attachment(NamedTuple):
    number: int
    title: str
    read: Callable[[str, int], list[Draft]]  # given its anchors' prefix and its first page


def blocks_of(attachments: Iterable[Attachment]) -> tuple[Block, ...]:
    """The pages run on, and each attachment after the first stands under its title."""
    blocks: list[Block] = []
    page = 0
    for number, name, read in attachments:
        prefix = f"d{number}"
        drafts = read(prefix, page + 1)
        title = (name,) if blocks and drafts else ()
        blocks += [Block("heading", name, Place(prefix, page + 1), title)] if title else []
        blocks += [replace(block, section=title + block.section) for block in outline(drafts)]
        page = max((draft.block.place.page or page for draft in drafts), default=page)
    return unpaged(blocks)

"""A document's blocks beside its ledger. The ledger keeps no grids, so the original is read again."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

from tieout.core.caching import cached_on_first
from tieout.core.document import Block
from tieout.core.errors import InputError
from tieout.core.ledger import FEED_FORM, Fact, Ledger, Sentence, Table
from tieout.ledger.numbers import uses_decimal_comma
from tieout.ledger.sentences import block_id
from tieout.store.database import Database

DOCUMENTS_IN_MEMORY = 6
_Sourced = TypeVar("_Sourced", Fact, Sentence)


class Printing:
    """A block goes by its index."""

    def __init__(self, ledger: Ledger, blocks: Sequence[Block]) -> None:
        self.ledger, self.blocks = ledger, blocks
        self.ids = [block_id(block, ledger.digest) for block in blocks]

    @cached_property
    def tables(self) -> dict[int, Table]:
        """Those of figures."""
        by_id = {table.id: table for table in self.ledger.tables}
        return {index: by_id[key] for index, key in enumerate(self.ids) if key in by_id}

    @cached_property
    def decimal_comma(self) -> bool:
        return uses_decimal_comma(cell.text for block in self.blocks for row in block.rows for cell in row)

    def facts(self, index: int) -> list[Fact]:
        """Those of a table."""
        return self._facts.get(self.ids[index], [])

    def sentences(self, index: int) -> list[Sentence]:
        return self._sentences.get(self.ids[index], [])

    def pages(self, index: int) -> set[int]:
        block = self.blocks[index]
        return {page for page in (block.place.page, *(row[0].place.page for row in block.rows if row)) if page}

    @cached_property
    def _facts(self) -> dict[str, list[Fact]]:
        return _by_source(self.ledger.facts)

    @cached_property
    def _sentences(self) -> dict[str, list[Sentence]]:
        return _by_source(self.ledger.sentences)


def printing_of(database: Database, name: str) -> Printing:
    ledger = database.ledger(name)
    if ledger.profile.form == FEED_FORM:
        raise InputError(f"{name} is the SEC's data feed, which has no pages or sections: choose one of the filings.")
    return Printing(ledger, _blocks(database, name, ledger.digest))


@cached_on_first(DOCUMENTS_IN_MEMORY)
def _blocks(database: Database, name: str, _digest: str) -> Sequence[Block]:
    """The digest is part of the cache's key, as a name may pass to another file."""
    from tieout.read import read
    from tieout.read.ligatures import with_letters

    original = database.original(name)
    return with_letters(read(original.content, original.filename, stored=True)).blocks


def _by_source(things: Sequence[_Sourced]) -> dict[str, list[_Sourced]]:
    grouped = defaultdict(list)
    for each in things:
        grouped[each.source].append(each)
    return grouped

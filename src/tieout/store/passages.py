"""A ledger as paragraphs and runs of table rows, which a search of the whole library reads in its place."""

import zlib
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import groupby

import msgspec
import numpy as np
from numpy.typing import NDArray

from tieout.core.hit import HitKind
from tieout.core.ledger import Ledger
from tieout.ledger.rows import row_text, row_words, rows_of
from tieout.models.vectors import Vectors

Codes = NDArray[np.uint8]
CODE_BYTES = 32
LONGEST_PASSAGE = 1000  # characters, but for its last part: the vector of more says little of any of it
# Some dimensions say far more than others. This rotation evens them out, as each gets one bit.
_HADAMARD = reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * 8)


class Part(msgspec.Struct, array_like=True, frozen=True):
    """A sentence, or a row under the id of its first cell."""

    id: str
    kind: HitKind
    page: int | None
    text: str
    label: str | None = None  # a row is found by this, and not by its figures

    @property
    def words(self) -> str:
        return self.text if self.label is None else self.label


class Passage(msgspec.Struct, array_like=True, frozen=True):
    section: tuple[str, ...]
    title: str  # its table's
    parts: tuple[Part, ...]

    @property
    def words(self) -> str:
        return " ".join((self.title, *(part.words for part in self.parts)))

    def packed(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self), 3)


def unpack_passage(packed: bytes) -> Passage:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Passage)


def codes_of(vectors: Vectors) -> Codes:
    """The sign of each dimension. Two vectors that are alike differ in few bits, and take a 32nd of the memory."""
    return np.packbits(vectors @ _HADAMARD > 0, axis=1)


def passages_of(ledger: Ledger) -> Iterator[Passage]:
    for (_, section), sentences in groupby(ledger.sentences, lambda sentence: (sentence.source, sentence.section)):
        yield from _runs(section, "", (Part(s.id, s.kind, s.page, s.text) for s in sentences))
    tables = {table.id: table for table in ledger.tables}
    for source, rows in groupby(rows_of(ledger), lambda row: row[0].source):
        if table := tables.get(source):
            parts = (Part(row[0].id, "cell", row[0].page, row_text(row), row_words(row)) for row in rows)
            yield from _runs(table.section, table.title, parts)


def _runs(section: tuple[str, ...], title: str, parts: Iterable[Part]) -> Iterator[Passage]:
    run: list[Part] = []
    for part in parts:
        run.append(part)
        if sum(len(each.text) for each in run) > LONGEST_PASSAGE:
            yield Passage(section, title, tuple(run))
            run = []
    if run:
        yield Passage(section, title, tuple(run))

"""The baseline: a filing cut into chunks of plain text, with no ledger, hierarchy, graph or synonyms."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

import bm25s
import msgspec
import numpy as np

from benchmarks.retrieval.cases import Scope
from tieout.core.document import Document, Row
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import terms
from tieout.read import read
from tieout.search.ranking import by_rank
from tieout.search.texts import Scores

LONGEST_CHUNK = 1000  # characters, unless one paragraph has more


class Chunk(msgspec.Struct, frozen=True):
    document: str
    page: int | None
    text: str


class FlatIndex:
    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks

    def by_words(self, words: str, limit: int) -> list[Chunk]:
        return self._best(self._sparse(words), limit)

    def by_vectors(self, words: str, limit: int) -> list[Chunk]:
        return self._best(self._dense(words), limit)

    def by_both(self, words: str, limit: int) -> list[Chunk]:
        return self._best(by_rank(self._sparse(words)) + by_rank(self._dense(words)), limit)

    def _best(self, scores: Scores, limit: int) -> list[Chunk]:
        return [self.chunks[place] for place in np.argsort(-scores, kind="stable")[:limit]]

    def _sparse(self, words: str) -> Scores:
        return self._bm25.get_scores(terms(words))

    def _dense(self, words: str) -> Scores:
        return self._vectors @ static_vectors().embed([words])[0]

    @cached_property
    def _bm25(self) -> bm25s.BM25:
        index = bm25s.BM25()
        index.index([terms(chunk.text) for chunk in self.chunks], show_progress=False)
        return index

    @cached_property
    def _vectors(self) -> Vectors:
        return static_vectors().embed([chunk.text for chunk in self.chunks])


def flat_index(scope: Scope, work: Path) -> FlatIndex:
    """A filing's chunks are kept under `work`, as cutting them means reading it again."""
    chunks = []
    for entry in scope.database.entries(scope.names):
        kept = work / "chunks" / f"{entry.name}-{entry.digest[:16]}.json"
        if not kept.exists():
            original = scope.database.original(entry.name)
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(msgspec.json.encode(chunks_of(read(original.content, original.filename), entry.name)))
        chunks += msgspec.json.decode(kept.read_bytes(), type=list[Chunk])
    return FlatIndex(chunks)


def chunks_of(document: Document, name: str) -> list[Chunk]:
    """A chunk ends with a paragraph or a row, and is on one page."""
    chunks = []
    for page, lines in groupby(_lines(document), lambda line: line[0]):
        texts = [""]
        for _, line in lines:
            if len(texts[-1]) + len(line) > LONGEST_CHUNK:
                texts.append("")
            texts[-1] += line
        chunks += [Chunk(name, page, text.strip()) for text in texts if text.strip()]
    return chunks


def _lines(document: Document) -> Iterator[tuple[int | None, str]]:
    """Tables are written as in Markdown, and each cell under the columns that it covers."""
    for block in document.blocks:
        rows = [row for row in block.rows if row]
        columns = _columns(rows)
        for row in rows:
            texts = [" ".join(c.text for c in row if c.left < right and c.right > left) for left, right in columns]
            yield row[0].place.page, f"| {' | '.join(texts)} |\n"
        yield (rows[-1][0].place if rows else block.place).page, f"{block.text}\n\n"


def _columns(rows: Sequence[Row]) -> list[tuple[int, int]]:
    """The spans of the grid that its narrowest cells take. Filings pad a table with many columns that hold nothing."""
    columns: list[tuple[int, int]] = []
    spans = {(cell.left, cell.right) for row in rows for cell in row if any(map(str.isalnum, cell.text))}
    for left, right in sorted(spans, key=lambda span: (span[1], -span[0])):
        if not columns or left >= columns[-1][1]:
            columns.append((left, right))
    return columns

"""Put the chunks of a text together again, as far as they prove that they belong together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, permutations, takewhile

SHORTEST_OVERLAP = 24  # characters, without spaces
SUM_DIGITS = 6  # that a sum must have, over all its columns, to be no accident
MOST_ROWS = 40  # of a sum, on either side of the cut
_NUMBER = re.compile(r"(\( ?|[-−])?(\d[\d,]*(?:\.\d+)?)|(?<!\w)[—–-](?![\w-])")
_LABEL = re.compile(r".*[^\W\d_]")

Row = tuple[Decimal, ...]


@dataclass(frozen=True, slots=True)
class Chunk:
    name: str
    text: str
    origin: str = ""  # the document that it was cut from, where that is known


@dataclass(frozen=True, slots=True)
class Stretch:
    """Chunks that follow one another, with what they share given once."""

    chunks: tuple[Chunk, ...]
    text: str

    def holder_of(self, *texts: str) -> Chunk:
        """The chunk that prints most of some texts: the first, and then the words of all."""
        words = set(re.findall(r"[\w.,]*\w", " ".join(texts)))
        return max(
            self.chunks, key=lambda c: (_dense(texts[0]) in _dense(c.text), sum(word in c.text for word in words))
        )


def stretches_of(chunks: Sequence[Chunk]) -> list[Stretch]:
    """Two are joined where they overlap, or where a table's sum runs over the cut. Their order is no evidence."""
    dense = [_dense(chunk.text) for chunk in chunks]
    kept = [n for n in range(len(chunks)) if not _is_repeat(n, chunks, dense)]
    ends = {n: _rows(chunks[n].text.splitlines()[::-1])[::-1] for n in kept}
    starts = {n: _rows(chunks[n].text.splitlines()) for n in kept}
    pairs = [(a, b) for a, b in permutations(kept, 2) if chunks[a].origin == chunks[b].origin]
    fits = {(a, b): size for a, b in pairs if (size := _overlap(dense[a], dense[b])) or _foots(ends[a], starts[b])}
    following: dict[int, int] = {}
    for a, b in sorted(fits, key=lambda pair: -fits[pair]):
        # Boilerplate fits in several places, and so proves none of them.
        is_only = not any(size == fits[a, b] and (c == a) != (d == b) for (c, d), size in fits.items())
        if is_only and a not in following and b not in following.values() and a not in _chain(b, following):
            following[a] = b
    stretches = []
    for first in (n for n in kept if n not in following.values()):
        chain, text = list(_chain(first, following)), chunks[first].text
        for a, b in pairwise(chain):
            text = text.rstrip() + _after(chunks[b].text, fits[a, b])
        stretches.append(Stretch(tuple(chunks[n] for n in chain), text))
    return stretches


def _dense(text: str) -> str:
    return "".join(text.split())


def _is_repeat(index: int, chunks: Sequence[Chunk], dense: Sequence[str]) -> bool:
    """Of equals, the first stays."""
    own = dense[index]
    return any(
        n < index if own == other else own in other and _is_fragment(own, other)
        for n, other in enumerate(dense)
        if chunks[n].origin == chunks[index].origin
    )


def _is_fragment(part: str, whole: str) -> bool:
    return len(part) >= SHORTEST_OVERLAP or whole.endswith(part)


def _overlap(first: str, second: str) -> int:
    """The length of the longest end of the first that begins the second. A table's rule alone is none."""
    opening = second[:SHORTEST_OVERLAP]
    start = first.find(opening) if len(opening) == SHORTEST_OVERLAP else -1
    while start >= 0 and not second.startswith(first[start:]):
        start = first.find(opening, start + 1)
    return len(first) - start if start >= 0 and len(set(first[start:])) > 5 else 0


def _after(text: str, overlap: int) -> str:
    """What follows so many characters that are not spaces."""
    return re.sub(rf"\A(?:\s*\S){{{overlap}}}", "", text) if overlap else "\n" + text.lstrip("\n")


def _chain(first: int, following: dict[int, int]) -> Iterator[int]:
    yield first
    while first in following:
        yield (first := following[first])


def _rows(lines: Sequence[str]) -> list[Row]:
    """The figures of the rows that the lines begin with. A table's body has headings, but no sentence or header."""

    def figures(line: str) -> Row:
        label = _LABEL.match(line)
        found = _NUMBER.finditer(line, label.end() if label else 0)
        return tuple(Decimal((m[2] or "0").replace(",", "")) * (-1 if m[1] else 1) for m in found)

    def is_body(line: str) -> bool:
        row = figures(line)
        is_header = row and all(1990 < each < 2100 for each in row) and not re.search(r"\d,\d{3}\b", line)
        return not (is_header or "---" in line or (not row and line.rstrip().endswith(".")))

    return [row for line in takewhile(is_body, lines) if (row := figures(line))][:MOST_ROWS]


def _foots(above: Sequence[Row], below: Sequence[Row]) -> bool:
    """Whether a row below the cut is, in every column, the rows from one above it added, or taken from that one."""
    if not (above and below) or above[-1] == below[0]:
        return False
    for index, total in enumerate(below):
        if sum(len(each.normalize().as_tuple().digits) for each in total) < SUM_DIGITS:
            continue
        rest = [Decimal(0)] * len(total)
        parts = takewhile(lambda row: len(row) == len(rest), reversed([*above, *below[:index]]))  # noqa: B023
        for count, row in enumerate(parts):
            added, less = ([each + sign * other for each, other in zip(row, rest, strict=True)] for sign in (1, -1))
            if count >= index and any(rest) and any(row) and list(total) in (added, less):
                return True
            rest = added
    return False

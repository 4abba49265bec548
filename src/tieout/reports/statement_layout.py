"""The order of a joined statement's rows, and the headings over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, takewhile

from tieout.books.joining import JoinedRow, Printing
from tieout.books.printed import PrintedStatement

Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Placed:
    row: JoinedRow
    printing: Printing  # the latest, whose label and sign it takes
    path: Path


@dataclass(frozen=True, slots=True)
class Heading:
    label: str
    level: int


def lay_out(rows: Sequence[JoinedRow], statements: Sequence[PrintedStatement]) -> Iterator[Placed | Heading]:
    """In the order of the first statement. A row that only a later one has stands beside its neighbours there."""
    placed: list[Placed] = []
    for statement in statements:
        _merge(placed, list(_own_rows(rows, statement)))
    open_path: Path = ()
    above = None
    for each in placed:
        shared = _shared([open_path, each.path])
        for level, label in enumerate(each.path[shared:], shared):
            if label != above:  # a row of figures may head those that break it down
                yield Heading(label, level)
        yield each
        open_path, above = each.path, each.printing.row.first.label


def _own_rows(rows: Sequence[JoinedRow], statement: PrintedStatement) -> Iterator[Placed]:
    """Without the words that stand over every row."""
    printings = {row.by_statement[statement].row: row for row in rows if statement in row.by_statement}
    common = _shared([row.first.path for row in statement.rows])
    for printed in filter(printings.__contains__, statement.rows):
        yield Placed(printings[printed], printings[printed].by_statement[statement], printed.first.path[common:])


def _shared(paths: Sequence[Path]) -> int:
    """How many headings all the paths begin with."""
    return len(list(takewhile(lambda labels: len(set(labels)) == 1, zip(*paths, strict=False))))


def _merge(placed: list[Placed], own: Sequence[Placed]) -> None:
    known = {each.row: each for each in placed}
    if not known:
        placed += own
        return
    headings = {each.path: known[each.row].path for each in reversed(own) if each.row in known}
    for index, each in enumerate(own):
        if each.row in known:
            continue
        # A neighbour that has moved to another part of the statement is no guide.
        before, after = (
            next((other for other in side if _is_guide(other, known)), None)
            for side in (reversed(own[:index]), own[index + 1 :])
        )
        if after and (not before or before.path != each.path == after.path):
            place = placed.index(known[after.row])
        else:
            place = placed.index(known[before.row]) + 1 if before else len(placed)
        known[each.row] = Placed(each.row, each.printing, _fitted(headings.get(each.path, each.path), placed, place))
        placed.insert(place, known[each.row])
        headings.setdefault(each.path, known[each.row].path)


def _fitted(path: Path, placed: Sequence[Placed], place: int) -> Path:
    """A path for a new row at a place. It neither cuts a heading's rows in two nor opens a heading again."""
    above, below = (placed[at].path if 0 <= at < len(placed) else () for at in (place - 1, place))
    own = tuple(label for label in path if not any(label in each.path for each in placed))
    shared = (pair[0][: _shared(pair)] for pair in combinations((above, below, path), 2))
    return *max(shared, key=len), *own


def _is_guide(row: Placed, known: dict[JoinedRow, Placed]) -> bool:
    return row.row in known and known[row.row].printing.part in ("", row.printing.part or known[row.row].printing.part)

"""Join a statement's rows across filings, whatever they were renamed to. Shared figures are the evidence."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from tieout.books.item import agree
from tieout.books.printed import PrintedRow, PrintedStatement, When
from tieout.books.wording import Words, overlap, plain
from tieout.core.ledger import Fact
from tieout.ledger.lines import canonical_value

RECENT_WORDINGS = 4  # of a row, that a new filing's are compared with, so that the work stays linear
MOST_SHARING = 20  # rows with one word or figure, for it to be a clue to any of them
TELLING_DIGITS = 3  # in the figures that two rows share, for that not to be chance
_DETAILS = re.compile(r"\([^()]*\)|[,:;—–]? (?:net of|less|including|par value|\$?\d).*\d.*|\bnotes? \d.*", re.I)
# The words that turn with a figure's sign, or that say nothing of it.
_TURNING = plain("net total increase decrease provided used benefit provision gain expense income change proceeds")
# A statement's parts end at these lines.
_CLOSING = frozenset(
    "current_assets total_assets current_liabilities total_liabilities liabilities_and_equity "
    "operating_cash_flow investing_cash_flow financing_cash_flow".split()
)


@dataclass(frozen=True, eq=False)
class Printing:
    """A row of one statement, with its surroundings."""

    statement: PrintedStatement
    row: PrintedRow
    part: str  # the total that closes its part of the statement, such as `investing_cash_flow`
    above: "Printing | None"

    @cached_property
    def words(self) -> Words:
        label = self.row.first.label
        return frozenset(word for word in plain(_DETAILS.sub(" ", label) or label) if word.isalpha())

    @cached_property
    def names(self) -> Words:
        """Those in its label, such as an acquired business's. The company's own is none."""
        words = re.findall(r"(?<= )[A-Z]\w{2,}", _DETAILS.sub(" ", self.row.first.label).strip())
        own = plain(self.statement.ledger.profile.company or "")
        return plain(" ".join(words)) - own if self.statement.capitalises_names else frozenset()

    @cached_property
    def headings(self) -> Words:
        return plain(" ".join(self.row.first.path[-2:]))

    @cached_property
    def concept(self) -> str:
        """Without its prefix, as an inferred one has none."""
        return (self.row.first.concept or "").rpartition(":")[2]

    @cached_property
    def kind(self) -> tuple[bool, bool]:
        """Whether it is per share, and whether it is a balance among flows."""
        fact = self.row.first
        return "/" in (fact.unit or ""), fact.start is None

    @cached_property
    def clues(self) -> dict[object, None]:
        """What another printing of its row may share with it: a word, its line, its concept, its label or a figure."""
        names = filter(None, (*self.words, self.row.first.line, self.concept))
        figures = ((when, abs(fact.value)) for when, fact in self.row.figures.items() if fact.value)
        return {(self.kind, clue): None for clue in (*names, self.words, *figures)}


@dataclass(eq=False)
class JoinedRow:
    """One row through all the filings. A sign of -1 turns a printing's figures to those of the first."""

    signs: dict[Printing, int] = field(default_factory=dict)
    by_statement: dict[PrintedStatement, Printing] = field(default_factory=dict)
    by_period: dict[When, list[tuple[Fact, int]]] = field(default_factory=lambda: defaultdict(list))
    recent: list[Printing] = field(default_factory=list)  # the last few to be added
    wordings: set[Words] = field(default_factory=set)  # of those

    @property
    def facts(self) -> list[Fact]:
        return [fact for printing in self.signs for fact in printing.row.figures.values()]

    def add(self, printing: Printing) -> None:
        self.signs[printing] = sign = self._sign_of(printing)
        self.by_statement[printing.statement] = printing
        self.recent = [*self.recent, printing][-RECENT_WORDINGS:]
        self.wordings = {each.words for each in self.recent}
        for when, fact in printing.row.figures.items():
            self.by_period[when].append((fact, sign))

    def _sign_of(self, printing: Printing) -> int:
        """By the figures that both print; else by the line's own sign; else a row of one sign keeps it."""
        figures = printing.row.figures
        shared = [(fact, *known) for when, fact in figures.items() for known in self.by_period.get(when, ())]
        if votes := sum(_sign(new.value * old.value) * sign for new, old, sign in shared if agree(new, old)):
            return _sign(votes)
        nearest, sign = next(reversed(self.signs.items()), (printing, 1))
        new, old = (max(each.row.figures.values(), key=lambda f: abs(f.value)) for each in (printing, nearest))
        if new.line and new.line == old.line:
            return sign * _sign(canonical_value(new) * new.value * canonical_value(old) * old.value or 1)
        turned = [_sign(new.value * old.value) * each < 0 for new, old, each in shared if _is_near(new, old)]
        return -1 if len(turned) > 1 and all(turned) else 1 if shared else sign


@dataclass(frozen=True)
class _Pair:
    """What speaks for and against a printed row's being a known one."""

    new: Printing
    known: JoinedRow

    @cached_property
    def digits(self) -> int:
        """Of the figures that both print alike."""
        return sum(len(fact.value.as_tuple().digits) for fact, is_same in self._shared if is_same and fact.value)

    @cached_property
    def differs(self) -> bool:
        return not all(is_same for _, is_same in self._shared)

    @property
    def has_same_words(self) -> bool:
        return self.new.words in self.known.wordings

    @cached_property
    def likeness(self) -> float:
        """Of their labels: 1 for the same words."""
        new = self.new.words
        return max(max(overlap(new, old), 0.9 * _inner(new, old)) for old in self.known.wordings)

    @cached_property
    def is_in_place(self) -> bool:
        return any(self.new.part == old.part or not (self.new.part and old.part) for old in self.known.recent)

    @property
    def names_another(self) -> bool:
        """Whether they are of different things by name, and share no figure that shows a renaming."""
        names = self.new.names
        return (
            bool(names)
            and all(old.names and names.isdisjoint(old.names) for old in self.known.recent)
            and not self.digits
        )

    @property
    def is_same_line(self) -> bool:
        new, concept = self.new.row.first, self.new.concept
        return any(
            (new.line and new.line == old.row.first.line)
            or (concept and (concept, new.axes) == (old.concept, old.row.first.axes))
            for old in self.known.recent
        )

    @property
    def closeness(self) -> tuple[float, ...]:
        """Among pairs that pass one test, the closest is joined first."""
        new, recent = self.new, self.known.recent
        headings = max(overlap(new.headings, old.headings) for old in recent)
        follows = any(new.above and old.above and new.above.words == old.above.words for old in recent)
        return self.is_in_place, self.likeness, self.digits, headings, follows

    @cached_property
    def _shared(self) -> list[tuple[Fact, bool]]:
        figures, known = self.new.row.figures, self.known.by_period
        return [
            (fact, any(agree(fact, old) for old, _ in known[when])) for when, fact in figures.items() if when in known
        ]


class _Index:
    """The joined rows, by the clues of their recent printings."""

    def __init__(self) -> None:
        self.places: dict[JoinedRow, int] = {}
        self._rows: dict[object, set[JoinedRow]] = defaultdict(set)

    def add(self, printing: Printing, row: JoinedRow) -> None:
        self.places.setdefault(row, len(self.places))
        before = _clues(row)
        row.add(printing)
        after = _clues(row)
        for clue in before - after:
            self._rows[clue].remove(row)
        for clue in after - before:
            self._rows[clue].add(row)

    def candidates(self, printing: Printing) -> list[JoinedRow]:
        """The rows that share with it a clue that few rows have."""
        found = (rows for rows in map(self._rows.get, printing.clues) if rows and len(rows) <= MOST_SHARING)
        return list({row: None for rows in found for row in sorted(rows, key=self.places.__getitem__)})


# The tests by which two rows are one, the surest first.
_TESTS: Sequence[Callable[[_Pair], bool]] = (
    lambda pair: pair.has_same_words and pair.digits > 0 and not pair.differs,
    lambda pair: pair.likeness >= 0.5 and pair.digits >= TELLING_DIGITS and not pair.differs and pair.is_in_place,
    lambda pair: pair.has_same_words and pair.is_in_place,
    lambda pair: pair.digits >= TELLING_DIGITS and not pair.differs and (pair.is_in_place or pair.likeness > 0),
    lambda pair: pair.is_same_line and pair.is_in_place,
    lambda pair: pair.digits > 0 and pair.likeness >= 0.25 and pair.is_in_place,
    lambda pair: pair.likeness >= 0.6 and pair.is_in_place,
)


def join_rows(statements: Sequence[PrintedStatement]) -> list[JoinedRow]:
    """`statements` are of one kind, each next to those that it shares periods with."""
    index = _Index()
    for statement in statements:
        printings = list(_printings(statement))
        matched = _match(printings, index)
        for printing in printings:
            index.add(printing, matched.get(printing) or JoinedRow())
    return list(index.places)


def _match(printings: Sequence[Printing], index: _Index) -> dict[Printing, JoinedRow]:
    matched: dict[Printing, JoinedRow] = {}
    taken: set[JoinedRow] = set()
    pairs = [_Pair(printing, row) for printing in printings for row in index.candidates(printing)]
    pairs = [pair for pair in pairs if not pair.names_another]
    for test in _TESTS:
        pairs = [pair for pair in pairs if pair.new not in matched and pair.known not in taken]
        for pair in sorted(filter(test, pairs), key=lambda pair: pair.closeness, reverse=True):
            if pair.new not in matched and pair.known not in taken:
                matched[pair.new] = pair.known
                taken.add(pair.known)
    return matched


def _clues(row: JoinedRow) -> set[object]:
    return set().union(*(printing.clues for printing in row.recent))


def _printings(statement: PrintedStatement) -> Iterator[Printing]:
    parts, below = [], ""
    for row in reversed(statement.rows):
        below = next((fact.line for fact in row.figures.values() if fact.line in _CLOSING), None) or below
        parts.append(below)
    above = None
    for row, part in zip(statement.rows, reversed(parts), strict=True):
        yield (above := Printing(statement, row, part, above))


def _inner(first: Words, second: Words) -> float:
    """How alike two labels are but for the words that turn."""
    first, second = first - _TURNING, second - _TURNING
    return overlap(first, second) if first and second else 0


def _is_near(first: Fact, second: Fact) -> bool:
    return 2 * abs(abs(first.value) - abs(second.value)) < max(abs(first.value), abs(second.value))


def _sign(number: Decimal | int) -> int:
    return (number > 0) - (number < 0)

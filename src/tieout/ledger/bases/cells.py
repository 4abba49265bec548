"""The basis and form of a table's figures, from its rows, its columns and the words around it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from tieout.core.fact import Form
from tieout.core.ledger import Fact, Profile
from tieout.core.period import Period
from tieout.core.quantity import currency_of
from tieout.ledger.bases.forecasts import is_blank, is_to_come, period_ahead, periods_ahead
from tieout.ledger.bases.grid import Amount, Grid, Strip
from tieout.ledger.bases.settled import dated, settled, tagged_ends
from tieout.ledger.bases.words import BASES, name_of, says, senses_of
from tieout.ledger.tables.lines import UNCHANGED

_INHERITED = frozenset(BASES) - {"with_minorities"}
_RECONCILED = frozenset(("adjusted", "organic", "constant_currency"))
_OTHER_THAN_REPORTED = _RECONCILED | {"pro_forma"}
_ALL_CASH = re.compile(
    r"(?:net )?(?:\(?(?:increase|decrease|change)\b.*in cash)|effects? of|cash(?:,| and) cash", re.IGNORECASE
)
_NAMES_A_DEBT = re.compile(r"(?:debt|paper|borrowings|loans|notes|liabilities|creditors) (?:due|with|payable)", re.I)
_FORETELLS = re.compile(r"\b(?:expect(?:s|ed|ations?)?|project(?:ed|ions?)|estimated?|target(?:s|ed)?)\b", re.I)
_REPLACED = re.compile(r"\b(?:previous|prior|original|initial)\b(?![- ](?:fiscal )?(?:year|quarter|period))", re.I)
_A_GRADE = re.compile(r"\b(?:medium|moderate)\b", re.IGNORECASE)
_SHOWS_DISCONTINUED = re.compile(
    r"(?:\b(?:of|from|in|for|as|within|to) (?:the |our |its |these )?|^\W*(?:note )?[\d\W]*)discontinued op", re.I
)


def mark_rows(grid: Grid, printed: set[Amount], measures: set[str]) -> None:
    """Gives each row what its headings and its table say. `measures` are the names of the filing's adjusted ones."""
    general = _general_senses(grid)
    is_reconciliation, closing = "reconcil" in grid.table.title.lower(), _closing_rows(grid)
    for row in grid.rows.values():
        above = set(general)
        for heading in row.first.path:
            senses = senses_of(heading)
            above -= _OTHER_THAN_REPORTED if "reported" in senses else set()
            above |= senses & _INHERITED - ({"adjusted"} if "adjustment" in senses else set())
        if above and ("reported" in row.senses or row.is_among(printed)):
            above -= _OTHER_THAN_REPORTED
        if is_reconciliation and above & _RECONCILED and not row.senses & {"bridged", *_RECONCILED}:
            above = above - _RECONCILED | {"unknown"}  # its heading names where a bridge ends, and that did not foot
        if row.senses & {"continuing", "discontinued"} or row in closing:
            above -= {"continuing", "discontinued"}
        row.senses |= above
        if not grid.table.statement and "reported" not in row.senses and measures and name_of(row.text) in measures:
            row.senses.add("adjusted")
    _mark_forms(grid)
    _mark_translations(grid)
    _mark_twins(grid)


def settled_cells(grid: Grid, profile: Profile, with_minorities: set[str]) -> Iterator[Fact]:
    ends = tagged_ends(grid.facts)
    is_common_size = not grid.table.statement and says(grid.surroundings, "share")
    for fact in grid.facts:
        row, column = grid.rows[fact.position[0]], grid.columns[fact.position[1]]
        senses = row.senses | column.senses
        if "reported" in column.senses:
            senses -= _OTHER_THAN_REPORTED - senses_of(row.text)
        if fact.id in with_minorities:
            senses.add("with_minorities")
        if fact.concept:
            senses.discard("unknown")
        form = ends.get(fact.id) or _form(fact, row, column, is_common_size)
        if profile.form == "earnings release" and _is_foretold(fact, form, grid, profile):
            senses.add("guidance")
        if "guidance" in senses:
            if _is_actual(fact, column, profile):
                senses.remove("guidance")
            else:
                around = (grid.table.title, grid.table.introduction, *grid.table.section[-1:])
                named = period_ahead((fact.column, fact.label, *reversed(fact.path), *around), profile)
                fact = dated(fact, named or (fact.period if is_to_come(fact.period, profile) else None))
                form = "level" if form == "due" else form
                if _REPLACED.search(fact.column) and not is_unchanged(fact):
                    senses.add("previously_reported")
        cell = settled(fact, senses, form)
        yield settled(fact, senses | {"unknown"}, form) if is_blank(cell, profile) else cell


def is_unchanged(fact: Fact) -> bool:
    """Whether its row has a word for that in place of a second figure."""
    return any(re.search(UNCHANGED, note, re.IGNORECASE) for note in fact.notes)


def _general_senses(grid: Grid) -> set[str]:
    """What the title and the introduction say of every row. A row or column that says it too is set apart by it."""
    table = grid.table
    title = senses_of(table.title)
    if table.statement:
        return set(title & {"pro_forma"})
    senses = set(title & (_OTHER_THAN_REPORTED | {"guidance"}))
    senses |= {sense for sense in ("pro_forma", "guidance") if says(table.introduction, sense)}
    for text in (table.title, table.introduction):
        if _SHOWS_DISCONTINUED.search(text) and "discontinued" in senses_of(text):
            senses.add("discontinued")
    if not senses:
        return senses
    in_columns = {sense for column in grid.columns.values() for sense in column.senses}
    in_rows = {sense for row in grid.rows.values() for sense in row.senses}
    if (in_columns | in_rows) & {"reported", "bridged", "adjusted"}:
        senses -= _RECONCILED
    if "continuing" in in_columns | in_rows:
        senses.discard("discontinued")
    return senses - in_columns - (in_rows & _OTHER_THAN_REPORTED)


def _closing_rows(grid: Grid) -> list[Strip]:
    """A cash flow statement's last block is seldom closed, so the change in all its cash seems to stand in it."""
    rows = list(grid.rows.values()) if grid.table.statement == "cash_flow" else []
    closing = list(dropwhile(lambda row: not _ALL_CASH.match(row.text), rows))
    return [row for row in closing if row.first.path[:1] == closing[0].first.path[:1]]


def _is_foretold(fact: Fact, form: Form, grid: Grid, profile: Profile) -> bool:
    """Whether a figure of a release is a range or an expectation for a period to come, though not called guidance."""
    table = grid.table
    if table.statement or (form == "due" and not _foretells(fact.column)):
        return False
    if form in ("low", "high") or _foretells(fact.column):
        return period_ahead((fact.column, table.title, table.introduction), profile) is not None
    cue = table.title if _foretells(table.title) else table.introduction
    is_announced = _foretells(cue) and (cue == table.title or cue.endswith(":"))
    return is_announced and period_ahead((fact.column, cue), profile) is not None


@lru_cache(maxsize=256)  # for the cells of one table
def _foretells(text: str) -> bool:
    return bool(_FORETELLS.search(text))


def _is_actual(fact: Fact, column: Strip, profile: Profile) -> bool:
    """Whether a figure in a table of guidance is for a period that is over."""
    if "guidance" in column.senses:
        return False
    named = periods_ahead(fact.column, profile) or periods_ahead(fact.label, profile)
    is_over = bool(named) and not any(is_to_come(mention.period, profile) for mention in named)
    return is_over or "actual" in fact.column.lower() or bool(fact.concept)


def _form(fact: Fact, row: Strip, column: Strip, is_common_size: bool) -> Form:
    if fact.form in ("low", "high"):
        return fact.form
    for strip in (column, row):
        if strip.form != "level":
            return strip.form
    if fact.unit == "percent":
        if "growth" in row.senses or "growth" in column.senses:
            return "change"
        if "share" in row.senses or "share" in column.senses or is_common_size:
            return "share"
    return fact.form


def _mark_forms(grid: Grid) -> None:
    rows, columns = grid.rows.values(), grid.columns.values()
    for column in columns:
        if re.search(r"change(?: low| high)?$", column.first.qualifier) or "change" in column.senses:
            column.form = "change"
    for row in rows:
        above = {sense for heading in row.first.path[-1:] for sense in senses_of(heading)}
        row.senses |= above & {"share", "growth"}
        if "change" in row.senses | above and (not grid.table.statement or row.first.unit == "percent"):
            row.form = "change"
    for strips in (columns, rows):
        ends: dict[Form, list[Strip]] = {end: [s for s in strips if end in s.senses] for end in ("low", "high")}
        are_ends = all(ends.values()) and not any(_A_GRADE.search(strip.text) for strip in strips)
        for end, found in ends.items() if are_ends else ():
            for strip in found:
                strip.form = end
        terms = [strip for strip in strips if "term" in strip.senses and not _NAMES_A_DEBT.search(strip.text)]
        terms = [strip for strip in terms if strip.form == "level"]
        if terms and not grid.table.statement and _is_schedule(grid, terms):
            for strip in terms:
                strip.form = "due"


def _is_schedule(grid: Grid, terms: list[Strip]) -> bool:
    """Stretches of time may also be ages, as those of overdue loans and unrealised losses are."""
    words = " ".join((grid.surroundings, *terms[0].first.path, *(strip.text for strip in terms)))
    if re.search(r"(?i)past due|overdue|loss position|unreali[sz]ed loss", words):
        return False
    return any(fact.form == "due" for fact in grid.facts) or (len(terms) > 1 and says(words, "schedule"))


def _mark_translations(grid: Grid) -> None:
    """A translation repeats one period of a table in a currency that its other columns are not in."""
    currencies = {column: currency_of(column.first.unit) for column in grid.columns.values()}
    counts = Counter(filter(None, currencies.values()))
    if len(counts) != 2:
        return
    (home, _), (other, _) = counts.most_common()
    originals = {_heading(c) for c in currencies if currencies[c] == home}
    for column, currency in currencies.items():
        if currency == other and _heading(column) in originals:
            column.senses.add("translated")


def _heading(column: Strip) -> tuple[Period | None, str]:
    """A column's period, and what else it says besides its currency and the note on that."""
    return column.first.period, re.sub(r"(?i:\bin [a-z]{3}$|\S*note.*)", "", column.first.qualifier).strip()


def _mark_twins(grid: Grid) -> None:
    """Columns that read alike and hold other figures differ in a way that was not read."""
    alike: dict[object, list[Strip]] = defaultdict(list)
    shared = max(grid.rows.values(), key=lambda row: len(row.cells))
    for place, fact in shared.cells.items():
        column = grid.columns[place]
        if fact.end and fact.form == column.form == "level" and "guidance" not in column.senses | shared.senses:
            alike[fact.start, fact.end, fact.unit, fact.qualifier, frozenset(column.senses)].append(column)
    for twins in (columns for columns in alike.values() if len(columns) > 1):
        first, *others = twins
        if any(_clash(first, other) for other in others):
            for column in twins:
                column.senses.add("unknown")


def _clash(one: Strip, other: Strip) -> bool:
    """Whether most of two columns' rows give two figures for one period."""
    pairs = [(cell, other.cells[row]) for row, cell in one.cells.items() if row in other.cells]
    differing = [a.period == b.period and a.unit == b.unit for a, b in pairs if a.value != b.value]
    return 2 * sum(differing) > len(differing)

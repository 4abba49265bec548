"""Mark the facts that are a standard line for the whole company. A wrong line is a wrong answer, so doubt means no."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from tieout.core.ledger import Fact, Statement, Table
from tieout.ledger.lines.catalog import LINES, Line
from tieout.ledger.lines.choose import choose_rows
from tieout.ledger.lines.rows import Row, rows_of
from tieout.ledger.lines.signs import canonical_value, is_negated, is_stated_negated
from tieout.ledger.lines.stated import stated_facts

# Tables that print a statement's labels over some other figures.
_ANOTHER_SUBJECT = re.compile(
    r"segment|deferred (income )?tax|pro forma|purchase price|assets acquired|acquisition|business combination"
    r"|equity[- ]method|investee|affiliate|joint venture|discontinued op|held for sale|variable interest|guarantor"
    r"|(stock|share)[- ]based|pension|postretirement|benefit plan|\blease|fair value|hedg|derivative|reclassif"
    r"|restructuring|non-gaap|related part|parent company|unconsolidated|guidance|outlook|percent(age)? of",
    re.IGNORECASE,
)
_CURRENT_PART = re.compile(r"\bcurrent (portion|maturity)")
_MOVEMENT = re.compile(r"change|increase|decrease|operating|investing|financing")
# The lines that one label may stand for outside the statements, where only the figures can tell them apart.
_NAMESAKES = {"net_income": "net_income_total", "equity": "total_equity", "operating_expenses": "total_costs"}
_DILUTED = {"eps_diluted": "eps_basic", "shares_diluted": "shares_basic"}
SAME_DATE_DAYS = 7

Known = dict[str, list[Fact]]  # the facts of each line


def assign_lines(facts: Sequence[Fact], tables: Sequence[Table]) -> list[Fact]:
    """The same facts in the same order, with `line` and `negated` set on those that are a standard line."""
    by_table = defaultdict(list)
    for fact in facts:
        by_table[fact.source].append(fact)
    rows = {table: rows_of(by_table[table.id]) for table in tables if not table.parent_only}
    known: Known = defaultdict(list)
    for table in sorted(rows, key=lambda table: -sum(bool(row.ranks) for row in rows[table])):
        for name, found in _read_table(rows[table], _lines_of(table.statement)).items():
            if _compare(found, known[name]) is not False:
                known[name] += found
    printed = {LINES[name].statement for name, found in known.items() if found}
    _add_from_tables(known, _missing_lines(known, printed), rows)
    _add_from_sentences(known, _missing_lines(known, printed), [f for f in facts if _is_prose_or_cover(f)])
    if known["long_term_debt"] and not (known["short_term_debt"] or known["current_long_term_debt"]):
        known["current_long_term_debt"] = _current_debt(known["long_term_debt"], rows.values())
    repeats = [fact for table_rows in rows.values() for fact in _repeats(table_rows, known)]
    assigned = {fact.id: fact for found in (repeats, *known.values()) for fact in found}
    return [assigned.get(fact.id, fact) for fact in facts]


def _current_debt(long_term: Sequence[Fact], tables: Iterable[Sequence[Row]]) -> list[Fact]:
    """A balance sheet may keep it among its accruals. The debt note takes it off, just above the long-term figure."""
    line = LINES["current_long_term_debt"]
    return _if_unanimous(
        [
            [replace(fact, line=line.name, negated=fact.value < 0) for fact in row.figures(line)]
            for rows in tables
            for row, below in pairwise(rows)
            if _CURRENT_PART.search(row.label) and _compare(below.figures(line), long_term)
        ]
    )


def _is_prose_or_cover(fact: Fact) -> bool:
    return fact.origin == "text" or fact.unit == "shares"


def _lines_of(statement: Statement | None) -> list[Line]:
    """Some companies print their income statement under the title of comprehensive income."""
    kind = "income" if statement == "comprehensive_income" else statement
    return [line for line in LINES.values() if line.statement == kind]


def _read_table(rows: Sequence[Row], lines: Sequence[Line]) -> Known:
    """A row that is two lines at once, as "basic and diluted" is, is given to the later one."""
    chosen = choose_rows(rows, lines) if lines else {}
    return {
        line.name: [
            replace(fact, line=line.name, negated=is_negated(line, fact, row, rows)) for fact in row.figures(line)
        ]
        for line in lines
        if (row := chosen.get(line.name))
    }


def _missing_lines(known: Known, printed: set[Statement]) -> list[Line]:
    """What notes and sentences may supply. A "basic and diluted" row leaves no basic one missing."""
    combined = {fact.line for name in _DILUTED for fact in known[name] if "basic" in fact.label.lower()}
    taken = {_DILUTED[name] for name in combined if name}
    return [
        line
        for line in LINES.values()
        if not known[line.name] and line.name not in taken and (line.in_notes or line.statement not in printed)
    ]


def _add_from_tables(known: Known, missing: Sequence[Line], rows: Mapping[Table, Sequence[Row]]) -> None:
    """Notes, summaries and statements with no title."""
    offers: dict[str, list[list[Fact]]] = defaultdict(list)
    for table, table_rows in rows.items():
        if not any(row.ranks for row in table_rows) or not _is_about_the_company(table, table_rows, known):
            continue
        for name, found in _read_table(table_rows, missing).items():
            plain = found and not found[0].members and not _repeats_a_period(found)
            if plain and _is_level(LINES[name], table, table_rows, found[0]):
                offers[name].append(found)
    for name, offered in offers.items():
        known[name] = _if_unanimous(offered)


def _add_from_sentences(known: Known, missing: Sequence[Line], facts: Sequence[Fact]) -> None:
    """A filing's own count of its staff and shares is in its text, whatever a table may add."""
    sections = {fact.section for fact in facts}
    others = {section for section in sections if _ANOTHER_SUBJECT.search(" ".join(section[-2:]))}
    general = [fact for fact in facts if fact.section not in others]
    for line in {*missing, LINES["employees"], LINES["shares_outstanding"]}:
        if stated := _if_unanimous(stated_facts(line, general)):
            own = [replace(fact, line=line.name, negated=is_stated_negated(line, fact)) for fact in stated]
            known[line.name] = own + (known[line.name] if _compare(own, known[line.name]) is not False else [])


def _if_unanimous(offers: Sequence[Sequence[Fact]]) -> list[Fact]:
    """Where two places disagree, at least one is about something else."""
    accepted: list[Fact] = []
    for found in offers:
        if _compare(found, accepted) is False:
            return []
        accepted += found
    return accepted


def _is_about_the_company(table: Table, rows: Sequence[Row], known: Known) -> bool:
    if table.statement:
        return True
    if _ANOTHER_SUBJECT.search(" ".join((*table.section[-2:], table.title, table.introduction))):
        return False
    anchors = ("revenue", "total_assets", "cost_of_revenue")
    return all(
        _compare(row.figures(LINES[name]), known[name]) is not False
        for row in rows
        for name in anchors
        if name in row.ranks
    )


def _is_level(line: Line, table: Table, rows: Sequence[Row], fact: Fact) -> bool:
    """The row is the line itself, not its movement in a cash flow statement or its part in something else."""
    if _ANOTHER_SUBJECT.search(" ".join(fact.path)):
        return False
    if not line.balance:
        return True
    row = next(row for row in rows if row.facts[0].position[0] == fact.position[0])
    in_summary = any("total_assets" in other.ranks for other in rows)
    return table.statement != "cash_flow" and (in_summary or not any(map(_MOVEMENT.search, row.headings)))


def _repeats(rows: Iterable[Row], known: Known) -> Iterator[Fact]:
    """Rows that agree with a known line are that line, in their other periods too."""
    for row in rows:
        for name in (*row.ranks, *(_NAMESAKES[name] for name in row.ranks if name in _NAMESAKES)):
            figures = row.figures(LINES[name])
            if not figures or _repeats_a_period(figures):
                continue
            evidence = [*figures, *_sums_over(figures, known[name])] if LINES[name].additive else figures
            if _compare(evidence, known[name]):
                own, reference = next(pair for pair in _pairs(evidence, known[name]) if pair[0].value)
                negated = (own.value < 0) != (canonical_value(reference) < 0)
                yield from (replace(fact, line=name, negated=negated and bool(fact.value)) for fact in figures)
                break


def _sums_over(quarters: Sequence[Fact], known: Sequence[Fact]) -> Iterator[Fact]:
    """A table of quarters shares no period with the statements, but adds up to their years."""
    if len(quarters) < 4:
        return
    for year in known:
        parts = [fact for fact in quarters if _is_quarter_of(fact, year)]
        total = sum((part.value for part in parts), Decimal(0))
        if len(parts) == 4 and abs(abs(total) - abs(year.value)) <= 2 * parts[0].last_digit:
            yield replace(year, value=year.value.copy_sign(total))


def _is_quarter_of(fact: Fact, year: Fact) -> bool:
    if not (fact.start and fact.end and year.start and year.end):
        return False
    length = fact.end - fact.start
    return 3 * length < year.end - year.start < 5 * length and year.start < fact.start + length / 2 < year.end


def _repeats_a_period(facts: Sequence[Fact]) -> bool:
    """Two figures for one period: the columns differ in some way that was not read."""
    periods = [fact.period for fact in facts if fact.period]
    return len(set(periods)) < len(periods)


def _pairs(facts: Sequence[Fact], others: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    for fact in facts:
        for other in others:
            if (own := fact.period) and (theirs := other.period):
                gaps = abs((own.end - theirs.end).days), abs(own.days - theirs.days)
                if max(gaps) <= SAME_DATE_DAYS:
                    yield fact, other


def _compare(facts: Sequence[Fact], others: Sequence[Fact]) -> bool | None:
    """Whether the two agree in size, to their printed digits, in the periods they share. None without evidence."""
    pairs = list(_pairs(facts, others))
    if any(abs(abs(a.value) - abs(b.value)) > max(a.last_digit, b.last_digit) / 2 for a, b in pairs):
        return False
    return True if any(fact.value for fact, _ in pairs) else None

"""Mark the facts that are a standard line for the whole company. A wrong line is a wrong answer, so doubt means no."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from tieout.core.ledger import Fact, Statement, Table
from tieout.ledger.lines.catalog import LINES, Line
from tieout.ledger.lines.choose import WITH_MINORITIES, Chosen, choose_rows, sole_revenue
from tieout.ledger.lines.concepts import NO_CONCEPT, is_tagged
from tieout.ledger.lines.debt import DISPUTED, PARTS_OF_DEBT, Debt, debt_of
from tieout.ledger.lines.rows import Row, kind_of, rows_of, with_concepts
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
_NAMESAKES = WITH_MINORITIES | {"operating_expenses": "total_costs"}
_TOTALS: dict[Statement, set[str]] = {
    "income": {"pretax_income", "income_tax", "net_income"},
    "balance_sheet": {"cash", "total_assets", "liabilities_and_equity"},
    "cash_flow": {"operating_cash_flow", "investing_cash_flow", "financing_cash_flow", "net_change_in_cash"},
}
SAME_DATE_DAYS = 7
SURE = 0.9  # the chance at which a row is given a concept

Known = dict[str, list[Fact]]  # the facts of each line
BASIC_OF = {"eps_diluted": "eps_basic", "shares_diluted": "shares_basic"}


def assign_lines(facts: Sequence[Fact], tables: Sequence[Table]) -> list[Fact]:
    """The same facts in the same order, with `line` and `negated` set on those that are a standard line.

    Untagged rows of the primary statements also get a `concept`, where the model is sure of it.
    """
    by_table = defaultdict(list)
    for fact in facts:
        by_table[fact.source].append(fact)
    rows = {table: rows_of(by_table[table.id]) for table in tables if not table.parent_only}
    statements = _statements(rows)
    rows |= {table: with_concepts(rows[table], kind) for table, kind in statements.items() if rows[table]}
    known, debt = _read_statements(statements, rows)
    is_totalled = bool(known["total_debt"])
    printed = {LINES[name].statement for name, found in known.items() if found}
    _add_from_tables(known, _missing_lines(known, printed), rows, is_fragment=not printed)
    stated = [fact for fact in facts if _is_prose_or_cover(fact) and not fact.owner]
    _add_from_sentences(known, _missing_lines(known, printed), stated)
    has_current_debt = debt.has_current or known["short_term_debt"] or known["current_long_term_debt"]
    if known["long_term_debt"] and not has_current_debt:
        known["current_long_term_debt"] = _current_debt(known["long_term_debt"], rows.values())
    if debt and not is_totalled:
        _settle_total_debt(known, debt)
    repeats = [fact for table_rows in rows.values() for fact in _repeats(table_rows, known)]
    assigned = {fact.id: _without_doubt(fact) for found in (repeats, *known.values()) for fact in found}
    inferred = dict(_inferred_concepts(row for table in statements if table.statement for row in rows[table]))
    marked = (assigned.get(fact.id, fact) for fact in facts)
    return [replace(fact, concept=inferred[fact.id]) if fact.id in inferred else fact for fact in marked]


def _without_doubt(fact: Fact) -> Fact:
    """A line is the company's, so its owner is no longer unknown."""
    owner = tuple(each for each in fact.owner if each.kind != "unknown")
    return fact if owner == fact.owner else replace(fact, owner=owner)


def _statements(rows: Mapping[Table, Sequence[Row]]) -> dict[Table, Statement]:
    """The primary statements. For a missing one, the fullest table with its totals stands in."""
    found = {table: kind for table in rows if (kind := kind_of(table))}
    named = {table: {name for row in rows[table] for name in row.ranks} for table in rows if not table.statement}
    for kind, totals in _TOTALS.items():
        whole = [table for table in named if named[table] >= totals and not _has_another_subject(table)]
        if whole and not any(table.statement == kind for table in found):
            found[max(whole, key=lambda table: len(named[table]))] = kind
    return found


def _read_statements(statements: Mapping[Table, Statement], rows: Mapping[Table, Sequence[Row]]) -> tuple[Known, Debt]:
    """The fullest table comes first, and another adds to a line only where it does not contradict it."""
    known: Known = defaultdict(list)
    debt = Debt()
    for table in sorted(statements, key=lambda table: -sum(bool(row.ranks) for row in rows[table])):
        lines = [line for line in LINES.values() if line.statement == statements[table]]
        chosen = choose_rows(rows[table], [line for line in lines if line.name not in PARTS_OF_DEBT])
        if table.statement == "income" and "revenue" not in chosen and (revenue := sole_revenue(rows[table])):
            chosen["revenue"] = revenue
        if statements[table] == "balance_sheet" and not debt and (debt := debt_of(rows[table])):
            chosen |= debt.placed()
        for name, found in _facts_of(chosen, lines, rows[table]).items():
            if _compare(found, known[name]) is not False:
                known[name] += found
    return known, debt


def _inferred_concepts(rows: Iterable[Row]) -> Iterator[tuple[str, str]]:
    """For each fact of an untagged row, the concept that the model is sure of."""
    for row in rows:
        concept, chance = max(row.chances.items(), key=lambda each: each[1], default=(NO_CONCEPT, 0))
        if concept != NO_CONCEPT and chance >= SURE and not any(fact.concept for fact in row.facts):
            yield from ((fact.id, concept) for fact in row.facts if fact.form == "level" and not fact.owner)


def _settle_total_debt(known: Known, debt: Debt) -> None:
    """A total in a note must be that of the balance sheet's rows. One that leaves a disputed row out settles it."""
    total, placed = known["total_debt"], debt.placed()
    if total and not debt.adds_up_to(total):
        left_out = (name for name in DISPUTED if name in placed and debt.adds_up_to(total, placed[name]))
        del known[next(left_out, "total_debt")]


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


def is_basic_too(diluted: Fact) -> bool:
    return bool(re.search(r"basic\W+(?:and )?(?:fully )?diluted", " ".join((*diluted.path, diluted.label)), re.I))


def _is_prose_or_cover(fact: Fact) -> bool:
    return fact.origin == "text" or fact.unit == "shares"


def _facts_of(chosen: Chosen, lines: Sequence[Line], rows: Sequence[Row]) -> Known:
    """A row that is two lines at once, as "basic and diluted" is, is given to the later one."""
    return {
        line.name: [
            replace(fact, line=line.name, negated=is_negated(line, fact, chosen, rows)) for fact in row.figures(line)
        ]
        for line in lines
        if (row := chosen.get(line.name))
    }


def _missing_lines(known: Known, printed: set[Statement]) -> list[Line]:
    """What notes and sentences may supply. A "basic and diluted" row leaves no basic one missing."""
    taken = {basic for diluted, basic in BASIC_OF.items() if any(map(is_basic_too, known[diluted]))}
    return [
        line
        for line in LINES.values()
        if not known[line.name] and line.name not in taken and (line.in_notes or line.statement not in printed)
    ]


def _add_from_tables(
    known: Known, missing: Sequence[Line], rows: Mapping[Table, Sequence[Row]], is_fragment: bool
) -> None:
    """Notes and summaries. In a fragment, which has no statement, a table that names no owner is the company's."""
    offers: dict[str, list[list[Fact]]] = defaultdict(list)
    for table, table_rows in rows.items():
        if not any(row.ranks for row in table_rows) or not _is_about_the_company(table, table_rows, known):
            continue
        for name, found in _facts_of(choose_rows(table_rows, missing), missing, table_rows).items():
            is_own = found and not found[0].axes and (is_fragment or not found[0].owner)
            # A lone tagged debt, as in an XBRL instance, does not show what other debts it holds or leaves out.
            is_own = is_own and not (name in PARTS_OF_DEBT and len(table_rows) == 1 and is_tagged(found[0]))
            if is_own and not _repeats_a_period(found) and _is_level(LINES[name], table, table_rows, found[0]):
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


def _has_another_subject(table: Table) -> bool:
    return bool(_ANOTHER_SUBJECT.search(" ".join((*table.section[-2:], table.title, table.introduction))))


def _is_about_the_company(table: Table, rows: Sequence[Row], known: Known) -> bool:
    if table.statement:
        return True
    if _has_another_subject(table):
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

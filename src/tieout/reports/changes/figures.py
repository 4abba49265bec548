"""Figures that were restated, and the rows and segments that came or went."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from tieout.books.books import Books
from tieout.core.change import Change
from tieout.core.citations import cite_fact
from tieout.core.ledger import Fact, Ledger
from tieout.core.statement import STATEMENTS
from tieout.ledger.ties.accounts import grouped
from tieout.reports.changes.ranking import Group
from tieout.reports.changes.segments import lone_segments
from tieout.reports.changes.tables import Grid, differing_cells, lone_rows, twins
from tieout.reports.changes.topics import topic_of

# What a change to each weighs, on the scale of the text's, where a long new risk factor has about 20.
HEADLINE, SEGMENTS, STANDARD_LINE, STATEMENT_ROW, OTHER_ROW = 50, 40, 12, 6, 4
HEADLINES = frozenset({"revenue", "operating_income", "net_income", "total_assets", "operating_cash_flow"})
MATERIAL = Decimal("0.05")  # a figure that moves by this share has its full weight
WEIGHT_OF_A_ROW = 0.5
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def figure_changes(old: Ledger, new: Ledger) -> Iterator[Group]:
    books = Books([old, new])
    if segments := [_segment(books, name, facts, new.name) for name, facts in lone_segments(old, new)]:
        yield Group("Segments", "Segments", SEGMENTS, segments)
    pairs = list(twins(old, new))
    found = [
        *_restated(books, pairs, new.name),
        *_statement_rows(books, new.name),
        *(_row(books, row, new.name) for row in lone_rows(old, new, pairs)),
    ]
    found = [(fact, change) for fact, change in found if change.kind == "restated" or _is_current(books, fact)]
    order = {name: position for position, name in enumerate(books.facts)}
    found.sort(key=lambda each: (each[1].subject, order[each[1].citation.id]))
    for title, own in grouped(found, lambda each: _title(books, each[0])).items():
        changes = [replace(change, weight=round(change.weight * _rank(books, fact, change), 2)) for fact, change in own]
        yield Group(title, "Figures", max(change.weight for change in changes), changes)


def _rank(books: Books, fact: Fact, change: Change) -> float:
    if not _statement_of(books, fact):
        return OTHER_ROW * topic_of(fact.section).weight
    if change.kind != "restated" or not fact.line:
        return STATEMENT_ROW
    return HEADLINE if fact.line in HEADLINES else STANDARD_LINE


def _restated(books: Books, pairs: Sequence[tuple[Grid, Grid]], new: str) -> Iterator[tuple[Fact, Change]]:
    """The items' vintages, and the cells of twin tables that the books do not join. A repeat of one is left out."""
    seen = set()
    for item in books.items:
        cells = [
            (each.before, each.after) if each.after.document == new else (each.after, each.before)
            for each in item.recasts
        ]
        is_an_index = _is_rebased(cells) and not _statement_of(books, cells[0][1])
        for before, after in () if is_an_index else filter(_is_restatement, cells):
            seen.add((abs(before.value), abs(after.value), after.end))
            yield after, _restatement(books, before.value * item.sign_of(before) * item.sign_of(after), before, after)
    for ours, theirs in pairs:
        for before, after in filter(_is_restatement, differing_cells(ours, theirs)):
            if (move := (abs(before.value), abs(after.value), after.end)) not in seen:
                seen.add(move)
                yield after, _restatement(books, before.value, before, after)


def _is_restatement(cells: tuple[Fact, Fact]) -> bool:
    """Only a table's actual figures can be: a sentence is compared as text, and a rate of change follows from others.

    The same digits on another scale are a misreading.
    """
    has_other_digits = len({abs(fact.value).scaleb(-fact.scale) for fact in cells}) > 1
    are_levels = all(fact.origin == "table" and fact.form not in ("change", "low", "high") for fact in cells)
    are_results = not any("guidance" in fact.basis for fact in cells)
    return has_other_digits and are_levels and are_results and not _are_of_two_vintages(cells)


def _are_of_two_vintages(cells: tuple[Fact, Fact]) -> bool:
    """For one period, a column for the "2023 Plan" and one for the "2024 Plan" are of two things."""
    ours, theirs = (set(_YEAR.findall(fact.column)) for fact in cells)
    return all(fact.qualifier for fact in cells) and bool(ours and theirs) and ours.isdisjoint(theirs)


def _is_rebased(cells: Sequence[tuple[Fact, Fact]]) -> bool:
    """The chart of shareholders' returns starts again from 100 each year, and so all its figures move."""
    return len(cells) > 2 and any(fact.value.scaleb(-fact.scale) == 100 for pair in cells for fact in pair)


def _restatement(books: Books, old_value: Decimal, before: Fact, after: Fact) -> Change:
    share = abs(after.value - old_value) / max(abs(old_value), abs(after.value))
    cited, weight = cite_fact(before, books.sentences), math.sqrt(min(float(share / MATERIAL), 1))
    change = _figure(books, after, "added", "figure")
    return replace(change, kind="restated", old=cited, old_value=old_value, weight=weight)


def _statement_rows(books: Books, new: str) -> Iterator[tuple[Fact, Change]]:
    for kind, rows in books.statement_rows.items():
        if len({printed.ledger.name for printed in books.statements[kind]}) == 2:
            for row in (row for row in rows if len({fact.document for fact in row.facts}) == 1):
                yield _row(books, row.facts, new)


def _segment(books: Books, name: str, facts: Sequence[Fact], new: str) -> Change:
    return replace(_row(books, facts, new)[1], subject="segment", label=name, weight=1)


def _row(books: Books, facts: Sequence[Fact], new: str) -> tuple[Fact, Change]:
    fact = _latest(facts)
    change = _figure(books, fact, "added" if fact.document == new else "removed", "row")
    return fact, replace(change, weight=WEIGHT_OF_A_ROW)


def _is_current(books: Books, fact: Fact) -> bool:
    """A row with figures for earlier years alone drops out as the years roll forward."""
    span, own = books.span_of(fact), books.reports.get(fact.document)
    is_past = span and own and own.last - span.last >= 4 and len(set(books.reports.values())) > 1
    return bool(fact.value and span and not is_past)


def _latest(facts: Sequence[Fact]) -> Fact:
    return max(facts, key=lambda fact: (bool(fact.value), str(fact.end or ""), abs(fact.value)))


def _figure(books: Books, fact: Fact, kind: Literal["added", "removed"], subject: Literal["figure", "row"]) -> Change:
    cited, span = cite_fact(fact, books.sentences), books.span_of(fact)
    return Change(
        kind=kind,
        section=fact.section,
        old=cited if kind == "removed" else None,
        new=cited if kind == "added" else None,
        subject=subject,
        label=", ".join(filter(None, (fact.label, fact.qualifier))),
        period=str(span) if span else None,
        old_value=fact.value if kind == "removed" else None,
        new_value=fact.value if kind == "added" else None,
        unit=fact.unit,
        scale=fact.scale,
    )


def _title(books: Books, fact: Fact) -> str:
    return _statement_of(books, fact) or f"Figures in {topic_of(fact.section)}"


def _statement_of(books: Books, fact: Fact) -> str | None:
    table = books.tables.get(fact.source)
    return STATEMENTS[table.statement] if table and table.statement in STATEMENTS and not table.entity else None

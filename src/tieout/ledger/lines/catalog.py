"""The table of standard lines, loaded from data/lines.toml."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from tieout.core.fact import Basis
from tieout.core.ledger import Statement

UnitKind = Literal["money", "per_share", "shares", "percent", "count"]
# printed: as it stands. positive: a cost or an outflow, with or without brackets. worded: negative where the label
# says only "loss", "deficit" or "used in". tax: a charge is positive and a benefit negative, however they are printed.
# minority: positive where the minorities' share is a profit, though it is printed as a deduction.
# bracketed: the other sign where the label puts income in brackets, as "(earnings) loss" does.
Sign = Literal["printed", "positive", "worded", "tax", "minority", "bracketed"]
# Continuing operations are most of a statement, and minorities are in all of it down to their own row.
_REPORTED: frozenset[Basis] = frozenset(("continuing", "with_minorities"))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Line:
    """A figure that most companies report."""

    name: str
    title: str  # for use in a sentence
    aliases: tuple[str, ...]  # the names that filings print and that people say, the title first
    statement: Statement
    balance: bool
    additive: bool  # quarters add up to the year
    unit: UnitKind
    sign: Sign
    labels: tuple[str, ...]  # patterns for its row, best first; they serve where no statement is, too
    never_under: str  # a pattern for the headings that rule a row out
    in_notes: bool  # a note may give it where the statement leaves it out
    concepts: tuple[str, ...]  # XBRL names without their prefix, best first
    learnt: bool  # the model may propose its row; not where filers put its concepts on a mere part of it
    bases: frozenset[Basis]  # those that its figures may have
    kind_of_debt: str  # for a line that only holds one row of total debt: a pattern for that row's words


def _line(statement: Statement, name: str, entry: Mapping[str, Any]) -> Line:
    title = entry.get("title", name.replace("_", " "))
    unit = entry.get("unit", "money")
    return Line(
        name=name,
        title=title,
        aliases=() if "kind_of_debt" in entry else tuple(dict.fromkeys([title, *entry.get("aliases", ())])),
        statement=statement,
        balance=statement == "balance_sheet",
        additive=statement != "balance_sheet" and unit == "money",
        unit=unit,
        sign=entry.get("sign", "printed"),
        labels=tuple(entry.get("labels", ())),
        never_under=entry.get("never_under", ""),
        in_notes=entry.get("in_notes", False),
        concepts=tuple(entry.get("concepts", ())),
        learnt=entry.get("learnt", True),
        bases=_REPORTED.union(entry.get("bases", ())),
        kind_of_debt=entry.get("kind_of_debt", ""),
    )


def _load() -> dict[str, Line]:
    data: dict[Any, Any] = tomllib.loads((files("tieout.ledger") / "data/lines.toml").read_text("utf-8"))
    return {name: _line(statement, name, entry) for statement, lines in data.items() for name, entry in lines.items()}


def _by_concept() -> dict[str, list[Line]]:
    found = defaultdict(list)
    for line in LINES.values():
        for concept in line.concepts:
            found[concept].append(line)
    return dict(found)


LINES: Mapping[str, Line] = _load()
LINES_OF_CONCEPT: Mapping[str, list[Line]] = _by_concept()

"""The rows of a sheet: the headlines, the segments, and the measures that the company itself steers by."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from tieout.books.item import agree
from tieout.core.earnings import EarningsRow
from tieout.core.fact import Basis
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.ledger.bases.settled import start_of
from tieout.reports.earnings.measures import (
    RATES,
    TITLES,
    WORDS,
    Measure,
    bare,
    kind_of,
    measure_of,
    standard,
    words_of,
)
from tieout.reports.earnings.release import Release

MOST_KPIS = 20
_MOST_OTHER_WORDS = 3  # in the name that a sentence gives one
_BASES: tuple[tuple[Basis, ...], ...] = ((), ("adjusted",))
_NO_HEADLINES = ("gross_profit", "operating_expenses", "pretax_income", "effective_tax_rate")
_PARTS = ("segment", "product", "place")
_OF_SEGMENTS = (
    *("revenue", "gross_profit", "operating_income", "segment income"),
    *("operating_margin", "ebitda", "ebitda_margin", "pretax_income", "net_income"),
)
_ONLY_STATED = ("capex", "net_interest_income", "credit_loss_provision")
_A_BOUND = re.compile(r"\b(?:over|nearly|almost|than|least) $")  # "over 10%" is not 10%
_SERIES_TITLE = re.compile(r"^.*(?: [-–—]|:) ")  # as in "Supplemental data - Net revenues"
_KPIS = [(kinds.split(), re.compile(pattern)) for kinds, patterns in WORDS["kpis"].items() for pattern in patterns]


@dataclass(frozen=True, slots=True)
class _Kpi:
    measure: Measure
    fact: Fact
    pattern: re.Pattern[str]  # that makes it one
    is_compared: bool  # its table has the year before

    def repeats(self, other: "_Kpi") -> bool:
        return self.fact.owner == other.fact.owner and (self.measure == other.measure or agree(self.fact, other.fact))


def headlines(release: Release, span: Span) -> Iterator[EarningsRow]:
    for name, basis in product((name for name in TITLES if name not in _NO_HEADLINES), _BASES):
        measure = standard(
            name, basis, "percent" if name in RATES else "per_share" if name == "eps_diluted" else "money"
        )
        if now := release.stated(measure, span):
            row = release.row(measure, now, release.stated(measure, span.earlier(4)))
            yield replace(row, metric=_title(row, release))
        elif (
            name not in _ONLY_STATED and not (name == "revenue" and basis) and (fact := release.printed(measure, span))
        ):
            yield release.row(measure, release.signed(fact), release.year_before(fact))


def segments(release: Release, span: Span) -> Iterator[EarningsRow]:
    """Each part's main figures, once, from the table that prints them best. One part alone is no breakdown."""
    facts = [fact for fact in release.levels(span) if fact.origin == "table" and _is_of_a_part(fact)]
    best: dict[Measure, list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: (release.year_before(fact) is None, fact.last_digit)):
        own, title = words_of(fact), release.books.tables[fact.source].title
        is_only_a_name = any(_undotted(owner.name) in _undotted(own) for owner in fact.owner)
        wordings = (own, *reversed(fact.path), title, _SERIES_TITLE.sub("", title)) if is_only_a_name else (own,)
        measure = next((each for words in wordings if (each := measure_of(words, fact)).name in _OF_SEGMENTS), None)
        if (
            measure
            and (measure.line or measure.kind == "money")
            and not any(_repeats(fact, other) for other in best[measure])
        ):
            best[measure].append(fact)
    for measure in sorted(best, key=lambda measure: (_OF_SEGMENTS.index(measure.name), measure.basis)):
        for fact in sorted(best[measure], key=facts.index) if len(best[measure]) > 1 else ():
            owner = [each for each in fact.owner if each.name.lower() != (release.books.company or "").lower()]
            yield release.row(measure, release.signed(fact), release.year_before(fact), owner)


def kpis(release: Release, span: Span) -> list[EarningsRow]:
    """Those that tables set against the year before, and then the kinds that are only printed alone."""
    facts = [fact for fact in release.results if release.books.span_of(fact) in (span, span.closing)]
    candidates = [kpi for fact in facts if (kpi := _kpi(fact, release))]
    found: list[_Kpi] = []
    for kpi in sorted(candidates, key=lambda kpi: not kpi.is_compared):
        rivals = (other for other in found if other.pattern == kpi.pattern)
        if not any(not kpi.is_compared or kpi.repeats(other) for other in rivals):
            found.append(kpi)
    return [
        release.row(kpi.measure, release.signed(kpi.fact), release.year_before(kpi.fact), kpi.fact.owner)
        for kpi in found[:MOST_KPIS]
    ]


def _title(row: EarningsRow, release: Release) -> str:
    """It says where the figure is not what its usual name suggests."""
    first, *others = (release.books.facts[citation.id] for citation in row.current.citations)
    if row.line == "revenue" and others:
        return "Revenue (net interest and noninterest income)"
    words = " ".join((*first.path[-1:], first.label)).lower()
    kind = "diluted" if first.line == "eps_diluted" else "basic" if "basic" in words else None
    return f"{kind.capitalize()} EPS" if kind and row.line == "eps_diluted" else row.metric


def _undotted(name: str) -> str:
    """So that "U.S." is "US"."""
    return bare(name.replace(".", ""))


def _is_of_a_part(fact: Fact) -> bool:
    return bool(fact.owner) and all(owner.kind in _PARTS for owner in fact.owner)


def _repeats(fact: Fact, other: Fact) -> bool:
    """A summary may round a segment's figure, and shorten its name."""
    ours, theirs = ([bare(owner.name) for owner in each.owner] for each in (fact, other))
    is_alike = fact.source != other.source and agree(fact, other) and bool({*ours[-1].split()} & {*theirs[-1].split()})
    return ours == theirs or is_alike


def _kpi(fact: Fact, release: Release) -> _Kpi | None:
    table = release.books.tables.get(fact.source)
    is_growth = fact.form == "change" and fact.unit == "percent" and "adjusted" not in fact.basis
    if (fact.owner and not _is_of_a_part(fact)) or not (is_growth or fact.form in ("level", "share")):
        return None
    if table and ((table.statement and fact.line != "employees") or "change" in fact.qualifier):
        return None
    kind, words = "growth" if is_growth else kind_of(fact.unit), words_of(fact)
    if table and is_growth and not _pattern(words, kind) and table.title:
        words = table.title.capitalize()
    if not (pattern := _pattern(words, kind)):
        return None
    if not table and _A_BOUND.search(release.books.sentences[fact.source].text, 0, start_of(fact)):
        return None
    if not table and len(pattern.sub("", words.lower()).split()) > _MOST_OTHER_WORDS:
        return None
    title = words if table else re.sub(r" (?:in )?constant currenc\w+", "", words)
    measure = measure_of(title, fact, is_growth=is_growth)
    return _Kpi(measure, fact, pattern, bool(table and release.year_before(fact)))


def _pattern(words: str, kind: str) -> re.Pattern[str] | None:
    return next((pattern for kinds, pattern in _KPIS if kind in kinds and pattern.search(words.lower())), None)

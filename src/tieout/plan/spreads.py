"""Measures with operands that go unsaid: the other end of a range, the years between two, the revenue of a ratio."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise

from tieout.books.item import Item
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.plan.combine import combine
from tieout.plan.limits import limit_of
from tieout.plan.measures import Measure, Measures
from tieout.program.bound import Bound

_ENDS = {"midpoint": "average", "low_end": "min", "high_end": "max"}
_RELATIONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_BETWEEN = re.compile(r"[^\d;,]{0,14}?(?:\band\b|\bto\b|[-–—])\D{0,4}")
_HAS_A_MARGIN = re.compile(r"income|earnings|profit|loss|cash|ebit|cost|expens|deprec|compensation|research", re.I)
_RATE = re.compile(r"(\d+(?:\.\d+)?) ?%")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def spreads(measures: Measures, simple: Sequence[Measure]) -> Iterator[Measure]:
    for measure in simple:
        yield from _of_revenue(measures, measure)
        if measure.series and measure.kind == "sentence":
            yield from _ranges(measures, measure, measure.series.facts[0])
        elif measure.series:
            yield from _schedule(measures, measure, measure.series.facts[0])
            yield from _by_rate(measures, measure, measure.series.facts[0])


def _of_revenue(measures: Measures, measure: Measure) -> Iterator[Measure]:
    """Any cost's "ratio" or "intensity" is its share of revenue."""
    cues = [cue for cue in measures.question.cued("of_revenue") if cue.places.start not in measure.explained]
    # A segment's "margin" is its profit's share of its own sales, and not its sales' share of the company's.
    if measures.question.says("margin") and not _HAS_A_MARGIN.search(measure.title):
        return
    if cues and measure.matches[0].precision > 0.7 and measure.name != "revenue":
        revenue = Measure("implied", "revenue", partial(measures.named, "revenue"), (), {})
        yield combine("share", measure, revenue, cues[0].places).having(of_revenue=1)


def _ranges(measures: Measures, measure: Measure, fact: Fact) -> Iterator[Measure]:
    cues = measures.question.cued(*_ENDS)[-1:]
    if not cues:
        return
    text = measures.books.sentences[fact.source].text
    rows = measures.index.rows_of(fact.source)
    facts = sorted((f for row in rows if row.series for f in row.series.facts), key=lambda each: each.position)
    for low, high in pairwise(facts):
        gap = re.sub(r"^\D*[\d.,]+", "", text[low.position[1] : high.position[1]])
        if fact in (low, high) and low.unit == high.unit and _BETWEEN.fullmatch(gap):
            bound = Bound(f"{_ENDS[cues[0].kind]}({low.id}, {high.id})")
            title = f"{cues[0].kind.replace('_', ' ')} of {measure.title}"
            bind = partial(_if_bound, measure, bound)
            yield replace(measure, title=title, bind=bind, traits={"range": 1}).explaining(cues[0].places)


def _if_bound(measure: Measure, bound: Bound, span: Span) -> Bound | None:
    return bound if measure.bind(span) else None


def _schedule(measures: Measures, measure: Measure, fact: Fact) -> Iterator[Measure]:
    whens = {p: w for p, w in measures.question.whens.items() if w.clue.year and not (w.clue.month or w.clue.quarter)}
    whens = {p: w for p, w in whens.items() if fact.end and (w.clue.year or 0) > fact.end.year - (fact.end.month < 12)}
    years = sorted(when.clue.year or 0 for when in whens.values())
    if len(years) < 2 or not _YEAR.search(_words(fact)):
        return
    if any(when.ends_range for when in whens.values()) or measures.question.says("between"):
        years = list(range(years[0], years[-1] + 1))
    by_words = {_words(row.fact): row.series for row in measures.index.rows_of(fact.source) if row.fact}
    rows = [series for year in years if (series := by_words.get(_YEAR.sub(str(year), _words(fact))))]
    if len(rows) == len(years):
        subject = re.sub(r"\(\W*\)|^\W+|,? +(?=\))", "", _YEAR.sub("", measure.title)).strip()
        subject = subject if subject[:1].isalpha() and subject.count("(") == subject.count(")") else "amount"
        title = f"{subject} due in {years[0]} to {years[-1]}"
        schedule = replace(measure, title=title, bind=partial(_sum, rows), traits={"schedule": 1})
        yield schedule.explaining([*whens, *measures.question.places_of("sum")])


def _by_rate(measures: Measures, measure: Measure, fact: Fact) -> Iterator[Measure]:
    """The rows whose own names pass a test, as "notes with a coupon above 5%" do."""
    question, limit = measures.question, limit_of(measures.question)
    if not (limit and question.limits[limit[0]].unit == "percent" and _RATE.search(fact.label)):
        return
    place, relation, digits = limit
    rows = [
        row.series
        for row in measures.index.rows_of(fact.source)
        if row.series and row.fact and (row.fact.qualifier, row.fact.unit) == (fact.qualifier, fact.unit)
        if (rate := _RATE.search(row.text)) and _RELATIONS[relation](Decimal(rate[1]), Decimal(digits))
    ]
    title = f"{fact.qualifier or 'amount'} of the rows with a rate {relation} {digits}%"
    tested = [p for p in range(place) if question.tokens[p].stem in ("coupon", "interest", "rate")]
    filtered = replace(measure, kind="rows", title=title, bind=partial(_sum_of_printed, rows), traits={})
    yield filtered.explaining([place, *tested, *question.places_of("sum", "rise", "fall")])


def _sum_of_printed(rows: Sequence[Item], span: Span) -> Bound | None:
    """A note that was not yet issued, or is repaid, has no figure."""
    bounds = [bound for series in rows if (bound := series.at(span))]
    return Bound.call("sum", bounds) if bounds else None


def _sum(rows: Sequence[Item], span: Span) -> Bound | None:
    bounds = [bound for series in rows if (bound := series.at(span))]
    return Bound.call("sum", bounds) if len(bounds) == len(rows) else None


def _words(fact: Fact) -> str:
    return "|".join((*fact.path, fact.label, fact.qualifier))

"""A leaf of a query to the figures that it may mean, each with its chance. What is left over is that of nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache, partial

import numpy as np

from tieout.books.item import Item
from tieout.books.sources import Trust
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.ledger.amounts import find_amounts
from tieout.ledger.lines import LINES
from tieout.models.trees import load_trees
from tieout.program.bound import Bound, unwrapped
from tieout.program.definitions import find
from tieout.program.execute import Result, run
from tieout.program.metrics import Binder, Binding
from tieout.resolve.asked import Asked, Candidate, figure_groups, last_digit
from tieout.resolve.catalog import Catalog, Wording, spellings
from tieout.resolve.features import columns_of, hints_of, matrix_of
from tieout.resolve.habits import cues_of, habit_score
from tieout.resolve.likeness import Array, Glossary, shipped_glossary
from tieout.resolve.meaning import meanings_of, network_scores, shipped_network
from tieout.resolve.measure import Measure, Resolution, Wanted
from tieout.resolve.timing import Timing, figure_at, own_span
from tieout.resolve.titles import title_of

MODEL = "resolver"
SHORTLIST, MOST_LOOKED_AT, LEAST_PROMISE = 28, 240, 0.15
BY_DEFINITION = 0.98  # the chance that the very name of a metric means it
_NAMES = re.compile(r"(?:[A-Z]\w+, )*[A-Z]\w+,? and [A-Z]\w+")


class Resolver:
    def __init__(self, catalog: Catalog, glossary: Glossary | None = None) -> None:
        self.catalog, self.books, self._glossary = catalog, catalog.books, glossary
        self.resolve = lru_cache(64)(self._resolve)  # the parses of a question share most of their leaves
        self._figure = lru_cache(4096)(self._figure_of)

    def _resolve(self, wanted: Wanted, timing: Timing) -> list[Resolution]:
        """The likeliest first. Candidates that give one figure pool their chances, under the best one's title."""
        if defined := self._defined(wanted, timing):
            return [defined]
        if wanted.is_plain and self.catalog.metrics.is_house(find(wanted.what, self.catalog.metrics) or ""):
            return []  # the user has said what it means, and nothing else will do
        asked, candidates = self.candidates(wanted, timing)
        if not candidates:
            return []
        model, habits = load_trees(MODEL), np.array([habit_score(cues_of(asked, each)) for each in candidates])
        matrix = matrix_of(columns_of(asked, candidates) | {"habit": habits}, model.names)
        judged = network_scores(shipped_network(), matrix, meanings_of(asked, candidates))
        odds = np.exp((model.scores_of_matrix(matrix) + judged) / 2)
        found = sorted(_pooled(candidates, odds / (1 + odds.sum())), key=lambda each: -each.probability)
        return [self._titled(each, wanted) for each in found]

    def _titled(self, found: Resolution, wanted: Wanted) -> Resolution:
        if (row := found.measure.item) is None:
            return found
        return replace(found, measure=replace(found.measure, title=title_of(row.facts[0], wanted, self.books)))

    def _defined(self, wanted: Wanted, timing: Timing) -> Resolution | None:
        """The very name of a metric or a house definition means its formula, wherever that can be worked out."""
        metrics = self.catalog.metrics
        is_continuing = not wanted.owners and wanted.senses == {"continuing"}
        name = find(wanted.what, metrics) if (wanted.is_plain or is_continuing) and "own" not in wanted.senses else None
        if name is None or (not metrics.is_house(name) and (name in LINES or self._is_a_row(wanted.what))):
            return None
        measure = self._named(name, "previously_reported" in wanted.senses)
        span = next((each for each in timing.lasts if measure.bind(each)), None)
        if span is None or (is_continuing and not self._is_continuing(measure.bind(span))):
            return None
        return Resolution(measure, span, BY_DEFINITION)

    def _is_continuing(self, bound: Bound | None) -> bool:
        """Whether a formula starts from a figure of continuing operations."""
        first = next(filter(None, map(self.books.facts.get, re.findall(r"\w+", bound.text if bound else ""))), None)
        return first is not None and "continuing" in first.basis

    def _is_a_row(self, words: str) -> bool:
        """Whether a statement prints an amount under them, which then needs no formula."""
        facts = (line.facts[0] for line in self.books.lines.values())
        return any(_bears(fact, words) and self.books.sources.trust(fact) is Trust.STATEMENT for fact in facts)

    def candidates(self, wanted: Wanted, timing: Timing) -> tuple[Asked, list[Candidate]]:
        glossary = shipped_glossary() if self._glossary is None else self._glossary
        asked, names, found = Asked(wanted, timing, self.catalog, glossary), set[str | None](), list[Candidate]()
        promising = np.flatnonzero(asked.promise >= LEAST_PROMISE)
        for number in promising[np.argsort(-asked.promise[promising], kind="stable")][:MOST_LOOKED_AT].tolist():
            if len(found) >= SHORTLIST:
                break
            if (not (name := self.catalog.wordings[number].name) or name not in names) and _may_be(asked, number):
                names.add(name)
                found += self._dated(number, asked)
        return asked, found if timing.whens else _for_the_year(found, asked.name)

    def named(self, name: str, span: Span) -> Bound | None:
        """A line, a metric or a house definition."""
        return Binder(self.line, metrics=self.catalog.metrics).bind(name, span)

    def line(self, name: str, span: Span, *, original: bool = False) -> Bound | None:
        """A count of shares or of staff may be dated by a day of its own."""
        item = self.books.lines.get(name)
        if item is None:
            return None
        found = figure_at(item, span, self.books, original=original)
        return found[0] if found and (not found[1] or item.facts[0].unit in ("shares", "count")) else None

    def _dated(self, number: int, asked: Asked) -> Iterator[Candidate]:
        seen = set()
        for reading, span in enumerate(self._spans(number, asked)):
            if (found := self._figure(number, span, "previously_reported" in asked.senses)) is None:
                continue
            measure, result, looseness = found
            if result.program not in seen:
                seen.add(result.program)
                yield Candidate(number, measure, span, result, reading, looseness)

    def _figure_of(self, number: int, span: Span, original: bool) -> tuple[Measure, Result, int] | None:
        """With how loosely it is dated."""
        wording = self.catalog.wordings[number]
        row, name = wording.row, wording.name or ""
        if not (dated := figure_at(row, span, self.books) if row else (None, 0)):
            return None
        measure = self._of_row(row, wording, original) if row else self._named(name, original)
        with suppress(ProgramError):  # a metric that has no meaning for these figures is no candidate
            if bound := measure.bind(span):
                return measure, run(unwrapped(bound.text), self.books.facts, self.catalog.metrics.literals), dated[1]
        return None

    def _spans(self, number: int, asked: Asked) -> Sequence[Span]:
        wording = self.catalog.wordings[number]
        spans, row = asked.timing.lasts, wording.row or self.books.lines.get(wording.name or "")
        is_due = asked.due.found[:, :-1, number].any()
        if row and (is_due or not asked.timing.whens) and (own := own_span(row, self.books)):
            return [*spans, own]
        return spans

    def _named(self, name: str, original: bool) -> Measure:
        metrics = self.catalog.metrics
        binder = Binder(partial(self.line, original=original), metrics=metrics)
        return Measure(metrics.title_of(name), cache(partial(binder.bind, name)), name=name)

    def _of_row(self, row: Item, wording: Wording, original: bool) -> Measure:
        fact, bind = row.facts[0], self._binding(row, original)
        measure = Measure(wording.texts[0], bind, row, is_move=fact.form == "change")
        if fact.form != "low" or not (upper := self._upper_end(fact)):
            return measure
        high = self._binding(upper, original)

        def middle(span: Span) -> Bound | None:
            low, top = bind(span), high(span)
            return low and top and Bound.call("average", [low, top])

        return replace(measure, bind=middle, ends=(bind, high))

    def _binding(self, row: Item, original: bool) -> Binding:
        return lambda span: found[0] if (found := figure_at(row, span, self.books, original=original)) else None

    def _upper_end(self, low: Fact) -> Item | None:
        """The next high end in its row or its sentence."""
        ends = self.catalog.upper_ends.get((low.source, low.position[0]), [])
        return next((row for fact, row in ends if fact.position >= low.position and fact.unit == low.unit), None)


def _may_be(asked: Asked, number: int) -> bool:
    """Owner and basis are constraints, wherever the filing's types leave no doubt."""
    wording, wanted, books = asked.catalog.wordings[number], asked.wanted, asked.catalog.books
    fact, bases = wording.fact, wanted.departures
    if asked.names_a_stranger and (fact is None or (fact.line and not fact.owner)):
        return False
    if fact is None:
        is_formula = wording.name not in LINES and "own" in asked.senses
        return not (bases or is_formula) and (not wanted.is_plain or asked.name in (None, wording.name))
    if ("guidance" in fact.basis and not wanted.looks_ahead) or _is_shared(fact, asked):
        return False
    if bases.difference(fact.basis) and fact.line and books.sources.trust(fact) is Trust.STATEMENT:
        return False
    is_coupon = fact.unit == "percent" and fact.instrument and fact.instrument.coupon == fact.value
    is_other_line = wanted.is_plain and asked.name and fact.line not in (None, asked.name)
    is_other_line = is_other_line and not _bears(fact, wanted.what)
    return not is_other_line and not (is_coupon and not hints_of(wanted.text)["hints_rate"])


def _is_shared(fact: Fact, asked: Asked) -> bool:
    """A sentence's only figure is not that of one owner alone, where the sentence lists it with others."""
    if fact.origin == "table" or not (owners := asked.wanted.owners):
        return False
    text = asked.catalog.books.sentences[fact.source].text
    lists = ({*re.split(",? and |, ", each[0])} for each in _NAMES.finditer(text))
    is_alone = " each " not in text and sum(each.unit == fact.unit for each in find_amounts(text)) == 1
    return is_alone and any(names.intersection(owners) and names.difference(owners) for names in lists)


def _bears(fact: Fact, words: str) -> bool:
    return spellings(fact.label).keys() == spellings(words).keys()


def _for_the_year(candidates: list[Candidate], name: str | None) -> list[Candidate]:
    """With no period, a flow that has a full year is for that year, and so is whatever else may be the same line."""
    yearly = [each for each in candidates if each.span.quarters == 4 and each.fact.start and not each.reading]
    numbers, is_named = {each.number for each in yearly}, any(name and each.measure.name == name for each in yearly)
    return [e for e in candidates if e.span.quarters == 4 or not e.fact.start or not (is_named or e.number in numbers)]


def _pooled(candidates: Sequence[Candidate], chances: Array) -> Iterator[Resolution]:
    order = [int(place) for place in np.argsort(-chances, kind="stable")]
    groups = defaultdict(list)
    for place, group in zip(order, figure_groups([candidates[place] for place in order]), strict=True):
        groups[group].append(place)
    for places in groups.values():
        # A line has its canonical sign and all its periods, and a table more digits than a sentence.
        likely = [candidates[place] for place in places if chances[place] >= 0.02 * chances[places[0]]]
        finest = min(filter(None, (last_digit(each.result) for each in likely)), default=Decimal(0))
        best = min(likely, key=lambda e: (last_digit(e.result) > finest, not e.measure.name, e.fact.origin != "table"))
        yield Resolution(best.measure, best.span, float(chances[places].sum()))

"""A leaf of a query to the figures that it may mean, each with its chance. What is left over is that of nothing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache, partial

import numpy as np

from tieout.books.item import Item
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.models.trees import as_matrix, load_trees
from tieout.program.bound import Bound, unwrapped
from tieout.program.definitions import find
from tieout.program.execute import Result, run
from tieout.program.metrics import Binder, Binding
from tieout.resolve.catalog import Catalog, Wording
from tieout.resolve.features import Asked, Candidate
from tieout.resolve.habits import cues_of, habit_score
from tieout.resolve.likeness import Array, Glossary, shipped_glossary
from tieout.resolve.measure import Measure, Resolution, Wanted
from tieout.resolve.timing import Timing, figure_at, own_span

MODEL = "resolver"
_A_SIDE = re.compile(r"assets|liabilities(?:(?:,| and| &) .*)?", re.IGNORECASE)  # of a balance sheet
SHORTLIST, MOST_LOOKED_AT, LEAST_PROMISE = 28, 160, 0.15
# The model also sees how far a candidate is behind the best of its rivals in these.
COMPARED = (
    *("promise", "what_in_label", "what_in_own", "what_in_headed", "what_in_all", "owner_in_own", "owner_in_all"),
    *("label_said", "bare_said", "like_label", "like_own", "like_both", "echoes", "habit"),
)


class Resolver:
    def __init__(self, catalog: Catalog, glossary: Glossary | None = None) -> None:
        self.catalog, self.books, self._glossary = catalog, catalog.books, glossary
        self.resolve = lru_cache(64)(self._resolve)  # the parses of a question share most of their leaves

    def _resolve(self, wanted: Wanted, timing: Timing) -> list[Resolution]:
        """The likeliest first. Candidates that give one figure pool their chances, under the best one's title."""
        asked, candidates = self.candidates(wanted, timing)
        if not candidates:
            return []
        model = load_trees(MODEL)
        plain = model.names[: -len(COMPARED)]
        rows = [asked.features(each) | {"habit": habit_score(cues_of(asked, each))} for each in candidates]
        odds = np.exp(model.scores_of_matrix(compared(as_matrix(rows, plain), plain)))
        return pooled(candidates, odds * [self._may_be(asked, each) for each in candidates] / (1 + odds.sum()))

    def _may_be(self, asked: Asked, candidate: Candidate) -> bool:
        """A line's own name means no other line, and a debt's coupon is no share of it."""
        wanted, [first, *others] = asked.wanted, candidate.result.facts.values()
        name = None if wanted.owners or wanted.bases else find(wanted.what, self.catalog.metrics)
        own = candidate.measure.name or (None if others else first.line)
        is_coupon = first.unit == "percent" and first.instrument and first.instrument.coupon == first.value
        return (name is None or own in (None, name)) and not (is_coupon and not asked.shared["hints_rate"])

    def candidates(self, wanted: Wanted, timing: Timing) -> tuple[Asked, list[Candidate]]:
        glossary = shipped_glossary() if self._glossary is None else self._glossary
        asked, names, found = Asked(wanted, timing, self.catalog, glossary), set[str | None](), list[Candidate]()
        for number in map(int, np.argsort(-asked.promise, kind="stable")[:MOST_LOOKED_AT]):
            if len(found) >= SHORTLIST or asked.promise[number] < LEAST_PROMISE:
                break
            if not (name := self.catalog.wordings[number].name) or name not in names:
                names.add(name)
                found += self._dated(number, asked)
        return asked, found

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
        wording, original = self.catalog.wordings[number], "previously_reported" in asked.senses
        measure, seen = self._measure(wording, original), set()
        for reading, span in enumerate(self._spans(number, asked)):
            dated = figure_at(wording.row, span, self.books) if wording.row else (None, 0)
            if dated and (bound := measure.bind(span)) and bound.text not in seen:
                seen.add(bound.text)
                with suppress(ProgramError):  # a metric that has no meaning for these figures is no candidate
                    result = run(unwrapped(bound.text), self.books.facts, self.catalog.metrics.literals)
                    yield Candidate(number, measure, span, result, reading, dated[1])

    def _spans(self, number: int, asked: Asked) -> Sequence[Span]:
        wording = self.catalog.wordings[number]
        spans, row = asked.timing.lasts, wording.row or self.books.lines.get(wording.name or "")
        is_due = asked.due.found[:, :-1, number].any()
        if row and (is_due or not asked.timing.whens) and (own := own_span(row, self.books)):
            return [*spans, own]
        return spans

    def _measure(self, wording: Wording, original: bool) -> Measure:
        metrics, row = self.catalog.metrics, wording.row
        if row is None:
            binder, name = Binder(partial(self.line, original=original), metrics=metrics), wording.name or ""
            return Measure(metrics.title_of(name), cache(partial(binder.bind, name)), name=name)
        fact, bind = row.facts[0], self._binding(row, original)
        measure = Measure(self._title(fact, wording), bind, row, is_move=fact.form == "change")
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

    def _title(self, fact: Fact, wording: Wording) -> str:
        """Its label, with whatever else tells it from the company's reported figure of that name."""
        label = wording.texts[0].rstrip(": ")
        column = fact.qualifier.removesuffix("low").strip()
        bases = (basis.replace("_", " ") for basis in fact.basis if basis != "unknown")
        above = [each for each in fact.path[-2:] if fact.origin == "table" and not _A_SIDE.fullmatch(each)]
        details: list[str] = []
        for detail in (*above, column, *(owner.name for owner in fact.owner), *bases):
            if 0 < len(detail) < 60 and detail.lower() not in f"{label} {' '.join(details)}".lower():
                details.append(detail.rstrip(": "))
        return f"{label} ({', '.join(details)})" if details else label


def compared(matrix: Array, names: Sequence[str]) -> Array:
    """With a further column for each of `COMPARED`."""
    columns = matrix[:, [names.index(name) for name in COMPARED]]
    return np.hstack([matrix, columns.max(axis=0) - columns])


def pooled(candidates: Sequence[Candidate], chances: Array) -> list[Resolution]:
    groups: list[list[tuple[Candidate, float]]] = []
    for place in np.argsort(-chances, kind="stable"):
        candidate = candidates[place]
        group = next((each for each in groups if is_same_figure(each[0][0].result, candidate.result)), None)
        if group is None:
            groups.append(group := [])
        group.append((candidate, float(chances[place])))
    found = []
    for group in groups:
        # A line has its canonical sign and all its periods, and a table more digits than a sentence.
        likely = [candidate for candidate, chance in group if chance >= 0.02 * group[0][1]]
        finest = min(filter(None, (_last_digit(each.result) for each in likely)), default=Decimal(0))
        best = min(likely, key=lambda each: (_last_digit(each.result) > finest, each.measure.name is None))
        found.append(Resolution(best.measure, best.span, sum(chance for _, chance in group)))
    return sorted(found, key=lambda each: -each.probability)


def is_same_figure(first: Result, second: Result) -> bool:
    """Whether two results are of one size, as far as their printed digits go."""
    one, other = first.value, second.value
    if not (isinstance(one, Quantity) and isinstance(other, Quantity)):
        return one == other
    if one.unit != other.unit or not (one.value and other.value):
        return first.facts.keys() == second.facts.keys() and one == other
    gap = abs(abs(one.value) - abs(other.value))
    return gap <= min(max(_last_digit(first), _last_digit(second)) / 2, abs(one.value) / 20)


def _last_digit(result: Result) -> Decimal:
    """Nothing for a figure that is worked out."""
    return next(iter(result.facts.values())).last_digit if len(result.facts) == 1 else Decimal(0)

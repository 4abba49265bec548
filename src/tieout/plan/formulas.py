"""Formulas that a question spells out, in symbols or in words, parsed part by part."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise, product

from tieout.core.period import Span
from tieout.plan.combine import combine
from tieout.plan.index import Target
from tieout.plan.link import Match
from tieout.plan.measures import Measure, Measures
from tieout.plan.question import Cue
from tieout.program.series import Bound

BEAM = 6
MOST_OPERATORS = 14
# From the loosest to the tightest: "a less b over c" is (a - b) / c, while symbols keep to arithmetic's order.
_LEVELS = (
    {"versus": "versus"},
    {"share": "share", "over": "quotient"},
    {"plus": "sum", "minus": "difference", "without": "without", "-": "difference"},
    {"multiplied": "product", "/": "quotient"},
    {"and": "sum", ",": "sum"},
)
_TOTAL = re.compile(r"\b(total|consolidated|worldwide)\b", re.I)
_Joint = tuple[range, str]  # an operator's places, and the kind of measure that it makes


class Formulas:
    def __init__(self, measures: Measures) -> None:
        self.measures, self.linker, self.question = measures, measures.linker, measures.question
        self.tokens = self.question.tokens
        self._parsed: dict[range, list[Measure]] = {}
        self._definitions = dict(self._find_definitions())

    def all(self) -> list[Measure]:
        """Every reading of the question that has an operator in it."""
        found = [measure for name in reversed(self._definitions) for measure in self._define(name)]
        own = next((place for place, token in enumerate(self.tokens) if token.inherited), len(self.tokens))
        for sentence in self._split(range(own), {".", "?"}):
            if not any(body.start in sentence for body in self._definitions.values()):
                found += [measure for measure in self._clause(sentence) if measure.sides]
        return found

    def parse(self, part: range) -> list[Measure]:
        part = self._trimmed(part)
        if part not in self._parsed:
            self._parsed[part] = []  # a definition may name itself
            joints = self._joints(part)
            atoms = self._atoms(part) if part else []
            joined = [measure for joint in joints for measure in self._join(part, *joint)]
            self._parsed[part] = self._best([*joined, *self._glossed(part), *atoms], part)
        return self._parsed[part]

    def _clause(self, part: range) -> Iterator[Measure]:
        if len(self.question.cued("plus", "minus", "without", "over", "share")) > MOST_OPERATORS:
            return
        yield from self.parse(part)
        yield from self._best(list(self._fronted(part)), part)
        marks = [range(p, p + 1) for p in self._outside(part) if self.tokens[p].text in (":", "-", ",", ";")]
        for mark in marks + [cue.places for cue in self.question.cued("define") if cue.places.start in part]:
            head, tail = range(part.start, mark.start), range(mark.stop, part.stop)
            yield from (self._under(head, measure).explaining(mark) for measure in self.parse(tail) if measure.sides)
            yield from self._best(list(self._fronted(tail)), tail)
            # "Excluding the charge, what was profit?" names what is left out first.
            for cue in self.question.cued("without"):
                if cue.places.start == part.start:
                    omitted = range(cue.places.stop, mark.start)
                    pairs = product(self.parse(tail)[:BEAM], self.parse(omitted)[:BEAM])
                    said = self.question.words(omitted)
                    yield from self._best([combine("without", a, b, cue.places, said) for a, b in pairs], part)

    def _joints(self, part: range) -> list[_Joint]:
        """The operators that could be applied last. "And", "to" and the like may be no operators at all."""
        outside = self._outside(part)
        marks = [Cue(self.tokens[place].text.lower(), range(place, place + 1)) for place in outside]
        joints: list[_Joint] = []
        for level in _LEVELS:
            found = [
                (cue.places, level[cue.kind])
                for cue in (*self.question.cues, *marks)
                if cue.kind in level and cue.places.start in outside
                if self._has_subject(range(part.start, cue.places.start))
                and self._has_subject(range(cue.places.stop, part.stop))
            ]
            firm = [joint for joint in found if self.question.words(joint[0]).lower() not in _DOUBTFUL]
            last = max((places.start for places, _ in firm), default=-1)
            joints += [joint for joint in found if joint[0].start >= last][-3:]
            if firm:
                break
        return joints

    def _join(self, part: range, operator: range, kind: str) -> Iterator[Measure]:
        left, right = range(part.start, operator.start), range(operator.stop, part.stop)
        said = self.question.words(operator).lower()
        firsts, seconds = self._dated(left, right), self._dated(right, left)
        for first, second in product(firsts, seconds):
            measure = combine(kind, first, second, operator, self.question.words(right))
            doubts = measure.traits.get("doubtful", 0) + (said in _DOUBTFUL)
            yield replace(measure, traits={**measure.traits, "doubtful": doubts})
            if said in ("and", ",") and self.question.says("between"):
                yield replace(combine("versus", first, second, operator), traits={"between": 1})
        if kind == "share":
            yield from self._of_totals(firsts, right, operator)

    def _fronted(self, part: range) -> Iterator[Measure]:
        """As in "what share of revenue came from services": the whole is named before the part."""
        for cue in self.question.cued("share"):
            if cue.places.start not in part:
                continue
            rest = range(cue.places.stop, part.stop)
            subjects = [place for place in self._outside(rest) if self._has_subject(range(place, place + 1))]
            cuts = [
                b for a, b in pairwise(subjects) if b - a > 1 and self.question.words(range(a + 1, b)) not in _LINKS
            ]
            for cut in cuts[:4]:
                whole, portion = range(rest.start, cut), range(cut, rest.stop)
                portions = self._dated(portion, whole)
                yield from (combine("share", a, b, cue.places) for a, b in product(portions, self.parse(whole)[:BEAM]))
                yield from self._of_totals(portions, whole, cue.places)
            yield from self._of_totals(self.parse(rest)[:BEAM], range(0), cue.places)
            if cue.places.start > part.start:
                yield from self._of_totals(self.parse(range(part.start, cue.places.start))[:BEAM], rest, cue.places)

    def _of_totals(self, portions: list[Measure], whole: range, operator: range) -> Iterator[Measure]:
        """Each portion over the totals that its own table gives it."""
        for portion in portions:
            first = portion.matches[0].target if portion.matches else None
            for match in self.linker.matches(self._totals(first), whole or range(len(self.tokens))) if first else ():
                yield replace(combine("share", portion, self.measures.of(match), operator), traits={"own_total": 1})

    def _totals(self, portion: Target) -> list[Target]:
        fact = portion.fact
        if fact is None or fact.origin != "table":
            return []
        rows = [(row, row.fact) for row in self.linker.index.rows_of(fact.source) if row is not portion and row.fact]
        rows = [(row, other) for row, other in rows if other.unit == fact.unit]
        below = [
            r for r, f in rows if f.qualifier == fact.qualifier and f.position > fact.position and _is_total(f.label)
        ]
        beside = [r for r, f in rows if f.label == fact.label and _is_total(f"{f.qualifier} {' '.join(f.path)}")]
        return list(dict.fromkeys([*below[:1], *below[-1:], *beside[-1:]]))

    def _dated(self, part: range, other: range) -> list[Measure]:
        """An operand keeps to a period of its own where the other operand names a different one."""
        measures = self.parse(part)[: BEAM + 2]
        own, others = self._spans(part), self._spans(other)
        if len(own) != 1 or not others or set(own.values()) == set(others.values()):
            return measures
        return [_fixed(measure, *own.values()).explaining(own) for measure in measures]

    def _atoms(self, part: range) -> list[Measure]:
        name = self._name(part)
        if name in self._definitions and part.start not in self._definitions[name]:
            return [measure.explaining(part) for measure in self.parse(self._definitions[name])[:2]]
        if not name or all(self.tokens[place].kind == "number" for place in part if place in self.question.content):
            numbers = [self.tokens[place] for place in part if self.tokens[place].kind == "number"]
            if len(numbers) == 1 and (numbers[0].amount or len(part) < 3):
                digits = f"{abs(numbers[0].amount.value):f}" if numbers[0].amount else numbers[0].stem
                if not (numbers[0].amount and numbers[0].amount.unit == "percent") and digits[-1].isdigit():
                    return [Measure("number", numbers[0].text, lambda _: Bound(digits), (), dict.fromkeys(part, 1.0))]
        simple = self.measures.simple(part, BEAM)[:BEAM] if self._has_subject(part) else []
        for cue in self.question.cued("average", "change", "rise"):
            if cue.places.start in part and (
                cue.kind == "average" or self.tokens[cue.places.stop - len(self.tokens)].stem == "in"
            ):
                plain = [m for m in simple if m.explained.get(cue.places.start, 0) < 0.9]
                spans = self._spans(part)
                over_time = [_over_time(cue.kind, m, spans).explaining([*cue.places, *spans]) for m in plain]
                return sorted([*over_time, *(m for m in simple if m not in plain)], key=lambda m: -m.score)
        return simple

    def _glossed(self, part: range) -> Iterator[Measure]:
        """As in "free cash flow (cash from operations less capex)"."""
        for opening in (place for place in self._outside(part) if self.tokens[place].text == "("):
            inside = range(opening + 1, self._closing(opening, part))
            head = range(part.start, opening)
            yield from (self._under(head, measure) for measure in self.parse(inside) if measure.sides)

    def _under(self, head: range, measure: Measure) -> Measure:
        """A formula, standing for the metric that is named before it."""
        named = self._metric_in(head)
        if named is None:
            return measure
        places = [place for place, part in named.explained.items() if part > 0.8 and place in head]
        title = self.measures.title_of(named.target)
        defined = replace(measure, title=title, traits={**measure.traits, "defines": 1}).explaining(places)
        is_percent = "margin" in title or "return on" in title
        return defined.through("percent({})") if is_percent and measure.kind == "quotient" else defined

    def _metric_in(self, places: Collection[int]) -> Match | None:
        """The line or metric that these words name by themselves."""
        named = (match for match in self.linker.link(places) if match.target.name and match.precision > 0.9)
        return max(named, key=lambda match: round(match.recall, 1), default=None)

    def _define(self, name: tuple[str, ...]) -> Iterator[Measure]:
        """What the question says a name means. It also replaces the metric of that name inside other metrics."""
        uses = [p for p, token in enumerate(self.tokens) if token.stem in name]
        bodies = [place for body in self._definitions.values() for place in body]
        cues = self.question.places_of("define")
        for rank, measure in enumerate(m for m in self.parse(self._definitions[name]) if m.sides):
            named = self._under(range(uses[0], uses[0] + len(name)), measure) if uses else measure
            metric = self._metric_in(uses)
            known = metric.target.name if metric and metric.recall > 0.8 else None
            if known and not rank:
                self.measures.definitions[known] = named.bind
                self.measures.defined[known] = named.explaining([*uses, *cues]).explained
            periods = [place for place in bodies if self.tokens[place].when]
            yield replace(named, traits={**named.traits, "defines": 2}).explaining([*uses, *cues, *periods])

    def _find_definitions(self) -> Iterator[tuple[tuple[str, ...], range]]:
        """ "X is defined as ...", "define X as ..." and "calculate X using ...", each in a sentence of its own."""
        for sentence in self._split(range(len(self.tokens)), {".", "?", ";"})[1:]:
            said = [self.tokens[place].text.lower() for place in sentence]
            is_command = said[0] in ("define", "calculate", "compute", "treat", "take")
            joints = ("as", "using") if is_command else ("as", "=", "equals", "means")
            cut = next((n for n, word in enumerate(said) if word in joints), None)
            if cut and (is_command or said[cut] != "as" or said[cut - 1] in ("defined", "calculated", "computed")):
                name = self._name(sentence[:cut])
                if name:
                    yield name, sentence[cut + 1 :]

    def _name(self, part: range) -> tuple[str, ...]:
        return tuple(self.tokens[place].stem for place in part if place in self.question.content)

    def _spans(self, part: range) -> dict[int, Span]:
        books = self.measures.books
        whens = {place: when for place, when in self.question.whens.items() if place in part and when.is_anchored}
        return {place: spans[0] for place, when in whens.items() if (spans := when.spans(books.calendar, books.latest))}

    def _best(self, measures: list[Measure], part: range) -> list[Measure]:
        weights = {place: self.linker.weights[place] for place in part}
        total = sum(weights.values()) or 1

        def worth(measure: Measure) -> float:
            recall = sum(weight * measure.explained.get(place, 0) for place, weight in weights.items()) / total
            mean = sum(match.score for match in measure.matches) / max(1, len(measure.matches))
            return recall + mean + 0.15 * measure.traits.get("own_total", 0) - 0.3 * measure.traits.get("doubtful", 0)

        usable = (m for m in sorted(measures, key=worth, reverse=True) if any(map(m.bind, self._likely_spans)))
        best = list(islice(usable, 3 * BEAM))
        # Whole names must not crowd out every formula, nor formulas every name.
        kept = [m for m in best if m.sides][: 2 * BEAM] + [m for m in best if not m.sides][:BEAM]
        return sorted(kept, key=worth, reverse=True)

    @cached_property
    def _likely_spans(self) -> list[Span]:
        books = self.measures.books
        named = [span for when in self.question.whens.values() for span in when.spans(books.calendar, books.latest)]
        reported = [span for span in named if not books.latest or span.last <= books.latest.last]
        return list(dict.fromkeys(reported or self.measures.usual_spans))

    def _has_subject(self, part: range) -> bool:
        return any(place in self.question.content or self.tokens[place].amount for place in part) or any(
            self.tokens[place].stem == "total" for place in part
        )

    def _trimmed(self, part: range) -> range:
        while part and (self.tokens[part[0]].text in ",;:-)"):
            part = part[1:]
        while part and self.tokens[part[-1]].text in ",;:-(.?":
            part = part[:-1]
        is_bracketed = part and self.tokens[part[0]].text == "(" and self._closing(part[0], part) == part[-1]
        return self._trimmed(part[1:-1]) if is_bracketed else part

    def _closing(self, opening: int, part: range) -> int:
        depth = 0
        for place in range(opening, part.stop):
            depth += {"(": 1, ")": -1}.get(self.tokens[place].text, 0)
            if not depth:
                return place
        return part.stop

    def _outside(self, part: range) -> list[int]:
        """The places that are in no brackets, with each opening bracket standing for its group."""
        places, place = [], part.start
        while place < part.stop:
            places.append(place)
            place = 1 + (self._closing(place, part) if self.tokens[place].text == "(" else place)
        return places

    def _split(self, part: range, signs: set[str]) -> list[range]:
        ends = [part.start - 1, *(place for place in part if self.tokens[place].text in signs), part.stop]
        return [range(before + 1, after) for before, after in pairwise(ends) if after - before > 1]


_LINKS = ("to", "and", "of", ",", ", and")  # inside a name, rather than between two
_DOUBTFUL = frozenset({"and", ",", "to", "per", "after", "before", "-", "top", "against", "including", "cover", "/"})


def _is_total(label: str) -> bool:
    return bool(_TOTAL.search(label))


def _fixed(measure: Measure, span: Span) -> Measure:
    return replace(measure, bind=lambda _: measure.bind(span), traits={**measure.traits, "fixed": 1})


def _over_time(kind: str, measure: Measure, named: dict[int, Span]) -> Measure:
    """The average of, or the change in, an operand: between the periods named, or else over the one asked."""

    def bind(span: Span) -> Bound | None:
        before = span.earlier(4) if kind != "average" else span.earlier(span.quarters).closing
        spans = sorted(set(named.values())) if len(set(named.values())) > 1 else [before, span]
        old, new = measure.bind(spans[0]), measure.bind(spans[-1])
        return old and new and Bound.of("average({1}, {0})" if kind == "average" else "({} - {})", new, old)

    title = f"{'average' if kind == 'average' else 'change in'} {measure.title}"
    return Measure("over_time", title, bind, measure.matches, measure.explained)

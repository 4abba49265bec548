"""Formulas that a question spells out, in symbols or in words, parsed part by part."""

import ast
from collections.abc import Collection, Iterator
from itertools import islice, pairwise, product

from tieout.core.period import Span
from tieout.language.lexicon import Stems
from tieout.plan.combine import adjusted, combine, fixed, number, over_time
from tieout.plan.limits import limit_of, shares_tested
from tieout.plan.link import Match
from tieout.plan.measures import Measure, Measures
from tieout.plan.question import Cue
from tieout.plan.tokens import parts
from tieout.plan.totals import parts_of, totals_of

BEAM = 6
MOST_OPERATORS = 22
LONGEST_DEFINITION = 70  # tokens
LEAST_RECALL = 0.3  # of an operand's own words
# From the loosest to the tightest: "a less b over c" is (a - b) / c, while symbols keep to arithmetic's order.
_LEVELS = (
    {"versus": "versus", "or": "versus", "above": "versus", "below": "versus"},
    {"share": "share", "part_of": "share", "over": "quotient", "multiplied": "product"},
    {"plus": "sum", "minus": "difference", "without": "without", "-": "difference"},
    {"*": "product", "×": "product", "/": "quotient"},
    {"and": "sum", ",": "sum"},
)
# These are as often no operators at all.
_DOUBTFUL = frozenset({"and", ",", "to", "per", "after", "before", "-", "top", "against", "including", "/", "x"})
_LINKS = ("to", "and", "of", ",", ", and")  # inside a name, rather than between two
_Joint = tuple[range, str]  # an operator's places, and the kind of measure that it makes


class Formulas:
    def __init__(self, measures: Measures) -> None:
        self.measures, self.linker, self.question = measures, measures.linker, measures.question
        self.tokens, self.definitions = self.question.tokens, self.question.definitions
        limit = limit_of(self.question) if self.question.is_yes_or_no else None
        self._tested_limit = limit[0] if limit else None  # its place: it is no operand
        self._parsed: dict[range, list[Measure]] = {}

    def all(self) -> list[Measure]:
        """Every reading of the question that has an operator in it."""
        short = [name for name, body in self.definitions.items() if len(body) <= LONGEST_DEFINITION]
        found = [measure for name in short for measure in self._define(name)]
        own = next((place for place, token in enumerate(self.tokens) if token.inherited), len(self.tokens))
        sentences = parts(self.tokens, ".?", range(own))
        if len(sentences) > 1 and 0 in self.question.places_of("without"):
            sentences.append(range(sentences[1].stop))  # "Strip out the charge. What was profit?"
        for sentence in sentences:
            operators = [
                cue
                for cue in self.question.cues
                if cue.places.start in sentence and any(cue.kind in level for level in _LEVELS)
            ]
            marks = sum(self.tokens[place].text in ("-", "/", "*", ",", "and", "(") for place in sentence)
            if len(operators) + marks <= MOST_OPERATORS and not any(
                body.start in sentence for body in self.definitions.values()
            ):
                found += [measure for measure in self._clause(sentence) if measure.sides]
                if sentence.start and self.tokens[sentence.start].stem == "use":
                    # "Quick ratio? Use current assets less inventory over current liabilities."
                    used = self._under(range(sentence.start), self.parse(sentence[1:]))
                    found += [measure.having(defines=2) for measure in used if "defines" in measure.traits]
        return found

    def parse(self, part: range) -> list[Measure]:
        part = self._trimmed(part)
        if part not in self._parsed:
            self._parsed[part] = []  # a definition may name itself
            atoms = self._atoms(part) if part else []
            joints = self._joints(part, atoms)
            joined = [measure for joint in joints for measure in self._join(part, *joint)]
            if self.question.is_defining(part.start) and not all(self._is_doubtful(operator) for operator, _ in joints):
                atoms = []  # no term of a definition may be swallowed by its neighbour
            self._parsed[part] = self._best([*joined, *self._glossed(part), *atoms], part)
        return self._parsed[part]

    def _clause(self, part: range) -> Iterator[Measure]:
        yield from self.parse(part)
        yield from self._best(list(self._fronted(part)), part)
        marks = [range(p, p + 1) for p in self._outside(part) if self.tokens[p].text in (*":-,;.",)][:4]
        for mark in marks + [cue.places for cue in self.question.cued("define") if cue.places.start in part]:
            head, tail = range(part.start, mark.start), range(mark.stop, part.stop)
            yield from (each.explaining(mark) for each in self._under(head, self.parse(tail)))
            yield from self._best(list(self._fronted(tail)), tail)
            # "Excluding the charge, what was profit?" names what is left out first.
            for cue in (cue for cue in self.question.cued("without") if cue.places.start == part.start):
                omitted = range(cue.places.stop, mark.start)
                yield from self._best(list(self._pairs("without", tail, omitted, cue.places)), part)

    def _joints(self, part: range, atoms: list[Measure]) -> list[_Joint]:
        """The operators that could be applied last."""
        outside = self._outside(part)
        marks = [Cue(self.tokens[place].text.lower(), range(place, place + 1)) for place in outside]
        is_test = self.question.is_yes_or_no and not self.question.limits
        joins = {"or": bool(self.question.cued("largest", "smallest")), "above": is_test, "below": is_test}
        marks = [mark for mark in marks if joins.get(mark.kind, True)]
        marks += [Cue("share", places) for places in self._shares_tested(part)]
        joints: list[_Joint] = []
        for level in _LEVELS:
            found = [
                (cue.places, level[cue.kind])
                for cue in (*self.question.cues, *marks)
                if cue.kind in level and cue.places.start in outside and self._divides(part, cue.places, atoms)
            ]
            firm = [places.start for places, _ in found if not self._is_doubtful(places)]
            joints += [joint for joint in found if joint[0].start >= max(firm, default=-1)][-3:]
            if firm:
                break
        return joints

    def _shares_tested(self, part: range) -> list[range]:
        """Such a limit and its "of" join a part to its whole."""
        return [range(place, place + 2) for place in shares_tested(self.question) if place in part]

    def _divides(self, part: range, operator: range, atoms: list[Measure]) -> bool:
        """Whether it has an operand on each side, and is not in the middle of a row's own name."""
        if operator.stop == self._tested_limit:
            return False
        before = [place for place in range(part.start, operator.start) if self._is_subject(place)]
        after = [place for place in range(operator.stop, part.stop) if self._is_subject(place)]
        is_of_time = self.question.words(operator) in ("over", "to") and self._is_period_next(operator)
        if is_of_time or not (before and after):
            return False
        spanning = (
            atom
            for atom in atoms
            if atom.matches and min(atom.matches[0].precision + 0.2, atom.matches[0].recall) > 0.8
        )
        is_inside = any(min(atom.explained.get(p, 0) for p in (before[-1], after[0])) > 0.84 for atom in spanning)
        is_ratio = self.question.words(operator) == "/" and self.question.line_names >= {before[-1], after[0]}
        return is_ratio or not (is_inside and self._is_doubtful(operator))

    def _is_period_next(self, operator: range) -> bool:
        following = [token for token in self.tokens[operator.stop : operator.stop + 3] if token.text != "the"]
        return bool(following and following[0].when) and not (
            len(following) > 1 and self._is_subject(self.tokens.index(following[1], operator.stop))
        )

    def _is_doubtful(self, operator: range) -> bool:
        said = self.question.words(operator).lower()
        is_arithmetic = said in "-/" and self.question.is_defining(operator.start)
        return said in _DOUBTFUL and not is_arithmetic

    def _join(self, part: range, operator: range, kind: str) -> Iterator[Measure]:
        left, right = range(part.start, operator.start), range(operator.stop, part.stop)
        if self.question.words(operator) in ("and", ",") and self.question.says("between"):
            yield from (each.having(between=1) for each in self._pairs("versus", left, right, operator))
        if kind == "versus" and self.question.says("times", "multiple") and not self.question.is_yes_or_no:
            kind = "quotient"  # "how many times does cash cover debt?"
        doubt = self._is_doubtful(operator)
        yield from (
            each.having(doubtful=each.traits.get("doubtful", 0) + doubt)
            for each in self._pairs(kind, left, right, operator)
        )
        if kind == "share":
            yield from self._of_totals(left, right, operator)

    def _pairs(self, kind: str, left: range, right: range, operator: range) -> Iterator[Measure]:
        """Each side answers for its own words. That it fits the other side's too only speaks for it."""
        if self.question.words(operator).lower() == "covered by":
            left, right = right, left
        firsts, seconds = self._operands(left, right, kind), self._operands(right, left, kind)
        pairs = list(product(firsts, seconds))
        if kind == "share":
            pairs += [(part, whole) for whole in seconds[:2] for part in self._parts(whole, left)]
        elif kind == "without":
            pairs += [(whole, part) for whole in firsts[:2] for part in self._parts(whole, right)]
        for first, second in pairs:
            others = [place for place in right if place in self.question.content]
            kinship = sum(first.explained.get(place, 0) for place in others) / max(1, len(others))
            joined = self._combine(kind, first.ignoring(right), second.ignoring(left), operator, right)
            yield joined.having(kinship=kinship)

    def _combine(self, kind: str, first: Measure, second: Measure, operator: range, right: range) -> Measure:
        said = self.question.words(right)
        if kind == "without" and (ratio := adjusted(self.measures, first, second, operator, said)):
            return ratio
        outside = [cue.places for cue in self.question.cued("without") if cue.places.start not in first.explained]
        is_ruled_out = any(first.explained.get(place, 0) > 0.8 for place in self.question.negated)
        if kind == "share" and outside and is_ruled_out and first.series:
            first = combine("without", second, first, outside[0])  # "what share came from outside Europe?"
        times = self.question.places_of("multiple", "count") if kind == "quotient" else ()
        return combine(kind, first, second, [*operator, *times], said)

    def _parts(self, whole: Measure, portion: range) -> list[Measure]:
        """Of all the rows named "Europe", the one that stands in a table with the whole."""
        series = whole.series or self.measures.books.lines.get(whole.name or "")
        said = {term for bridge in self.linker.bridges if bridge.places[0] in portion for term in bridge.terms}
        rows = parts_of(self.linker.index, series) if series and whole.kind != "segment" else []
        named = [row for row in rows if not said.isdisjoint(row.label | row.path | row.qualifier)]
        best = sorted(self.linker.matches(named, portion), key=lambda match: -match.score)[:2]
        return [self.measures.of(match).having(part_of_whole=1) for match in best if match.recall > 0.5]

    def _fronted(self, part: range) -> Iterator[Measure]:
        """As in "what share of revenue came from services": the whole is named before the part."""
        cued = [cue.places for cue in self.question.cued("share", "part_of") if cue.places.start in part]
        for operator in (*cued, *self._shares_tested(part)):
            rest = range(operator.stop, part.stop)
            subjects = [place for place in self._outside(rest) if self._is_subject(place)]
            cuts = [
                b for a, b in pairwise(subjects) if b - a > 1 and self.question.words(range(a + 1, b)) not in _LINKS
            ]
            for cut in cuts[:4]:
                whole, portion = range(rest.start, cut), range(cut, rest.stop)
                yield from self._pairs("share", portion, whole, operator)
                yield from self._of_totals(portion, whole, operator)
            yield from self._of_totals(rest, rest, operator)

    def _of_totals(self, portion: range, whole: range, operator: range) -> Iterator[Measure]:
        """Each reading of the portion, over the totals that its own table gives it."""
        for measure in self.parse(portion)[: BEAM + 2] + self._elliptical(portion, whole):
            rows = totals_of(self.linker.index, measure.matches[0].target) if measure.matches else []
            for match in self.linker.matches(rows, whole):
                yield self._combine("share", measure, self.measures.of(match), operator, whole).having(own_total=1)

    def _operands(self, part: range, other: range, kind: str) -> list[Measure]:
        """An operand keeps to a period of its own where the other operand names a different one."""
        measures = [m for m in self.parse(part) if all(match.recall >= LEAST_RECALL for match in m.matches)][: BEAM + 2]
        if kind in ("share", "versus", "without"):
            measures += self._elliptical(part, other)
        own, others = self._spans(part), self._spans(other)
        if len(own) != 1 or not others or set(own.values()) == set(others.values()):
            return measures
        return [fixed(measure, *own.values()).explaining(own) for measure in measures]

    def _elliptical(self, part: range, other: range) -> list[Measure]:
        """In "Europe's share of operating profit", Europe stands for its operating profit."""
        own = [place for place in part if place in self.question.content]
        both = self.measures.simple([*part, *other], 3 * BEAM) if 0 < len(own) < 4 else []
        fitting = [m for m in both if m.kind != "name" and all(m.explained.get(place, 0) > 0.6 for place in own)]
        return [measure.having(elliptical=1) for measure in fitting[:3]]

    def _atoms(self, part: range) -> list[Measure]:
        name = self.question.name_at(part)
        if name in self.definitions and part.start not in self.definitions[name]:
            defined = [measure for measure in self.parse(self.definitions[name]) if measure.sides][:2]
            return [measure.titled(self.question.words(part)).explaining(part) for measure in defined]
        subjects = [self.tokens[place] for place in part if self._is_subject(place)]
        if len(subjects) == 1 and subjects[0].kind == "number" and (measure := number(subjects[0], part)):
            return [measure]
        simple = self.measures.simple(part, BEAM)[: BEAM + 2] if subjects else []
        # As an operand, a name that fits is not second-guessed.
        exact = [
            m
            for m in simple
            if m.kind == "name" and m.matches[0].recall > 0.85 and any(map(m.bind, self.measures.likely_spans))
        ]
        simple = exact or simple
        spans = self._spans(part)
        for cue in (cue for cue in self.question.cued("average", "change", "rise") if cue.places.start in part):
            is_inner = self.question.is_defining(cue.places.start)
            if cue.kind == "average" and not is_inner and any(when.years for when in self.question.whens.values()):
                continue
            is_noun = self.question.words(cue.places).lower() not in ("more", "higher", "bigger", "larger", "greater")
            is_move = is_noun and self.question.words(part[cue.places.stop - part.start :][:1]) == "in"
            if cue.kind == "average" or is_move:
                plain = [measure for measure in simple if measure.explained.get(cue.places.start, 0) < 0.9]
                over = [
                    over_time(cue.kind, measure, spans.values()).explaining([*cue.places, *spans]) for measure in plain
                ]
                return over + [measure for measure in simple if not is_inner or measure not in plain]
        return simple

    def _glossed(self, part: range) -> Iterator[Measure]:
        """As in "free cash flow (cash from operations less capex)"."""
        for opening in (place for place in self._outside(part) if self.tokens[place].text == "("):
            head, closing = range(part.start, opening), self._closing(opening, part)
            is_operand = opening > part.start and self.tokens[opening - 1].text in "*×/+-"
            if not is_operand and not any(map(self._is_operator, range(closing + 1, part.stop))):
                yield from self._under(head, self.parse(range(opening + 1, closing)))

    def _under(self, head: Collection[int], formulas: list[Measure]) -> Iterator[Measure]:
        """Formulas, each standing for the metric that is named before it, if there is one."""
        named = self._metric_in(head)
        metric = self.measures.metrics.get(named.target.name) if named else None
        is_ratio = metric is not None and metric.is_ratio
        for formula in (formula for formula in formulas if formula.sides):
            if named is None:
                yield formula
            elif is_ratio == formula.divides and (
                "days" not in self.measures.title_of(named.target) or "numbers" in formula.traits
            ):
                places = [place for place, part in named.explained.items() if part > 0.8 and place in head]
                defined = formula.titled(self.measures.title_of(named.target)).having(defines=1).explaining(places)
                is_percent = metric is not None and ast.unparse(metric.formula).startswith("percent")
                yield defined.through("percent({})") if is_percent and formula.kind == "quotient" else defined

    def _metric_in(self, places: Collection[int]) -> Match | None:
        """The line or metric that these words name by themselves."""
        named = (m for m in self.linker.link(places) if m.target.name and m.precision > 0.9 and m.recall > 0.25)
        return max(named, key=lambda match: round(match.recall, 1), default=None)

    def _define(self, name: Stems) -> Iterator[Measure]:
        """What the question says a name means. It also replaces the metric of that name inside other metrics."""
        bodies = {place for body in self.definitions.values() for place in body}
        uses = [place for place, token in enumerate(self.tokens) if token.stem in name and place not in bodies]
        metric = self._metric_in(uses)
        known = metric.target.name if metric and metric.recall > 0.8 else None
        formulas = self.parse(self.definitions[name])
        titled = [formula.titled(self.question.words(uses[: len(name)])) for formula in formulas if formula.sides]
        accounted = [*uses, *self.question.places_of("define"), *(p for p in bodies if self.tokens[p].when)]
        for rank, measure in enumerate(self._under(uses, formulas) if known else titled):
            defined = measure.having(defines=2).explaining(accounted)
            if known and not rank and known not in {match.target.name for match in defined.matches}:
                self.measures.redefine(known, defined)
            yield defined

    def _spans(self, part: range) -> dict[int, Span]:
        books = self.measures.books
        whens = {place: when for place, when in self.question.named_whens.items() if place in part and when.is_anchored}
        return {place: spans[0] for place, when in whens.items() if (spans := when.spans(books.calendar, books.latest))}

    def _best(self, measures: list[Measure], part: range) -> list[Measure]:
        weights = {place: self.linker.weights[place] for place in part}
        total = sum(weights.values()) or 1

        def worth(measure: Measure) -> float:
            recall = sum(weight * measure.explained.get(place, 0) for place, weight in weights.items()) / total
            fits = [match.score - match.recall for match in measure.matches] or [0.8]
            traits = measure.traits
            is_related = traits.get("own_total", 0) + 2 * traits.get("part_of_whole", 0)
            return 2 * recall + sum(fits) / len(fits) + 0.15 * is_related - 0.3 * traits.get("doubtful", 0)

        usable = (m for m in sorted(measures, key=worth, reverse=True) if any(map(m.bind, self.measures.likely_spans)))
        best = list(islice(usable, 3 * BEAM))
        # Whole names must not crowd out every formula, nor formulas every name.
        kept = [m for m in best if m.sides][: 2 * BEAM] + [m for m in best if not m.sides][: BEAM + 2]
        return sorted(kept, key=worth, reverse=True)

    def _is_subject(self, place: int) -> bool:
        token = self.tokens[place]
        return place in self.question.content or bool(token.amount) or token.stem == "total"

    def _is_operator(self, place: int) -> bool:
        return place in self.question.places_of(
            "share", "over", "plus", "minus", "without", "versus"
        ) and not self._is_doubtful(range(place, place + 1))

    def _trimmed(self, part: range) -> range:
        while part and self.tokens[part[0]].text in (*",;:-)=",):
            part = part[1:]
        while part and self.tokens[part[-1]].text in (*",;:-(.?",):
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

"""Programs for a question that is answered yes or no."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from tieout.plan.candidate import Candidate
from tieout.plan.limits import is_negated, limit_of, move_of, shares_tested
from tieout.plan.operations import CHANGE_CUES, Operations, growth_of, pairs
from tieout.program.bound import Bound
from tieout.program.metrics import METRICS

STEADY_POINTS = 2
_CUES = (*CHANGE_CUES, "positive", "negative", "largest", "smallest", "multiple", "over", "minus")


class Tests(Operations):
    def all(self) -> Iterator[Candidate]:
        metric = METRICS.get(self.measure.name or "")
        if self.cued("steady"):
            yield from self._steady()
        elif is_negated(self.question) or self._is_beyond_a_share:
            return
        elif self.question.says("faster", "slower") and self.measure.kind != "versus" and not self.question.limits:
            yield from self._paces()
        elif self.measure.kind == "versus" and not limit_of(self.question):
            yield from self._exceeds()
        elif self.measure.kind == "versus" and not self.question.says("by"):
            return  # the limit is not on the gap between the two
        elif self.question.limits:
            yield from self._against_limit()
        elif self._is_a_move and self.question.cued("rise", "fall", "growth"):
            yield from self._make("sign", f"{{}} {self._sign} 0", [self.timing.last], *_CUES, traits={"of_move": 1})
        elif (
            metric
            and metric.judgement
            and not self.cued("positive", "negative", "fall", "change")
            and (not self.cued("rise") or self.cued("growth"))
        ):
            yield from self._make("judgement", f"{{}} > {metric.judgement.threshold}", [self.timing.last], "growth")
        else:
            yield from self._directions()
            if not self.cued("versus"):
                test = f"{{}} {'<' if self.cued('negative') else '>'} 0"
                yield from self._make("sign", test, [self.timing.last], "positive", "negative")

    @property
    def _sign(self) -> str:
        return "<" if self.cued("fall", "negative") or (self._is_a_move and self.question.cued("fall")) else ">"

    @property
    def _is_beyond_a_share(self) -> bool:
        """ "Within 5% of" and "15% of the growth" test something other than a part's share of a whole."""
        question, shares = self.question, shares_tested(self.question)
        moves = question.places_of("growth", "change", "rise", "fall")
        return bool(shares) and (question.says("within") or max(moves, default=0) > shares[0])

    @property
    def _is_a_move(self) -> bool:
        """The figure is itself printed as a change."""
        fact = self.measure.series.facts[0] if self.measure.series else None
        return fact is not None and bool(re.search("change|growth", " ".join((*fact.path, fact.qualifier)), re.I))

    @property
    def _compares_its_parts(self) -> bool:
        """ "Was capex higher than depreciation?" is not about the trend in their ratio."""
        than = next((p for p, token in enumerate(self.question.tokens) if token.text.lower() == "than"), None)
        named = [place for place in self.question.content if self.measure.explained.get(place, 0) > 0.75]
        return than is not None and self.measure.kind == "name" and bool(named) and min(named) < than < max(named)

    def _steady(self) -> Iterator[Candidate]:
        last, limits = self.timing.last, self.question.limits
        limit = next((f"{amount.value:f}" for amount in limits.values()), STEADY_POINTS)
        test = f"max(abs({{1}} - {{0}}), abs({{2}} - {{1}})) <= {limit}"
        yield from self._make("steady", test, [last.earlier(8), last.earlier(4), last], "steady", *_CUES, also=limits)

    def _paces(self) -> Iterator[Candidate]:
        """Whether it grew faster or slower than in another period."""
        if not self.cued("growth") or self.cued("fall"):
            return
        pace = replace(self.measure, title=f"growth in {self.measure.title}", bind=partial(growth_of, self.measure))
        pace = pace.explaining(p for p in self.question.content if self.question.word_at(p) == "slower")
        relation = "<" if self.question.says("slower") else ">"
        tests = Tests(self.measures, pace, self.timing)
        for old, new, traits in pairs(self.measures, self.timing):
            is_in_order = next(iter(self.timing.named.values()), new) == new
            if is_in_order:
                yield from tests._make("direction", f"{{1}} {relation} {{0}}", [old, new], *_CUES, traits=traits)

    def _exceeds(self) -> Iterator[Candidate]:
        last = self.timing.last
        is_of_growth = self.question.cued("growth") or self.question.says("faster", "slower", "outgrow")
        left, right = (growth_of(side, last) if is_of_growth else side.bind(last) for side in self.measure.sides)
        if left and right:
            yield self._candidate("exceeds", Bound.of(f"{{}} {self._sign} {{}}", left, right), [last], _CUES, {})

    def _against_limit(self) -> Iterator[Candidate]:
        limit, last = limit_of(self.question), self.timing.last
        if limit is None:
            return
        place, relation, digits = limit
        if move := move_of(self.question):
            for old, new, traits in pairs(self.measures, self.timing):
                test = f"{move.format('{1}', '{0}')} {relation} {digits}"
                yield from self._make("growth_threshold", test, [old, new], *_CUES, traits=traits, also=[place])
        else:
            yield from self._make(
                "threshold", f"{self._sized('{}', [last])} {relation} {digits}", [last], *_CUES, also=[place]
            )

    def _directions(self) -> Iterator[Candidate]:
        if not self.cued(*CHANGE_CUES, "double") or self._compares_its_parts:
            return
        relation = ">= 2 *" if self.cued("double") else self._sign if self.cued("rise", "fall", "growth") else "!="
        if self.question.says("every", "each", "consistently", "steadily"):
            spans = self.timing.each()
            sizes = [self._sized(f"{{{n}}}", spans) for n in range(len(spans))]
            test = " and ".join(f"{new} {relation} {old}" for old, new in pairwise(sizes))
            yield from self._make("direction", test, spans, "trend", *_CUES) if len(spans) > 2 else ()
            return
        for old, new, traits in pairs(self.measures, self.timing):
            is_reversed = next(iter(self.timing.named.values()), new) == old and self.question.says("than")
            sizes = [self._sized(slot, [old, new]) for slot in (("{0}", "{1}") if is_reversed else ("{1}", "{0}"))]
            traits |= {"reversed": 1} if is_reversed else {}
            yield from self._make("direction", f" {relation} ".join(sizes), [old, new], "double", *_CUES, traits=traits)

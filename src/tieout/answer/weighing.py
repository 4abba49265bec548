"""The options that a question has, from its queries, the planner and a quotation, and the chance that each is right."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tieout.answer.computed import from_candidate
from tieout.answer.phrasing import from_reading
from tieout.core.answer import Answer
from tieout.core.quantity import Quantity
from tieout.language.describing import TESTS
from tieout.ledger.lines import LINES
from tieout.models.trees import Trees, load_trees
from tieout.plan.planner import Plan
from tieout.plan.propose import Trial
from tieout.program.execute import Result
from tieout.resolve.ranking import Ranking, Reading, is_same_result

CALIBRATOR = "answer_confidence"
MOST_READINGS, MOST_TRIALS = 4, 30
SURE, CERTAIN = 0.6, 0.85  # of the planner
CAUTION = 1.0  # in log odds: other people's questions are harder than those that the calibrator was fitted on
ONLY_OFFERED = 0.45  # the most for an option that may not be the answer by default
BOUNDS = "floor", "ceiling"  # the features that bound an option's chance, whatever the calibrator says
_OF_A_LOSS = re.compile(r"\b(?:los[est]|deficit|burn)", re.IGNORECASE)
Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Option:
    """A possible answer. It is only written out, with its confidence, if it is given or offered."""

    write: Callable[[float], Answer]
    features: Features
    is_by_query: bool = False
    is_worth_offering: bool = True


@dataclass(frozen=True, slots=True)
class Evidence:
    """What each route made of one question."""

    plan: Plan
    ranking: Ranking
    quotation: Answer | None
    in_words: float  # the planner's chance that the question wants no figure

    def options(self) -> list[Option]:
        """A result that both routes reach is one option."""
        best, readings = self.plan.best, self.ranking.readings[:MOST_READINGS]
        shared = dict(self._shared())
        options = [self._option(each, shared | self._features(each.result, each)) for each in readings]
        if best and best.result and not any(is_same_result(best.result, each.result) for each in readings):
            features = shared | self._features(best.result)
            options.append(Option(partial(from_candidate, best.candidate, best.result), features))
        if quotation := self.quotation:
            bounds, may_be_wanted = dict.fromkeys(BOUNDS, quotation.confidence), self.ranking.in_words > 0.2
            options.append(Option(lambda _: quotation, bounds, is_worth_offering=may_be_wanted))
        return options

    @property
    def planned(self) -> float:
        """The planner's own confidence in its best program."""
        result = self.plan.best.result if self.plan.best else None
        is_figure = result is not None and isinstance(result.value, Quantity)
        return self.plan.confidence * (min(1, 2 * (1 - self.in_words)) if is_figure else 1)

    @property
    def _planner_decides(self) -> bool:
        """It alone follows formulas, definitions and tests well. On a plain figure, a query may cast doubt on it."""
        best = self.plan.best
        if not (best and best.result) or self.planned < SURE:
            return False
        measure = best.candidate.measure
        is_plain = measure.kind in ("name", "row") and isinstance(best.result.value, Quantity)
        return not is_plain or "defines" in measure.traits or self._planner_is_exact

    @property
    def _planner_is_exact(self) -> bool:
        """Whether it found a line or metric by its own name, and left no word unaccounted for."""
        candidate = self.plan.best.candidate if self.plan.best else None
        return bool(candidate and candidate.measure.name and not candidate.missed and self.planned > CERTAIN)

    def _may_stand_alone(self, reading: Reading) -> bool:
        """Not where it leaves words out, where the planner found the sum meaningless, or where a sign is in play."""
        if self.plan.best and self.plan.best.problem:
            return False
        query, question = reading.parse.query, self.plan.question
        moves = (question.tokens[place].text for place in question.places_of("rise", "fall"))
        if query.operands[0].name == "x" and any(word not in str(query) for word in moves):
            return False
        is_tested = any(node.name in (*TESTS, "most", "least") for node in query.walk())
        is_positive = all(fact.value > 0 for fact in reading.result.facts.values())
        says_loss = any(_OF_A_LOSS.search(node.words()) for node in query.walk())
        if (is_tested and (says_loss or not is_positive)) or (says_loss and is_positive and _is_a_net_line(reading)):
            return False
        is_whole = not reading.parse.dropped or sum(node.name in ("x", "num") for node in query.walk()) == 1
        return is_whole and not question.definitions and not any(token.is_coined for token in question.tokens)

    def _is_planned(self, reading: Reading) -> bool:
        """Whether the planner is sure of the same result, to as many digits. It words more kinds of answer well."""
        result = self.plan.best.result if self.plan.best else None
        return (
            result is not None
            and self.planned > 0.5
            and is_same_result(result, reading.result)
            and not _is_rounded(result, reading.result)
        )

    def _option(self, reading: Reading, features: Features) -> Option:
        if (best := self.plan.best) and best.result and self._is_planned(reading):
            return Option(partial(from_candidate, best.candidate, best.result), features)
        return Option(partial(from_reading, reading, self.plan.question.text), features, is_by_query=True)

    def _features(self, result: Result, reading: Reading | None = None) -> Features:
        plan, others = self.plan, (each for each in self.ranking.readings if each is not reading)

        def agrees(trial: Trial | None) -> bool:
            return bool(trial and trial.result and is_same_result(trial.result, result))

        may_answer = agrees(plan.best) if self.planned >= SURE else not reading or self._may_stand_alone(reading)
        rival = max((each.probability for each in others), default=0)
        is_unopposed = self.planned > CERTAIN and rival < 0.5
        trials = zip(plan.trials[:MOST_TRIALS], plan.chances, strict=False)
        features: Features = {
            "planned": self.planned * agrees(plan.best),
            "planned_rival": self.planned * (not agrees(plan.best)),
            "planned_share": sum(chance for trial, chance in trials if agrees(trial)),
            "read_rival": rival,
            "floor": self.planned * (agrees(plan.best) and (is_unopposed or self._planner_decides)),
            "ceiling": 1 if may_answer else ONLY_OFFERED,
            "is_figure": isinstance(result.value, Quantity),
            "is_verdict": isinstance(result.value, bool),
            "operands": len(result.facts),
            "is_from_prose": any(fact.origin != "table" for fact in result.facts.values()),
        }
        if reading:
            leaves = sum(node.name == "x" for node in reading.parse.query.walk())
            features |= {
                "read": reading.probability,
                "read_as_parsed": reading.probability / self.ranking.parsed,
                "read_a_leaf": reading.probability ** (1 / max(leaves, 1)),
                "read_share": reading.probability / sum(each.probability for each in self.ranking.readings),
                "resolved": reading.program.probability,
                "dropped": len(reading.parse.dropped),
            }
        return features

    def _shared(self) -> Iterator[tuple[str, float]]:
        ranking, best = self.ranking, self.plan.best
        nodes = list(ranking.parse.query.walk()) if ranking.parse else []
        yield "parsed", ranking.parse.probability if ranking.parse else 0
        yield "parsed_in_all", ranking.parsed
        yield "parsed_as_words", ranking.in_words
        yield "is_unresolved", bool(ranking.problem)
        yield "read_in_all", sum(each.probability for each in ranking.readings)
        yield "leaves", sum(node.name == "x" for node in nodes)
        yield "has_owner", any(node.spans("of") for node in nodes)
        yield "has_basis", any(node.spans("basis") for node in nodes)
        yield "is_selection", any(node.name == "each" for node in nodes)
        yield "planned_as_words", self.in_words
        yield "planned_best", self.planned
        yield "planner_missed", len(best.candidate.missed) if best else 0
        yield "quotation", self.quotation.confidence if self.quotation else 0


def _is_a_net_line(reading: Reading) -> bool:
    line = LINES.get(reading.program.figures[0].measure.name or "")
    return line is not None and line.sign != "positive"


def _is_rounded(result: Result, other: Result) -> bool:
    """Whether it only gives the other's figure with fewer digits."""
    coarse, fine = (max(fact.last_digit for fact in each.facts.values()) for each in (result, other))
    return result.value != other.value and len(result.facts) == 1 and coarse > fine


def weighed(options: Sequence[Option]) -> list[tuple[Option, float]]:
    """The likeliest first."""
    found = chances([each.features for each in options], load_trees(CALIBRATOR))
    return sorted(zip(options, found, strict=True), key=lambda pair: -pair[1])


def chances(options: Sequence[Features], model: Trees) -> list[float]:
    learnt = 1 / (1 + np.exp(CAUTION - model.scores(options))) if options else ()
    return [
        min(max(float(chance), each["floor"]), each["ceiling"]) for each, chance in zip(options, learnt, strict=True)
    ]

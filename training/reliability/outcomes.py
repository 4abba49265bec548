"""What the checker finds in labelled answers, kept so that any threshold or weighting can be tried on it."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from unittest.mock import patch

import tieout
from tieout.core.ledger import Ledger
from tieout.core.verdict import Verdict
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory
from tieout.verify.checker import Checker
from tieout.verify.fhri import COMPONENTS, Components, Scenario, scenario_named
from training.corpus import Record

LABELS = ACCURATE, HALLUCINATION, CONTRADICTION = "accurate", "hallucination", "contradiction"

Check = Callable[[Record], Verdict]


@dataclass(frozen=True)
class Outcome:
    sample: Record
    finding: str  # the label that its claims and history alone give it
    scenario: Scenario
    components: Components
    has_words: bool  # among its claims

    @property
    def gold(self) -> str:
        return self.sample["label"]

    @property
    def score(self) -> float:
        return self.scenario.score(self.components)

    @property
    def label(self) -> str:
        """One of the paper's three, in which "unverified" falls in with "hallucination"."""
        if self.finding == CONTRADICTION:
            return CONTRADICTION
        return ACCURATE if self.finding == ACCURATE and self.score >= self.scenario.threshold else HALLUCINATION

    def at(self, threshold: float) -> "Outcome":
        return replace(self, scenario=replace(self.scenario, threshold=threshold))

    def without(self, component: str) -> "Outcome":
        return replace(self, components=replace(self.components, **{component: None}))

    def without_veto(self) -> "Outcome":
        """The paper's rule: short of a contradiction, the score decides."""
        return self if self.finding == CONTRADICTION else replace(self, finding=ACCURATE)


def outcomes_of(samples: Iterable[Record], check: Check) -> list[Outcome]:
    """A sample that comes twice is checked once."""
    verdicts: dict[str, Verdict] = {}
    outcomes = []
    with patch.object(Scenario, "shortfall", lambda *_: None):  # an outcome applies the threshold itself
        for sample in samples:
            key = json.dumps([sample.get(part) for part in ("question", "answer", "history", "documents", "passage")])
            verdict = verdicts[key] = verdicts.get(key) or check(sample)
            components = Components(**{name: verdict.reliability[name] for name in COMPONENTS})
            scenario = scenario_named(verdict.reliability["scenario"])
            has_words = any(claim.kind == "words" for claim in verdict.claims)
            outcomes.append(Outcome(sample, verdict.label, scenario, components, has_words))
    return outcomes


def corpus_check(ledgers: Sequence[Ledger]) -> Check:
    """Against a sample's whole filings where it names some, and else against its passage."""
    shelf = Memory(ledgers)
    checker = Checker(Interpreter(shelf))

    def check(sample: Record) -> Verdict:
        answer, question, history = sample["answer"], sample["question"], history_of(sample)
        if sample["documents"]:
            return checker.check(answer, question, history, shelf.entries(sample["documents"]))
        return tieout.check(answer, question=question, sources=sample["passage"], history=history)

    return check


def history_of(sample: Record) -> list[tieout.Turn]:
    return [tieout.Turn(turn["question"], turn["answer"]) for turn in sample.get("history", [])]

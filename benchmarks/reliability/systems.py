"""The label and score that each system, or tieout without a part, gives an answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from benchmarks.reliability import published
from tieout.models.nli import DEFAULT_NLI, load_nli
from tieout.verify.fhri import COMPONENTS
from training.corpus import Record
from training.reliability.outcomes import ACCURATE, CONTRADICTION, HALLUCINATION, Outcome
from training.reliability.thresholds import PUBLISHED

OURS = "tieout"
ENTAILED = 0.5
WINDOW = 50  # words of a passage, so that it fits the model beside an answer


class Said(NamedTuple):
    label: str
    score: float


def said_by(outcomes: Sequence[Outcome]) -> list[Said]:
    return [Said(outcome.label, outcome.score) for outcome in outcomes]


def ablated(sample: Sequence[Outcome], unjudged: Sequence[Outcome]) -> dict[str, list[Said]]:
    scored = [outcome.without_veto() for outcome in sample]
    return {
        "No judge": said_by(unjudged),
        **{f"No {name}": said_by([each.without(name) for each in sample]) for name in COMPONENTS},
        "No veto": said_by(scored),
        **{f"No veto and no {name}": said_by([each.without(name) for each in scored]) for name in COMPONENTS},
    }


def systems(sample: Sequence[Outcome]) -> dict[str, list[Said]]:
    from benchmarks.reliability.dropout import entropy_scores  # here, as only this needs torch

    entropies = entropy_scores([outcome.sample["answer"] for outcome in sample])
    conflicts = [published.contradicts(outcome.sample) for outcome in sample]
    theirs = [_as_published(*each) for each in zip(sample, entropies, conflicts, strict=True)]
    return {
        OURS: said_by(sample),
        "FHRI as published": said_by(theirs),
        "The same, with no entropy": said_by([each.without("entropy") for each in theirs]),
        "NLI alone": [_by_nli(each.sample, conflict) for each, conflict in zip(sample, conflicts, strict=True)],
    }


def _as_published(ours: Outcome, entropy: float, has_conflict: bool) -> Outcome:
    """In the scenario that tieout detects."""
    components = published.components(ours.sample, entropy)
    theirs = replace(ours, finding=CONTRADICTION if has_conflict else ACCURATE, components=components)
    return theirs.at(PUBLISHED.get(ours.scenario.name, ours.scenario.threshold))


def _by_nli(sample: Record, has_conflict: bool) -> Said:
    """The premise is the stretch of the passage that has most of the question's and the answer's words."""
    words, wanted = sample["passage"].split(), set(f"{sample['question']} {sample['answer']}".lower().split())
    windows = (words[start : start + WINDOW] for start in range(0, len(words), WINDOW // 5))
    premise = max(windows, key=lambda window: len(wanted.intersection(map(str.lower, window))))
    entailment = load_nli(DEFAULT_NLI).classify(" ".join(premise), sample["answer"]).entailment
    return Said(CONTRADICTION if has_conflict else ACCURATE if entailment >= ENTAILED else HALLUCINATION, entailment)

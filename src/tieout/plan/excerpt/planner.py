"""Plan a question over an excerpt: shortlist, propose, run, rank."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Ledger
from tieout.models import WEIGHTS
from tieout.models.trees import Trees, load_trees
from tieout.plan.excerpt.beam import search
from tieout.plan.excerpt.candidates import Candidate, candidates_of, numbers_of
from tieout.plan.excerpt.network import Network
from tieout.plan.excerpt.operands import Step
from tieout.plan.excerpt.page import Page
from tieout.plan.excerpt.ranking import features_of
from tieout.plan.excerpt.scene import Floats, Scene
from tieout.plan.excerpt.wording import Question

NETWORKS_FILE = WEIGHTS / "excerpt_networks.npz"
RANKER = "excerpt_ranker"
MOST_TURNS = 8
MOST_CANDIDATES = 16
MOST_READINGS = 4
FAINT = 0.05  # of the likeliest reading's weight
NO_PROGRAM = -math.log(MOST_CANDIDATES)

_Option = tuple[Candidate, float]  # with its chance of being right


@dataclass(frozen=True, slots=True)
class Proposal:
    program: str  # in the formula language, over the ids of facts
    literals: frozenset[Decimal]  # the question's numbers that it uses
    confidence: float  # the probability that its value is right


@dataclass(frozen=True, slots=True)
class History:
    """One reading of the turns so far."""

    steps: tuple[Step | None, ...] = ()
    trust: float = 0  # the networks' log likelihood of those programs
    weight: float = 1  # among the other readings

    def then(self, candidate: Candidate | None, chance: float = 1) -> "History":
        step, likelihood = (candidate.step, candidate.sketch.likelihood) if candidate else (None, NO_PROGRAM)
        return History((*self.steps, step), self.trust + likelihood, self.weight * chance)


def plan_excerpt(question: str, history: Sequence[str], ledgers: Sequence[Ledger]) -> list[Proposal]:
    """Programs that run, one for each distinct value, best first. `history` holds the earlier questions."""
    page, turns = Page(ledgers), [*history, question][-MOST_TURNS:]
    readings = [History()]
    for count in range(1, len(turns)):
        # A later turn often shows what an earlier one meant, so several readings stay open.
        longer = (old.then(*option) for old in readings for option in _pooled(_weighed(turns[:count], page, old)))
        readings = _likeliest(longer) or [old.then(None) for old in readings]
    options = ((each, chance * old.weight) for old in readings for each, chance in _weighed(turns, page, old))
    return [Proposal(each.program, numbers_of(each.operands), chance) for each, chance in _pooled(options)]


@dataclass(frozen=True)
class Proposer:
    networks: Sequence[Network]
    vocabulary: Mapping[str, int]

    def propose(self, turns: Sequence[str], page: Page, history: History) -> tuple[list[Candidate], Floats]:
        """The last turn's candidates and their features."""
        if page.facts:
            question = Question.of(turns)
            scene = Scene(question, page.operands(question, history.steps), history.steps)
            sketches = search(scene, self.networks, self.vocabulary)
            if candidates := list(islice(candidates_of(scene, sketches), MOST_CANDIDATES)):
                return candidates, features_of(scene, candidates, history.trust)
        return [], np.zeros((0, 0), np.float32)


def _weighed(turns: Sequence[str], page: Page, history: History) -> list[_Option]:
    candidates, features = shipped_proposer().propose(turns, page, history)
    chances = probabilities(features, load_trees(RANKER)).tolist() if candidates else []
    return list(zip(candidates, chances, strict=True))


def _pooled(options: Iterable[_Option]) -> list[_Option]:
    """Programs that agree pool their chances, and the likeliest of them speaks for all."""
    agreeing: dict[str, list[_Option]] = defaultdict(list)
    for candidate, chance in sorted(options, key=lambda option: -option[1]):
        agreeing[candidate.outcome].append((candidate, chance))
    pooled = ((pool[0][0], sum(chance for _, chance in pool)) for pool in agreeing.values())
    return sorted(pooled, key=lambda option: -option[1])


def _likeliest(readings: Iterable[History]) -> list[History]:
    best = sorted(readings, key=lambda reading: -reading.weight)[:MOST_READINGS]
    kept = [reading for reading in best if reading.weight > FAINT * best[0].weight]
    return [replace(reading, weight=reading.weight / sum(each.weight for each in kept)) for reading in kept]


def probabilities(features: Floats, ranker: Trees) -> NDArray[np.float64]:
    """The trees correct the networks' log likelihoods. A score of zero stands for "none of these is right"."""
    odds = np.exp(features[:, 0] + ranker.scores_of_matrix(features), dtype=np.float64)
    return np.asarray(odds / (1 + odds.sum()))


@cache
def shipped_proposer() -> Proposer:
    with np.load(NETWORKS_FILE) as file:
        stacked = {name: file[name].astype(np.float32) for name in file.files if name != "vocabulary"}
        vocabulary = {word: row for row, word in enumerate(file["vocabulary"].tolist())}
    count = len(stacked["words"])
    return Proposer([Network({name: rows[n] for name, rows in stacked.items()}) for n in range(count)], vocabulary)

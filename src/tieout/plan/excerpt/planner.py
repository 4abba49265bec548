"""Plan a question over an excerpt: shortlist, propose, run, rank."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Ledger
from tieout.models.trees import WEIGHTS, Trees, load_trees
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


@dataclass(frozen=True, slots=True)
class Proposal:
    program: str  # in the formula language, over the ids of facts
    literals: frozenset[Decimal]  # the question's numbers that it uses
    confidence: float  # the probability that its value is right


def plan_excerpt(question: str, history: Sequence[str], ledgers: Sequence[Ledger]) -> list[Proposal]:
    """Programs that run, one for each distinct value, best first. `history` holds the earlier questions."""
    candidates, features = shipped_proposer().propose([*history, question], Page(ledgers), load_trees(RANKER))
    return ranked(candidates, probabilities(features, load_trees(RANKER)).tolist()) if candidates else []


@dataclass(frozen=True)
class Proposer:
    networks: Sequence[Network]
    vocabulary: Mapping[str, int]

    def propose(self, turns: Sequence[str], page: Page, ranker: Trees | None = None) -> tuple[list[Candidate], Floats]:
        """The last turn's candidates and their features.

        Each earlier turn is taken at its best program: the networks' own, until a ranker has been trained.
        """
        turns = turns[-MOST_TURNS:]
        steps: list[Step | None] = []
        trust = 0.0
        for count in range(1, len(turns)):
            candidates, features = self._turn(turns[:count], page, steps, trust)
            best = candidates[probabilities(features, ranker).argmax() if ranker else 0] if candidates else None
            steps.append(best.step if best else None)
            trust += best.sketch.likelihood if best else -math.log(MOST_CANDIDATES)
        return self._turn(turns, page, steps, trust)

    def _turn(
        self, turns: Sequence[str], page: Page, steps: Sequence[Step | None], trust: float
    ) -> tuple[list[Candidate], Floats]:
        if page.facts:
            question = Question.of(turns)
            scene = Scene(question, page.operands(question, steps), tuple(steps))
            sketches = search(scene, self.networks, self.vocabulary)
            if candidates := list(islice(candidates_of(scene, sketches), MOST_CANDIDATES)):
                return candidates, features_of(scene, candidates, trust)
        return [], np.zeros((0, 0), np.float32)


def ranked(candidates: Sequence[Candidate], chances: Sequence[float]) -> list[Proposal]:
    """Programs that agree pool their chances, and the likeliest of them speaks for all."""
    agreeing: dict[str, list[tuple[Candidate, float]]] = defaultdict(list)
    for candidate, chance in sorted(zip(candidates, chances, strict=True), key=lambda pair: -pair[1]):
        agreeing[candidate.outcome].append((candidate, chance))
    proposals = [
        Proposal(pool[0][0].program, numbers_of(pool[0][0].operands), sum(chance for _, chance in pool))
        for pool in agreeing.values()
    ]
    return sorted(proposals, key=lambda proposal: -proposal.confidence)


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

"""Plan a question over an excerpt: shortlist, propose, run, rank."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import numpy as np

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
    candidates, features = shipped_proposer().propose([*history, question], Page(ledgers))
    return ranked(candidates, features, load_trees(RANKER))


@dataclass(frozen=True)
class Proposer:
    networks: Sequence[Network]
    vocabulary: Mapping[str, int]

    def propose(self, turns: Sequence[str], page: Page) -> tuple[list[Candidate], Floats]:
        """The last turn's candidates and their features. Each earlier turn is taken at its likeliest program."""
        turns = turns[-MOST_TURNS:]
        steps: list[Step | None] = []
        trust = 0.0
        for count in range(1, len(turns) + 1) if page.facts else ():
            question = Question.of(turns[:count])
            scene = Scene(question, page.operands(question, steps), tuple(steps))
            found = candidates_of(scene, search(scene, self.networks, self.vocabulary))
            if count < len(turns):
                best = next(found, None)
                steps.append(best.step if best else None)
                trust += best.sketch.likelihood if best else -math.log(MOST_CANDIDATES)
            elif candidates := [candidate for _, candidate in zip(range(MOST_CANDIDATES), found, strict=False)]:
                return candidates, features_of(scene, candidates, trust)
        return [], np.zeros((0, 0), np.float32)


def ranked(candidates: Sequence[Candidate], features: Floats, ranker: Trees) -> list[Proposal]:
    """The trees correct the networks' likelihoods. A score of zero stands for "none of these is right"."""
    if not candidates:
        return []
    odds = np.exp((features[:, 0] + ranker.scores_of_matrix(features)).astype(float))
    agreeing: dict[str, list[int]] = defaultdict(list)
    for place in np.argsort(-odds):
        agreeing[candidates[place].outcome].append(place)
    proposals = [
        Proposal(best.program, numbers_of(best.operands), float(odds[places].sum() / (1 + odds.sum())))
        for places in agreeing.values()
        for best in [candidates[places[0]]]
    ]
    return sorted(proposals, key=lambda proposal: -proposal.confidence)


@cache
def shipped_proposer() -> Proposer:
    with np.load(NETWORKS_FILE) as file:
        stacked = {name: file[name].astype(np.float32) for name in file.files if name != "vocabulary"}
        vocabulary = {word: row for row, word in enumerate(file["vocabulary"].tolist())}
    count = len(stacked["words"])
    return Proposer([Network({name: rows[n] for name, rows in stacked.items()}) for n in range(count)], vocabulary)

"""The sentences that may answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tieout.quote.features import Matches, base_score, features_of
from tieout.quote.prose import Prose
from tieout.quote.request import Request
from tieout.quote.wording import KINDS, says
from tieout.search.texts import Scores

SHORTLIST = 40
MOST_TABLES = 4
UNKNOWN_WEIGHT = 3.5  # a word that the filings never use is as likely to be slang as to be the subject
SOUGHT_WEIGHT = 0.4
FEWEST_SENTENCES = 500  # a word is not common for being in a short document twice


@dataclass(frozen=True)
class Candidate:
    prose: Prose
    position: int
    features: dict[str, float]


def candidates(request: Request, filings: Sequence[Prose]) -> list[Candidate]:
    """The filings come in order of preference."""
    matches = [Matches(request, prose) for prose in filings]
    counts = np.sum([(np.maximum(each.at["exact"], each.at["heading"]) > 0.7).sum(axis=1) for each in matches], axis=0)
    rarity = np.log(max(sum(len(prose.sentences) for prose in filings), FEWEST_SENTENCES) / (counts + 1))
    weights = np.where(counts, np.maximum(rarity, 0.5), UNKNOWN_WEIGHT).astype(np.float32)
    weights *= [SOUGHT_WEIGHT if concept in request.sought else 1 for concept in request.concepts]
    if (is_owner := np.array([concept in request.owners for concept in request.concepts])).any() and not is_owner.all():
        # However long and rare an owner's name is, what is asked of it counts as much.
        weights[is_owner] *= min(1, weights[~is_owner].sum() / weights[is_owner].sum())
    weights /= weights.sum()
    unknown = [concept for concept, count in zip(request.concepts, counts, strict=True) if not count]
    shared = {
        **{f"asks_{kind}": request.kind == kind for kind in (*KINDS, "whether")},
        "asks_of_figure": request.operation == "why",
        "asks_owner": bool(request.owners),
        "asks_period": request.span is not None,
        "asks_account": request.wants_account,
        "has_move": request.move is not None,
        "concepts": len(weights),
        "rarest": float(np.max(rarity * (counts > 0))),
        "unknown": float(weights[counts == 0].sum()),
        "unknown_names": sum(bool(request.names.intersection(concept.said)) for concept in unknown),
    }
    rough = [(score, -rank, n) for rank, each in enumerate(matches) for score, n in _likeliest(request, each, weights)]
    found = []
    for score, later, position in sorted(rough, reverse=True)[:SHORTLIST]:
        features = (
            shared | {"filing_rank": -later, "rough": score} | features_of(request, matches[-later], position, weights)
        )
        found.append(Candidate(filings[-later], position, features | {"base": base_score(features)}))
    return found


def _likeliest(request: Request, matches: Matches, weights: Scores) -> list[tuple[float, int]]:
    """A rough score, from what costs nothing for a whole filing and little for the best of it."""
    prose = matches.prose
    ties = np.minimum(np.maximum(matches.ties, matches.ties_before), 2)
    scores = weights @ matches.reached + 0.5 * matches.dense + 0.1 * (ties + matches.asides)
    likeliest = []
    for position in np.argsort(-scores[: prose.first_row], kind="stable")[: 3 * SHORTLIST].tolist():
        sentence = prose.sentences[position]
        bonus = 0.3 * (request.kind == "why" and says("cause", sentence.text)) - 0.2 * (len(sentence.text) < 40)
        bonus += 0.1 * (request.kind == "when" and says("date", sentence.text))
        likeliest.append((float(scores[position]) + bonus, position))
    if request.kind in ("why", "whether", "who"):
        return likeliest
    scores[prose.first_row :] += 0.3 * (request.kind == "show")
    best_of_tables: dict[int, tuple[float, int]] = {}
    for position in (prose.first_row + np.argsort(-scores[prose.first_row :], kind="stable")[:SHORTLIST]).tolist():
        best_of_tables.setdefault(prose.block_of[position], (float(scores[position]), position))
    return likeliest + list(best_of_tables.values())[:MOST_TABLES]

"""The sentences that may answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tieout.quote.features import Matches, base_score, features_of
from tieout.quote.prose import Prose
from tieout.quote.request import Request
from tieout.quote.wording import FORMS, says
from tieout.search.texts import Scores

SHORTLIST = 40
UNKNOWN_WEIGHT = 3.5  # a word that the filings never use is as likely to be slang as to be the subject
FEWEST_SENTENCES = 500  # a word is not common for being in a short document twice


@dataclass(frozen=True)
class Candidate:
    prose: Prose
    position: int
    features: dict[str, float]


def candidates(request: Request, filings: Sequence[Prose]) -> list[Candidate]:
    """The filings come in order of preference."""
    matches = [Matches(request, prose) for prose in filings]
    counts = np.sum([(np.maximum(each.at["own"], each.at["heading"]) > 0.7).sum(axis=1) for each in matches], axis=0)
    rarity = np.log(max(sum(len(prose.sentences) for prose in filings), FEWEST_SENTENCES) / (counts + 1))
    weights = np.where(counts, np.maximum(rarity, 0.5), UNKNOWN_WEIGHT).astype(np.float32)
    weights /= weights.sum()
    unknown = [concept for concept, count in zip(request.concepts, counts, strict=True) if not count]
    shared = {
        **{f"asks_{form}": request.form == form for form in FORMS},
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
    scores = weights @ matches.reached + 0.5 * matches.dense
    likeliest = []
    for position in np.argsort(-scores, kind="stable")[: 3 * SHORTLIST].tolist():
        text = matches.prose.sentences[position].text
        bonus = 0.3 * (request.form == "why" and says("cause", text)) - 0.2 * (len(text) < 40)
        likeliest.append((float(scores[position]) + bonus, position))
    return likeliest

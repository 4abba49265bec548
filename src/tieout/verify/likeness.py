"""Which words of a filing may stand for a writer's own."""

from functools import lru_cache

import numpy as np

from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import stem
from tieout.search.synonyms import concepts
from tieout.verify.senses import LIKES

SYNONYM = 0.8  # what a match by another word is worth
ALIKE = 0.5  # two words' vectors are no sign of one meaning below this


@lru_cache(maxsize=20_000)
def alike(word: str) -> dict[str, float]:
    """Its synonyms' terms. Those of a set phrase count for less, and only where no one word will do."""
    phrases = [other for concept in concepts(word) for other in concept.others]
    found = {phrase[0]: SYNONYM for phrase in phrases if len(phrase) == 1}
    found = found or {term: ALIKE for phrase in phrases for term in phrase}
    return found | dict.fromkeys(LIKES.get(stem(word), ()), SYNONYM)


def weight_of(word: str) -> float:
    return word_vector(word)[1]


@lru_cache(maxsize=50_000)
def word_vector(word: str) -> tuple[Vectors, float]:
    """Its direction, and how much it says: the root of its length, so that no one word decides."""
    vectors = static_vectors()
    whole = vectors.table.take(vectors.token_ids([word])[0], axis=0).sum(axis=0)
    length = float(np.linalg.norm(whole))
    return whole / max(length, 1e-9), length**0.5

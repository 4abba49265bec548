"""BM25 over a list of texts, by the concepts of a query rather than its bare words."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.search.synonyms import Concept, Phrase

Scores = NDArray[np.float32]
SYNONYM_WEIGHT = 0.8  # what a match by another word is worth
PARTIAL_WEIGHT = 0.6  # and one by part of a set phrase, for each share of it


class Texts:
    """Each text is given as its terms."""

    def __init__(self, texts: Sequence[list[str]]) -> None:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.NOTSET)  # importing it turns its debug messages on
        self.terms = texts
        self._bm25 = bm25s.BM25(k1=1.0, b=0.5) if any(texts) else None
        if self._bm25:
            self._bm25.index(texts, show_progress=False)

    def __len__(self) -> int:
        return len(self.terms)

    def scores(self, concepts: Sequence[Concept]) -> Scores:
        return sum(map(self.concept_scores, concepts), np.zeros(len(self), np.float32))

    def concept_scores(self, concept: Concept) -> Scores:
        """Each text's score for the best of the ways to say it."""
        scores = sum(map(self.term_scores, concept.said), np.zeros(len(self), np.float32))
        for other in concept.others:
            scores = np.maximum(scores, SYNONYM_WEIGHT * self.phrase_scores(other))
        return scores

    def presence(self, concept: Concept) -> Scores:
        """How fully each text speaks of a concept, from 0 to 1."""
        share = np.mean([self.term_scores(term) > 0 for term in concept.said], axis=0, dtype=np.float32)
        share = np.where(share < 1, PARTIAL_WEIGHT * share, share)
        for other in concept.others:
            share = np.maximum(share, np.float32(SYNONYM_WEIGHT) * (self.phrase_scores(other) > 0))
        return np.asarray(share)

    def phrase_scores(self, phrase: Phrase) -> Scores:
        """Nothing unless a text has every term. A long phrase is still one concept, so its length is discounted."""
        scores = np.array([self.term_scores(term) for term in phrase])
        return np.asarray(scores.sum(axis=0) * scores.all(axis=0) / np.sqrt(len(phrase)), np.float32)

    def term_scores(self, term: str) -> Scores:
        if self._bm25 is None or term not in self._bm25.vocab_dict:
            return np.zeros(len(self), np.float32)
        return np.asarray(self._bm25.get_scores([term]), np.float32)

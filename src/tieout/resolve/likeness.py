"""How well a phrase's words are found in each wording, and how well they account for its words."""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tieout.models import WEIGHTS
from tieout.models.vectors import text_vector
from tieout.resolve.catalog import FIELDS, Catalog, initials, spellings
from tieout.search.synonyms import concepts

Array = NDArray[np.float32]
Glossary = Mapping[str, Mapping[str, float]]  # the printed terms that people mean by each of theirs, and how surely
GLOSSARY = WEIGHTS / "glossary.json"
SYNONYM, LEAST_ALIKE, MOST_ALIKE = 0.9, 0.4, 10
SHARED_START = 4  # letters, by which "depr" is "depreciation"


@cache
def shipped_glossary() -> Glossary:
    glossary: Glossary = json.loads(GLOSSARY.read_text("utf-8"))
    return glossary


class Phrase:
    """Some of an asker's words, against one catalog."""

    def __init__(self, text: str, catalog: Catalog, glossary: Glossary) -> None:
        self.text, self.catalog, spelled = text, catalog, spellings(text)
        self.terms = list(spelled)
        self.weights = np.array([catalog.weight(term) for term in spelled], np.float32)
        self.meant: dict[str, float] = {}  # every printed term that it may stand for
        # By term, field and wording.
        self.found = np.zeros((len(spelled), len(FIELDS), len(catalog.wordings)), np.float32)
        for found, (term, word) in zip(self.found, spelled.items(), strict=True):
            for other, strength in sorted(_alike(term, word, catalog, glossary).items(), key=lambda pair: pair[1]):
                self.meant[other] = max(strength, self.meant.get(other, 0))
                for field, row in enumerate(found):
                    row[catalog.holders(other, field)] = strength
        self.accounts_for = cache(self._accounts_for)
        for concept in concepts(text):
            places = [place for place, term in enumerate(self.terms) if term in concept.said]
            for synonym in filter(None, concept.others):
                self._add_synonym(places, synonym)

    def coverage(self, strengths: Array) -> Array:
        """The weighted mean over its terms, which are the first axis."""
        return np.asarray(self.weights @ strengths / max(self.weights.sum(), 1e-6), np.float32)

    def _accounts_for(self, text: str) -> list[float]:
        """How well it accounts for each term of a text."""
        is_abbreviated = not initials(text).isdisjoint(self.terms)
        return [max(self.meant.get(term, 0), SYNONYM * is_abbreviated) for term in spellings(text)]

    def _add_synonym(self, places: list[int], other: tuple[str, ...]) -> None:
        for field in range(len(FIELDS)):
            if holders := list(set.intersection(*(set(self.catalog.holders(term, field)) for term in other))):
                self.meant |= {term: max(SYNONYM, self.meant.get(term, 0)) for term in other}
                for place in places:
                    self.found[place, field, holders] = np.maximum(self.found[place, field, holders], SYNONYM)


def _alike(term: str, word: str, catalog: Catalog, glossary: Glossary) -> dict[str, float]:
    alike: dict[str, float] = {}
    if word.isalpha():
        terms, vectors = catalog.vocabulary
        cosines = vectors @ text_vector(word)
        nearest = np.argsort(-cosines)[:MOST_ALIKE]
        alike = {terms[place]: 0.85 * float(cosines[place]) for place in nearest if cosines[place] > LEAST_ALIKE}
        if len(term) >= SHARED_START:
            alike |= {other: max(0.75, alike.get(other, 0)) for other in terms if other.startswith(term)}
    learnt = {other: max(strength, alike.get(other, 0)) for other, strength in glossary.get(term, {}).items()}
    return alike | learnt | {term: 1}

"""How well a phrase's words are found in each wording, and how well they account for its words."""

import json
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from operator import mul

import numpy as np
from numpy.typing import NDArray

from tieout.models import WEIGHTS
from tieout.models.vectors import text_vector
from tieout.resolve.catalog import FIELDS, Catalog, initials, spellings
from tieout.search.synonyms import concepts

Array = NDArray[np.float32]
Glossary = Mapping[str, Mapping[str, float]]  # the printed terms that people mean by each of theirs, and how surely
GLOSSARY = WEIGHTS / "glossary.json"
SYNONYM, LEAST_ALIKE, MOST_ALIKE, LIKE_A_SLIP = 0.9, 0.4, 10, 0.82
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
        self._alike = [_alike(term, word, catalog, glossary) for term, word in spelled.items()]
        for found, alike in zip(self.found, self._alike, strict=True):
            for other, strength in sorted(alike.items(), key=lambda pair: pair[1]):
                self.meant[other] = max(strength, self.meant.get(other, 0))
                for field, row in enumerate(found):
                    row[catalog.holders(other, field)] = strength
        for said, synonym in self._synonyms():
            self._add_synonym([place for place, term in enumerate(self.terms) if term in said], synonym)

    def coverage(self, strengths: Array) -> Array:
        """The weighted mean over its terms, which are the first axis."""
        return np.asarray(self.weights @ strengths / max(self.weights.sum(), 1e-6), np.float32)

    def found_in(self, text: str) -> float:
        """How much of it a short text has."""
        printed = spellings(text).keys()
        strengths = (max((alike[term] for term in printed & alike.keys()), default=0) for alike in self._alike)
        return float(sum(map(mul, self._shares, strengths)))

    @cached_property
    def _shares(self) -> list[float]:
        return [float(each) for each in self.weights / max(self.weights.sum(), 1e-6)]

    def accounts_for(self, text: str) -> list[float]:
        """How well it accounts for each term of a text."""
        is_abbreviated = not initials(text).isdisjoint(self.terms)
        return [max(self.meant.get(term, 0), SYNONYM * is_abbreviated) for term in spellings(text)]

    def _synonyms(self) -> Iterator[tuple[Sequence[str], tuple[str, ...]]]:
        """Some of its terms, with those that may be printed for them."""
        yield from ((each.said, other) for each in concepts(self.text) for other in filter(None, each.others))
        for short, name in self.catalog.abbreviations.items() if self.terms else ():
            if short in self.terms:
                yield [short], name
            elif name and all(term in self.terms for term in name):
                yield name, (short,)
        proper = " ".join(word for word in self.text.split() if word.istitle() or word in ("and", "&"))
        yield from ((list(spellings(proper)), (letters,)) for letters in initials(proper) if self.terms)

    def _add_synonym(self, places: list[int], other: tuple[str, ...]) -> None:
        for field in range(len(FIELDS)):
            if holders := list(set.intersection(*(set(self.catalog.holders(term, field)) for term in other))):
                self.meant |= {term: max(SYNONYM, self.meant.get(term, 0)) for term in other}
                for place in places:
                    self._alike[place] = dict.fromkeys(other[:1], SYNONYM) | self._alike[place]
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
        if len(word) > SHARED_START and not catalog.is_printed(term):
            near = [other for other in terms if other[0] == term[0] and abs(len(other) - len(term)) < 2]
            alike |= dict.fromkeys(get_close_matches(term, near, 1, LIKE_A_SLIP), SYNONYM)
    learnt = {other: max(strength, alike.get(other, 0)) for other, strength in glossary.get(term, {}).items()}
    return alike | learnt | {term: 1}

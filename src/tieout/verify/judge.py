"""Groundedness: how much of an answer's wording some passages have. `sayings` rules on what it asserts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tieout.language.lexicon import FILLER
from tieout.models.trees import load_trees
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import STOP_WORDS, stem, terms, words
from tieout.search.synonyms import concepts
from tieout.verify.likeness import ALIKE, weight_of, word_vector
from tieout.verify.wording import FALL, MOVE, NARRATIVE_STEMS, NEGATION, RISE, pattern

JUDGE = "judge"
NEARLY_AS_GOOD = 0.1
_CONNECTIVES = pattern("cause", "about", "just_over", "just_under")
_NUMBER = re.compile(r"\d[\d,]*+(?:\.\d+)?")


@dataclass(frozen=True)
class Passage:
    text: str
    setting: str = ""  # its headings, and the sentence before it

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(f"{self.text} {self.setting}"))

    @cached_property
    def vectors(self) -> Vectors:
        said = dict.fromkeys(word for word in words(f"{self.text} {self.setting}") if word not in STOP_WORDS)
        return np.stack([word_vector(word)[0] for word in said or [""]])


def support(claim: str, passages: Sequence[Passage], given: str = "") -> float:
    """The probability that the passages support the claim. `given` is its question, whose words need no support."""
    if not passages:
        return 0
    score = load_trees(JUDGE).scores([features_of(claim, passages, given)])[0]
    return float(1 / (1 + np.exp(-score)))


def coverage(claim: str, passages: Sequence[Passage]) -> float:
    """The part of the claim's words, by weight, that the best passage has."""
    said = telling_words(claim)
    return float((_weights(said) @ _matches(claim, said, passages)).max()) if said else 0


def unmatched(claim: str, passages: Sequence[Passage], given: str = "") -> list[str]:
    """The claim's words that neither its question nor any passage has."""
    said = [word for word in telling_words(claim) if stem(word) not in terms(given)]
    matches = _matches(claim, said, passages).max(axis=1, initial=0)
    return [word for word, match in zip(said, matches, strict=True) if match < ALIKE]


def best_passage(claim: str, passages: Sequence[Passage]) -> int:
    """Which of them has most of the claim, in its own text where that settles it."""
    said = telling_words(claim)
    own = _matches(claim, said, [Passage(passage.text) for passage in passages])
    return int((_weights(said) @ (own + _matches(claim, said, passages))).argmax()) if said else 0


def telling_words(text: str) -> list[str]:
    """Those that a source would have to have."""
    plain = (word for word in words(_CONNECTIVES.sub(" ", text)) if word.isalpha() or "&" in word)
    return [
        w
        for w in dict.fromkeys(plain)
        if stem(w) not in FILLER and stem(w) not in NARRATIVE_STEMS and not MOVE.fullmatch(w)
    ]


def features_of(claim: str, passages: Sequence[Passage], given: str = "") -> dict[str, float]:
    known = set(terms(given))
    everything = telling_words(claim)
    said = [word for word in everything if stem(word) not in known]
    weights, matches = _weights(said), _matches(claim, said, passages)
    anywhere = matches.max(axis=1, initial=0)
    best = passages[best_passage(claim, passages)]
    shares = _weights(everything) @ _matches(claim, everything, [Passage(passage.text) for passage in passages])
    foremost = [
        passage for passage, share in zip(passages, shares, strict=True) if share >= shares.max() - NEARLY_AS_GOOD
    ]
    names = {word.lower() for word in re.findall(r"(?<=[a-z,] )[A-Z]\w+", claim)}
    missing = unmatched(claim, passages, given)
    printed = {
        _digits(n) for text in (given, *(f"{p.text} {p.setting}" for p in passages)) for n in _NUMBER.findall(text)
    }
    numbers = [_digits(number) for number in _NUMBER.findall(claim)]
    vectors = static_vectors().embed([claim, best.text])
    return {
        "best": float((weights @ matches).max()) if said else 1,
        "anywhere": float(weights @ anywhere) if said else 1,
        "subject": coverage(claim, passages) if everything else 1,
        "likeness": float(vectors[0] @ vectors[1]),
        "words": len(said),
        "missing": len(missing),
        "missing_weight": sum(weight_of(word) for word in missing),
        "missing_names": len(names.intersection(missing)),
        "missing_numbers": sum(not any(_rounds(full, number) for full in printed) for number in numbers),
        "opposed": float(all(_is_opposed(claim, passage.text) for passage in foremost)),
        "denied": float(all(bool(NEGATION.search(claim)) != bool(NEGATION.search(each.text)) for each in foremost)),
    }


def _is_opposed(claim: str, passage: str) -> bool:
    """Whether a thing that moves one way in the claim moves only the other way in the passage."""
    ours, theirs = _moves(claim), _moves(passage)
    one_way = {sign for _, sign in ours}, {sign for _, sign in theirs}
    if all(len(signs) == 1 for signs in one_way):
        return one_way[0] != one_way[1]
    return any((term, -sign) in theirs and (term, sign) not in theirs for term, sign in ours)


def _moves(text: str) -> set[tuple[str, int]]:
    found = ((sign, word) for sign, moves in ((1, RISE), (-1, FALL)) for word in moves.finditer(text))
    return {(" ".join(terms(text[word.end() : word.end() + 40])[:1]), sign) for sign, word in found}


def _digits(number: str) -> str:
    return number.replace(",", "").replace(".", "").strip("0")


def _rounds(full: str, short: str) -> bool:
    """Whether some digits round to others, whatever their scales."""
    kept, rest = full[: len(short)], full[len(short) :]
    return kept == short or (rest >= "5" and str(int(kept or 0) + 1) == short)


def _matches(claim: str, said: Sequence[str], passages: Sequence[Passage]) -> NDArray[np.float32]:
    """For each word and passage: 1 where it has the word or a synonym, and less for a word that is merely alike."""
    others = {term: concept.others for concept in concepts(claim) for term in concept.said}
    matrix = np.zeros((len(said), len(passages)), np.float32)
    vectors = np.stack([word_vector(word)[0] for word in said or [""]])[: len(said)]
    for column, passage in enumerate(passages):
        alike = (vectors @ passage.vectors.T).max(axis=1, initial=0)
        for row, term in enumerate(map(stem, said)):
            has = term in passage.terms or any(
                other and passage.terms.issuperset(other) for other in others.get(term, ())
            )
            matrix[row, column] = 1 if has else alike[row] * (alike[row] >= ALIKE)
    return matrix


def _weights(said: Sequence[str]) -> NDArray[np.float32]:
    weights = np.array([weight_of(word) for word in said], np.float32)
    return np.asarray(weights / (weights.sum() or 1), np.float32)

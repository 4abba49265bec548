"""A small network that judges a candidate by what its words mean, and above all those that only one side has."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from tieout.models import WEIGHTS
from tieout.models.vectors import text_vector
from tieout.resolve.asked import Asked, Candidate
from tieout.resolve.catalog import OWN_FIELDS, spellings
from tieout.resolve.likeness import Array

NETWORK = WEIGHTS / "meaning.npz"
WIDTH = 96  # of a vector's dimensions, the last say the most


def meanings_of(asked: Asked, candidates: Sequence[Candidate]) -> Array:
    """For each: the leaf, the rest of the question, its label and heading, the words unsaid, and those lacking."""
    texts = [asked.catalog.wordings[each.number].texts for each in candidates]
    found = np.concatenate([each.found[:, :OWN_FIELDS, [c.number for c in candidates]] for each in asked.phrases])
    lacking = (1 - found.max(axis=1)).T @ np.concatenate([_words(each.text) for each in asked.phrases])
    shared = asked.vector[-WIDTH:], text_vector(" ".join(sorted(asked.other_words)))[-WIDTH:]

    def unsaid(texts: Iterable[str]) -> Array:
        return np.array([(1 - np.array(asked.accounts_for(text), np.float32)) @ _words(text) for text in texts])

    return np.hstack(
        [
            np.tile(np.concatenate(shared), (len(texts), 1)),
            [text_vector(each[0])[-WIDTH:] for each in texts],
            [text_vector(each[OWN_FIELDS])[-WIDTH:] for each in texts],
            unsaid(each[0] for each in texts),
            unsaid(f"{each[1].rpartition(' ; ')[2]} {each[2]}" for each in texts),
            lacking,
        ],
        dtype=np.float32,
    )


@lru_cache(maxsize=5000)
def _words(text: str) -> Array:
    """A row for each of its terms."""
    return np.array([text_vector(word)[-WIDTH:] for word in spellings(text).values()], np.float32).reshape(-1, WIDTH)


def network_scores(weights: Mapping[str, Array], matrix: Array, meanings: Array) -> Array:
    """The log odds of one leaf's candidates."""
    features = (matrix - weights["mean"]) / weights["spread"]
    hidden = features @ weights["features.weight"].T + meanings @ weights["meanings.weight"].T
    hidden = np.maximum(hidden + weights["features.bias"], 0)
    judged = hidden @ weights["own.weight"].T + weights["own.bias"] + weights["rivals.weight"] @ hidden.max(axis=0)
    return np.asarray(np.maximum(judged, 0) @ weights["score.weight"][0] + weights["score.bias"], np.float32)


@cache
def shipped_network() -> Mapping[str, Array]:
    with np.load(NETWORK) as arrays:
        return {name: each.astype(np.float32) for name, each in arrays.items()}

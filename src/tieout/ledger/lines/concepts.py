"""The XBRL concepts that a statement's row may be, from its words and its place. `training.lines` trains it."""

import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Fact, Statement
from tieout.ledger.lines.labels import LONGEST_LABEL, singular
from tieout.models import WEIGHTS

FILE = WEIGHTS / "concepts.npz"
NO_CONCEPT = ""  # a part of something, or a row that few filers have
RARE_WORD = "?"
_LEAST_CHANCE = 0.02
_SLIGHT_WORDS = frozenset(("the", "of", "and", "a", "s", "respectively"))
_DATED_OR_PRICED = re.compile(r"\(?\bnotes? \d{1,2}\b(?![.%]\d).*|\(in [^()]*\)|\bof \$.*")
_JOINED = re.compile(r"\b(non|pre)[- ]")

Chances = dict[str, float]  # by concept, without its prefix


class Caption(NamedTuple):
    """What the model sees of a row."""

    statement: Statement
    label: str
    headings: tuple[str, ...] = ()  # the nearest last
    part: str = ""  # current, noncurrent, operating, investing or financing
    unit: str = ""  # money, per_share or shares


class Model(NamedTuple):
    places: dict[str, int]  # each feature's row of `vectors`
    vectors: NDArray[np.float32]
    weights: NDArray[np.float32]
    biases: NDArray[np.float32]
    concepts: list[str]


def is_tagged(fact: Fact) -> bool:
    """Whether its concept is the filer's own. One that is inferred belongs to no taxonomy, and has no prefix."""
    return ":" in (fact.concept or "")


@lru_cache(maxsize=65_536)
def words(text: str) -> tuple[str, ...]:
    text = _JOINED.sub(r"\1", _DATED_OR_PRICED.sub("", text[:LONGEST_LABEL].lower()))
    found = re.findall("[a-z]+", text.replace("isation", "ization"))
    return tuple(singular(word) for word in found if word not in _SLIGHT_WORDS)


def features(caption: Caption, known: Container[str]) -> list[str]:
    """Its words, their pairs and its headings' words. All words that are not `known`, such as names, are alike."""
    own = [word if word in known else RARE_WORD for word in words(caption.label)]
    above = [f">{word}" for heading in caption.headings[-2:] for word in words(heading) if word in known]
    pairs = map(" ".join, pairwise(("^", *own, "$")))
    return list(dict.fromkeys((f"={caption.statement}", f"@{caption.part}", f"#{caption.unit}", *own, *pairs, *above)))


def chances_of(captions: Sequence[Caption]) -> list[Chances]:
    model = _model()
    sums = np.zeros((len(captions), model.vectors.shape[1]), np.float32)
    for row, caption in zip(sums, captions, strict=True):
        places = [model.places[name] for name in features(caption, model.places) if name in model.places]
        row += model.vectors[places].sum(0)
    scores = np.maximum(sums, 0) @ model.weights + model.biases
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return [
        {model.concepts[place]: float(row[place]) for place in np.flatnonzero(row >= _LEAST_CHANCE)}
        for row in odds / odds.sum(1, keepdims=True)
    ]


@cache
def _model() -> Model:
    with np.load(FILE) as stored:
        names, concepts = (stored[key].tobytes().decode().split("\n") for key in ("features", "concepts"))
        vectors = stored["vectors"] * stored["step"]
        weights, biases = (stored[key].astype(np.float32) for key in ("weights", "biases"))
    return Model({name: place for place, name in enumerate(names)}, vectors, weights, biases, concepts)

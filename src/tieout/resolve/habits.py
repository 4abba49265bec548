"""What askers' words go with: a unit, a statement, a line, or the printed words that they leave unsaid.

Each such pairing is a cue. Its weight is learnt, and is kept under a hash of its name.
"""

import zlib
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from tieout.models import WEIGHTS
from tieout.resolve.asked import Asked, Candidate, unit_kind
from tieout.resolve.catalog import OWN_FIELDS, spellings
from tieout.resolve.likeness import Array

HABITS = WEIGHTS / "habits.npz"
SIZE = 2**18
MOST_TERMS = 10  # of a label that is half a sentence


@cache
def shipped_habits() -> Array:
    with np.load(HABITS) as arrays:
        return np.asarray(arrays["weights"], np.float32)


def habit_score(cues: Mapping[int, float]) -> float:
    return float(shipped_habits()[list(cues)] @ np.array(list(cues.values()), np.float32))


def cues_of(asked: Asked, candidate: Candidate) -> dict[int, float]:
    """By their places among the weights."""
    return {zlib.crc32(name.encode()) % SIZE: size for name, size in _cues(asked, candidate) if size > 0.1}


def _cues(asked: Asked, candidate: Candidate) -> Iterator[tuple[str, float]]:
    wording, first = asked.catalog.wordings[candidate.number], candidate.fact
    table = asked.catalog.books.tables.get(first.source)
    unit = f"in {unit_kind(candidate.result)}"
    traits = unit, f"dated {first.start is None}", f"form {first.form}", f"at {table.statement if table else 'prose'}"
    label, path, column, _ = wording.texts[:OWN_FIELDS]
    near = f"{path.rpartition(' ; ')[2]} {column}"
    unsaid = {
        f"{field} {term}": 1 - said
        for field, text in (("label", label), ("near", near))
        for term, said in list(zip(spellings(text), asked.accounts_for(text), strict=True))[:MOST_TERMS]
        if term.isalpha()
    }
    yield from unsaid.items()
    yield from ((f"hint {word} {unit}", 0.5) for word in asked.other_words)
    for phrase in (asked.what, asked.owner, asked.basis):
        for term, found in zip(phrase.terms, phrase.found[:, :, candidate.number], strict=True):
            lacking = 1 - float(found[:OWN_FIELDS].max())
            yield f"lacks {term}", lacking
            yield f"lacks wholly {term}", 1 - float(found.max())
            yield from ((f"{term} for {other}", lacking * size) for other, size in unsaid.items())
            yield from ((f"{term} {trait}", 0.7) for trait in traits)
            yield f"{term} is {wording.name or first.line}", 1
            yield from ((f"{term} on {basis}", 1) for basis in first.basis)
            yield from ((f"{term} of {owner.kind}", 1) for owner in first.owner)

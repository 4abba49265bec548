"""What a question wants: a figure as printed, a computed one, a change, a comparison, or an account in words."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from tieout.models import WEIGHTS
from tieout.models.vectors import Vectors
from tieout.models.words import stem, words
from tieout.plan.outline import outline_of

Intent = Literal["numerical", "comparison", "trend", "lookup", "summary"]
INTENTS: tuple[Intent, ...] = get_args(Intent)

_FAMILIES = {
    name: re.compile(rf"(?<!\w)(?:{''.join(pattern.splitlines())})(?!\w)")
    for name, pattern in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def cues_of(question: str) -> list[str]:
    """Its words and families of wording, alone and in pairs. Figures are all alike."""
    text = question.lower().strip()
    stems = ["<start>", *(re.sub(r"\d+", "0", stem(word)) for word in words(text) if word != "s")]
    clauses = re.split(r"(?<=[,:;.?]) ", text)
    families = [f"<{name}>" for name, pattern in _FAMILIES.items() if any(map(pattern.search, clauses))]
    periods = set(re.findall(r"(?:19|20|fy|fye|ye|[qh])(\d\d)\b", text))
    families += [f"<{min(len(periods), 3)} years>", *(f"<{sign}>" for sign in "%/+" if sign in text)]
    crossed = [f"{one} {other}" for one in families for other in families if one < other]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(stems)), *families, *crossed]))


def intent_cues(question: str) -> list[str]:
    return [*cues_of(question), *outline_of(question)]


@dataclass(frozen=True)
class CueModel:
    """A logistic regression: each cue has a weight for each class."""

    rows: Mapping[str, int]
    weights: Vectors

    def probabilities(self, cues: Iterable[str]) -> list[float]:
        logits = self.weights[[self.rows[cue] for cue in cues if cue in self.rows]].sum(axis=0)
        odds = np.exp(logits - logits.max())
        return [float(each) for each in odds / odds.sum()]


def intent_of(question: str) -> Mapping[Intent, float]:
    """The probability of each intent."""
    return dict(zip(INTENTS, _load().probabilities(intent_cues(question)), strict=True))


@cache
def _load() -> CueModel:
    with np.load(WEIGHTS / "intent.npz") as arrays:
        return CueModel({cue: row for row, cue in enumerate(arrays["cues"].tolist())}, arrays["weights"])

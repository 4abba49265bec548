"""The optional NLI model's part in judging words. It is never asked about numbers, which it cannot compare."""

import os
import re
from typing import TYPE_CHECKING

from tieout.verify.judge import Passage

if TYPE_CHECKING:
    from tieout.models.nli import Nli

CONTRADICTED = 0.9
_NUMBER = re.compile(r"[$£€]?\d[\d,.]*+(?:%| ?(?:percent|thousand|million|billion))?")


def nli() -> "Nli | None":
    """The model, where TIEOUT_NLI asks for it."""
    name = os.environ.get("TIEOUT_NLI", "")
    if name.lower() in ("", "0", "off"):
        return None
    from tieout.models.nli import DEFAULT_NLI, load_nli

    return load_nli(DEFAULT_NLI if name.lower() in ("1", "on") else name)


def entailment(score: float, passage: Passage, claim: str) -> float:
    """The judge's score, raised where the model finds the claim entailed and lowered where it finds it denied."""
    model = nli()
    if model is None:
        return score
    odds = model.classify(_in_words(f"{passage.setting[-300:]} {passage.text}"), _in_words(claim))
    return score * (1 - odds.contradiction) if odds.contradiction > CONTRADICTED else max(score, odds.entailment)


def contradiction(first: str, second: str) -> float | None:
    """The greater of the two ways round, or None without the model."""
    model, pair = nli(), (_in_words(first), _in_words(second))
    return max(model.classify(*each).contradiction for each in (pair, pair[::-1])) if model else None


def _in_words(text: str) -> str:
    return " ".join(_NUMBER.sub("", text).split())

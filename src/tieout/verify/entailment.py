"""The optional NLI model's part in judging words. It is never asked about numbers, which it cannot compare."""

import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from tieout.models.words import words
from tieout.verify.judge import Passage, coverage

if TYPE_CHECKING:
    from tieout.models.nli import Nli, Odds

CONTRADICTED = 0.9
LEAST_SHARED = 0.4  # of the claim's words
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
    if model is None or not _is_open(passage, claim):
        return score
    odds = _classify(model, _in_words(f"{passage.setting[-300:]} {passage.text}"), _in_words(claim))
    return score * (1 - odds.contradiction) if odds.contradiction > CONTRADICTED else max(score, odds.entailment)


def contradiction(first: str, second: str) -> float | None:
    """The greater of the two ways round, or None without the model."""
    model, pair = nli(), (_in_words(first), _in_words(second))
    return max(_classify(model, *each).contradiction for each in (pair, pair[::-1])) if model else None


def _is_open(passage: Passage, claim: str) -> bool:
    """The model is slow. It has nothing to add where the passage is about something else, or is being quoted."""
    return coverage(claim, [passage]) >= LEAST_SHARED and " ".join(words(claim)) not in " ".join(words(passage.text))


@lru_cache(maxsize=4096)  # each turn of a conversation reads the earlier ones again
def _classify(model: "Nli", premise: str, hypothesis: str) -> "Odds":
    return model.classify(premise, hypothesis)


def _in_words(text: str) -> str:
    return " ".join(_NUMBER.sub("", text).split())

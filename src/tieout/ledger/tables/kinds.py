"""What words say that figures are: money, shares, amounts per share, percentages or counts."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

_WORDS = tomllib.loads((files("tieout.ledger") / "data/table_words.toml").read_text("utf-8"))
_KINDS, _SUBJECTS = (
    {kind: re.compile("|".join(patterns)) for kind, patterns in _WORDS[part].items()} for part in ("kinds", "subjects")
)
_MONEY = re.compile(rf"\b(?:{'|'.join(_WORDS['money'])})s?\b")
# These qualify a label without saying what its figures are, as in "Dividends ($0.24 per share)".
_ASIDE = re.compile(r"\([^()]*(?:\d|except|[mb]illions|thousands)[^()]*\)?|,? except .*|[$£€]\s?[\d.]+ per .*")
_LONGEST = 240  # characters


@lru_cache(maxsize=8192)
def kind_of(label: str) -> str | None:
    """One of the `kinds` of data/table_words.toml."""
    text = " ".join(_ASIDE.sub(" ", label[:_LONGEST].lower()).split()).rstrip(":")
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(text)), None)


def subject_of(sentence: str) -> str | None:
    """One of the `subjects` of data/table_words.toml."""
    text = sentence[: 2 * _LONGEST].lower()
    return next((kind for kind, pattern in _SUBJECTS.items() if pattern.search(text)), None)


@lru_cache(maxsize=8192)
def names_money(text: str) -> bool:
    return bool(_MONEY.search(text.lower()))

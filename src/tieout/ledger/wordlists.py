"""The word lists of data/prose_words.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((files("tieout.ledger") / "data/prose_words.toml").read_text("utf-8"))


@cache
def word_list(name: str) -> tuple[str, ...]:
    """A list's entries in order. An underscore in the file is a space within an entry."""
    return tuple(word.replace("_", " ") for word in _lists()[name].split())


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word_list(name))


def any_of(*names: str) -> str:
    """A pattern for any entry of the lists, longest first."""
    words = sorted({word for name in names for word in word_list(name)}, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, words))})"

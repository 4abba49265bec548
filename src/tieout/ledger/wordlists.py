"""The word lists of data/prose_words.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import groupby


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


@cache
def any_of(*names: str) -> str:
    """A pattern for any entry of the lists."""
    return one_of(word for name in names for word in word_list(name))


def has_any(text: str, parts: Iterable[str]) -> bool:
    """Many times quicker than a pattern, so it serves to spare most texts one."""
    return any(map(text.__contains__, parts))


def one_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first. They are grouped by initial, so a wrong one is tried just once."""
    ordered = sorted(set(words), key=lambda word: (word[0].lower(), -len(word), word))
    groups = (
        f"{re.escape(initial)}(?:{'|'.join(re.escape(word[1:]) for word in group)})"
        for initial, group in groupby(ordered, key=lambda word: word[0])
    )
    return f"(?:{'|'.join(groups)})"

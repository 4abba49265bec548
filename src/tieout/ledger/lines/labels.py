"""Which standard lines a printed label could name."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from itertools import compress, repeat
from typing import Any

from tieout.ledger.lines.catalog import LINES, Line

LONGEST_LABEL = 240  # beyond this it is a description, and the patterns need not scan it
BY_CONCEPT, BY_NAME = 100, 200  # ranks below those of any pattern
_pattern = cache(re.compile)


@cache
def _rewrites() -> dict[str, Any]:
    return tomllib.loads((files("tieout.ledger") / "data/label_words.toml").read_text("utf-8"))


def singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


@lru_cache(maxsize=8192)
def plain(label: str) -> str:
    """A label in the words of the patterns: "Net (loss) earnings" is "net income"."""
    text = label[:LONGEST_LABEL].lower()
    for pattern, replacement in _rewrites()["printed"]:
        text = _pattern(pattern).sub(replacement, text)
    synonyms = _rewrites()["words"]
    text = " ".join(filter(None, (synonyms.get(word, word) for word in map(singular, text.split()))))
    for pattern, replacement in _rewrites()["phrases"].items():
        text = _pattern(pattern).sub(replacement, text)
    return text


@cache
def _any_label() -> dict[str, re.Pattern[str]]:
    """One pattern a line, so that most labels are dismissed in one step."""
    return {
        name: re.compile("|".join(f"(?:{rule.rpartition(' > ')[2]})" for rule in line.labels))
        for name, line in LINES.items()
        if line.labels
    }


@cache
def _lines_by_name() -> dict[str, str]:
    """A line with no patterns is left to the model in a statement. Elsewhere a row must have one of its names."""
    return {plain(alias): name for name, line in LINES.items() if not line.labels for alias in line.aliases}


@lru_cache(maxsize=8192)
def _possible_lines(label: str) -> tuple[str, ...]:
    patterns = _any_label()
    return tuple(compress(patterns, map(re.Pattern.fullmatch, patterns.values(), repeat(label))))


def is_ruled_out(line: Line, headings: tuple[str, ...]) -> bool:
    return bool(line.never_under) and any(map(_pattern(line.never_under).search, headings))


def ranks_of(label: str, headings: tuple[str, ...]) -> dict[str, int]:
    """The lines that a plain label names under its plain headings, each with the rank of its best pattern."""
    named = _lines_by_name().get(label)
    ranks = {named: BY_NAME} if named and not is_ruled_out(LINES[named], headings) else {}
    for name in _possible_lines(label):
        line = LINES[name]
        if is_ruled_out(line, headings):
            continue
        for rank, rule in enumerate(line.labels):
            above, _, own = rule.rpartition(" > ")
            if _pattern(own).fullmatch(label) and (not above or any(map(_pattern(above).search, headings))):
                ranks[name] = rank
                break
    return ranks

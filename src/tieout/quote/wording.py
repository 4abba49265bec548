"""The patterns of wording.toml."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from tieout.models.words import terms

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def pattern(text: str) -> re.Pattern[str]:
    """A pattern of the data files. `(?-i:...)` is for where capitals matter."""
    return re.compile(rf"(?<!\w)(?:{text.replace(chr(10), '')})(?!\w)", re.I)


FILLER = frozenset(terms(_DATA["filler"]))
UNSPECIFIC = FILLER | frozenset(terms(_DATA["unspecific"]))
PART_NOUNS = frozenset(terms(_DATA["part_nouns"]))
KINDS: Mapping[str, re.Pattern[str]] = {name: pattern(text) for name, text in _DATA["kinds"].items()}
PATTERNS: Mapping[str, re.Pattern[str]] = {name: pattern(text) for name, text in _DATA["patterns"].items()}
SECTIONS: Mapping[str, re.Pattern[str]] = {name: pattern(text) for name, text in _DATA["sections"].items()}
_CAPITALISED = re.compile(r"(?<=[\w,;(“\"] |.[(“\"])[A-Z][\w&-]*")


def says(kind: str, text: str) -> bool:
    return bool(PATTERNS[kind].search(text))


def direction_of(text: str) -> int:
    """1 where the first word of change is a rise, -1 where it is a fall, and 0 where there is none."""
    found = [
        (match.start(), sign) for sign, kind in ((1, "rise"), (-1, "fall")) if (match := PATTERNS[kind].search(text))
    ]
    return min(found, default=(0, 0))[1]


def names_in(text: str) -> set[str]:
    """The terms of the capitalised words that do not open a sentence."""
    return set(terms(" ".join(_CAPITALISED.findall(text))))

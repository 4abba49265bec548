"""The word lists of data/wording.toml."""

import re
import tomllib
from importlib.resources import files

from tieout.models.words import stem

_DATA: dict[str, str] = tomllib.loads((files("tieout.verify") / "data/wording.toml").read_text("utf-8"))


def any_of(*names: str) -> str:
    """A pattern for any entry of the lists."""
    return r"\b(?:{})(?!(?<=\w)\w)".format("|".join(_DATA[name].replace("\n", "") for name in names))


def pattern(*names: str) -> re.Pattern[str]:
    return re.compile(any_of(*names), re.I)


RISE, FALL, MOVE = pattern("rise"), pattern("fall"), pattern("rise", "fall", "change")
EITHER_WAY = re.compile(r"\b(?:improv\w+|stronger|weaker|softer|better|worse)\b", re.I)  # a cost that improves falls
NEGATION = pattern("negation")
NARRATIVE = frozenset(_DATA["narrative"].split())
FRAMING = _DATA["framing"]
NARRATIVE_STEMS = frozenset(map(stem, NARRATIVE))


def direction_of(text: str) -> int:
    """1 for a rise, -1 for a fall and 0 for neither, by the last word that says."""
    said = [(word.start(), sign) for sign, words in ((1, RISE), (-1, FALL)) for word in words.finditer(text)]
    return max(said)[1] if said else 0

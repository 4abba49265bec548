"""What words say of a figure's basis and form, by the patterns of data/basis_words.toml."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import get_args

from tieout.core.fact import Basis
from tieout.ledger.wordlists import one_of

BASES: tuple[Basis, ...] = get_args(Basis)
_WORDS = tomllib.loads((files("tieout.ledger") / "data/basis_words.toml").read_text("utf-8"))
_HINTS = {sense: [hint.replace("_", " ") for hint in entry["hints"].split()] for sense, entry in _WORDS.items()}
_SENSES = frozenset(_WORDS)
_SETS_ASIDE = re.compile(
    r"\b(?:exclud\w+|includ\w+|inclusive|exclusive|before|net of|other than|except|less|reflect|for the)\b"
    r"[^,;:()]{0,40}\bdiscontinu"
)
NOTHING: frozenset[str] = frozenset()


@cache
def pattern_of(sense: str) -> re.Pattern[str]:
    return re.compile("|".join(_WORDS[sense]["patterns"]))


def says(text: str, sense: str) -> bool:
    """Whether a text has one sense. For a text that is asked of once, this is quicker than `senses_of`."""
    return _says(text.lower(), sense)


def said_of(text: str, senses: frozenset[str]) -> set[str]:
    """The same for several senses."""
    text = text.lower()
    return {sense for sense in senses if _says(text, sense)} if _any_hint(senses).search(text) else set()


@lru_cache(maxsize=8192)
def senses_of(text: str) -> frozenset[str]:
    """The entries of the word file that a label or header answers to."""
    text = text.lower().strip(" :")
    if not (senses := said_of(text, _SENSES)):
        return NOTHING
    if "discontinued" in senses and ("continuing" in senses or _SETS_ASIDE.search(text)):
        # "Including discontinued operations" is the whole, and so is "continuing and discontinued operations".
        senses -= {"discontinued"} if re.search("exclu|before", text) else {"discontinued", "continuing"}
    if "reconcil" in text or (
        {"adjusted", "reported"} <= senses and not re.search(r"non.{0,2}(?:gaap|ifrs)\W*$", text)
    ):
        senses -= {"adjusted", "reported", "organic", "constant_currency"}  # it names both ends of a bridge
    if senses & {"restated", "previously_reported"} or "adjusted" in senses:
        senses.discard("reported")
    return frozenset(senses)


def bases_in(senses: frozenset[str] | set[str]) -> tuple[Basis, ...]:
    """The bases among some senses, in their one order."""
    return tuple(basis for basis in BASES if basis in senses) if senses else ()


def name_of(label: str) -> str:
    """A label without its asides and punctuation, to be compared with others."""
    return " ".join(re.findall(r"[a-z]+", re.sub(r"\([^()]*\)", "", label.lower())))


@cache
def _any_hint(senses: frozenset[str]) -> re.Pattern[str]:
    return re.compile(one_of(hint for sense in senses for hint in _HINTS[sense]))


def _says(text: str, sense: str) -> bool:
    return any(map(text.__contains__, _HINTS[sense])) and bool(pattern_of(sense).search(text))

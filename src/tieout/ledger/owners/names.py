"""A part's name, out of the words that print it."""

import re
from functools import lru_cache

from tieout.core.document import member_words
from tieout.models.words import words

_MARKS = re.compile(r"\((?:\d\d?|[a-z])\)|[®™*†‡]|\W*\b(?:continued|cont.d)\b\W*$", re.IGNORECASE)
_INITIALS = re.compile(r" \(\W?[A-Z&]{2,6}\W?\)$")
_NUMBERING = re.compile(r"^(?:note \d+\W+|\d\d?\.(?!\d)\W*)", re.IGNORECASE)
_MEASURE = (
    r"(?:(?:net|gross|operating|external|total) )*"
    r"(?:sales|revenues?|income|profit|earnings|loss|margin|results(?: of operations)?)(?: \(\w+\))?"
)
_LEADS = re.compile(rf"^(?:(?:sub-?)?total\b|less:|{_MEASURE} (?:from|of|in|to|[-–—]))\W*", re.IGNORECASE)
_ASIDES = r"(?:reportable |operating |business )?segments?|total|(?:% )?change|(?:%|percent)(?: of)?"
_TRAILS = re.compile(rf"(?:(?:[\s,:–—]|\s-)+(?:{_MEASURE}|{_ASIDES}))+$", re.IGNORECASE)
_FILLERS = frozenset("and the of for in to our s segment reportable member total inc llc ltd".split())
_ABROAD = re.compile(
    r"\b(?:non[- ]?(?:us|united states)|outside (?:of )?(?:the )?(?:us|united states)|foreign|int l)\b"
)


@lru_cache(maxsize=8192)
def name_in(text: str) -> str:
    """The text without footnote marks, and without the words that say what is measured or that it is a total."""
    text = _NUMBERING.sub("", " ".join(_MARKS.sub(" ", text).split())).strip(" :,")
    return _INITIALS.sub("", _TRAILS.sub("", _LEADS.sub("", text))).strip(" :,-–—") or text


@lru_cache(maxsize=8192)
def key_of(name: str) -> tuple[str, ...]:
    """What all spellings of a name share."""
    text = _ABROAD.sub("international", " ".join(words(name.replace("&", " ")))).replace("united states", "us")
    singular = (word[:-1] if word[-1] == "s" and word[3:] else word for word in text.split())
    return tuple(word for word in singular if word not in _FILLERS)


def name_of_member(member: str) -> str:
    """XBRL's names cannot start with a digit, so filers put an "A" before one."""
    return name_in(re.sub(r"^A(?=\d)", "", member_words(member)).replace("Non Us", "Non-U.S."))


@lru_cache(maxsize=16384)
def likeness(member: str, text: str) -> float:
    """From 0 to 1: how far a printed text has a member's words, or its initials."""
    tagged, printed = key_of(name_of_member(member)), key_of(name_in(text))
    if not tagged or not printed:
        return 0.0
    joined, other = "".join(tagged), "".join(printed)
    if joined == other or joined == initials_of(printed) or initials_of(tagged) in (other, f"{other}s"):
        return 1.0
    found = sum(len(word) for word in set(printed) if word in tagged or (len(word) > 3 and word in joined))
    return min(0.99, 2 * found / (len(joined) + len(other)))


def initials_of(key: tuple[str, ...]) -> str:
    """Empty for a single word."""
    return "".join(word[0] for word in key) if len(key) > 1 else ""


@lru_cache(maxsize=16384)
def share_printed(member: str, text: str) -> float:
    """From 0 to 1: how many of a member's words a text has, whatever else it has."""
    tagged = set(key_of(name_of_member(member)))
    return len(tagged.intersection(key_of(text))) / max(1, len(tagged))

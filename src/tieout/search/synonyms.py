"""Analysts' jargon and everyday words, with what filings print in their place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tieout.models.words import STOP_WORDS, stem, terms, words

Phrase = tuple[str, ...]
LONGEST_PHRASE = 6
_SCALE = re.compile(r"(?<=\d)(?:k|mm?|mn|bn?)\b", re.I)  # filings spell out the scale of "$40M"


@dataclass(frozen=True, slots=True)
class Concept:
    """A word or set phrase of a query, and the other ways to say it, all as terms."""

    text: str = field(compare=False)
    said: Phrase
    others: tuple[Phrase, ...] = ()


def synonym_pairs(arrows: Sequence[str] = ("==", "=>", "~>")) -> Iterator[tuple[str, str]]:
    """Each phrase that may be asked, with each that may be printed for it."""
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        for arrow in arrows:
            if arrow in line and not line.startswith("#"):
                asked, printed = (side.split(" | ") for side in line.split(f" {arrow} "))
                pairs = [(one, other) for one in asked for other in printed if one != other]
                yield from pairs
                if arrow == "==":
                    yield from ((other, one) for one, other in pairs)


def concepts(text: str) -> list[Concept]:
    """What a query is about, once each: set phrases, the longest first, and the other words that carry meaning."""
    found, rest = [], words(_SCALE.sub("", text))
    while rest:
        length = next((n for n in range(min(LONGEST_PHRASE, len(rest)), 1, -1) if _key(rest[:n]) in _synonyms()), 1)
        phrase, rest = rest[:length], rest[length:]
        if said := tuple(stem(word) for word in phrase if word not in STOP_WORDS):
            others = tuple(other for other in _synonyms().get(_key(phrase), ()) if other != said)
            found.append(Concept(" ".join(phrase), said, others))
    return list(dict.fromkeys(found))


def _key(phrase: Sequence[str]) -> Phrase:
    return tuple(map(stem, phrase))


@cache
def _synonyms() -> Mapping[Phrase, Mapping[Phrase, None]]:
    table: dict[Phrase, dict[Phrase, None]] = {}
    for asked, printed in synonym_pairs():
        table.setdefault(_key(words(asked)), {})[tuple(terms(printed))] = None
    return table

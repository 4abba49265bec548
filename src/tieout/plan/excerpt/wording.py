"""Questions and labels as tokens, with dates and amounts spelled one way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, lru_cache

from tieout.ledger.clues import Clue, find_pieces
from tieout.models.vectors import static_vectors
from tieout.models.words import STOP_WORDS, stem, words
from tieout.search.synonyms import concepts

LONGEST = 72  # tokens of a conversation, counted back from its end

_MONTHS = "january february march april may june july august september october november december".split()
_YEAR = re.compile(r"19[5-9]\d|20\d\d")
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,9})?")
_GLUED_NUMBER = re.compile(r"(?<=[a-z]{3})(?=\d)|(?<=\d)(?=[a-z]{4})")
_SHORT_WORDS = frozenset("of to in on for and the per net non tax end pre".split())
_RESPELLINGS = (
    (re.compile(r"(?<=\d),(?=\d{3}\b)"), ""),
    (re.compile(r"(?<=\b(?:19|20)\d\d) ?[-–] ?(?=(?:19|20)\d\d\b)"), " through "),
    (re.compile(r"%|\bper cent\b"), " percent "),
)
_COUNTS = {word: n for n, word in enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2)}
_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "percent": -2}


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    """Lower-case words. "12/31/16" and "Dec. 31, 2016" are both "december day31 2016"."""
    text = _GLUED_NUMBER.sub(" ", " ".join(text.split()))
    for piece in reversed(find_pieces(text)):
        if dates := [_spelled(clue) for clue in piece.clues if clue.year or clue.month or clue.quarter]:
            text = f"{text[: piece.start]} {' '.join(dates)} {text[piece.end :]}"
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    return tuple(part for word in words(text) for part in _unglued(word))


@lru_cache(maxsize=50_000)
def _unglued(word: str) -> tuple[str, ...]:
    """A header that lost its line break, as in "operatingleases", is two words."""
    known = _dictionary()
    if len(word) < 8 or len(word) > 40 or word in known:
        return (word,)
    for cut in range(len(word) - 2, 1, -1):
        parts = word[:cut], word[cut:]
        if all(part in known and (len(part) > 3 or part in _SHORT_WORDS) for part in parts):
            return parts
    return (word,)


@cache
def _dictionary() -> frozenset[str]:
    return frozenset(static_vectors().vocabulary)


def _spelled(clue: Clue) -> str:
    month = clue.month and _MONTHS[clue.month - 1]
    parts = (clue.quarter and f"q{clue.quarter} quarter", month, clue.day and f"day{clue.day}", clue.year)
    return " ".join(str(part) for part in parts if part)


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    """Those of the words that carry meaning."""
    return tuple(stem(token) for token in tokens(text) if token not in STOP_WORDS)


def year_of(token: str) -> int:
    """0 for a token that is no year."""
    return int(token) if len(token) == 4 and _YEAR.fullmatch(token) else 0


@lru_cache(maxsize=50_000)
def word_class(token: str) -> str:
    """What the network knows a token as: it learns nothing about one year or amount that holds for no other."""
    if year_of(token):
        return "<year>"
    if _NUMBER.fullmatch(token):
        return "<number>"
    return "<month>" if token in _MONTHS else "<day>" if re.fullmatch(r"day\d+", token) else stem(token)


@dataclass(frozen=True, slots=True)
class Literal:
    """A number that the question gives."""

    printed: Decimal
    power: int  # of ten, from the word after it; -2 for a percentage
    position: int

    @property
    def value(self) -> Decimal:
        return Decimal(f"{self.printed.scaleb(self.power):f}")


@dataclass(frozen=True)
class Question:
    """The last turn of a conversation, after the words of those before it."""

    tokens: tuple[str, ...]
    ages: tuple[int, ...]  # of each token: 0 in the last turn, 1 in the one before, and so on

    @classmethod
    def of(cls, turns: Sequence[str]) -> "Question":
        aged = [(token, len(turns) - n) for n, turn in enumerate(turns, 1) for token in (*tokens(turn), "?")]
        return cls(*zip(*aged[-LONGEST:], strict=True))

    @cached_property
    def stems(self) -> tuple[str, ...]:
        return tuple("" if token in STOP_WORDS or token == "?" else stem(token) for token in self.tokens)

    @cached_property
    def content(self) -> tuple[int, ...]:
        """The positions of the tokens that carry meaning."""
        return tuple(position for position, term in enumerate(self.stems) if term)

    @cached_property
    def places(self) -> Mapping[str, list[int]]:
        """The positions of each stem."""
        return {term: [at for at in self.content if self.stems[at] == term] for term in self.stems if term}

    @cached_property
    def synonyms(self) -> list[tuple[list[int], frozenset[str]]]:
        """The positions of each piece of jargon, with the stems that a filing may print for it."""
        return [
            ([position for term in concept.said for position in self.places.get(term, ())], frozenset(other))
            for concept in concepts(" ".join(self.tokens))
            for other in concept.others
            if other
        ]

    @cached_property
    def latest(self) -> tuple[str, ...]:
        return self.tokens[self.ages.index(0) :]

    @cached_property
    def years(self) -> tuple[int, ...]:
        """Those of the latest turn that names any, in order of time."""
        named = [(age, year) for token, age in zip(self.tokens, self.ages, strict=True) if (year := year_of(token))]
        return tuple(sorted({year for age, year in named if age == named[-1][0]}))

    @cached_property
    def literals(self) -> tuple[Literal, ...]:
        found: dict[Decimal, Literal] = {}
        for position, (token, after) in enumerate(zip(self.tokens, self.tokens[1:], strict=False)):
            power = _POWERS.get(after.removesuffix("s"), 0)
            if token in _COUNTS or (_NUMBER.fullmatch(token) and (power or not year_of(token))):
                literal = Literal(Decimal(_COUNTS.get(token, token)), power, position)
                found[literal.value] = literal
        return tuple(found.values())

"""A question as tokens: its companies, periods, numbers and words, and the cues among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Literal

from tieout.core.quantity import Quantity
from tieout.ledger.amounts import find_amounts
from tieout.models.words import STOP_WORDS, stem, words
from tieout.plan.companies import Company, Directory
from tieout.plan.lexicon import CUES, FILLER, phrases_in
from tieout.plan.periods import When, complete, find_whens
from tieout.program.figures import Style

_PIECE = re.compile(
    r"(?:[a-z]\.){2,}|[^\W_]+(?:(?:&|(?<=\d)[.,](?=\d))[^\W_]+)*|[%$+*×=/(),;:?]|\.(?=\s|$)|\s[-–—−]+\s", re.I
)
_AUXILIARIES = frozenset("is are was were did do does has have had will would should".split())
_ASKING = frozenset("what how which who why where when whats calculate compute give".split())
_SCALES = {"thousand": 3, "million": 6, "billion": 9}
_PLACES = {"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "tenth": 1, "hundredth": 2}
# These cues are the words of a row's name as often as they are instructions.
_ALSO_CONTENT = frozenset({"gain", "contract", "fall", "top", "compens", "spread", "ratio", "cover", "main", "reduct"})


@dataclass(frozen=True, slots=True)
class Token:
    kind: Literal["word", "sign", "number", "period", "company"]
    text: str
    stem: str = ""
    when: When | None = None
    companies: tuple[Company, ...] = ()
    amount: Quantity | None = None
    aside: bool = False  # in brackets, or in a sentence that is not the question itself
    inherited: bool = False  # from an earlier turn: it guides the search, but may be dropped


@dataclass(frozen=True, slots=True)
class Cue:
    kind: str
    places: range


@dataclass(frozen=True)
class Question:
    text: str
    tokens: tuple[Token, ...]

    @cached_property
    def cues(self) -> list[Cue]:
        """A phrase hides the shorter ones inside it, but for "percent", which keeps its meaning anywhere."""
        found = list(phrases_in([token.stem for token in self.tokens], CUES))
        return [
            Cue(kind, places)
            for places, kinds in found
            for kind in sorted(kinds)
            if kind == "percent" or not any(_inside(places, other) for other, _ in found)
        ]

    @cached_property
    def content(self) -> frozenset[int]:
        """The places of the words that a program should account for."""
        cued = {place for cue in self.cues for place in cue.places if len(cue.places) > 1}
        cued |= {cue.places[0] for cue in self.cues if self.tokens[cue.places[0]].stem not in _ALSO_CONTENT}
        return frozenset(
            place
            for place, token in enumerate(self.tokens)
            if token.kind in ("word", "number") and token.amount is None and place not in cued
            if token.stem not in FILLER and token.text.lower() not in STOP_WORDS
        )

    @cached_property
    def whens(self) -> dict[int, When]:
        """Its periods by place. One that only says which filing to read counts where there is no other."""
        named = {place: token.when for place, token in enumerate(self.tokens) if token.when}
        sources = {cue.places.start - 1 for cue in self.cues if cue.kind == "source"}
        asked = {place: when for place, when in named.items() if place not in sources} or named
        return dict(zip(asked, complete(list(asked.values())), strict=True))

    @cached_property
    def companies(self) -> list[tuple[Company, ...]]:
        """The candidates for each company that it names."""
        named = [token.companies for token in self.tokens if token.companies]
        certain = {each[0] for each in named if len(each) == 1}
        return list(dict.fromkeys(each for each in named if len(each) == 1 or not certain & set(each)))

    @cached_property
    def literals(self) -> frozenset[Decimal]:
        numbers = {abs(token.amount.value) for token in self.tokens if token.amount}
        return frozenset(numbers | {Decimal(t.stem) for t in self.tokens if re.fullmatch(r"\d+(\.\d+)?", t.stem)})

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Its question opens with a verb, perhaps after a lead-in such as "In 2024,"."""
        main = [token for token in self.tokens if not token.aside and token.kind != "period"]
        openers = [later.text.lower() for earlier, later in zip([None, *main], main, strict=False) if _opens(earlier)]
        asks = next((word for word in openers if word in _AUXILIARIES | _ASKING), None)
        return asks in _AUXILIARIES and not self.says("which") and not (self.says("or") and self._has_choice())

    @cached_property
    def style(self) -> Style:
        scale = re.search(r"\bin (?:\S+ ){0,2}?(thousand|million|billion)s\b", self.text, re.I)
        places = re.search(r"\b(\w+)[ -](?:decimals?|dp)\b|nearest (tenth|hundredth|whole)", self.text, re.I)
        word = (places[1] or places[2]).lower() if places else ""
        decimals = int(word) if word.isdecimal() and len(word) == 1 else 0 if word == "whole" else _PLACES.get(word)
        return Style(_SCALES[scale[1].lower()] if scale else None, decimals)

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.kind in kinds]

    def places_of(self, *kinds: str) -> frozenset[int]:
        return frozenset(place for cue in self.cued(*kinds) for place in cue.places)

    def says(self, *wanted: str) -> bool:
        return any(token.text.lower() in wanted for token in self.tokens)

    def words(self, places: Iterable[int]) -> str:
        return " ".join(self.tokens[place].text for place in sorted(places))

    def _has_choice(self) -> bool:
        return bool(self.cued("largest", "smallest")) and not self.cued("versus")


def read_question(text: str, directory: Directory) -> Question:
    text = " ".join(text.replace("’", "'").split())
    spans = [(m.start, m.end, Token("company", "", companies=m.companies)) for m in directory.mentions(text)]
    spans += [(start, end, Token("period", "", when=when)) for start, end, when in find_whens(text)]
    amounts = (amount for amount in find_amounts(text) if amount.unit not in (None, "count", "shares") or amount.scale)
    spans += [(a.start, a.end, Token("number", "", amount=Quantity(a.value, a.unit))) for a in amounts]
    tokens: list[Token] = []
    done = 0
    for start, end, token in sorted(spans, key=lambda span: span[0]):
        if start >= done:
            digits = re.search(r"\d[\d.,]*\d|\d", text[start:end]) if token.amount else None
            tokens += [
                *_plain(text[done:start]),
                replace(token, text=text[start:end], stem=digits[0] if digits else ""),
            ]
            done = end
    return Question(text, tuple(_with_asides([*tokens, *_plain(text[done:])])))


def _plain(text: str) -> Iterator[Token]:
    for piece in _PIECE.findall(re.sub(r"'s\b", "", text)):
        if word := "".join(words(piece)):
            digits = re.fullmatch(r"(\d[\d.]*)s?", word)
            yield Token("number", piece, digits[1]) if digits else Token("word", piece, stem(word))
        else:
            sign = "-" if piece[0].isspace() else piece
            yield Token("sign", sign, sign)


def _with_asides(tokens: Sequence[Token]) -> Iterator[Token]:
    sentences: list[list[Token]] = [[]]
    for token in tokens:
        sentences[-1].append(token)
        if token.text in (".", "?"):
            sentences.append([])
    asking = [sentence for sentence in sentences if sentence and sentence[-1].text == "?"]
    asking = asking[:1] or [s for s in sentences if s and s[0].text.lower() in _ASKING][:1] or sentences[:1]
    # "Acme took a charge in 2024. How big?" has its subject in the sentence before.
    is_bare = not any(token.kind == "word" and token.stem not in FILLER for token in asking[0][2:])
    for sentence in sentences:
        depth = 0
        for token in sentence:
            depth += token.text == "("
            yield replace(token, aside=depth > 0 or not (is_bare or sentence is asking[0]))
            depth -= token.text == ")" and depth > 0


def _inside(inner: range, outer: range) -> bool:
    return inner != outer and outer.start <= inner.start and inner.stop <= outer.stop


def _opens(earlier: Token | None) -> bool:
    return earlier is None or earlier.text.lower() in (",", ":", "-", ".", "and", "so", "but")

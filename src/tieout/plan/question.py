"""What a question's tokens say: which are its subject, which are cues to an operation, and what it defines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, takewhile

from tieout.books.companies import Company
from tieout.core.quantity import Quantity
from tieout.language.companies import Directory
from tieout.language.lexicon import CUES, FILLER, LINE_NAMES, SET_PHRASES, Stems, phrases_in
from tieout.language.literals import literals_in
from tieout.language.numbers import style_of
from tieout.language.periods import When, complete
from tieout.models.words import STOP_WORDS
from tieout.plan.tokens import ASKING, Token, parts, tokens_of
from tieout.program.figures import Style

_AUXILIARIES = frozenset("is are was were did do does has have had will would should".split())
# These cues are the words of a row's name as often as they are instructions.
_ALSO_CONTENT = frozenset({"gain", "contract", "spread", "reduct", "mix", "margin", "ratio", "intens"})
_NOT_CUES = frozenset(
    {"comparable", "contracts", "annual", "annually", "mostly", "stripped"}
)  # they only share a cue's stem
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_CLAIMING = frozenset({"up", "down", "above", "below", "positive", "negative"})
_KINDS = frozenset({"region", "geography", "franchise", "brand", "arm", "area"})
_NEVER_PROPER = frozenset({"Total", "Average", "Top", "Growth", "Change", "Margin", "Ratio"})
_BOTH_TERMS = re.compile(r"\b(short|long)-? (and|plus) (long|short)[- ]term (\w+)", re.I)
_ASKS_WHETHER = re.compile(
    r"\b(?:confirm|check|say|state|determine|tell me|know) (?:whether|if)\b(?!.* or (?!not?\b))"
    r"|^(?:could|can) (?!(?:you|u|i|we|(?:any|some)(?:one|body))\b)",
    re.I,
)
_FRACTIONS = {"half": "50", "a third": "33.3333", "a quarter": "25", "a fifth": "20", "a tenth": "10"}
_FRACTION = re.compile(
    rf"\b(than|over|under|above|below|least) ({'|'.join(_FRACTIONS)}) (?:of |(?=its |the |their ))", re.I
)
_BOUNDED = re.compile(r"\b(?:under|(?:north|south) of) (?:[$€£]\d|[\d.]+%)")
_SEVERAL = ("segments", "regions", "products", "categories", "countries", "years", "quarters", "lines")
_NEGATIONS = frozenset({"no", "not", "ignore", "ignoring"})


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
        found = [cue for cue in phrases_in(self._stems, CUES) if self.words(cue[0]).lower() not in _NOT_CUES]
        phrases = [*(places for places, _ in found), *self._set_phrases]
        return [
            Cue(kind, places)
            for places, kinds in found
            for kind in sorted(kinds)
            if kind == "percent" or not (any(_inside(places, other) for other in phrases) or self._is_proper(places))
            if not self.tokens[places.start].instructs or kind in ("percent", "income", "balance_sheet", "cash_flow")
        ]

    @cached_property
    def content(self) -> frozenset[int]:
        """The places of the words that a program should account for."""
        cued = {place for cue in self.cues for place in cue.places if len(cue.places) > 1}
        cued |= {cue.places[0] for cue in self.cues if self.tokens[cue.places[0]].stem not in _ALSO_CONTENT}
        named = {place for places in self._set_phrases for place in places}
        return frozenset(
            place
            for place, token in enumerate(self.tokens)
            if token.kind in ("word", "number") and not (token.amount or token.instructs or place in cued)
            if token.text.lower() not in STOP_WORDS
            and not self._is_after_its_name(place)
            and (token.stem not in FILLER or place in named or self._is_country(place))
        )

    @cached_property
    def line_names(self) -> frozenset[int]:
        """The places of the words that name a standard line or a metric."""
        coined = (place for place, token in enumerate(self.tokens) if token.is_coined)
        return frozenset(coined).union(*(places for places, _ in phrases_in(self._stems, LINE_NAMES)))

    @cached_property
    def negated(self) -> frozenset[int]:
        """The places of the words that it rules out, as in "excluding leases"."""
        return self.dismissed | self._phrases_from(cue.places.stop for cue in self.cued("without"))

    @cached_property
    def dismissed(self) -> frozenset[int]:
        """Those of them that name another figure, which is not wanted: "basic, not diluted"."""
        starts = [place for place, token in enumerate(self.tokens) if token.text.lower() in _NEGATIONS]
        return self._phrases_from([*starts, *(cue.places.stop for cue in self.cued("rather"))])

    @cached_property
    def definitions(self) -> dict[Stems, range]:
        """ "X is defined as ...", "define X as ..." and "calculate X using ...", each in a sentence of its own."""
        found = {}
        for sentence in parts(self.tokens, ".?;"):
            said = [self.tokens[place].text.lower() for place in sentence]
            is_command = said[0] in ("define", "calculate", "compute", "treat", "take")
            joints = ("as", "using") if is_command else ("as", "=", "equals", "means")
            cut = next((n for n, word in enumerate(said) if word in joints), None)
            is_definition = cut and (
                is_command or said[cut] != "as" or said[cut - 1] in ("defined", "calculated", "computed")
            )
            if "is" in said[1:] and not (cut and is_definition):
                # "Net debt is ..." is a definition where it names a metric and goes on to arithmetic.
                cut = said.index("is")
                is_named = any(place in self.line_names for place in sentence[:cut])
                is_definition = is_named and bool(self.places_of("plus", "minus", "over") & set(sentence))
            if cut and is_definition and self.tokens[sentence.start].aside and (name := self.name_at(sentence[:cut])):
                found[name] = sentence[cut + 1 :]
        return found

    @cached_property
    def named_whens(self) -> dict[int, When]:
        """Every period, by place."""
        named = {place: token.when for place, token in enumerate(self.tokens) if token.when}
        return dict(zip(named, complete(list(named.values())), strict=True))

    @cached_property
    def whens(self) -> dict[int, When]:
        """The periods asked. One that names a filing, or is in a definition, counts only where there is no other."""
        incidental = {cue.places.start - 1 for cue in self.cued("source")}.union(*self.definitions.values())
        return {place: when for place, when in self.named_whens.items() if place not in incidental} or self.named_whens

    @cached_property
    def companies(self) -> list[tuple[Company, ...]]:
        """The candidates for each company that it names."""
        named = [token.companies for token in self.tokens if token.companies]
        certain = {each[0] for each in named if len(each) == 1}
        return list(dict.fromkeys(each for each in named if len(each) == 1 or not certain & set(each)))

    @cached_property
    def literals(self) -> frozenset[Decimal]:
        return literals_in(" ; ".join(token.text for token in self.tokens if token.kind == "number"))

    @cached_property
    def limits(self) -> dict[int, Quantity]:
        """The amounts that a figure may be tested against, by place. A bare number counts after "above" or the like."""
        bounded = {cue.places.stop for cue in self.cued("rise", "fall", "over", "versus")}
        bare = {
            p: Quantity(Decimal(t.stem))
            for p, t in enumerate(self.tokens)
            if p in bounded and _NUMBER.fullmatch(t.stem)
        }
        bare |= {p: Quantity(Decimal(0)) for p in bounded if self.word_at(p) == "zero"}
        return bare | {place: token.amount for place, token in enumerate(self.tokens) if token.amount}

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Its question opens with a verb, perhaps after a lead-in such as "In 2024,"."""
        main = [token.text.lower() for token in self.tokens if not token.aside and token.kind != "period"]
        openers = (
            word for before, word in zip([",", *main], main, strict=False) if before in (*",:-.", "and", "so", "but")
        )
        asks = next((word for word in openers if word in _AUXILIARIES | ASKING), None)
        is_choice = self.says("or") and self.cued("largest", "smallest", "rise", "fall") and not self.cued("versus")
        is_closed = asks in _AUXILIARIES or (asks is None and self._is_a_claim)
        is_closed = is_closed or bool(_ASKS_WHETHER.search(self.text) and not self.says("what", "how", "why", "who"))
        return is_closed and not self.says("which") and not (is_choice and not self.literals)

    @cached_property
    def style(self) -> Style:
        return style_of(self.text)

    @property
    def lists_several(self) -> bool:
        """It asks which with no "which", as in "Segments under $5 million?"."""
        first = next((token.text.lower() for token in self.tokens if token.kind == "word"), "")
        return first in _SEVERAL and bool(self.limits)

    def is_defining(self, place: int) -> bool:
        """Whether the token at that place is in the body of a definition."""
        return any(place in body for body in self.definitions.values())

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.kind in kinds]

    def places_of(self, *kinds: str) -> frozenset[int]:
        return frozenset(place for cue in self.cued(*kinds) for place in cue.places)

    def says(self, *wanted: str) -> bool:
        return not self._said.isdisjoint(wanted)

    def words(self, places: Iterable[int]) -> str:
        return " ".join(self.tokens[place].text for place in sorted(places))

    def word_at(self, place: int) -> str:
        """In lower case, and empty beyond either end."""
        return self.tokens[place].text.lower() if 0 <= place < len(self.tokens) else ""

    def name_at(self, places: range) -> Stems:
        return tuple(self.tokens[place].stem for place in places if place in self.content)

    @property
    def _is_a_claim(self) -> bool:
        """A statement with a question mark, as in "Margin up on last year?"."""
        moves = self.words(self.places_of("rise", "fall", "positive", "negative")).lower().split()
        is_tested = not _CLAIMING.isdisjoint(moves) or (bool(moves) and self.says("than"))
        is_tested = is_tested or bool(_BOUNDED.search(self.text) and not self.lists_several)
        is_open = self.says(*ASKING, "by", "with", "or", "total") or self.cued("count", "points", "money")
        return self.text.endswith(", right?") or (self.text.endswith("?") and is_tested and not is_open)

    def _phrases_from(self, starts: Iterable[int]) -> frozenset[int]:
        """The subject words from each place to the next sign or period."""
        runs = (
            takewhile(lambda p: self.tokens[p].kind in ("word", "number"), range(s, len(self.tokens))) for s in starts
        )
        inside = self.content.intersection(chain.from_iterable(runs))
        # In "trade receivables, not vendor receivables", only "vendor" is ruled out.
        elsewhere = {self.tokens[place].stem for place in self.content - inside}
        return frozenset(place for place in inside if self.tokens[place].stem not in elsewhere)

    @cached_property
    def _stems(self) -> list[str]:
        return [token.stem for token in self.tokens]

    @cached_property
    def _said(self) -> frozenset[str]:
        return frozenset(token.text.lower() for token in self.tokens if not token.instructs)

    @cached_property
    def _set_phrases(self) -> list[range]:
        return [places for places, _ in phrases_in(self._stems, SET_PHRASES)]

    def _is_proper(self, places: range) -> bool:
        """As "Greater" is in "Greater Boston", and "Strip" in "Sunset Strip"."""
        start = places.start
        pairs = (self.tokens[first : first + 2] for first in (start, start - 1) if first == start or first > 0)
        is_named = any(len(pair) == 2 and all(t.kind == "word" and t.text.istitle() for t in pair) for pair in pairs)
        return len(places) == 1 and is_named and self.tokens[start].text not in _NEVER_PROPER

    def _is_after_its_name(self, place: int) -> bool:
        """ "Region" adds nothing to "the Nordic region"."""
        before = self.tokens[place - 1]
        is_named = (
            place > 1 and before.kind == "word" and before.text[0].isupper() and self.tokens[place].text.islower()
        )
        return is_named and self.tokens[place].text in _KINDS

    def _is_country(self, place: int) -> bool:
        token = self.tokens[place]
        return (
            token.stem == "us"
            and (token.text != "us" or self._stems[place - 1] in ("the", "non"))
            and not self.places_of("money") & {place + 1}
        )


def read_question(text: str, directory: Directory) -> Question:
    text = " ".join(text.replace("’", "'").split())
    spelled = _FRACTION.sub(lambda said: f"{said[1]} {_FRACTIONS[said[2].lower()]}% of ", text)
    return Question(text, tokens_of(_BOTH_TERMS.sub(r"\1-term \4 plus \3-term \4", spelled), directory))


def _inside(inner: range, outer: range) -> bool:
    return inner != outer and outer.start <= inner.start and inner.stop <= outer.stop

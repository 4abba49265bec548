"""Link a question's words to the rows, sentences, lines and metrics that they may mean."""

import difflib
from calendar import month_name
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, filterfalse, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.language.lexicon import MEANINGS, phrases_in
from tieout.ledger.clues import Clue
from tieout.models.vectors import static_vectors
from tieout.models.words import STOP_WORDS, stem, terms, words
from tieout.plan.index import NOTHING, Index, Target, Terms, terms_of
from tieout.plan.question import Question

SHORTLIST = 50
# How well each of a target's fields vouches for a word.
_FIELDS = (("label", 1.0), ("path", 0.95), ("qualifier", 0.95), ("heading", 0.7), ("context", 0.45))
_SYNONYM, _TYPO, _ALIKE = 0.85, 0.8, 0.6
# Words that a label may have or lack without becoming another thing.
LIGHT = terms_of("total expense amount balance consolidated company loss end year period segment")
_SALES = terms_of("sales")


@dataclass(frozen=True, slots=True)
class Bridge:
    """Some of the question's words, and terms that a filing may print for them."""

    places: tuple[int, ...]
    terms: Terms
    strength: float = 1.0


@dataclass(frozen=True, slots=True)
class Match:
    target: Target
    explained: Mapping[int, float]  # how well it accounts for the word at each place
    recall: float  # of the phrase, by weight
    precision: float  # the part of its label that the question says
    unsaid: float  # the weight of what its path and qualifier say, and the question does not
    unsaid_terms: Terms
    is_verbatim: bool
    score: float


class _Reach(NamedTuple):
    """How the question's words meet one target, whichever of them are being linked."""

    bridges: list[Bridge]
    explained: dict[int, float]
    is_verbatim: bool


class Linker:
    def __init__(self, question: Question, index: Index) -> None:
        self.question, self.index = question, index
        self.bridges = [bridge for bridge in self._bridges() if all(map(index.holds, bridge.terms))]
        self.weights = {place: self._weight(place) for place in range(len(question.tokens))}
        self._term_weight = cache(lambda t: index.weight(t) * (0.2 if t in LIGHT or t == "net" or t.isdigit() else 1))
        self._reached: dict[Target, _Reach] = {}
        self._linked: dict[frozenset[int], list[Match]] = {}

    def link(self, places: Iterable[int]) -> list[Match]:
        """The best targets for the words at some places, best first. The question's other words only break ties."""
        phrase = frozenset(place for place in places if self.weights[place])
        if phrase not in self._linked:
            matches = sorted(self.matches(self._shortlist(phrase), phrase), key=lambda match: match.score)
            best = {m.target.name or m.target: m for m in matches if m.target.series or self._is_named(m)}
            self._linked[phrase] = sorted(best.values(), key=lambda match: -match.score)
        return self._linked[phrase]

    def matches(self, targets: Sequence[Target], places: Iterable[int]) -> list[Match]:
        phrase = frozenset(places)
        said = self.question.words(phrase & self.question.content or phrase)
        similarities = (self.index.vectors_of(targets) @ static_vectors().embed([said])[0]).tolist()
        total = sum(self.weights[place] for place in phrase) or 1
        return [self._match(target, phrase, total, like) for target, like in zip(targets, similarities, strict=True)]

    def explain(self, said: Terms) -> dict[int, float]:
        """The places that some printed terms account for."""
        return {place: b.strength for b in self._weakest_first if b.terms <= said for place in b.places}

    @cached_property
    def _qualifiers(self) -> frozenset[int]:
        """The places of the words that stand right before the name of a line or metric, and so may make it another."""
        question, tokens = self.question, self.question.tokens
        firm = [place for place in question.content - question.negated if not tokens[place].aside]
        own = [place for place in firm if not tokens[place].inherited]
        before = (place for place in own or firm if tokens[place].kind == "word" and place + 1 in question.line_names)
        return frozenset(place for place in before if tokens[place].inherited == tokens[place + 1].inherited)

    @cached_property
    def stray_qualifiers(self) -> frozenset[int]:
        """Those that, with the name after them, name nothing."""

        def is_known(place: int) -> bool:
            matches = self.link([place, *takewhile(self.question.line_names.__contains__, count(place + 1))])
            return any(m.explained.get(place + 1, 0) > 0.55 and self._is_in_name(place, m) for m in matches)

        return frozenset(filterfalse(is_known, self._qualifiers))

    def _is_in_name(self, place: int, match: Match) -> bool:
        """Whether a word is a part of a target's name, most of which is said."""
        target, own = match.target, self.question.tokens[place].stem
        if target.name and own in target.heading | target.context:
            return True  # the line is printed with that word, or the metric is worked out from it
        if own in target.label | target.path | target.qualifier:
            return match.precision > 0.7
        # A mere likeness must complete the label, word for word.
        bridges = [bridge for bridge in self.bridges if bridge.terms <= target.label]
        return any(
            target.label - LIGHT <= NOTHING.union(*(other.terms for other in bridges if not other.terms > alike.terms))
            for alike in bridges
            if place in alike.places
        )

    @cached_property
    def overall(self) -> list[Match]:
        """The best targets for the question as a whole."""
        return self.link(range(len(self.question.tokens)))

    @cached_property
    def glossed(self) -> frozenset[int]:
        """The places of the words that the lexicon knows."""
        stems = [token.stem for token in self.question.tokens]
        return frozenset(place for places, _ in phrases_in(stems, MEANINGS) for place in places)

    @cached_property
    def _weakest_first(self) -> list[Bridge]:
        return sorted(self.bridges, key=lambda bridge: bridge.strength)

    @cached_property
    def _label_said(self) -> NDArray[np.float32]:
        weight = np.zeros(len(self.index.targets), np.float32)
        for term in sorted({term for bridge in self.bridges for term in bridge.terms}):
            weight[self.index.in_label.get(term, [])] += self.index.weight(term)
        return np.minimum(1, weight / np.maximum(self.index.label_weights, 0.1))

    @cached_property
    def _strengths(self) -> dict[int, NDArray[np.float32]]:
        rows: dict[int, NDArray[np.float32]] = {}
        for bridge in self.bridges:
            row = bridge.strength * np.minimum.reduce([self.index.strengths(term) for term in bridge.terms])
            for place in bridge.places:
                rows[place] = np.maximum(rows[place], row) if place in rows else row
        return rows

    def _shortlist(self, phrase: frozenset[int]) -> list[Target]:
        rows = self._strengths
        own = [self.weights[place] * row for place, row in rows.items() if place in phrase]
        if not own:
            return []
        other = sum(self.weights[place] * row for place, row in rows.items() if place not in phrase)
        recall = np.sum(own, axis=0) / sum(self.weights[place] for place in phrase)
        scores = (recall + 0.4 * self._label_said + 0.1 * other) * (recall > 0)
        order = np.argsort(-scores, kind="stable")
        best = [*order[order < self.index.named][: SHORTLIST // 2], *order[order >= self.index.named][:SHORTLIST]]
        return [self.index.targets[number] for number in best if scores[number] > 0]

    def _is_named(self, match: Match) -> bool:
        """A line's name is a set phrase: a part of it names nothing, and nor do its words strewn about."""
        label = match.target.label - LIGHT or match.target.label
        tokens = self.question.tokens
        spoken = [
            place for place, token in enumerate(tokens) if token.kind == "word" and token.text.lower() not in STOP_WORDS
        ]
        for start in range(len(spoken)):
            window = set(spoken[start : start + len(label) + 1])
            near = (
                b.terms
                for b in self.bridges
                if b.terms <= match.target.label
                and b.strength > 0.55
                and window & set(b.places)
                and self._can_name(b, label)
            )
            if label <= frozenset[str]().union(*near):
                return not match.unsaid_terms - LIGHT
        return False

    def _can_name(self, bridge: Bridge, label: Terms) -> bool:
        """A passing verb such as "spend" may stand for a whole name, but cannot complete one."""
        return bridge.strength == 1 or label <= bridge.terms or not self.question.content.isdisjoint(bridge.places)

    def _reach(self, target: Target) -> _Reach:
        name = target.label | target.path | target.qualifier
        everything = name | target.heading | target.context
        bridges = [bridge for bridge in self.bridges if bridge.terms <= everything]
        if "for sale" in target.text.lower():  # which has nothing to do with sales
            bridges = [b for b in bridges if b.terms != _SALES or b.places[0] not in self.question.line_names]
        explained: dict[int, float] = {}
        for bridge in bridges:
            field = next((s for f, s in _FIELDS if bridge.terms <= getattr(target, f)), None)
            field = field or (0.8 if bridge.terms <= name else 0.3)
            for place in bridge.places:
                explained[place] = max(explained.get(place, 0), field * bridge.strength)
        return _Reach(bridges, explained, bool(target.label) and f" {' '.join(terms(target.text))} " in self._spoken)

    def _match(self, target: Target, phrase: frozenset[int], total: float, similarity: float) -> Match:
        if target not in self._reached:
            self._reached[target] = self._reach(target)
        bridges, explained, is_verbatim = self._reached[target]
        said: dict[str, float] = {}
        for bridge in bridges:
            strength = min(1, bridge.strength + 0.1) * (0.6 if phrase.isdisjoint(bridge.places) else 1)
            for term in bridge.terms:
                said[term] = max(said.get(term, 0), strength)

        def unsaid_of(terms: Terms) -> float:
            return sum([self._term_weight(term) * (1 - said.get(term, 0)) for term in terms]) if terms else 0

        recall = sum([self.weights[place] * part for place, part in explained.items() if place in phrase]) / total
        other = sum(self.weights[place] * part for place, part in explained.items() if place not in phrase)
        precision = 1 - unsaid_of(target.label) / sum(map(self._term_weight, target.label)) if target.label else 0
        unsaid = unsaid_of(target.qualifier - target.label) + unsaid_of(target.path - target.label) / 3
        fact = target.fact
        standing = 0.12 * (precision > 0.85) if fact is None else -0.05 * (fact.origin != "table")
        standing -= 0.15 * bool(fact and "change" in fact.qualifier and not self._is_of_change)
        score = recall + 0.45 * precision - 0.15 * min(unsaid, 2) + 0.2 * similarity + 0.06 * min(other, 3) + standing
        left = frozenset(term for term in target.label | target.qualifier if said.get(term, 0) < 0.65)
        return Match(target, explained, recall, precision, unsaid, left, is_verbatim, score)

    @cached_property
    def _is_of_change(self) -> bool:
        return bool(self.question.cued("rise", "fall", "change", "growth", "yearly", "sequential", "versus", "points"))

    @cached_property
    def _spoken(self) -> str:
        return f" {' '.join(terms(' '.join(token.text for token in self.question.tokens)))} "

    def _weight(self, place: int) -> float:
        token = self.question.tokens[place]
        if token.instructs:
            return 0
        if place not in self.question.content:
            is_bridged = any(place in bridge.places for bridge in self.bridges)
            return 0.1 if is_bridged and token.text.lower() not in STOP_WORDS and not token.aside else 0
        weights = [self.index.weight(token.stem)] if self.index.holds(token.stem) else []
        weights = weights or [max(map(self.index.weight, b.terms)) for b in self.bridges if place in b.places]
        return min(weights, default=0.6) * (
            0.35 if token.inherited or (token.aside and not self.question.is_defining(place)) else 1
        )

    def _bridges(self) -> Iterator[Bridge]:
        tokens = self.question.tokens
        stems = [token.stem for token in tokens]
        for places, alternatives in phrases_in(stems, MEANINGS):
            if tokens[places.start].instructs:
                continue
            yield from (
                Bridge(tuple(places), alternative, _SYNONYM) for alternative in sorted(alternatives, key=sorted)
            )
        for place, token in enumerate(tokens):
            if token.when and (clue := token.when.clue).year and clue == Clue(clue.year, clue.month):
                yield Bridge((place,), terms_of(f"{month_name[clue.month or 0]} {clue.year}"))
            if token.kind not in ("word", "number") or token.text.lower() in STOP_WORDS or token.instructs:
                continue
            yield Bridge((place,), frozenset([token.stem]))
            if place + 1 < len(tokens) and tokens[place + 1].kind == "word":
                yield Bridge(
                    (place, place + 1), frozenset([stem("".join(words(token.text + " " + tokens[place + 1].text)))])
                )
            if place in self.question.content and token.kind == "word" and not token.is_coined:
                yield from self._abbreviations(place)
                if place not in self.glossed:
                    yield from self._guesses(place)
        for short, long in self.index.abbreviations.items():
            if long <= set(stems):
                yield Bridge(tuple(p for p, each in enumerate(stems) if each in long), frozenset([short]))

    def _abbreviations(self, place: int) -> Iterator[Bridge]:
        token = self.question.tokens[place]
        if long := self.index.abbreviations.get(token.stem):
            yield Bridge((place,), long)
            yield Bridge((place,), long - terms_of(self.index.books.company or "") or long)
        elif token.text.isupper() and not self.index.label_counts[token.stem] and place not in self.glossed:
            letters = token.text.lower().replace("&", "")
            spelled = self.index.initials.get("&" + letters if "&" in token.text else letters, ())
            yield from (Bridge((place,), long, _TYPO) for long in sorted(spelled, key=sorted))

    def _guesses(self, place: int) -> Iterator[Bridge]:
        """A word that no row has may be misspelt, cut short, or close in meaning to one that some row has."""
        token = self.question.tokens[place]
        word = token.text.lower()
        if self.index.label_counts[token.stem] or len(word) < 4:
            return
        spelled, vectors = self.index.label_words
        if not self.index.is_printed(word) or not self.index.holds(token.stem):
            alike = [other for other in spelled if other[0] == word[0]]
            near = difflib.get_close_matches(word, alike, n=1, cutoff=0.84) + [o for o in alike if o.startswith(word)]
            yield from (Bridge((place,), frozenset([stem(other)]), _TYPO) for other in near[:3])
        if place and token.text.istitle():
            return  # a name has no near synonym, only look-alikes
        similarities = vectors @ static_vectors().embed([word])[0]
        for number in np.argsort(-similarities)[:4]:
            if similarities[number] > _ALIKE and not (token.text.istitle() and word.startswith(spelled[number])):
                yield Bridge((place,), frozenset([stem(spelled[number])]), 0.8 * float(similarities[number]))

"""A question and its operands as arrays: what each token and each operand is like."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tieout.core.quantity import currency_of
from tieout.models.vectors import text_vector
from tieout.plan.excerpt.matching import CHANNEL, CHANNELS, match
from tieout.plan.excerpt.operands import FIELDS, KINDS, MOST_EARLIER, Operand, Step, Terms, printed
from tieout.plan.excerpt.relations import Relations
from tieout.plan.excerpt.shapes import LOOKUP, SHAPES
from tieout.plan.excerpt.wording import Question, tokens, word_class, year_of

Floats = NDArray[np.float32]

_NAMING = [CHANNEL[name] for name in CHANNELS if name not in ("context", "year before")]
_COMPARED = [CHANNEL[name] for name in ("label", "phrase", "column", "before", "whole label")]
LABEL_WORDS = 6


class Scene:
    def __init__(self, question: Question, operands: Sequence[Operand], steps: Sequence[Step | None]) -> None:
        self.question, self.operands, self.steps = question, operands, steps
        self.match = match(question, operands)  # (channel, operand, token)
        self.named: Floats = self.match[_NAMING].max(axis=0)  # (operand, token)
        self.rarity: Floats = 1 / np.sqrt(1 + self.named.sum(axis=0))  # of each token
        self.relations = Relations(operands, self.named)
        self.token_traits = self._token_traits()
        self.traits: Floats = np.hstack([self._own_traits(), self._likeness(), self._history()], dtype=np.float32)
        self.last_shape = SHAPES.index(steps[-1].shape) if steps and steps[-1] else len(SHAPES)

    def words(self) -> list[str]:
        return [word_class(token) for token in self.question.tokens]

    def label_words(self) -> list[list[str]]:
        """A few words of each operand, which tell a total, an opening balance or a change whatever is asked."""
        return [_own_words(operand) for operand in self.operands]

    def _token_traits(self) -> Floats:
        question = self.question
        ages = np.minimum(question.ages, MOST_EARLIER)[:, None] == np.arange(MOST_EARLIER + 1)
        years = np.array([year_of(token) for token in question.tokens])
        first, last = (question.years[0], question.years[-1]) if question.years else (-1, -1)
        rarity = self.named.max(axis=0) * self.rarity
        return np.column_stack([ages, years == first, years == last, rarity, self.match.max(axis=1).T]).astype("f")

    def _own_traits(self) -> Floats:
        years = self.question.years
        latest = max((year for operand in self.operands if operand.kind == "cell" for year in operand.years), default=0)
        return np.array([(*_nature(operand), *_timing(operand, years, latest)) for operand in self.operands], "f")

    def _likeness(self) -> Floats:
        """How much of each operand's own wording is in the question, and how that compares with the best."""
        question = self.question
        asked = set(question.stems).union(*(wording for _, wording in question.synonyms))
        last = set(question.stems[-len(question.latest) :])
        meaning = text_vector(" ".join(question.latest))
        described = [[operand.terms.get(name, {}) for name in FIELDS[:3]] for operand in self.operands]
        shares = np.array([[_share(terms, said) for terms in row for said in (asked, last)] for row in described])
        labels = np.array([text_vector(operand.facts[0].label if operand.label else "") for operand in self.operands])
        matched = (self.match[_COMPARED] @ self.rarity).T
        totals = np.column_stack([shares, labels @ meaning, self.named @ self.rarity, matched])
        return np.hstack([totals, totals - totals.max(axis=0), shares == 1], dtype=np.float32)

    def _history(self) -> Floats:
        """How each operand was used in each recent turn, and whether it is in line with those that were."""
        traits = np.zeros((len(self.operands), MOST_EARLIER, 7), np.float32)
        places = {}
        for place, operand in enumerate(self.operands):
            if operand.age:
                traits[place, operand.age - 1, 0] = 1
            elif len(operand.facts) == 1:
                places[operand.facts[0].id] = place
        for back, step in enumerate(reversed(self.steps[-MOST_EARLIER:])):
            for order, fact in enumerate(step.facts if step else ()):
                if step and fact.id in places:
                    traits[places[fact.id], back, 1 if step.shape == LOOKUP else 2 + bool(order)] = 1
                    traits[:, back, 4:] = np.maximum(traits[:, back, 4:], self.relations.in_line(places[fact.id]))
        return traits.reshape(len(self.operands), -1)


def _own_words(operand: Operand) -> list[str]:
    if not operand.facts or operand.kind in ("earlier", "column"):
        return []
    if operand.kind in ("text", "list"):
        near = [*list(operand.terms["before"])[-3:], *list(operand.terms["after"])[-3:]]
        return [word_class(term) for term in near]
    fact = operand.facts[0]
    return [word_class(token) for token in (*tokens(fact.qualifier)[:2], *tokens(fact.label))][:LABEL_WORDS]


def _share(terms: Terms, asked: set[str]) -> float:
    return len(terms.keys() & asked) / len(terms) if terms else 0.0


@lru_cache(maxsize=256)  # each turn of a conversation meets the same operands
def _nature(operand: Operand) -> tuple[float, ...]:
    currency = currency_of(operand.unit)
    digits = abs(printed(operand.facts[0])) if len(operand.facts) == 1 else abs(operand.value)
    return (
        *(operand.kind == kind for kind in KINDS),
        *(operand.unit == unit for unit in (None, "percent", "shares", "count", "years", "ratio")),
        bool(currency) and operand.unit == currency,
        bool(currency) and operand.unit != currency,
        *(operand.value < 0, operand.value == 0, digits == 100, digits % 1 > 0, digits <= 12),
        math.log10(1 + digits) / 4,
        math.log10(1 + abs(operand.value)) / 8,
        any(fact.scale for fact in operand.facts),
        *(len(operand.facts) == size for size in (2, 3, 4, 5)),
        len(operand.facts) > 5,
        *(operand.total, operand.across, operand.dated),
        bool(operand.facts and year_of(operand.facts[0].text)),
        min(len(operand.label), 12) / 6,
        *operand.standing,
    )


def _timing(operand: Operand, asked: Sequence[int], latest: int) -> tuple[float, ...]:
    if not operand.years:
        return (0.0,) * 11
    first, last = min(operand.years), max(operand.years)
    age = tuple(latest - last == back for back in range(3))
    if not asked:
        return (1.0, *age, 1.0, *(0.0,) * 6)
    within = asked[0] <= first and last <= asked[-1]
    ends = (first == asked[0], last == asked[-1], last == asked[0] - 1, first > asked[-1])
    return (1.0, *age, 0.0, operand.years <= set(asked), within, *ends)

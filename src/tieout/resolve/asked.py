"""A leaf's phrases against one catalog, and the candidates that they draw from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, partial
from itertools import pairwise

import numpy as np

from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.periods import find_whens
from tieout.models.vectors import text_vector
from tieout.models.words import stem, words
from tieout.program.definitions import find
from tieout.program.execute import Result
from tieout.resolve.catalog import Catalog, spellings
from tieout.resolve.likeness import Array, Glossary, Phrase
from tieout.resolve.measure import Measure, Wanted
from tieout.resolve.timing import Timing

# How much a word counts in each field, for the shortlist.
_FIELD_WORTH = np.array([1, 0.9, 0.9, 0.9, 0.65, 0.45], np.float32)[:, None]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A wording that has a figure for one reading of the period."""

    number: int
    measure: Measure
    span: Span
    result: Result
    reading: int  # which of the period's
    looseness: int

    @property
    def fact(self) -> Fact:
        return next(iter(self.result.facts.values()))

    @property
    def value(self) -> float:
        return float(getattr(self.result.value, "value", 0))


class Asked:
    def __init__(self, wanted: Wanted, timing: Timing, catalog: Catalog, glossary: Glossary) -> None:
        self.wanted, self.timing, self.catalog, self.senses = wanted, timing, catalog, wanted.senses
        latest = catalog.books.latest
        years = {when.clue.year for when in timing.whens if when.clue.year}
        self.is_ahead = bool(latest and years and timing.lasts[0].last > latest.last)
        # A year to come may be one of a row's own words, as in a table of debt by the year in which it is due.
        what, due = wanted.what, " ".join(map(str, years)) if self.is_ahead else ""
        for start, end, when in find_whens(what)[-1:]:
            if latest and when.clue.year and Span.of(when.clue.year).last > latest.last:
                what, due = f"{what[:start]}{what[end:]}", str(when.clue.year)
        texts = what, " ".join(wanted.owners), "" if wanted.is_plain else " ".join(wanted.bases), wanted.without, due
        self.phrase = cache(partial(Phrase, catalog=catalog, glossary=glossary))
        self.what, self.owner, self.basis, self.without, self.due = map(self.phrase, texts)
        self.phrases = [each for each in (self.what, self.owner, self.basis, self.due) if each.terms]
        self.name = find(wanted.what, catalog.metrics)  # of the line or metric that its words are
        self.vector = text_vector(" ".join((*wanted.owners, *wanted.bases, wanted.what)))
        self.pairs = {pair for each in self.phrases for pair in pairwise(each.terms)}
        self.accounts_for, self.unsaid = cache(self._accounts_for), cache(self._unsaid)

    @cached_property
    def other_words(self) -> set[str]:
        """Those of the question that are in no phrase."""
        said = {*self.what.terms, *self.owner.terms, *self.basis.terms}
        return {word for word in words(self.wanted.text) if word.isalpha() and stem(word) not in said}

    @cached_property
    def names_a_stranger(self) -> bool:
        """Whether its owner is a proper name that no figure has, and so is not the whole company."""
        is_proper = any(each[:1].isupper() and each[1:2].islower() for each in self.wanted.owners)
        return is_proper and not any(map(self.catalog.is_printed, self.owner.terms))

    @cached_property
    def promise(self) -> Array:
        """A first score of every wording."""
        if not self.phrases:
            return np.zeros(len(self.catalog.wordings), np.float32)
        weights = np.concatenate([each.weights * (0.5 if each is self.basis else 1) for each in self.phrases])
        found = np.concatenate([each.found for each in self.phrases])
        recall = weights @ (found * _FIELD_WORTH).max(axis=1) / weights.sum()
        precision = np.minimum(1, weights @ found[:, 0] / np.maximum(self.catalog.label_weights, 0.3))
        return np.asarray(recall + 0.35 * precision, np.float32)

    def _accounts_for(self, text: str) -> list[float]:
        """How well any of its phrases accounts for each term of a text."""
        said = (each.accounts_for(text) for each in self.phrases or [self.what])
        return list(map(max, zip(*said, strict=True)))

    def _unsaid(self, text: str) -> tuple[float, float, float]:
        """The share of a text that it accounts for, the weight of the rest, and that of the weightiest term there."""
        weights = list(map(self.catalog.weight, spellings(text)))
        unsaid = [weight * (1 - said) for weight, said in zip(weights, self.accounts_for(text), strict=True)]
        return 1 - sum(unsaid) / sum(weights) if weights else -1, sum(unsaid), max(unsaid, default=0)


def unit_kind(result: Result) -> str | None:
    unit: str | None = getattr(result.value, "unit", None)
    return "money" if unit and unit == currency_of(unit) else "per_share" if "/" in (unit or "") else unit


def figure_groups(candidates: Sequence[Candidate]) -> list[int]:
    """For each, the place of the first that gives the same figure."""
    groups: list[int] = []
    for place, each in enumerate(candidates):
        near = (first for first in groups if abs(abs(candidates[first].value) - abs(each.value)) <= abs(each.value) / 8)
        groups.append(next((first for first in near if is_same_figure(candidates[first].result, each.result)), place))
    return groups


def is_same_figure(first: Result, second: Result) -> bool:
    """Whether two results are of one size, as far as their printed digits go."""
    one, other = first.value, second.value
    if not (isinstance(one, Quantity) and isinstance(other, Quantity)):
        return one == other
    if not (one.value and other.value):
        return one == other and first.facts.keys() == second.facts.keys()
    gap = abs(abs(one.value) - abs(other.value))
    if one.unit != other.unit:  # a sentence seldom repeats "per share", or what is counted
        return not gap and currency_of(one.unit) == currency_of(other.unit) and "percent" not in (one.unit, other.unit)
    return gap <= min(max(last_digit(first), last_digit(second)) / 2, abs(one.value) / 20)


def last_digit(result: Result) -> Decimal:
    """Nothing for a figure that is worked out."""
    return next(iter(result.facts.values())).last_digit if len(result.facts) == 1 else Decimal(0)

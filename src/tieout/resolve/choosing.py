"""Which printed set a noun and a leaf mean together, as in "sales" of each "region"."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property
from math import log
from statistics import fmean

import numpy as np

from tieout.books.item import Item
from tieout.core.caching import cached_on_first
from tieout.core.fact import Owner, OwnerKind
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import currency_of
from tieout.models import WEIGHTS
from tieout.models.vectors import text_vector
from tieout.models.words import words
from tieout.program.bound import Bound
from tieout.resolve.catalog import OWN_FIELDS, Catalog, spellings
from tieout.resolve.figures import Figure
from tieout.resolve.likeness import Phrase, shipped_glossary
from tieout.resolve.measure import Measure, Wanted
from tieout.resolve.resolver import Resolver
from tieout.resolve.sets import PrintedSet, sets_across, sets_in
from tieout.resolve.signs import may_be_either_way, speaks_of_profit
from tieout.resolve.timing import Timing, figure_at
from tieout.resolve.titles import cased, is_a_noun, with_owner

SET_WEIGHTS = WEIGHTS / "sets.json"
NONE = "none"  # the weight of there being no such set
MOST_TABLES, MOST_READINGS, UNLIKELY, MOSTLY = 24, 2, 0.02, 0.7
LONGEST_CAPTION = 200
_KINDS: dict[OwnerKind, str] = {
    "segment": "segment division business unit arm part",
    "place": "region geography geographic country market state territory",
    "product": "product brand service drug franchise",
    "instrument": "note bond loan debenture tranche",
}
_SIZES = "two three four five six seven eight nine ten eleven twelve".split()
_A_YEAR = re.compile(r"\b20\d\d\b")
_A_PERIOD = re.compile(r"(?:(?:fiscal|years?|end\w+|due|in|\w+ \d\d?,?) )*20\d\d(?: \(.*)?", re.IGNORECASE)
_ANY_KIND = re.compile(
    r"\b(?:lines?|categor(?:y|ies)|types?|items?|class(?:es)?|components?|sources?|kinds?|main|major|of)\b",
    re.IGNORECASE,
)
Features = dict[str, float]


@dataclass(frozen=True, eq=False)
class Match:
    """A printed set, for one reading of the period."""

    printed: PrintedSet
    rows: Mapping[str, Item]
    span: Span
    features: Features
    title: str  # of what its members measure
    probability: float = 0

    def measure(self, name: str, catalog: Catalog) -> Measure:
        """Costs that are all in brackets are positive, and a loss among profits stays negative."""
        facts, row = self.printed.facts, self.rows[name]
        is_move = facts[0].form == "change"
        is_signed = is_move or may_be_either_way(" ".join((self.title, *self.printed.shared_words[:1])))
        is_cost = all(fact.value <= 0 for fact in facts) and not is_signed
        template, is_due = "abs({})" if is_cost else "{}", is_of_years(self.printed)

        def bind(span: Span) -> Bound | None:
            if is_due:  # its year is its name, and it is as of the table's date
                return Bound.of(template, Bound(self.printed.members[name].id)) if span == self.span else None
            found = figure_at(row, span, catalog.books)
            return found and Bound.of(template, found[0])

        kinds = (owner.kind for owner in self.printed.members[name].owner if owner.name in name)
        title = with_owner(self.title, Owner(next(kinds, "class"), name)) if self.title else name
        return Measure(title, bind, is_move=is_move)


@cache
def shipped_weights() -> Mapping[str, float]:
    weights: Mapping[str, float] = json.loads(SET_WEIGHTS.read_text("utf-8"))
    return weights


@cached_on_first(8)
def matches_of(resolver: Resolver, noun: str, wanted: Wanted, timing: Timing) -> list[Match]:
    """The likeliest first. A leaf with no words of its own measures the noun itself, or else its revenue."""
    found, weights = list(_Sought(noun, wanted, timing, resolver).matches()), shipped_weights()
    odds = np.exp([sum(weights.get(name, 0) * value for name, value in each.features.items()) for each in found])
    chances = (odds / (np.exp(weights[NONE]) + odds.sum())).tolist()
    rated = (replace(each, probability=chance) for each, chance in zip(found, chances, strict=True))
    return sorted(rated, key=lambda each: -each.probability)


def is_of_years(printed: PrintedSet) -> bool:
    return sum(bool(_A_PERIOD.fullmatch(name)) for name in printed.members) > len(printed.members) / 2


class _Tables:
    """A catalog's tables. Their sets are only worked out when they are asked for."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.books = catalog, catalog.books
        self.numbers = {fact.id: n for n, each in enumerate(catalog.wordings) if each.row for fact in each.row.facts}
        self.facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in self.books.facts.values():
            if fact.origin == "table" and fact.id in self.numbers:
                self.facts[fact.source].append(fact)
        self.at, self.sets, self.across = cache(self._at), cache(self._sets), cache(self._across)

    def _at(self, last: int) -> dict[str, list[Fact]]:
        """By table, the facts of periods that end with a quarter."""
        found = {source: [f for f in facts if self._last(f) == last] for source, facts in self.facts.items()}
        return {source: facts for source, facts in found.items() if len(facts) > 1}

    def _sets(self, source: str, last: int) -> list[PrintedSet]:
        return sets_in(self.facts[source], lambda fact: self._last(fact) == last)

    def _across(self, last: int) -> list[PrintedSet]:
        return list(sets_across([fact for facts in self.at(last).values() for fact in facts], self.books.tables))

    def _last(self, fact: Fact) -> int | None:
        """What has no date, or falls due later, is as of its report."""
        report = self.books.reports.get(fact.document)
        span = self.books.span_of(fact) or (self.books.calendar.nearest_quarter_end(fact.end) if fact.end else report)
        return min(each.last for each in (span, report or span)) if span else 0


@cached_on_first()
def _tables_of(catalog: Catalog) -> _Tables:
    return _Tables(catalog)


class _Sought:
    def __init__(self, noun: str, wanted: Wanted, timing: Timing, resolver: Resolver) -> None:
        telling = " ".join(_ANY_KIND.sub(" ", noun).split())
        self.kinds = {kind: _likeness(telling, names) for kind, names in _KINDS.items()}
        self.names_a_measure = bool(wanted.what) or max(self.kinds.values()) == 1  # and each "expense line" does not
        if not self.names_a_measure:
            wanted, self.kinds = replace(wanted, what=telling), dict.fromkeys(_KINDS, 0.0)
        self.wanted, self.timing, self.resolver = wanted, timing, resolver
        self.catalog, self.tables = resolver.catalog, _tables_of(resolver.catalog)
        texts = telling or noun, wanted.what, " ".join(wanted.owners), " ".join(wanted.bases)
        self.noun, self.what, self.owner, self.basis = (Phrase(t, self.catalog, shipped_glossary()) for t in texts)
        self.sizes = {size for size, word in enumerate(_SIZES, 2) if word in words(wanted.text)}
        self.is_of_years = bool(_A_YEAR.search(noun)) or "year" in spellings(noun)
        self.alone = self._alone(replace(wanted, move=None)) if wanted.what else []
        self.usual = "operating income" if speaks_of_profit(wanted.what) else "revenue"  # where the leaf is vague
        self.wholes, self.usuals = _sizes(self.alone), _sizes(self._alone(Wanted(self.usual)))
        rates = sum(each.probability for each in self.alone if each.unit in ("percent", "ratio"))
        self.wants_a_rate = rates > MOSTLY or "margin" in spellings(wanted.what)
        # How far the leaf's words leave the measure unsaid, as "sells" and "fastest-growing" do.
        self.vagueness = 1 - sum(each.probability for each in self.alone)

    def matches(self) -> Iterator[Match]:
        for reading, span in enumerate(self.timing.lasts[:MOST_READINGS]):
            tables = self.tables.at(span.last)
            likely = sorted(tables, key=lambda source: -self._table_promise(tables[source]))[:MOST_TABLES]
            found = [each for source in likely for each in self.tables.sets(source, span.last)]
            found += [each for each in self.tables.across(span.last) if any(f.source in likely for f in each.facts)]
            seen = set()
            for printed in found:
                numbers = [self.tables.numbers[fact.id] for fact in printed.facts]
                pairs = zip(printed.members, numbers, strict=True)
                rows = {name: row for name, number in pairs if (row := self.catalog.wordings[number].row)}
                if (key := tuple(numbers)) not in seen and self._fits(printed, rows, span):
                    seen.add(key)
                    features = {"reading": reading, **dict(self._features(printed, numbers))}
                    if self._is_narrowed(printed, features):
                        yield Match(printed, rows, span, features, self._title(printed))

    def _is_narrowed(self, printed: PrintedSet, features: Features) -> bool:
        """An owner or a basis that is asked for is never traded against the other words."""
        is_on_basis = (
            self.wanted.departures <= set(printed.facts[0].basis) or features.get("basis_not_in_headed", 0) < 0.5
        )
        return is_on_basis and features.get("owner_not_in_headed", 0) < 0.5

    def _fits(self, printed: PrintedSet, rows: Mapping[str, Item], span: Span) -> bool:
        first, bases = printed.facts[0], self.wanted.senses
        return (
            self.is_of_years == is_of_years(printed)
            and not (self.wants_a_rate and (first.unit not in ("percent", "ratio", None) or first.form == "change"))
            and len(set(rows.values())) == len(rows)
            and ("guidance" in bases or "guidance" not in first.basis or self.is_of_years)
            and (self.is_of_years or all(figure_at(row, span, self.catalog.books) for row in rows.values()))
        )

    def _alone(self, wanted: Wanted) -> list[Figure]:
        """What a leaf may be by itself, which is often the total of its set."""
        found = self.resolver.resolve(wanted, self.timing)
        return [Figure(e.measure, e.span, e.probability, self.catalog.books) for e in found if e.probability > UNLIKELY]

    @cached_property
    def _promise(self) -> list[float]:
        phrases = (each for each in (self.what, self.noun, self.owner, self.basis) if each.terms)
        found = [each.coverage(each.found[:, : OWN_FIELDS + 1].max(axis=1)) for each in phrases]
        return list(sum(found, np.zeros(len(self.catalog.wordings), np.float32)).tolist())

    def _table_promise(self, facts: Sequence[Fact]) -> float:
        sizes = {abs(fact.value) for fact in facts}
        owners = {owner for fact in facts for owner in fact.owner}
        return (
            max(self._promise[self.tables.numbers[fact.id]] for fact in facts)
            + max((chance for size, chance in self.wholes.items() if size in sizes), default=0)
            + self.vagueness * max((chance for size, chance in self.usuals.items() if size in sizes), default=0)
            + max((self.kinds.get(owner.kind, 0) for owner in owners), default=0) / 2
        )

    def _features(self, printed: PrintedSet, numbers: Sequence[int]) -> Iterator[tuple[str, float]]:
        said = dict(self._words(printed, numbers))
        yield from said.items()
        facts, names, first = printed.facts, list(printed.members), printed.facts[0]
        total = abs(printed.total.value if printed.total else sum((fact.value for fact in facts), Decimal(0)))
        beside = {abs(fact.value) for fact in printed.beside} - {abs(fact.value) for fact in facts}
        for name, wholes, worth in (("whole", self.wholes, 1), ("usual", self.usuals, self.vagueness)):
            near = (chance for size, chance in wholes.items() if abs(size - total) <= size / 12)
            yield f"near_{name}", worth * max(near, default=0)
            yield f"is_{name}", worth * wholes.get(total, 0)
            yield f"beside_{name}", worth * max((wholes[size] for size in beside & wholes.keys()), default=0)
        is_usual = any(abs(size - total) <= size / 12 or size in beside for size in self.usuals)
        yield "not_borne_out", said.get("what_not_in_headed", 1) * (not is_usual)
        rest = sum(abs(printed.members[name].value) for name in printed.remainders)
        yield "not_named", float(rest / (sum(abs(fact.value) for fact in facts) or 1))
        yield "unit_differs", sum(e.probability for e in self.alone if e.unit != first.unit and first.form != "change")
        yield "of_subtotals" if self.names_a_measure else "subtotals_for_rows", len(printed.subtotals) / len(facts)
        yield "holds_whole", max(self.wholes.get(abs(fact.value), 0) for fact in facts)
        common = set.intersection(*(set(fact.owner) for fact in facts))
        own = [{owner.kind for owner in fact.owner if owner not in common} for fact in facts]
        fits = [max((self.kinds.get(kind, 0) for kind in kinds), default=0) for kinds in own]
        yield "of_the_kind", fmean(fits)
        yield "not_of_the_kind", max(self.kinds.values()) - fmean(fits)
        yield "are_parts", max(self.kinds.values()) * fmean(map(bool, own))
        yield "places_unasked", (max(self.kinds.values()) - self.kinds["place"]) * fmean(e == {"place"} for e in own)
        yield "are_segments", self.kinds["segment"] * fmean(name in self.catalog.books.names for name in names)
        yield "are_lines", max(self.kinds.values()) * fmean(bool(fact.line) for fact in facts)
        yield "like_noun", fmean(float(text_vector(name) @ text_vector(self.noun.text)) for name in names)
        yield "owner_unsaid", max((1 - self._said(owner.name) for owner in common), default=0)
        yield "basis_unsaid", bool(set(first.basis) - self.wanted.senses - {"continuing", "with_minorities"})
        yield "size", log(len(names))
        yield "is_a_pair", len(names) == 2
        yield "size_fits", (len(names) in self.sizes) - 0.5 if self.sizes else 0
        yield "foots", printed.total is not None
        yield "is_nested", printed.is_nested
        yield f"by_{printed.layout}", 1
        yield "is_money", self.vagueness * (first.unit == currency_of(first.unit))
        yield "move_unasked" if self.wanted.move is None else "move_asked", first.form == "change"
        yield "is_a_share", first.form == "share"
        yield "in_a_statement", self.catalog.books.tables[first.source].statement is not None

    def _words(self, printed: PrintedSet, numbers: Sequence[int]) -> Iterator[tuple[str, float]]:
        """A word counts where all the members have it, or their total does."""
        total = [self.tables.numbers[printed.total.id]] if printed.total else []
        for name in ("what", "noun", "owner", "basis"):
            phrase: Phrase = getattr(self, name)
            for depth, size in (("own", OWN_FIELDS), ("headed", OWN_FIELDS + 1), ("all", OWN_FIELDS + 2)):
                if phrase.terms:
                    found = phrase.found[:, :size, [*numbers, *total]].max(axis=1)
                    shared = np.maximum(found[:, : len(numbers)].min(axis=1), found[:, -1] * len(total))
                    lack = 1 - float(phrase.coverage(shared))
                    yield f"{name}_not_in_{depth}", lack
        table = self.catalog.books.tables[printed.facts[0].source]
        caption = " ".join((table.title, table.introduction[:LONGEST_CAPTION], *printed.shared_words))
        for name, phrase in (("what", self.what), ("noun", self.noun)):
            yield f"{name}_not_in_caption", 1 - phrase.found_in(caption) if phrase.terms else 0
        yield "noun_in_names", min(map(self.noun.found_in, printed.members))
        unsaid = [1 - self._said(each) for each in printed.shared_words[:3] if spellings(each)]
        yield "closest_unsaid", unsaid[0] * (1 - self.vagueness) if unsaid else 0
        yield "most_unsaid", max(unsaid, default=0)

    def _said(self, text: str) -> float:
        """The share of a text that the asker's words account for."""
        phrases = (self.noun, self.what, self.owner, self.basis)
        said = list(map(max, zip(*(each.accounts_for(text) for each in phrases), strict=True)))
        return fmean(said) if said else 1

    def _title(self, printed: PrintedSet) -> str:
        """The filing's words for the measure where the asker's bear them out, and else the asker's."""
        books, what = self.catalog.books, self.wanted.what
        if not self.names_a_measure:
            return ""  # each row is a measure of its own
        heading = books.tables[printed.facts[0].source].title
        titles = [each for each in (*printed.shared_words, heading) if 0 < len(each) < 60 and each[0].isalpha()]
        best = max(titles, key=lambda each: fmean(self.what.accounts_for(each) or [0]), default="")
        if fmean(self.what.accounts_for(best) or [0]) > 0.6 and len(spellings(best)) >= min(2, len(self.what.terms)):
            return cased(best, books)
        is_usual = not self.usuals.keys().isdisjoint(abs(fact.value) for fact in printed.beside)
        if is_usual and self.vagueness > 0.5 and printed.facts[0].unit != "percent":
            return self.usual
        return what if is_a_noun(what, books) else cased(next(iter(titles), ""), books)


def _sizes(figures: Sequence[Figure]) -> dict[Decimal, float]:
    return {abs(each.quantity.value): each.probability for each in reversed(figures) if each.quantity}


def _likeness(noun: str, names: str) -> float:
    """From 0 to 1, going by the noun's closest word."""
    if not spellings(noun).keys().isdisjoint(spellings(names)):
        return 1
    return max(0, min(1, 2 * float(text_vector(noun) @ text_vector(names)) - 0.4))

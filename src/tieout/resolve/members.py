"""Resolvers that give all the members of a range one measure."""

from collections.abc import Collection
from dataclasses import replace

from tieout.resolve.catalog import spellings
from tieout.resolve.choosing import Match, matches_of
from tieout.resolve.measure import Resolution, Wanted
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import Scope
from tieout.resolve.timing import Timing


def with_resolver(scope: Scope, old: Resolver, new: Resolver) -> Scope:
    return replace(scope, company_named=lambda name: new if (own := scope.company_named(name)) is old else own)


class OverPeriods(Resolver):
    """Settles what a leaf means in a range's last period, so that every period has the same measure."""

    def __init__(self, whole: Resolver, last: Timing) -> None:
        super().__init__(whole.catalog)
        self._whole, self._last = whole, last

    def _resolve(self, wanted: Wanted, timing: Timing) -> list[Resolution]:
        found, span = self._whole.resolve(wanted, self._last), timing.lasts[0]
        if found and found[0].measure.bind(span):
            return [replace(found[0], span=span)]
        return self._whole.resolve(wanted, timing)


class AmongParts(Resolver):
    """Gives each member of a set its figure from one table, so that no leaf is resolved for every row."""

    def __init__(self, whole: Resolver, noun: str, leaf: Wanted, match: Match, is_measured: bool) -> None:
        super().__init__(whole.catalog)
        self._whole, self._noun, self._leaf, self._match, self._is_measured = whole, noun, leaf, match, is_measured

    def _resolve(self, wanted: Wanted, timing: Timing) -> list[Resolution]:
        name = next((each for each in reversed(wanted.owners) if each in self._match.rows), None)
        if name is None:
            return self._whole.resolve(wanted, timing)
        if wanted.what.endswith(self._leaf.what) and wanted.bases == self._leaf.bases:
            own = self._of_member(replace(self._match, probability=1), name, timing)
            if own or not self._is_measured:  # another table may have the period that this one lacks
                return own if self._is_measured else []
        others = tuple(each for each in wanted.owners if each != name)
        found = matches_of(self._whole, self._noun, replace(wanted, owners=others), timing)
        alike = [(each, names) for each in found if (names := _namesakes(self._match.rows, each.rows))]
        if not alike:
            return []
        best, names = alike[0]
        size = abs(best.printed.members[names[name]].value)
        agreed = sum(e.probability for e, own in alike if abs(e.printed.members[own[name]].value) == size)
        possible = 1 - sum(each.probability for each in found) + sum(each.probability for each, _ in alike)
        return self._of_member(replace(best, probability=agreed / possible), names[name], timing)

    def _of_member(self, match: Match, name: str, timing: Timing) -> list[Resolution]:
        measure = match.measure(name, self.catalog)
        spans = [match.span] if match.span in timing.lasts else timing.lasts
        return [Resolution(measure, span, match.probability) for span in spans if measure.bind(span)][:1]


def _namesakes(ours: Collection[str], theirs: Collection[str]) -> dict[str, str] | None:
    """Each of our names as another table has it. None where it lacks one."""
    terms = {frozenset(spellings(name)): name for name in theirs}
    found = {name: terms.get(frozenset(spellings(name)), "") for name in ours}
    return found if all(found.values()) else None

"""What an `each` ranges over: the things that it lists, a range's periods, or a set that a table prints."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tieout.core.period import Span
from tieout.language.dating import completed
from tieout.language.periods import find_whens
from tieout.language.query import Query
from tieout.ledger.lines import LINES
from tieout.ledger.tables.statements import statement_named
from tieout.resolve.catalog import spellings
from tieout.resolve.choosing import UNLIKELY, Match, matches_of
from tieout.resolve.leaves import wanted_by
from tieout.resolve.measure import Wanted
from tieout.resolve.members import AmongParts, OverPeriods, with_resolver
from tieout.resolve.scope import Scope, UnresolvedError

MOST_SETS = 6
USUAL_YEARS = 3  # that a report prints
_MOVES = frozenset({"change", "growth", "up", "down"})
_ABROAD = re.compile(r"\b(?:overseas|abroad|foreign|international|(?:non|ex|outside(?: the)?)[- ]u\.?s\b)", re.I)
_HOME = re.compile(r"(?:the )?(?:u\.?s\.?a?|united states(?: of america)?|domestic)(?: \(.*)?", re.I)
_OF_PERIODS = re.compile(r"(?:(?:each |every |fiscal )*(year|quarter)s?\b(?: (?:of|in)\b)? ?)?(.*)", re.IGNORECASE)
_YEAR = re.compile(r"\b20\d\d\b")


@dataclass(frozen=True, slots=True)
class Range:
    """One way to spell out a query's `each` or `both`."""

    members: Mapping[str, tuple[Query, Scope]]  # the query for each, by its name
    chance: float = 1
    remainders: Collection[str] = ()  # such as "All other", which is in a breakdown but is no one thing


def ranges_of(node: Query, scope: Scope) -> Iterator[Range]:
    """A query with no `each` ranges over its periods."""
    if node.name == "both":
        yield Range({str(each): (each, scope) for each in node.operands})
        return
    held = ((leaf, key, leaf.operation(key)) for leaf in node.leaves for key in ("of", "co", "at"))
    named = ((leaf, "what", each) for leaf in node.leaves for each in leaf.operands)
    leaf, key, each = next((found for found in (*named, *held) if found[2]), (node, "at", None))
    if each is None:
        yield from _over_periods(node, None, scope)
    elif _is_a_list(each, key) and key == "at":
        bare, dated = node.replacing(each, None), replace(scope, when=" ".join((scope.when, *each.spans())))
        yield Range({name: (bare, replace(scope, when=dated.completed(name))) for name in _listed(each)})
    elif _is_a_list(each, key):
        yield Range({name: (node.replacing(each, name), scope) for name in _listed(each)})
    elif key == "at":
        yield from _over_periods(node, each, scope)
        yield from _over_a_schedule(node, leaf, each, scope)
    elif key != "co":
        yield from _over_a_set(node, leaf, each, scope)


def _is_a_list(each: Query, key: str) -> bool:
    """A noun may be in two pieces too, as in "the pieces of" its "debt"."""
    first, *others = each.spans()
    return bool(others) and (key != "what" or not first.endswith(" of"))


def _listed(each: Query) -> list[str]:
    """None, where what it leaves out is not one of them."""
    kept = [name for name in each.spans() if not any(_is_called(name, other) for other in each.spans("but"))]
    return [] if each.spans("but") and len(kept) == len(each.spans()) else kept


def _over_periods(node: Query, each: Query | None, scope: Scope) -> Iterator[Range]:
    said, own = each.words() if each else "", scope.within(next(iter(node.leaves), node))
    spans = _periods(said, own)
    if any(part.name in _MOVES for part in node.walk()) and re.search(r"\d\W+(?:to|and|thr\w+)\b|\d ?[-–]", said):
        spans = spans[1:]  # a move is from the range's first period, and not into it
    for words in each.spans("but") if each else ():
        kept = [span for span in spans if not _is_within(span, words, own)]
        spans = kept if len(kept) < len(spans) else []
    bare = node.replacing(each, None) if each else node
    if len(spans) > (0 if each else 1):
        last = replace(own, when="", span=spans[-1]).timing
        scope = with_resolver(scope, own.resolver, OverPeriods(own.resolver, last))
        yield Range({str(span): (bare, replace(scope, when="", span=span)) for span in spans})


def _is_within(span: Span, words: str, scope: Scope) -> bool:
    """Whether it is a period that some words name, or a part of one. A quarter with no year is that of every year."""
    named = replace(scope, when=completed(words, str(span.year)), back=0, span=None).timing.readings[0]
    return any(e.last - max(e.quarters, 1) <= span.last - max(span.quarters, 1) and span.last <= e.last for e in named)


def _periods(said: str, scope: Scope) -> Sequence[Span]:
    """Each "quarter" of a year is its four, and each "year" with no range is those that a report prints."""
    noun, rest = _OF_PERIODS.findall(said)[0]
    if f"between {rest}".lower() in scope.text.lower():
        rest = f"between {rest}"
    for when in (f"{rest} {scope.when}".strip(), rest or scope.when):
        try:
            spans = replace(scope, when=when).timing.readings[0]
        except UnresolvedError:
            continue
        if noun.lower() == "quarter" and spans[0].quarters != 1:
            return [Span(end, 1) for end in range(spans[0].last - spans[0].quarters + 1, spans[-1].last + 1)]
        if len(spans) > 1 or not said:
            return spans
        if noun and not rest:
            return [spans[0].earlier(4 * back) for back in reversed(range(USUAL_YEARS))]
    return ()


def _over_a_schedule(node: Query, leaf: Query, each: Query, scope: Scope) -> Iterator[Range]:
    """Years to come are the rows of a table, as of its own date."""
    latest = scope.books.latest
    years = [when.clue.year for _, _, when in find_whens(f"{each.words()} {scope.when}") if when.clue.year]
    ahead = [year for year in years if latest and year >= latest.year + (latest.quarter == 4)]
    if (years and not ahead and _YEAR.search(each.words())) or "quarter" in each.words().lower():
        return
    noun = replace(each, arguments=("year",))
    dated = replace(leaf, settings=tuple(("of", noun) if v == each else (k, v) for k, v in leaf.settings))
    as_of = scope if years and not ahead else replace(scope, when="")
    for found in _over_a_set(node.replacing(leaf, dated), dated, noun, as_of):
        due = {name: int(year[0]) for name in found.members if (year := _YEAR.search(name))}
        kept = [name for name in due if len(ahead) < 2 or min(ahead) <= due[name] <= max(ahead)]
        yield replace(found, members={name: found.members[name] for name in kept})


def _over_a_set(node: Query, leaf: Query, each: Query, scope: Scope) -> Iterator[Range]:
    own, noun = scope.within(leaf), each.words()
    moves = any(part.name in _MOVES for part in node.walk())
    wanted = wanted_by(leaf, scope.text, "growth" if moves else None)
    left_out = [*each.spans("but"), *leaf.spans("without"), *(["US"] if _ABROAD.search(noun) else [])]
    wanted = replace(wanted, without="")
    sought = replace(wanted, what=" ".join(span for span in leaf.spans() if not statement_named(span)))
    for match, is_measured in _likely_sets(noun, sought, own):
        names = [name for name in match.rows if not any(_is_called(name, other) for other in left_out)]
        if each.spans("but") and len(names) == len(match.rows):
            continue
        resolver = AmongParts(own.resolver, noun, replace(wanted, what=wanted.what or noun), match, is_measured)
        among = with_resolver(scope, own.resolver, resolver)
        members = {name: (_for_member(node, each, name), among) for name in names}
        yield Range(members, match.probability, match.printed.remainders)


def _likely_sets(noun: str, wanted: Wanted, scope: Scope) -> Iterator[tuple[Match, bool]]:
    """With whether each is of the leaf's own measure. A metric may be worked out for the parts that have revenue."""
    resolver, timing = scope.resolver, scope.timing
    found = matches_of(resolver, noun, wanted, timing)
    wholes = resolver.resolve(replace(wanted, move=None), timing) if wanted.what else []
    metric = sum(each.probability for each in wholes if each.measure.name and each.measure.name not in LINES)
    printed = [replace(each, probability=each.probability * (1 - metric / 2)) for each in found]
    yield from ((each, True) for each in printed[:MOST_SETS] if each.probability > UNLIKELY)
    if (rest := metric * (1 - sum(each.probability for each in printed))) > UNLIKELY:
        chances: dict[frozenset[str], Match] = {}
        for each in matches_of(resolver, noun, replace(wanted, what="revenue", bases=(), move=None), timing):
            first = chances.get(frozenset(each.rows), replace(each, probability=0))
            chances[frozenset(each.rows)] = replace(first, probability=first.probability + rest * each.probability)
        yield from ((each, False) for each in list(chances.values())[:2] if each.probability > UNLIKELY)


def _for_member(node: Query, each: Query, name: str) -> Query:
    """A member is the owner of its figure, even where the noun stands for the figure too."""
    for leaf in (leaf for leaf in node.leaves if each in leaf.arguments):
        node = node.replacing(leaf, Query("x", leaf.spans() or each.spans(), (*leaf.settings, ("of", name))))
    return node.replacing(each, name)


def _is_called(name: str, words: str) -> bool:
    if _HOME.fullmatch(words):
        return bool(_HOME.fullmatch(name))
    return bool(spellings(words)) and spellings(words).keys() <= spellings(name).keys()

"""Sets of rows that a question may range over: segments, regions, products, the years of a schedule."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache, partial
from itertools import accumulate, chain, islice

from tieout.core.ledger import Fact, Table
from tieout.core.period import Span
from tieout.language.lexicon import PLACES
from tieout.ledger.lines import LINES
from tieout.plan.index import NOTHING, Index, Target, terms_of
from tieout.plan.link import LIGHT, Match
from tieout.plan.measures import Measure, Measures, merged
from tieout.program.bound import Bound
from tieout.program.metrics import METRICS, Binding

SHORTLIST = 80
MOST_GROUPS = 16
MOST_MEMBERS = 40
_NO_MEMBER = re.compile(
    r"\b(total|subtotal|consolidated|corporate$|corporate and|eliminat|unallocated|reconcil|worldwide|change|percent)"
    r"|^less\b|^net\b|%",
    re.I,
)
_WHOLES = frozenset(
    {"revenue", "gross_profit", "operating_expenses", "operating_income", "pretax_income", "net_income"}
)
_ABROAD = ("overseas", "abroad")
HOME = re.compile(r"u\.?s\.?a?|united states( of america)?|domestic", re.I)
NOT_AT_HOME = re.compile(r"\b(?:non|ex|outside(?: of)? the)[- ](?:u\.?s\b|united states)", re.I)
_LOSS = re.compile("income|earnings|profit|change", re.I)
_TOTAL = re.compile(r"^(sub)?total (?=\w)", re.I)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SEGMENT, _REGION, _PRODUCT = (
    terms_of("segment"),
    terms_of("geographic region country"),
    terms_of("product category type"),
)
_ANY_PART = terms_of("component bucket stream class element")
_LINE_NAMES = frozenset(terms_of(alias) for line in LINES.values() for alias in line.aliases)
_SALES = terms_of("revenue sales turnover")


@dataclass(frozen=True, slots=True)
class Group:
    members: Mapping[str, Binding]
    measure: Measure  # what the members have in common


@dataclass(frozen=True, slots=True)
class Rows:
    members: Mapping[str, Target]
    common: Target


def groups_of(measures: Measures) -> list[Group]:
    """The likeliest few, each as it is printed and by any margin that the question names."""
    linker = measures.linker

    def overlap(rows: Rows) -> float:
        common = rows.common
        named = linker.explain(common.label | common.path | common.qualifier | common.heading)
        listed = linker.explain(NOTHING.union(*map(terms_of, rows.members)))
        return sum(linker.weights[place] for place in {*named, *listed}) + 0.3 * _is_sales(common)

    shortlist = sorted(sets_of(measures.index), key=overlap, reverse=True)[:SHORTLIST]
    matches = linker.matches([rows.common for rows in shortlist], range(len(measures.question.tokens)))
    groups = [_group(measures, match, rows.members) for match, rows in zip(matches, shortlist, strict=True)]
    best = sorted((group for group in groups if len(group.members) > 1), key=lambda group: -group.measure.score)
    margins = (
        m for m in linker.overall if m.target.name in METRICS and m.precision > 0.9 and "margin" in m.target.text
    )
    margin = next(margins, None)
    return best[:MOST_GROUPS] + [_by_metric(measures, group, margin) for group in best[:5] if margin]


@lru_cache(maxsize=16)
def sets_of(index: Index) -> list[Rows]:
    sets: dict[object, dict[str, Target]] = defaultdict(dict)
    for row in index.targets:
        facts = {fact.source: fact for fact in row.series.facts} if row.series else {}
        for source, fact in facts.items():
            for key, name in _memberships(fact, index.books.tables.get(source)):
                if name and not _NO_MEMBER.search(name) and fact.line not in _WHOLES:
                    sets[key, fact.unit].setdefault(name.rstrip(": "), row)
    parts = (_without_subtotals(rows) for rows in sets.values() if 1 < len(rows) <= MOST_MEMBERS)
    distinct = {tuple(rows.values()): rows for rows in parts if len(rows) > (2 if _is_a_list(rows) else 1)}
    return [Rows(rows, _in_common(rows)) for rows in distinct.values()]


def _is_a_list(rows: Mapping[str, Target]) -> bool:
    """Figures in a sentence, of which two are seldom two of a kind."""
    return any(row.fact and row.fact.origin != "table" for row in rows.values())


def _without_subtotals(rows: dict[str, Target]) -> dict[str, Target]:
    """A row that the rows before it, or after it, add up to is not one of them."""
    facts = [row.fact for row in rows.values() if row.fact]
    values = [fact.value for fact in facts]

    def is_sum(place: int) -> bool:
        runs = chain(
            islice(accumulate(reversed(values[:place])), 1, None), islice(accumulate(values[place + 1 :]), 1, None)
        )
        return abs(values[place]) > 50 * facts[place].last_digit and any(
            abs(run - values[place]) <= facts[place].last_digit for run in runs
        )

    return {name: row for place, (name, row) in enumerate(rows.items()) if not is_sum(place)}


def _memberships(fact: Fact, table: Table | None) -> Iterator[tuple[object, str]]:
    """Rows belong together where they differ in just one of label, block, column and table."""
    path, label, qualifier = fact.path, fact.label, fact.qualifier
    if table is None:
        yield from [((fact.source, path, qualifier, fact.end), label)] if path and label[:1].isupper() else ()
        return
    yield (table.id, "label", path, qualifier), label
    yield (table.id, "column", path, label), qualifier
    yield (fact.document, table.section[:-1], path, label, qualifier), table.section[-1] if table.section else ""
    if path:
        yield (table.id, "leaf", path[0], qualifier), label
        yield (table.id, "block", len(path), label, qualifier), path[-1]
        yield (table.id, "outer", path[1:], label, qualifier), path[0]
    if _TOTAL.match(label):
        yield (table.id, "subtotal", len(path), qualifier), _TOTAL.sub("", label)


def _in_common(rows: Mapping[str, Target]) -> Target:
    members = list(rows.values())
    label, path, qualifier, heading, context = (
        frozenset.intersection(*(getattr(member, field) for member in members))
        for field in ("label", "path", "qualifier", "heading", "context")
    )
    is_map = sum(bool(terms_of(name) & PLACES) for name in rows) > len(rows) / 2
    kinds = (_REGION if is_map else _PRODUCT) | (_SEGMENT & context) | _ANY_PART
    return Target(members[0].text, label or path, path, qualifier, heading | kinds, context, members[0].series)


def _is_sales(common: Target) -> bool:
    own = (common.label | common.qualifier) - LIGHT
    is_money = common.fact is not None and common.fact.unit != "percent"
    return is_money and bool(own & _SALES if own else (common.heading | common.context) & _SALES) and len(own) < 3


def _group(measures: Measures, match: Match, rows: Mapping[str, Target]) -> Group:
    """The members that the question lists, or all but those that it sets aside."""
    question, linker = measures.question, measures.linker
    said = {term for bridge in linker.bridges for term in bridge.terms} - match.target.label - match.target.path
    named = [name for name in rows if (own := terms_of(name) - LIGHT) and 2 * len(own & said) >= len(own)]
    kept = list(rows)
    # In "the smallest of Retail's divisions", the one that is named is what they belong to.
    holds_their_owner = len(named) == 1 and not question.cued("without", "minus") and terms_of(named[0]) - LIGHT <= said
    if question.says(*_ABROAD) or NOT_AT_HOME.search(question.text):
        named = [name for name in rows if HOME.fullmatch(name)]
        kept = [name for name in rows if name not in named]
    elif named and question.cued("without", "minus") and not question.says("or"):
        start = min(question.places_of("without", "minus"))
        named = [name for name in named if max(linker.explain(terms_of(name)), default=0) > start]
        kept = [name for name in rows if name not in named]
    elif len(named) > 1 and question.says("or", "among", "between"):
        kept = named
    elif len(named) < 2:
        named = []
    explained = merged(match.explained, linker.explain(NOTHING.union(*map(terms_of, named))))
    spelled = {place: token.text.lower() for place, token in enumerate(question.tokens)}
    sizes = {place: _NUMBER_WORDS.index(word) for place, word in spelled.items() if word in _NUMBER_WORDS[2:]}
    fits = [place for place, size in sizes.items() if size == len(kept)]
    recall = sum(weight * explained.get(place, 0) for place, weight in linker.weights.items())
    recall /= sum(linker.weights.values()) or 1
    asked_kinds = [kind for kind in (_SEGMENT, _REGION, _PRODUCT) if kind & said]
    traits = {
        "members": len(kept),
        "members_named": len(named),
        "holds_their_owner": holds_their_owner,
        "are_columns": all(row.fact and row.fact.qualifier.rstrip(": ") == name for name, row in rows.items()),
        "foots": _foots(measures.index, rows),
        "size_fits": 1 if fits else -bool(sizes),
        "kind_fits": sum(1 if kind <= match.target.heading else -1 for kind in asked_kinds),
        "of_sales": _is_sales(match.target),
        "of_measures": sum(terms_of(name) in _LINE_NAMES for name in kept) / max(1, len(kept)),
        "of_names": sum(name in measures.books.names for name in kept) / max(1, len(kept)),
    }
    bonus = 0.2 * traits["size_fits"] + 0.15 * traits["kind_fits"] + 0.2 * traits["of_sales"]
    match = replace(match, explained=explained, recall=recall, score=match.score - match.recall + recall + bonus)
    title = _title(measures, rows)
    is_nameless = title == "figure" or title[:1].isdigit()  # only a note's number and heading stand over the rows
    title = "revenue" if is_nameless and traits["of_sales"] else title
    measure = Measure("group", title, lambda _: None, (match,), explained, traits=traits)
    members: dict[str, Binding] = {name: series.at for name in kept if (series := rows[name].series)}
    if all(fact.value <= 0 for name in kept if (fact := rows[name].fact)) and not _LOSS.search(measure.title):
        members = {name: partial(_unsigned, bind) for name, bind in members.items()}  # costs in brackets
    return Group(members, measure.explaining(fits))


def _foots(index: Index, rows: Mapping[str, Target]) -> bool:
    """Their sum is printed, so they are all the parts of something."""
    facts = [fact for row in rows.values() if (fact := row.fact)]
    return len({fact.end for fact in facts}) == 1 and bool(
        index.rows_printing(sum((f.value for f in facts), Decimal()))
    )


def _unsigned(bind: Binding, span: Span) -> Bound | None:
    return (bound := bind(span)) and Bound.of("abs({})", bound)


def _title(measures: Measures, rows: Mapping[str, Target]) -> str:
    """The closest words of a member that are not its own name."""
    name, row = next(iter(rows.items()))
    fact = row.series.facts[0] if row.series else None
    table = measures.books.tables.get(fact.source) if fact else None
    parts = (fact.label, fact.qualifier, *reversed(fact.path), table.title if table else "") if fact else ()
    return next(
        (
            part.rstrip(": ")
            for part in parts
            if part and name not in part and part not in measures.books.names and not part.lower().startswith("note ")
        ),
        "figure",
    )


def _by_metric(measures: Measures, group: Group, metric: Match) -> Group:
    name = metric.target.name or ""
    members = {member: partial(measures.named, name, segment=terms_of(member)) for member in group.members}
    explained = merged(group.measure.explained, metric.explained)
    match = replace(metric, explained=explained, score=max(metric.score, group.measure.score) + 0.1)
    traits = {**group.measure.traits, "by_metric": 1}
    title = measures.title_of(metric.target)
    return Group(members, replace(group.measure, title=title, matches=(match,), explained=explained, traits=traits))

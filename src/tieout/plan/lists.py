"""Rows that a question lists by their printed names, as in "land, buildings and improvements, and equipment".

A name may have commas and "and" of its own, so the list is cut where one table's labels say, and not at its signs.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.models.words import STOP_WORDS, terms
from tieout.plan.groups import Group
from tieout.plan.index import Target
from tieout.plan.link import Match
from tieout.plan.measures import Measure, Measures, merged
from tieout.plan.question import Question

MOST_LISTS = 4
_JOINTS = frozenset({",", "and", "or", "plus", "+"})


class _Item(NamedTuple):
    places: range  # of its name, and of any remark in brackets after that
    row: Target


def lists_of(measures: Measures) -> list[Group]:
    """The likeliest few, each from one column of one table."""
    columns: dict[object, list[_Item]] = defaultdict(list)
    for item in _named_rows(measures):
        for fact in item.row.series.facts if item.row.series else ():
            if item not in (items := columns[fact.source, fact.qualifier, fact.unit]):
                items.append(item)
    lists = dict.fromkeys(tuple(_longest_list(measures, items)) for items in columns.values() if len(items) > 1)
    groups = [_group(measures, items) for items in lists if len(items) > 1]
    return sorted(groups, key=lambda group: (-len(group.members), -group.measure.score))[:MOST_LISTS]


def _named_rows(measures: Measures) -> Iterator[_Item]:
    question, tokens = measures.question, measures.question.tokens
    spoken = [p for p, token in enumerate(tokens) if token.kind == "word" and token.text.lower() not in STOP_WORDS]
    stems = [tokens[place].stem for place in spoken]
    for row in measures.linker.named_in_full():
        name = terms(row.text) if row.fact and row.fact.origin == "table" else []
        for start in (start for start in range(len(stems)) if name and stems[start : start + len(name)] == name):
            if not tokens[spoken[start]].aside:
                yield _Item(range(spoken[start], _past_remark(question, spoken[start + len(name) - 1] + 1)), row)


def _past_remark(question: Question, place: int) -> int:
    closings = (p for p in range(place, len(question.tokens)) if question.word_at(p) == ")")
    return next(closings, place - 1) + 1 if question.word_at(place) == "(" else place


def _longest_list(measures: Measures, items: Sequence[_Item]) -> list[_Item]:
    """The run of names, with only joints between them, that takes up most words."""
    runs: list[list[_Item]] = []
    for item in sorted(items, key=lambda item: (item.places.start, -_match(measures, item).score)):
        before = (run for run in runs if _follows(measures.question, run, item))
        runs.append([*max(before, key=_size, default=[]), item])
    return max(runs, key=_size)


def _follows(question: Question, run: Sequence[_Item], item: _Item) -> bool:
    between = {question.word_at(place) for place in range(run[-1].places.stop, item.places.start)} - {"the", "its"}
    return bool(between) and between <= _JOINTS and all(item.row is not other.row for other in run)


def _size(run: Sequence[_Item]) -> int:
    return sum(len(item.places) for item in run)


def _match(measures: Measures, item: _Item) -> Match:
    return measures.linker.matches([item.row], item.places)[0]


def _group(measures: Measures, items: Sequence[_Item]) -> Group:
    question, matches = measures.question, tuple(_match(measures, item) for item in items)
    labels = [item.row.text.rstrip(": ") for item in items]
    names = labels if len(set(labels)) == len(labels) else [measures.title_of(item.row) for item in items]
    listed = range(items[0].places.start, items[-1].places.stop)
    # What stands outside the list must hold for every row: "revenue", in "revenue from Europe and Asia".
    shared = {p: min(m.explained.get(p, 0) for m in matches) for p in matches[0].explained if p not in listed}
    remarks = (p for p in listed if question.tokens[p].aside and p in question.content)
    own = dict.fromkeys(listed, 1.0) | {p: max(match.explained.get(p, 0) for match in matches) for p in remarks}
    is_cut = any(
        question.word_at(joint) in _JOINTS and beyond in question.content and not shared.get(beyond)
        for joint, beyond in ((listed.start - 1, listed.start - 2), (listed.stop, listed.stop + 1))
    )
    traits = {"members": len(items), "members_named": len(items), "list_is_cut": is_cut}
    explained = {place: part for place, part in merged(shared, own).items() if part}
    measure = Measure("list", "figure", lambda _: None, matches, explained, traits=traits)
    rows = [measures.of(match) for match in matches]
    # Among costs alone, brackets say nothing. Beside a positive row they do.
    are_costs = all(row.series and all(fact.value <= 0 for fact in row.series.facts) for row in rows)
    binds = ((row.unsigned() if are_costs else row).bind for row in rows)
    return Group(dict(zip(names, binds, strict=True)), measure)

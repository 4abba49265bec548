"""Fits the weights that choose a printed set: `python -m training.sets DATA`.

A set is right for a question where the labelled query, ranging over it, gives the labelled answer.
"""

import argparse
import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import msgspec
import numpy as np
from numpy.typing import NDArray

from tieout.answer.phrasing import from_reading
from tieout.core.ledger import Ledger
from tieout.evaluate.gold import Abstain, Number, Text, YesNo
from tieout.language.grammar import read_query
from tieout.language.query import Parse, Query
from tieout.language.text import TURN
from tieout.resolve import parts
from tieout.resolve.choosing import NONE, SET_WEIGHTS, Features, Match, matches_of
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.leaves import wanted_by
from tieout.resolve.reading import Understanding
from tieout.store.memory import Memory
from training.corpus import Record, company_of
from training.resolver.examples import companies, ledgers_given

MOST_TRIED, FOLDS, ROUNDS, STEP, SHRINKING = 14, 5, 300, 0.1, 0.3
_NOUNS = {"segment": "segment", "place": "region", "product": "product"}
_FIGURE = re.compile(r"\d(?:[\d,.]*\d)?")
# So few questions would give some features a sign that means nothing.
_AGAINST = re.compile(r"not_|unsaid|differs|holds_whole|are_lines|unasked|for_rows|reading")
_FOR = re.compile(
    r"^(?:is|near|beside)_(?:whole|usual)|of_the_kind|like_noun|size_fits|foots|is_money|are_parts|are_segments|in_names"
)


class Case(NamedTuple):
    name: str
    company: str
    is_of_a_set: bool
    sets: list[Features]
    right: list[bool]


def cases_of(ledgers: Sequence[Ledger], records: Sequence[Record]) -> Iterator[Case]:
    """The ledgers are one company's, so its name is taken out of the queries."""
    company = company_of(ledgers[0].name)
    corpus = Memory(replace(e, profile=replace(e.profile, company=e.profile.company or company)) for e in ledgers)
    interpreter = Interpreter(corpus)
    for record in (each for each in records if "kind" in each):
        turns = [*record["history"], record["question"]]
        query = read_query(record["query"], TURN.join(turns))
        query = replace(query, settings=tuple(each for each in query.settings if each[0] != "co"))
        understand = partial(interpreter.ranked, [Parse(query, 1)], turns, corpus.entries())
        is_of_a_set = any(node.name == "each" for node in query.walk())
        if rated := _over_a_set(record, understand) if is_of_a_set else _of_one_part(record, query, understand):
            yield Case(record["id"], company, is_of_a_set, [e.features for e, _ in rated], [e for _, e in rated])


def _over_a_set(record: Record, understand: Callable[[], Understanding]) -> list[tuple[Match, bool]]:
    """A count or a verdict may be right by chance, so the set must also hold some of the evidence."""
    gold = msgspec.convert(record, Number | Text | YesNo | Abstain)
    evidence = {figure for each in record.get("evidence", ()) for figure in _FIGURE.findall(each.get("text", ""))}

    def is_right(match: Match) -> bool:
        with patch.object(parts, "_likely_sets", return_value=[(replace(match, probability=1), True)]):
            best = understand().best
        answer = best and from_reading(best, record["question"])
        cited = {figure for each in (answer.citations if answer else ()) for figure in _FIGURE.findall(each.text)}
        return bool(answer and gold.accepts(answer) and (record["kind"] == "text" or evidence & cited or not evidence))

    with patch.object(parts, "matches_of", wraps=matches_of) as spy:
        understand()
    found = matches_of(*spy.call_args_list[0].args) if spy.call_args_list else []
    return [(each, place < MOST_TRIED and is_right(each)) for place, each in enumerate(found)]


def _of_one_part(record: Record, query: Query, understand: Callable[[], Understanding]) -> list[tuple[Match, bool]]:
    """A question about one part is also one about the set that prints its figure beside those of its fellows."""
    leaf = next(iter(query.operands), query)
    if (
        leaf.name != "x"
        or len(leaf.spans("of")) != 1
        or record["kind"] != "number"
        or zlib.crc32(str(leaf).encode()) % 2
    ):
        return []
    understanding, size = understand(), abs(Decimal(record["value"]))
    facts = understanding.best.result.facts.values() if understanding.best else ()
    kinds = [owner.kind for fact in facts if abs(fact.value) == size for owner in fact.owner if owner.kind in _NOUNS]
    if len(kinds) != 1:
        return []
    scope, wanted = understanding.scope, replace(wanted_by(leaf, ""), owners=())
    found = matches_of(_NOUNS[kinds[0]], wanted, scope.timing, scope.resolver)
    rated = [(each, any(abs(fact.value) == size for fact in each.printed.facts)) for each in found]
    return rated if any(is_right for _, is_right in rated) else []


def _matrix(case: Case, names: Sequence[str]) -> NDArray[Any]:
    """With a last row for no set at all."""
    rows: list[Features] = [*case.sets, {NONE: 1}]
    return np.array([[each.get(name, 0) for name in names] for each in rows], float)


def _chances(matrix: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    odds = np.exp(matrix @ weights)
    return np.asarray(odds / odds.sum())


def fit(cases: Sequence[Case], names: Sequence[str]) -> NDArray[Any]:
    """Makes the right sets of each question likely together."""
    data = [(_matrix(case, names), np.array([*case.right, not any(case.right)])) for case in cases]
    signs = np.array([-1 if _AGAINST.search(name) else bool(_FOR.search(name)) for name in names])
    weights = np.zeros(len(names))
    for _ in range(ROUNDS):
        gradient = -SHRINKING * weights
        for matrix, right in data:
            chances = _chances(matrix, weights)
            gradient += (chances * right / (chances @ right) - chances) @ matrix
        weights += STEP * gradient / len(cases) ** 0.5
        weights[weights * signs < 0] = 0
    return weights


def report(cases: Sequence[Case], names: Sequence[str]) -> None:
    """Each company's questions are judged by weights that were fitted without them."""
    chosen = []
    for fold in range(FOLDS):
        own = [case for case in cases if zlib.crc32(case.company.encode()) % FOLDS == fold]
        weights = fit([case for case in cases if case not in own], names)
        for case in (each for each in own if each.is_of_a_set and any(each.right)):
            chosen.append(case.right[int(_chances(_matrix(case, names), weights)[:-1].argmax())])
    asked = sum(each.is_of_a_set for each in cases)
    print(f"Of {asked} questions, {len(chosen)} have a right set, and it comes first for {sum(chosen)}")


def save(cases: Sequence[Case]) -> None:
    names = sorted({NONE, *(name for case in cases for each in case.sets for name in each)})
    report(cases, names)
    weights = dict(zip(names, fit(cases, names).round(2).tolist(), strict=True))
    SET_WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    with ledgers_given(parser) as (ledgers, _):
        asked = companies(ledgers)
        save([case for own, records in asked for case in cases_of(own, records)])


if __name__ == "__main__":
    main()

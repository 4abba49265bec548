"""Whole conversations, in which each turn leans on the ones before and gets tieout's own earlier answers."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from benchmarks.bench import Bench, Table
from benchmarks.stats import mean_with_interval
from benchmarks.tagged import Tagged, outcome, tagged_rows
from tieout import Library, Turn

TURNS = ("A figure", "The year before", "The difference", "In percent", "Another row")


def conversation_table(bench: Bench) -> Table:
    with Library(bench.library("us")) as library:
        talks = [
            list(_talk(library, *rows)) for filing in bench.left_out("10-k") for rows in pairwise(tagged_rows(filing))
        ]
    rows = [(turn, mean_with_interval(own)) for turn, own in zip(TURNS, zip(*talks, strict=True), strict=True)]
    rows.append(("The whole conversation", mean_with_interval([all(talk) for talk in talks])))
    return Table("conversations", (f"{len(talks)} conversations", "Right"), rows)


def _talk(library: Library, row: Tagged, other: Tagged) -> Iterator[bool]:
    turns = {
        f"What was {row.company}'s {row.name} in fiscal {row.year}?": row.now,
        "And a year earlier?": row.before,
        "What is the difference between the two?": row.now - row.before,
        "And as a percentage change?": 100 * (row.now / row.before - 1),
        f"Now give me {other.name} for fiscal {other.year}.": other.now,
    }
    history: list[Turn] = []
    for question, true in turns.items():
        answer = library.ask(question, history=history)
        history.append(Turn(question, answer.text))
        yield outcome(answer, true, Decimal("0.005")) == "right"

"""Generated questions on the training pages' tables. They teach rows, columns and follow-ups before real ones do."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import Template

from tieout.plan.excerpt.operands import Operand, printed
from tieout.plan.excerpt.page import Page
from training.excerpt.gold import Excerpt, Gold

_BOOK = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_CELL = re.compile(r"\b[ABCT][xyzcdt]\b")
SCRIPTS_A_PAGE = 2
ATTEMPTS = 12
LONGEST_NAME = 10  # words

Grid = Mapping[tuple[str, str], Operand]  # by the names of a row, and of a year or a column


def drilled(excerpt: Excerpt) -> Excerpt:
    """The same page, with generated conversations in place of its own."""
    chance = random.Random(excerpt.ledger.name)
    page = Page([excerpt.ledger])
    cells = [page.operand(fact.id) for fact in excerpt.ledger.facts if fact.origin == "table" and fact.value]
    by_year = _grid(
        cells, [(f"{c.facts[0].qualifier} {c.facts[0].label}", str(min(c.years, default=""))) for c in cells]
    )
    by_column = _grid(cells, [(cell.facts[0].label, cell.facts[0].qualifier) for cell in cells])
    conversations = []
    for script in chance.sample(_BOOK["scripts"], ATTEMPTS):
        turns = [turn.split(" :: ") for turn in script["turns"]]
        needed = sorted(set(_CELL.findall(" ".join(formula for formula, _ in turns))))
        grid = by_year if needed[0][1] in "xyz" else by_column
        if len(conversations) < SCRIPTS_A_PAGE and (names := _cast(needed, grid, chance)):
            figures = {cell: printed(grid[names[cell[0]], names[cell[1]]].facts[0]) for cell in needed}
            conversations.append(list(_played(turns, names, figures, chance)))
    return replace(excerpt, conversations=conversations)


def _grid(cells: Sequence[Operand], keys: Sequence[tuple[str, str]]) -> Grid:
    """Only the cells that their two names single out."""
    named = defaultdict(list)
    for cell, (row, column) in zip(cells, keys, strict=True):
        if row.strip() and column and len(f"{row} {column}".split()) <= LONGEST_NAME:
            named[row.strip(), column].append(cell)
    return {key: found[0] for key, found in named.items() if len(found) == 1}


def _cast(needed: Sequence[str], grid: Grid, chance: random.Random) -> dict[str, str] | None:
    """A name for each letter, such that all the needed cells exist and have one unit."""
    rows, columns = (sorted({key[side] for key in grid}) for side in (0, 1))
    totals = {"T": [row for (row, _), c in grid.items() if c.total], "t": [k for (_, k), c in grid.items() if c.across]}
    letters = sorted(set("".join(needed)))
    for _ in range(ATTEMPTS if grid else 0):
        start = chance.randrange(len(columns))
        names = dict(zip("ABC", chance.sample(rows, len(rows)), strict=False))
        names |= dict(zip("cd", chance.sample(columns, len(columns)), strict=False))
        names |= dict(zip([letter for letter in "xyz" if letter in letters], columns[start:], strict=False))
        names |= {letter: chance.choice(options) for letter, options in totals.items() if options}
        cells = [grid.get((names.get(row, ""), names.get(column, ""))) for row, column in needed]
        if all(cells) and len(set(cells)) == len(cells) and len({cell.unit for cell in cells}) == 1:
            return {letter: names[letter] for letter in letters}
    return None


def _played(
    turns: Sequence[Sequence[str]], names: Mapping[str, str], figures: Mapping[str, float], chance: random.Random
) -> Iterator[Gold]:
    spoken = {letter: _loosely(name, chance) for letter, name in names.items()}
    for formula, wording in turns:
        try:
            answer = eval(formula, {}, figures)
        except ZeroDivisionError:
            return
        yield Gold(
            question=Template(_worded(wording, chance)).substitute(spoken),
            answer=answer,
            tolerance=abs(answer) / 1e6,
            numbers=frozenset(abs(figures[cell]) for cell in _CELL.findall(formula)),
            constants=frozenset(map(float, re.findall(r"\d+", formula))),
        )


def _worded(wording: str, chance: random.Random) -> str:
    while "<" in wording or "{" in wording:
        wording = re.sub(r"<(\w+)>", lambda found: chance.choice(_BOOK["phrases"][found[1]]), wording)
        wording = re.sub(r"\{([^{}]*)\}", lambda found: chance.choice(found[1].split("|")), wording)
    return wording


def _loosely(name: str, chance: random.Random) -> str:
    """People seldom quote a long label in full."""
    words = re.sub(r"\([^()]*\)", " ", name).split() or name.split()
    if len(words) > 2 and chance.random() < 0.4:
        del words[chance.randrange(len(words))]
    return " ".join(words)

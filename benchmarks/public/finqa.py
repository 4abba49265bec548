"""Execution and program accuracy. FinQA's programs work on the digits as printed, and give a share as a ratio."""

import math
import operator
import random
import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from decimal import Decimal

from benchmarks.bench import Bench, Table
from benchmarks.stats import mean_with_interval
from tieout import Answer, Library, ProgramError
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.evaluate.gold import read_set
from tieout.program.execute import run
from tieout.store.database import Database

SET = "finqa/questions"
DECIMALS = 5
_STEPS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "exp": math.pow,
}
_MAKES_A_PERCENTAGE = re.compile(r"\b(?:growth|cagr|percent)\(")
Swaps = Mapping[float, float]  # for printed numbers, without their signs


def finqa_table(bench: Bench) -> Table:
    loose, strict, programs = [], [], []
    location = bench.library(SET)
    with Library(location) as library, closing(Database(location)) as database:
        for line, gold in zip(bench.lines(SET), read_set(bench.file(SET)).values(), strict=True):
            answer = library.ask(line["question"], line["documents"], min_confidence=0)
            facts = {fact.id: fact for fact in database.ledger(line["documents"][0]).facts}
            loose.append(gold.accepts(answer))
            value = executed(answer, facts, {})
            is_exact = value is not None and line["kind"] == "number" and _is_same(value, float(line["value"]))
            strict.append(is_exact or (line["kind"] == "yesno" and loose[-1]))
            if set(re.findall(r"(\w+)\(", line["program"])) <= _STEPS.keys():
                programs.append(loose[-1] and is_same_program(answer, facts, line["program"]))
    measures = {
        "Right up to a power of ten": loose,
        f"Execution accuracy, to {DECIMALS} decimals": strict,
        "Program accuracy": programs,
    }
    rows = [(name, len(values), mean_with_interval(values)) for name, values in measures.items()]
    return Table("finqa", ("FinQA", "Questions", "Score"), rows)


def executed(answer: Answer, facts: Mapping[str, Fact], swaps: Swaps) -> float | None:
    """The answer's program on the printed digits. None where it has no program, or that gives no number."""
    if not answer.program:
        return None
    used = {name: facts[name] for name in re.findall(r"\w+", answer.program) if name in facts}
    printed = {name: replace(f, value=Decimal(str(_swapped(_printed(f), swaps)))) for name, f in used.items()}
    literals = [Decimal(each) for each in re.findall(r"\b\d+(?:\.\d+)?\b", answer.program)]
    try:
        value = run(answer.program, printed, literals).value
    except ProgramError:
        return None
    if not isinstance(value, Quantity):
        return None
    return float(value.value) / (100 if value.unit == "percent" and _MAKES_A_PERCENTAGE.search(answer.program) else 1)


def is_same_program(answer: Answer, facts: Mapping[str, Fact], gold: str) -> bool:
    """Whether the two still agree, up to a power of ten, when each operand is swapped for a random number."""
    chance = random.Random(0)
    swaps = {abs(_printed(facts[each.id])): chance.uniform(1, 9) for each in answer.citations if each.id in facts}
    ours, theirs = executed(answer, facts, swaps), gold_value(gold, swaps)
    if not ours or not theirs or ours / theirs < 0:
        return False
    return math.isclose(power := math.log10(ours / theirs), round(power), abs_tol=1e-7)


def gold_value(program: str, swaps: Swaps) -> float:
    results: list[float] = []

    def operand(text: str) -> float:
        if text.startswith("#"):
            return results[int(text[1:])]
        if text.startswith("const_"):
            return float(text.removeprefix("const_").replace("m", "-"))
        return _swapped(float(text.rstrip("%")), swaps) / (100 if text.endswith("%") else 1)

    for step, first, second in re.findall(r"(\w+)\((.+?), (.+?)\)", program):
        results.append(_STEPS[step](operand(first), operand(second)))
    return results[-1]


def _printed(fact: Fact) -> float:
    return float(fact.value.scaleb(-fact.scale))


def _swapped(number: float, swaps: Swaps) -> float:
    return math.copysign(swaps.get(abs(number), abs(number)), number)


def _is_same(first: float, second: float) -> bool:
    return round(first, DECIMALS) == round(second, DECIMALS)

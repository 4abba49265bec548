"""Run the programs of every parse, and pool the chances of those that agree."""

import ast
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from tieout.books.comparing import on_one_basis
from tieout.core.errors import ProgramError
from tieout.core.period import QUARTER_END_SLACK_DAYS
from tieout.core.quantity import currency_of
from tieout.language.periods import find_whens
from tieout.language.query import Parse
from tieout.models.words import terms
from tieout.program.bound import unwrapped
from tieout.program.constraints import check, check_divisors
from tieout.program.execute import Result, run
from tieout.program.metrics import METRICS
from tieout.program.syntax import numbers_in
from tieout.program.units import NUMBER
from tieout.resolve.asked import is_same_figure
from tieout.resolve.confidence import calibrated
from tieout.resolve.figures.figure import IMPLAUSIBLE
from tieout.resolve.program import Program
from tieout.resolve.programs import programs_of
from tieout.resolve.reading import Reading, Understanding
from tieout.resolve.scope import Scope, UnresolvedError

MOST_PARSES, LEAST_PARSE = 4, 0.06  # the least is a share of the best one's chance
MOST_READINGS = 4
DROPPED = 0.6  # what is left of a parse's chance, for each telling word that it leaves out


def rank(parses: Sequence[Parse], scope: Scope) -> Understanding:
    problem, readings = None, list[Reading]()
    tried = [_whole(each) for each in parses[:MOST_PARSES] if each.probability > LEAST_PARSE * parses[0].probability]
    for number, parse in enumerate(tried):
        try:
            for reading in _readings(parse, scope):
                _pool(reading, readings)
        except (UnresolvedError, ProgramError) as error:
            if number == 0:
                problem = error
    with suppress(UnresolvedError):
        scope = scope.within(tried[0].query) if tried else scope
    readings.sort(key=lambda each: -each.probability)
    return calibrated(Understanding(tried, scope, readings[:MOST_READINGS], problem))


def _whole(parse: Parse) -> Parse:
    """Words that it drops, though they say something of the figure, go back into its leaf if it has only one."""
    leaves, dropped = parse.query.leaves, tuple(word for word in parse.dropped if terms(word))
    if len(leaves) != 1 or not dropped or leaves[0].operands:
        return replace(parse, dropped=dropped)
    leaf = replace(leaves[0], arguments=(" ".join(dropped), *leaves[0].arguments))
    return replace(parse, query=parse.query.replacing(leaves[0], leaf), dropped=())


def _readings(parse: Parse, scope: Scope) -> Iterator[Reading]:
    """Raises ProgramError where the program that was plainly asked for has no meaningful result."""
    for program in programs_of(parse.query, scope):
        try:
            program, result = _run(program)
        except ProgramError:
            if program.probability > 0.5:
                raise
            continue
        if result.facts and _is_on_the_day(result, scope.within(parse.query), program):
            chance = parse.probability * program.probability * DROPPED ** len(parse.dropped)
            yield Reading(parse, program, result, chance * (IMPLAUSIBLE if _is_no_rate(program, result, scope) else 1))


def _is_no_rate(program: Program, result: Result, scope: Scope) -> bool:
    """Whether it is a change in money, where the question speaks of percentages."""
    is_money = currency_of(getattr(result.value, "unit", None)) is not None
    return program.operation == "change" and is_money and re.search(r"percent|(?<!\d)%", scope.text) is not None


def _run(program: Program) -> tuple[Program, Result]:
    everyone = [each for figure in program.figures for each in figure.sources]
    bound = reduce(on_one_basis, dict.fromkeys(everyone), program.bound)
    text = unwrapped(bound.text)
    result = run(text, ChainMap(*(books.facts for books in everyone)), numbers_in(text))
    check(result)
    _check_shares(result)
    check_divisors(METRICS.get(program.figures[0].measure.name or ""), result)
    return replace(program, bound=bound), result


def _check_shares(result: Result) -> None:
    for node in ast.walk(result.tree):
        match node:
            case ast.Call(ast.Name("percent"), [ast.BinOp(part, ast.Div(), whole)]):
                units = {getattr(result.values.get(each), "unit", None) for each in (part, whole)}
                if len(units - {None, NUMBER}) > 1:
                    raise ProgramError("A part and its whole must be in one unit.")


def _is_on_the_day(result: Result, scope: Scope, program: Program) -> bool:
    """A day between two quarters' ends is not the nearer of them."""
    books = program.figures[0].books
    days = [day for _, _, when in find_whens(scope.when) if books and (day := when.day(books.calendar))]
    ends = [fact.end for fact in result.facts.values() if fact.end]
    return not (days and ends) or any(abs((end - day).days) <= QUARTER_END_SLACK_DAYS for end in ends for day in days)


def _pool(reading: Reading, readings: list[Reading]) -> None:
    """Of two that agree, the one that is worked out from levels has more digits than a printed move."""
    for place, known in enumerate(readings):
        if is_same_result(known.result, reading.result):
            best = max(
                known,
                reading,
                key=lambda each: each.probability * (1 if each.program.figures[0].measure.is_move else 20),
            )
            readings[place] = replace(best, probability=min(1, known.probability + reading.probability))
            return
    readings.append(reading)


def is_same_result(first: Result, second: Result) -> bool:
    if not isinstance(first.value, Mapping) or not isinstance(second.value, Mapping):
        return is_same_figure(first, second)
    return sorted(abs(each.value) for each in first.value.values()) == sorted(
        abs(e.value) for e in second.value.values()
    )

"""Every well-typed program that a question may mean, run and checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import chain

from tieout.books.comparing import on_one_basis
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.plan.apart import already_apart
from tieout.plan.candidate import Candidate
from tieout.plan.formulas import Formulas
from tieout.plan.measures import Measure, Measures
from tieout.plan.operations import Operations
from tieout.plan.peers import across_companies
from tieout.plan.selections import selections
from tieout.plan.spreads import spreads
from tieout.plan.timing import timings
from tieout.plan.vetoes import check_meaning, is_vetoed
from tieout.plan.yes_no import Tests
from tieout.program.bound import unwrapped
from tieout.program.constraints import check
from tieout.program.execute import Result, run
from tieout.program.units import UnitError

MOST_SIMPLE = 22


@dataclass(frozen=True, slots=True)
class Trial:
    """A candidate, with its result or with the reason why it has none."""

    candidate: Candidate
    result: Result | None
    problem: str = ""


def propose(companies: Sequence[Measures], facts: Mapping[str, Fact]) -> list[Trial]:
    question = companies[0].question
    candidates = across_companies(companies) if len(companies) > 1 else _of_one_company(companies[0])
    literals = question.literals | companies[0].metrics.literals
    execute = cache(lambda program: run(program, facts, literals))
    trials = {}
    for candidate in candidates:
        key = unwrapped(candidate.bound.text), candidate.measure.kind, candidate.operation, candidate.used
        if key in trials:
            continue
        try:
            result = execute(key[0])
            if not is_vetoed(candidate, result):
                bound = reduce(on_one_basis, (each.books for each in companies), candidate.bound)
                candidate, result = replace(candidate, bound=bound), execute(unwrapped(bound.text))
                check(result)
                check_meaning(candidate, result)
                trials[key] = Trial(candidate, result)
        except UnitError:
            continue  # ill-typed, so not what was meant
        except ProgramError as error:
            trials[key] = Trial(candidate, None, str(error))
    return list(trials.values())


def measures_of(measures: Measures) -> list[Measure]:
    formulas = Formulas(measures).all()  # first, as a definition may replace a metric
    question = measures.question
    simple = measures.simple(range(len(question.tokens)), MOST_SIMPLE)
    core = [place for place, token in enumerate(question.tokens) if not token.aside and place not in question.negated]
    if question.content - set(core):
        # Side remarks, and what is ruled out, may have crowded out what the question itself names.
        known = {measure.matches[0].target for measure in simple}
        simple += [
            measure for measure in measures.simple(core, MOST_SIMPLE // 3) if measure.matches[0].target not in known
        ]
    if apart := already_apart(measures, simple):
        simple = [*apart, *simple]  # of two readings with one program, the first is kept
        formulas = [m for m in formulas if m.kind != "without" or m.sides[0].title not in {a.title for a in apart}]
    found = [*simple, *spreads(measures, simple), *formulas]
    # What the question defines is followed, not weighed against what the name usually means.
    obedient = [measure for measure in found if measure.traits.get("defines") == 2]
    return obedient or found


def _of_one_company(measures: Measures) -> Iterator[Candidate]:
    over_time = (
        candidate
        for measure in measures_of(measures)
        for timing in timings(measures, measure)
        for candidate in (Tests if measures.question.is_yes_or_no else Operations)(measures, measure, timing).all()
    )
    return chain(over_time, selections(measures))

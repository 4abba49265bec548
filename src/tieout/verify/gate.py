"""The last look at tieout's own answers: each gets its reliability, and one that is not grounded is withheld."""

import os
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from math import log

from tieout.core.answer import Answer
from tieout.core.errors import InputError
from tieout.plan.planner import Plan
from tieout.verify.fhri import UNDATED, Components, certainty, scenario_of
from tieout.verify.judge import Passage, support

MIN_GROUNDEDNESS = 0.3
MOST_RIVALS = 3


def vouch(answer: Answer, plan: Plan, may_withhold: bool = True) -> Answer:
    question = plan.question
    grounding = groundedness(answer, plan)
    scenario = scenario_of(question.text, len(plan.companies))
    is_computed = answer.program is not None
    components = Components(
        grounding=grounding,
        numeric=answer.confidence if is_computed else None,
        temporal=(1 if question.whens else UNDATED) if is_computed else None,
        citation=float(bool(answer.citations)),
        entropy=certainty(_odds(answer, plan)),
    )
    if grounding < (least := _threshold()):
        reason = f"The best answer's groundedness in its own sources is {grounding:.2f}, under the {least:g} required."
        reliability = scenario.reliability(components, "red", reason)
        withheld = Answer(status="abstained", text=f"{reason} `tieout search` shows what comes closest.")
        return replace(withheld if may_withhold else answer, reliability=reliability)
    shortfall = scenario.shortfall(components)
    reason = shortfall or ("Computed from the cited figures." if is_computed else "Quoted from the filing.")
    return replace(answer, reliability=scenario.reliability(components, "yellow" if shortfall else "green", reason))


def groundedness(answer: Answer, plan: Plan) -> float:
    """The judge's score of the answer's wording, given the question, the cited facts and passages, and the working."""
    cited = (" ".join(filter(None, (each.row, each.column, each.text))) for each in answer.citations)
    values = (f"{value:f}" for value in (answer.value, *(p.value for p in answer.series)) if isinstance(value, Decimal))
    candidate = plan.best.candidate if plan.best else None
    meant = (candidate.measure.title, *map(str, candidate.spans)) if candidate else ()
    dates = (str(fact.end) for fact in plan.best.result.facts.values()) if plan.best and plan.best.result else ()
    companies = (measures.books.company or "" for measures in plan.companies)
    evidence = Passage(" ".join((*cited, *answer.steps, *values, *meant, *dates)))
    return support(answer.text, [evidence], " ".join((plan.question.text, *companies)))


def _odds(answer: Answer, plan: Plan) -> Iterator[tuple[Hashable, float]]:
    """The answer has its calibrated probability, and the next candidates' values share the rest."""
    values = dict.fromkeys(str(trial.result.value) for trial in plan.trials[:20] if trial.result)
    rivals = list(values)[1 : 1 + MOST_RIVALS] if answer.program else []
    yield None, log(max(answer.confidence, 1e-6))
    yield from ((rival, log(max(1 - answer.confidence, 1e-6) / max(len(rivals), 1))) for rival in rivals or [""])


def _threshold() -> float:
    setting = os.environ.get("TIEOUT_MIN_GROUNDEDNESS") or MIN_GROUNDEDNESS
    with suppress(ValueError):
        if 0 <= float(setting) <= 1:
            return float(setting)
    raise InputError(f"TIEOUT_MIN_GROUNDEDNESS is {setting!r}: set it to a number from 0 to 1.")

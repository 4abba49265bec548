"""The last look at tieout's own answers: each gets its reliability, and one that is not grounded is withheld."""

import os
import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from decimal import Decimal
from math import log

from tieout.core.answer import Answer
from tieout.core.quantity import Quantity
from tieout.core.settings import fraction
from tieout.language.periods import find_whens
from tieout.models.words import stem, terms
from tieout.plan.planner import Plan
from tieout.program.metrics import METRICS
from tieout.verify.fhri import UNDATED, Components, certainty, scenario_of
from tieout.verify.figures import PRINTED_SCALES, find_figures
from tieout.verify.judge import Passage, support, telling_words
from tieout.verify.wording import FRAMING, any_of

MIN_GROUNDEDNESS = 0.2
MOST_TRIALS, MOST_RIVALS = 20, 3
LEAST_CHANCE = 1e-6  # keeps a logarithm finite
_SETTLED = re.compile(rf"{any_of('rise', 'fall', 'negation')}|\b\d\d? (?:of the \d+ )?(?:rows|periods|months)\b", re.I)


def vouch(answer: Answer, plan: Plan, may_withhold: bool = True, *, is_grounded: bool = False) -> Answer:
    """The answer with its reliability, or a refusal in its place.

    An answer `is_grounded` where its text is only its figures, under their printed labels.
    """
    question = plan.question
    grounding = 1 if is_grounded else _groundedness(answer, plan)
    is_computed = answer.program is not None
    components = Components(
        grounding=grounding,
        numeric=answer.confidence if is_computed else None,
        temporal=(1 if question.whens else UNDATED) if is_computed else None,
        citation=float(bool(answer.citations)),
        entropy=certainty(_odds(answer, plan)),
    )
    if grounding < (least := least_groundedness()):
        reason = f"The best answer's groundedness in its own sources is {grounding:.2f}, under the {least:g} required."
        reliability = scenario_of(question.text, len(plan.companies)).reliability(components, "red", reason)
        withheld = Answer(status="abstained", text=f"{reason} `tieout search` shows what comes closest.")
        return replace(withheld if may_withhold else answer, reliability=reliability)
    reason = "Computed from the cited figures." if is_computed else "Quoted from the filing."
    return rated(answer, question.text, len(plan.companies), components, reason)


def rated(answer: Answer, question: str, companies: int, components: Components, reason: str) -> Answer:
    """With its reliability. `reason` is the one to give where the score reaches its scenario's threshold."""
    scenario = scenario_of(question, companies)
    shortfall = scenario.shortfall(components)
    reliability = scenario.reliability(components, "yellow" if shortfall else "green", shortfall or reason)
    return replace(answer, reliability=reliability)


def least_groundedness() -> float:
    setting = os.environ.get("TIEOUT_MIN_GROUNDEDNESS") or MIN_GROUNDEDNESS
    return fraction(setting, f"TIEOUT_MIN_GROUNDEDNESS is {setting!r}: set it to a number from 0 to 1.")


def _groundedness(answer: Answer, plan: Plan) -> float:
    """The judge's score of what the answer says beyond its question and its program's figures and periods."""
    companies = (measures.books.company or "" for measures in plan.companies)
    given = " ".join((plan.question.text, *companies, FRAMING))
    # The program settles which way a thing moved, and whether the answer is yes or no.
    claim, evidence = (_SETTLED.sub(" ", text) for text in (_without_results(answer, plan), _evidence(answer, plan)))
    is_all_given = not re.search(r"\d", claim) and set(map(stem, telling_words(claim))) <= set(terms(given))
    return 1.0 if is_all_given else support(claim, [Passage(evidence)], given)


def _evidence(answer: Answer, plan: Plan) -> str:
    """What it cites, with the headings over that, and its working."""
    candidate = plan.best.candidate if plan.best else None
    cited = (" ".join(filter(None, (each.row, each.column, each.text))) for each in answer.citations)
    titles = (each.title for each in (candidate.measure, *candidate.measure.sides)) if candidate else ()
    metric = METRICS.get(candidate.measure.name or "") if candidate else None
    rule = metric.judgement.rule if metric and metric.judgement else ""
    quoted = (measures.books.sentences.get(each.id) for measures in plan.companies for each in answer.citations)
    headings = (heading for sentence in quoted if sentence for heading in sentence.section)
    return " ".join((*cited, *headings, *answer.steps, *answer.notes, *titles, rule, answer.program or ""))


def _without_results(answer: Answer, plan: Plan) -> str:
    """Its text, less its periods and each figure that its program used or produced."""
    text = re.sub(r"\S*…", "", answer.text)
    known = [Quantity(point.value, point.unit) for point in answer.series]
    known += [Quantity(answer.value, answer.unit)] if isinstance(answer.value, Decimal) else []
    for trial in plan.trials:
        if trial.result and answer.program in (None, trial.result.program):
            known += [value for value in trial.result.values.values() if isinstance(value, Quantity)]
    figures = (figure.in_scales(*PRINTED_SCALES) for figure in find_figures(text))
    spans = [(f.start, f.end) for f in figures if any(f.fits(Quantity(each.value)) or f.fits(each) for each in known)]
    for start, end in (*spans, *((start, end) for start, end, _ in find_whens(text))):
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text


def _odds(answer: Answer, plan: Plan) -> Iterator[tuple[Hashable, float]]:
    """The answer has its calibrated probability, and the next candidates' values share the rest."""
    values = dict.fromkeys(str(trial.result.value) for trial in plan.trials[:MOST_TRIALS] if trial.result)
    rivals = (list(values)[1 : 1 + MOST_RIVALS] if answer.program else []) or ["any other answer"]
    yield None, log(max(answer.confidence, LEAST_CHANCE))
    yield from ((rival, log(max(1 - answer.confidence, LEAST_CHANCE) / len(rivals))) for rival in rivals)

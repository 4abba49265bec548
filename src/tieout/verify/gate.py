"""The last look at tieout's own answers: each gets its reliability, and one that is not grounded is withheld."""

import os
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from math import log

from tieout.books.books import Books
from tieout.core.answer import Answer
from tieout.core.quantity import Quantity
from tieout.core.settings import fraction
from tieout.language.periods import find_whens
from tieout.models.words import stem, terms
from tieout.program.metrics import METRICS
from tieout.resolve.reading import Reading, Understanding
from tieout.verify.fhri import UNDATED, Components, certainty, scenario_of
from tieout.verify.figures import PRINTED_SCALES, find_figures
from tieout.verify.judge import Passage, support, telling_words
from tieout.verify.wording import FRAMING, any_of

MIN_GROUNDEDNESS = 0.2
MOST_RIVALS = 3
LEAST_CHANCE = 1e-6  # keeps a logarithm finite
_SETTLED = re.compile(rf"{any_of('rise', 'fall', 'negation')}|\b\d\d? (?:of the \d+ )?(?:rows|periods|months)\b", re.I)


def vouch(answer: Answer, understanding: Understanding, companies: Sequence[Books], may_withhold: bool) -> Answer:
    """The answer with its reliability, or a refusal in its place."""
    question, is_computed = understanding.scope.text, answer.program is not None
    grounding = _groundedness(answer, understanding, companies)
    components = Components(
        grounding=grounding,
        numeric=answer.confidence if is_computed else None,
        temporal=(1 if understanding.scope.when or find_whens(question) else UNDATED) if is_computed else None,
        citation=float(bool(answer.citations)),
        entropy=certainty(_odds(answer, understanding)),
    )
    if grounding < (least := least_groundedness()):
        reason = f"The best answer's groundedness in its own sources is {grounding:.2f}, under the {least:g} required."
        reliability = scenario_of(question, len(companies)).reliability(components, "red", reason)
        withheld = Answer(status="abstained", text=f"{reason} `tieout search` shows what comes closest.")
        return replace(withheld if may_withhold else answer, reliability=reliability)
    reason = "Computed from the cited figures." if is_computed else "Quoted from the filing."
    return rated(answer, question, len(companies), components, reason)


def rated(answer: Answer, question: str, companies: int, components: Components, reason: str) -> Answer:
    """With its reliability. `reason` is the one to give where the score reaches its scenario's threshold."""
    scenario = scenario_of(question, companies)
    shortfall = scenario.shortfall(components)
    reliability = scenario.reliability(components, "yellow" if shortfall else "green", shortfall or reason)
    return replace(answer, reliability=reliability)


def least_groundedness() -> float:
    setting = os.environ.get("TIEOUT_MIN_GROUNDEDNESS") or MIN_GROUNDEDNESS
    return fraction(setting, f"TIEOUT_MIN_GROUNDEDNESS is {setting!r}: set it to a number from 0 to 1.")


def _groundedness(answer: Answer, understanding: Understanding, companies: Sequence[Books]) -> float:
    """The judge's score of what the answer says beyond its question and its program's figures and periods."""
    readings = [each for each in understanding.readings if answer.program in (None, each.result.program)]
    asked = (str(each.parse.query) for each in readings)  # which has the words of earlier turns
    given = " ".join((understanding.scope.text, *asked, *(books.company or "" for books in companies), FRAMING))
    # The program settles which way a thing moved, and whether the answer is yes or no.
    texts = _without_results(answer, readings), _evidence(answer, readings, companies)
    claim, evidence = (_SETTLED.sub(" ", text) for text in texts)
    is_all_given = not re.search(r"\d", claim) and set(map(stem, telling_words(claim))) <= set(terms(given))
    return 1.0 if is_all_given else support(claim, [Passage(evidence)], given)


def _evidence(answer: Answer, readings: Sequence[Reading], companies: Sequence[Books]) -> str:
    """What it cites, with the headings over that, and its working."""
    cited = (" ".join(filter(None, (each.row, each.column, each.text))) for each in answer.citations)
    measures = [figure.measure for each in readings for figure in each.program.figures]
    metrics = (METRICS.get(each.name or "") for each in measures)
    rules = (metric.judgement.rule for metric in metrics if metric and metric.judgement)
    quoted = (books.sentences.get(each.id) for books in companies for each in answer.citations)
    headings = (heading for sentence in quoted if sentence for heading in sentence.section)
    titles = (each.title for each in measures)
    return " ".join((*cited, *headings, *answer.steps, *answer.notes, *titles, *rules, answer.program or ""))


def _without_results(answer: Answer, readings: Sequence[Reading]) -> str:
    """Its text, less its periods and each figure that its program used or produced."""
    text = re.sub(r"\S*…", "", answer.text)
    known = [Quantity(point.value, point.unit) for point in answer.series]
    known += [Quantity(answer.value, answer.unit)] if isinstance(answer.value, Decimal) else []
    known += [value for each in readings for value in each.result.values.values() if isinstance(value, Quantity)]
    figures = (figure.in_scales(*PRINTED_SCALES) for figure in find_figures(text))
    spans = [(f.start, f.end) for f in figures if any(f.fits(Quantity(each.value)) or f.fits(each) for each in known)]
    for start, end in (*spans, *((start, end) for start, end, _ in find_whens(text))):
        text = f"{text[:start]}{' ' * (end - start)}{text[end:]}"
    return text


def _odds(answer: Answer, understanding: Understanding) -> Iterator[tuple[Hashable, float]]:
    """The answer has its calibrated probability, and the other readings' values share the rest."""
    others = [str(each.result.value) for each in understanding.readings if each.result.program != answer.program]
    rivals = (others[:MOST_RIVALS] if answer.program else []) or ["any other answer"]
    yield None, log(max(answer.confidence, LEAST_CHANCE))
    yield from ((rival, log(max(1 - answer.confidence, LEAST_CHANCE) / len(rivals))) for rival in rivals)

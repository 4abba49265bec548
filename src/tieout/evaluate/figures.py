"""The figures of a graded set, each with an interval from resampling its lines."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.core.answer import Answer
from tieout.core.evaluation import Estimate, Graded
from tieout.core.verdict import Label, Verdict
from tieout.evaluate.gold import Labelled, Question

RESAMPLES, BINS = 2000, 10
_LLM_FAILED = "The LLM gave no answer. "
Array = NDArray[np.float64]
Statistic = Callable[[Array], Array]  # of samples: in each row, the number of times that each line was drawn


def figures_of(graded: Sequence[tuple[Question | Labelled, Graded]]) -> dict[str, Estimate]:
    """A figure that has nothing to measure, such as `caught` with no bad answers, is left out."""
    asked = [(gold, item, _answer(item)) for gold, item in graded if isinstance(gold, Question)]
    checked = [(gold, _label(item)) for gold, item in graded if isinstance(gold, Labelled)]
    return {
        **dict(_estimates(len(asked), _of_answers(asked))),
        **dict(_estimates(len(checked), _of_verdicts(checked))),
        **dict(_estimates(len(graded), iter([("ms_each", _mean([item.milliseconds for _, item in graded]))]))),
    }


def _answer(item: Graded) -> Answer:
    return item.reply if isinstance(item.reply, Answer) else Answer(status="error", text="")


def _label(item: Graded) -> Label:
    return item.reply.label if isinstance(item.reply, Verdict) else "unverified"


def _of_answers(asked: Sequence[tuple[Question, Graded, Answer]]) -> Iterator[tuple[str, Statistic]]:
    answers = [answer for _, _, answer in asked]
    right, given = [item.outcome == "right" for _, item, _ in asked], [each.status == "answered" for each in answers]
    for outcome in ("right", "wrong", "declined"):
        yield outcome, _percent([item.outcome == outcome for _, item, _ in asked])
    due = [gold.evidence if item.outcome == "right" and a.status == "answered" else [] for gold, item, a in asked]
    cited = [sum(each.is_in(a.citations) for each in evidence) for evidence, a in zip(due, answers, strict=True)]
    yield "cited", _mean([100 * count for count in cited], [len(evidence) for evidence in due])
    yield "citations_each", _mean([len(each.citations) * (each.status == "answered") for each in answers], given)
    yield "ece", _calibration_error([each.confidence for each in answers], right, given)
    failed = [any(note.startswith(_LLM_FAILED) for note in each.notes) for each in answers]
    if any(failed) or any(each.tokens for each in answers):
        yield "by_llm", _percent([each.planner == "llm" for each in answers])
        yield "llm_failed", _percent(failed)
        yield "tokens_each", _mean([each.tokens for each in answers])


def _of_verdicts(checked: Sequence[tuple[Labelled, Label]]) -> Iterator[tuple[str, Statistic]]:
    good, bad = ([(gold.label == "accurate") == wanted for gold, _ in checked] for wanted in (True, False))
    passed = [label == "accurate" for _, label in checked]
    flagged = [label in ("hallucination", "contradiction") for _, label in checked]
    good_passed, missed = _percent(passed, good), _percent(passed, bad)
    yield "balanced", lambda samples: (good_passed(samples) + 100 - missed(samples)) / 2
    yield "missed", missed
    yield "caught", _percent(flagged, bad)
    yield "accused", _percent(flagged, good)
    yield "macro_f1", _macro_f1([gold.label for gold, _ in checked], [label for _, label in checked])


def _macro_f1(true: Sequence[Label], given: Sequence[Label]) -> Statistic:
    """Over the labels that the lines have. A verdict outside them is a miss for the line's own label."""
    labels = np.array(sorted(set(true)))
    is_true, is_given = ((np.array(each)[:, None] == labels).astype(float) for each in (true, given))

    def statistic(samples: Array) -> Array:
        scores = 200 * (samples @ (is_true * is_given)) / (samples @ (is_true + is_given))
        return np.asarray(scores.mean(axis=1, where=samples @ is_true > 0))

    return statistic


def _mean(totals: Sequence[float], counts: Sequence[int] | None = None) -> Statistic:
    return lambda samples: samples @ np.array(totals) / (samples @ np.array(counts or [1] * len(totals)))


def _percent(holds: Sequence[bool], among: Sequence[bool] | None = None) -> Statistic:
    return _mean([100 * (a and b) for a, b in zip(holds, among or [True] * len(holds), strict=True)], among)


def _calibration_error(confidences: Sequence[float], right: Sequence[bool], given: Sequence[bool]) -> Statistic:
    """The gap between confidence and accuracy in each tenth of the scale, weighted by the answers in it."""
    bins = np.minimum((np.array(confidences) * BINS).astype(int), BINS - 1)
    gaps = np.eye(BINS)[bins] * ((np.array(confidences) - np.array(right)) * np.array(given))[:, None]
    return lambda samples: np.abs(samples @ gaps).sum(axis=1) / (samples @ np.array(given))


def _estimates(lines: int, statistics: Iterator[tuple[str, Statistic]]) -> Iterator[tuple[str, Estimate]]:
    if not lines:
        return
    samples = np.random.default_rng(0).multinomial(lines, np.full(lines, 1 / lines), RESAMPLES).astype(float)
    for name, statistic in statistics:
        with np.errstate(invalid="ignore"):  # a sample may hold none of the lines that a figure is of
            [value], resampled = statistic(np.ones((1, lines))), statistic(samples)
        if not np.isnan(value):
            low, high = np.nanpercentile(resampled, [2.5, 97.5])
            yield name, Estimate(*(round(float(each), 3) for each in (value, low, high)))

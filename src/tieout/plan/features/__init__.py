"""What the ranker knows of a candidate. Nothing here names a company or a row, so that it carries to any filing."""

from collections.abc import Sequence

from tieout.plan.candidate import Candidate
from tieout.plan.features.figures import of_facts, of_value
from tieout.plan.features.rivals import compare
from tieout.plan.features.wording import of_cues, of_matches, of_question, of_words
from tieout.plan.gravity import Gravity
from tieout.plan.propose import Trial


def features_of(trials: Sequence[Trial], gravity: Gravity) -> list[dict[str, float]]:
    """For the candidates of one question, as some features compare them."""
    if not trials:
        return []
    asked = of_question(trials[0].candidate)
    gravities = gravity([token.text.lower() for token in trials[0].candidate.question.tokens])
    rows = [asked | _of_trial(trial, gravities) for trial in trials]
    compare(trials, rows)
    return rows


def _of_trial(trial: Trial, gravities: Sequence[float]) -> dict[str, float]:
    candidate = trial.candidate
    measure = candidate.measure
    row = {f"is_{measure.kind}": 1.0, f"does_{candidate.operation}": 1.0, **measure.traits, **candidate.traits}
    row |= of_matches(measure.matches) | of_words(candidate, gravities) | dict(of_cues(candidate))
    if trial.result:
        row |= of_facts(candidate, list(trial.result.facts.values()))
        row |= of_value(candidate, trial.result.value)
    row["link_short"] = max((match.score for match in candidate.linker.overall[:1]), default=0) - row["link"]
    return row | {"guess": _guess(candidate, row)}


def _guess(candidate: Candidate, row: dict[str, float]) -> float:
    """An untrained score, which the ranker corrects."""
    measure = candidate.measure
    return (
        row["coverage"]
        + 0.5 * row["precision"]
        - 0.15 * (row["missed_inherited_line"] + row["unsaid"] + row.get("stale_balance", 0) + row.get("doubtful", 0))
        - 0.4
        * (
            row.get("count_clash", 0)
            + row.get("rate_of_rate", 0)
            + row.get("parent_clash", 0)
            + row.get("not_latest", 0)
            + (row["dismissed_found"] > 0.65)
            + min(1, row["negated_found"])
        )
        - 0.25 * (row["opposed"] + row["open_cues"] + row["open_periods"] + row.get("unit_clash", 0))
        + 0.15 * (measure.kind == "name")
        - 0.05 * (len(measure.matches) + len(candidate.spans) + row.get("reading", 0))
    )

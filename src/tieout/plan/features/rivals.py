"""How a candidate stands among the others for the same question."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from tieout.core.quantity import Quantity
from tieout.plan.propose import Trial

Row = dict[str, float]
_RELATIVE = "coverage grave_coverage light_coverage link missed guess precision similarity gist".split()


def compare(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """Add to each trial's row."""
    _add_twins(trials, rows)
    _add_reported(trials, rows)
    _add_newer(trials, rows)
    for name in _RELATIVE:
        best = (min if name == "missed" else max)(row[name] for row in rows)
        for row in rows:
            row[f"{name}_behind"] = abs(best - row[name])


def _add_twins(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """Where the same words fit several figures, the largest is most often the whole that was meant."""
    twins: dict[object, list[tuple[Decimal, Row]]] = defaultdict(list)
    for trial, row in zip(trials, rows, strict=True):
        candidate, value = trial.candidate, trial.result.value if trial.result else None
        if isinstance(value, Quantity):
            said = candidate.question.content.intersection(candidate.measure.explained)
            twins[candidate.operation, candidate.spans, said, value.unit, len(candidate.measure.matches)].append(
                (abs(value.value), row)
            )
    for alike in twins.values():
        close = {size for size, row in alike if row["guess"] > max(other["guess"] for _, other in alike) - 0.2}
        for size, row in alike:
            row["twins"] = len(close)
            # A note may split some other cost by the statement's own captions.
            row["behind_a_statement"] = not row["in_statements"] and any(
                other["in_statements"] == 1 and other["precision"] >= row["precision"] and other_size != size
                for other_size, other in alike
                if other["light_coverage"] >= row["light_coverage"] and other["coverage"] >= row["coverage"]
            )
            row["larger_twins"] = sum(other > size * Decimal("1.01") for other in close)


def _add_reported(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """Where the company prints a metric itself, by a definition of its own, that is the likelier meaning."""
    levels = [
        (t.candidate, t.result, row)
        for t, row in zip(trials, rows, strict=True)
        if t.result and t.candidate.operation == "level"
    ]
    printed = [
        (c, r, row)
        for c, r, row in levels
        if c.measure.series and row["precision"] > 0.85 and row["unsaid"] < 0.5 and len(r.facts) == 1
    ]
    for candidate, result, row in levels:
        if row["is_metric"] and candidate.measure.kind == "name" and isinstance(result.value, Quantity):
            facts = [
                f
                for c, r, other in printed
                if c.spans == candidate.spans and other["coverage"] >= row["coverage"] - 0.1
                for f in r.facts.values()
                if f.unit == result.value.unit
            ]
            row["reported_otherwise"] = bool(facts) and all(
                abs(f.value - result.value.value) > f.last_digit for f in facts
            )


def _add_newer(trials: Sequence[Trial], rows: Sequence[Row]) -> None:
    """A later filing may restate an estimate in slightly different words."""
    for trial, row in zip(trials, rows, strict=True):
        if row.get("age", 0) > 0 and trial.candidate.operation == "level":
            row["has_newer"] = any(
                other.get("age", 0) < row["age"]
                and other["coverage"] >= row["coverage"] - 0.05
                and other["link"] > row["link"] - 0.25
                for other in rows
            )
            row["guess"] -= 0.3 * (row["has_newer"] and row["not_latest"])

"""The corpus's held-out half, by label, scenario and threshold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from scipy.stats import f_oneway

from benchmarks.bench import Table
from benchmarks.reliability.measures import auc, macro_f1
from benchmarks.stats import mean_with_interval, p_value
from training.reliability.outcomes import ACCURATE, HALLUCINATION, LABELS, Outcome
from training.reliability.thresholds import GRID, PUBLISHED, macro_f1_at


def confusion_table(outcomes: Sequence[Outcome]) -> Table:
    counts = Counter((outcome.gold, outcome.label) for outcome in outcomes)
    rows = [(f"Made as {gold}", *(counts[gold, said] for said in LABELS)) for gold in LABELS]
    return Table("confusion", (f"{len(outcomes):,} samples", *(f"Called {label}" for label in LABELS)), rows)


def scenario_tables(outcomes: Sequence[Outcome]) -> Iterator[Table]:
    made, detected = defaultdict(list), defaultdict(list)
    for outcome in outcomes:
        made[outcome.sample["scenario"]].append(outcome)
        detected[outcome.scenario.name].append(outcome)
    rows = [_row(f"`{name}`", own) for name, own in made.items()]
    header = (
        "Made as",
        "Samples",
        "Detected as that",
        "Macro F1",
        "Hallucinations not passed",
        "Accurate passed",
        "AUC",
    )
    yield Table("scenarios", header, [*rows, _row("All", outcomes)])

    anova = f_oneway(*([float(each.label == each.gold) for each in own] for own in made.values()))
    yield Table("anova", ("Scenarios", "F", "p"), [(len(made), f"{anova.statistic:.1f}", p_value(anova.pvalue))])

    rows = [
        (
            f"`{name}`",
            f"{PUBLISHED[name]:.2f}",
            f"{own[0].scenario.threshold:.2f}",
            *(f"{100 * macro_f1_at(threshold, own):.1f}" for threshold in GRID),
        )
        for name, own in detected.items()
    ]
    yield Table("thresholds", ("Detected as", "Published", "Shipped", *(f"{each:.2f}" for each in GRID)), rows)


def _row(name: str, outcomes: Sequence[Outcome]) -> Sequence[object]:
    gold = [outcome.gold for outcome in outcomes]
    return (
        name,
        len(outcomes),
        f"{100 * sum(each.scenario.name == each.sample['scenario'] for each in outcomes) / len(outcomes):.0f}",
        macro_f1(gold, [outcome.label for outcome in outcomes]),
        mean_with_interval([each.label != ACCURATE for each in outcomes if each.gold == HALLUCINATION]),
        mean_with_interval([each.label == ACCURATE for each in outcomes if each.gold == ACCURATE]),
        auc(gold, [outcome.score for outcome in outcomes]),
    )

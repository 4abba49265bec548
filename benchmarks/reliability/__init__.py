"""The reliability index: against baselines, without each of its parts, and by scenario and threshold."""

from collections.abc import Iterator, Mapping, Sequence

from sklearn.metrics import precision_recall_curve

from benchmarks.bench import Bench, Table
from benchmarks.plots import plot
from benchmarks.reliability.measures import auc, macro_f1
from benchmarks.reliability.scenarios import confusion_table, scenario_tables
from benchmarks.reliability.sets import CORPUS, GRADED, HALUBENCH, checked_corpus, checked_set
from benchmarks.reliability.systems import OURS, Said, ablated, said_by, systems
from benchmarks.stats import mcnemar, mean_with_interval, p_value
from training.reliability.outcomes import ACCURATE, CONTRADICTION, HALLUCINATION, Outcome

Compared = Mapping[str, Sequence[Said]]  # by system


def run(bench: Bench) -> Iterator[Table]:
    corpus = checked_corpus(bench)
    yield confusion_table(corpus.outcomes)
    yield from scenario_tables(corpus.outcomes)
    graded = [checked_set(bench, name) for name in GRADED]
    groups = {
        CORPUS: (corpus.sample, corpus.unjudged),
        "graded answers": ([o for each in graded for o in each.sample], [o for each in graded for o in each.unjudged]),
    }
    for name, (sample, unjudged) in groups.items():
        yield _table(f"parts on {name}", sample, {OURS: said_by(sample)} | ablated(sample, unjudged))
    with_passages = {CORPUS: corpus.sample, "HaluBench": graded[GRADED.index(HALUBENCH)].sample}
    for name, sample in with_passages.items():
        compared = systems(sample)
        yield _table(f"baselines on {name}", sample, compared)
        _plot(name, sample, compared)


def _table(name: str, sample: Sequence[Outcome], compared: Compared) -> Table:
    gold = [outcome.gold for outcome in sample]
    rights = {
        system: [each.label == true for each, true in zip(said, gold, strict=True)] for system, said in compared.items()
    }
    rows = [
        (
            system,
            mean_with_interval(rights[system]),
            macro_f1(gold, [each.label for each in said]),
            auc(gold, [each.score for each in said]),
            sum(ours != theirs for ours, theirs in zip(rights[OURS], rights[system], strict=True)),
            "" if system == OURS else p_value(mcnemar(rights[OURS], rights[system])),
        )
        for system, said in compared.items()
    ]
    return Table(name, (f"{len(sample)} answers", "Right", "Macro F1", "AUC", "Graded differently", "p"), rows)


def _plot(name: str, sample: Sequence[Outcome], compared: Compared) -> None:
    places = [place for place, outcome in enumerate(sample) if outcome.gold != CONTRADICTION]
    is_bad = [sample[place].gold != ACCURATE for place in places]
    curves = {}
    for system, said in compared.items():
        precision, recall, _ = precision_recall_curve(is_bad, [-said[place].score for place in places])
        curves[system] = 100 * recall[:-1], 100 * precision[:-1]  # the last point is a convention, not a threshold
    plot(f"precision-recall-{name.split()[-1].lower()}", f"Recall of {HALLUCINATION}s, %", "Precision, %", curves)

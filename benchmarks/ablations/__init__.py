"""What each part adds to search and to answers, with a paired test against the whole system."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from benchmarks.ablations.parts import OF_ANSWERS, OF_SEARCH, WHOLE, Ablation
from benchmarks.ablations.replies import Reply, rights, wrongs
from benchmarks.ablations.running import NO_LEDGER, answered, searched
from benchmarks.bench import Bench, Table
from benchmarks.retrieval.cases import SETS, scopes_of
from benchmarks.retrieval.flat import flat_index
from benchmarks.retrieval.ranks import NDCG, RECALL, Ranks, scores
from benchmarks.stats import mcnemar, mean_with_interval, p_value, paired
from tieout.answer.searching import FEW

Outcome = TypeVar("Outcome")
Outcomes = Mapping[str, Mapping[str, Sequence[Outcome]]]  # by ablation, and then by set
TRAPS = "hard/questions"
SIGNIFICANT = 0.05


def run(bench: Bench) -> Iterator[Table]:
    rankings: dict[str, dict[str, list[Ranks]]] = defaultdict(lambda: defaultdict(list))
    replies: dict[str, dict[str, list[Reply]]] = defaultdict(lambda: defaultdict(list))
    for name in (*SETS, TRAPS):
        for scope in scopes_of(bench, name):
            flat = flat_index(scope, bench.work)
            if name in SETS and len(scope.names) <= FEW:
                for ablation, ranks in searched(scope, flat, OF_SEARCH).items():
                    rankings[ablation][name] += ranks
            for ablation, given in answered(scope, flat, OF_ANSWERS).items():
                replies[ablation][name] += given
    yield search_table(rankings)
    yield answer_table(replies)


def search_table(rankings: Outcomes[Ranks]) -> Table:
    whole, rows = _pooled(rankings[WHOLE.name]), []
    for name in _names(OF_SEARCH):
        own = _pooled(rankings[name])
        changed = sum(ours.texts != theirs.texts for ours, theirs in zip(own, whole, strict=True))
        row = [name, *(f"{100 * fmean(scores(NDCG, each)):.1f}" for each in rankings[name].values())]
        for measure in (NDCG, RECALL):
            row += [
                mean_with_interval(scores(measure, own)),
                _p(name, paired(*(scores(measure, r) for r in (own, whole)))),
            ]
        rows.append([*row, *_finding(name, changed, scores(NDCG, own), scores(NDCG, whole), paired)])
    sets = (f"NDCG, `{name}`" for name in rankings[WHOLE.name])
    header = (f"{len(whole)} questions", *sets, NDCG, "p", RECALL, "p", "Changed", "Finding")
    return Table("ablations of search", header, rows)


def answer_table(replies: Outcomes[Reply]) -> Table:
    whole, rows = _pooled(replies[WHOLE.name]), []
    for name in _names(OF_ANSWERS):
        own = _pooled(replies[name])
        changed = sum(ours.output != theirs.output for ours, theirs in zip(own, whole, strict=True))
        row = [name, *(f"{100 * fmean(rights(each)):.1f}" for each in replies[name].values())]
        for measure in (rights, wrongs):
            row += [mean_with_interval(measure(own)), _p(name, mcnemar(measure(own), measure(whole)))]
        rows.append([*row, *_finding(name, changed, rights(own), rights(whole), mcnemar)])
    sets = (f"Right, `{name}`" for name in replies[WHOLE.name])
    header = (f"{len(whole)} questions", *sets, "Right", "p", "Wrong", "p", "Changed", "Finding")
    return Table("ablations of answers", header, rows)


def _names(ablations: Sequence[Ablation]) -> list[str]:
    return [WHOLE.name, NO_LEDGER, *(each.name for each in ablations)]


def _pooled(sets: Mapping[str, Sequence[Outcome]]) -> list[Outcome]:
    return [outcome for outcomes in sets.values() for outcome in outcomes]


def _p(name: str, p: float) -> str:
    return "" if name == WHOLE.name else p_value(p)


def _finding(
    name: str, changed: int, own: Sequence[float], whole: Sequence[float], test: Callable[..., float]
) -> tuple[object, str]:
    if name == WHOLE.name:
        return "", ""
    if not changed:
        return 0, "No output changes"
    if test(own, whole) >= SIGNIFICANT:
        return changed, "No difference shown"
    return changed, "Worse" if fmean(own) < fmean(whole) else "**Better**"

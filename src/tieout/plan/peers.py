"""Questions that set companies side by side."""

from collections.abc import Iterator, Sequence
from itertools import product

from tieout.core.period import Span
from tieout.plan.candidate import Candidate
from tieout.plan.measures import Measure, Measures, merged
from tieout.plan.operations import CHANGE_CUES, growth_of, labelled
from tieout.plan.periods import When
from tieout.plan.question import Question
from tieout.plan.timing import timings
from tieout.program.series import Bound

_CUES = (*CHANGE_CUES, "largest", "smallest", "minus", "money", "multiple")


def across_companies(companies: Sequence[Measures]) -> Iterator[Candidate]:
    question = companies[0].question
    choices = [each.simple(range(len(question.tokens)), 6) for each in companies]
    names = [{measure.name: measure for measure in measures if measure.kind == "name"} for measures in choices]
    lineups = [tuple(each[name] for each in names) for name in names[0] if all(name in each for each in names)]
    is_settled = any(all(measure.matches[0].recall > 0.8 for measure in lineup) for lineup in lineups)
    if len(companies) == 2 and not is_settled:
        lineups += product(*(measures[:3] for measures in choices))
    whens = _whens_by_company(question, len(companies))
    readings = [list(timings(each, None, own)) for each, own in zip(companies, whens, strict=True)]
    for lineup in lineups:
        for rank in range(max(map(len, readings)) if all(readings) else 0):
            spans = [each[min(rank, len(each) - 1)].last for each in readings]
            yield from _programs(companies, lineup, spans, rank)


def _whens_by_company(question: Question, count: int) -> list[dict[int, When]]:
    """With a period each, companies take them in order; otherwise they share."""
    dated = [{place: when} for place, when in question.whens.items() if when.is_anchored]
    return dated if len(dated) == count else [question.whens] * count


def _programs(
    companies: Sequence[Measures], lineup: Sequence[Measure], spans: list[Span], rank: int
) -> Iterator[Candidate]:
    question = companies[0].question
    names = [each.books.company or "unnamed" for each in companies]
    matches = tuple(match for measure in lineup for match in measure.matches)
    explained = merged(*(measure.explained for measure in lineup))
    alike = {"same_name": float(len({measure.title for measure in lineup}) == 1)}
    measure = Measure("peers", lineup[0].title, lambda _: None, matches, explained, tuple(lineup), alike)
    linkers = tuple(each.linker for each in companies)
    used = frozenset(question.whens) | question.places_of(*_CUES, "count")
    for basis in ("growth",) if question.cued("growth") or question.says("faster") else ("level",):
        bounds = [
            growth_of(each, span) if basis == "growth" else each.unsigned().bind(span)
            for each, span in zip(lineup, spans, strict=True)
        ]
        values = {name: bound for name, bound in zip(names, bounds, strict=True) if bound}
        if len(values) < len(names):
            continue
        programs = {"peer_series": labelled(values)}
        for kind in ("largest", "smallest"):
            if question.cued(kind) and (question.says("which", "who", "whose", "or")):
                programs = {f"{kind}_peer": labelled(values, kind)}
        if len(values) == 2:
            first, second = (bound.named(name) for name, bound in values.items())
            if question.is_yes_or_no:
                programs = {
                    "peer_exceeds": Bound.of(f"{{}} {'<' if question.cued('fall') else '>'} {{}}", first, second)
                }
            elif "peer_series" in programs:
                if question.cued("rise", "fall", "change", "minus", "points", "money", "count"):
                    programs = {"peer_gap": Bound.of("{} - {}", first, second)} | (
                        programs if question.says("compare") else {}
                    )
                if question.cued("multiple", "share"):
                    programs["peer_multiple"] = Bound.of("{} / {}", first, second)
                if question.cued("percent") and question.cued("rise", "fall"):
                    programs["peer_excess"] = Bound.of("growth({}, {})", first, second)
        if question.cued("sum", "plus") and not question.is_yes_or_no:
            programs["peer_total"] = Bound.call("sum", list(values.values()))
        for operation, bound in programs.items():
            also = question.places_of("sum", "plus") if operation == "peer_total" else frozenset()
            traits = {"reading": rank, f"by_{basis}": 1}
            yield Candidate(operation, measure, bound, tuple(spans), linkers, used | also, traits)

"""Questions that set companies side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from tieout.core.period import Span
from tieout.language.periods import When
from tieout.plan.candidate import Candidate
from tieout.plan.limits import is_negated
from tieout.plan.measures import Measure, Measures, merged
from tieout.plan.operations import CHANGE_CUES, growth_of
from tieout.plan.question import Question
from tieout.plan.timing import timings
from tieout.plan.tokens import ASKING
from tieout.program.bound import Bound

_MOVES = ("increase", "decrease", "change", "drop", "decline", "fall", "rise")
_CUES = (*CHANGE_CUES, "largest", "smallest", "minus", "money", "multiple", "over")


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
    if any(len(reading.spans) > 1 for each in readings for reading in each):
        return  # several companies over several periods is a table, not one answer
    for lineup in lineups:
        for rank in range(max(map(len, readings)) if all(readings) else 0):
            spans = [each[min(rank, len(each) - 1)].last for each in readings]
            yield from _programs(companies, lineup, spans, rank)


def _whens_by_company(question: Question, count: int) -> list[dict[int, When]]:
    """Companies that alternate with periods take one each; otherwise they share."""
    dated = [{place: when} for place, when in question.whens.items() if when.is_anchored]
    order = [bool(token.companies) for p, token in enumerate(question.tokens) if token.companies or p in question.whens]
    alternate = len(dated) == count and sum(one != other for one, other in pairwise(order)) > 1
    return dated if alternate else [question.whens] * count


def _programs(
    companies: Sequence[Measures], lineup: Sequence[Measure], spans: list[Span], rank: int
) -> Iterator[Candidate]:
    question = companies[0].question
    is_of_growth = question.cued("growth") or question.says("faster")
    basis = "growth" if is_of_growth else "change" if question.says(*_MOVES) else "level"
    bounds = [_on_basis(each, span, basis) for each, span in zip(lineup, spans, strict=True)]
    values = {each.books.company or "unnamed": bound for each, bound in zip(companies, bounds, strict=True) if bound}
    if len(values) < len(companies):
        return
    matches = tuple(match for measure in lineup for match in measure.matches)
    explained = merged(*(measure.explained for measure in lineup))
    alike = {"same_name": float(len({measure.title for measure in lineup}) == 1)}
    sides = tuple(side if basis == "level" else replace(side, title=f"{basis} in {side.title}") for side in lineup)
    measure = Measure("peers", sides[0].title, lambda _: None, matches, explained, sides, alike)
    linkers = tuple(each.linker for each in companies)
    used = frozenset(question.whens) | question.places_of(*_CUES, "count")
    for operation, bound in _comparisons(question, values, basis).items():
        also = question.places_of("sum", "plus") if operation == "peer_total" else frozenset()
        yield Candidate(operation, measure, bound, tuple(spans), linkers, used | also, {"reading": rank})


def _on_basis(measure: Measure, span: Span, basis: str) -> Bound | None:
    if basis == "growth":
        return growth_of(measure, span)
    now, before = (measure.unsigned().bind(each) for each in (span, span.earlier(4)))
    return now if basis == "level" else now and before and Bound.of("({} - {})", now, before)


def _comparisons(question: Question, values: dict[str, Bound], basis: str) -> dict[str, Bound]:
    first, second, *others = (bound.named(name) for name, bound in values.items())
    is_of_falls = basis != "level" and question.says("drop", "decline", "decrease", "fall")
    if question.is_yes_or_no:
        compares = question.cued("versus") and not (others or question.limits or is_of_falls or is_negated(question))
        relation = "<" if question.cued("fall") else ">"
        return {"peer_exceeds": Bound.of(f"{{}} {relation} {{}}", first, second)} if compares else {}
    for kind in ("largest", "smallest"):
        is_choice = question.says("which", "who", "whose", "or") or not question.says("than", *ASKING, "less")
        if question.cued(kind) and is_choice:
            function = kind if not is_of_falls else "smallest" if kind == "largest" else "largest"
            return {f"{kind}_peer": Bound.labelled(values, function)}
    asks_for_gap = not others and (
        question.says("than", "difference", "gap", "differ", "exceed", "exceeded", "spread")
        or question.cued("money", "points", "count", "minus")
    )
    programs = (
        {"peer_gap": Bound.of("{} - {}", first, second)} if asks_for_gap else {"peer_series": Bound.labelled(values)}
    )
    if not others and (question.cued("multiple", "share") or question.says("multiple")):
        programs["peer_multiple"] = Bound.of("{} / {}", first, second)
    if not others and question.cued("percent") and question.cued("rise", "fall"):
        programs["peer_excess"] = Bound.of("growth({}, {})", first, second)
    if question.cued("sum", "plus") or question.tokens[0].stem == "add":
        programs["peer_total"] = Bound.call("sum", list(values.values()))
    return programs

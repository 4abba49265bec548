"""A yes or no in words that a rule of thumb settles: "capital-intensive", or "steady" margins."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from tieout.language.query import Query
from tieout.program.bound import Bound
from tieout.program.metrics import METRICS, Metric
from tieout.resolve.catalog import spellings
from tieout.resolve.figures import Figure, figures_of
from tieout.resolve.measure import Measure
from tieout.resolve.parts import USUAL_YEARS
from tieout.resolve.program import Program
from tieout.resolve.scope import Scope

STEADY_POINTS, STEADY_PERCENT = 2, 5
_STEADY, _UNSTEADY = spellings("steady stable consistent").keys(), spellings("volatile erratic unstable").keys()
_GOOD = spellings("healthy comfortable sound strong adequate good").keys()
_BAD = spellings("weak unhealthy poor").keys()
_IDLE = spellings("business company firm operation reasonably fairly historically").keys()
_DENIAL = re.compile(r"\b(?:not|no|never)\b|n['’]t\b", re.IGNORECASE)


def judgements_of(node: Query, scope: Scope) -> Iterator[Program]:
    """For `whether`, or a leaf. None unless every word is accounted for."""
    said = spellings(node.words()).keys() - _IDLE
    if _DENIAL.search(node.words()) or node.spans("basis") or node.spans("without"):
        return
    verdicts = [terms for span in node.spans() if (terms := spellings(span).keys() - _IDLE) & (_STEADY | _UNSTEADY)]
    if verdicts and all(terms <= _STEADY | _UNSTEADY for terms in verdicts):
        yield from _steadiness(node, scope, is_denied=not said.isdisjoint(_UNSTEADY))
    for metric in METRICS.values() if not node.spans("of") else ():
        if (relation := _relation(metric, said, node.name)) and metric.judgement:
            for span in scope.timing.lasts[:1]:
                if bound := scope.resolver.named(metric.name, span):
                    measure = Measure(metric.title, partial(scope.resolver.named, metric.name), name=metric.name)
                    test = Bound.of(f"{{}} {relation} {metric.judgement.threshold}", bound)
                    yield Program("gt", test, 1, [Figure(measure, span, 1, scope.books)], rule=metric.judgement.rule)


def _relation(metric: Metric, said: set[str], operation: str) -> str | None:
    """The words must be a name of the metric and its rule's verdict, or a name that is itself the verdict."""
    rule = spellings(metric.judgement.rule).keys() if metric.judgement else None
    for alias in metric.aliases if rule else ():
        name = spellings(alias).keys() - _IDLE
        if rule and name <= said:
            verdict, is_good = said - name, not _GOOD.isdisjoint(rule)
            if verdict and is_good and verdict <= _BAD:
                return "<="
            is_a_verdict = alias != metric.title and name <= rule and (operation == "whether" or len(name) > 1)
            if (verdict <= rule or (is_good and verdict <= _GOOD)) if verdict else is_a_verdict:
                return ">"
    return None


def _steadiness(node: Query, scope: Scope, *, is_denied: bool) -> Iterator[Program]:
    words = tuple(span for span in node.spans() if spellings(span).keys().isdisjoint(_STEADY | _UNSTEADY))
    for figure in figures_of(Query("x", words, node.settings), scope) if words else ():
        spans, amount = scope.timing.ending(figure.span), figure.quantity
        spans = spans if spans[1:] else tuple(figure.span.earlier(4 * back) for back in reversed(range(USUAL_YEARS)))
        labels = {str(span): replace(figure.unsigned(), span=span) for span in spans}
        bounds = [bound for each in labels.values() if (bound := each.bound)]
        if amount and len(bounds) == len(spans):
            is_a_rate = amount.unit == "percent"
            move, most = ("{1} - {0}", STEADY_POINTS) if is_a_rate else ("growth({1}, {0})", STEADY_PERCENT)
            steps = [Bound.of(f"abs({move}) <= {most}", *pair) for pair in pairwise(bounds)]
            test = Bound.of(("not ({})" if is_denied else "{}").format(" and ".join(["{}"] * len(steps))), *steps)
            rule = f"a steady figure moves by at most {most}{' points' if is_a_rate else '%'} a period"
            yield Program("steady", test, figure.probability, list(labels.values()), labels, rule=rule)

"""Checks that an executed program must pass before it can be an answer."""

import ast
from collections.abc import Iterator

from tieout.core.errors import ProgramError
from tieout.core.period import DAYS_IN_QUARTER
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES
from tieout.program.execute import Result
from tieout.program.metrics import Metric


def check(result: Result) -> None:
    """Raise ProgramError, with the reason, where a result cannot be true to the accounts."""
    for problem in (*_unequal_periods(result), *_impossible_quarters(result), *_counted_twice(result)):
        raise ProgramError(problem)


def check_divisors(metric: Metric | None, result: Result) -> None:
    if metric and not metric.any_divisor:
        divisions = (
            node for node in ast.walk(result.tree) if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        )
        divisors = (result.values.get(node.right) for node in divisions)
        if any(isinstance(divisor, Quantity) and divisor.value < 0 for divisor in divisors):
            raise ProgramError("Its divisor is negative, so the ratio has no meaning: ask for the two figures instead.")


def _unequal_periods(result: Result) -> Iterator[str]:
    for node in ast.walk(result.tree):
        match node:
            case ast.Call(func=ast.Name(id="growth" | "cagr"), args=[ast.Name(id=new), ast.Name(id=old), *_]):
                periods = result.facts[new].period, result.facts[old].period
                lengths = {round(period.days / DAYS_IN_QUARTER) for period in periods if period and period.days}
                if len(lengths) > 1:
                    yield "The two figures cover periods of different lengths, so growth between them has no meaning."


def _impossible_quarters(result: Result) -> Iterator[str]:
    """Part of a year's sales or spending cannot exceed the whole, unless the two are on different bases."""
    for node in ast.walk(result.tree):
        if isinstance(node, ast.NamedExpr) and isinstance(value := result.values[node], Quantity) and value.value < 0:
            facts = [
                result.facts[n.id] for n in ast.walk(node.value) if isinstance(n, ast.Name) and n.id in result.facts
            ]
            line = LINES.get(facts[0].line or "") if len({fact.line for fact in facts}) == 1 else None
            if (
                line
                and len({fact.start for fact in facts}) == 1
                and (line.sign == "positive" or line.name == "revenue")
            ):
                yield f"The derived {line.title} is negative, so the filings state it on different bases."


def _counted_twice(result: Result) -> Iterator[str]:
    """Two tables may print one figure, as a release and a report do."""
    for node in ast.walk(result.tree) if len(result.facts) > 1 else ():
        if isinstance(node, ast.BinOp | ast.Call):
            sources: dict[object, str] = {}
            for fact in (result.facts[name] for name in _added(node) if result.facts[name].value):
                key = fact.label.lower(), fact.qualifier, fact.owner, fact.period, abs(fact.value)
                if sources.setdefault(key, fact.source) != fact.source:
                    yield f"{fact.label} would be counted twice, from two places that print it."


def _added(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(id=name):
            return [name]
        case ast.NamedExpr(value=inner):
            return _added(inner)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _added(left) + _added(right)
        case ast.Call(func=ast.Name(id="sum"), args=terms):
            return [name for term in terms for name in _added(term)]
    return []

"""Named metrics, and their binding to a company's facts for a period."""

import ast
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from tieout.core.period import Span
from tieout.ledger.lines import LINES
from tieout.program.series import Bound
from tieout.program.syntax import parse

Binding = Callable[[Span], Bound | None]
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_ABSENT = Bound("")  # an optional term that the filings do not print


@dataclass(frozen=True, slots=True)
class Judgement:
    """A rule of thumb, which holds where its metric is above the threshold."""

    threshold: int
    rule: str


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    title: str
    aliases: tuple[str, ...]  # the title first
    formula: ast.expr
    judgement: Judgement | None
    any_divisor: bool  # it keeps its meaning when what it divides by is negative

    @property
    def is_ratio(self) -> bool:
        return any(isinstance(node, ast.Div) for node in ast.walk(self.formula))


def _metric(name: str, entry: Mapping[str, Any]) -> Metric:
    judgement = Judgement(**entry["judgement"]) if "judgement" in entry else None
    return Metric(
        name,
        entry["title"],
        (entry["title"], *entry.get("aliases", ())),
        parse(entry["formula"]),
        judgement,
        entry.get("any_divisor", False),
    )


_DATA = tomllib.loads((files("tieout.program") / "data/metrics.toml").read_text("utf-8"))
METRICS: Mapping[str, Metric] = {name: _metric(name, entry) for name, entry in _DATA.items()}
NAMES = tuple(dict.fromkeys([*LINES, *METRICS]))


def title_of(name: str) -> str:
    return (METRICS.get(name) or LINES[name]).title


def aliases_of(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(alias for table in (METRICS, LINES) if name in table for alias in table[name].aliases))


@cache
def parts_of(name: str) -> frozenset[str]:
    """The lines and metrics that a metric's formula names, and those that their formulas name."""
    found, waiting = set[str](), [name]
    while waiting:
        if metric := METRICS.get(waiting.pop()):
            named = {node.id for node in ast.walk(metric.formula) if isinstance(node, ast.Name) and node.id in NAMES}
            waiting += [part for part in named - found if part not in LINES]
            found |= named
    return frozenset(found - {name})


@dataclass(frozen=True, slots=True)
class Binder:
    """Turns the name of a line or metric into a formula over facts."""

    printed: Callable[[str, Span], Bound | None]  # a line's figure, for the company or for a part of it
    definitions: Mapping[str, Binding] = field(default_factory=dict)  # these replace the built-in ones
    averages: bool = True  # False: closing balances only

    def bind(self, name: str, span: Span, within: tuple[str, ...] = ()) -> Bound | None:
        if name in self.definitions:
            bound = self.definitions[name](span)
        elif name in METRICS and name not in within:
            bound = self._expand(METRICS[name].formula, span, (*within, name))
        else:
            return self.printed(name, span)
        return bound.named(title_of(name)) if bound and within else bound

    def _expand(self, node: ast.expr, span: Span, within: tuple[str, ...]) -> Bound | None:
        match node:
            case ast.Constant():
                return Bound(str(node.kind))
            case ast.Name(id="period_days"):
                return Bound("365" if span.quarters in (0, 4) else f"(365 * {span.quarters} / 4)")
            case ast.Name(id=name):
                return self.bind(name, span, within)
            case ast.BinOp(left=left, op=sign, right=right):
                first, second = self._expand(left, span, within), self._expand(right, span, within)
                if first is None or second is None:
                    return None
                if _ABSENT in (first, second):
                    return second if first is _ABSENT else first
                return Bound.of(f"({{}} {_SIGNS[type(sign)]} {{}})", first, second)
            case ast.Call(func=ast.Name(id=function), args=arguments):
                return self._call(function, arguments, span, within)
        raise AssertionError(f"a metric's formula cannot hold {ast.unparse(node)}")

    def _call(self, function: str, arguments: Sequence[ast.expr], span: Span, within: tuple[str, ...]) -> Bound | None:
        def first_at(when: Span) -> Bound | None:
            return self._expand(arguments[0], when, within)

        match function:
            case "either":
                return next(filter(None, (self._expand(argument, span, within) for argument in arguments)), None)
            case "optional":
                return first_at(span) or _ABSENT
            case "prior":
                return first_at(span.earlier(4))
            case "yearly":
                return first_at(Span(span.last, 4)) if span.quarters else None
            case "mean":
                opening = first_at(span.earlier(span.quarters).closing) if self.averages else None
                return _mean(opening, first_at(span), self.averages)
        parts = [self._expand(argument, span, within) for argument in arguments]
        return Bound.call(function, list(filter(None, parts))) if all(parts) else None


def _mean(opening: Bound | None, closing: Bound | None, wanted: bool) -> Bound | None:
    if opening and closing:
        return Bound.call("average", [opening, closing]).noting("Balances are the average of opening and closing.")
    if closing and wanted:
        return closing.noting("The closing balance is used, as the filings lack the opening one.")
    return closing

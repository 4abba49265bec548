"""Named metrics, and their binding to a company's facts for a period."""

import ast
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from tieout.core.period import Span
from tieout.ledger.lines import LINES
from tieout.program.bound import Bound
from tieout.program.syntax import number_of, parse

Binding = Callable[[Span], Bound | None]
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_ABSENT = Bound("")  # an optional term that the filings do not print
_HOUSE = "House definition: "
_DETAILS = ("payables", "retained_earnings", "financing_cash_flow")  # a statement prints these, and its summary seldom
YEARS_SUMMARISED = 5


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
    written: str = ""  # a house definition as its user wrote it: "FCF = operating_cash_flow - capex"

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


class Metrics:
    """The standard lines and named metrics, with a library's house definitions laid over them."""

    def __init__(self, house: Sequence[Metric] = ()) -> None:
        self.house = {metric.name: metric for metric in house}
        self.names = tuple(dict.fromkeys([*NAMES, *self.house]))
        self.literals = frozenset(
            number_of(node) for metric in house for node in ast.walk(metric.formula) if isinstance(node, ast.Constant)
        )
        self.parts_of = cache(self._parts_of)

    def get(self, name: str | None) -> Metric | None:
        return self.house.get(name or "") or METRICS.get(name or "")

    def title_of(self, name: str) -> str:
        return (self.get(name) or LINES[name]).title

    def aliases_of(self, name: str) -> tuple[str, ...]:
        tables = (self.house, METRICS, LINES)
        return tuple(dict.fromkeys(alias for table in tables if name in table for alias in table[name].aliases))

    def is_house(self, name: str | None) -> bool:
        """Whether it is a house definition, or is worked out from one."""
        return name is not None and not self.house.keys().isdisjoint({name, *self.parts_of(name)})

    def meaning(self, name: str, within: Sequence[str]) -> Metric | None:
        """Inside its own formula, a house definition's name means the built-in metric, and that one's the line."""
        layers = [table[name] for table in (self.house, METRICS) if name in table]
        return next(iter(layers[within.count(name) :]), None)

    def _parts_of(self, name: str) -> frozenset[str]:
        """The lines and metrics that a metric's formula names, and those that their formulas name."""
        found, waiting = set[str](), [name]
        while waiting:
            if metric := self.get(waiting.pop()):
                named = {node.id for node in operands(metric.formula) if node.id in self.names}
                waiting += [part for part in named - found if part not in LINES or part in self.house]
                found |= named
        return frozenset(found - {name})


BUILT_IN = Metrics()
title_of, aliases_of, parts_of = BUILT_IN.title_of, BUILT_IN.aliases_of, BUILT_IN.parts_of


def operands(formula: ast.AST) -> Iterator[ast.Name]:
    """Its names, but for those of functions."""
    if isinstance(formula, ast.Name):
        yield formula
    for child in formula.args if isinstance(formula, ast.Call) else ast.iter_child_nodes(formula):
        yield from operands(child)


def house_notes(bound: Bound | None) -> list[str]:
    """The notes that name the house definitions which a formula rests on."""
    return [note for note in bound.notes if note.startswith(_HOUSE)] if bound else []


@dataclass(frozen=True, slots=True)
class Binder:
    """Turns the name of a line or metric into a formula over facts."""

    printed: Callable[[str, Span], Bound | None]  # a line's figure, for the company or for a part of it
    definitions: Mapping[str, Binding] = field(default_factory=dict)  # the question's own, which replace all others
    averages: bool = True  # False: closing balances only
    metrics: Metrics = BUILT_IN

    def bind(self, name: str, span: Span, within: tuple[str, ...] = ()) -> Bound | None:
        if name in self.definitions:
            bound = self.definitions[name](span)
        elif metric := self.metrics.meaning(name, within):
            bound = self._figure(metric.formula, span, (*within, name))
            bound = bound.noting(f"{_HOUSE}{metric.written}.") if bound and metric.written else bound
        else:
            return self.printed(name, span)
        if not (bound and within):
            return bound
        return bound.named(f"{'built-in ' * (name in within)}{self.metrics.title_of(name)}")

    def _figure(self, node: ast.expr, span: Span, within: tuple[str, ...]) -> Bound | None:
        """Only a sum can do without a term."""
        bound = self._term(node, span, within)
        return None if bound is _ABSENT else bound

    def _term(self, node: ast.expr, span: Span, within: tuple[str, ...]) -> Bound | None:
        match node:
            case ast.Constant():
                return Bound(str(node.kind))
            case ast.Name(id="period_days"):
                return Bound("365" if span.quarters in (0, 4) else f"(365 * {span.quarters} / 4)")
            case ast.Name(id=name):
                return self.bind(name, span, within)
            case ast.UnaryOp(operand=operand):
                return _negated(self._term(operand, span, within))
            case ast.BinOp(left=left, op=sign, right=right):
                expand = self._term if isinstance(sign, ast.Add | ast.Sub) else self._figure
                first, second = expand(left, span, within), expand(right, span, within)
                if first is None or second is None:
                    return None
                if first is _ABSENT:
                    return _negated(second) if isinstance(sign, ast.Sub) else second
                return first if second is _ABSENT else Bound.of(f"({{}} {SIGNS[type(sign)]} {{}})", first, second)
            case ast.Call(func=ast.Name(id=function), args=arguments):
                return self._call(function, arguments, span, within)
        raise AssertionError(f"a metric's formula cannot hold {ast.unparse(node)}")

    def _call(self, function: str, arguments: Sequence[ast.expr], span: Span, within: tuple[str, ...]) -> Bound | None:
        def first_at(when: Span) -> Bound | None:
            return self._figure(arguments[0], when, within)

        match function:
            case "either":
                return next(filter(None, (self._figure(argument, span, within) for argument in arguments)), None)
            case "optional":
                return first_at(span) or (None if self._is_left_out(arguments[0], span, within) else _ABSENT)
            case "prior":
                return first_at(span.earlier(4))
            case "yearly":
                return first_at(Span(span.last, 4)) if span.quarters else None
            case "mean":
                opening = first_at(span.earlier(span.quarters).closing) if self.averages else None
                return _mean(opening, first_at(span), self.averages)
        expand = self._term if function == "sum" else self._figure
        parts = [part for argument in arguments if (part := expand(argument, span, within)) is not _ABSENT]
        return Bound.call(function, list(filter(None, parts))) if parts and all(parts) else None

    def _is_left_out(self, term: ast.expr, span: Span, within: tuple[str, ...]) -> bool:
        """Whether only a summary gives the period, while a full statement has the term. Then it is unknown, not nil."""
        statements = {LINES[node.id].statement for node in operands(term) if node.id in LINES}
        marks = [name for name in _DETAILS if LINES[name].statement in statements]
        years = [Span.of(span.year + step) for step in range(-YEARS_SUMMARISED, YEARS_SUMMARISED + 1)]
        full = (year for mark in marks if not self.printed(mark, span) for year in years if self.printed(mark, year))
        return any(self._figure(term, year, within) for year in full)


def _negated(bound: Bound | None) -> Bound | None:
    return bound if bound is None or bound is _ABSENT else Bound.of("(-1 * {})", bound)


def _mean(opening: Bound | None, closing: Bound | None, wanted: bool) -> Bound | None:
    if opening and closing:
        return Bound.call("average", [opening, closing]).noting("Balances are the average of opening and closing.")
    if closing and wanted:
        return closing.noting("The closing balance is used, as the filings lack the opening one.")
    return closing

"""An executed program as a spreadsheet's formula. As in any spreadsheet, 46.2% is held as 0.462."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from tieout.core.quantity import Quantity
from tieout.program.execute import Result
from tieout.program.metrics import SIGNS
from tieout.program.syntax import number_of

_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=", ast.NotEq: "<>"}
_LOOSE, _SUM, _PRODUCT, _TIGHT = range(4)
_LONGEST_TEXT = 32767
_LONGEST_TERM = 2500  # no formula has more than three, which keeps it under Excel's 8,192 characters
_MOST_ARGUMENTS = 255


class Term(NamedTuple):
    text: str
    binds: int = _TIGHT

    def within(self, needs: int) -> str:
        return self.text if self.binds >= needs else f"({self.text})"


class Cells(Protocol):
    """Where the parts of a program go. Each method gives the references to them."""

    def operand(self, fact: str) -> str: ...

    def part(self, node: ast.NamedExpr) -> str: ...

    def entries(self, entries: Mapping[str, ast.expr]) -> Sequence[tuple[str, str]]:
        """Of each entry's label and value."""

    def piece(self, formula: str) -> str:
        """Of a piece of a formula that is too long for one cell."""


def entries_of(node: ast.Dict) -> dict[str, ast.expr]:
    return {str(k.value): v for k, v in zip(node.keys, node.values, strict=True) if isinstance(k, ast.Constant)}


def unnamed(node: ast.expr) -> ast.expr:
    return unnamed(node.value) if isinstance(node, ast.NamedExpr) else node


class Formulas:
    def __init__(self, result: Result, cells: Cells) -> None:
        self.result, self.cells = result, cells

    def of(self, node: ast.expr) -> Term:
        return self._fitted(self._whole(node))

    def _whole(self, node: ast.expr) -> Term:
        match node:
            case ast.Name(id=fact):
                return Term(self.cells.operand(fact))
            case ast.Constant():
                return Term(f"{number_of(node):f}")
            case ast.NamedExpr():
                return Term(self.cells.part(node))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return Term(f"-{self.of(operand).within(_TIGHT)}", _SUM)
            case ast.UnaryOp(operand=operand):
                return Term(f"NOT({self.of(operand).text})")
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
                first, second = self._alike([left, right])
                return Term(f"{first.within(_SUM)}{SIGNS[type(sign)]}{second.within(_PRODUCT)}", _SUM)
            case ast.BinOp(left=left, op=sign, right=right):
                text = f"{self.of(left).within(_PRODUCT)}{SIGNS[type(sign)]}{self.of(right).within(_TIGHT)}"
                # A percentage over a count is in points, and no longer a percentage.
                in_points = isinstance(sign, ast.Div) and self._unit(left) == "percent" and not self._is_rate(node)
                return Term(f"{text}*100" if in_points else text, _PRODUCT)
            case ast.Compare(left=left, ops=[sign], comparators=[right]):
                first, second = self._alike([left, right])
                return Term(f"{first.text}{_RELATIONS[type(sign)]}{second.text}", _LOOSE)
            case ast.BoolOp(op=sign, values=parts):
                return self._call("AND" if isinstance(sign, ast.And) else "OR", map(self.of, parts))
            case ast.Call(func=ast.Name(id=name), args=[ast.Dict() as table]):
                return self._choice(name, entries_of(table))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._function(name, arguments, node)
        raise AssertionError(f"{ast.unparse(node)} has no single value")

    def _function(self, name: str, arguments: Sequence[ast.expr], node: ast.expr) -> Term:
        match name:
            case "percent" | "ratio" | "days":
                return self.of(arguments[0])
            case "count":
                ones = (f"IF({self.of(each).text},1,0)" for each in arguments)
                return Term(self._folded(ones, "+".join) or "0", _SUM)
            case "growth" | "cagr":
                new, old = self._alike(arguments[:2])
                multiple = f"{new.within(_PRODUCT)}/{old.within(_TIGHT)}"
                if name == "cagr":
                    multiple = f"({multiple})^(1/{self.of(arguments[2]).within(_TIGHT)})"
                return Term(f"{multiple}-1", _SUM)
            case "sum" | "average" | "max" | "min" | "abs":
                terms = self._alike(arguments)
                if name == "average" and not _fits([term.text for term in terms]):  # as it cannot be taken in pieces
                    term = Term(f"{self._call('SUM', terms).text}/{len(terms)}", _PRODUCT)
                else:
                    term = self._call(name.upper(), terms)
                in_points = "percent" in map(self._unit, arguments) and not self._is_rate(node)
                return Term(f"{term.text}*100", _PRODUCT) if in_points else term
        raise AssertionError(f"{name} has no formula in a spreadsheet")

    def _choice(self, name: str, entries: Mapping[str, ast.expr]) -> Term:
        """Every label that is chosen, so that a tie shows. TEXTJOIN would shut out older versions of Excel."""
        labels, values = zip(*self.cells.entries(entries), strict=True)
        tests = list(values)
        if name != "which":
            terms = self._alike(list(entries.values()), [Term(value) for value in values])
            are_plain = all(term.binds == _TIGHT for term in terms)
            among = [Term(f"{values[0]}:{values[-1].rpartition('!')[2]}")] if are_plain else terms
            extreme = self._fitted(self._call("MAX" if name == "largest" else "MIN", among))
            tests = [f"{term.text}={extreme.text}" for term in terms]
        chosen = (f'IF({test},", "&{label},"")' for test, label in zip(tests, labels, strict=True))
        return Term(f"MID({self._folded(chosen, '&'.join)},3,{_LONGEST_TEXT})")

    def _call(self, function: str, arguments: Iterable[Term]) -> Term:
        return Term(self._folded((term.text for term in arguments), lambda texts: f"{function}({','.join(texts)})"))

    def _folded(self, texts: Iterable[str], combine: Callable[[list[str]], str]) -> str:
        """Whenever the texts so far fill a formula, they get a cell, which the next formula carries on from."""
        group: list[str] = []
        for text in texts:
            if group and not _fits([*group, text]):
                group = [self.cells.piece(combine(group))]
            group.append(text)
        return combine(group)

    def _fitted(self, term: Term) -> Term:
        return term if _fits([term.text]) else Term(self.cells.piece(term.text))

    def _alike(self, nodes: Sequence[ast.expr], terms: Sequence[Term] | None = None) -> list[Term]:
        """Beside a percentage, a bare number is so many points."""
        has_percent = "percent" in map(self._unit, nodes)
        pairs = zip(nodes, terms or map(self.of, nodes), strict=True)
        return [
            Term(f"{term.within(_PRODUCT)}/100", _PRODUCT) if has_percent and not self._is_rate(node) else term
            for node, term in pairs
        ]

    def _unit(self, node: ast.expr) -> str | None:
        value = self.result.values[node]
        return value.unit if isinstance(value, Quantity) else None

    def _is_rate(self, node: ast.expr) -> bool:
        return self._unit(node) in ("percent", "ratio")


def _fits(texts: Sequence[str]) -> bool:
    return len(texts) <= _MOST_ARGUMENTS and sum(map(len, texts)) <= _LONGEST_TERM

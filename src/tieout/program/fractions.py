"""The numbers that a house definition sets beside a percentage.

A program takes those for points. An analyst means a number from -1 to 1 as a fraction, so that is written out.
"""

import ast
from collections.abc import Mapping

from tieout.core.quantity import Quantity
from tieout.program.execute import run
from tieout.program.syntax import numbers_in, parse, starts_from_one

Units = Mapping[ast.expr, str | None]


def with_explicit_fractions(node: ast.expr, units: Units) -> ast.expr:
    """With `percent(0.21)` for the 0.21 in `rate - 0.21`. `units` has the unit of each part of the formula."""
    match node:
        case ast.UnaryOp(op=sign, operand=operand):
            return ast.UnaryOp(sign, with_explicit_fractions(operand, units))
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right) if not starts_from_one(node):
            first, second = _side_by_side([left, right], units)
            return ast.BinOp(first, sign, second)
        case ast.BinOp(left=left, op=sign, right=right):
            return ast.BinOp(with_explicit_fractions(left, units), sign, with_explicit_fractions(right, units))
        case ast.Call(func=ast.Name(id="cagr") as function, args=[new, old, years]):
            return ast.Call(function, [*_side_by_side([new, old], units), years], [])
        case ast.Call(func=ast.Name(id="either") as function, args=choices) if units.get(node) == "percent":
            # The one that is chosen stands alone, so even points must say what they are.
            return ast.Call(function, [_from_points(each) for each in _side_by_side(choices, units)], [])
        case ast.Call(func=function, args=arguments):
            return ast.Call(function, _side_by_side(arguments, units), [])
    return node


def _side_by_side(parts: list[ast.expr], units: Units) -> list[ast.expr]:
    """Of figures that are added or compared."""
    has_percent = any(units.get(part) == "percent" for part in parts)
    return [
        _as_fraction(part) if has_percent and _is_number(part) else with_explicit_fractions(part, units)
        for part in parts
    ]


def _as_fraction(number: ast.expr) -> ast.expr:
    match number:
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
            return ast.BinOp(_as_fraction(left), sign, _as_fraction(right))
    text = ast.unparse(number)
    value = run(text, {}, numbers_in(text)).value
    return _percent(number) if isinstance(value, Quantity) and abs(value.value) <= 1 else number


def _from_points(part: ast.expr) -> ast.expr:
    return _percent(ast.BinOp(part, ast.Div(), parse("100"))) if _is_number(part) else part


def _percent(fraction: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("percent"), [fraction], [])


def _is_number(part: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name) for node in ast.walk(part))

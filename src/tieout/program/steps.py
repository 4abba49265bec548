"""An executed formula as lines of working: in words, in figures, and its value."""

import ast
from collections.abc import Callable, Iterator

from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.program.execute import Result
from tieout.program.figures import SCALE_WORDS, Style, spell
from tieout.program.syntax import number_of
from tieout.program.units import NUMBER

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "×", ast.Div: "/", ast.And: "and", ast.Or: "or"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥", ast.Eq: "equals", ast.NotEq: "differs from"}
_UNIT_FUNCTIONS = ("percent", "ratio", "days")  # they only name the unit, which the value shows
_POINTS = (NUMBER, "percent")  # the units of a term, and of its sum
_LOOSE, _SUM, _PRODUCT, _TIGHT = range(4)


def common_scale(result: Result) -> int:
    """The finest scale that the operands are printed in, so that no printed digit is lost."""
    scales = [fact.scale for fact in result.facts.values() if fact.scale > 0 and fact.scale in SCALE_WORDS]
    return min(scales, default=0)


def steps(result: Result, name_of: Callable[[Fact], str]) -> list[str]:
    """A line for each named or labelled part, innermost first, and one for the whole."""
    return list(dict.fromkeys(_Writer(result, name_of).lines(result.tree, None)))


class _Writer:
    def __init__(self, result: Result, name_of: Callable[[Fact], str]) -> None:
        self.result = result
        self.name_of = name_of
        # Beside a count that is printed in full, amounts are written in full too.
        has_count = any(fact.unit == "count" and not fact.scale for fact in result.facts.values())
        self.scale = 0 if has_count else common_scale(result)

    def lines(self, node: ast.expr, title: str | None) -> Iterator[str]:
        if isinstance(node, ast.NamedExpr):
            yield from self.lines(node.value, title or part_title(node))
            return
        parts = list(_titled_parts(node))
        for name, part in parts:
            yield from self.lines(part, name)
        if any(isinstance(child, ast.Dict) for child in (node, *ast.iter_child_nodes(node))):
            return
        value = self.result.values[node]
        outcome = self._spelled(value) if isinstance(value, Quantity) else "yes" if value else "no"
        working = [self._write(node, self._words)[0], self._write(node, self._figure)[0]]
        sides = [title, *working[: 1 if self._is_operand(node) else 2]]
        if title and working[0].startswith(title):
            sides = sides[1:] if self._is_operand(node) else [title, working[1]]
        if isinstance(value, bool):
            yield f"{': '.join(filter(None, sides))}: {outcome}"
        else:
            yield " = ".join(filter(None, [*sides, outcome]))

    def _is_operand(self, node: ast.expr) -> bool:
        return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Name)

    def _unit(self, node: ast.expr) -> str | None:
        value = self.result.values[node]
        return value.unit if isinstance(value, Quantity) else None

    def _spelled(self, quantity: Quantity) -> str:
        return spell(quantity, Style(self.scale if abs(quantity.value) >= 10**self.scale / 100 else 0))

    def _words(self, node: ast.expr) -> str:
        if isinstance(node, ast.NamedExpr):
            return part_title(node)
        name = node.operand if isinstance(node, ast.UnaryOp) else node
        assert isinstance(name, ast.Name)
        return self.name_of(self.result.facts[name.id])

    def _figure(self, node: ast.expr) -> str:
        value = self.result.values[node]
        if not isinstance(value, Quantity):
            return "yes" if value else "no"
        bare = self._spelled(value if value.unit in ("percent", "ratio", "days") else self._without_unit(value))
        bare = bare.removesuffix(SCALE_WORDS[self.scale])
        return f"({bare})" if value.value < 0 else bare

    def _without_unit(self, quantity: Quantity) -> Quantity:
        return Quantity(quantity.value, "ratio" if "/" in (quantity.unit or "") else None)

    def _write(self, node: ast.expr, leaf: Callable[[ast.expr], str]) -> tuple[str, int]:
        """The text, and how tightly it binds."""

        def part(child: ast.expr, needs: int) -> str:
            text, binds = self._write(child, leaf)
            return text if binds >= needs else f"({text})"

        def term(child: ast.expr, needs: int) -> str:
            is_in_points = isinstance(child, ast.Constant) and (self._unit(child), self._unit(node)) == _POINTS
            return part(child, needs) + "%" * is_in_points

        match node:
            case ast.Constant():
                return f"{number_of(node):,f}", _TIGHT
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
                return f"{term(left, _SUM)} {_SIGNS[type(sign)]} {term(right, _PRODUCT)}", _SUM
            case ast.BinOp(left=left, op=sign, right=right):
                return f"{part(left, _PRODUCT)} {_SIGNS[type(sign)]} {part(right, _TIGHT)}", _PRODUCT
            case ast.UnaryOp(op=sign, operand=operand) if not isinstance(operand, ast.Name):
                return f"{'-' if isinstance(sign, ast.USub) else 'not '}{part(operand, _TIGHT)}", _TIGHT
            case ast.Compare(left=left, ops=[sign], comparators=[right]):
                return f"{part(left, _SUM)} {_RELATIONS[type(sign)]} {part(right, _SUM)}", _LOOSE
            case ast.BoolOp(op=sign, values=values):
                return f" {_SIGNS[type(sign)]} ".join(part(value, _SUM) for value in values), _LOOSE
            case ast.Call(func=ast.Name(id="percent"), args=[ast.Constant() as fraction]):
                return f"{number_of(fraction).scaleb(2):,f}%", _TIGHT
            case ast.Call(func=ast.Name(id=name), args=[only]) if name in _UNIT_FUNCTIONS:
                return self._write(only, leaf)
            case ast.Call(func=ast.Name(id="growth"), args=[new, old]):
                return f"{part(new, _PRODUCT)} / {part(old, _TIGHT)} - 1", _SUM
            case ast.Call(func=ast.Name(id="cagr"), args=[new, old, years]):
                return f"({part(new, _PRODUCT)} / {part(old, _TIGHT)}) ^ (1 / {part(years, _TIGHT)}) - 1", _SUM
            case ast.Call(func=ast.Name(id="sum"), args=arguments):
                return " + ".join(part(argument, _SUM) for argument in arguments), _SUM
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return f"{name}({', '.join(part(argument, _LOOSE) for argument in arguments)})", _TIGHT
        # A negated fact is a cost printed in brackets, or a loss printed without: it shows with the sign it is used in.
        return leaf(node), _TIGHT


def part_title(node: ast.NamedExpr) -> str:
    return node.target.id.replace("_", " ").strip()


def _titled_parts(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        yield from ((str(key.value), value) for key, value in pairs if isinstance(key, ast.Constant))
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.NamedExpr):
            yield part_title(child), child.value
        else:
            yield from _titled_parts(child)

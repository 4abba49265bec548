"""Run a formula over facts, exactly."""

import ast
import inspect
import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Context, Decimal, DecimalException, localcontext
from functools import cache
from typing import TypeVar

from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.program import functions, units
from tieout.program.functions import Labels
from tieout.program.syntax import number_of, parse, starts_from_one

Value = Quantity | bool | Labels | Mapping[str, Quantity]
_Kind = TypeVar("_Kind")

# Any other number must come from a fact or from the question.
CONSTANTS = frozenset(map(Decimal, (*range(13), 52, 100, 360, 365, 10**3, 10**6, 10**9, "0.25", "0.5", "0.75")))

_ARITHMETIC = {ast.Add: units.add, ast.Sub: units.subtract, ast.Mult: units.multiply, ast.Div: units.divide}
_COMPARISONS = {
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne},
}
_KIND_NAMES = {Quantity: "a figure", bool: "a comparison"}
_PRECISION = Context(prec=28)  # whatever the caller's own context is


@dataclass(frozen=True, slots=True)
class Result:
    """An executed formula. Steps and citations are renderings of it."""

    program: str
    tree: ast.expr
    value: Value
    facts: Mapping[str, Fact]  # its operands by id, in order of use
    values: Mapping[ast.expr, Value]  # of every part of the tree

    @property
    def parts(self) -> list[Value]:
        """What the last operation was applied to."""
        return [
            self.values[node]
            for node in ast.iter_child_nodes(self.tree)
            if isinstance(node, ast.expr) and node in self.values
        ]

    @property
    def labelled(self) -> dict[str, Quantity]:
        """The figures that it lists or chooses among."""
        table = next((node for node in ast.walk(self.tree) if isinstance(node, ast.Dict)), ast.Dict([], []))
        pairs = zip(table.keys, map(self.values.get, table.values), strict=True)
        return {str(k.value): v for k, v in pairs if isinstance(k, ast.Constant) and isinstance(v, Quantity)}


def run(program: str, facts: Mapping[str, Fact], literals: Collection[Decimal] = ()) -> Result:
    """`literals` are the numbers that the question gives."""
    tree = parse(program)
    machine = _Machine(facts, literals)
    try:
        with localcontext(_PRECISION):
            value = machine.value(tree)
    except DecimalException as error:
        raise ProgramError("The result is too large to compute: check the formula.") from error
    if isinstance(value, Quantity) and value.unit == units.NUMBER:
        value = Quantity(value.value)
    return Result(program, tree, value, machine.used, machine.values)


class _Machine:
    def __init__(self, facts: Mapping[str, Fact], literals: Collection[Decimal]) -> None:
        self.facts = facts
        self.literals = literals
        self.used: dict[str, Fact] = {}
        self.values: dict[ast.expr, Value] = {}

    def value(self, node: ast.expr) -> Value:
        self.values[node] = self._compute(node)
        return self.values[node]

    def _compute(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(id=name):
                if name not in self.facts:
                    raise ProgramError(f"There is no fact {name}: use an id that `tieout facts` shows.")
                return self.used.setdefault(name, self.facts[name]).quantity
            case ast.Constant():
                return self._number(number_of(node))
            case ast.NamedExpr(value=inner):
                return self.value(inner)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                quantity = self._as(Quantity, operand)
                return Quantity(-quantity.value, quantity.unit)
            case ast.UnaryOp(operand=operand):
                return not self._as(bool, operand)
            case ast.BinOp(left=left, op=sign, right=right):
                first, second = self._as(Quantity, left), self._as(Quantity, right)
                if second.unit == "percent" and starts_from_one(node):
                    first = self.values[left] = units.as_percent(first)
                return _ARITHMETIC[type(sign)](first, second)
            case ast.Compare(left=left, ops=[sign], comparators=[right]):
                order = functions.compare(self._as(Quantity, left), self._as(Quantity, right))
                return bool(_COMPARISONS[type(sign)](order, 0))
            case ast.BoolOp(op=sign, values=parts):
                truths = [self._as(bool, part) for part in parts]
                return all(truths) if isinstance(sign, ast.And) else any(truths)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, arguments)
        return self._labelled(Quantity, [node])

    def _number(self, number: Decimal) -> Quantity:
        if number not in CONSTANTS and number not in self.literals:
            raise ProgramError(f"{number} is in neither a filing nor the question: refer to a fact by its id.")
        return Quantity(number, units.NUMBER)

    def _call(self, name: str, arguments: list[ast.expr]) -> Value:
        if function := functions.OF_QUANTITIES.get(name):
            if not _takes(function, len(arguments)):
                raise ProgramError(f"{name} cannot take {len(arguments)} figures: check its arguments.")
            return function(*(self._as(Quantity, argument) for argument in arguments))
        if function := functions.OF_TRUTHS.get(name):
            return function(*(self._as(bool, argument) for argument in arguments))
        if choose := functions.OF_LABELLED_QUANTITIES.get(name):
            return choose(self._labelled(Quantity, arguments))
        if select := functions.OF_LABELLED_TRUTHS.get(name):
            return select(self._labelled(bool, arguments))
        raise ProgramError(f"There is no function {name} in the formula language: check its spelling.")

    def _labelled(self, kind: type[_Kind], arguments: list[ast.expr]) -> dict[str, _Kind]:
        match arguments:
            case [ast.Dict(keys=[_, *_] as keys, values=values)]:
                labels = [str(key.value) for key in keys if isinstance(key, ast.Constant)]
                return {label: self._as(kind, value) for label, value in zip(labels, values, strict=True)}
        raise ProgramError('Labelled entries are needed here, as in {"North": a, "South": b}.')

    def _as(self, kind: type[_Kind], node: ast.expr) -> _Kind:
        value = self.value(node)
        if not isinstance(value, kind):
            raise ProgramError(f"{ast.unparse(node)[:60]} is used as {_KIND_NAMES[kind]}, but is not one.")
        return value


@cache
def _takes(function: Callable[..., Quantity], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True

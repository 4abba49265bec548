"""Parse a formula, and refuse whatever is not in the language."""

import ast
from decimal import Decimal, InvalidOperation

from tieout.core.errors import ProgramError

LONGEST = 10_000
DEEPEST = 100

_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.USub, ast.Not, ast.And, ast.Or)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_FORMS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Name, ast.NamedExpr, ast.Load, ast.Store)


def parse(formula: str) -> ast.expr:
    """The formula's tree. `number_of` gives the exact value of each number in it."""
    if len(formula) > LONGEST:
        raise ProgramError(f"The formula is over {LONGEST:,} characters long: shorten it.")
    source = " ".join(formula.split())
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ProgramError(f"The formula {formula[:80]!r} is not well formed: check its brackets and signs.") from error
    _check(tree, source.encode(), 0)
    return tree


def number_of(node: ast.Constant) -> Decimal:
    return Decimal(node.kind or "")


def numbers_in(formula: str) -> set[Decimal]:
    constants = (node for node in ast.walk(parse(formula)) if isinstance(node, ast.Constant))
    return {number_of(node) for node in constants if not isinstance(node.value, str)}


def starts_from_one(node: ast.expr) -> bool:
    """Whether it is `1 + x` or `1 - x`. Before a percentage that 1 is the whole; any other number is in points."""
    match node:
        case ast.BinOp(left=ast.Constant() as first, op=ast.Add() | ast.Sub()):
            return number_of(first) == 1
    return False


def _check(node: ast.AST, source: bytes, depth: int) -> None:
    if depth > DEEPEST:
        raise ProgramError(f"The formula nests over {DEEPEST} levels deep: simplify it.")
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.Constant(value=int() | float()) if digits := _digits(source[node.col_offset : node.end_col_offset]):
            node.kind = digits  # Python's own value is a binary float
        case ast.Dict(keys=keys) if all(isinstance(k, ast.Constant) and isinstance(k.value, str) for k in keys):
            children = list(node.values)
        case ast.Call(func=ast.Name(), keywords=[]) | ast.Compare(ops=[_]):
            pass
        case _ if not isinstance(node, _OPERATORS + _COMPARISONS + _FORMS):
            found = ast.unparse(node)[:60] or type(node).__name__
            raise ProgramError(f"{found} is not in the formula language: use names, numbers, + - * / and functions.")
    for child in children:
        _check(child, source, depth + 1)


def _digits(literal: bytes) -> str | None:
    try:
        return str(Decimal(literal.decode()))
    except InvalidOperation:
        return None

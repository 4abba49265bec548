"""A model's program, checked and rewritten so that none of its own words or numbers are left in it."""

import ast
import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.errors import ProgramError
from tieout.core.quantity import Quantity
from tieout.plan.llm.operands import Operand
from tieout.plan.question import Question
from tieout.program.bound import Bound
from tieout.program.constraints import check
from tieout.program.execute import Result, run
from tieout.program.influence import influential
from tieout.program.syntax import number_of, parse, starts_from_one

MOST_OPERANDS = 40
_CHOOSING = ("largest", "smallest", "which")
_WHOLES = {Decimal(1): "ratio", Decimal(100): "percent"}
# What a figure may be multiplied or divided by, where the question speaks of that unit of time.
_PER_YEAR = {
    r"\bdays?\b|daily|\bd[sip]o\b|cycle": (360, 365),
    r"\bweek(?:s|ly)?\b": (52,),
    r"(?:per|an?|each|many) months?\b|monthly|runway": (3, 12),
    r"annuali[sz]|run.rate|(?:per|an?|each|many) quarters?\b": (2, 4),
}


@dataclass(frozen=True, slots=True)
class Program:
    outline: Result  # over the operands' short names
    result: Result  # over facts: what is shown, and can be run again
    operands: Mapping[str, Operand]  # those that it uses, by name

    def under(self, node: ast.AST) -> list[Operand]:
        return _under(node, self.operands)

    @property
    def entries(self) -> dict[object, list[Operand]]:
        """The operands of each labelled entry."""
        series = (node for node in ast.walk(self.outline.tree) if isinstance(node, ast.Dict))
        pairs = (pair for node in series for pair in zip(node.keys, node.values, strict=True))
        return {key.value: self.under(value) for key, value in pairs if isinstance(key, ast.Constant)}


def program_of(written: str, offered: Mapping[str, Operand], question: Question) -> Program:
    """Raises ProgramError, with what the model should change."""
    tree = parse(written.strip().strip("`"))
    names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in offered]
    if not names or len(names) > MOST_OPERANDS:
        raise ProgramError(f"A program uses from 1 to {MOST_OPERANDS} of the figures shown, by their names.")
    _check_shape(tree)
    used = {name: offered[name] for name in names}
    facts = {name: operand.as_fact(name) for name, operand in used.items()}
    outline = run(_text(tree, str, used), facts, question.literals)
    check(outline)
    for number in _strange_numbers(outline, question):
        raise ProgramError(
            f"The number {number} is not in the question, and has no place there: use the figures shown."
        )
    if idle := used.keys() - influential(outline, question.literals):
        raise ProgramError(f"The result does not depend on {', '.join(sorted(idle))}: leave out what cancels.")
    spelled_out = _text(tree, lambda name: _formula(used[name], list(used.values())), used)
    result = run(spelled_out, ChainMap(*(each.company.books.facts for each in used.values())), question.literals)
    check(result)
    return Program(outline, result, {name: used[name] for name in outline.facts})


def _check_shape(tree: ast.expr) -> None:
    """Labels are the answer or its entries, so they belong at the top."""
    is_choice = isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and tree.func.id in _CHOOSING
    allowed = [tree, *ast.iter_child_nodes(tree)] if is_choice else [tree]
    if any(isinstance(node, ast.Dict) and node not in allowed for node in ast.walk(tree)):
        raise ProgramError("Labelled entries stand alone, or directly in largest, smallest or which.")
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="min" | "max"), args=parts) if not all(map(_has_a_name, parts)):
                raise ProgramError("min and max choose among the figures shown, so give them no number.")
            case ast.Dict(values=entries) if any(map(_shifts_a_figure, entries)):
                raise ProgramError("An entry is labelled as its row, so it is a figure, a metric or a comparison.")


def _has_a_name(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Name) for each in ast.walk(node))


def _shifts_a_figure(node: ast.expr) -> bool:
    """Whether it is one figure that is negated, or joined with itself or a number."""
    calls = {each.func for each in ast.walk(node) if isinstance(each, ast.Call)}
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each not in calls}
    is_bare = re.fullmatch(r"\w+|abs\(\w+\)", ast.unparse(node))
    return len(names) == 1 and not is_bare and not isinstance(node, ast.Compare | ast.BoolOp)


def _text(tree: ast.expr, leaf: Callable[[str], str], operands: Mapping[str, Operand]) -> str:
    """The program without the model's names for its steps, and with labels that are made from its figures."""

    def rewritten(node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(id=name):
                return ast.Name(leaf(name) if name in operands else name)
            case ast.Constant():
                return ast.Name(f"{number_of(node):f}" if abs(number_of(node).adjusted()) < 30 else str(node.kind))
            case ast.NamedExpr(value=value):
                return rewritten(value)
            case ast.Dict(values=values):
                labels = [_label(_under(value, operands), _under(node, operands)) for value in values]
                if len(set(labels)) < len(labels) or not all(labels):
                    raise ProgramError("Each labelled entry must be for a row, period or company of its own.")
                return ast.Dict([ast.Constant(label) for label in labels], list(map(rewritten, values)))
            case ast.Call(func=function, args=arguments):
                return ast.Call(function, list(map(rewritten, arguments)), [])
            case ast.BinOp(left=left, op=sign, right=right):
                return ast.BinOp(rewritten(left), sign, rewritten(right))
            case ast.UnaryOp(op=sign, operand=operand):
                return ast.UnaryOp(sign, rewritten(operand))
            case ast.Compare(left=left, ops=signs, comparators=rights):
                return ast.Compare(rewritten(left), signs, list(map(rewritten, rights)))
            case ast.BoolOp(op=sign, values=values):
                return ast.BoolOp(sign, list(map(rewritten, values)))
        raise AssertionError(f"the parser let {type(node).__name__} through")

    return ast.unparse(rewritten(tree))


def _under(node: ast.AST, operands: Mapping[str, Operand]) -> list[Operand]:
    names = sorted((n for n in ast.walk(node) if isinstance(n, ast.Name)), key=lambda name: name.col_offset)
    return [operands[name.id] for name in names if name.id in operands]


def _label(own: Sequence[Operand], everything: Sequence[Operand], is_titled: bool = False) -> str:
    """What tells some operands from the rest."""

    def part(field: str, always: bool = False) -> str:
        ours = dict.fromkeys(getattr(operand, field) for operand in own)
        is_telling = ours.keys() != {getattr(operand, field) for operand in everything}
        return " and ".join(filter(None, ours)) if is_telling or always else ""

    owner, title, period = part("owner"), part("title", is_titled), part("period")
    name = " ".join(filter(None, (owner, title)))
    return f"{name} [{period}]" if name and period else name or period or part("title", True)


def _formula(operand: Operand, everything: Sequence[Operand]) -> str:
    if len(everything) == 1:
        return operand.bound.text
    is_shared = len({each.company for each in everything}) > 1  # the steps must say whose each figure is
    bound = Bound(f"({operand.bound.text})") if is_shared else operand.bound
    return bound.named(_label([operand], everything, is_titled=True)).text


def _strange_numbers(outline: Result, question: Question) -> Iterator[Decimal]:
    """The executor allows a few constants anywhere, and any figure at all can be built from those."""
    for parent in ast.walk(outline.tree):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Constant) and node.kind:
                number = number_of(node)
                if not _is_given(number, question) and not _has_a_place(node, parent, outline, question):
                    yield number
    factors = [n for n in ast.walk(outline.tree) if isinstance(n, ast.Constant) and n.kind and number_of(n) > 1]
    for number in {number_of(node) for node in factors}:
        if sum(number_of(node) == number for node in factors) > len(outline.facts):
            yield number


def _is_given(number: Decimal, question: Question) -> bool:
    has_rate = any(token.amount and token.amount.unit == "percent" for token in question.tokens)
    return number in question.literals or (has_rate and number in (1, 100))


def _has_a_place(node: ast.Constant, parent: ast.AST, outline: Result, question: Question) -> bool:
    number = number_of(node)
    match parent:
        case ast.Compare():
            return number == 0 or (number == 1 and _units_beside(node, parent, outline) <= {"ratio"})
        case ast.Call(func=ast.Name(id="cagr"), args=[_, _, years]):
            return node is years
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            beside = _units_beside(node, parent, outline)
            return beside == {_WHOLES.get(number, "")} or (beside == {"percent"} and starts_from_one(parent))
        case ast.BinOp() if _units_beside(node, parent, outline) != {"number"}:
            return any(
                number in factors and re.search(said, question.text, re.I) for said, factors in _PER_YEAR.items()
            )
    return False


def _units_beside(node: ast.expr, parent: ast.AST, outline: Result) -> set[str | None]:
    parts = (each for each in ast.iter_child_nodes(parent) if isinstance(each, ast.expr) and each is not node)
    others = map(outline.values.get, parts)
    return {value.unit for value in others if isinstance(value, Quantity)}

"""Sums, products and quotients of figures, and how plausible each choice of operands is."""

from collections.abc import Iterable, Sequence

from tieout.core.period import Span
from tieout.core.quantity import currency_of
from tieout.language.numbers import number_in
from tieout.language.query import Query
from tieout.program.bound import Bound
from tieout.resolve.figures.exclusions import excluding
from tieout.resolve.figures.figure import IMPLAUSIBLE, KINDRED, ODD, Figure, composed, weighed
from tieout.resolve.figures.layout import are_on_one_balance_sheet, is_printed_as_part, share_a_table
from tieout.resolve.measure import Measure
from tieout.resolve.scope import UnresolvedError

ABSURD_SHARE = 1000  # percent
_SIGNS = {"add": " + ", "sub": " - ", "mul": " * "}
_JOINTS = {
    **{"add": " plus ", "sub": " less ", "mul": " times ", "div": " over ", "per_share": " over "},
    **{"share": " as a percentage of ", "margin": " as a percentage of ", "excl": " without "},
}
_TERMS = ("add", "sub", "excl")  # the operations whose operands are of one kind


def number(span: str) -> Figure:
    if (quantity := number_in(span)) is None:
        raise UnresolvedError(f'"{span}" is no number.')
    bound, is_percentage = Bound(f"{quantity.value:f}"), quantity.unit == "percent"
    return Figure(Measure(span, lambda _: bound), Span(0, 0), 1, is_percentage=is_percentage, operation="num")


def worked_out(operation: str, nodes: Sequence[Query], choices: Iterable[Sequence[Figure]]) -> list[Figure]:
    """From each choice of operands. A choice whose units clash is kept, so that the asker may be told of it."""
    figures = ((_applied(operation, nodes, operands), operands) for operands in choices)
    return weighed((figure, _weight(figure, nodes, operands)) for figure, operands in figures)


def _applied(operation: str, nodes: Sequence[Query], operands: Sequence[Figure]) -> Figure:
    title = _JOINTS[operation].join(_title(each, operation, operands) for each in operands)
    if operation == "excl":
        return excluding(operands, nodes, title)
    is_one_row = operation in _TERMS and len({each.measure.title for each in operands}) == 1
    is_signed = is_one_row or (operation == "add" and are_on_one_balance_sheet(operands))
    operands = [each if is_signed else each.unsigned() for each in operands]
    if operation in ("share", "margin"):
        return composed(operation, "percent({} / {})", title, operands)
    slots = ["percent({} / 100)" if each.is_percentage else "{}" for each in operands]
    template = f"({_SIGNS.get(operation, ' / ').join(slots)})"
    if operation in _TERMS and _is_money(operands[0]) and [each.is_percentage for each in operands[1:]] == [True]:
        template = f"({{}} * (1{_SIGNS[operation]}{{}} / 100))"
    figure = composed(operation, template, title, operands)
    if figure.unit == "ratio" and figure.counts_days and figure.pace == 0:
        return composed(operation, f"days{template}", title, operands)
    if figure.unit == "ratio" and operation == "mul" and Bound("100") in (each.bound for each in operands):
        return composed(operation, f"percent({template} / 100)", title, operands)
    return figure


def _is_void(operation: str, operands: Sequence[Figure]) -> bool:
    """One cell cannot be two operands, and money times money is nothing."""
    left_out = operands[0].operands[1:] if operation == operands[0].operation == "excl" else ()
    own = [each.unsigned().bound for each in (*operands, *left_out)]
    texts = {bound.text.removeprefix("-") for bound in own if bound}
    return len(texts) < len(own) or (operation == "mul" and sum(map(_is_money, operands)) > 1)


def _weight(figure: Figure, nodes: Sequence[Query], operands: Sequence[Figure]) -> float:
    """How the operands' types and places bear on the odds that they are the ones meant."""
    operation, own = figure.operation, [each for each in operands if each.books]
    if own and _is_void(operation, own):
        return 0
    if figure.mixes_units or len(own) < 2:
        return IMPLAUSIBLE if figure.mixes_units else 1
    is_one_measure = all(node.name == "x" and node.words() == nodes[0].words() for node in nodes)
    is_of_a_whole = operation in ("share", "div") and (is_one_measure or bool(nodes[0].spans("of")))
    weight = 1.0
    if (operation in ("share", "margin") or is_one_measure) and len({each.unit for each in own} - {None}) > 1:
        weight *= IMPLAUSIBLE
    if (operation in _TERMS or is_one_measure) and len({each.pace for each in own if _is_dated(each)}) > 1:
        weight *= IMPLAUSIBLE if operation != "excl" else ODD
    if operation in ("share", "margin") and figure.quantity:
        size, is_bounded = abs(figure.quantity.value), is_of_a_whole or operation == "margin"
        if size > ABSURD_SHARE and not all(each.measure.name or each.operands for each in own):
            return 0
        weight *= IMPLAUSIBLE if size == 100 else ODD if size > 100 and is_bounded else 1
    if operation == "add":
        return weight * (KINDRED if share_a_table(own) else 1)
    whole, parts = (own[0], own[1:]) if operation in _TERMS else (own[1], own[:1])
    return weight * (KINDRED if all(is_printed_as_part(each, whole) for each in parts) else 1)


def _is_dated(figure: Figure) -> bool:
    """A sentence seldom says whether its figure is a flow or a balance."""
    return all(fact.origin == "table" and fact.end for fact in figure.facts)


def _is_money(figure: Figure) -> bool:
    return figure.unit is not None and figure.unit == currency_of(figure.unit)


def _title(figure: Figure, operation: str, among: Sequence[Figure]) -> str:
    """With its company and period where the operands differ in them, and in brackets where the order needs them."""
    others = [each for each in among if each.books]
    whose = f"{figure.books.company} " if figure.books and len({each.books for each in others}) > 1 else ""
    when = f" for {figure.span}" if figure.books and len({each.span for each in others}) > 1 else ""
    title, inner = f"{whose}{figure.measure.title}{when}", figure.operation
    binds_tighter = operation in _TERMS and inner not in _TERMS
    reads_in_order = figure is among[0] and (inner in _TERMS) == (operation in _TERMS)
    return f"({title})" if inner in _JOINTS and not (binds_tighter or reads_in_order) else title

"""Arithmetic that a text shows: its operands, its results, and those results where it gives them again."""

import ast
import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, DecimalException
from itertools import permutations

from tieout.core.quantity import Quantity
from tieout.program.execute import CONSTANTS
from tieout.verify.figures import Figure
from tieout.verify.findings import Finding, told
from tieout.verify.mentions import Mention
from tieout.verify.readings import Outcome
from tieout.verify.wording import pattern

CARRIED_ROUNDING = Decimal("0.003")
MOST_OPERANDS = 4
HOLDS = "The arithmetic holds."
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "[": "(", "]": ")", "$": ""})
_APPLIED = re.compile(r"(?:[*×/÷]|\b(?:x|times|(?:multipl|divid)\w+(?: \w+){0,5} by)) *$", re.I)
_FORMULA_IN_WORDS = re.compile(r"[a-z]\)? [-−+*/×÷] \(?[a-z][^=\d]*=", re.I)
_GOES_ON = re.compile(r"\s*[-+*/×x÷]\s*[($\d]")
_ADDS, _SUBTRACTS, _COMBINES = pattern("adding"), pattern("subtracting"), pattern("combining")
_UNSURE = pattern("unsure")


def is_constant(mention: Mention) -> bool:
    """As the 365 and the 100 in a formula are."""
    figure, statement = mention.figure, mention.statement
    assert figure
    is_plain = figure.unit in (None, "days", "count", "years") or (figure.unit == "percent" and figure.value == 100)
    is_alone = figure.size == 365 or bool(_APPLIED.search(statement.before(figure)))
    return is_plain and figure.size in CONSTANTS and (statement.is_working or is_alone)


def worked(finding: Finding, earlier: Sequence[Finding], text: str) -> Finding:
    """A figure that its own query does not give may be a part of a calculation that the text shows."""
    if finding.is_supported:
        return finding
    return _as_result(finding, earlier, text) or _as_repeat(finding, earlier) or _as_operand(finding) or finding


def is_reworked(mention: Mention) -> bool:
    """Whether its words speak of a sum or a remainder, and its query is of one row."""
    return mention.chance_of("add", "sub", "excl", "total", "share", "div") < 0.5 and bool(
        _COMBINES.search(mention.nearby)
    )


def as_stated(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """A sum, a gap or a ratio that a sentence says it takes of its own figures. `others` are those."""
    figure, mention = finding.figure, finding.mention
    known = [(each, abs(each.truth.value), each.truth.unit) for each in others if each.is_supported and each.truth]
    if (
        (figure.digits < 2 and figure.unit != "ratio")
        or len(known) > MOST_OPERANDS
        or finding.claim.diagnosis in ("sign", "direction", "scale")
    ):
        return None
    results: list[tuple[str, Quantity, Sequence[Finding]]] = []
    for (first, a, unit), (second, b, other_unit) in permutations(known, 2):
        if unit == other_unit and unit not in ("percent", "ratio") and b:
            results += [("sum", Quantity(a + b, unit), (first, second))] * bool(_ADDS.search(mention.sentence))
            results += [("difference", Quantity(a - b, unit), (first, second))] * bool(
                _SUBTRACTS.search(mention.sentence)
            )
            results += [("ratio", Quantity(a / b, "ratio"), (first, second))] * (
                mention.chance_of("share", "div", "times") > 0.3
            )
    for name, truth, (first, second) in results:
        if truth.value > 0 and figure.fits(truth) and (figure.digits > 2 or finding.claim.status != "wrong"):
            note = f"the {name} of {first.claim.text} and {second.claim.text}."
            return finding.settled("supported", truth, (*first.facts, *second.facts), note)
    return None


def as_range(finding: Finding, outcome: Outcome | None) -> Finding | None:
    """One end of "between $45 and $50 million", where the true value lies inside."""
    statement = finding.mention.statement
    if outcome is None or _UNSURE.search(statement.text):  # a range that a company forecasts must be quoted as it is
        return None
    for low, high in zip(statement.figures, statement.figures[1:], strict=False):
        joint = statement.after(low).strip()
        is_range = joint in ("-", "–") or (joint == "and" and statement.before(low).endswith("between "))
        if is_range and finding.figure in (low, high) and replace(low, above=high.size - low.size).fits(outcome.truth):
            return finding.by(outcome, "supported", f"{told(outcome)}.")
    return None


def _as_repeat(finding: Finding, earlier: Sequence[Finding]) -> Finding | None:
    """A formula takes up the figures before it, and a text goes on with a formula's result, perhaps rounded."""
    figure, mention = finding.figure, finding.mention
    if finding.claim.diagnosis in ("sign", "direction") and not mention.statement.is_working:
        return None
    for other in reversed(earlier):
        is_worked = mention.statement.is_working or other.mention.statement.is_working
        if is_worked and other.is_supported and other.truth and other.mention.resolver is mention.resolver:
            is_result = other.claim.note == HOLDS or len(other.facts) > 1
            is_telling = figure.digits > 1 or is_result
            is_same = figure.fits(other.truth) or (is_result and figure.agrees_with(other.figure))
            if is_telling and is_same and (mention.statement.is_working or is_result):
                return finding.settled("supported", other.truth, other.facts, other.claim.note)
    return None


def _as_operand(finding: Finding) -> Finding | None:
    """In "Net margin = 132.3 / 1,284.6", the words name the result, and the figure is one of its parts."""
    if not (finding.mention.statement.is_working and finding.figure.digits > 2):
        return None
    # The parser seldom tells a formula's operands apart, so any that it names for the same period will do.
    spans = [each.resolved.span for each in finding.readings[:1] if finding.claim.status != "wrong"]
    is_named = _FORMULA_IN_WORDS.search(finding.mention.statement.text)
    readings = (each for each in finding.readings if each.facts[1:] or (is_named and each.resolved.span in spans))
    parts = (fact for reading in readings for fact in reading.facts)
    fact = next((part for part in parts if finding.figure.fits(part.quantity)), None)
    return finding.settled("supported", fact.quantity, [fact], f"{fact.label}, as an operand.") if fact else None


def _as_result(finding: Finding, earlier: Sequence[Finding], text: str) -> Finding | None:
    """Redo a calculation that ends in the figure, as in "480 / 1,200 = 40%"."""
    figure, statement = finding.figure, finding.mention.statement
    sides = re.split(r"[=≈]", text[statement.start : figure.hedge_start])
    if not sides[1:] or sides[-1].strip(" *$~") or _GOES_ON.match(text, figure.end, statement.end):
        return None
    end = figure.hedge_start - len(sides[-1]) - 1
    start = end - len(sides[-2].rpartition(":")[2])
    figures = [each for each in statement.figures if start <= each.start < end]
    formula = _formula(text, start, end, figures)
    values = list(_values(formula, figures))
    if not values or not re.search(r"[-+*/]", formula):
        return None
    operands = [other for other in earlier if other.figure in figures]
    facts = [fact for other in operands for fact in other.facts]
    sizes = [abs(value).scaleb(power) for value in values for power in (0, 2, -2, 3, 6, 9, -3, -6)]
    slack = figure.size * CARRIED_ROUNDING
    if not any(figure.size - figure.below - slack <= size <= figure.size + figure.above + slack for size in sizes):
        truth = Quantity(min(sizes, key=lambda size: abs(size - figure.size)).copy_sign(values[0]), figure.unit)
        return finding.settled(
            "wrong", truth, facts, "the calculation that is shown gives another result.", "arithmetic"
        )
    if not all(other.is_supported for other in operands):
        return finding  # sound arithmetic proves nothing of figures that are not borne out
    return finding.settled("supported", Quantity(figure.value, figure.unit), facts, HOLDS)


def _formula(text: str, start: int, end: int, figures: Sequence[Figure]) -> str:
    """The text with a name for each figure, and without its words."""
    pieces, done = [], start
    for number, figure in enumerate(figures):
        is_subtracted = (
            figure.value < 0 and text[figure.start] in "-−–" and re.search(r"[\d)] ?$", text[: figure.start])
        )
        pieces += [_signs(text[done : figure.start]), f"{'+' if is_subtracted else ''} v{number} "]
        done = figure.end
    return re.sub(r"\(\s*\)", "", "".join([*pieces, _signs(text[done:end])])).strip()


def _signs(text: str) -> str:
    spelled = re.sub(r"(?<= )x(?= )", "*", text.translate(_SIGNS))
    return re.sub(r"[A-Za-z][\w&'’-]*|\b(?:19|20)\d\d\b|[^-+*/()^\d. ]", " ", spelled).replace("^", "**")


def _values(formula: str, figures: Sequence[Figure]) -> Iterator[Decimal]:
    """With percentages taken as fractions, and as they stand."""

    def value(node: ast.expr, power: int) -> Decimal:
        match node:
            case ast.Name(id=name):
                figure = figures[int(name[1:])]
                return figure.value.scaleb(power if figure.unit == "percent" else 0)
            case ast.Constant(value=int() | float() as number):
                return Decimal(str(number))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -value(operand, power)
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return Decimal(_OPERATORS[type(sign)](value(left, power), value(right, power)))
        raise SyntaxError

    for power in (-2, 0):
        # What is not arithmetic, or has no result, is left to the other tests.
        with suppress(SyntaxError, DecimalException, RecursionError, MemoryError):
            yield value(ast.parse(formula, mode="eval").body, power)

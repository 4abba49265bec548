"""Figures that follow from others in the text: repeats, worked calculations, and sums or shares left unsaid."""

import ast
import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, DecimalException
from itertools import combinations, permutations

from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.language.periods import find_whens
from tieout.models.words import terms
from tieout.plan.link import LIGHT
from tieout.program.execute import CONSTANTS
from tieout.verify.figures import Figure
from tieout.verify.findings import Finding, spelled
from tieout.verify.lookup import is_clear
from tieout.verify.readings import Reading
from tieout.verify.rivals import PLAIN, is_plain
from tieout.verify.wording import pattern

NEARBY = 450  # characters, within which a figure may be an operand that the text does not point to
MOST_OPERANDS = 10
CARRIED_ROUNDING = Decimal("0.003")
_PURE = ("percent", "ratio")
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "[": "(", "]": ")", "$": ""})
_APPLIED = re.compile(r"(?:[*×/÷]|\b(?:x|times|(?:multipl|divid)\w+(?: \w+){0,5} by)) *$", re.I)
_UNSURE = pattern("unsure")
_RATIO = re.compile(r"\b(?:margin|ratio|share|rate|cover\w*)\b", re.I)
_COMBINES = re.compile(r"\b(?:and|plus|less|minus|net|total|combined|together|excluding|gap|difference)\b", re.I)


@dataclass(frozen=True, slots=True)
class _Operand:
    value: Decimal
    unit: str | None
    facts: tuple[Fact, ...]
    text: str


def is_constant(finding: Finding) -> bool:
    """As the 365 and the 100 in a formula are."""
    figure = finding.figure
    is_plain = figure.unit in (None, "days", "count", "years") or (figure.unit == "percent" and figure.value == 100)
    is_alone = figure.size == 365 or bool(_APPLIED.search(finding.clause.head))
    return is_plain and figure.size in CONSTANTS and (finding.mention.statement.is_working or is_alone)


def as_rounded(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """A computed figure that is a little off, where the text shows the rounded steps that led to it."""
    if not any(other.mention.statement.is_working for other in (finding, *others)):
        return None
    figure = finding.figure.widened(CARRIED_ROUNDING)
    nearby = [
        o for o in others if o.is_supported and (figure.digits > 2 or abs(o.figure.start - figure.start) < NEARBY)
    ]
    known = [(each.truth, each.facts) for each in finding.readings] + [(each.truth, each.facts) for each in nearby]
    for truth, facts in known:
        if truth and len(facts) > 1 and figure.fits(truth):
            return finding.settled(
                "supported", truth, facts, f"rounding is carried through: it is {spelled(truth, facts)}."
            )
    return None


def as_operand(finding: Finding) -> Finding | None:
    """In "Net margin = 132.3 / 1,284.6", the words name the result, and the figure is one of its parts."""
    parts = (fact for reading in finding.readings if len(reading.facts) > 1 for fact in reading.facts)
    fact = next((part for part in parts if finding.figure.fits(part.quantity)), None)
    if fact and finding.mention.statement.is_working and finding.figure.digits > 2:
        return finding.settled("supported", fact.quantity, [fact], f"{fact.label}, as an operand.")
    return None


def as_printed(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """An operand that is copied from a table without its scale, which the result does not depend on."""
    used = {fact.id for other in others if other.is_supported and len(other.facts) > 1 for fact in other.facts}
    is_operand = len(finding.facts) == 1 and finding.facts[0].id in used
    if finding.claim.diagnosis == "scale" and is_operand and not finding.figure.is_scaled and finding.truth:
        note = f"as printed, without its scale: it is {spelled(finding.truth, finding.facts)}."
        return finding.settled("supported", finding.truth, finding.facts, note)
    return None


def as_repeat(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """The same figure again, perhaps rounded, in a formula or with no subject of its own."""
    mention = finding.mention
    is_contested = finding.claim.diagnosis in ("period", "year_to_date", "row", "sign", "direction")
    is_contested = is_contested or _is_plainly_wrong(finding) or mention.statement.is_row
    is_named = mention.subject and (mention.subject.is_named or mention.nearby)
    if is_contested and is_named and not mention.statement.is_working:
        return None
    for other in (other for other in others if other.mention.index is mention.index):
        is_alike = finding.clause.direction * other.clause.direction >= 0 and finding.figure.digits > 1
        is_alike = is_alike and (finding.figure.digits > 2 or abs(other.figure.start - finding.figure.start) < NEARBY)
        is_alike = is_alike and not _is_of_another_period(finding, other)
        if other.is_supported and other.truth and is_alike and finding.figure.fits(other.truth):
            return finding.settled("supported", other.truth, other.facts, other.claim.note)
    return None


def _is_of_another_period(finding: Finding, other: Finding) -> bool:
    """Both name their periods, and those differ."""
    ours, theirs = ({span.last for span in each.mention.dating.spans} for each in (finding, other))
    are_dated = all(find_whens(each.clause.words) for each in (finding, other))
    return ours.isdisjoint(theirs) and are_dated and not finding.mention.statement.is_working


def _is_plainly_wrong(finding: Finding) -> bool:
    """Its words name a row in full, and that row has another value."""
    named = (reading for reading in finding.readings if reading.facts == finding.facts)
    return finding.claim.status == "wrong" and (bool(finding.displaced) or any(map(is_plain, named)))


def as_result(finding: Finding, others: Sequence[Finding], text: str) -> Finding | None:
    """Redo a calculation that ends in the figure, as in "480 / 1,200 = 40%"."""
    figure, statement = finding.figure, finding.mention.statement
    sides = re.split(r"[=≈]", text[statement.start : figure.hedge_start])
    if (
        len(sides) < 2
        or sides[-1].strip(" *$~")
        or re.match(r"\s*[-+*/×x÷]\s*[($\d]", text[figure.end : statement.end])
    ):
        return None
    end = figure.hedge_start - len(sides[-1]) - 1
    start = end - len(sides[-2].rpartition(":")[2])
    operands = [other for other in others if start <= other.figure.start < end]
    formula = _formula(text, start, end, [other.figure for other in operands])
    values = list(_values(formula, [other.figure for other in operands]))
    if not values or not re.search(r"[-+*/]", formula):
        return None
    facts = [fact for other in operands for fact in other.facts]
    sizes = [abs(value).scaleb(power) for value in values for power in (0, 2, -2, 3, 6, 9, -3, -6)]
    slack = figure.size * CARRIED_ROUNDING
    if any(figure.size - figure.below - slack <= size <= figure.size + figure.above + slack for size in sizes):
        if finding.claim.status == "wrong" and any(other.claim.status == "wrong" for other in operands):
            return finding  # sound arithmetic on a wrong operand
        return finding.settled("supported", Quantity(figure.value, figure.unit), facts, "the arithmetic holds.")
    truth = Quantity(min(sizes, key=lambda size: abs(size - figure.size)).copy_sign(values[0]), figure.unit)
    return finding.settled("wrong", truth, facts, "the calculation that is shown gives another result.", "arithmetic")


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


def as_derived(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """A sum, difference, share or growth rate of supported figures nearby, or of the rows that the clause names."""
    figure = finding.figure
    is_share = finding.clause.is_share
    is_named = any(is_clear(reading) and not reading.since for reading in finding.readings[:1])
    if (
        finding.claim.diagnosis in ("scale", "sign", "direction", "period", "year_to_date")
        and figure.digits < 3
        and not is_share
    ):
        return None
    if is_named and finding.claim.diagnosis in ("period", "year_to_date") and not (is_share or _combines(finding)):
        return None
    is_bound = finding.claim.status == "wrong" and finding.mention.subject and finding.mention.subject.bound_part
    if (finding.displaced or is_bound) and not (is_share or _combines(finding)):
        return None
    if is_named and figure.digits < 2 and figure.unit not in _PURE:
        return None
    # The metric that the words name has these very operands, and they give another value.
    defined = {abs(fact.value) for fact in finding.facts} if is_named else set()
    for truth, used, how in _derivations(finding, others):
        is_opposed = finding.clause.is_change and finding.clause.direction * truth.value < 0 and how == "growth"
        is_redefined = how in ("sum", "difference") and {abs(operand.value) for operand in used} == defined
        is_chance = how in ("sum", "difference") and figure.digits < 3 and _contradicts_a_rate(finding)
        if figure.fits(truth) and not (is_opposed or is_redefined or is_chance) and _is_apt(finding, others, used, how):
            facts = [fact for operand in used for fact in operand.facts]
            return finding.settled("supported", truth, facts, f"the {how} of {' and '.join(o.text for o in used)}.")
    return None


def _is_apt(finding: Finding, others: Sequence[Finding], used: Sequence[_Operand], how: str) -> bool:
    """Some pair among a memo's figures gives any short one by chance, so the operands must be what it speaks of."""
    figure, mention = finding.figure, finding.mention
    if mention.statement.is_working:
        return True
    facts = [fact for operand in used for fact in operand.facts]
    if facts and mention.index and not any(fact.id in mention.index.books.facts for fact in facts):
        return False
    own = [o.facts for o in others if o.mention.statement is mention.statement and o.is_supported]
    if figure.digits > 2 and figure.unit != "percent":
        is_printed = len(finding.facts) == 1 and _is_plainly_wrong(finding)
        return not is_printed or all(operand.facts in own for operand in used) or _is_built_on(finding, used)
    if how in ("sum", "net") and len(used) > 2 and not _combines(finding):
        return False
    if how == "growth" and finding.claim.status == "wrong":
        return _are_one_row(used)
    if figure.digits > 2:
        return True
    named = [reading for reading in _named_rows(finding) if reading.precision > PLAIN and not reading.phrase]
    topical = {abs(fact.value) for each in (*own, *(reading.facts for reading in named)) for fact in each}
    # Where the sentence has both sides of a share, the part must be one of them.
    has_both = bool(own and named) or len({reading.measure.name for reading in named} - {None}) > 1
    spoken = used[:1] if how == "ratio" and has_both else used
    is_free = not (own or has_both or any(map(is_clear, named)))
    return is_free or any(abs(fact.value) in topical for operand in spoken for fact in operand.facts)


def _are_one_row(pair: Sequence[_Operand]) -> bool:
    first, second = ({fact.line or fact.label for fact in operand.facts} for operand in pair)
    return not first.isdisjoint(second)


def _is_built_on(finding: Finding, used: Sequence[_Operand]) -> bool:
    """As "Total debt" is on the debts that are listed above it, though the filing has a total of its own."""
    said = set(terms(finding.clause.words)) - LIGHT
    return all(said.intersection(terms(operand.facts[0].label)) for operand in used if operand.facts) and not any(
        abs(operand.value) == abs(finding.facts[0].value) for operand in used
    )


def _combines(finding: Finding) -> bool:
    """Whether its words speak of more than one thing. An opening "and" only joins it to the clause before."""
    words = re.sub(r"^\W*and\b", "", finding.clause.words)
    return finding.mention.statement.is_working or bool(_COMBINES.search(words))


def _contradicts_a_rate(finding: Finding) -> bool:
    """Among a few small percentages, one is often the sum or the difference of two others."""
    is_rate = finding.figure.unit == "percent" and finding.claim.text.endswith("%") and finding.clause.is_change
    return is_rate and finding.claim.status == "wrong" and not _COMBINES.search(finding.clause.tail)


def as_range(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """One end of "between $45 and $50 million", where the true value lies inside."""
    statement, truth = finding.mention.statement, finding.truth
    if truth is None or _UNSURE.search(statement.text):  # a range that a company forecasts must be quoted as it is
        return None
    for other in (other for other in others if other.mention.statement is statement and other is not finding):
        low, high = sorted((finding.figure, other.figure), key=lambda figure: figure.start)
        before = statement.text[: low.start - statement.start]
        between = statement.text[low.end - statement.start : high.start - statement.start].strip()
        is_range = between in ("-", "–") or (between == "and" and before.endswith("between "))
        if is_range and replace(low, above=high.size - low.size).fits(truth):
            return finding.settled("supported", truth, finding.facts, f"it is {spelled(truth, finding.facts)}.")
    return None


def as_miscalculated(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """The figure is near what the sentence's other figures give, but is not that."""
    figure = finding.figure
    own = [o for o in others if o.mention.statement is finding.mention.statement and o.is_supported]
    operands = [operand for other in own for operand in _operands(other)[:1]]
    near = [
        (abs(abs(truth.value) / figure.size - 1), truth, used, how)
        for truth, used, how in _combinations(finding, operands)
        if figure.size
        and figure.unit == truth.unit
        and not (how in ("sum", "difference") and _contradicts_a_rate(finding))
        and _is_offered_as(finding, how, truth, used)
    ]
    if not near or min(gap for gap, *_ in near) > Decimal("0.25"):
        return None
    _, truth, used, how = min(near, key=lambda each: each[0])
    if (
        finding.truth
        and abs(abs(finding.truth.value) - abs(truth.value)) > abs(truth.value) / 50
        and finding.claim.diagnosis != "value"
    ):
        return None
    facts = [fact for operand in used for fact in operand.facts]
    note = f"the {how} of {' and '.join(operand.text for operand in used)} is not that."
    return finding.settled("wrong", truth, facts, note, "arithmetic")


def _is_offered_as(finding: Finding, how: str, result: Quantity, used: Sequence[_Operand]) -> bool:
    """Some pair of figures comes near almost any third, so the words must present it as that kind of result."""
    clause, truth = finding.clause, finding.truth
    if truth and abs(abs(truth.value) - abs(result.value)) <= abs(result.value) / 50:
        return True
    if clause.is_base:  # it is for another period than the sentence's other figures
        return False
    if how == "growth":
        return clause.is_change and _are_one_row(used)
    if how == "ratio":
        is_named = finding.mention.subject and finding.mention.subject.is_named
        return not clause.is_change and bool(clause.is_share or not is_named or _RATIO.search(clause.words))
    return how == "average" or (how == "difference" and clause.is_change) or _combines(finding)


def _operands(finding: Finding) -> list[_Operand]:
    """Its true value, and then the rounded one that the writer may have worked from."""
    truth, figure = finding.truth, finding.figure
    if truth is None:
        return []
    values = [abs(truth.value), *[figure.size] * (figure.is_scaled or figure.unit == truth.unit == "percent")]
    return [_Operand(value.copy_sign(truth.value), truth.unit, finding.facts, finding.claim.text) for value in values]


def _derivations(finding: Finding, others: Sequence[Finding]) -> Iterator[tuple[Quantity, Sequence[_Operand], str]]:
    def distance(other: Finding) -> int:
        return abs(other.figure.start - finding.figure.start)

    nearby = sorted((o for o in others if o.is_supported and o.truth and distance(o) < NEARBY), key=distance)
    nearby = sorted(nearby[:MOST_OPERANDS], key=lambda other: other.figure.start)
    exact = list({operand.value: operand for other in nearby for operand in _operands(other)[:1]}.values())
    yield from _combinations(finding, exact)
    yield from _combinations(finding, list({o.value: o for other in nearby for o in _operands(other)[-1:]}.values()))
    if finding.figure.unit in _PURE and not finding.clause.is_change:
        yield from _combinations(finding, [*exact[-3:], *_named(finding)])
    elif finding.figure.digits > (2 if _COMBINES.search(finding.clause.words) else 3):
        yield from _combinations(finding, _named(finding))


def _named(finding: Finding) -> list[_Operand]:
    """The amounts that the clause's words name, though it does not state them."""
    found: dict[Decimal, _Operand] = {}
    counts: dict[int, int] = {}
    for reading in _named_rows(finding):
        value = abs(reading.truth.value)
        if (
            reading.truth.unit not in _PURE
            and value not in found
            and counts.get(reading.phrase, 0) < 2 + (not reading.phrase)
        ):
            counts[reading.phrase] = counts.get(reading.phrase, 0) + 1
            found[value] = _Operand(value, reading.truth.unit, reading.facts, reading.measure.title)
    return list(found.values())


def _named_rows(finding: Finding) -> Iterator[Reading]:
    if subject := finding.mention.subject:
        rows = (each for each in subject.linked if each[1].kind != "sentence")
        yield from subject.levels(rows, finding.mention.dating.spans[:1])


def _combinations(finding: Finding, operands: Sequence[_Operand]) -> Iterator[tuple[Quantity, Sequence[_Operand], str]]:
    figure, is_change = finding.figure, finding.clause.is_change
    for first, second in permutations(operands, 2):
        pair, a, b, unit = (first, second), abs(first.value), abs(second.value), first.unit
        ends = [max((f.end for f in each.facts if f.end), default=None) for each in pair]
        is_later = None not in ends and str(ends[0]) > str(ends[1])
        if unit == second.unit:
            yield Quantity(first.value - second.value, unit), pair, "difference"
            yield Quantity(a - b, unit), pair, "difference"
            yield Quantity(a + b, unit), pair, "sum"
            if re.search("averag", finding.mention.statement.text, re.I):
                yield Quantity((a + b) / 2, unit), pair, "average"
        if not b or unit in _PURE or second.unit in _PURE:
            continue
        if (
            unit == second.unit
            and figure.unit == "percent"
            and (is_later or ends[0] == ends[1])
            and (is_change or is_later)
        ):
            yield Quantity(100 * (a - b) / b, "percent"), pair, "growth"
        if unit == second.unit and (not is_change or figure.digits > 2 or figure.unit == "ratio"):
            yield (
                Quantity(100 * a / b, "percent") if figure.unit == "percent" else Quantity(a / b, "ratio"),
                pair,
                "ratio",
            )
        elif unit != second.unit and figure.unit != "percent":
            yield Quantity(a / b, None), pair, "ratio"
    for operand in operands if finding.mention.statement.is_working and figure.digits > 2 else ():
        yield Quantity(operand.value * 365, None), [operand], "product with 365"
        yield from ((Quantity(operand.value / count, operand.unit), [operand], "average") for count in (2, 3))
    for trio in combinations(operands, 3) if figure.digits > 2 else ():
        if len({operand.unit for operand in trio}) == 1:
            total = sum(abs(operand.value) for operand in trio)
            for less in [Decimal(0), *(2 * abs(operand.value) for operand in trio)]:
                yield Quantity(total - less, trio[0].unit), trio, "net" if less else "sum"

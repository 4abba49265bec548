"""Every question that a filing allows in each category, with its answer worked out from the ledger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from random import Random

from tieout.core.quantity import Quantity
from tieout.evaluate.gold import Number, Question, Text
from tieout.evaluate.quiz.filing import Basis, Figure, Filing
from tieout.program.figures import Style, spell

MOST_LISTED = 5


def cross_references(filing: Filing, random: Random) -> Iterator[Question]:
    """A figure of a note, asked for by the note's number."""
    for note, figures in filing.notes():
        for figure in figures:
            wordings = (
                f"According to Note {note}, what did {filing.company} report for {figure.name} {figure.when}?",
                f"What amount does Note {note} give for {figure.name} {figure.when} for {filing.company}?",
            )
            yield _amount(random.choice(wordings), figure.value, figure, filing.basis([figure]), signed=False)


def comparisons(filing: Filing, random: Random) -> Iterator[Question]:
    """A row of a statement, over two or three years."""
    rows = defaultdict(list)
    for figure in filing.statements:
        rows[figure.fact.source, figure.fact.position[0], figure.span.quarters].append(figure)
    for row in rows.values():
        row.sort(key=lambda figure: figure.span)
        is_yearly = all(new.span.earlier(4) == old.span for old, new in pairwise(row))
        if len(row) > 1 and is_yearly and all(figure.value > 0 for figure in row):
            yield random.choice(list(_over_time(filing, row)))


def _over_time(filing: Filing, row: Sequence[Figure]) -> Iterator[Question]:
    old, new = row[0], row[-1]
    subject, between = f"{filing.company}'s {new.name}", f"from {old.span} to {new.span}"
    change = new.value - old.value
    basis = filing.basis([new, old], f"change = {new.value:,f} - {old.value:,f}")
    yield _amount(f"By what amount did {subject} change {between}?", change, new, basis)
    basis = filing.basis([new, old], f"growth = ({new.value:,f} - {old.value:,f}) / {old.value:,f} * 100")
    yield _percent(f"What was the percentage change in {subject} {between}?", change / old.value, basis)
    if len(row) > 2:
        basis = filing.basis(row, f"average = ({_added(row)}) / {len(row)}")
        yield _amount(f"What was the average of {subject} {between}?", _total(row) / len(row), new, basis)
    before, after = (filing.line("revenue", figure.span) for figure in (old, new))
    if before and after and old.value < before.value and new.value < after.value:
        step = f"change = ({new.value:,f} / {after.value:,f} - {old.value:,f} / {before.value:,f}) * 100"
        yield _percent(
            f"By how many percentage points did {subject} as a share of revenue change {between}?",
            new.value / after.value - old.value / before.value,
            filing.basis([new, after, old, before], step),
        )


def aggregations(filing: Filing, random: Random) -> Iterator[Question]:
    """Some of the parts of a total, so that their sum is not the printed one."""
    for parts in filing.breakdowns:
        chosen = _some(parts, min(random.choice((2, 3)), len(parts) - 1), random)
        names, when = _listed(chosen), chosen[0].when
        wordings = (
            f"What was the sum of {names} for {filing.company} {when}?",
            f"How much did {filing.company}'s {names} come to together {when}?",
        )
        basis = filing.basis(chosen, f"sum = {_added(chosen)}")
        yield _amount(random.choice(wordings), _total(chosen), chosen[0], basis)


def conditions(filing: Filing, random: Random) -> Iterator[Question]:
    """Among the parts of a total: the largest, or the number or the sum of those above a round amount."""
    for parts in filing.breakdowns:
        if questions := list(_on_a_condition(filing, _some(parts, min(len(parts), MOST_LISTED), random), random)):
            yield random.choice(questions)


def _on_a_condition(filing: Filing, parts: Sequence[Figure], random: Random) -> Iterator[Question]:
    among, when = f"Of {filing.company}'s {_listed(parts)}", parts[0].when
    largest, *others = ranked = sorted(parts, key=lambda part: -part.value)
    names, rivals = largest.called, [name for other in others for name in other.called]
    if largest.value > others[0].value and not any(name in rival for name in names for rival in rivals):
        yield Text(
            question=f"{among}, which was the largest {when}?",
            must_contain=[names],
            must_not_start=rivals,
            **filing.basis(parts, f"largest = {largest.name}"),
        )
    count = random.randrange(1, len(parts))
    above, low, high = ranked[:count], ranked[count].value, ranked[count - 1].value
    middle = (low + high) / 2
    limit = middle.quantize(Decimal(1).scaleb(middle.adjusted() - 1))
    if low < limit < high:
        amount = spell(Quantity(limit, largest.fact.unit), Style(min(limit.adjusted() // 3 * 3, 9)))
        step = f"above {limit:,f}: {_listed(above)}"
        question = f"{among}, how many were above {amount} {when}?"
        yield Number(question=question, value=Decimal(count), **filing.basis(parts, step))
        question = f"{among}, what is the sum of those that were above {amount} {when}?"
        yield _amount(question, _total(above), largest, filing.basis(parts, step, f"sum = {_added(above)}"))


def syntheses(filing: Filing, random: Random) -> Iterator[Question]:
    """An amount in a sentence, as a share of a statement's revenue or total assets."""
    for part in filing.stated():
        line, title = ("revenue", "revenue") if part.span.quarters else ("total_assets", "total assets")
        if (whole := filing.line(line, part.span)) and whole.value / 1000 < part.value < whole.value:
            wordings = (
                f"What was {filing.company}'s {part.name} as a percentage of {title} {part.when}?",
                f"What percent of {filing.company}'s {title} did {part.name} equal {part.when}?",
            )
            basis = filing.basis([part, whole], f"share = {part.value:,f} / {whole.value:,f} * 100")
            yield _percent(random.choice(wordings), part.value / whole.value, basis)


def _amount(question: str, value: Decimal, like: Figure, basis: Basis, signed: bool = True) -> Number:
    """Right to the last digit that `like` is printed with."""
    value, slack = _written(value, 2), _written(like.fact.last_digit / 2, 3)
    return Number(question=question, value=value, unit=like.fact.unit, tolerance=slack, signed=signed, **basis)


def _percent(question: str, share: Decimal, basis: Basis) -> Number:
    return Number(
        question=question, value=_written(100 * share, 4), unit="percent", tolerance=Decimal("0.005"), **basis
    )


def _written(value: Decimal, decimals: int) -> Decimal:
    """Without an exponent or trailing zeros."""
    return Decimal(f"{round(value, decimals).normalize():f}")


def _some(parts: Sequence[Figure], count: int, random: Random) -> list[Figure]:
    return sorted(random.sample(parts, count), key=parts.index)


def _total(figures: Sequence[Figure]) -> Decimal:
    return sum((figure.value for figure in figures), Decimal(0))


def _added(figures: Sequence[Figure]) -> str:
    return " + ".join(f"{figure.value:,f}" for figure in figures)


def _listed(figures: Sequence[Figure]) -> str:
    """In quotes, as a label may have its own commas and "and"."""
    *first, last = (f'"{figure.name}"' for figure in figures)
    return f"{', '.join(first)} and {last}" if first else last

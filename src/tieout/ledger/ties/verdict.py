"""Weigh a figure against what it should be, and say so in words."""

from collections.abc import Sequence
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.core.tie import Tie, TieKind
from tieout.ledger.numbers import SCALE_WORDS

Terms = Sequence[tuple[int, Fact]]  # facts, each with its sign
MAX_LABEL_CHARS = 60
_SCALES = {scale: f" {word}" for word, scale in SCALE_WORDS.items()}


def tie_of(kind: TieKind, stated: Fact, terms: Terms, source: str) -> Tie:
    """A figure against a sum of others, each of which may be off by half of its last printed digit."""
    expected = sum((sign * fact.value for sign, fact in terms), Decimal(0))
    others = [fact for _, fact in terms]
    return weighed(kind, stated, expected, slack_of(stated, *others), others, source)


def weighed(kind: TieKind, stated: Fact, expected: Decimal, slack: Decimal, others: Sequence[Fact], source: str) -> Tie:
    gap = stated.value - expected
    printed, computed = _as_printed(stated.value, stated), _as_printed(expected, stated)
    return Tie(
        kind=kind,
        status="holds" if not gap else "rounding" if abs(gap) <= slack else "break",
        document=stated.document,
        page=stated.page,
        description=f"{name_of(stated)} is {printed}; {source} {computed}.",
        stated=stated.value,
        expected=expected,
        gap=gap,
        slack=slack,
        unit=stated.unit,
        facts=(stated.id, *(fact.id for fact in others)),
    )


def slack_of(*facts: Fact) -> Decimal:
    return sum((fact.last_digit for fact in facts), Decimal(0)) / 2


def agree(first: Fact, second: Fact) -> bool:
    """Whether two figures are the same but for rounding and sign: a cost is bracketed in one place, not in another."""
    return abs(abs(first.value) - abs(second.value)) <= slack_of(first, second)


def restated_tie(kind: TieKind, stated: Fact, original: Fact, source: str) -> Tie:
    """A figure against the same figure printed elsewhere."""
    return tie_of(kind, stated, [(-1 if stated.value * original.value < 0 else 1, original)], source)


def name_of(fact: Fact) -> str:
    label = fact.label or "The unlabelled total"
    label = label if len(label) <= MAX_LABEL_CHARS else f"{label[: MAX_LABEL_CHARS - 1]}…"
    column = fact.column or fact.end
    return f"{label} ({column})" if column else label


def on_page(fact: Fact) -> str:
    return f" on page {fact.page}" if fact.page else ""


def _as_printed(value: Decimal, like: Fact) -> str:
    """The value in the scale of another fact, and with at least its decimals."""
    number = value.scaleb(-like.scale)
    places = max(-int(number.normalize().as_tuple().exponent), -like.last_digit.scaleb(-like.scale).adjusted(), 0)
    return f"{number:,.{places}f}{_SCALES.get(like.scale, '')}"

"""An instance's numbers, and how a table prints them."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from lxml.etree import _Element as Element

from tieout.core.document import Tag
from tieout.core.quantity import currency_of
from tieout.read.html.xbrl import Instance, text_of

_DECIMAL = re.compile(r"[-+]?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})")
# Only the standard taxonomy, which is not at hand, says which pure numbers are percentages.
_PERCENTAGE = re.compile(r"Percent|(?<!Exchange)(?<!Conversion)Rate(?![a-z])")
_SCALES = {3: "thousands", 6: "millions", 9: "billions"}


class Amount(NamedTuple):
    tag: Tag
    position: int  # of its element in the file
    last_digit: int  # the power of ten to which it is accurate

    @property
    def kind(self) -> str | None:
        """Amounts of one kind share a scale. What has no kind is printed in full."""
        unit = self.tag.unit
        return unit if unit == "shares" else "money" if unit and currency_of(unit) == unit else None


def amount_of(concept: str, element: Element, position: int, instance: Instance) -> Amount | None:
    """None for a number that is nil or malformed."""
    context, text = instance.contexts.get(element.get("contextRef")), text_of(element)
    if context is None or not _DECIMAL.fullmatch(text):
        return None
    value, unit = Decimal(text), instance.units.get(element.get("unitRef"))
    stated = re.fullmatch(r"-?\d\d?", element.get("decimals", ""))
    last_digit = -int(stated[0]) if stated else int(value.as_tuple().exponent)
    if value:  # no digit is rounded away, whatever the filer says of its accuracy
        last_digit = min(last_digit, int(value.normalize().as_tuple().exponent))
    if unit == "ratio" and _PERCENTAGE.search(concept):
        value, unit, last_digit = value.scaleb(2), "percent", last_digit + 2
    return Amount(Tag(concept, value, unit, *context), position, last_digit)


class Scales:
    """The scales in which one table prints its money and its shares: those to which most of them are rounded."""

    def __init__(self, amounts: Iterable[Amount]) -> None:
        counts = Counter((each.kind, _scale_of(each)) for each in amounts if each.kind and each.tag.value)
        self._scales: dict[str | None, int] = dict(pair for pair, _ in reversed(counts.most_common()))

    @property
    def caption(self) -> str:
        named = {"money": "Amounts", "shares": "shares"}
        said = [f"{words} in {_SCALES[scale]}" for kind, words in named.items() if (scale := self._scales.get(kind))]
        return f"({'; '.join(said)})" if said else ""

    def printed(self, amount: Amount, *, negated: bool) -> str:
        """A figure that is coarser than its table names a scale of its own, so that it shows no false digits."""
        scale = usual = self._scales.get(amount.kind, 0)
        if amount.kind and amount.tag.value and amount.last_digit > usual:
            scale = _scale_of(amount)
        value = amount.tag.value.scaleb(-scale)
        text = f"{abs(value):,.{max(scale - amount.last_digit, 0) if value else 0}f}"
        text += "%" if amount.tag.unit == "percent" else f" {_SCALES[scale][:-1]}" if scale != usual else ""
        return f"({text})" if value and (value < 0) != negated else text


def _scale_of(amount: Amount) -> int:
    return min(max(-(-amount.last_digit // 3) * 3, 0), max(_SCALES))

"""The numbers of a question that a program may use."""

import re
from decimal import Decimal

from tieout.language.periods import find_whens
from tieout.ledger.amounts import find_amounts

_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")


def literals_in(text: str) -> frozenset[Decimal]:
    """Each as it is written, and with its scale. The numbers in a period are none."""
    for start, end, _ in reversed(find_whens(text)):
        text = f"{text[:start]} ; {text[end:]}"
    written = (Decimal(digits.replace(",", "")) for digits in _NUMBER.findall(text))
    return frozenset((*written, *(abs(amount.value) for amount in find_amounts(text))))

"""The numbers that a question gives, and the rounding and currency that it asks for."""

import re
from decimal import Decimal

from tieout.core.quantity import Quantity
from tieout.ledger.amounts import find_amounts
from tieout.ledger.money import NAME, SYMBOL
from tieout.program.figures import Style

_IN_WORDS = {
    **{
        word: Decimal(number)
        for number, word in enumerate("zero one two three four five six seven eight nine ten".split())
    },
    **dict.fromkeys(("double", "doubled", "twice", "second", "2nd"), Decimal(2)),
    **dict.fromkeys(("triple", "tripled", "3rd"), Decimal(3)),
    **dict.fromkeys(("half", "halved"), Decimal("0.5")),
    "twelve": Decimal(12),
}
_IN_A_CURRENCY = re.compile(rf"\b(?:in|into) ({NAME}|{SYMBOL})(?!\w)|({SYMBOL}) ?\d", re.IGNORECASE)
_SCALES = {"thousand": 3, "million": 6, "billion": 9}
_PLACES = {"whole": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "tenth": 1, "hundredth": 2}


def number_in(span: str) -> Quantity | None:
    """None where it has none, or several."""
    if amounts := find_amounts(span):
        return None if amounts[1:] else Quantity(amounts[0].value, amounts[0].unit)
    if digits := re.fullmatch(r"[x×]? ?(\d[\d,]*(?:\.\d+)?) ?[x×]?", span):
        return Quantity(Decimal(digits[1].replace(",", "")))
    return Quantity(_IN_WORDS[span.lower()]) if span.lower() in _IN_WORDS else None


def currency_asked(text: str) -> str | None:
    """The words for the currency that an answer is wanted in, or that an amount of the question is in."""
    named = _IN_A_CURRENCY.search(text)
    return named[1] or named[2] if named else None


def style_of(text: str) -> Style:
    scale = re.search(r"\bin (?:\S+ ){0,2}?(thousand|million|billion)s\b", text, re.I | re.ASCII)
    places = re.search(r"\b(\w+)[ -](?:decimals?|dp)\b|nearest (tenth|hundredth|whole)", text, re.I)
    word = (places[1] or places[2]).lower() if places else ""
    decimals = int(word) if word.isdecimal() and len(word) == 1 else _PLACES.get(word)
    return Style(_SCALES[scale[1].lower()] if scale else None, decimals)

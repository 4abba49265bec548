"""Statements of scale and currency, such as "(in millions, except per share amounts)" and "£'000"."""

import re
from functools import lru_cache
from typing import NamedTuple

from tieout.ledger.numbers import CURRENCIES, CURRENCY, SCALES

_WORD = r"thousand|million|billion|trillion|lakh|crore"
_SCALE = re.compile(
    rf"(?<![\d.] )(?<!\d)(?:(?:\bin|\(|^|(?:{CURRENCY})|(?<=\d{{4}})|dollars|shares|euros?|,) ?(?P<word>{_WORD})s?\b"
    r"(?! of (?!(?:\w+\.? ?){0,2}(?:dollars|euros?|pounds|yen|rupees|shares|units|francs|kron|renminbi|won|reais|pesos"
    rf"|{CURRENCY}))))"
    rf"|(?<![a-z])(?:{CURRENCY}) ?['’‘]?(?:in )?(?P<short>mm|mn|mio|mln|mil|bn|m|k|b)\b"
    r"|(?<![\d.,])(?<!\d )(?P<zeros>000(?:,000)?)(?![\d,.])|(?<=\d{4} )(?P<after_year>000)\b"
    rf"|\b(?P<first>[mkt])(?:eur|usd|sek|nok|dkk|chf)\b|(?<!\d )\b(?P<plural>thousands|millions|billions)\b(?! of)"
)
_CURRENCY = re.compile(
    rf"(?<![a-z])(?:[mkt](?=[a-z]{{3}}\b))?({CURRENCY})(?:(?<![a-z])|(?=m\b|bn\b|k\b)|(?![a-z]))(?! ?[1-9])"
)
_CURRENCY_NAMES = {
    **{"canadian dollars": "CAD", "australian dollars": "AUD", "u.s. dollars": "USD", "us dollars": "USD"},
    **{"dollars": "$", "euros": "EUR", "of euro": "EUR", "sterling": "GBP", "yen": "JPY", "renminbi": "CNY"},
    **{"rupees": "INR", "swiss francs": "CHF", "pence": "GBP"},
}
_CURRENCY_NAME = re.compile(rf"\b(?:{'|'.join(map(re.escape, _CURRENCY_NAMES))})\b")
_PER_SHARE = re.compile(r"per[- ](?:\w+ )?(?:share|unit)s?")
_SHARES = re.compile(r"\b(?:shares?|options|rsus|awards|units?)\b(?![- ](?:based|price|repurchase|capital))")
_MONEY = re.compile(rf"dollar|amounts|euro|value|income|[$£€¥]")
_IN_FULL = re.compile(r"\bin (?:whole |actual )?(?:u\.?s\.? )?dollars\b(?! and| in)|\(\$\)|\bactual (?:amounts|number)")
_CLAUSE_END = re.compile(r"[;(]|\. ")


class Declared(NamedTuple):
    """Powers of ten; None where nothing is said."""

    money: int | None = None
    shares: int | None = None
    counts: int | None = None
    currency: str | None = None
    kind: str | None = None  # where the whole table is of shares or percentages

    @property
    def any(self) -> int | None:
        return self.money if self.money is not None else self.shares

    def over(self, other: "Declared") -> "Declared":
        """This declaration, with whatever it leaves open taken from a wider one."""
        if self == _NOTHING:
            return other
        return Declared(
            other.money if self.money is None else self.money,
            other.shares if self.shares is None else self.shares,
            other.counts if self.counts is None else self.counts,
            self.currency or other.currency,
            self.kind or other.kind,
        )


_NOTHING = Declared()


@lru_cache(maxsize=8192)
def declared_in(text: str) -> Declared:
    text = text.lower()
    money = shares = None
    start = 0
    for match in _SCALE.finditer(text):
        subject = _PER_SHARE.sub("", _CLAUSE_END.split(text[start : match.end()])[-1][-70:])
        of_shares = _SHARES.search(subject) or re.match(r" of (?:shares|units)", text[match.end() :])
        is_aside = money is not None or "(" in text[max(0, match.start() - 70) : match.end()] or len(text) < 70
        if of_shares and is_aside and shares is None:
            shares = _scale_of(match)
        if money is None and (not (of_shares and is_aside) or _MONEY.search(subject)):
            money = _scale_of(match)
        start = match.end()
    exceptions = re.search(r"(?:except|other than)\b[^.)]*", text)
    if money and shares is None and exceptions and _SHARES.search(_PER_SHARE.sub("", exceptions[0])):
        shares = 0
    if money is None and _IN_FULL.search(text):
        money = 0
    return Declared(money, shares, None, _currency_in(text))


def _scale_of(match: re.Match[str]) -> int:
    word = match[match.lastgroup or 0]
    return word.count("0") or SCALES.get(word.rstrip("s"), 3)


def _currency_in(text: str) -> str | None:
    if (sign := _CURRENCY.search(text)) and sign[1] != "$" and len(text) < 120:
        return CURRENCIES[sign[1]]
    if (name := _CURRENCY_NAME.search(text)) and (
        len(text) < 12 or re.search(rf"\bin\b.{{0,24}}{name[0]}|\({name[0]}", text)
    ):
        return _CURRENCY_NAMES[name[0]]
    return "$" if sign and sign[1] == "$" else None

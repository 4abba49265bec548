"""The coupon and maturity of a debt."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from tieout.core.fact import Instrument, Owner
from tieout.core.ledger import Fact
from tieout.ledger.owners.names import name_in

_RATE = re.compile(r"(?<![\d.])(\d\d?(?:\.\d+)?)(?: ?-?(\d)/(\d)| ?([⅛¼⅜½⅝¾⅞]))? ?%")
_BARE_RATE = re.compile(r"\d\d?\.\d+(?: ?%?[-–] ?\d\d?\.\d+)? ?%?")
_EIGHTHS = "⅛¼⅜½⅝¾⅞"
_FLOATS = re.compile(r"\b(?:plus|floating|variable|libor|sofr|euribor|prime)\b|\+|\d ?[-–—] ?\d+\.|\d to \d+\.", re.I)
_YEAR = re.compile(r"(?<![\d,.$])(?:19[89]|2[01]\d)\d(?!\d|[,.]\d)")
_DUE = re.compile(r"\b(?:due|matur\w+|expir\w+|repayable)\b", re.IGNORECASE)
_ISSUED = re.compile(r"\b(?:issu|dated)", re.IGNORECASE)
_DEBT = r"(?:notes?|bonds?|debentures?|loans?)"
_COUPON_COLUMN = re.compile(r"coupon|(?:stated|interest|contractual|fixed) rate|^rate$", re.IGNORECASE)
_OTHER_RATE = re.compile(r"effective|average|low$|high$", re.IGNORECASE)
# A debt as a sentence names it: by its coupon, by when it is due, or by both.
_WHEN_DUE = r",? (?:due|maturing)(?: (?:in|on|to))?(?: [A-Z][a-z]+)?(?: \d\d?,)? \d{4}"
NAMED_DEBT = re.compile(
    rf"(?<![\d.])\d\d?\.\d+ ?% (?:(?!(?:of|on|for|and|to|in|per)\b)[\w-]+ ){{0,4}}(?i:{_DEBT})\b(?:{_WHEN_DUE})?"
    rf"|\b(?i:(?:(?:senior|convertible|subordinated|secured|unsecured|term) )*{_DEBT}){_WHEN_DUE}"
)


def instrument_of(name: str, row: Sequence[Fact] = ()) -> Instrument:
    """The terms that a debt's name gives, or else the remarks and the other cells of its row."""
    remarks = [note for fact in row[:1] for note in fact.notes if len(note) < 80]
    texts = (name, *(fact.label for fact in row[:1]), *remarks)
    coupons = (*map(_coupon_in, texts), *(fact.value for fact in row if _is_coupon(fact)))
    years = (
        *map(_maturity_in, texts),
        *(_maturity_in(f"due {f.text}") for f in row if _DUE.search(f.column) and not f.unit),
    )
    return Instrument(next((each for each in coupons if each is not None), None), next(filter(None, years), None))


def debt_of_row(row: Sequence[Fact]) -> Owner | None:
    """The debt of a row that has a rate for its label or a coupon in a column, and says when it is due."""
    label = row[0].label
    rates = [label] if _BARE_RATE.fullmatch(label) else [fact.text for fact in row if _is_coupon(fact)]
    if not rates or not (maturity := instrument_of("", row).maturity):
        return None
    is_named = re.search(rf"(?i)\b{_DEBT}\b(?! \d\d?\b)", label)
    return Owner("instrument", name_in(label) if is_named else f"{rates[0].rstrip('% ')}% due {maturity}")


def _is_coupon(fact: Fact) -> bool:
    is_rate = fact.unit == "percent" and bool(fact.value)
    return is_rate and bool(_COUPON_COLUMN.search(fact.qualifier)) and not _OTHER_RATE.search(fact.qualifier)


@lru_cache(maxsize=1024)
def _coupon_in(text: str) -> Decimal | None:
    """A range of rates, or a margin over a floating one, is no coupon."""
    rates = {
        Decimal(whole)
        + (Decimal(_EIGHTHS.index(sign) + 1) / 8 if sign else Decimal(over or 0) / (int(under or 1) or 1))
        for whole, over, under, sign in _RATE.findall(text)
    }
    return rates.pop() if len(rates) == 1 and not (_FLOATS.search(text) or _OTHER_RATE.search(text)) else None


@lru_cache(maxsize=1024)
def _maturity_in(text: str) -> int | None:
    """A bare year is the maturity only beside a coupon or before "Notes": a facility is named for when it began."""
    if due := _DUE.search(text):
        text = text[due.end() :]
    elif _ISSUED.search(text) or not re.search(r"(?i)%|\d{4} (?:[a-z]+ )?notes", text):
        return None
    return max(map(int, _YEAR.findall(text)), default=None)

"""One printed number: its digits, sign, currency and whatever is written against it."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tieout.ledger.wordlists import one_of

# "$" is left as it is: only the document knows whose dollars they are.
CURRENCY_SIGNS = {
    **{"us$": "USD", "u.s.$": "USD", "c$": "CAD", "cdn$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD"},
    **{"nz$": "NZD", "hk$": "HKD", "s$": "SGD", "nt$": "TWD", "r$": "BRL", "mx$": "MXN", "rmb": "CNY", "rs.": "INR"},
    **{"$": "$", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR", "₩": "KRW", "₪": "ILS", "₱": "PHP", "₦": "NGN"},
}
_CODES = "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD TWD INR KRW SEK NOK DKK PLN CZK HUF BRL MXN ZAR ILS AED SAR IDR"
CURRENCIES = CURRENCY_SIGNS | {code.lower(): code for code in _CODES.split()}
CURRENCY = one_of(CURRENCIES)
SCALE_WORDS = {"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
SCALES = {
    **SCALE_WORDS,
    "k": 3,
    **dict.fromkeys(("m", "mm", "mn", "mio", "mln", "mil"), 6),
    **dict.fromkeys(("b", "bn", "bln"), 9),
    "tn": 12,
}
# What may follow the digits: the unit that it gives, and the power of ten to that unit.
_SUFFIXES: dict[str, tuple[str | None, int]] = {
    **dict.fromkeys(("%", "percent", "pts", "pt", "pp", "ppt", "ppts", "points", "%pts"), ("percent", 0)),
    **dict.fromkeys(("bps", "bp", "basis points"), ("percent", -2)),
    **dict.fromkeys(("x", "×", "times", ":1"), ("ratio", 0)),
    **dict.fromkeys(("years", "year", "yrs"), ("years", 0)),
    **dict.fromkeys(("p", "pence"), ("GBP/share", -2)),
    **dict.fromkeys(("¢", "c", "cents"), ("$/share", -2)),
    **{"days": ("days", 0), "shares": ("shares", 0), "per share": ("$/share", 0)},
    **{word: (None, scale) for word, scale in SCALES.items()},
}
_MINUS = "-−–—‒‐"
_NUMBER = re.compile(
    rf"(?P<before>[(+~{_MINUS[1:]} -]{{0,3}})(?P<currency>{CURRENCY})?(?P<between>[(+{_MINUS[1:]} -]{{0,4}})"
    r"(?P<digits>\d(?:[\d,.'’]| (?=\d{3}(?!\d))){0,30}+(?<![,'’])|\.\d{1,12})"
    rf"(?: ?\))? ?(?:(?P<suffix>{one_of(_SUFFIXES)})\.?)?"
    rf"(?: ?(?P<after>{CURRENCY}))?(?: ?\))?"
    r"(?P<marks>(?: ?,? ?(?:[(\[] ?(?:[a-z]|[iv*%]{1,3}|[\d.,]{1,16} ?%?) ?[)\]]|[*†‡^+¹²³⁴⁵⁶⁷⁸⁹]{1,3})){0,3}"
    r"|(?<=[)%]) ?\d)"
)
_PLAIN = re.compile(r"[1-9]\d{0,2}(?:,\d{3}){0,5}(?:\.\d{1,9})?")  # most cells, and quick to tell
_DASH = re.compile(rf"(?P<currency>{CURRENCY})? ?\(? ?(?:[{_MINUS}―─]{{1,3}}|nil|-0-) ?\)? ?(?P<suffix>%)?")
_REFERENCE = re.compile(r"0\d+|\d\d?\.")  # a code, the "000" of a scale, or the number of an item in a list
_ROUGHLY = re.compile(r"^(?:approximately|approx\.|about) ")
_RANGE = re.compile(
    r"(?:approximately |approx\. |about )?(?P<first>.{0,20}?[\d%)](?: ?(?:[mb]illion|bn|[mb]))?)"
    r" ?(?:[-–—~]|to\b|(?P<either_way>,? ?(?:±|\+ ?/ ?[-–]|plus or minus))) ?"
    r"(?P<second>[^a-z]{1,20}(?:years|days|[mb]illion|bn|[mb]|bps|basis points)?)[*^]?"
)
_POINT_DECIMAL = re.compile(r"(?:\d{1,3}(?:(?:,\d\d)*,\d{3}|(?:[,'’ ]\d{3})+)|\d*)(?:\.\d*)?")
_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_ONLY_COMMA_DECIMAL = re.compile(r"\d\.\d{3}[.,]\d|\d,\d\d?(?![\d,])")
_ONLY_POINT_DECIMAL = re.compile(r"\d,\d{3}[.,]\d|\d\.\d\d?(?![\d.])")


class Number(NamedTuple):
    digits: Decimal  # with the printed sign and decimal places; a dash is zero
    currency: str | None = None  # an ISO code, or "$"
    unit: str | None = None  # from what follows the digits, as in "5%" or "5.8p"
    scale: int | None = None  # likewise, as in "1.2 billion"
    marks: tuple[str, ...] = ()  # footnote marks that are printed on the line
    is_dash: bool = False


@lru_cache(maxsize=16384)
def parse_number(text: str, decimal_comma: bool = False) -> Number | None:
    """The number that a cell holds, or None where it holds anything else."""
    if not decimal_comma and _PLAIN.fullmatch(text):
        return Number(Decimal(text.replace(",", "")))
    text = _ROUGHLY.sub("", " ".join(text.lower().split()))
    if text.endswith("-") and text[0].isdigit():  # accounting systems export the minus last
        text = f"-{text[:-1]}"
    if dash := _DASH.fullmatch(text):
        return Number(Decimal(0), CURRENCIES.get(dash["currency"]), dash["suffix"] and "percent", is_dash=True)
    match = _NUMBER.fullmatch(text)
    digits = match and _decimal(match["digits"], decimal_comma)
    if not match or digits is None or _REFERENCE.fullmatch(match["digits"]):
        return None
    if digits and (match["before"] + match["between"]).strip(" +~"):
        digits = digits.copy_negate()
    unit, scale = _SUFFIXES.get(match["suffix"], (None, None))
    raised = unicodedata.normalize("NFKC", match["marks"])
    # Some converters repeat a figure in brackets, as in "-5 (5)": that is no footnote.
    marks = tuple(mark for mark in re.findall(r"[*†‡]+|[a-z]+|[\d.,]*\d", raised) if mark != match["digits"])
    if any(len(mark) > 2 and mark[0].isdigit() for mark in marks):
        return None
    return Number(digits, CURRENCIES.get(match["currency"] or match["after"]), unit, scale, marks)


def parse_range(text: str, decimal_comma: bool = False) -> tuple[Number, Number] | None:
    """The two ends of a cell such as "2.3 - 2.5%" or "2.4% ± 0.1%", each with what either says of its unit."""
    match = _RANGE.fullmatch(text.lower())
    low, high = (parse_number(end, decimal_comma) for end in match.group("first", "second")) if match else (None, None)
    if not match or not low or not high:
        return None
    if match["either_way"]:
        is_relative = high.unit == "percent" and low.unit != "percent"
        shift = (high.scale or 0) - (low.scale or 0) if low.scale or low.unit else 0
        reach = abs(low.digits) * high.digits / 100 if is_relative else high.digits.scaleb(shift)
        return low._replace(digits=low.digits - reach), low._replace(digits=low.digits + reach)
    if low.scale is None:
        low = low._replace(unit=high.unit, scale=high.scale)
    if low.digits.scaleb(low.scale or 0) > high.digits.scaleb(high.scale or 0):
        return None
    return low, high._replace(currency=high.currency or low.currency)


def uses_decimal_comma(texts: Iterable[str]) -> bool:
    """Whether cells write 1.234,5 for 1,234.5."""
    joined = "|".join(text for text in texts if len(text) < 20 and not text[:1].isalpha())
    return len(_ONLY_COMMA_DECIMAL.findall(joined)) > 2 * len(_ONLY_POINT_DECIMAL.findall(joined)) + len(joined) // 1000


def _decimal(digits: str, decimal_comma: bool) -> Decimal | None:
    """Digits that only make sense in the other convention are read in that one."""
    swapped = digits.translate(_SWAP_SEPARATORS)
    for reading in (swapped, digits) if decimal_comma else (digits, swapped):
        if _POINT_DECIMAL.fullmatch(reading):
            return Decimal(re.sub("[,'’ ]", "", reading))
    return None

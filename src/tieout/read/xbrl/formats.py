"""The formats of XBRL's transformation registry, under their names in any of its versions."""

import re
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

_SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {
    **dict.fromkeys(("no", "none", "nil", "and"), 0),
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 20 + 10 * step for step, word in enumerate(_TENS.split())},
}
_MULTIPLIERS = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_DECIMAL = re.compile(r"\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}")
_GROUPING = re.compile(r"[,\s'`´’′＇]")
_UNITS_AND_CENTS = re.compile(r"(\d(?:[\d.,\s'`´’′＇]{0,40}\d)?)\s?[^\d.,\s]\D{0,30}(?:(\d\d?)\D{0,30})?")
_COMMA_DECIMAL = re.compile(r"num(?:commadecimal(?:apos)?|(?:dot|space)?comma)")
_DAY_FIRST = re.compile(r"dateday|date(?:dot|slash)eu")
_NAMED_DATES = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")


def number_of(text: str, transform: str) -> Decimal | None:
    transform = _bare(transform)
    if transform in ("fixedzero", "zerodash", "numdash"):
        return Decimal(0)
    if transform.startswith("numwords"):
        return _in_words(text)
    if transform.startswith("numunitdecimal") and (parts := _UNITS_AND_CENTS.fullmatch(text)):
        text = f"{parts[1].replace('.', '')}.{int(parts[2] or 0):02}"
    elif _COMMA_DECIMAL.fullmatch(transform):
        text = text.replace(".", "").replace(",", ".")
    digits = _GROUPING.sub("", text)
    return Decimal(digits) if _DECIMAL.fullmatch(digits) else None


@lru_cache(maxsize=256)
def date_of(text: str, transform: str = "") -> date | None:
    """The format gives the order of a date in digits. Without one, the month comes first if it can."""
    words = " ".join(re.findall(r"\d+|(?<!\d)[a-z]{3,}", text.lower())).replace("sept ", "sep ")
    transform = _bare(transform)
    if _DAY_FIRST.match(transform):
        patterns = ["%d %m %Y", *_NAMED_DATES]
    elif transform.startswith("dateyear"):
        patterns = ["%Y %m %d", "%Y %B %d", "%Y %b %d"]
    else:
        patterns = ["%m %d %Y", *_NAMED_DATES, "%Y %m %d", "%d %m %Y"]
    for pattern in patterns + [pattern.replace("%Y", "%y") for pattern in patterns if transform]:
        try:
            return datetime.strptime(words, pattern).date()
        except ValueError:
            continue
    return None


def _bare(transform: str) -> str:
    return transform.rpartition(":")[2].replace("-", "")


def _in_words(text: str) -> Decimal | None:
    total = group = 0
    words = re.findall(r"[a-z]+", text.lower())
    for word in words:
        if word in _NUMBER_WORDS:
            group += _NUMBER_WORDS[word]
        elif word == "hundred":
            group *= 100
        elif word in _MULTIPLIERS:
            total, group = total + group * _MULTIPLIERS[word], 0
        else:
            return None
    return Decimal(total + group) if words else None

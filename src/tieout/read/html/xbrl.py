"""Inline XBRL: the tagged numbers, and what the cover declares."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from lxml.etree import _Element as Element

from tieout.core.document import Tag
from tieout.core.period import Period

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
_SCALE = re.compile(r"-?\d{1,2}")
_DATE_FORMATS = ("%Y %m %d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%m %d %Y", "%d %m %Y")
MAX_COVER_CHARS = 300

Context = tuple[Period, tuple[tuple[str, str], ...]]


class Instance:
    """The contexts and units of a filing, which all of its documents share."""

    def __init__(self, roots: Iterable[Element]) -> None:
        self._contexts: dict[str | None, Context | None] = {}
        self._units: dict[str | None, str | None] = {}
        self.cover: dict[str, str] = {}
        for root in roots:
            for resources in root.iter("ix:resources"):
                for element in resources.iter():
                    name = _name(element)
                    if name == "context":
                        self._contexts[element.get("id")] = _context(element)
                    elif name == "unit":
                        self._units[element.get("id")] = _unit(element)
            for element in root.iter("ix:nonnumeric"):
                prefix, _, name = element.get("name", "").partition(":")
                if prefix == "dei" and name not in self.cover and (value := _cover_value(name, element)):
                    self.cover[name] = value

    def tag(self, element: Element, offset: int) -> Tag | None:
        """The number that an ix:nonFraction states, unless it is nil or malformed."""
        context = self._contexts.get(element.get("contextref"))
        number = _number(_text(element), element.get("format", ""))
        scale = element.get("scale", "0")
        if context is None or number is None or not _SCALE.fullmatch(scale):
            return None
        unit, power = self._units.get(element.get("unitref")), int(scale)
        if unit == "ratio" and power in (-2, -4):
            unit, power = "percent", power + 2
        value = number.scaleb(power)
        return Tag(element.get("name", ""), -value if element.get("sign") == "-" else value, unit, *context, offset)


def _name(element: Element) -> str:
    return str(element.tag).rpartition(":")[2]


def _text(element: Element) -> str:
    text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
    return " ".join(text.split())


def _context(context: Element) -> Context | None:
    days, members = {}, []
    for element in context.iter():
        name = _name(element)
        if name in ("instant", "startdate", "enddate"):
            days[name] = _date(_text(element)[:10])
        elif name in ("explicitmember", "typedmember"):
            members.append((element.get("dimension", ""), _text(element)))
    end = days.get("instant") or days.get("enddate")
    return (Period(days.get("startdate"), end), tuple(members)) if end else None


def _unit(unit: Element) -> str | None:
    measures = [_text(element).rpartition(":") for element in unit.iter() if _name(element) == "measure"]
    names = [name.upper() if prefix.lower() == "iso4217" else name.lower() for prefix, _, name in measures]
    match names:
        case [currency, "shares"] if currency.isupper():
            return f"{currency}/share"
        case [currency, *_] if currency.isupper():
            return currency
        case ["shares"]:
            return "shares"
        case ["pure"]:
            return "ratio"
    return None


def _number(text: str, transform: str) -> Decimal | None:
    transform = transform.rpartition(":")[2].replace("-", "")
    if transform in ("fixedzero", "zerodash", "numdash"):
        return Decimal(0)
    if transform.startswith("numwords"):
        return _in_words(text)
    if transform in ("numcommadecimal", "numdotcomma", "numspacecomma", "numcomma"):
        text = text.replace(".", "").replace(",", ".")
    digits = re.sub(r"[, '’]", "", text)
    return Decimal(digits) if _DECIMAL.fullmatch(digits) else None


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


@lru_cache(maxsize=256)
def _date(text: str) -> date | None:
    words = " ".join(re.findall(r"\d+|(?<!\d)[a-z]{3,}", text.lower())).replace("sept ", "sep ")
    for pattern in _DATE_FORMATS:
        try:
            return datetime.strptime(words, pattern).date()
        except ValueError:
            continue
    return None


def _cover_value(name: str, element: Element) -> str | None:
    text = _text(element)[:MAX_COVER_CHARS]
    transform = element.get("format", "").replace("-", "")
    if name == "CurrentFiscalYearEndDate":
        day = _date(f"{text} 2000") or _date(text)  # a leap year, so that February 29 exists
        return f"--{day:%m-%d}" if day else None
    if name.endswith("Date"):
        day = _date(text)
        return day.isoformat() if day else None
    if transform.endswith(("true", "false", "ballotbox")):
        return str(transform.endswith("true") or (transform.endswith("box") and text in ("☒", "☑"))).lower()
    return text

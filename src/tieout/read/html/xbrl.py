"""XBRL's contexts and units, the numbers that a page tags, and what the cover declares."""

import re
from collections.abc import Iterable

from lxml.etree import _Element as Element

from tieout.core.document import Axes, Tag
from tieout.core.period import Period
from tieout.read.xbrl.formats import date_of, number_of

_SCALE = re.compile(r"-?\d{1,2}")
_IFRS_FILER = "ifrs-full:NameOfReportingEntityOrOtherMeansOfIdentification"
MAX_COVER_CHARS = 300
SHORTEST_YEAR = 350  # days

Context = tuple[Period, Axes]


class Instance:
    """The contexts and units of a filing, which all of its documents share."""

    def __init__(self, roots: Iterable[Element]) -> None:
        self.contexts: dict[str | None, Context | None] = {}
        self.units: dict[str | None, str | None] = {}
        self._declared: dict[str, str] = {}
        self._implied: dict[str, str] = {}
        for root in roots:
            for resources in root.iter("ix:resources"):
                self.take_resources(resources)
            for element in root.iter("ix:nonnumeric"):
                self.take_cover(element.get("name", ""), element, element.get("contextref"))

    @property
    def cover(self) -> dict[str, str]:
        return self._implied | self._declared

    def take_resources(self, parent: Element) -> None:
        for element in parent.iter():
            name = _name(element)
            if name == "context":
                self.contexts[element.get("id")] = _context(element)
            elif name == "unit":
                self.units[element.get("id")] = _unit(element)

    def take_cover(self, concept: str, element: Element, context_id: str | None) -> None:
        """A European report has no `dei`. It tags its filer's name, for the period that it covers."""
        prefix, _, name = concept.partition(":")
        if prefix == "dei" and name not in self._declared:
            if value := cover_value(name, text_of(element), element.get("format", "")):
                self._declared[name] = value
        elif concept == _IFRS_FILER and not self._implied and (filer := text_of(element)[:MAX_COVER_CHARS]):
            self._implied["EntityRegistrantName"] = filer
            if (context := self.contexts.get(context_id)) and context[0].days >= SHORTEST_YEAR:
                self._implied |= {"DocumentType": "annual report", "DocumentPeriodEndDate": str(context[0].end)}

    def tag(self, element: Element, offset: int) -> Tag | None:
        """The number that an ix:nonFraction states, unless it is nil or malformed."""
        context = self.contexts.get(element.get("contextref"))
        number = number_of(text_of(element), element.get("format", ""))
        scale = element.get("scale", "0")
        if context is None or number is None or not _SCALE.fullmatch(scale):
            return None
        unit, power = self.units.get(element.get("unitref")), int(scale)
        if unit == "ratio" and power in (-2, -4):
            unit, power = "percent", power + 2
        value = number.scaleb(power)
        return Tag(element.get("name", ""), -value if element.get("sign") == "-" else value, unit, *context, offset)


def text_of(element: Element) -> str:
    text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
    return " ".join(text.split())


def cover_value(name: str, text: str, transform: str = "") -> str | None:
    text = text[:MAX_COVER_CHARS]
    if name == "CurrentFiscalYearEndDate":
        day = date_of(f"{text} 2000", transform) or date_of(text, transform)  # a leap year, so that February 29 exists
        return f"--{day:%m-%d}" if day else None
    if name.endswith("Date"):
        day = date_of(text, transform)
        return day.isoformat() if day else None
    if transform.endswith(("true", "false", "ballotbox")):
        return str(transform.endswith("true") or (transform.endswith("box") and text in ("☒", "☑"))).lower()
    return text


def _name(element: Element) -> str:
    """The HTML parser keeps a name's prefix, and the XML parser its namespace."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _context(context: Element) -> Context | None:
    days, members = {}, []
    for element in context.iter():
        name = _name(element)
        if name in ("instant", "startdate", "enddate"):
            days[name] = date_of(text_of(element)[:10])
        elif name in ("explicitmember", "typedmember"):
            members.append((element.get("dimension", ""), text_of(element)))
    end = days.get("instant") or days.get("enddate")
    return (Period(days.get("startdate"), end), tuple(members)) if end else None


def _unit(unit: Element) -> str | None:
    measures = [text_of(element).rpartition(":") for element in unit.iter() if _name(element) == "measure"]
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

"""The unit and scale of each figure."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeVar

from tieout.ledger.numbers import Number
from tieout.ledger.tables.declarations import Declared, declared_in
from tieout.ledger.tables.lines import Entry, Line
from tieout.ledger.tables.panels import Panel

T = TypeVar("T")

_ASIDE = re.compile(r"\([^()]*(?:\d|except|[mb]illions|thousands)[^()]*\)?|,? except .*|[$£€]\s?[\d.]+ per .*")
_PER_SHARE = r"per[- ](?:[\w-]+ ){0,4}(?:share|unit|ads|adr)\b|\b[ed]ps\b"
# The first that matches decides.
_KINDS = {
    "money": r"par value[,;.]|\d.{0,12}par value|no par\b|shares (?:authorized|issued).*\d|\d (?:\w+ )?shares|at cost"
    r"|^(?:net )?(?:income|earnings|loss|profit|numerator)\b.*\b(?:for|used (?:in|to)) .*(?:per share|eps)"
    r"|dollar value|aggregate intrinsic|^amounts?$",
    "shares": r"^(?:(?:basic|diluted|total|and|common|ordinary|average|weighted|adjusted|number|of)\W+)*shares?\b.*"
    r"\b(?:used|outstanding|for (?:basic|diluted))\b(?!.*price)|^denominator",
    "per_share": rf"{_PER_SHARE}|(?:exercise|share|stock|market|closing|grant|strike|purchase) price\b(?! alloc)"
    r"|price paid|average.{0,20}(?:price|grant.date|fair value)|grant.date fair value",
    "percent": r"%(?! (?:[a-z-]+ ){0,4}(?:notes?|debentures?|bonds?|due|owned)\b)(?<![\d.]%)(?<!\d %)|\bper ?cent(?:ages?)?\b",
    "years": r"\((?:in )?years\)|\bin years\b|(?:life|lives|term)\b.*\byears\b",
    "days": r"\((?:in )?days\)|\bin days\b|^days (?:sales|payable|inventory|of|in)\b",
    "shares ": r"^(?:(?:basic|diluted|total|and|common|ordinary|average|weighted|potential\w*|dilutive|treasury|stock)\W+)*shares\b(?!.based)"
    r"|(?:number|no\.) of (?:[\w-]+ ){0,3}(?:shares|options|rsus|psus|awards|warrants|securities)|\bshares$"
    r"|\bshares (?:outstanding|in issue)|weighted.average.*\b(?:shares|units)\b|\b(?:anti-?)?dilutive\b|effect of dilution",
    "count": r"\bnumber\b(?! of (?:\w+ )?units)|^no\.|headcount|^(?:[\w-]+ ){0,2}(?:employees|stores|restaurants|locations|branches|"
    r"subscribers|members|memberships|units|clubs|warehouses)(?: (?:at|open|opened|closed|sold|shipped|delivered)\b.*)?$"
    r"|square f(?:ee|oo)t|\bstore count|\bstaff$",
    "ratio": r"\bratio\b|\(times\)|\(x\)",
    "rate": r"\b(?:rates?|margin|yield|volatility|return on [\w ]+)$",
}
_PATTERNS = [(kind.strip(), re.compile(pattern)) for kind, pattern in _KINDS.items()]
_MONEY_WORDS = re.compile(r"\b(?:income|earnings|loss|profit|sales|revenues?|expenses?|costs?|assets|cash|interest)\b")
_MINOR_UNITS = re.compile(r"\bpence\b|\bcents\b|\((?:p|c|¢)\)|(?<=\d )p$|^p$")
_MOST_SHARES = 6e10  # more than any company has, so a larger count was printed in full


class Measure(NamedTuple):
    unit: str | None
    scale: int
    is_declared: bool = True  # False for an amount whose scale nothing near it states


@lru_cache(maxsize=8192)
def kind_of(text: str) -> str | None:
    """What a label or header says that its figures are."""
    text = " ".join(_ASIDE.sub(" ", text.lower()).split()).rstrip(":")
    return next((kind for kind, pattern in _PATTERNS if pattern.search(text)), None)


class Units:
    """Reads the measures of one panel."""

    def __init__(self, panel: Panel, declared: Declared, currency: str | None) -> None:
        self._panel = panel
        self._declared = declared
        self._home = currency
        signs = [entry.number.currency for line in panel.lines for entry in line.entries if entry.number]
        self._sign = next((sign for sign in signs if sign), None)
        self._carried = dict(self._carried_signs())
        self._columns = [
            (_first(kind_of(text) for text in (column.text, *(h.text for h in reversed(column.headers)))), column.text)
            for column in panel.columns
        ]
        self._corner_kind = _first(kind_of(text) for text in panel.corner if len(text) < 60)

    def measure(self, line: Line, entry: Entry, number: Number) -> Measure:
        header = self._columns[entry.column][1]
        near = [declared_in(text) for text in (line.label, header, *reversed(line.path))]
        stated = Declared()
        for declared in near:
            stated = stated.over(declared)
        declared = stated.over(self._declared)
        money = self._currency(number.currency or stated.currency or self._sign or declared.currency)
        if number.unit:
            return Measure(number.unit.replace("$", money or "USD"), number.scale or 0)
        kind = self._kind(line, entry, number)
        own = number.scale if number.scale is not None else near[0].any
        if kind == "per_share":
            minor = _MINOR_UNITS.search(" ".join((*line.path, line.label, header)).lower())
            return Measure(f"{money}/share" if money else None, -2 if minor else 0)
        if kind == "shares":
            scale = _first((own, declared.shares, declared.money)) or 0
            return Measure("shares", scale if abs(number.digits.scaleb(scale)) < _MOST_SHARES else 0)
        if kind == "count":
            return Measure("count", _first((own, stated.any, self._declared.counts)) or 0)
        if kind != "money":
            return Measure(kind, 0)
        scale_ = _first((own, declared.money))
        return Measure(money, scale_ or 0, scale_ is not None)

    def _currency(self, sign: str | None) -> str | None:
        if sign != "$":
            return sign or self._home
        named = (code for code in (self._declared.currency, self._home) if code and code in _DOLLARS)
        return next(named, "USD")

    def _kind(self, line: Line, entry: Entry, number: Number) -> str:
        carried = self._carried.get(id(entry))
        places = -int(number.digits.as_tuple().exponent)
        heading = kind_of(line.path[-1]) if line.path else None
        if (
            heading
            and heading != "percent"
            and not kind_of(line.label)
            and not places
            and _MONEY_WORDS.search(line.label.lower())
        ):
            heading = None
        column = self._columns[entry.column][0]
        outer = (kind_of(name) for name in reversed(line.path[:-1]))
        for kind in (column, kind_of(line.label), heading, *outer, carried, self._corner_kind, self._declared.kind):
            if kind is None or (number.currency and kind not in ("money", "per_share")):
                continue
            if kind == "per_share" and not _could_be_per_share(line, number, places):
                continue
            if (
                kind in ("rate", "ratio", "percent")
                and kind is not column
                and not _could_be_a_rate(line, number, kind, carried)
            ):
                continue
            return "percent" if kind == "rate" or (kind == "ratio" and carried) else kind
        return "money"

    def _carried_signs(self) -> Iterable[tuple[int, str]]:
        """A percent sign is often printed only on the first figure of a column, a block or a row."""
        in_percent: dict[int, bool] = {}
        for line in self._panel.lines:
            if not line.entries:
                in_percent = {column: True for column, is_on in in_percent.items() if is_on and self._no_money(column)}
            figures = line.figures
            for entry in figures:
                assert entry.number
                is_percent = entry.number.unit == "percent"
                if entry.number.currency or not (entry.number.is_dash or entry.column in in_percent):
                    in_percent[entry.column] = is_percent
                if in_percent.get(entry.column) or (figures[0].text.endswith("%") and is_like(entry, figures[0])):
                    yield id(entry), "percent"

    def _no_money(self, column: int) -> bool:
        entries = (entry for line in self._panel.lines for entry in line.entries if entry.column == column)
        return not any(entry.number and entry.number.currency for entry in entries)


_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN")


def is_like(entry: Entry, first: Entry) -> bool:
    """Whether a bare figure is printed to the same decimal places as the percentage that starts its row."""
    assert entry.number and first.number
    exponent = first.number.digits.as_tuple().exponent
    return exponent != 0 and entry.number.digits.as_tuple().exponent == exponent and abs(entry.number.digits) <= 100


def _could_be_per_share(line: Line, number: Number, places: int) -> bool:
    """Amounts per share have decimals, unless they are in pence, cents or a currency such as the yen."""
    if places >= 2 or number.is_dash:
        return True
    is_own = bool(re.search(_PER_SHARE, line.label.lower()))
    return is_own or (abs(number.digits) < 1000 and not _MONEY_WORDS.search(line.label.lower()))


def _could_be_a_rate(line: Line, number: Number, kind: str, carried: str | None) -> bool:
    if abs(number.digits) >= 1000:
        return False
    if kind == "rate":
        return bool(carried) or any(entry.text.endswith("%") for entry in line.figures[:1])
    return not any(entry.number and entry.number.currency for entry in line.entries[:1]) or bool(carried)


def _first(values: Iterable[T | None]) -> T | None:
    return next((value for value in values if value is not None), None)

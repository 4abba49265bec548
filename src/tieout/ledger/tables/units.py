"""The unit and scale of each figure."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tieout.ledger.money import currency_named
from tieout.ledger.tables.columns import Column
from tieout.ledger.tables.declarations import Declared, declared_by, declared_in
from tieout.ledger.tables.kinds import kind_of, subject_of
from tieout.ledger.tables.lines import Figure, Line
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.setting import Setting
from tieout.ledger.tables.wording import is_change, without_period_and_unit

_MONEY_WORDS = re.compile(r"\b(?:income|earnings|loss|profit|sales|revenues?|expenses?|costs?|assets|cash)\b", re.I)
_MOST_SHARES = 6e10  # more than any company has, so a larger count was printed in full
_FEWEST_SHARES = 1e6  # fewer than a listed company has, so a smaller total was printed to the table's scale
_UNITS = {"share_count": "shares", "maybe_shares": "shares", "maybe_count": "count", "rate": "percent"}


class Measure(NamedTuple):
    unit: str | None
    scale: int
    is_known: bool = True  # False for an amount of money whose scale nothing has declared


class _Column:
    """What a column's headers and signs say about all its figures."""

    def __init__(self, column: Column, banners: list[str]) -> None:
        own = [header.text for header in column.headers if header.text not in banners]
        texts = (without_period_and_unit(" ".join(own)), *reversed(own))
        self.kind = next(filter(None, map(kind_of, texts)), None)
        self.declared = declared_by(reversed(own))
        self.is_plain = not texts[0]  # it is a period's, so each row can be of another kind
        self.is_change = is_change(column.text)
        self.signed = [line.row for line, figure in column.cells if figure.number.currency]
        self.signed_totals = [line.row for line, figure in column.cells if figure.number.currency and figure.places < 2]
        self.is_money = bool(self.signed or self.declared.currency or self.kind == "amount")
        self.largest = max(abs(figure.number.digits) for _, figure in column.cells)
        is_dated = len(column.cells) > 2 or re.search(r"year|matur|expir|date", texts[0], re.IGNORECASE)
        self.holds_years = bool(is_dated and texts[0]) and all(figure.entry.is_year for _, figure in column.cells)


class Units:
    """Reads the measures of one panel."""

    def __init__(self, panel: Panel, setting: Setting, declared: Declared, currency: str | None) -> None:
        self._declared, self._home, self._statement = declared, currency, setting.statement
        banners = panel.banners
        self._columns = [_Column(column, banners) for column in panel.columns]
        figures = [figure for line in panel.lines for figure in line.figures]
        self._sign = next((figure.number.currency for figure in figures if figure.number.currency), None)
        places = Counter(figure.places for figure in figures if not figure.number.unit and not figure.number.is_dash)
        self._usual_places = max(places, key=places.__getitem__, default=0)
        self._in_percent = set(_carried_percent(panel))
        corner = [line.label for line in panel.corner if len(line.label) < 80]
        self._kinds = [kind_of(text) for text in (*reversed(banners), *corner)]
        is_of_shares = (
            declared.shares is not None
            and declared_by(panel.captions).money is None
            and declared_by(panel.captions).shares is not None
        )
        self._subject = "shares" if is_of_shares else subject_of(setting.introduction) or subject_of(setting.title)

    def measure(self, line: Line, figure: Figure) -> Measure:
        number, column = figure.number, self._columns[figure.column]
        row = declared_in(line.label)
        stated = row.over(column.declared).over(declared_by(reversed(line.path)))
        declared = stated.over(self._declared)
        money = self._currency(number.currency or stated.currency or self._sign or declared.currency)
        if number.unit:
            return Measure(number.unit.replace("$", money or "USD"), number.scale or 0)
        own = number.scale if number.scale is not None else row.money if row.money is not None else row.shares
        kind = self._kind(line, figure, column)
        match kind:
            case "per_share":
                is_minor = declared.in_minor_units and not number.currency
                return Measure(f"{money}/share" if money else None, -2 if is_minor else 0)
            case "shares" | "share_count" | "maybe_shares":
                return Measure("shares", own if own is not None else _share_scale(kind, figure, column, declared))
            case "count" | "maybe_count":
                return Measure("count", own or stated.money or self._count_scale(kind, line, figure, declared))
            case "price":
                return Measure(money, own or 0)
            case "money" if own is not None:
                return Measure(money, own)
            case "money" if declared.money and figure.places > max(1, self._usual_places) and abs(number.digits) < 1000:
                # Among whole thousands or millions, a small figure with cents is an amount per share or a rate.
                return Measure(f"{money}/share" if money and number.currency else None, 0)
            case "money":
                return Measure(money, declared.money or 0, declared.money is not None)
        return Measure(_UNITS.get(kind or "", kind), 0)

    def _currency(self, sign: str | None) -> str | None:
        if sign != "$":
            return sign or self._home
        return currency_named(
            "$", self._declared.currency if self._declared.currency not in (None, "$") else self._home
        )

    def _kind(self, line: Line, figure: Figure, column: _Column) -> str | None:
        """The nearest words that the figure could answer to decide."""
        if column.holds_years:
            return None
        row = kind_of(line.label)
        if column.kind and self._fits(column.kind, line, figure, column, is_own=True):
            is_overruled = row == "per_share" and figure.places >= 2 and column.kind not in ("percent", "rate", "years")
            return "per_share" if is_overruled else column.kind
        if figure in self._in_percent and column.is_change:
            return "percent"
        if row and self._fits(row, line, figure, column, is_own=True):
            return "percent" if row == "ratio" and figure in self._in_percent else row
        for kind in (*map(kind_of, reversed(line.path)), *self._kinds):
            if kind and self._fits(kind, line, figure, column, is_own=False):
                return kind
        if figure in self._in_percent:
            return "percent"
        has_no_money = not column.is_money and not (self._sign and (column.is_plain or self._subject != "shares"))
        return self._subject if self._subject and has_no_money and not self._statement else "money"

    def _fits(self, kind: str, line: Line, figure: Figure, column: _Column, is_own: bool) -> bool:
        """`is_own` where the kind is that of the figure's own label or column, and not of something above them."""
        size, is_in_row = abs(figure.number.digits), kind != column.kind
        names_money = is_in_row and bool(_MONEY_WORDS.search(line.label))
        if kind in ("per_share", "price"):
            return (
                figure.places >= 2
                or figure.number.is_dash
                or (is_own and (size < 1000 or kind == "price" or not self._sign))
                or (
                    size < 1000
                    and not names_money
                    and (
                        figure.places > self._usual_places or not self._declared.money or self._declared.in_minor_units
                    )
                )
            )
        if kind in ("money", "amount") or figure.number.currency:
            return kind == "money"
        if kind == "rate":
            return size < 200 and (
                figure in self._in_percent
                or figure.places > self._usual_places
                or (not is_in_row and not column.is_money)
            )
        if kind in ("percent", "ratio", "years", "days"):
            has_money = is_in_row and bool(line.figures[0].number.currency) and figure not in self._in_percent
            return not has_money and (size < 1000 or not is_in_row)
        if not is_in_row:
            return not (kind.startswith("maybe") and column.is_money)
        if column.is_money and not column.is_plain and not column.is_change:
            return False
        if not kind.startswith("maybe"):
            return is_own or not names_money
        is_summed = any(row > line.row for row in column.signed_totals) and any(row < line.row for row in column.signed)
        return (
            not is_summed and not names_money and not column.declared.currency and self._statement in (None, "income")
        )

    def _count_scale(self, kind: str, line: Line, figure: Figure, declared: Declared) -> int:
        """Employees and stores are counted in full, unless the table counts nothing else."""
        nouns = set(re.findall(r"[a-z]{5}", declared.exceptions)) & set(re.findall(r"\b[a-z]{5}", line.label.lower()))
        is_scaled = figure.places > 0 or not (self._sign or any(column.is_money for column in self._columns))
        is_bulk = kind == "maybe_count" and bool(re.search(r"subscri|member|users", line.label, re.IGNORECASE))
        return (declared.counts or 0) if is_bulk or (is_scaled and not nouns) else 0


def _share_scale(kind: str, figure: Figure, column: _Column, declared: Declared) -> int:
    size = column.largest if column.kind == kind or not column.is_money else abs(figure.number.digits)
    scale = declared.shares
    if scale is None:  # only money has a declared scale, which shares often take as well
        is_total = kind == "share_count" or (column.is_plain and column.is_money) or bool(column.kind and size < 1e4)
        scale = declared.money if figure.places or (is_total and size < _FEWEST_SHARES) else 0
    return scale if scale and min(size, 1000 * abs(figure.number.digits) or size).scaleb(scale) < _MOST_SHARES else 0


def _carried_percent(panel: Panel) -> Iterator[Figure]:
    """A percent sign is often printed only on the first figure of a column, a block or a row."""
    headings = [line.row for line in panel.lines if not line.entries]
    for column in panel.columns:
        has_money = any(figure.number.currency for _, figure in column.cells)
        in_percent, last_row = None, -1
        for line, figure in column.cells:
            number, first = figure.number, line.figures[0]
            if (has_money or not in_percent) and any(last_row < row < line.row for row in headings):
                in_percent = None
            if number.currency or (in_percent is None and not number.is_dash):
                in_percent = number.unit == "percent"
            is_like_first = first.number.unit == "percent" and figure.places == first.places and not has_money
            if (in_percent and abs(number.digits) < 1000) or (is_like_first and figure.places):
                yield figure
            last_row = line.row

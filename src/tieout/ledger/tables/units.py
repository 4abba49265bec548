"""The unit and scale of each figure."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tieout.ledger.money import currency_named
from tieout.ledger.tables.columns import Column
from tieout.ledger.tables.declarations import Declared, declared_by, declared_in
from tieout.ledger.tables.kinds import kind_of, names_money, subject_of
from tieout.ledger.tables.lines import Figure, Line
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.setting import Setting
from tieout.ledger.tables.wording import without_period_and_unit

_MOST_SHARES = 6e10  # more than any company has, so a larger count was printed in full
_FEWEST_SHARES = 1e6  # fewer than a listed company has, so a smaller total was printed to the table's scale
_DEAREST = 1e5  # a whole figure as large is a total, though its label gives the amount per share
_SHARES = ("share_count", "shares", "maybe_shares")
_COUNTS = ("count", "maybe_count")
# "Per" can also mean "according to", but not in these.
_FOR_EACH = re.compile(r"\b(?:average|price)\b.* per |\bper unit\b", re.IGNORECASE)
_RATE = re.compile(r"\d\d?\.\d+ ?(?:[%–-]|$)")


class Measure(NamedTuple):
    unit: str | None
    scale: int
    is_known: bool = True  # False for an amount whose scale nothing has declared


class _Column:
    """What a column's headers and signs say about all its figures."""

    def __init__(self, column: Column, banners: list[str]) -> None:
        own = [header.text for header in column.headers if header.text not in banners]
        words = without_period_and_unit(" ".join(own))
        figures = [figure for _, figure in column.cells]
        self.declared = declared_by(reversed(own))
        self.signs = sum(bool(figure.number.currency) for figure in figures)
        kind = next(filter(None, map(kind_of, (words, *reversed(own)))), None)
        self.is_money = bool(self.signs or self.declared.currency or kind == "amount")
        is_belied = (self.signs and kind in ("percent", "rate", "maybe_count")) or (
            kind == "maybe_count" and names_money(words)
        )
        self.kind = None if is_belied or kind in ("amount", "basic_or_diluted") else kind
        self.kind = "percent" if column.is_rate else self.kind
        self.is_plain = words.lower() in ("", "amount")  # it is a period's, so each row can be of another kind
        self.is_change = column.is_change
        self.money_places = _places_if_all_signed(column)
        self.largest = max(abs(figure.number.digits) for figure in figures)
        is_dated = len(figures) > 2 or re.search(r"year|matur|expir|date", words, re.IGNORECASE)
        self.holds_years = bool(is_dated and words) and all(figure.entry.is_year for figure in figures)


class Units:
    """Reads the measures of one panel. `near` is what it declares itself, and `standing` what holds for all tables."""

    def __init__(self, panel: Panel, setting: Setting, near: Declared, standing: Declared, home: str | None) -> None:
        self._declared, self._home, self._statement = near.over(standing), home, setting.statement
        # Where the rows go by their coupons, "Interest rate %" in the corner is about the labels alone.
        are_rates = sum(bool(_RATE.match(line.label)) for line in panel.lines) > len(panel.lines) / 2
        banners, corner = panel.banners, [line.label for line in panel.corner if not are_rates]
        self._columns = [_Column(column, banners) for column in panel.columns]
        figures = [figure for line in panel.lines for figure in line.figures]
        self._sign = next((figure.number.currency for figure in figures if figure.number.currency), None)
        self._signed_rows = [
            line.row for line in panel.lines if any(f.number.currency and f.places < 2 for f in line.figures)
        ]
        places = Counter(figure.places for figure in figures if not figure.number.unit and not figure.number.is_dash)
        self._usual_places = max(places, key=places.__getitem__, default=0)
        self._declared_above = dict(_declared_above(panel))
        self._in_percent = set(_carried_percent(panel))
        self._kinds = [kind_of(text) for text in (*reversed(banners), *corner) if len(text) < 80]
        if near.money is None and all(figure.places >= 2 or figure.number.is_dash for figure in figures):
            self._kinds += [kind for kind in map(kind_of, (setting.title, setting.introduction)) if kind == "per_share"]
        amounts = [figure for figure in figures if not figure.number.unit and not figure.number.is_dash]
        if kind_of(setting.title) == "price" and all(f.places >= 2 and abs(f.number.digits) < 1000 for f in amounts):
            self._kinds.append("price")
        shows_money = self._sign or not (near.currency or any(names_money(line.label) for line in panel.lines))
        self._scaled_counts = dict(_scaled_counts(panel, near)) if shows_money else {}
        self._subject = None if setting.statement else _subject(panel, setting, near)
        self._has_money = bool(self._sign) or any(column.is_money for column in self._columns)
        texts = (setting.title, setting.introduction, *panel.captions, *(line.label for line in panel.lines))
        is_declared = near.money is not None or near.currency or setting.statement or panel.is_continued
        self._may_be_money = bool(self._has_money or is_declared or any(map(names_money, texts)))

    def measure(self, line: Line, figure: Figure) -> Measure:
        number, column = figure.number, self._columns[figure.column]
        row = declared_in(line.label)
        stated = row.over(column.declared).over(self._declared_above[line.row])
        declared = stated.over(self._declared)
        money = self._currency(number.currency or stated.currency or self._sign or declared.currency)
        if number.unit:
            return Measure(number.unit.replace("$", money or "USD"), number.scale or 0)
        own = next((scale for scale in (number.scale, row.money, row.shares) if scale is not None), None)
        kind = self._kind(line, figure, column)
        if kind == "per_share":
            is_minor = declared.in_minor_units and not number.currency
            return Measure(f"{money}/share" if money else None, -2 if is_minor else 0)
        if kind in _SHARES or (kind in _COUNTS and self._subject == "shares"):
            return Measure("shares", self._share_scale(kind, figure, column, declared) if own is None else own)
        if kind in (*_COUNTS, "money") and line.row in self._scaled_counts and not column.declared.currency:
            return Measure("count", self._scaled_counts[line.row])
        if kind in _COUNTS:
            return Measure("count", own or column.declared.money or self._count_scale(line, figure, declared))
        if kind == "price" or (kind == "money" and own is not None):
            return Measure(money, own or 0)
        if kind != "money":
            return Measure("percent" if kind == "rate" else kind, 0)
        if declared.money and figure.places > max(1, self._usual_places) and abs(number.digits) < 1000:
            # Among whole thousands or millions, a small figure with cents is an amount per share or a rate.
            return Measure(f"{money}/share" if money and number.currency else None, 0)
        if own is None and self._stands_apart(line, figure, column):
            return Measure(None if figure.places else "count", 0)
        if not self._may_be_money and stated.money is None:
            return Measure(None, 0, is_known=False)
        return Measure(money, declared.money or 0, declared.money is not None)

    def _stands_apart(self, line: Line, figure: Figure, column: _Column) -> bool:
        """Whether its row has neither the sign nor the decimal places that all the money in its column has."""
        if column.money_places is None or self._statement or declared_in(line.label).currency:
            return False
        plain = [each for each in line.figures if not each.number.unit and not each.number.is_dash]
        alike = [each for each in plain if self._columns[each.column].kind == column.kind]
        return figure in alike and all(not f.number.currency and f.places != column.money_places for f in alike)

    def _currency(self, sign: str | None) -> str | None:
        if sign != "$":
            return sign or self._home
        declared = self._declared.currency
        return currency_named("$", self._home if declared in (None, "$") else declared)

    def _kind(self, line: Line, figure: Figure, column: _Column) -> str | None:
        """The nearest words that the figure could answer to decide."""
        if column.holds_years:
            return None
        row, in_percent = kind_of(line.label), figure in self._in_percent
        if column.kind == "ratio" and in_percent:
            return "percent"
        if column.kind and self._fits_column(column.kind, figure, column):
            is_price = row == "per_share" and figure.places >= 2 and column.kind not in ("percent", "rate", "years")
            return "per_share" if is_price else column.kind
        if in_percent and (column.is_change or row == "ratio"):
            return "percent"
        if row is None and declared_in(line.label).currency:
            return "money"
        if row and self._fits_row(row, line, figure, column, is_own=True):
            return row
        above = (*map(kind_of, reversed(line.path)), *self._kinds)
        for kind in filter(None, above):
            if self._fits_row(kind, line, figure, column, is_own=False):
                return kind
        if in_percent:
            return "percent"
        if "basic_or_diluted" in (row, *above) and not names_money(line.label):
            return "per_share" if figure.places >= 2 else "money" if figure.number.currency else "share_count"
        is_money_row = column.is_plain and self._subject == "shares" and names_money(line.label)
        is_apart = not self._sign or (self._subject == "shares" and not column.is_plain)
        is_of_subject = self._subject == "price" or (is_apart and not column.is_money and not is_money_row)
        return self._subject if self._subject and is_of_subject else "money"

    def _fits_column(self, kind: str, figure: Figure, column: _Column) -> bool:
        if kind in ("per_share", "price"):
            return figure.places >= 2 or column.largest < 1000 or not self._declared.money
        if kind == "rate":
            return column.largest < 200 and not column.is_money
        return kind == "money" or not (figure.number.currency or (kind == "maybe_shares" and column.signs > 2))

    def _fits_row(self, kind: str, line: Line, figure: Figure, column: _Column, is_own: bool) -> bool:
        """`is_own` where the kind is that of the figure's own label, and not of a heading above it."""
        size, is_money = abs(figure.number.digits), names_money(line.label)
        if kind in ("per_share", "price"):
            if figure.places >= 2 or figure.number.is_dash:
                return True
            is_coarser = column.money_places is not None and figure.places < column.money_places
            if is_own and kind == "price" and (is_coarser or _FOR_EACH.search(line.label)):
                return True
            is_finer = figure.places > self._usual_places or self._declared.in_minor_units or not self._declared.money
            return size < (1000 if self._sign else _DEAREST) if is_own else (size < 1000 and is_finer and not is_money)
        if kind in ("money", "amount", "basic_or_diluted") or figure.number.currency:
            return kind == "money"
        if kind == "rate":
            return size < 200 and (figure in self._in_percent or figure.places > self._usual_places)
        if kind not in (*_SHARES, *_COUNTS):
            return size < 1000 and (not line.figures[0].number.currency or figure in self._in_percent)
        if self._statement in ("balance_sheet", "cash_flow", "equity") and column.is_money:
            return kind == "share_count" and (is_own or self._statement == "equity") and column.is_plain
        if not kind.startswith("maybe"):
            return is_own or not is_money
        is_summed = bool(self._signed_rows) and self._signed_rows[0] < line.row < self._signed_rows[-1]
        if not self._sign and self._declared.money and self._declared.counts is None and not self._declared.exceptions:
            return False  # nothing is declared but money, and no sign could tell it from the rest
        is_money_column = column.declared.currency or (column.is_money and not column.is_plain and not column.is_change)
        return not (is_summed or is_money or is_money_column) and self._statement in (None, "income")

    def _share_scale(self, kind: str | None, figure: Figure, column: _Column, declared: Declared) -> int:
        is_all_shares = column.kind in _SHARES or (not column.is_money and self._subject == "shares")
        size = column.largest if is_all_shares else abs(figure.number.digits)
        scale = declared.shares
        if scale is None:  # only money has a declared scale, which shares often take as well
            is_total = kind == "share_count" and not is_all_shares
            is_abridged = size < (_FEWEST_SHARES if is_total or self._statement else 1000) and self._has_money
            scale = declared.money if figure.places or is_abridged else 0
        return scale if scale and size.scaleb(scale) < _MOST_SHARES else 0

    def _count_scale(self, line: Line, figure: Figure, declared: Declared) -> int:
        """Employees and stores are counted in full, unless the table counts nothing else. Subscribers are not."""
        label = line.label.lower()
        if named := [scale for noun, scale in declared.counted if re.search(rf"\b{noun}s?\b", label)]:
            return named[0]
        is_excepted = set(re.findall(r"\b[a-z]{5}", declared.exceptions)) & set(re.findall(r"\b[a-z]{5}", label))
        is_scaled = (figure.places > 0 or not self._has_money) and not is_excepted
        return (
            (declared.counts or 0)
            if is_scaled or re.search(r"subscri|memberships?\b|users|buyers|accounts", label)
            else 0
        )


def _places_if_all_signed(column: Column) -> int | None:
    """The decimal places of a column's money, where they never vary and every such figure has its currency sign."""
    figures = [
        figure
        for line, figure in column.cells
        if not figure.number.unit and not figure.number.is_dash and kind_of(line.label) in (None, "money", "amount")
    ]
    signed = [figure.places for figure in figures if figure.number.currency]
    is_even = len(signed) > 1 and len(set(signed)) == 1 and signed[0] < 2
    return signed[0] if is_even and sum(figure.places == signed[0] for figure in figures) == len(signed) else None


def _subject(panel: Panel, setting: Setting, near: Declared) -> str | None:
    """What the words around a panel say that its unsigned figures are."""
    if near.shares is not None and near.money is None:
        return "shares"
    corner = " ".join(line.label for line in panel.corner if "dollar" not in line.label.lower())
    subject = next(filter(None, map(subject_of, (corner, setting.introduction, setting.title))), None)
    return None if subject == "price" and near.money else subject


def _declared_above(panel: Panel) -> Iterator[tuple[int, Declared]]:
    """For each row, what its headings declare. A scale in the last one printed outlasts the block that it opens."""
    heading = ""
    for line in panel.lines:
        heading = line.label if line.is_heading else heading
        if line.figures:
            yield line.row, declared_by((heading, *reversed(line.path)))


def _scaled_counts(panel: Panel, near: Declared) -> Iterator[tuple[int, int]]:
    """Each row that counts things in a scale of its own, with that scale: "Visits (in thousands)".

    Where a table prints currency signs, money that changes scale prints one again.
    """
    if not any(declared_in(line.label).counts for line in panel.lines):
        return
    signed = {name for line in panel.lines if any(f.number.currency for f in line.figures) for name in _names(line)}
    for line in (line for line in panel.lines if line.figures):
        name = next((name for name in _names(line) if declared_in(name).counts and without_period_and_unit(name)), "")
        is_money = not name or name in signed or names_money(name) or names_money(line.label)
        if not is_money and (scale := declared_in(name).counts) and scale != near.money:
            yield line.row, scale


def _names(line: Line) -> tuple[str, ...]:
    return line.label, *reversed(line.path)


def _carried_percent(panel: Panel) -> Iterator[Figure]:
    """A percent sign is often printed only on the first figure of a column, a block or a row."""
    headings = [line.row for line in panel.lines if line.is_heading]
    for column in panel.columns:
        has_money = any(figure.number.currency for _, figure in column.cells)
        in_percent, last_row = None, -1
        for line, figure in column.cells:
            number, first = figure.number, line.figures[0]
            is_like_first = first.number.unit == "percent" and figure.places == first.places > 0 and not number.currency
            is_new_block = bisect(headings, last_row) < bisect(headings, line.row)
            if is_new_block and (has_money or not in_percent or abs(number.digits) > 200):
                in_percent = None
            if number.currency or (in_percent is None and not number.is_dash):
                in_percent = number.unit == "percent" or is_like_first
            if is_like_first or (in_percent and abs(number.digits) < 1000):
                yield figure
            last_row = line.row

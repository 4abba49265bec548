"""What each column says besides its period and unit."""

import re

from tieout.ledger.money import currency_named
from tieout.ledger.tables.axis import Axis
from tieout.ledger.tables.declarations import declared_in
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.wording import is_change, without_period_and_unit, without_unit

_CHANGE_WORDS = re.compile(
    r"\b(?:changes?|chg|variance|var|inc(?:r|rease)?|dec(?:r|rease)?|vs|versus|amount|percent(?:age)?|fiscal|in)\b|[%$().]|(?<!\b[yq])/",
    re.IGNORECASE,
)
# These only tell columns apart where another column has the same period.
_VERSION = re.compile(r"\(?\b(?:as )?(?:restated|revised|recast|adjusted|actual)\b\d?\)?", re.IGNORECASE)
_WHOLE = re.compile(r"amounts?|(?:the )?group", re.IGNORECASE)


def qualifiers_of(panel: Panel, columns: Axis) -> list[str]:
    banners = panel.banners
    home = declared_in(panel.columns[0].text).currency
    qualifiers = []
    for index, column in enumerate(panel.columns):
        text = " ".join(header.text for header in column.headers if header.text not in banners)
        words = without_unit(text) if index in columns.due else without_period_and_unit(text)
        if is_change(text) or column.change_in is not None:
            words = " ".join((*_CHANGE_WORDS.sub(" ", words).split(), "change"))
        elif _WHOLE.fullmatch(words) or (_VERSION.fullmatch(words) and columns.clues.count(columns.clues[index]) == 1):
            words = ""
        currency = declared_in(text).currency
        is_translation = currency and home and currency != home and columns.clues.count(columns.clues[index]) > 1
        qualifiers.append(words or (f"in {currency_named(currency or '')}" if is_translation else ""))
    return qualifiers


def qualifier_of(column_words: str, unit: str | None, bound: str) -> str:
    """A column's qualifier for one of its figures, which may be a change in percent or one end of a range."""
    if unit == "percent" and column_words.endswith("change"):
        column_words = f"{column_words.removesuffix('change')}% change"
    return f"{column_words} {bound}".strip()

"""What each column says besides its period and unit."""

import re

from tieout.ledger.tables.axis import Axis
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.wording import is_change, without_period_and_unit, without_unit

_COMPARISON = re.compile(r"\b(?:vs|versus|amount|compared (?:to|with)|over)\b\.?", re.IGNORECASE)
# These only tell columns apart where another column has the same period.
_VERSION = re.compile(r"\(?\b(?:as )?(?:restated|revised|recast|adjusted|actual)\b\d?\)?", re.IGNORECASE)
_WHOLE = re.compile(r"amounts?|(?:the )?group", re.IGNORECASE)


def qualifiers_of(panel: Panel, columns: Axis) -> list[str]:
    banners = panel.banners
    qualifiers = []
    for index, column in enumerate(panel.columns):
        text = " ".join(header.text for header in column.headers if header.text not in banners)
        words = without_unit(text) if index in columns.due else without_period_and_unit(text)
        if is_change(text):
            words = " ".join(_COMPARISON.sub("", words).split())
            words = words if "change" in words.lower() else f"{words} change".strip()
        elif _WHOLE.fullmatch(words) or (_VERSION.fullmatch(words) and columns.clues.count(columns.clues[index]) == 1):
            words = ""
        qualifiers.append(words)
    return qualifiers


def as_percentage(qualifier: str) -> str:
    """Mark a change as a percentage, where only its figure says so."""
    if "%" in qualifier or not is_change(qualifier):
        return qualifier
    return re.sub(r"(?:percent(?:age)? )?change", "% change", qualifier, count=1, flags=re.IGNORECASE)

"""Recognise the figures in a line of plain text, by their shape alone."""

import re
from typing import NamedTuple

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹])"
_DIGITS = r"(?:\d[\d,.'’\xa0\u202f]{0,24}\d|\d|\.\d{1,6})"
_AMOUNT = re.compile(rf"[-−–+]? ?\(? ?{_CURRENCY}? ?[-−(]? ?{_DIGITS} ?%? ?\)? ?(?:[%€x-]|pts?|bps)?")
_NIL = re.compile(rf"{_CURRENCY}? ?(?:[-–—−]{{1,3}}|n/?[am]|nil) ?%?", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.(?:\d\d){1,2}|\d{4}\.\d\d\.\d\d")
_OPENS = re.compile(rf"\(?{_CURRENCY}\(?|\(")
_CLOSES = re.compile(r"\)%?|%\)?")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
# A number after one of these words belongs to the words, not to a column.
_BINDS = re.compile(rf"{MONTH}|notes?|level|tier|item|page|of|and|to|or|at|by|was|were|is|from|than", re.I)


class Line(NamedTuple):
    """A line of text, cut before the figures that end it."""

    number: int
    raw: str
    label: str
    figures: tuple[str, ...]


def is_amount(text: str) -> bool:
    """Whether a text is a figure. A bare year is not: it heads a column or a row."""
    return bool(_AMOUNT.fullmatch(text)) and not _YEAR.fullmatch(text) and not _DATE.fullmatch(text)


def is_figure(text: str) -> bool:
    return is_amount(text) or bool(_NIL.fullmatch(text))


def line_of(number: int, raw: str) -> Line:
    words = raw.split()
    figures: list[str] = []
    closer = ""
    while words:
        word = words[-1]
        if _OPENS.fullmatch(word):
            if figures:  # otherwise it is the next line's sign, left behind on this one
                figures[-1] = word + figures[-1]
        elif _CLOSES.fullmatch(word) and len(closer) < 2:
            closer = word + closer
        elif is_figure(word.rstrip("$") + closer) and not _is_bound(words, raw):
            figures.append(word.rstrip("$") + closer)
            closer = ""
        else:
            break
        words.pop()
    label = " ".join(words) + closer if words else ""
    return Line(number, raw, label.rstrip(" .") if label.endswith(("..", ". .")) else label, tuple(reversed(figures)))


def _is_bound(words: list[str], raw: str) -> bool:
    """Whether the last word belongs to those before it, as in "December 31" or "net of $95"."""
    before = [word for word in words[-3:-1] if not _OPENS.fullmatch(word)]
    is_unopened = words[-1].endswith(")") and "(" not in "".join(words[-2:])
    return bool(before) and (is_unopened or (bool(_BINDS.fullmatch(before[-1])) and f"{before[-1]}  " not in raw))

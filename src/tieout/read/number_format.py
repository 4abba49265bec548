"""A spreadsheet's value as its number format shows it, but with every stored digit kept."""

import math
import re
from datetime import date, datetime, time
from decimal import Decimal

SIGNIFICANT_DIGITS = 15  # all that a spreadsheet stores; beyond them is the noise of binary fractions

# Quoted text, [$€-407] or [Red], an escaped character, padding, or the digits' pattern.
_PARTS = re.compile(
    r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|\\(.)|[_*].|([#0?][#0?,.]*|\.[#0?]+,*|General)|(.)', re.I
)
_SECTIONS = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
MAX_FORMAT_CHARS = 255


def displayed(value: object, number_format: str) -> str:
    if isinstance(value, date):
        return _day(value, number_format)
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        return str(value)
    number = Decimal(f"{value:.{SIGNIFICANT_DIGITS}g}") if isinstance(value, float) else Decimal(value)
    sections = _SECTIONS.findall(number_format[:MAX_FORMAT_CHARS]) or ["General"]
    if number < 0 and len(sections) > 1 and "(" in sections[1].replace("_(", ""):
        return _formatted(-number, sections[1])
    return ("-" if number < 0 else "") + _formatted(abs(number), sections[0])


def _day(value: date, number_format: str) -> str:
    if isinstance(value, datetime) and value.time() != time() and "h" in number_format.lower():
        return value.isoformat(" ")
    return f"{value:%B} {value.day}, {value.year}"


def _formatted(number: Decimal, section: str) -> str:
    parts = _PARTS.findall(section)
    patterns = [pattern for *_, pattern, _ in parts if pattern]
    others = [other for *_, other in parts]
    if len(patterns) != 1 or "/" in others:  # a fraction, an exponent or a text format
        return f"{number:f}"
    pattern = patterns[0]
    thousands = len(pattern) - len(pattern.rstrip(","))  # each trailing comma shows the value in thousands
    number = number.scaleb(2 * others.count("%") - 3 * thousands)
    places = max(pattern.partition(".")[2].count("0"), -int(number.normalize().as_tuple().exponent))
    digits = f"{number:{',' if ',' in pattern.rstrip(',') else ''}.{places}f}"
    return "".join(digits if part[3] else "".join(part) for part in parts).strip()

"""A sheet's dates, months and quarters, however they are spelt, in words that the ledger reads one way only."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from tieout.core.period import month_end
from tieout.read.text.tokens import MONTH

_MONTHS = (
    *("january januar janvier enero", "february februar février febrero", "march märz mrz mars marzo"),
    *("april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio", "august août agosto"),
    *("september septembre septiembre", "october oktober octobre octubre", "november novembre noviembre"),
    "december dezember décembre diciembre",
)
_MONTH_OF = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, 5, len(name))
    if name[:length] != "jui"
}
_WORDS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "qtr": "q", "quarter": "q", "half": "h"}
_FILLER = frozenset("st nd rd th of de to m a fy fiscal".split())  # "2024M03", and "1Q24A" for actual
_TIME = re.compile(r"[ T]\d\d?:\d\d[\d:.]*(?: ?[AP]M)?(?: ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d))?$", re.I)
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?[,. ]+", re.I)
_YEAR = r"(?:19|20)\d\d"
_UNDERSTOOD = re.compile(
    rf"(?:[QH][1-4] )?(?:FY ?|fiscal (?:year )?)?{_YEAR}[A-Z]?|FY ?'?\d\d[A-Z]?|[QH][1-4]|{_YEAR}[-/]\d\d(?:-\d\d)?"
    rf"|(?:[\w-]+ ){{1,3}}end(?:ed|ing) .{{0,16}}{_YEAR}|(?:\d\d? )?{MONTH}(?: \d\d?,?)? {_YEAR}|{MONTH}",
    re.I,
)
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)?|(\d\d?)\.({_YEAR})")
_SPANS = {3: "Three", 6: "Six", 9: "Nine", 12: "Twelve"}
_LAST_SURE_YEAR = 27  # "Jun 30" is a day
_LONGEST = 50


class Spelling(NamedTuple):
    names: dict[str, str]  # for each text that is a period
    notice: str = ""


def spelt(texts: Iterable[str]) -> Spelling:
    """The texts are one row's or one column's, which settle for each other what one alone leaves open."""
    distinct = list(dict.fromkeys(texts))
    names = {text: text for text in distinct if len(text) < _LONGEST and _UNDERSTOOD.fullmatch(text)}
    others = [text for text in distinct if len(text) < _LONGEST and text not in names]
    compact = {text: _of_digits(text) for text in others if text.replace(".", "", 1).isdigit()}
    if len(compact) > 2 and all(compact.values()):  # fewer could be amounts
        names |= {text: name for text, name in compact.items() if name}
    tokens = {text: _tokens(text) for text in others if text not in compact}
    years = _short_years(tokens.values())
    names |= {text: name for text, each in tokens.items() if (name := _name(text, each, years))}
    months = {text: _MONTH_OF[each[0]] for text in distinct if _shape(each := _tokens(text[:_LONGEST])) == "M"}
    if len(months) > 2:  # fewer could be names
        names = {text: _english(month) for text, month in months.items()} | names
    numeric = _numeric_dates({text: each for text, each in tokens.items() if text not in names})
    return Spelling(names | numeric.names, numeric.notice)


def _tokens(text: str) -> list[str]:
    text = _WEEKDAY.sub("", _TIME.sub("", text)).lower()
    if re.search(r"[$€£%()]", text):
        return []
    words = re.findall(r"\d+|[^\W\d_]+", text.replace("fy", " fy "))
    return [_WORDS.get(word, word) for word in words if word not in _FILLER]


def _shape(tokens: list[str]) -> str:
    return "".join(map(_letter, tokens))


def _letter(token: str) -> str:
    """M for a month's name, Y for a year in full, n for a short number, q for a quarter or half, and ? for the rest."""
    if token.isdecimal():
        return "Y" if re.fullmatch(_YEAR, token) else "n" if len(token) < 3 else "?"
    return "M" if token in _MONTH_OF else "q" if token in ("q", "h") else "?"


def _short_years(series: Iterable[list[str]]) -> bool:
    """Whether "Mar 24" is a month of 2024, as it is beside "Jun 24"."""
    numbers = [tokens[1] for tokens in series if _shape(tokens) == "Mn" and int(tokens[1]) <= _LAST_SURE_YEAR]
    return len(numbers) > len(set(numbers))


def _name(text: str, tokens: list[str], short_years: bool) -> str | None:
    shape = _shape(tokens)
    numbers = [_MONTH_OF.get(token) or int(token) for token in tokens if token in _MONTH_OF or token.isdecimal()]
    match shape:
        case "qnY" | "qnn" | "nqY" | "Yqn" | "Ynq" | "nqn":
            part, year = numbers if len(next(filter(str.isdecimal, tokens))) == 1 else numbers[::-1]
            kind, fiscal = "Q" if "q" in tokens else "H", "FY" if re.search("(?i)fy|fiscal", text) else ""
            return f"{kind}{part} {fiscal}{_full(year)}" if 0 < part <= (4 if kind == "Q" else 2) else None
        case "Mn" if short_years or (re.search(r"[-'’]", text) and numbers[1] != month_end(2001, numbers[0]).day):
            return _month(numbers[1], numbers[0])
        case "MY" | "YM" | "nY" | "Yn" if "M" in shape or not re.search(r"[ ,.]", text):
            return _month(max(numbers), min(numbers))
        case "MMY" | "MMn" if span := _SPANS.get((numbers[1] - numbers[0]) % 12 + 1):
            return f"{span} months ended {_day(month_end(_full(numbers[2]), numbers[1]))}"
        case "YMn" | "Ynn":
            return _day(_date(*numbers))
        case "nMY" | "nMn":
            return _day(_date(*numbers[::-1]))
        case "MnY" | "Mnn":
            return _day(_date(numbers[2], *numbers[:2]))
    return None


def _of_digits(text: str) -> str | None:
    """As in 20240331, 202403 or 03.2024."""
    if not (match := _COMPACT.fullmatch(text)):
        return None
    year, month = int(match[1] or match[5]), int(match[2] or match[4])
    return _day(_date(year, month, int(match[3]))) if match[3] else _month(year, month)


def _numeric_dates(tokens: dict[str, list[str]]) -> Spelling:
    """One order holds for all. Where both would do, it is the one that starts months, or else the custom."""
    triples = {
        text: list(map(int, each))
        for text, each in tokens.items()
        if _shape(each) in ("nnY", "nnn") and re.search(r"\d\d?([-/.]) ?\d\d?\1 ?\d\d", text)
    }
    american = {text: day for text, (a, b, year) in triples.items() if (day := _date(year, a, b))}
    european = {text: day for text, (a, b, year) in triples.items() if (day := _date(year, b, a))}
    orders = (american, european) if all("/" in text for text in triples) else (european, american)
    best, other = sorted(orders, key=lambda days: (-len(days), any(day.day > 1 for day in days.values())))
    unsure = next((text for text in best if len(best) == len(other) and best[text] != other.get(text)), None)
    notice = unsure and (
        f"Its dates could have the day or the month first, and {unsure} was read as {_day(best[unsure])}: "
        "if that is wrong, write them as 2024-12-31."
    )
    return Spelling({text: str(_day(day)) for text, day in best.items()}, notice or "")


def _full(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(_full(year), month, day)
    return None


def _day(day: date | None) -> str | None:
    return f"{_month(day.year, day.month)}".replace(" ", f" {day.day}, ") if day else None


def _month(year: int, month: int) -> str | None:
    return f"{_english(month)} {_full(year)}" if 0 < month <= 12 else None


def _english(month: int) -> str:
    return _MONTHS[month - 1].split()[0].title()

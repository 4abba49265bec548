"""What is said of a document from outside it. It outranks what is read, and no rebuild touches it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime

from tieout.core.errors import InputError

LONGEST_NAME = 120
MOST_ALIASES = 50
YEARS = range(1900, 2200)
_SEC_FORM = re.compile(r"(\d+)[ -]?([A-Z]+)(/A)?")
_SEC_FORMS = ("10-K", "10-KT", "10-Q", "10-QT", "20-F", "40-F", "8-K", "6-K", "11-K", "S-1", "F-1", "DEF 14A")
_OTHER_FORMS = ("annual report", "interim report", "earnings release")
_TICKER = re.compile(r"[A-Z\d]{1,10}(?:[.-][A-Z\d]{1,4})?")


@dataclass(frozen=True, slots=True)
class Correction:
    """What a user has set, and the CIK under which the document was fetched. None leaves a field as it is read."""

    company: str | None = None
    ticker: str | None = None
    form: str | None = None
    period_end: date | None = None
    aliases: tuple[str, ...] = ()
    cik: int | None = None


def changed(
    old: Correction,
    company: str | None,
    ticker: str | None,
    form: str | None,
    period_end: date | str | None,
    aliases: str | Iterable[str] | None,
) -> Correction:
    """None keeps what was said before, and an empty string withdraws it. Aliases are added to the earlier ones."""
    if all(value is None for value in (company, ticker, form, period_end, aliases)):
        raise InputError("There is nothing to set: give a company, a ticker, a form, a period's end or an alias.")
    return replace(
        old,
        company=old.company if company is None else _name(company, "A company's name"),
        ticker=old.ticker if ticker is None else _ticker(ticker),
        form=old.form if form is None else _form(form),
        period_end=old.period_end if period_end is None else _day(period_end),
        aliases=old.aliases if aliases is None else _aliases(old.aliases, aliases),
    )


def _text(given: object, what: str) -> str:
    if not isinstance(given, str):
        raise InputError(f"{what} must be a string, not {type(given).__name__}: pass its words.")
    if len(text := " ".join(given.split())) > LONGEST_NAME or not text.isprintable():
        raise InputError(f"{what} must be at most {LONGEST_NAME} printable characters: correct it.")
    return text


def _name(given: object, what: str) -> str | None:
    if (name := _text(given, what)) and not any(map(str.isalnum, name)):
        raise InputError(f"{what} needs a letter or a digit, and {name!r} has none: correct it.")
    return name or None


def _ticker(given: object) -> str | None:
    if (ticker := _text(given, "A ticker").upper()) and not _TICKER.fullmatch(ticker):
        raise InputError(f"{given!r} is not a ticker: give its letters or digits alone, as in TRNW or TRNW.B.")
    return ticker or None


def _form(given: object) -> str | None:
    form = _text(given, "A form")
    spelt = _SEC_FORM.sub(r"\1-\2\3", form.upper()) if form[:1].isdigit() else form.upper()
    if spelt.removesuffix("/A") in _SEC_FORMS:
        return spelt
    if form and form.lower() not in _OTHER_FORMS:
        known = ", ".join(_SEC_FORMS + _OTHER_FORMS)
        raise InputError(f"{form!r} is not a form that tieout knows: give one of {known}.")
    return form.lower() or None


def _day(given: object) -> date | None:
    if isinstance(given, date):
        day = given.date() if isinstance(given, datetime) else given
    elif text := _text(given, "A period's end that is no date"):
        try:
            day = date.fromisoformat(text)
        except ValueError:
            raise InputError(f"{text!r} is not a date: write a period's end as in 2024-12-31.") from None
    else:
        return None
    if day.year not in YEARS:
        raise InputError(f"No report's period ends on {day}: check the year.")
    return day


def _aliases(old: tuple[str, ...], given: str | Iterable[str]) -> tuple[str, ...]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    names = [_name(each, "An alias") for each in listed]
    aliases = tuple(dict.fromkeys(filter(None, names if None in names else [*old, *names])))
    if len(aliases) > MOST_ALIASES:
        raise InputError(f"A document takes {MOST_ALIASES} aliases at most: withdraw them with an empty one first.")
    return aliases

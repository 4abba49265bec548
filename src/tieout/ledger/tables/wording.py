"""Telling a header's period and unit words from the rest."""

import re
from functools import lru_cache

from tieout.ledger.clues import Piece, find_pieces
from tieout.ledger.numbers import CURRENCY

_SCALE = r"(?:thousands?|millions?|billions?|lakhs?|crores?)"
_MONEY = r"(?:(?:u\.?s\.? |canadian |australian )?dollars|euros?|pounds(?: sterling)?|yen|rupees)"
_UNIT = re.compile(
    rf"\([^()]{{0,80}}\b(?:{_SCALE}|unaudited|audited|in (?:dollars|shares|years|percent\w*))\b[^()]{{0,160}}(?:\)|$)"
    rf"|(?:\b(?:all |dollar )?(?:amounts|dollars|figures) )?(?:\bin )?(?:(?:{CURRENCY}) ?)?(?:in )?\b{_SCALE}\b"
    rf"(?: of (?:{_MONEY}|{CURRENCY}))?(?:,? (?:except|unless) .*)?"
    rf"|(?:\bin )?(?<![a-z])(?:{CURRENCY}) ?(?:['’‘]?000['’]?s?|mm|mn|bn|m|k|b)?(?![a-z])"
    rf"|(?<![\d,.])['’‘]?000['’]?s?\b|\b(?:un)?audited\b|\bin {_MONEY}|^pence$|^cents$",
    re.IGNORECASE,
)
_LEADS_IN = re.compile(
    r"\b(?:(?:as (?:of|at)|at|for|during|in|and|or|the|fiscal|financial|years?|periods?|ended|ending|end|to|of|on)\W*+)++\0"
    r"|\0(?:[\s,]*+\b(?:periods?|ended|ending|to|and|of)\b)++",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:change|chg|variance|var|growth|inc(?:r|rease)?|decr(?:ease)?|vs|versus|better|fav(?:ou?rable)?|yoy|y/y)\b"
    r"(?! in [a-z]{4})",
    re.IGNORECASE,
)
_PERIOD_FILLER = re.compile(
    r"(?:\W|\b(?:as|of|at|for|the|and|fiscal|financial|years?|quarters?|months|periods?|ended|ending|end|fy)\b)*+", re.I
)


@lru_cache(maxsize=8192)
def without_period_and_unit(text: str) -> str:
    for piece in reversed(period_pieces(text)):
        text = f"{text[: piece.start]}\0{text[piece.end :]}"
    text = without_unit(_LEADS_IN.sub(" ", _LEADS_IN.sub("\0", text)).replace("\0", " "))
    return "" if "%" not in text and _PERIOD_FILLER.fullmatch(text) else text


@lru_cache(maxsize=8192)
def without_unit(text: str) -> str:
    text = re.sub(r"\([\s,;]*+\)", " ", _UNIT.sub(" ", text))
    return " ".join(text.replace(" ,", " ").split()).strip(" ,;:-–—/")


def is_only_period(text: str) -> bool:
    return bool(find_pieces(text)) and not without_period_and_unit(text)


def is_only_unit(text: str) -> bool:
    return bool(text) and not without_unit(text) and not re.fullmatch(r"\W*[-–—]\W*", text)


def _is_term(text: str, start: int, end: int) -> bool:
    """Whether a length is an age or a term, as in "Less than 12 months", and not a reporting period."""
    if not text[start:end].lower().endswith(("month", "months", "weeks")):
        return False
    before = re.search(r"(?:than|within|over|under|after|next|up to|\d ?-|\w to|[<>≤≥]) ?$", text[:start], re.I)
    return bool(before or re.match(r" (?:or|and) (?:more|less|greater|longer|over)", text[end:], re.IGNORECASE))


@lru_cache(maxsize=8192)
def period_pieces(text: str) -> tuple[Piece, ...]:
    return tuple(piece for piece in find_pieces(text) if not _is_term(text, piece.start, piece.end))


def is_change(header: str) -> bool:
    return bool(_CHANGE.search(header))

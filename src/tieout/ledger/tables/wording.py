"""Telling a header's period and unit words from the rest."""

import re
from functools import lru_cache

from tieout.ledger.clues import Piece, find_pieces
from tieout.ledger.money import NAME
from tieout.ledger.numbers import CURRENCY

_SCALE = r"(?:thousands?|millions?|billions?|lakhs?|crores?)"
_ASIDE_WORD = rf"(?:{_SCALE}|(?:un)?audited|in (?:{NAME}|shares|years|percent\w*)|notes? \d+|000s?)"
_UNIT = re.compile(
    rf"\([^()]{{0,80}}\b{_ASIDE_WORD}\b[^()]{{0,160}}(?:\)|$)"
    rf"|(?:\b(?:all |dollar )?(?:amounts|dollars|figures) (?:expressed )?)?(?:\bin )?(?:(?:{CURRENCY}) ?)?(?:in )?"
    rf"(?<![\d.] )\b{_SCALE}\b(?: of (?:{NAME}|{CURRENCY}))?(?:,? (?:except|unless) .*)?"
    rf"|(?:^|\bin |\| |(?<=\d{{4}} ))(?:{CURRENCY}) ?1[,.]000$"
    rf"|(?:\bin )?(?<![a-z])(?:{CURRENCY}) ?['’‘]?(?:000['’]?s?|mm|mn|bn|m|k|b)?(?![a-z\d])"
    rf"|(?<![\d,.])['’‘]?000['’]?s?\b|\b(?:un)?audited\b"
    rf"|\b(?:(?:expressed|stated) )?in {NAME}|\b[mkt](?:eur|usd|sek|nok|dkk|chf)\b"
    r"|\bpence$|\bcents$",
    re.IGNORECASE,
)
_MAY_HAVE_UNIT = re.compile(rf"\(|000|llion|usand|audited|\bin |pence|cents|lakh|crore|{CURRENCY}")
_LINK = (
    r"(?:as (?:of|at)|at|for|during|in|and|or|the|fiscal|financial|years?|periods?|ended|ending|end|to|of|on|from"
    r"|vs|versus|(?:as )?compared (?:to|with))"
)
# A period is cut out and its place held by NUL, so that the words which only lead to it or from it can follow it.
_LEADS_IN = re.compile(
    rf"\b(?:{_LINK}\b[^\w\0]*+)++\0|\0(?:[\s,]*+\b(?:periods?|ended|ending|to|through|and|of)\b)++", re.IGNORECASE
)
_PERIOD_FILLER = re.compile(rf"(?:\W|\b(?:{_LINK}|as|quarters?|months|fy)\b)*+", re.IGNORECASE)
_CHANGE = re.compile(
    r"\b(?:change|chg|variance|var|growth|inc(?:r|rease)|decr(?:ease)?|inc(?=\W+dec)|vs|versus|better|fav(?:ou?rable)?"
    r"|yoy|y/y|qoq|q/q)\b(?! in [a-z]{4})",
    re.IGNORECASE,
)
_BEFORE_TERM = re.compile(r"(?:than|within|over|under|after|next|beyond|\d ?-|\w to|[<>≤≥]) ?$", re.IGNORECASE)
_AFTER_TERM = re.compile(r" (?:or|and) (?:more|less|greater|longer|over)| (?:to|-) (?:\d\d?|one) [my]", re.IGNORECASE)


@lru_cache(maxsize=8192)
def period_pieces(text: str) -> tuple[Piece, ...]:
    """The pieces of periods in a text, without ages and terms such as "Less than 12 months"."""
    return tuple(piece for piece in find_pieces(text) if not _is_term(text, piece))


@lru_cache(maxsize=8192)
def without_period_and_unit(text: str) -> str:
    if pieces := period_pieces(text):
        for piece in reversed(pieces):
            text = f"{text[: piece.start]}\0{text[piece.end :]}"
        text = _LEADS_IN.sub(" ", _LEADS_IN.sub("\0", text)).replace("\0", " ")
    text = without_unit(text)
    return "" if "%" not in text and _PERIOD_FILLER.fullmatch(text) else text


@lru_cache(maxsize=8192)
def without_unit(text: str) -> str:
    if _MAY_HAVE_UNIT.search(text.lower()):
        text = re.sub(r"\([\s,;]*+\)", " ", _UNIT.sub(" ", text))
    return " ".join(text.replace(" ,", " ").split()).strip(" ,;:-–—/")


def is_only_period(text: str) -> bool:
    """Also true of a part of one, such as "Year ended"."""
    return bool(period_pieces(text)) and not without_period_and_unit(text)


def is_only_unit(text: str) -> bool:
    return bool(text.strip(" -–—")) and not without_unit(text)


def is_change(header: str) -> bool:
    return bool(_CHANGE.search(header))


def _is_term(text: str, piece: Piece) -> bool:
    if not text[piece.start : piece.end].lower().endswith(("month", "months", "weeks")):
        return False
    return bool(_BEFORE_TERM.search(text, max(0, piece.start - 8), piece.start) or _AFTER_TERM.match(text, piece.end))

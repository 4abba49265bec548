"""What a piece of text looks like. Its meaning is the ledger's business."""

import re
from functools import lru_cache

_CURRENCY = r"(?:[A-Z]{0,3}[$£€¥₹₩])"
_UNIT = r"(?:%|[pxc¢]|bps?|pts?\.?|pp|bn|m|k|million|billion|percent|points?)"
_BLANK = r"(?:[-–—−‒]{1,3}|N/?[AM]|n/?[am]|N\.[AM]\.?|n\.[am]\.?|nil|\*{1,3})"
_NUMBER = r"\.?\d(?:[,.'’ ]?\d){0,24}\.?"

CURRENCY = re.compile(rf"\(?{_CURRENCY}\(?|[(\ufffd]")  # a glyph with no name may be any sign
CLOSER = re.compile(r"\)? ?%\)?|\)|pts?\.?|bps")
AMOUNT = re.compile(
    rf"[-–−+~<>( \ufffd]{{0,3}}{_CURRENCY}?[-–−+( \ufffd]{{0,3}}"
    rf"(?:{_NUMBER}|{_BLANK}) ?\)? ?{_UNIT}? ?\)?[*\ufffd]{{0,3}}"
)
UNREADABLE_FIGURE = re.compile(r"\ufffd[ $£€(]{0,2}\.?\d|\d\ufffd")
YEAR = re.compile(r"(?:19|20)\d\d\*{0,3}")
_HEADER_NUMBER = re.compile(rf"{YEAR.pattern}|\(?{_CURRENCY}? ?000\)?")
_ONE_MARK = r"(?:\((?:\d{1,2}(?:,\d{1,2}){0,3}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,2}|[a-z])(?![\da-z])|[*†‡§#]{1,3})"
MARK = re.compile(rf"(?:{_ONE_MARK},?){{1,5}}")
CLAUSE_NUMBER = re.compile(r"\(\w{1,4}\)|\d{1,2}(?:\.\d{1,2}){0,3}\.?[*†+]{0,2}")
LIST_MARK = re.compile(
    r"[•●◦▪■□○·‣➢►▶✓☐☒☑o§*†‡\ue000-\uf8ff]{1,3}|[-–—]|\((?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]"
)
HEADING_NUMBER = re.compile(r"(?:item|note|part|section) [\dIVX]{1,3}[A-C]?(?:\.\d\d)?[.:]? ?[-–—]?", re.I)
PERIOD = re.compile(
    r"\b(?:ended|ending|as (?:of|at)|(?:19|20)\d\d|quarter|months|weeks|years?|fiscal"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d)",
    re.I,
)
MONTH_END = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?$", re.I)
GRADE_END = re.compile(r"\b(?:level|tier|stage|phase)$", re.I)
DAY = re.compile(r"[123]?\d,?(?: (?:19|20)\d\d)?")
SCALE_NOTE = re.compile(
    r"\b(?:thousands|millions|billions|000s?|unaudited|per share)\b|[$£€] ?[’']?(?:000|m|bn)\b", re.I
)
CONTINUED = re.compile(r"[-–—, ]{0,3}\(?\b(?:continued|cont[’']?d\.?)\)?$", re.I)
LOOSE_END = re.compile(
    r"(?:[,&/(]|\w-|\b(?:and|or|of|to|for|in|on|at|by|from|with|the|a|an|as|before|after|under|per|than|into))$"
)


@lru_cache(maxsize=4096)
def is_amount(text: str) -> bool:
    """A figure or a dash that stands for one, but not a year or a scale such as "£000"."""
    return AMOUNT.fullmatch(text) is not None and _HEADER_NUMBER.fullmatch(text) is None


def is_wordy(text: str) -> bool:
    return text.count(" ") >= 3 and not is_amount(text)


def runs_on(first: str, second: str) -> bool:
    """Whether the words alone show that the second line carries on from the first."""
    word = second.partition(" ")[0]
    if word.lstrip("(").islower() and not LIST_MARK.fullmatch(word):
        return True
    ending = first[-12:]
    return bool(LOOSE_END.search(ending) or (word[:1].isdigit() and MONTH_END.search(ending))) or first.count(
        "("
    ) > first.count(")")


def run_together(first: str, second: str) -> str:
    """Two lines of one text. A hyphen at the break stays, since filings seldom hyphenate and often compound."""
    if first.endswith(("-", "–", "/")) and first[-2:-1].isalnum() and not second.startswith(("and ", "or ", "to ")):
        return first + second
    return f"{first} {second}".strip()

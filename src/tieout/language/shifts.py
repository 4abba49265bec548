"""Words that place one period by another, such as "the year before" or "q/q", and the spellings of period phrases."""

import re
from functools import lru_cache

from tieout.language.periods import find_whens
from tieout.ledger.wordlists import word_list

_NUMBERS = {"a": 1, "another": 1} | {word: number for number, word in enumerate(word_list("small_numbers"))}
COUNT = rf"\d\d?|{'|'.join(word_list('small_numbers')[1:])}"
_MONTH = r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_SPELLINGS = {
    r"\b(?:yr|fy(?=s))(s?)\b": r"year\1",
    r"\b(?:qtr|q(?![ /.-]?[\do/]|$)|quater|quartr)(s?)\b": r"quarter\1",
    r"\bmos\b": "months",
    r"\bb4\b": "before",
    r"\bdecade\b": "10 years",
    r"\br12m?\b": "ltm",
    r"\bf?ytd ?(?=\d)|\bfytd\b|\bso far\b": "ytd ",
    r"\b(?:g?fy|f)?(20\d\d)[ae]\b|\b(?:gfy|f)(20\d\d)\b": r"fy\1\2",
    r"\bfinancial year": "fiscal year",
    r"\b(three|3) quarters(?= (?:of |in )?(?:fy|fiscal|20))": "nine months",
    rf"\b({_MONTH})([a-z]*) (1\d|2[0-6])(?= quarter)": r"\1\2 '\3",  # few quarters end on such a day
    rf"(\d(?:st|nd|rd|th)? (?:{_MONTH})[a-z]*) (\d\d)\b": r"\1 '\2",
}
_NOT_A_COUNT = r"(?![/%]|[.,]\d|-[a-z]| (?:most|fiscal|full|year|quarter|half|month|week|day))"
# Where no period claims them, these are one all the same, as the whole phrase is known to be about time.
_LEFT_OVER = {
    rf"(?<![\d'’/.-])\b([012]\d)\b{_NOT_A_COUNT}": r"20\1",
    rf"(?:(?<=end of )|(?<=end[- ])|(?<=last ))(?:{_MONTH})[a-z]*$": r"\g<0> quarter",
    r"\bhalf\b(?![- ]year)": "the half",
}
_MONTHS_IN = {"year": 12, "fy": 12, "half": 6, "quarter": 3, "q": 3, "month": 1}
_UNIT = rf"(?:fiscal )?(?P<unit>{'|'.join(_MONTHS_IN)})s?"
_MANY = rf"(?P<count>{COUNT}|a|another) (?:more |further )?"
_SHIFTS = [
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        rf"(?:{_MANY})?{_UNIT}[- ](?:right |further )?(?P<way>earlier|before|ago|prior|back|later|after|forward|on$)",
        rf"(?P<way>back|forward) {_MANY}{_UNIT}",
        rf"(?P<way>prior|previous|preceding|last|linked|next|following)[- ]{_UNIT}",
    )
]
_FORWARD = frozenset({"later", "after", "forward", "on", "next", "following"})
_A_QUARTER_BACK = re.compile(r"\bq[/o-]*q\b|\blq\b|sequential|linked|quarter[- ](?:over|on)")
_A_YEAR_BACK = re.compile(r"\by[/o-]*y\b|\b(?:prior|previous|last|preceding|same|pcp|[pl]y)\b|year[- ](?:over|on)")


@lru_cache(1024)
def quarters_back(words: str) -> int | None:
    """How far some words move a period; less than nothing for a later one. None where they name one of their own."""
    text = spelled_out(words)
    if any(when.clue.year or when.clue.month or when.clue.quarter for _, _, when in find_whens(text)):
        return None
    if re.search(rf"\blast (?:{COUNT})\b", text):  # "the last three years" move nothing
        return None
    # In "the same quarter a year earlier", it is the longer step that moves.
    if months := max((_months(each) for pattern in _SHIFTS for each in pattern.finditer(text)), key=abs, default=0):
        return None if months % 3 else months // 3
    return 1 if _A_QUARTER_BACK.search(text) else 4 if _A_YEAR_BACK.search(text) else None


def without_shifts(text: str) -> tuple[str, int]:
    """The rest of a spelled-out phrase, and the quarters by which its shifts move it back."""
    back = 0
    for pattern in _SHIFTS[:2]:
        back += sum(map(_months, pattern.finditer(text))) // 3
        text = pattern.sub(" ", text)
    return text, back


@lru_cache(1024)
def spelled_out(phrase: str) -> str:
    """A phrase that is known to be about time, in small letters and in the spellings that `find_whens` reads."""
    text = " ".join(phrase.lower().split())
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    for pattern, spelling in _LEFT_OVER.items():
        claimed = [range(start, end) for start, end, _ in find_whens(text)]
        for match in reversed([*re.finditer(pattern, text)]):
            if not any(match.start() in each for each in claimed):
                text = text[: match.start()] + match.expand(spelling) + text[match.end() :]
    return text


def count_of(word: str | None) -> int:
    return 1 if word is None else _NUMBERS.get(word) or int(word)


def _months(shift: re.Match[str]) -> int:
    months = count_of(shift.groupdict().get("count")) * _MONTHS_IN[shift["unit"]]
    return -months if shift["way"] in _FORWARD else months

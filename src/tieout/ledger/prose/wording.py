"""What each number of a sentence is: its subject or the noun that it counts, and whether it is a level or a change."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.quantity import currency_of
from tieout.ledger.prose.series import BLANK, HEDGE, Series
from tieout.ledger.wordlists import any_of, word_set

LONGEST_LABEL_WORDS = 22
_MOVE = rf"\b{any_of('rises', 'falls')}\b"
_CHANGE_BEFORE = re.compile(
    rf"({_MOVE})(?: (?:by|of|slightly|significantly|sharply|another|year.over.year))*+(?: {HEDGE})? \(?$"
    rf"|({_MOVE})(?:(?! to | from )[^,;]){{0,90}} by(?: {HEDGE})? $"
    r"|\b(increase|decrease|decline|reduction|growth) (?:in|to) [^,;]{0,90} (?:of|was|were) $",
    re.IGNORECASE,
)
_CHANGE_AFTER = re.compile(
    r"\)?,? (?:(?:net|or|year.over.year|overall|total) )?"
    r"(increase|decrease|decline|reduction|growth|improvement|rise|fall|drop|higher|lower)s?\b",
    re.IGNORECASE,
)
_RESTATES = re.compile(rf",? ?\(?(?:or )?(?:{HEDGE} )?", re.IGNORECASE)
# Where one thing's description ends and another's may begin.
_CLAUSE = re.compile(
    r"[;•]|: | \| |, (?=(?:and|but|which|while|with|including|an?|up|down|or|net of|resulting|reflecting)\b)"
    r"|\b(?:compared|versus|vs\.|offset by|due (?:\w+ly )?to|driven (?:\w+ly )?by|as a result of|of which|whereas)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^\W*(?:\w\) )?(?:(?:as of|at|in|for|during|on|through)\b[^,]{0,40}\x00[^,]{0,20}"
    r"|in addition|additionally|however|as a result|further(?:more)?|accordingly|also), ",
    re.IGNORECASE,
)
_DATE_PHRASE = re.compile(
    r"(?:\b(?:as of|as at|at|in|for|during|on|of|from|to|since|the|end|each|both|and)\s++)*+\x00++", re.IGNORECASE
)
_THE_COMPANY = re.compile(r"^\W*(?:we|the (?:company|group|firm|corporation))\b(?![’'])", re.IGNORECASE)
_WORDS = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Wording:
    label: str
    subject: str = ""  # what the sentence is about, where this number is some other thing
    direction: str = ""  # "increase" or "decrease", where the number is the size of a change


def wordings_of(sentence: Sequence[Series]) -> Iterator[Wording]:
    """One for each series. A series with no words of its own is another figure for the one before it."""
    first = last = Wording("")
    for index, series in enumerate(sentence):
        lead = _lead(series.before, opens=index == 0)
        tail = _tail(series.after, closes=index == len(sentence) - 1, has_lead=bool(lead))
        direction = _direction(series)
        if index and _RESTATES.fullmatch(series.before):
            wording = replace(last, direction=direction or (last.direction if _is_rate(series) else ""))
            wording = replace(wording, label=_join(last.label, tail)) if tail else wording
            if tail and not sentence[index - 1].after.strip(" ,(or") and not last.label:
                first = wording
        elif lead or (tail and not _adds_nothing(series, tail)):
            wording = Wording(_join(lead, tail), first.label, direction)
        else:
            wording = replace(last, direction=direction or _parallel_direction(series, last))
        first = first if first.label else wording
        last = wording
        yield wording


def item_labels(label: str, count: int) -> list[str] | None:
    """The things that "respectively" pairs with the amounts: "sales in Europe and Asia" is two kinds of sales."""
    items = re.split(r",? and |, ", label)
    if len(items) != count:
        return None
    shared = re.match(r".* (?:in|of|for|from|to) ", items[0])
    return [
        items[0],
        *(item if not shared or shared[0].split()[-1] in item.split() else shared[0] + item for item in items[1:]),
    ]


def _is_rate(series: Series) -> bool:
    return series.amounts[0].unit == "percent" or bool(currency_of(series.amounts[0].unit))


def _adds_nothing(series: Series, tail: str) -> bool:
    """In "from 90 stores to 95 stores", or "to $5 on higher volume", the subject is still the one before."""
    return bool(re.search(r"(?i)\b(?:to|from|with|versus) $", series.before)) and (
        len(tail.split()) == 1 or not series.after.startswith((" of ", " in ", " for "))
    )


def _direction(series: Series) -> str:
    match = _CHANGE_AFTER.match(series.after) or _CHANGE_BEFORE.search(series.before[-130:])
    if match is None or series.before.endswith("up to "):
        return ""
    return "decrease" if match[match.lastindex or 0].lower() in word_set("falls") else "increase"


def _parallel_direction(series: Series, last: Wording) -> str:
    """In "rose $5 in 2024 and $3 in 2023" the second is a change too."""
    return last.direction if re.search(r"(?:and|,) $", series.before) else ""


def _lead(before: str, opens: bool) -> str:
    """The subject: the words of the number's own clause that come before it."""
    clauses = _CLAUSE.split(_LEAD_IN.sub("", before) if opens else before)
    if not opens:
        if len(clauses) == 1:
            # These words began as the previous number's: only those after an "and" or a comma are this one's.
            clauses = re.split(r",| and |\(", clauses[0])
        return _tidy(clauses[-1]) if len(clauses) > 1 else ""
    return next(filter(None, map(_tidy, reversed(clauses))), "")


def _tail(after: str, closes: bool, has_lead: bool) -> str:
    """What follows the number in its clause: the noun that it counts, or what it is of or for."""
    text = _CLAUSE.split(re.sub(r"^\)?(?:,? respectively)?(?:,(?= (?:of|in|for|related)\b))?", "", after), 1)[0]
    if not closes:
        text = re.sub(r"(?:,| and )(?:(?!,| and ).)*$", "", text) if _has_next_subject(text, after) else text
    text = (
        re.split(r"[,(]| (?:from|than|over|primarily|mainly|because|as well as|which|that) ", f"{text} ", maxsplit=1)[0]
        if has_lead
        else re.split(r", |\(| (?:primarily|mainly|because) ", text, maxsplit=1)[0]
    )
    return _tidy(_CHANGE_AFTER.sub("", text, 1) if _CHANGE_AFTER.match(text) else text, keep_of=has_lead)


def _has_next_subject(clause: str, after: str) -> bool:
    """The clause runs right up to the next number, so its last words are that number's."""
    return after.endswith(clause)


def _tidy(text: str, keep_of: bool = False) -> str:
    """The words without their dates, and without the verbs and little words at either end."""
    words = _WORDS.findall(_THE_COMPANY.sub("", _DATE_PHRASE.sub(" ", text) if BLANK in text else text))
    telling = [index for index, word in enumerate(words) if _says_something(word)]
    if not telling:
        return ""
    start = 0 if keep_of and words[0] == "of" else telling[0]
    if start and words[start - 1].lower() in ("current", "per"):
        start -= 1
    label = " ".join(words[start : telling[-1] + 1][-LONGEST_LABEL_WORDS:]).strip(" ,.:;")
    return label if label.count("(") == label.count(")") else label.replace("(", "").replace(")", "")


def _says_something(word: str) -> bool:
    bare = word.strip('(),.:;“”"').lower()
    empty = ("fillers", "rises", "falls", "period_words", "hedges")
    return any(map(str.isalpha, bare)) and not any(bare in word_set(name) for name in empty)


def _join(lead: str, tail: str) -> str:
    return lead if tail.lower() in lead.lower() else f"{lead} {tail}".strip()

"""What each number of a sentence is: its subject or the noun that it counts, and whether it is a level or a change."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tieout.core.quantity import currency_of
from tieout.ledger.prose.series import BLANK, HEDGE, Series
from tieout.ledger.wordlists import any_of, word_set

LONGEST_LABEL_WORDS = 22
_MOVE = rf"\b{any_of('rises', 'falls')}\b"
_ANY_MOVE = re.compile(_MOVE, re.IGNORECASE)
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
_RESTATES = re.compile(rf"(?: [a-z ]{{2,16}}\x00++(?=,? or ))?,? ?\(?(?:or )?(?:{HEDGE} )?", re.IGNORECASE)
# Where one thing's description ends and another's may begin.
_CLAUSE = re.compile(
    r"[;•]|: | \| |, (?=(?:and|but|which|while|with|including|an?|up|down|or|net of|resulting|reflecting)\b)"
    r"|\b(?=[cvodaw])"
    r"(?:compare[ds]|while|versus|vs\.|offset by|due (?:\w+ly )?to|driven (?:\w+ly )?by"
    r"|as a result of|of which|whereas)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^\W*(?:\w\) )?(?:(?:as of|at|in|for|during|on|through)\b[^,]{0,40}\x00[^,]{0,20}"
    r"|in addition|additionally|however|as a result|further(?:more)?|accordingly|also), ",
    re.IGNORECASE,
)
# A heading that is run into its paragraph, as in "Our People As of June 30, 2031, we had".
_RUN_IN = re.compile(r"^[^,]*?[\w):.] (?=(?:As of|As at|At|In|During|For) [^,]{0,40}\x00)")
_DATE_PHRASE = re.compile(
    r"(?:\b(?:as of|as at|at|in|for|during|on|of|from|to|since|the|end|each|both|and)\s++)*+\x00++", re.IGNORECASE
)
_THE_COMPANY = re.compile(r"^\W*(?:we|the (?:company|group|firm|corporation))\b(?![’'])", re.IGNORECASE)
_LINKING = re.compile(r"^\)?(?:,? respectively)?(?:,(?= (?:of|in|for|related)\b))?")
_PAIR = re.compile(any_of("pairs"), re.IGNORECASE)
_JOINT = re.compile(r",? and |,|\(")
_PREPOSITION = re.compile(r" (?:for|with|on|at|from|to|into) (?=\w)")
_OF = re.compile(rf"\w of (?:{HEDGE} )?$")
_INTRODUCES = re.compile(
    rf"\b{any_of('introducing_verbs')}\b(?! (?:in|on|as|by|for|from|to|under|within|at|was|were|is|are)\b)"
)
_VERB_AFTER_ASIDE = re.compile(r", .*, (?:is|are|was|were|totall?ed|amounted)\b[^,]*$")
_ANOTHER_FIGURE = re.compile(rf"\b(?:to|from|compared with|versus|vs\.?) (?:{HEDGE} )?$", re.IGNORECASE)
_OF_SOMETHING = re.compile(" (?:of|in|for) ")
_SAME_SUBJECT = re.compile(rf" and {_MOVE}(?: by)?(?: {HEDGE})? $")
_AS_INCURRED = re.compile(r" (?:are|is) (?:\w+ ){1,3}as incurred and ")
_LAST_HEDGE = re.compile(rf"(?:{HEDGE}|\bin (?:an?|the) range of) $", re.IGNORECASE)
# In "900 full-time and 200 part-time employees" the first count borrows the second's noun.
_KIND_ONLY = re.compile(rf"(?: [a-z]+)? [a-z]+[- ]time,? and (?:{HEDGE} )?")
_AFTER_ITS_KIND = re.compile(r"(?: [a-z]+)? [a-z]+[- ]time(?: (?:and|or) [a-z]+)?((?: team)? [a-z]+)")
_ENDS_NOUN = re.compile(r", |\(| (?:primarily|mainly|because) ")
_ENDS_COMPLEMENT = re.compile(
    r"[,(]| (?:from|than|over|primarily|mainly|because|as well as|which|that|if|and (?:is|are|was|were|may|will)) "
)


@dataclass(frozen=True, slots=True)
class Wording:
    label: str
    subject: str = ""  # what the sentence is about, where this number is some other thing
    direction: str = ""  # "increase" or "decrease", where the number is the size of a change


def wordings_of(sentence: Sequence[Series]) -> Iterator[Wording]:
    """One for each series. A series with no words of its own is another figure for the one before it."""
    if not sentence:
        return
    gaps = [_divide(series.after) for series in sentence[:-1]]
    leads = [_opening(sentence[0].before), *(lead for _, lead in gaps)]
    tails = [*(tail for tail, _ in gaps), _CLAUSE.split(_LINKING.sub("", sentence[-1].after), 1)[0]]
    for index, series in enumerate(sentence[1:]):
        is_nameless = not _tidy(leads[index]) and _RESTATES.fullmatch(series.before)  # "$5, or 4%, of loans"
        if (series.is_bracketed_comparative or (is_nameless and not index)) and not _tidy(tails[index]):
            tails[index] = tails[index + 1]
        elif _KIND_ONLY.fullmatch(series.before) and (noun := _AFTER_ITS_KIND.match(series.after)):
            tails[index] = tails[index].rstrip() + noun[1]
    first_clause = _tidy(_CLAUSE.split(_without_lead_in(sentence[0].before), 1)[0])
    subject, last, moved = first_clause, Wording(""), ""
    by_unit: dict[str | None, Wording] = {}
    for index, series in enumerate(sentence):
        lead = _subject(leads[index])
        tail = _paired_list(series) or _complement(tails[index], has_lead=bool(lead))
        move = _ANY_MOVE.search(series.before)
        direction = _direction(series, has_move=bool(move))
        moved = _named_direction(move) or moved
        if index and series.is_bracketed_comparative:
            wording = last
        elif index and _RESTATES.fullmatch(series.before):
            is_rate = series.amounts[0].unit == "percent" and not tail
            inherited = moved if is_rate else last.direction if currency_of(series.amounts[0].unit) else ""
            wording = Wording(_join(last.label, tail), last.subject, direction or inherited)
        elif lead or (tail and not _adds_nothing(series, tail)):
            wording = Wording(_label(series, lead, tail), subject, direction)
            last = Wording(_join(lead, tail), subject, direction)
        else:
            like = by_unit.get(series.amounts[0].unit, last) if _ANOTHER_FIGURE.search(series.before) else last
            last = wording = replace(like, direction=direction or _parallel_direction(series, like))
        by_unit[series.amounts[0].unit] = last
        subject = subject or wording.label
        yield wording


def item_labels(label: str, count: int) -> list[str] | None:
    """The things that a list pairs with its amounts, each with the words that they share.

    "Sales in Europe and Asia" share their start, and "federal and state tax credits" their end.
    """
    *firsts, last = items = re.split(r",? and |, ", _PAIR.sub(lambda pair: pair[0].replace(" ", BLANK), label))
    if len(items) != count or not firsts:
        return None
    if shared := re.match(r".* (in|of|for|from|to) ", items[0]):
        items[1:] = [item if shared[1] in item.split() else shared[0] + item for item in items[1:]]
    elif all(len(item.split()) <= 2 for item in firsts) and len(last.split()) > 2:
        items[:-1] = [f"{item} {last.partition(' ')[2]}" for item in firsts]
    return [item.replace(BLANK, " ") for item in items]


def _label(series: Series, lead: str, tail: str) -> str:
    """A count in the middle of a subject, as in "losses on the five programs", is of its own noun only."""
    is_within = series.amounts[0].unit == "count" and series.before.endswith(" the ")
    return tail if is_within and tail else _join(lead, tail)


def _adds_nothing(series: Series, tail: str) -> bool:
    """In "to $5 on higher volume" and "from 90 stores" the subject is still the one before."""
    if not _ANOTHER_FIGURE.search(series.before):
        return False
    return len(tail.split()) == 1 or bool(_DATE_PHRASE.match(series.after, 1)) or not _OF_SOMETHING.match(series.after)


def _direction(series: Series, has_move: bool) -> str:
    match = _CHANGE_AFTER.match(series.after) or (_CHANGE_BEFORE.search(series.before[-130:]) if has_move else None)
    return "" if series.before.endswith("up to ") else _named_direction(match)


def _named_direction(match: re.Match[str] | None) -> str:
    if match is None:
        return ""
    return "decrease" if match[match.lastindex or 0].lower() in word_set("falls") else "increase"


def _parallel_direction(series: Series, last: Wording) -> str:
    """In "rose $5 in 2024 and $3 in 2023" the second is a change too."""
    return last.direction if re.search(r"(?:and|,) $", series.before) else ""


def _without_lead_in(before: str) -> str:
    return _LEAD_IN.sub("", _RUN_IN.sub("", before) if BLANK in before else before)


def _opening(before: str) -> str:
    """The last clause before a sentence's first number that says something."""
    text = _AS_INCURRED.sub(" ", _without_lead_in(before))
    clauses = [text] if _VERB_AFTER_ASIDE.search(text) and ";" not in text else _CLAUSE.split(text)
    return next(filter(_tidy, reversed(clauses)), "")


def _divide(between: str) -> tuple[str, str]:
    """The words between two numbers: those that finish the first one's phrase, and those that begin the second's."""
    clauses = _CLAUSE.split(_LINKING.sub("", between).removesuffix("("))
    if len(clauses) > 1:
        return clauses[0], "" if _SAME_SUBJECT.search(between) else next(filter(_tidy, reversed(clauses[1:])), "")
    text = clauses[0]
    unpaired = _PAIR.sub(lambda pair: "_" * len(pair[0]), text)
    joints = list(_JOINT.finditer(unpaired)) or (list(_PREPOSITION.finditer(text)) if _OF.search(text) else [])
    return (text[: joints[-1].start()], text[joints[-1].end() :]) if joints else (text, "")


def _subject(lead: str) -> str:
    """In "the sale resulted in a gain of $5" the number is the gain."""
    lead = _LAST_HEDGE.sub("", lead)
    if _VERB_AFTER_ASIDE.search(lead):
        lead = lead.partition(", ")[0]
    return next(filter(None, map(_tidy, reversed(_INTRODUCES.split(lead)))), "")


def _paired_list(series: Series) -> str:
    """In "$5, $4 and $3 went to Mills, Kilns and Ovens, respectively" the commas do not end the phrase."""
    listed, respectively, _ = series.after.partition("respectively")
    return _tidy(listed) if respectively and len(series.amounts) > 2 and BLANK not in listed else ""


def _complement(tail: str, has_lead: bool) -> str:
    """What follows the number in its clause: the noun that it counts, or what it is of or for."""
    text = (_ENDS_COMPLEMENT if has_lead else _ENDS_NOUN).split(f"{tail} ", 1)[0]
    change = _CHANGE_AFTER.match(text)
    return _tidy(text[change.end() :] if change else text, keep_of=has_lead)


@lru_cache(maxsize=256)  # a clause is tidied to see whether it says anything, and again to be used
def _tidy(text: str, keep_of: bool = False) -> str:
    """The words without their dates, and without the verbs and little words at either end."""
    words = _THE_COMPANY.sub("", _DATE_PHRASE.sub(" ", text) if BLANK in text else text).split()
    telling = [
        index for index, word in enumerate(words) if _says_something(word) or (index and word[:2] in ("A", "A,"))
    ]
    if not telling:
        return ""
    start = 0 if keep_of and words[0] == "of" else telling[0]
    if start and words[start - 1].lower() in ("current", "per", "comparable"):
        start -= 1
    end = telling[-1] + 1
    kept = words[start : end + (words[end - 1 : end + 1] == ["past", "due"])]
    if len(kept) > LONGEST_LABEL_WORDS:
        kept = [*kept[: LONGEST_LABEL_WORDS // 2], "…", *kept[-LONGEST_LABEL_WORDS // 2 :]]
    label = " ".join(kept).replace(" ,", ",").strip(" ,.:;•*")
    return label if label.count("(") == label.count(")") else label.replace("(", "").replace(")", "")


@lru_cache(maxsize=8192)
def _says_something(word: str) -> bool:
    bare = word.strip('(),.:;“”"').lower()
    empty = ("fillers", "rises", "falls", "period_words", "hedges")
    return (any(map(str.isalpha, bare)) or bare.endswith("%")) and not any(bare in word_set(name) for name in empty)


def _join(lead: str, tail: str) -> str:
    if lead.endswith(("ed", "sold", "paid")):
        tail = tail.removeprefix("of ")
    return lead if tail.lower() in lead.lower() else f"{lead} {tail}".strip()

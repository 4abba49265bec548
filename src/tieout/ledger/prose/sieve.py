"""Which of a sentence's amounts are figures in their own right."""

import re
from collections.abc import Iterable

from tieout.core.ledger import Sentence
from tieout.ledger.amounts import Amount
from tieout.ledger.prose.series import HEDGE
from tieout.ledger.sentences import CELL_JOINT

_WORD = re.compile(r"[^\W\d]{2,}")
_BOUND = re.compile(r"\b(?:within|next|exceeds?|than|after|beyond|past|last|previous|preceding|following|every) $")
_OF_A_PERIOD = re.compile(r"\b(?:the|same|current|comparable|first) $")  # as in "for the six months"
_PLURAL = re.compile(
    r"(?:,? (?!of |in |to |was |is |has )[\w&’/-]++){0,5}?(?:(?<=s)\b|(?<=s,))"
    rf"|.{{0,40}}?\b(?:people|staff|feet|aircraft|personnel|men|women|children|and (?:{HEDGE} )?\d)"
)
_MEASURE = re.compile(r" (?:[A-Za-z]{1,6}/(?:d|day)|(?i:m*(?:bbl|boe|btu)|[mbt]+cfe?|[kmgt]wh?)|MT|square[- ]foot)\b")
_DEBT = re.compile(r" (?:(?!of |in |on |for |and )[a-z-]++ ){0,4}(?:notes?|debentures|bonds|loan)\b", re.IGNORECASE)
_TERM = re.compile(
    r"\w+-(?:year|day) (?!to )\w|\d+(?:(?: ?[-–] ?| to )\d+)? days (?:or more )?(?:past due|delinquent|overdue)"
)
_MODEL = re.compile(r"he (\d\d[1-9]) (?:program|series|model|family|platform)\b")
_JUST_ONE = re.compile(r"(?:^|\b(?:have|has|had|only|as|(?:operates?|organized) in(?:to)?)\s|\d, )$")


def is_a_figure(sentence: Sentence, amount: Amount) -> bool:
    is_plotted = sentence.kind == "figure" and not (sentence.text.isdigit() and len(sentence.text) > 3)
    stands_alone = not is_plotted and not _has_words_beside(sentence.text, amount)
    return not stands_alone and not _qualifies(sentence.text, amount)


def model_numbers(sentences: Iterable[Sentence]) -> set[str]:
    """The numbers that a document uses as the names of its products, as it does that of "the 640 program"."""
    return set(_MODEL.findall("\n".join(sentence.text for sentence in sentences)))


def describes_a_noun(text: str, amount: Amount) -> bool:
    """As the numbers of "4% notes", "15-year loans" and "loans 30-89 days past due" do."""
    if amount.unit in ("years", "days"):
        return bool(_TERM.match(text, amount.start))
    return amount.unit == "percent" and bool(_DEBT.match(text, amount.end))


def _has_words_beside(text: str, amount: Amount) -> bool:
    """A number alone in its cell is the table's fact, and one alone on its line is a scrap of a chart."""
    before, after = text[: amount.start], text[amount.end :]
    if CELL_JOINT not in text:
        return bool(_WORD.search(before + after))
    own = before.rpartition(CELL_JOINT)[2].rpartition(": ")[2] + after.partition(CELL_JOINT)[0]
    return len(_WORD.findall(own)) > 2


def _qualifies(text: str, amount: Amount) -> bool:
    """The "12" of "payable within 12 months" and the "500" of "the 500 program" are part of another figure's name."""
    reach = max(0, amount.start - 16)
    is_in_words = text[amount.start].isalpha()
    if is_in_words and text.startswith(" month", amount.end) and _OF_A_PERIOD.search(text, reach, amount.start):
        return True
    if amount.unit == "years" or text.startswith(" month", amount.end):
        return bool(_BOUND.search(text, reach, amount.start))
    if amount.unit != "count" or _MEASURE.match(text, amount.end):
        return False
    return not (_JUST_ONE.search(text, reach, amount.start) if amount.value == 1 else _PLURAL.match(text, amount.end))

"""Statements of scale and currency, such as "(in millions, except per share amounts)" and "£'000"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tieout.ledger.money import NAME, currency_named
from tieout.ledger.numbers import CURRENCIES, CURRENCY, SCALES
from tieout.ledger.sentences import split_sentences
from tieout.ledger.wordlists import has_any, one_of

_NAME = NAME.lower()
_WORD = r"thousand|million|billion|trillion|lakh|crore"
# As German, French and Spanish sheets write them.
_FOREIGN_SCALES = {
    **dict.fromkeys(("tsd", "tausend", "milliers", "miles de"), 3),
    **dict.fromkeys(("mio", "millionen", "millones"), 6),
    **dict.fromkeys(("mrd", "milliarden", "milliards", "miles de millones"), 9),
}
_FOREIGN = one_of(_FOREIGN_SCALES)
_SCALE = re.compile(
    rf"(?:\b[ie]n |(?:^|\(|, |(?<=\d{{4}} ))(?=\w+\.? ?(?:{CURRENCY})(?![a-z]))|(?<![a-z])(?:{CURRENCY}) )"
    rf"(?P<foreign>{_FOREIGN})\b|"
    rf"(?:\bin|\(|^|{CURRENCY}|(?<=\d{{4}})|{_NAME}|shares|nearest|,) ?(?<![\d.] )(?<!\d)(?P<word>{_WORD})s?\b"
    rf"(?! of (?!(?:\w+\.? ?){{0,2}}(?:{_NAME}|pounds|shares|units|square|{CURRENCY})))"
    rf"|(?<![a-z])(?:{CURRENCY}) ?['’‘]?(?:in )?(?P<short>mm|mn|mio|mln|mil|bn|m|k|b)\b"
    r"|(?:(?<![\d.,])(?<!\d )|(?<=\d{4} ))(?P<zeros>000(?:,000)?)(?![\d,.])"
    rf"|(?:^|\bin |\| |\(|(?<=\d{{4}} ))(?:{CURRENCY}) ?1[,.](?P<one>000)(?=\)|$)"
    r"|\b(?P<first>[mkt])(?:(?:eur|usd|sek|nok|dkk|chf)\b|(?<!\d .)€)"
    rf"|(?<![\d.] )\b(?P<plural>thousands|millions|billions)\b(?! of)|(?<=\d{{4}} )(?P<late>{_WORD})s?$"
)
_MAY_DECLARE = re.compile(rf"llion|usand|actual am|000|lakh|crore|pence|cents|{_FOREIGN}|{CURRENCY}|{_NAME}")
_SCALE_HINTS = ("housands", "illions", "HOUSANDS", "ILLIONS", "(000", "$000", "£000", "'000", "’000", "nearest")
_CURRENCY = re.compile(rf"(?<![a-z])[mkt]?({CURRENCY})(?:(?<![a-z])|(?=(?:m|bn|k)?\b))(?! ?\.?0?\.?0*[1-9])")
_CURRENCY_NAME = re.compile(rf"(?:\bin\b.{{0,24}}?|s of |s d['’]|s de |\(|^)\b({_NAME})\b")
_PER_SHARE = re.compile(r"per[- ](?:\w+ )?(?:share|unit)s?")
_SHARES = re.compile(r"\b(?:shares?|options|rsus|awards)\b(?![- ](?:based|price|repurchase|capital))")
_MONEY = re.compile(rf"\b{_NAME}|dollar|[$£€¥]")
_COUNTED = re.compile(rf"\b(?!amount|figure|number)([a-z]{{3,}})s (?:are )?in ({_WORD})s\b")
_IN_FULL = re.compile(r"(?:^|\(|amounts )in (?:whole |actual )?(?:u\.?s\.? )?dollars\b(?! and| in)|\(actual amounts")
_MINOR_UNITS = re.compile(r"(?=[pc(])(?:\bpence\b|\bcents\b|\([p¢]\)|(?:(?<=share )|(?<=eps ))\(c\)|(?:^|(?<=\d ))p$)")
_REACH = 70  # how many characters before a scale can say what it is the scale of


class Declared(NamedTuple):
    """Powers of ten, or None where nothing is said."""

    money: int | None = None
    shares: int | None = None
    counts: int | None = None  # only a scale that names neither money nor shares can be that of other things
    currency: str | None = None
    exceptions: str = ""  # the words after "except"
    in_minor_units: bool = False  # amounts per share are in pence or cents
    counted: tuple[tuple[str, int], ...] = ()  # things with a scale of their own, as in "(tons in thousands)"

    def over(self, other: "Declared") -> "Declared":
        """This declaration, with whatever it leaves open taken from a wider one."""
        if self is NOTHING or other is NOTHING:
            return other if self is NOTHING else self
        return Declared(
            other.money if self.money is None else self.money,
            other.shares if self.shares is None else self.shares,
            other.counts if self.counts is None else self.counts,
            self.currency or other.currency,
            self.exceptions or other.exceptions,
            self.in_minor_units or other.in_minor_units,
            self.counted or other.counted,
        )


NOTHING = Declared()


def declared_by(texts: Iterable[str]) -> Declared:
    """What several texts declare together. The first to speak decides."""
    declared = NOTHING
    for text in texts:
        declared = declared.over(declared_in(text))
    return declared


def declarations_in(paragraph: str) -> list[tuple[str, Declared]]:
    """Each sentence that declares a scale, with what it declares."""
    if not has_any(paragraph, _SCALE_HINTS):
        return []
    found = ((sentence, declared_in(sentence)) for _, sentence in split_sentences(paragraph))
    return [(sentence, declared) for sentence, declared in found if declared.money or declared.shares]


@lru_cache(maxsize=8192)
def declared_in(text: str) -> Declared:
    text = text.lower()
    in_minor_units = len(text) < 200 and bool(_MINOR_UNITS.search(text))
    if not in_minor_units and not _MAY_DECLARE.search(text):
        return NOTHING
    scales: dict[str, int] = {}
    start = 0
    for match in _SCALE.finditer(text):
        word = match[match.lastgroup or 0]
        for subject in _subjects(text, match, start):
            scales.setdefault(subject, word.count("0") or _FOREIGN_SCALES.get(word) or SCALES.get(word.rstrip("s"), 3))
        start = match.end()
    clause = re.search(r"(?:except|other than)\b[^.)]*", text)
    exceptions = _PER_SHARE.sub("", clause[0]) if clause and scales else ""
    if _IN_FULL.search(text):
        scales.setdefault("money", 0)
    shares = scales.get("shares", 0 if _SHARES.search(exceptions) else scales.get("counts"))
    counted = tuple((noun, SCALES[word]) for noun, word in _COUNTED.findall(text) if not _MONEY.match(noun))
    declared = Declared(
        scales.get("money"), shares, scales.get("counts"), _currency(text), exceptions, in_minor_units, counted
    )
    return NOTHING if declared == NOTHING else declared


def _subjects(text: str, scale: re.Match[str], start: int) -> tuple[str, ...]:
    """What a scale is declared for. Only the clause that it stands in can say."""
    before = text[max(start, scale.start() - _REACH) : scale.end()]
    of_what = re.match(r" of [^,;)]{0,20}", text[scale.end() :])
    clause = _PER_SHARE.sub("", re.split(r"[;(]|\. ", before)[-1] + (of_what[0] if of_what else ""))
    is_aside = start > 0 or "(" in before or len(text) < _REACH
    if is_aside and _SHARES.search(clause):
        return ("money", "shares") if _MONEY.search(clause) or re.search("amounts and|income", clause) else ("shares",)
    return ("money",) if _MONEY.search(clause) or scale["short"] or scale["first"] else ("money", "counts")


def _currency(text: str) -> str | None:
    sign = _CURRENCY.search(text) if len(text) < 120 else None
    if sign and sign[1] != "$":
        return CURRENCIES[sign[1]]
    name = _CURRENCY_NAME.search(text)
    if (
        name
        and name[1] != "dollars"
        and (len(text) < 20 or re.search(rf"{_WORD}|{_FOREIGN}|expressed|stated|presented|\(in", text))
    ):
        return currency_named(name[1])
    return "$" if sign or (name and name[1] == "dollars" and re.search(_WORD, text)) else None

"""The numbers in running text that are amounts, as against years, dates, references and names."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.quantity import currency_of
from tieout.ledger.clues import find_pieces
from tieout.ledger.money import NAME, SYMBOL, currency_named
from tieout.ledger.numbers import SCALE_WORDS, SCALES
from tieout.ledger.wordlists import any_of, word_list, word_set

_WORD_VALUES = {word: n for n, word in enumerate(word_list("small_numbers"))} | {
    word: 10 * n for n, word in enumerate(word_list("tens"), 2)
}
_NUMBER = re.compile(
    # An alternative that opens with a character, and looks behind only then, is passed over at once elsewhere.
    r"\d(?<!\d\d)(?<!\d[,.]\d)\d*+(?:,\d{3}(?!\d))*+(?:\.\d++)?|\.(?<![\w.]\.)\d++"
    r"|\b(?=[ZzOoTtFfSsEeNn][EeNnWwHhOoIiLl])"
    rf"(?i:{any_of('tens')}(?:[- ]{any_of('small_numbers')})?|{any_of('small_numbers')}|nil)\b"
)
_BEFORE = re.compile(
    rf"(?P<outer>\( ?|(?<![\w%)])[-−–])?(?:(?P<symbol>(?<![A-Za-z]){SYMBOL}|[$£€¥]) ?(?P<inner>\( ?|[-−–])?)?$"
)
_AFTER = re.compile(
    r"(?P<closed> ?\))?"
    rf"(?:[- ]?(?P<scale>(?i:{'|'.join(SCALE_WORDS)}))s?\b"
    r"|(?P<short>(?: ?(?:[mbt]n|MM|mm|mil|B[Nn]|[MB])|[kKmbT]))(?![\w&-]))?"
    r"(?:(?P<percent> ?%|[- ](?i:percent(?:age[- ]points?)?|per cent|pct|ppts?|pts)\b|pp\b)"
    r"|(?P<points>[- ]?(?i:basis[- ]points?|bps?)\b)"
    r"|(?P<pence>p\b| pence\b)|(?P<cents> cents?\b| ?¢)"
    r"|(?P<ratio>[x×](?!\w)| times\b|(?: to |:)1(?:\.00?)?(?![\d,%]|\.\d| [a-z]+ion))"
    rf"|[- ](?P<time>(?:business |calendar )?days?|years?)\b| ?(?P<name>(?i:{NAME})\b|€))?"
)
_PER_SHARE = re.compile(
    r"\)? ?(?:(?:per|a) (?:(?:basic|diluted|common|ordinary|fully|and|class \w|outstanding) )*+share|/ ?share)\b", re.I
)
_OF_A_SHARE = re.compile(
    r"(?:\bper[- ](?:\w+ )?share|\bEPS|par value|(?:exercise|share|stock) price)\b[^$£€%;]{0,70}$", re.IGNORECASE
)
_SPEAKS_PER_SHARE = re.compile(r"\bper[- ](?:\w+ ){0,3}share\b|\bEPS\b", re.IGNORECASE)
_PER_OTHER = re.compile(r"(?:(?:,? and |, | to )\S?[\d.]+)*(?: per |/| an? | each\b| [mb]illion)")
_SHARES = re.compile(r" (?:of (?:its|our|the) )?(?:(?!per |of |a )[\w’'-]++ ){0,3}shares\b", re.IGNORECASE)
_SHARE_COUNT = re.compile(
    r"number of (?:\w+ ){0,3}shares\b[^$%;]{0,120}$|shares (?:of \w+ stock )?outstanding\b[^$%;]*$", re.IGNORECASE
)
_NEXT_WORD = re.compile(r" ([A-Za-z][\w-]*+)")
_LAST_WORD = re.compile(r"([\w.®™]++),? $")
_ATTACHED_BEFORE = re.compile(r"(?:[\w#§/]|[A-Za-z)][-–‑]|\d[-‑:/.]|[§#] )$")
_ATTACHED_AFTER = re.compile(r"[\w*+]|[-‑/:]\w|- (?:or|and|to) |\(\w\)|\.\d|\) ?\d{3}-| [ap]\.m\.")
_PART_OF_A_DATE = re.compile(r"(?: \w+)? (?:periods? )?end(?:ed|ing)\b", re.IGNORECASE)
_AWAITS_AMOUNT = re.compile(r"(?:\b(?:of|and|was|were|to|from)|[\d)],) $")
_MODEL = re.compile(r"[Tt]he \d{3} (?:[a-z]*[a-rt-z]|series)\b")  # "the 500 series", but not "the 500 stores"
_NUMBERED = re.compile(rf"\b{any_of('numbered_things')} (?:\d{{1,3}}(?:,? and |, | through ))*+$", re.IGNORECASE)
# A glyph that could not be read may be a sign or a digit. One that opens the text, before a space, is a bullet.
_UNREAD_BEFORE = re.compile(r"\ufffd$|(?<=.)\ufffd $")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_LISTED = re.compile(r"(?: ?,)? and | ?, ")
_RANGE = re.compile(r" ?[-–—] ?| to | and ")


@dataclass(frozen=True, slots=True)
class Amount:
    """A number in a text. `start` and `end` take in its currency, scale and unit words; `digits` is where it begins."""

    value: Decimal  # in base units; its exponent keeps the precision that is printed
    unit: str | None  # basis points and percentage points are `percent`; pence and cents are the whole currency
    scale: int
    start: int
    end: int
    digits: int


def find_amounts(text: str, currency: str | None = None) -> list[Amount]:
    """Each amount in order. `currency` is the reporting currency, which says what "$" means."""
    read: list[Amount] = []
    for number in _NUMBER.finditer(text):
        if not read or number.start() >= read[-1].end:
            read.append(_read(text, number, currency))
    for index in reversed(range(len(read) - 1)):
        if _RANGE.fullmatch(joint := text[read[index].end : read[index + 1].start]):
            read[index + 1] = _share_currency(joint, read[index], read[index + 1])
            read[index] = _share_ending(text, joint, read[index], read[index + 1])
    amounts = [_with_noun(text, amount) for amount in read if _is_amount(text, amount)]
    if any(_is_in_cents(text, amount) for amount in amounts) and _SPEAKS_PER_SHARE.search(text):
        amounts = [replace(each, unit=f"{each.unit}/share") if _is_in_cents(text, each) else each for each in amounts]
    for index in reversed(range(len(amounts) - 1)):
        amounts[index] = _share_noun(text, amounts[index], amounts[index + 1])
    return amounts


def _read(text: str, number: re.Match[str], currency: str | None) -> Amount:
    before = next(_BEFORE.finditer(text, max(0, number.start() - 9), number.start()))
    after = next(_AFTER.finditer(text, number.end()))
    unit, shift = _unit(before["symbol"], after, currency)
    short = (after["short"] or "").replace("T", "tn")  # only here: over a column, T is a thousand
    scale = SCALES.get((after["scale"] or short).strip().lower(), 0) + shift
    # Brackets round a whole amount are an aside, as in "($5 million)"; round its digits alone they are a minus.
    opened = before["inner"] or before["outer"] or ""
    awaited = before["symbol"] and _AWAITS_AMOUNT.search(text, max(0, before.start() - 8), before.start())
    signed = before["inner"] or after[0].strip(" )") or awaited
    bracketed = opened.startswith("(") and bool(after["closed"]) and bool(signed)
    negative = bracketed or (bool(opened) and not opened.startswith("("))
    start = before.start() if negative or not before["outer"] else before.end("outer")
    end = after.end()
    if after["closed"] and not bracketed:
        end, scale, unit = number.end(), 0, unit if before["symbol"] else None
    if unit and currency_of(unit):
        if per_share := _PER_SHARE.match(text, end):
            unit, end = f"{unit}/share", per_share.end()
        elif scale <= 0 and _value(number[0]) < 1000 and _OF_A_SHARE.search(text, max(0, start - 90), start):
            unit = f"{unit}/share"
    value = _value(number[0]).scaleb(scale)
    return Amount(-value if negative else value, unit, scale, start, end, number.start())


def _is_in_cents(text: str, amount: Amount) -> bool:
    """Whether it is a small sum of money, printed to the cent, that is not said to be for each of something else."""
    is_small = amount.scale <= 0 and int(amount.value.as_tuple().exponent) <= -2 and abs(amount.value) < 1000
    return is_small and amount.unit == (currency_of(amount.unit) or "") and not _PER_OTHER.match(text, amount.end)


def _value(number: str) -> Decimal:
    if number[0].isalpha():
        return Decimal(sum(_WORD_VALUES.get(word, 0) for word in re.split("[- ]", number.lower())))
    return Decimal(number.replace(",", ""))


def _unit(symbol: str | None, after: re.Match[str], currency: str | None) -> tuple[str | None, int]:
    """The unit, and the power of ten that its own word implies."""
    if money := (after["name"] if symbol in (None, "$") else None) or symbol:
        return currency_named(money, currency), 0
    if after["percent"] or after["points"]:
        return "percent", -2 if after["points"] else 0
    if after["pence"] or after["cents"]:
        return "GBP" if after["pence"] else "EUR" if currency == "EUR" else currency_named("$", currency), -2
    if after["time"]:
        return "days" if "day" in after["time"] else "years", 0
    return "ratio" if after["ratio"] else None, 0


def _share_currency(joint: str, first: Amount, second: Amount) -> Amount:
    """In "$5-7 million" the second number borrows the first's currency."""
    is_open = currency_of(first.unit) and not first.scale and second.scale and not second.unit
    is_range = joint != " and " and first.value < second.value.scaleb(-second.scale)
    return replace(second, unit=first.unit) if is_open and is_range else second


def _share_ending(text: str, joint: str, first: Amount, second: Amount) -> Amount:
    """In "$5 to $7 million" and "between 3 and 5 percent" the first number borrows the second's words."""
    if second.unit == f"{first.unit}/share" and not first.scale and abs(first.value) < 1000:
        return replace(first, unit=second.unit)
    if first.scale or _is_year(text, first) or first.unit not in (None, second.unit):
        return first
    if joint == " and " and first.unit and not text.endswith("between ", 0, first.start) and first.value % 1 == 0:
        return first
    value = first.value.scaleb(second.scale)
    comparable = second.value / 20 <= value <= second.value * 20 or not second.scale
    return replace(first, value=value, unit=second.unit, scale=second.scale) if comparable else first


def _share_noun(text: str, first: Amount, second: Amount) -> Amount:
    """In "900 and 850 employees" both count employees, and in "$1.10 and $1.05 per share" both are per share."""
    if not _LISTED.fullmatch(text, first.end, second.start):
        return first
    counted = first.unit is None and not currency_of(second.unit)
    per_share = second.unit == f"{first.unit}/share" and not first.scale
    return replace(first, unit=second.unit) if counted or per_share else first


def _is_year(text: str, amount: Amount) -> bool:
    return bool(_YEAR.fullmatch(text, amount.start, amount.end))


def _is_amount(text: str, amount: Amount) -> bool:
    if "\ufffd" in text and _touches_unread(text, amount):
        return False
    if currency_of(amount.unit) or amount.unit == "percent":
        return True
    ranged = bool(amount.unit) and text[max(0, amount.start - 2) : amount.start].rstrip("-–").isdigit()
    if _ATTACHED_BEFORE.search(text, max(0, amount.start - 2), amount.start) and not ranged:
        return False
    if _PART_OF_A_DATE.match(text, amount.end) or text[amount.digits - 1 : amount.digits] in ("'", "’"):
        return False
    if amount.scale or amount.unit:
        # "3M" and "10K" are names far more often than counts.
        return bool(amount.unit) or not re.fullmatch(r"\d+[A-Za-z]", text[amount.start : amount.end])
    return _is_bare_amount(text, amount)


def _touches_unread(text: str, amount: Amount) -> bool:
    before = any(_UNREAD_BEFORE.search(text, max(0, at - 2), at) for at in (amount.start, amount.digits))
    return before or text.startswith("\ufffd", amount.end)


def _is_bare_amount(text: str, amount: Amount) -> bool:
    printed = text[amount.start : amount.end]
    if (
        _is_year(text, amount)
        or _ATTACHED_AFTER.match(text, amount.end)
        or _MODEL.match(text, max(0, amount.start - 4))
        or re.match(r"0\d", printed)
    ):
        return False
    if "," in printed:
        return True
    if _in_date(text, amount) or _NUMBERED.search(text, max(0, amount.start - 32), amount.start):
        return False
    previous = _LAST_WORD.search(text, max(0, amount.start - 20), amount.start)
    word = previous[1] if previous and "," not in previous[0] else ""
    if printed[0].isalpha():
        counts = printed.lower() == "nil" or _counted_noun(text, amount.end)
        return bool(counts) and word.lower() not in ("first", "fiscal", "no", "any")
    listed = len(printed) <= 2 and (text[amount.end : amount.end + 1] == ")" or amount.start == 0)
    if listed and not _counted_noun(text, amount.end):
        return False
    named = not word.islower() and word[:1].isalpha() and word.lower() not in word_set("phrase_ends")
    return not (named and previous and previous.start() > 0) or word.lower() in word_set("hedges")


def _in_date(text: str, amount: Amount) -> bool:
    return any(
        piece.start <= amount.digits < piece.end and (piece.clues[0].quarter or not piece.clues[0].has_length)
        for piece in find_pieces(text)
    )


def _counted_noun(text: str, end: int) -> str | None:
    word = _NEXT_WORD.match(text, end)
    return word[1] if word and word[1].lower() not in word_set("phrase_ends") else None


def _with_noun(text: str, amount: Amount) -> Amount:
    """A number with no unit of its own counts the noun after it."""
    if amount.unit:
        return amount
    noun = _counted_noun(text, amount.end)
    if _SHARES.match(text, amount.end) or (
        not noun and _SHARE_COUNT.search(text, max(0, amount.start - 160), amount.start)
    ):
        return replace(amount, unit="shares")
    return replace(amount, unit="count") if noun else amount

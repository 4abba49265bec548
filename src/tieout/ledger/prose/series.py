"""A sentence cut into series of amounts, each with the words before and after it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.ledger.amounts import Amount
from tieout.ledger.periods import Mention
from tieout.ledger.wordlists import any_of

HEDGE = rf"\b{any_of('hedges')}(?!\w)"
_LISTED = re.compile(rf"\)?(?: ?,)? (?:and )?(?:{HEDGE} )?\(?|, ?", re.IGNORECASE)
_NONE_OF = re.compile(
    r"\b(?:had|has|have|were|was|are|is|recorded|recognized|made|paid|incurred|with) (no)"
    r"(?= (?:[\w-]++ ){0,3}(?:borrowings|amounts? (?:\w+ )?outstanding|debt|impairments?|charges|commercial paper"
    r"|balances? outstanding|outstanding balances?|repurchases|dividends|contributions|letters of credit)\b)"
    r"(?! (?:material|significant|other|longer))"
    r"|\b(no) (?:borrowings|amounts?|commercial paper) (?:was|were) outstanding",
    re.IGNORECASE,
)
_COMPARATIVE_BRACKET = re.compile(r"\((?:\x00++ ?[:,–-]?|(?:previous|prior|last)[- ][a-z ]{4,20}:) ?$")
# Between two figures for one period: "$5 million, or 3% of sales, in 2024", "$5 million and $0.40 in 2024".
_TOGETHER = re.compile(rf"(?: (?!and |or )[a-z-]++){{0,4}}(?:,? or |, | ?\()(?:{HEDGE} )?| and ", re.IGNORECASE)
BLANK = "\x00"  # stands for each character of a period's words, so that offsets hold


@dataclass(frozen=True, slots=True)
class Series:
    """Amounts that are listed together and share their words, as in "$5, $4 and $3". Most have just one."""

    amounts: tuple[Amount, ...]
    # The text back to the previous series and on to the next, with its periods blanked.
    before: str
    after: str

    @property
    def start(self) -> int:
        return self.amounts[0].start

    @property
    def end(self) -> int:
        return self.amounts[-1].end

    @property
    def goes_with_last(self) -> bool:
        """Whether it only adds to the series before it, so that words which date it date both."""
        is_dated_apart = "(" in self.before and BLANK in self.after.partition(")")[0]
        return bool(_TOGETHER.fullmatch(self.before)) and not is_dated_apart

    @property
    def is_bracketed_comparative(self) -> bool:
        """As in "£5m (2023: £4m)"."""
        return bool(_COMPARATIVE_BRACKET.search(self.before))


def stated_zeros(text: str, currency: str | None) -> list[Amount]:
    """The "no" of "we had no borrowings outstanding", which is an amount too."""
    if " no " not in text and not text.startswith("No "):
        return []
    spans = (match.span(match.lastindex or 0) for match in _NONE_OF.finditer(text))
    return [Amount(Decimal(0), currency, 0, start, end, start) for start, end in spans]


def series_of(text: str, amounts: Sequence[Amount], mentions: Sequence[Mention]) -> list[Series]:
    for mention in mentions:
        text = text[: mention.start] + BLANK * (mention.end - mention.start) + text[mention.end :]
    groups: list[list[Amount]] = []
    for amount in amounts:
        if groups and _continues(text, groups[-1][-1], amount):
            groups[-1].append(amount)
        else:
            groups.append([amount])
    ends = [0, *(group[-1].end for group in groups)]
    starts = [*(group[0].start for group in groups[1:]), len(text)]
    return [
        Series(tuple(group), text[previous : group[0].start], text[group[-1].end : following])
        for group, previous, following in zip(groups, ends, starts, strict=False)
    ]


def _continues(text: str, last: Amount, amount: Amount) -> bool:
    alike = last.unit == amount.unit or None in (last.unit, amount.unit) or amount.unit == f"{last.unit}/share"
    if amount.unit == f"{last.unit}/share" and text.endswith("(", 0, amount.start):
        return False  # the same amount again, for each share
    return alike and bool(_LISTED.fullmatch(text, last.end, max(last.end, amount.start)))

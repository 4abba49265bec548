"""The currency that a document reports in."""

import re
from collections import Counter

from tieout.core.quantity import currency_of
from tieout.ledger.money import NAME, SYMBOL, currency_named, is_dollar
from tieout.ledger.profile.source import Source
from tieout.ledger.wordlists import has_any

_PRINTED = re.compile(rf"(?![a-z\s\d])(?<![A-Za-z])({SYMBOL})(?=\s?[\d(]|['’]?000|m\b| [mb]illion| thousand)")
_DECLARED = re.compile(
    r"(?:(?:expressed|presented|stated|reported|amounts are|\(|\bamounts) ?in (?:\w+ of )?"
    r"|(?:reporting|presentation) currency (?:of the \w+ )?is (?:the )?|(?:thousands|millions|billions) of )"
    rf"({NAME})\b",
    re.IGNORECASE,
)
_HINTS = ("ted in ", "ssed in ", "(in ", "( in ", "amounts ", "currency ", "sands of ", "lions of ")


def reporting_currency(source: Source) -> str | None:
    """The commonest in its tags; else the commonest symbol, with the document's word on which dollar "$" is."""
    cells = (cell for block in source.document.blocks for row in block.rows for cell in row)
    tagged = Counter(code for cell in cells for tag in cell.tags if (code := currency_of(tag.unit)))
    if tagged:
        return tagged.most_common(1)[0][0]
    printed = Counter(_PRINTED.findall(source.text)).most_common(1)
    if printed and printed[0][0] != "$" and printed[0][1] >= 20:
        return currency_named(printed[0][0])
    likely = "\n".join(line for line in source.lines if len(line) > 5 and has_any(line.lower(), _HINTS))
    names = (name for name in _DECLARED.findall(likely) if name.lower() != "dollars")
    declared = [code for code, _ in Counter(map(currency_named, names)).most_common()]
    if printed and printed[0][0] == "$":
        return next((code for code in declared[:1] if is_dollar(code) or printed[0][1] < 3), "USD")
    return next(iter(declared), currency_named(printed[0][0]) if printed else None)

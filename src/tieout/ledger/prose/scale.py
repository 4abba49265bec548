"""Notes that are headed "dollars in millions" write "$1,234" in their sentences too."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.document import Block, Document
from tieout.core.ledger import Fact
from tieout.core.quantity import currency_of
from tieout.ledger.amounts import Amount
from tieout.ledger.tables.declarations import declared_by, declared_in

_MONEY = re.compile(r"[$£€] ?\d[\d,.]*+( [mb]illion| thousand| per )?")
_LEAVES_NOTES = re.compile(r"(?i)item \d|part i|report of independent|signatures")
_UNIT_PRICE = re.compile(r" (?:per|each|an?|par)\b")
LONGEST_DECLARATION = 200
FEWEST_UNSCALED = 5
MOST_SHARES = 2 * 10**11


class Scales(NamedTuple):
    """The powers of ten of amounts that have no scale word."""

    money: int = 0
    shares: int = 0


def declared_scales(document: Document) -> list[int]:
    """For each block, the power of ten of its amounts of money that have no scale word."""
    blocks = document.blocks
    scales = [0] * len(blocks)
    start = 0
    while start < len(blocks):
        scale = _declared_for_text(blocks[start : start + 3])
        if not scale:
            start += 1
            continue
        ends = (
            n
            for n in range(start + 1, len(blocks))
            if blocks[n].kind == "heading" and _LEAVES_NOTES.match(blocks[n].text)
        )
        end = next(ends, len(blocks))
        endings = [ending for block in blocks[start:end] for ending in _MONEY.findall(block.text)]
        # A heading that the sentences ignore was meant for the tables only.
        if endings.count("") >= max(FEWEST_UNSCALED, 0.6 * len(endings)):
            scales[start:end] = [scale] * (end - start)
        start = end
    return scales


def _declared_for_text(blocks: Sequence[Block]) -> int | None:
    """The scale that the first block declares, unless that is for a table just below it."""
    text = blocks[0].text
    if len(text) > LONGEST_DECLARATION or text.endswith(":") or any(block.rows for block in blocks):
        return None
    return declared_in(text).money


def table_scales(blocks: Sequence[Block], row: Sequence[Fact]) -> Scales:
    """For the label of a row, where `blocks` end with its table."""
    corner = (cell.text for cells in blocks[-1].rows[:3] for cell in cells)
    declared = declared_by((*corner, *(block.text for block in reversed(blocks))))
    money = next((fact.scale for fact in row if _is_money(fact.unit)), declared.money)
    return Scales(money or 0, declared.shares or 0)


def rescaled(text: str, amount: Amount, scales: Scales) -> Amount:
    """Prices keep their face value: they have cents, or are per something. So do counts that are plainly in full."""
    is_price = int(amount.value.as_tuple().exponent) < -1 or _UNIT_PRICE.match(text, amount.end)
    if amount.unit == "shares" and amount.value.scaleb(scales.shares) < MOST_SHARES:
        scale = scales.shares
    else:
        scale = scales.money if _is_money(amount.unit) and not is_price else 0
    return amount if amount.scale or not scale else replace(amount, value=amount.value.scaleb(scale), scale=scale)


def _is_money(unit: str | None) -> bool:
    return unit is not None and unit == currency_of(unit)

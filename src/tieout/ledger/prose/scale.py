"""Notes that are headed "dollars in millions" write "$1,234" in their sentences too."""

import re
from dataclasses import replace

from tieout.core.document import Document
from tieout.core.quantity import currency_of
from tieout.ledger.amounts import Amount

_DECLARATION = re.compile(
    r"\((?:all )?(?:dollars?|amounts?|dollar amounts|\$)? ?(?:are )?(?:expressed )?in (thousands|millions)[^()]{0,120}\)$",
    re.IGNORECASE,
)
_MONEY = re.compile(r"[$£€] ?\d[\d,.]*+( [mb]illion| thousand| per )?")
_LEAVES_NOTES = re.compile(r"(?i)item \d|part i|report of independent|signatures")
_UNIT_PRICE = re.compile(r" (?:per|each|an?|par)\b")
FEWEST_UNSCALED = 5


def declared_scales(document: Document) -> list[int]:
    """For each block, the power of ten of its amounts of money that have no scale word."""
    blocks = document.blocks
    scales = [0] * len(blocks)
    start = 0
    while start < len(blocks):
        declared = len(blocks[start].text) < 250 and _DECLARATION.search(blocks[start].text)
        if not declared or any(block.rows for block in blocks[start + 1 : start + 3]):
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
            scales[start:end] = [3 if declared[1].lower() == "thousands" else 6] * (end - start)
        start = end
    return scales


def rescaled(text: str, amount: Amount, scale: int) -> Amount:
    """Prices keep their face value: they have cents, or are per something."""
    price = amount.value.as_tuple().exponent == -2 or _UNIT_PRICE.match(text, amount.end)
    if not scale or amount.scale or price or amount.unit is None or amount.unit != currency_of(amount.unit):
        return amount
    return replace(amount, value=amount.value.scaleb(scale), scale=scale)

"""Which way is more. A larger loss is a lower profit, and a larger fall is a lower change."""

import re

from tieout.language.query import Query
from tieout.resolve.figures import Figure

_LOSS = re.compile(r"\b(?:los(?:s|ses|t|e|ing)|deficit|burn(?:ed|t)?|in the red|unprofitable|outflows?)\b", re.I)
_GAIN = re.compile(
    r"\b(?:income(?! tax)|earnings|profit|gains?|surplus|results?|ebit\w*|eps|margin|cash (?:flow|provided|from))", re.I
)


def speaks_of_profit(words: str) -> bool:
    return bool(_LOSS.search(words) or re.search(r"profit|\b(?:ma[dk]e|earn\w*) money|in the black", words, re.I))


def may_be_either_way(title: str) -> bool:
    """Whether a minus sign on such a figure means something, and is not just how costs are printed."""
    return bool(_GAIN.search(title) or _LOSS.search(title) or re.search(r"\bnet\b(?! of)|change|growth", title, re.I))


def is_the_loss_side(node: Query, figure: Figure) -> bool:
    """Whether the asker's words name the loss, while the figure is one that is negative for a loss."""
    said = " ".join(leaf.words() for leaf in node.leaves[:1])
    if node.name not in ("x", "change", "up", "down", "total", "mean") or not _LOSS.search(said) or _GAIN.search(said):
        return False
    level = (figure.level or figure).unsigned()
    amount = level.quantity
    return bool(_GAIN.search(level.measure.title)) or (amount is not None and amount.value < 0)

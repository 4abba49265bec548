"""A stretch of a draft as the parser is shown it: in braces, after what a reader would still have in mind."""

from collections.abc import Sequence

from tieout.language.text import TURN
from tieout.ledger.amounts import find_amounts

HEADING_WORDS, EARLIER_WORDS = 14, 32
_UNMARKED = str.maketrans("{}|", "   ")


def context_of(headings: Sequence[str], earlier: Sequence[str]) -> list[str]:
    """The headings in force, outermost first, and the first and the last of the paragraph's `earlier` sentences."""
    turns = [_gist(each, HEADING_WORDS) for each in _ends(headings)]
    return list(filter(None, turns + [_gist(each, EARLIER_WORDS) for each in _ends(earlier)]))


def marked(context: Sequence[str], sentence: str, start: int, end: int) -> str:
    """A marked figure is parsed to what it claims, and a sentence that is marked whole to its claims in words."""
    before, inside, after = (
        each.translate(_UNMARKED) for each in (sentence[:start], sentence[start:end], sentence[end:])
    )
    return TURN.join([*context, f"{before}{{{inside}}}{after}"])


def _ends(texts: Sequence[str]) -> Sequence[str]:
    return texts if len(texts) < 3 else (texts[0], texts[-1])


def _gist(text: str, most: int) -> str:
    """Amounts are many pieces long, and say nothing of later ones."""
    for amount in reversed(find_amounts(text)):
        if amount.unit or amount.scale:
            text = f"{text[: amount.start]}#{text[amount.end :]}"
    return " ".join(text.translate(_UNMARKED).split()[:most])

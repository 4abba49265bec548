"""Whether a figure of the right size is given as a rise for a fall or a loss for a profit, or the reverse."""

import re

from tieout.resolve.signs import is_the_loss_side, may_be_either_way
from tieout.verify.mentions import Mention
from tieout.verify.readings import Outcome
from tieout.verify.wording import pattern

_LOSS = pattern("loss")
_PROFIT = re.compile(r"income|earnings|profit|margin|ebit|\beps\b|cash flow|result|deficit", re.I)
_PLAIN_LOSS = re.compile(r"\b(?:loss|lost|negative|deficit|benefit|outflow)\b", re.I)
_EITHER = re.compile(r"\((?:loss|benefit)\)|from a", re.I)
_IS_SIGNED = re.compile(r"tax|cash flow")
_ONLY_A_LOSS = re.compile(r"(?!.*(?:income|earnings|profit|gain)).*(?:loss|deficit|used)", re.I)


def is_opposed(mention: Mention, direction: int, outcome: Outcome) -> bool:
    """A cost may be printed with either sign, so only a line, a metric or a profit has one to get wrong."""
    resolved, value, figure = outcome.resolved, outcome.truth.value, mention.figure
    node = next((each for each in mention.query.walk() if each.name in ("x", "change")), mention.query)
    if outcome.is_move:
        return value * direction * (-1 if is_the_loss_side(node, resolved) else 1) < 0
    if value < 0 < direction and outcome.truth.unit == "percent":  # a part of a move, as in "price added 2 points"
        return True
    title, is_a_metric = resolved.measure.title, bool(resolved.measure.name and not resolved.line)
    has_a_sign = (resolved.line or is_a_metric or _PROFIT.search(title)) and resolved.unsigned() is resolved
    if figure is None or mention.is_move or not has_a_sign:
        return False
    if value < 0:
        return figure.value > 0 and not _LOSS.search(f"{mention.sentence} {node.words()}")
    before, after = mention.statement.before(figure), mention.statement.after(figure).partition(",")[0]
    beside = " ".join((*before.split()[-5:], *after.split()[:2]))
    is_an_outflow = "cash flow" in title and _LOSS.search(before[-16:])
    is_a_loss = figure.value < 0 or is_an_outflow or (_PLAIN_LOSS.search(beside) and not _EITHER.search(beside))
    may_be_a_loss = is_a_metric or may_be_either_way(title) or _IS_SIGNED.search(title)
    return bool(is_a_loss and may_be_a_loss and not _ONLY_A_LOSS.match(title))

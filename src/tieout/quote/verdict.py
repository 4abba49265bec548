"""Whether a sentence says yes or no to a question."""

import re
from typing import Literal

from tieout.models.words import terms
from tieout.quote.request import Request
from tieout.quote.wording import PATTERNS, direction_of, says

NEAR = 10  # terms
_CLAUSE_END = re.compile(
    r";|, (?:but|however|although|which|while|and|there|we|the)\b|\b(?:although|because|if|unless)\b"
)
_ALTERNATIVES = re.compile(r"\bor (?!more|less|not|higher|lower|greater)", re.I)


def verdict(request: Request, sentence: str) -> Literal["yes", "no"] | None:
    """None unless it is a yes-or-no question that takes no arithmetic, and any change that it asks about is told."""
    if request.form != "yes_no" or _ALTERNATIVES.search(request.text) or says("comparison", request.text):
        return None
    clause = _clause(request, sentence)
    direction = direction_of(clause)
    if request.direction and not direction:
        return None
    # "Isn't it listed?" asks the same as "Is it listed?", unlike "Is it not listed?".
    asks_negative = says("negation", request.text.partition(" ")[2])
    flips = _denies(request, clause) + asks_negative + (request.direction * direction < 0)
    return "no" if flips % 2 else "yes"


def denies(request: Request, sentence: str) -> bool:
    return _denies(request, _clause(request, sentence))


def _clause(request: Request, sentence: str) -> str:
    """The one that has most of the question. Of two that have as much, a denial says more than a mention."""
    return max(
        _CLAUSE_END.split(sentence),
        key=lambda clause: (len(request.terms.intersection(terms(clause))), _denies(request, clause)),
    )


def _denies(request: Request, clause: str) -> bool:
    """Whether a negation stands close to something asked."""
    return any(
        request.terms.intersection(terms(clause[: found.start()])[-NEAR // 2 :] + terms(clause[found.start() :])[:NEAR])
        for found in PATTERNS["negation"].finditer(clause)
    )

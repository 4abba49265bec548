"""Whether a sentence says yes or no to a question."""

import re
from typing import Literal

from tieout.models.words import terms
from tieout.plan.quotes.request import Request
from tieout.plan.quotes.wording import direction_of, says

_CLAUSE_END = re.compile(
    r";|, (?:but|however|although|which|while|and|there|we|the)\b|\b(?:although|because|if|unless)\b"
)
_ALTERNATIVES = re.compile(r"\bor (?!more|less|not|higher|lower|greater)", re.I)


def verdict(request: Request, sentence: str) -> Literal["yes", "no"] | None:
    """None where it is no yes-or-no question, or takes arithmetic, or asks which way a thing went and that is unsaid."""
    if request.form != "yes_no" or _ALTERNATIVES.search(request.text) or says("comparison", request.text):
        return None
    clause = max(_CLAUSE_END.split(sentence), key=lambda clause: len(request.terms.intersection(terms(clause))))
    direction = direction_of(clause)
    if request.direction and not direction:
        return None
    denied = says("negation", clause) != (says("negation", request.text) and not says("negation", request.text[:8]))
    return "no" if denied != (request.direction * direction < 0) else "yes"

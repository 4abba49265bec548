"""Whether a sentence says yes or no to a question."""

import re
from typing import Literal

from tieout.models.words import terms
from tieout.quote.request import Request
from tieout.quote.wording import PATTERNS, direction_of, says

BEFORE, AFTER = 4, 10  # how many terms away from a negation what it denies may stand
_CLAUSE_END = re.compile(
    r";|, (?:but|however|although|which|while|and|there|we|the)\b|\b(?:although|because|if|unless|but)\b"
    r"| and (?=(?:we |it )?(?:do|does|did|ha[sd]|have|is|are|was|were|will) no|no )"
)
_ALTERNATIVES = re.compile(r"\bor (?!more|less|not|higher|lower|greater)", re.I)


def verdict(request: Request, sentence: str) -> Literal["yes", "no"] | None:
    """None unless it is a yes-or-no question that takes no arithmetic, any change that it asks about is told, and the
    clauses that bear on it agree.
    """
    if request.kind != "whether" or says("comparison", request.text) or _offers_a_choice(request):
        return None
    clause = clause_of(request, sentence)
    direction, denies = direction_of(clause), _denies(request, clause)
    if (request.direction and (denies or not direction)) or says("ending", request.text) > says("ending", clause):
        return None
    shared = len(request.terms.intersection(terms(clause)))
    rivals = (
        each for each in _CLAUSE_END.split(sentence) if 2 * len(request.terms.intersection(terms(each))) >= shared
    )
    if not denies and any(_denies(request, each) for each in rivals):
        return None
    # "Isn't it listed?" asks the same as "Is it listed?", unlike "Is it not listed?".
    asks_negative = says("negation", request.text.rpartition(", ")[2].partition(" ")[2])
    return "no" if (denies + asks_negative + (request.direction * direction < 0)) % 2 else "yes"


def clause_of(request: Request, sentence: str) -> str:
    """The one that has most of the question. Of two that have as much, a denial says more than a mention."""
    return max(
        _CLAUSE_END.split(sentence),
        key=lambda clause: (len(request.terms.intersection(terms(clause))), _is_near(request, clause, "negation")),
    )


def _offers_a_choice(request: Request) -> bool:
    """As in "Does it own or lease them?", where the query has both."""
    sides = _ALTERNATIVES.split(request.text)
    return len(sides) > 1 and all(request.terms.intersection(terms(side)) for side in sides)


def _denies(request: Request, clause: str) -> bool:
    is_ended = _is_near(request, clause, "ending") and not says("ending", request.text)
    return is_ended or _is_near(request, clause, "negation")


def _is_near(request: Request, clause: str, kind: str) -> bool:
    """Whether a word of that kind stands close to something asked."""
    return any(
        request.terms.intersection(terms(clause[: found.start()])[-BEFORE:] + terms(clause[found.start() :])[:AFTER])
        for found in PATTERNS[kind].finditer(clause)
    )

"""How a question sets a figure against an amount: "above 2", "no more than $5 million", "10% or more"."""

import re

from tieout.plan.question import Question

_BEFORE = {
    ">=": r"at least|no less than|not less than|not below|not under|hit|reach(?:ed)?",
    "<=": r"at most|no more than|not more than|not above|not over|within",
    ">": r"above|over|exceed(?:s|ed|ing)?|top(?:s|ped)?|beat|pass(?:ed)?|clear(?:ed)?|cross(?:ed)?|north of|"
    r"(?:more|greater|higher|bigger|larger|faster) than",
    "<": r"below|under|short of|south of|(?:less|lower|fewer|smaller|slower) than",
}
_PATTERNS = {
    sign: re.compile(rf"\b(?:{words})(?: (?:about|roughly|around|the|a))?$") for sign, words in _BEFORE.items()
}
_AFTER = {"or more": ">=", "or higher": ">=", "or less": "<=", "or lower": "<="}
_FALLING = (
    "fall fell fallen drop dropped decline declined decrease decreased shrink shrank down falling declining".split()
)
_RISING = (
    "grow grew grown growth rise rose risen increase increased jump jumped climb climbed up growing rising".split()
)


def limit_of(question: Question) -> tuple[int, str, str] | None:
    """Its one limit: the amount's place, the relation and the digits. None where the words leave that open."""
    if len(question.limits) != 1:
        return None
    [(place, amount)] = question.limits.items()
    before = question.words(range(place)).lower()
    after = question.words(range(len(question.tokens))[place + 1 : place + 3]).lower()
    relation = _AFTER.get(after) or next((sign for sign, words in _PATTERNS.items() if words.search(before)), None)
    return (place, relation, f"{amount.value:f}") if relation else None


def shares_tested(question: Question) -> list[int]:
    """The places of the limits that are a share of something, as in "Was Europe more than 30% of sales?"."""
    rates = (place for place, amount in question.limits.items() if amount.unit == "percent")
    return [place for place in rates if question.is_yes_or_no and question.word_at(place + 1) == "of"]


def move_of(question: Question) -> str | None:
    """Where the limit is on a move, as in "fell by more than 10%": its size, from `{0}` now and `{1}` before."""
    is_rate = any(amount.unit == "percent" for amount in question.limits.values()) and not question.says("points")
    size = "growth({0}, {1})" if is_rate and not re.search(r"points|margin|\brate\b", question.text) else "({0} - {1})"
    # In "fell below 2" the limit is on the level that it fell to.
    is_arrival = question.says("below", "above") and not question.says("by", "growth")
    if is_arrival or not question.says(*_FALLING, *_RISING):
        return None
    return f"-{size}" if question.says(*_FALLING) else size


def is_negated(question: Question) -> bool:
    """ "Did sales not grow?" has no safe yes or no."""
    main = question.words(place for place, token in enumerate(question.tokens) if not token.aside).lower()
    return bool(re.search(r"\b(?:not|never|unchanged|\w+n t)\b(?! (?:above|below|over|under|more|less)\b)", main))

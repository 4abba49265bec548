"""Carry over from the conversation what a follow-up leaves out."""

from collections.abc import Collection
from dataclasses import replace

from tieout.ledger.clues import Clue
from tieout.plan.operations import CHANGE_CUES
from tieout.plan.periods import When
from tieout.plan.question import Question, Token

_PRONOUNS = ("that", "it", "this", "those", "them", "these")
_OPERATIONS = (*CHANGE_CUES, "compound", "average", "share", "largest", "smallest", "count", "trend")


def follow_up(question: Question, earlier: Question, meant: Collection[int]) -> Question:
    """`earlier` is the turn before, itself made whole; `meant` is the places of the words that its answer used."""
    own = {place for place in question.content if question.tokens[place].kind == "word"}
    subject = [earlier.tokens[place] for place in sorted(meant) if earlier.tokens[place].kind in ("word", "number")]
    operating = earlier.places_of(*_OPERATIONS, "percent")
    bare_subject = [earlier.tokens[p] for p in sorted(meant) if p in earlier.content or p not in operating]
    bare_subject = [replace(token, inherited=False) for token in bare_subject if token in subject]
    is_shift = bool(question.cued("yearly", "sequential")) and not question.cued(*_OPERATIONS[:3], "growth", "percent")
    shifting = question.places_of("yearly", "sequential") if is_shift else frozenset()
    asks_anew = bool(question.places_of(*_OPERATIONS) - shifting)
    tokens = [token for place, token in enumerate(question.tokens) if place not in shifting]
    tokens = [token for token in tokens if not (token.when and token.when.back) and token.text not in ".?"]
    pronoun = next((n for n, token in reversed(list(enumerate(tokens))) if token.text.lower() in _PRONOUNS), None)
    if not own and not asks_anew:
        kept = (
            t
            for p, t in enumerate(earlier.tokens)
            if t.kind not in ("period", "company") and (p in meant or not t.inherited)
        )
        tokens = [*(replace(t, inherited=False) for t in kept), *(t for t in tokens if t.kind in ("period", "company"))]
    elif pronoun is not None and question.cued("share", "over", "versus"):
        tokens[pronoun : pronoun + 1] = bare_subject
    elif not own:
        tokens += bare_subject
    elif not (question.companies and question.whens):
        said = {token.stem for token in tokens}
        tokens += [replace(token, inherited=True, aside=False) for token in bare_subject if token.stem not in said]
        if not asks_anew and (question.says("about", "same") or question.tokens[0].stem == "and"):
            tokens += [
                earlier.tokens[place] for place in sorted(operating - earlier.content - earlier.places_of("share"))
            ]
    if not question.companies:
        tokens += [token for token in earlier.tokens if token.companies]
    elif question.cued("versus") and len(question.companies) == 1:
        tokens = [*(token for token in earlier.tokens if token.companies), *tokens]
    return Question(question.text, tuple(_with_periods(tokens, question, earlier, is_shift, asks_anew)))


def _with_periods(
    tokens: list[Token], question: Question, earlier: Question, is_shift: bool, asks_anew: bool
) -> list[Token]:
    before = [when for when in earlier.whens.values() if when.is_anchored or when.years or when.clue.has_length]
    own = [token.when for token in tokens if token.when]
    back = sum(when.back for when in question.whens.values())
    back = back or is_shift * (1 if question.cued("sequential") else 4)
    if not own:
        carried = [replace(when, back=when.back + back) for when in before or [When(latest=True)] * bool(back)]
        return tokens + [Token("period", "", when=when) for when in carried]
    if not before:
        return tokens
    last = before[-1]
    tokens = [replace(token, when=_completed(token.when, last)) if token.when else token for token in tokens]
    is_base = (
        len(own) == 1
        and own[0].is_anchored
        and asks_anew
        and question.says("since", "from", "off", "vs", "versus", "than", "to")
    )
    return [*tokens, Token("period", "", when=last)] if is_base else tokens


def _completed(when: When, last: When) -> When:
    """After Q2 2025, "the six months" ends then too, "Q1" is in that year, and "2024" is its Q2."""
    clue = when.clue
    if not when.is_anchored and clue.has_length:
        ending = replace(last, clue=last.clue._replace(months=None, weeks=None, to_date=False), trailing=False)
        whole_year = clue.months == 12 and not when.trailing
        return When(Clue(last.clue.year, months=12)) if whole_year and last.clue.year else ending.joined(when) or when
    if not clue.year and (clue.quarter or clue.month):
        return replace(when, clue=clue._replace(year=last.clue.year))
    return when

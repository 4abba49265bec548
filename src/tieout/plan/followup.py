"""Carry over from the conversation what a follow-up leaves out."""

import re
from collections.abc import Collection
from dataclasses import replace

from tieout.language.lexicon import PLACES
from tieout.language.periods import When
from tieout.ledger.clues import Clue
from tieout.models.words import STOP_WORDS
from tieout.plan.operations import CHANGE_CUES
from tieout.plan.question import Question
from tieout.plan.tokens import Token

_PRONOUNS = ("that", "it", "this", "those", "them", "these", "there", "they")
_OPENERS = ("and", "so", "ok", "okay", "now", "just", "same", "then", "also", "no", "sorry", "add")
_OPERATIONS = (*CHANGE_CUES, "compound", "average", "share", "part_of", "largest", "smallest", "count", "trend")
_CONTINUING = ("as", "relative", "plus", "less", "minus", "versus", "vs", "compared")
_SHIFTS = ("yearly", "sequential")
SHORT = 2  # words


def follow_up(question: Question, earlier: Question, meant: Collection[int]) -> Question:
    """`earlier` is the turn before, itself made whole; `meant` is the places of the words that its answer used."""
    # "And a year earlier?" moves the period, while "up how much on a year earlier?" compares with it.
    is_shift = not question.cued("rise", "fall", "change", "growth", "percent") and leans(question)
    shifting = question.places_of(*_SHIFTS) if is_shift else frozenset()
    steps = {place: when.back for place, when in question.whens.items() if when.back and not when.is_anchored}
    back = sum(steps.values()) or bool(shifting) * (1 if question.cued("sequential") else 4)
    asks_anew = bool(question.places_of(*_OPERATIONS) - shifting) or _joins_two(question)
    tokens = [token for place, token in enumerate(question.tokens) if place not in shifting and place not in steps]
    if _joins_two(question) and earlier.former_subject:
        joint = "plus" if question.cued("sum") else "less"
        tokens = [*earlier.former_subject, Token("word", joint, joint), *_subject(earlier, meant)]
    elif leans(question):
        tokens = _with_subject(
            [token for token in tokens if token.text not in ".?"], question, earlier, meant, asks_anew
        )
    companies = [token for token in earlier.tokens if token.companies]
    if not question.companies:
        tokens += companies
    elif question.cued("versus") and len(question.companies) == 1 and leans(question):
        tokens = [*companies, *tokens]
    tokens = _with_periods(tokens, question, earlier, back, asks_anew)
    if asks_anew and not (question.content or question.whens):
        # After "and in 2023?", "what is the difference?" is between the two periods.
        tokens += [Token("period", "", when=when) for when in earlier.superseded]
    has_moved = not (question.content or asks_anew or question.companies) and len(earlier.whens) == 1
    former = _subject(earlier, meant) if question.content and not asks_anew else []
    return Question(question.text, tuple(tokens), tuple(earlier.whens.values()) if has_moved else (), tuple(former))


def _joins_two(question: Question) -> bool:
    """As in "the two together" or "the difference between them"."""
    is_joined = question.cued("sum") or question.says("difference", "gap", "net")
    is_bare = all(question.tokens[place].stem == "net" for place in question.content) and not question.whens
    return bool(is_joined) and is_bare and question.says("two", "them", "both", "those", "difference", "together")


def _subject(question: Question, meant: Collection[int]) -> list[Token]:
    return [replace(question.tokens[p], inherited=False, aside=False) for p in _subject_places(question, meant)]


def _subject_places(question: Question, meant: Collection[int]) -> list[int]:
    operating = question.places_of(*_OPERATIONS, "percent") - question.content
    return [p for p in sorted(meant) if question.tokens[p].kind in ("word", "number") and p not in operating]


def leans(question: Question) -> bool:
    """Whether its subject depends on the turn before. One that stands alone takes only a company and a period."""
    said = [token.text.lower() for token in question.tokens if token.kind == "word"]
    is_marked = bool(said) and (said[0] in _OPENERS or said[:2] in (["what", "about"], ["how", "about"]))
    goes_on = 0 in question.places_of("minus", "without", "plus") or (bool(said) and said[0] in _CONTINUING)
    is_marked = is_marked or (goes_on and not question.companies)
    is_fragment = (
        len(set(said) - STOP_WORDS) <= SHORT
        and said[:1] not in (["what"], ["how"])
        and not question.whens
        and not question.companies
    )
    refers = question.says(*_PRONOUNS, "same") and not question.companies and not question.definitions
    return is_marked or is_fragment or refers or not question.content


def _with_subject(
    tokens: list[Token], question: Question, earlier: Question, meant: Collection[int], asks_anew: bool
) -> list[Token]:
    operating = earlier.places_of(*_OPERATIONS, "percent") - earlier.content
    places, subject = _subject_places(earlier, meant), _subject(earlier, meant)
    pronoun = max((n for n, token in enumerate(tokens) if token.text.lower() in _PRONOUNS), default=None)
    if not question.content and not asks_anew:
        kept = (
            t
            for p, t in enumerate(earlier.tokens)
            if t.kind not in ("period", "company") and (p in meant or not t.inherited)
        )
        return [*(replace(token, inherited=False) for token in kept), *tokens]
    if pronoun is not None and question.cued("share", "part_of", "over", "versus"):
        return [*tokens[:pronoun], *subject, *tokens[pronoun + 1 :]]
    if question.cued("share") and not question.name_at(range(min(question.places_of("share")))):
        return [*subject, *tokens, *[Token("word", "total", "total")] * (not question.content)]
    if not question.content:
        return [*tokens, *subject]
    if question.tokens[0].stem == "add" and not question.cued("plus"):
        return [*subject, Token("word", "plus", "plus"), *tokens[1:]]
    if question.cued("minus", "without", "plus") or question.says("relative"):
        return [*subject, *tokens]
    repeats = not asks_anew and (question.says("about", "same") or question.tokens[0].stem == "and")
    if repeats and not question.cued("money") and (whole := _whole_of(earlier)):
        return [*tokens, Token("word", "share", "share"), Token("word", "of", "of"), *whole]
    # A new line takes the place of the old one, and a segment stays.
    said = {token.stem for token in tokens}
    dropped = earlier.line_names if question.line_names else frozenset()
    if PLACES & said:
        dropped |= {place for place in places if earlier.tokens[place].stem in PLACES}
    kept = (
        replace(t, inherited=not (question.says("there") and t.text[0].isupper()))
        for p, t in zip(places, subject, strict=True)
        if p not in dropped and t.stem not in said
    )
    operation = [earlier.tokens[place] for place in sorted(operating - earlier.places_of("share", "part_of", "count"))]
    return [*tokens, *kept, *operation * repeats]


def _whole_of(question: Question) -> list[Token]:
    """The line that it asks for a share of."""
    start = min(question.places_of("share"), default=len(question.tokens))
    places = sorted(place for place in question.line_names if place > start)
    return [replace(question.tokens[p], inherited=False) for n, p in enumerate(places) if p == places[0] + n]


def _with_periods(
    tokens: list[Token], question: Question, earlier: Question, back: int, asks_anew: bool
) -> list[Token]:
    before = [when for when in earlier.whens.values() if when.is_anchored or when.years or when.clue.has_length]
    own = [token.when for token in tokens if token.when]
    if not own and _is_year_end(question) and any(when.clue.month or when.clue.quarter for when in before):
        year_end = Token("period", "", when=When(Clue(months=12), latest=True))
        return [*tokens, *(Token("period", "", when=when) for when in before[-1:] if question.cued("change")), year_end]
    if not own and question.says("does", "do") and question.line_names:
        return tokens  # "How many staff does it have?" is about now
    if not own:
        carried = before if leans(question) else [when for when in before if when.is_anchored][-1:]
        return tokens + [
            Token("period", "", when=when.earlier(back)) for when in carried or [When(latest=True)] * bool(back)
        ]
    if not before:
        return tokens
    last = before[-1]
    tokens = [replace(t, when=_completed(t.when, last).earlier(back)) if t.when else t for t in tokens]
    is_base = sum(when.is_anchored for when in own) == 1 and question.says(
        "since", "from", "off", "on", "vs", "versus", "than", "to", "compare", "compared"
    )
    return [*tokens, Token("period", "", when=last)] if is_base and asks_anew and leans(question) else tokens


def _is_year_end(question: Question) -> bool:
    return bool(re.search(r"\byear[- ]end\b", question.text, re.I)) and len(question.content) < 2


def _completed(when: When, last: When) -> When:
    """After Q2 2025, "the six months" ends then too, and "Q1" is in that year."""
    clue = when.clue
    if not when.is_anchored and clue.has_length:
        if clue.months == 12 and not when.trailing and last.clue.year:
            return When(Clue(last.clue.year, months=12))
        ending = replace(last, clue=last.clue._replace(months=None, weeks=None, to_date=False), trailing=False)
        return ending.joined(when) or when
    if not clue.year and (clue.quarter or clue.month):
        return replace(when, clue=clue._replace(year=last.clue.year))
    return when

"""A question's build, with its particulars left out, so that what is learned from one carries to others like it."""

from collections.abc import Mapping
from itertools import groupby, pairwise

from tieout.language.companies import Directory
from tieout.language.lexicon import LINE_NAMES, phrases_in
from tieout.ledger.lines import LINES
from tieout.models.words import STOP_WORDS
from tieout.plan.question import Question, read_question


def outline_of(text: str) -> list[str]:
    """What it holds, each in angle brackets, and its roles in twos and threes, such as "LINE [share] LINE"."""
    question = read_question(text, Directory(()))
    names = _names(question)
    roles = ["^", *(role for role, _ in groupby(_roles(question, names))), "$"]
    runs = [*pairwise(roles), *zip(roles, roles[1:], roles[2:], strict=False)]
    lines = sum(name in LINES for name in names.values())
    holds = [
        *(f"{'aside' if question.tokens[cue.places.start].aside else 'cue'}:{cue.kind}" for cue in question.cues),
        *(f"name:{name}" for name in names.values()),
        *(f"when:{w.clue.quarter}:{w.clue.months}:{w.trailing}:{bool(w.years)}" for w in question.named_whens.values()),
        f"lines:{min(lines, 3)}",
        f"metrics:{min(len(names) - lines, 2)}",
        f"periods:{min(len(question.whens), 3)}",
        f"others:{min(len(question.content - question.line_names), 4)}",
        f"closed:{question.is_yes_or_no}",
        f"limits:{bool(question.limits)}",
    ]
    return list(dict.fromkeys([*(f"<{each}>" for each in holds), *(f"~ {' '.join(run)}" for run in runs)]))


def _names(question: Question) -> dict[range, str]:
    """The lines and metrics that it names. A longer name hides the shorter ones inside it."""
    found = dict(phrases_in([token.stem for token in question.tokens], LINE_NAMES))
    return {places: name for places, name in found.items() if not any(set(places) < set(other) for other in found)}


def _roles(question: Question, names: Mapping[range, str]) -> list[str]:
    roles = dict.fromkeys(question.content, "WORD")
    roles |= {place: "NUMBER" for place, token in enumerate(question.tokens) if token.kind == "number"}
    roles |= {place: f"[{cue.kind}]" for cue in question.cues for place in cue.places}
    roles |= {place: "LINE" if name in LINES else "METRIC" for places, name in names.items() for place in places}
    roles |= dict.fromkeys(question.named_whens, "PERIOD")
    return [
        roles.get(place) or (token.text.lower() if token.text.lower() in STOP_WORDS else token.stem)
        for place, token in enumerate(question.tokens)
        if not token.instructs
    ]

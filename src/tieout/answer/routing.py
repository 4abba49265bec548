"""Whether a question wants a figure or an account in words."""

import re
from collections.abc import Sequence

from tieout.core.ledger import Entry
from tieout.plan.companies import Directory
from tieout.plan.followup import leans
from tieout.plan.intent import intent_of, wants_words
from tieout.plan.question import Question, read_question
from tieout.plan.scope import scoped

_HOW_MUCH = re.compile(r"\W*((and|so) )?how (much|many)\b", re.I)
_VERBS = ("do", "does", "did", "is", "was", "were", "has", "will")


def chance_of_words(turns: Sequence[str], entries: Sequence[Entry], directory: Directory) -> float:
    """For the last turn. A follow-up such as "and in 2023?" wants what the turn before did."""
    *earlier, text = turns
    question = read_question(text, directory)
    is_fresh = question.says("why", "who", "where", "when", "explain") or (question.content and not leans(question))
    if earlier and not is_fresh:
        return chance_of_words(earlier, entries, directory)
    intent = intent_of(text)
    is_computed = question.line_names and intent["summary"] + intent["lookup"] < 0.25
    if any(token.is_coined for token in question.tokens) and not question.says("why", "explain"):
        return 0  # no sentence of a filing uses a house's own name
    if is_computed or _HOW_MUCH.match(text) or (_asks_what_figure(question) and intent["summary"] < 0.5):
        return 0
    return wants_words(scoped(text, entries)[0])


def _asks_what_figure(question: Question) -> bool:
    """As in "what annual revenue does ..." or "what were sales ...", however it goes on."""
    said = [token.text.lower() for token in question.tokens[:7]]
    verb = next((place for place, word in enumerate(said) if word in _VERBS), 0)
    subject = next((p for p in range(2, len(said)) if question.tokens[p].kind == "word" and said[p] != "the"), 0)
    is_stated = verb == 1 and said[1] in ("was", "were") and subject in question.line_names
    return said[:1] == ["what"] and (is_stated or verb - 1 in question.line_names)

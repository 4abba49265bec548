"""What a question wants (a figure, a quotation, a synthesis or general knowledge), and which planner it gets."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from tieout.core.answer import PlannerChoice, Turn
from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.plan.companies import Directory
from tieout.plan.followup import leans
from tieout.plan.intent import intent_of, wants_words
from tieout.plan.question import Question, read_question
from tieout.plan.scope import scoped
from tieout.verify.fhri import scenario_of

_HOW_MUCH = re.compile(r"\W*((and|so) )?how (much|many)\b", re.I)
# A lead-in about the asker, and a polite opening, say nothing of what is wanted.
_COURTESY = re.compile(
    r"^(?:I|We|My|Our)\b[^.?]*\. +(?=.*\?)|\b(?:could|can|would) you (?:please )?(?:tell|remind) me (?=wh|how)", re.I
)
_ARITHMETIC = re.compile(
    r"\b(divided by|multiplied by|quotient|plus \d|times \d|(in|as an?|what) (percent(age)?|proportion|fraction)"
    r"|what (share|portion) of"
    r"|(percent(age)?|net) (change|difference)|difference in|total amount)\b",
    re.I,
)
_OF_CAUSES = ("drove", "driven", "drivers", "behind", "caused", "reason", "reasons", "explains", "describe", "say")
_VERBS = ("do", "does", "did", "is", "was", "were", "has", "will")
_SYNTHESIS = re.compile(
    r"\b(?:summari[sz]e|summary of|overview|sum up|walk me through|takeaways|assess|contrast|pros and cons"
    r"|strengths and weaknesses|(?:bull|bear) case|in plain (?:english|words|terms)|in your own words)\b",
    re.I,
)
_OF_THE_WORLD = re.compile(
    r"\b(?:inflation|recessions?|gdp|econom(?:y|ies|ic)|unemployment|central banks?|federal reserve|the fed|monetary"
    r"|interest rates|yield curve|bonds|etfs?|(?:index|mutual) funds?|stock market|under (?:gaap|ifrs))\b"
    r"|\b(?:must|may|can|should) an? \w+"
    r"|^\W*(?:what(?:'s| is) an?|define|what is meant by|what(?:'s| is) the difference between)\b"
    r"|^\W*(?:what does .+ (?:mean|stand for)|how (?:does|do) .+ work)\W*$",
    re.I,
)
_OF_A_COMPANY = re.compile(
    r"\b(?:(?:the|this|that) (?:company|firm|filing|report|document|shares|stock(?! market))|its|their|they"
    r"|(?:buy|sell|hold|in) it|is (?:it|this|that) an?)\b",
    re.I,
)
_OF_INVESTING = re.compile(r"\b(?:buy|sell|hold|invest|portfolio|allocat|diversif|rebalanc|stock|shares|fund)", re.I)
_WHAT_LEVEL = re.compile(r"\W*what(?:'s| is| was) the (?:\S+ ){0,4}(?:rate|price|yield|level|ratio)\b(?! risk)", re.I)
_ADVICE = ("advice", "portfolio_advice")


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    history: Sequence[Turn]
    entries: Sequence[Entry]
    least: float  # the confidence under which an answer is withheld

    @property
    def earlier(self) -> list[str]:
        return [turn.question for turn in self.history if turn.question.strip()]


def planner_choice(given: str | None) -> PlannerChoice:
    setting = given or os.environ.get("TIEOUT_PLANNER", "").strip().lower() or "auto"
    choices: tuple[PlannerChoice, ...] = get_args(PlannerChoice)
    if choice := next((each for each in choices if each == setting), None):
        return choice
    raise InputError(f"The planner is {setting!r}: set TIEOUT_PLANNER or --planner to auto, local or llm.")


def wants_synthesis(text: str) -> bool:
    """Whether no one passage is likely to do."""
    return _SYNTHESIS.search(text) is not None


def wants_advice(text: str) -> bool:
    return scenario_of(text).name in _ADVICE and _OF_INVESTING.search(text) is not None


def wants_news(text: str) -> bool:
    """Whether what has happened since the last filing may bear on it."""
    return scenario_of(text).name in ("news", "regulatory", "crypto") or wants_advice(text)


def asks_how_much(text: str) -> bool:
    return bool(_HOW_MUCH.match(text) or _WHAT_LEVEL.match(text))


def is_general(text: str, directory: Directory) -> bool:
    """Whether it is about rules, the economy, crypto, investing or a term, and about no company."""
    if directory.mentions(text) or directory.owners(text) or _OF_A_COMPANY.search(text):
        return False
    return bool(scenario_of(text).name in ("crypto", "regulatory") or wants_advice(text) or _OF_THE_WORLD.search(text))


def chance_of_words(turns: Sequence[str], entries: Sequence[Entry], directory: Directory) -> float:
    """For the last turn. A follow-up such as "and in 2023?" wants what the turn before did."""
    *earlier, text = turns
    text = _COURTESY.sub("", text) or text
    question = read_question(text, directory)
    is_open = question.says("why", "who", "where", "when", "explain")
    is_fresh = is_open or (question.content and not leans(question))
    if _ARITHMETIC.search(text) and not (is_open or question.says(*_OF_CAUSES)):
        return 0
    if earlier and not is_fresh:
        return chance_of_words(earlier, entries, directory)
    intent = intent_of(text)
    is_computed = question.line_names and intent["summary"] + intent["lookup"] < 0.25
    if any(token.is_coined for token in question.tokens) and not question.says("why", "explain"):
        return 0  # no sentence of a filing uses a house's own name
    names_a_figure = bool(question.content) and question.content <= question.line_names and not is_open
    if names_a_figure and intent["summary"] < 0.75:
        return 0
    if is_computed or _HOW_MUCH.match(text) or (_asks_what_figure(question) and intent["summary"] < 0.5):
        return 0
    return wants_words(scoped(text, entries)[0])


def _asks_what_figure(question: Question) -> bool:
    """As in "what annual revenue does ..." or "what were sales ...", however it goes on."""
    start = next((p for p, token in enumerate(question.tokens) if token.kind != "sign" and not token.aside), 0)
    tokens = question.tokens[start : start + 7]
    said = [token.text.lower() for token in tokens]
    verb = next((place for place, word in enumerate(said) if word in _VERBS), 0)
    subject = next((p for p in range(2, len(said)) if tokens[p].kind == "word" and said[p] != "the"), 0)
    is_stated = verb == 1 and said[1] in ("was", "were") and start + subject in question.line_names
    return said[:1] == ["what"] and (is_stated or start + verb - 1 in question.line_names)

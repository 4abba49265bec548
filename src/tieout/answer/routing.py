"""What a question wants (a figure, a quotation, a synthesis or general knowledge), and which planner it gets."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from tieout.core.answer import PlannerChoice, Turn
from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.language.companies import Directory
from tieout.verify.fhri import scenario_of

_HOW_MUCH = re.compile(r"\W*((and|so) )?how (much|many)\b", re.I)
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

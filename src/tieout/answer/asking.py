"""Give a question its computed, quoted or mixed answer, or decline it."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tieout.answer import declining
from tieout.answer.excerpted import excerpted
from tieout.answer.phrasing import from_reading
from tieout.answer.quoted import quoted
from tieout.answer.routing import is_general
from tieout.answer.showing import shown
from tieout.answer.wording import clipped
from tieout.core.answer import Alternative, Answer, Turn
from tieout.core.errors import InputError
from tieout.core.ledger import Corpus, Entry
from tieout.core.settings import fraction
from tieout.language.describing import described
from tieout.language.query import Parse, Query
from tieout.plan.linking import Linking
from tieout.program.metrics import BUILT_IN, Metrics
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.reading import Understanding
from tieout.resolve.scope import NoCompanyError
from tieout.verify.gate import vouch

MIN_CONFIDENCE = 0.6
MOST_ALTERNATIVES, LEAST_ALTERNATIVE, WORTH_OFFERING = 3, 0.08, 0.25
QUOTATION = "What the filing says, in its own words"
BY_RULE = 0.8  # the confidence of an answer that no trained model weighs: a judgement, not a measurement


class Option(NamedTuple):
    """A possible answer. It is only written out if it is given or offered."""

    confidence: float
    write: Callable[[], Answer]


class Asker:
    def __init__(self, corpus: Corpus, metrics: Metrics = BUILT_IN) -> None:
        self.interpreter = Interpreter(corpus, metrics)
        self.linking = Linking(self.interpreter)

    def ask(self, text: str, history: Sequence[Turn], entries: Sequence[Entry], min_confidence: float | None) -> Answer:
        least = least_confidence(min_confidence)
        if not text.strip():
            raise InputError('The question is empty: ask something, such as "What was revenue in 2024?".')
        turns = [*(turn.question for turn in history if turn.question.strip()), text]
        understanding = self._understood(turns, entries)
        asked = next((described(each.query) for each in understanding.parses), None)
        try:
            books = understanding.books
        except NoCompanyError as error:
            return declining.no_company(error, self.interpreter.directory_of(tuple(entries)).companies)
        if least and (reason := declining.wrong_currency(understanding)):
            return replace(declining.declined(reason), reading=asked)
        if part := shown(understanding, self.interpreter.corpus, least):
            return part
        if (on_a_page := excerpted(understanding, books, turns)) and on_a_page.confidence >= least:
            # On its own ground it is the more often right, whatever the others claim.
            return vouch(_finished(on_a_page), understanding, books, least > 0)
        options = sorted(_options(understanding, turns), key=lambda each: -each.confidence)
        if not options or options[0].confidence < least:
            offers = _offers(options, WORTH_OFFERING)
            return replace(declining.unanswered(understanding, offers), reading=asked, alternatives=offers)
        answer = _finished(options[0].write())
        answer = replace(answer, reading=answer.reading or asked, alternatives=_offers(options[1:], 0))
        return vouch(answer, understanding, books, least > 0)

    def _understood(self, turns: Sequence[str], entries: Sequence[Entry]) -> Understanding:
        """A general question is about no filing, though a document may still answer it in words."""
        understanding = self.interpreter.understand(turns, entries)
        is_idle = any(each.query.name == "nothing" for each in understanding.parses[:1])
        if not (is_idle and is_general(turns[-1], self.interpreter.directory_of(tuple(entries)))):
            return understanding
        return self.interpreter.ranked([Parse(Query("ask", (Query("words", (turns[-1],)),)), 1)], turns, entries)


def _options(understanding: Understanding, turns: Sequence[str]) -> Iterator[Option]:
    for reading in understanding.readings:
        yield Option(reading.confidence, partial(from_reading, reading, turns[-1]))
    if quotation := quoted(understanding):
        yield Option(quotation.confidence, lambda: quotation)


def _finished(answer: Answer) -> Answer:
    return replace(answer, text=clipped(answer.text), confidence=round(answer.confidence, 3))


def _offers(options: Sequence[Option], worth: float) -> tuple[Alternative, ...]:
    """None, unless their chances come to `worth` together."""
    likely = [each for each in options if each.confidence >= LEAST_ALTERNATIVE][:MOST_ALTERNATIVES]
    if sum(each.confidence for each in likely) < worth:
        return ()
    return tuple(
        Alternative(
            reading=each.reading or QUOTATION,
            text=each.text,
            value=each.value,
            unit=each.unit,
            program=each.program,
            citations=each.citations,
        )
        for each in (_finished(option.write()) for option in likely)
    )


def least_confidence(given: float | None) -> float:
    setting = given if given is not None else os.environ.get("TIEOUT_MIN_CONFIDENCE") or MIN_CONFIDENCE
    return fraction(
        setting, f"The minimum confidence is {setting!r}: set TIEOUT_MIN_CONFIDENCE to a number from 0 to 1."
    )

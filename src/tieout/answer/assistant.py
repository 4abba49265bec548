"""Route a question: to the local planner first, and to an LLM where that falls short and the user has one."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from tieout.answer.asking import MIN_CONFIDENCE, Asker, least_confidence
from tieout.answer.declining import declined
from tieout.answer.market import MarketDesk
from tieout.answer.references import divided, from_either, strays
from tieout.answer.routing import Request, is_general, planner_choice, wants_advice, wants_news, wants_synthesis
from tieout.core.answer import Answer, PlannerChoice, Turn
from tieout.core.errors import InputError
from tieout.core.ledger import Entry
from tieout.core.market import News
from tieout.language.query import Query
from tieout.plan.llm.chat import Chat, ChatError, Meter
from tieout.plan.llm.endpoint import Endpoint, judge_endpoint, planner_endpoint
from tieout.program.definitions import find
from tieout.sources.market import Market
from tieout.verify.second_judge import judged

MOST_STORIES = 6
NOT_ADVICE = "This is information, not investment advice: it takes no account of your situation."
NO_ADVICE = "tieout does not recommend investments: ask for the figures that would decide it, such as growth or debt."
NOT_STATED = "The documents do not clearly state this. `tieout search` shows what comes closest."
NO_SOURCE = (
    "No document in scope answers this: add one that does, or set TIEOUT_LLM_URL for an LLM's unverified answer."
)


class Assistant:
    def __init__(self, asker: Asker, market: Market) -> None:
        self._asker, self._interpreter = asker, asker.interpreter
        self._desk = MarketDesk(asker.linking, market)
        self._chat_at = lru_cache(2)(Chat)  # a chat remembers what its server refuses

    def ask(
        self,
        text: str,
        history: Sequence[Turn],
        entries: Sequence[Entry],
        min_confidence: float | None,
        planner: PlannerChoice | None,
    ) -> Answer:
        choice, least = planner_choice(planner), least_confidence(min_confidence)
        endpoint, judge = planner_endpoint(), judge_endpoint()
        if choice == "llm" and not endpoint:
            raise InputError("The LLM planner was asked for, and no LLM is set: set TIEOUT_LLM_URL to its server.")
        if live := self._desk.answer(text, history, entries, least):
            return live
        request = Request(text, self._desk.for_filings(text, history, entries), entries, least)
        answer = self._locally(request)
        answer = self._desk.vetted(answer, text, entries) if least else answer
        is_preferred = choice == "llm" or wants_synthesis(text)
        if endpoint and choice != "local" and (is_preferred or answer.confidence < max(least, MIN_CONFIDENCE)):
            answer = self._with_llm(request, answer, endpoint, is_preferred)
        if judge and answer.citations:
            meter, spent = Meter(judge.timeout), answer.tokens
            answer = judged(answer, text, self._chat_at(judge), meter, least > 0)
            answer = replace(answer, tokens=spent + meter.tokens)
        return self._desk.with_fetch_hint(self._explained(answer, request, endpoint is not None), text, entries)

    def _locally(self, request: Request) -> Answer:
        def ask(entries: Sequence[Entry]) -> Answer:
            answer = self._asker.ask(request.text, request.history, entries, request.least)
            # A filing gives no advice, whatever words it shares with the question.
            may_be_advice = answer.citations and wants_advice(request.text) and divided(entries)[0]
            if may_be_advice and (not isinstance(answer.value, Decimal) or self._query(request).name == "nothing"):
                return declined(NO_ADVICE)
            is_astray = request.least and not request.history and strays(answer, request.text)
            return declined(NOT_STATED) if is_astray and self._is_general(request) else answer

        answer = ask(request.entries)
        if answer.status == "answered" or len(request.entries) < 2 or not divided(request.entries)[1]:
            return answer
        query = self._query(request)
        if query.name == "nothing" or self._is_general(request):
            return from_either(request.entries, ask, False)
        directory = self._interpreter.directory_of(tuple(request.entries))
        if any(map(directory.called, query.companies)):
            return answer
        return from_either(request.entries, ask, any(find(leaf.words(), directory.metrics) for leaf in query.leaves))

    def _with_llm(self, request: Request, local: Answer, endpoint: Endpoint, is_preferred: bool) -> Answer:
        """The local answer stands, with a note, wherever the LLM's does not."""
        from tieout.answer.consulting import Consultation
        from tieout.plan.llm.planner import RefusedError

        is_topical = self._is_general(request) or wants_news(request.text)
        news = self._desk.news(request.text, request.entries) if is_topical else News()
        stories = [story.citation for story in news.stories[:MOST_STORIES]]
        consultation = Consultation(self._asker.linking, request, local, stories)
        meter, answer = Meter(endpoint.timeout), local
        try:
            other = consultation.answer(self._chat_at(endpoint), meter)
            if other and request.least and self._desk.vetted(other, request.text, request.entries) is not other:
                answer = _noted(local, "The LLM's answer is withheld: its figure is not the market's.")
            elif other and other.confidence < request.least:
                answer = _noted(local, f"The LLM's answer is withheld: its confidence is only {other.confidence:g}.")
            elif other and (is_preferred or other.confidence > local.confidence):
                answer = other
        except RefusedError as refusal:
            answer = _noted(local, f"The LLM gave no answer: {refusal}.")
        except ChatError as error:
            answer = _noted(local, f"The LLM gave no answer. {error}")
        return replace(answer, notes=(*answer.notes, *news.notes), tokens=meter.tokens)

    def _explained(self, answer: Answer, request: Request, has_llm: bool) -> Answer:
        """With what a question beyond the filings needs to be told."""
        if answer.status == "answered":
            return _noted(answer, NOT_ADVICE) if wants_advice(request.text) and answer.value is None else answer
        if wants_advice(request.text):
            return replace(answer, text=NO_ADVICE)
        return _noted(answer, NO_SOURCE) if not has_llm and self._is_general(request) else answer

    def _query(self, request: Request) -> Query:
        parses = self._interpreter.understand([*request.earlier, request.text], request.entries).parses
        return parses[0].query if parses else Query("nothing")

    def _is_general(self, request: Request) -> bool:
        return is_general(request.text, self._interpreter.directory_of(tuple(request.entries)))


def _noted(answer: Answer, note: str) -> Answer:
    return replace(answer, notes=(*answer.notes, note))

"""Route a question to a computed, quoted or mixed answer, or decline it."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.answer import declining
from tieout.answer.excerpted import excerpted
from tieout.answer.interpreting import Interpreter
from tieout.answer.quoted import quoted
from tieout.answer.routing import chance_of_words
from tieout.answer.weighing import Evidence, Option, weighed
from tieout.answer.wording import LONGEST_TEXT
from tieout.core.answer import Alternative, Answer, Turn
from tieout.core.citations import cite_fact
from tieout.core.errors import InputError
from tieout.core.ledger import Corpus, Entry
from tieout.core.settings import fraction
from tieout.language.describing import described
from tieout.plan.index import terms_of
from tieout.plan.planner import MOST_TURNS, Plan, Planner
from tieout.program.metrics import BUILT_IN, Metrics
from tieout.verify.gate import vouch

MIN_CONFIDENCE = 0.6
MOST_ALTERNATIVES, LEAST_ALTERNATIVE, WORTH_OFFERING = 3, 0.08, 0.25
QUOTATION = "What the filing says, in its own words"
BY_RULE = 0.8  # the confidence of an answer that no trained model weighs: a judgement, not a measurement
_ASKS_IF_USEFUL = re.compile(r"\b(useful|meaningful|relevant|applicable|appropriate)\b", re.I)


class Asker:
    def __init__(self, corpus: Corpus, metrics: Metrics = BUILT_IN) -> None:
        self.planner = Planner(corpus, metrics)
        self.interpreter = Interpreter(lambda company: self.planner.index_of(company).books, metrics)

    def ask(self, text: str, history: Sequence[Turn], entries: Sequence[Entry], min_confidence: float | None) -> Answer:
        min_confidence = least_confidence(min_confidence)
        earlier = [turn.question for turn in history if turn.question.strip()]
        if not text.strip():
            raise InputError('The question is empty: ask something, such as "What was revenue in 2024?".')
        plan = self.planner.plan(self.planner.read(text, earlier, entries), entries)
        directory = self.planner.directory_of(tuple(entries))
        if not plan.companies:
            return declining.no_company(plan.question, directory.companies)
        turns = [*earlier[-MOST_TURNS:], text]
        in_words = chance_of_words(turns, entries, directory)
        value = plan.best.result.value if plan.best and plan.best.result else None
        if min_confidence and (
            reason := declining.stranger(plan, in_words > 0.5) or declining.wrong_currency(plan.question, value)
        ):
            return declining.declined(reason)
        if _ASKS_IF_USEFUL.search(text) and (reason := declining.inapplicable(plan.companies[0])):
            return vouch(_not_useful(reason, plan), plan, False)
        is_meaningless = plan.best is not None and bool(plan.best.problem) and min_confidence > 0
        on_a_page = None if is_meaningless or in_words > 0.9 else excerpted(plan, earlier)
        if on_a_page and on_a_page.confidence >= min_confidence:
            # On its own ground it is the more often right, whatever the others claim.
            return vouch(_finished(on_a_page, on_a_page.confidence), plan, min_confidence > 0)
        evidence = self.evidence(plan, turns, entries, in_words)
        options, parse = weighed(evidence.options()), evidence.ranking.parse
        asked = described(parse.query) if parse else None
        if not options or options[0][1] < min_confidence:
            offers = _offers(options, WORTH_OFFERING)
            declined = declining.unanswered(plan, in_words > 0.5, parse.query if parse else None, offers)
            return replace(declined, reading=asked, alternatives=offers)
        (option, confidence), *others = options
        answer = _finished(option.write(confidence), confidence)
        answer = replace(answer, reading=answer.reading or asked, alternatives=_offers(others, 0))
        return vouch(answer, plan, min_confidence > 0, is_grounded=option.is_by_query)

    def evidence(self, plan: Plan, turns: Sequence[str], entries: Sequence[Entry], in_words: float) -> Evidence:
        ranking = self.interpreter.readings(turns, self.planner.directory_of(tuple(entries)))
        return Evidence(plan, ranking, _by_quotation(plan, entries, in_words, ranking.in_words), in_words)


def _finished(answer: Answer, confidence: float) -> Answer:
    text = answer.text if len(answer.text) <= LONGEST_TEXT else f"{answer.text[: LONGEST_TEXT - 1]}…"
    return replace(answer, text=text, confidence=round(confidence, 3))


def _offers(options: Sequence[tuple[Option, float]], worth: float) -> tuple[Alternative, ...]:
    """None, unless their chances come to `worth` together."""
    offerable = [(each, chance) for each, chance in options if each.is_worth_offering and chance >= LEAST_ALTERNATIVE]
    likely = offerable[:MOST_ALTERNATIVES]
    if sum(chance for _, chance in likely) < worth:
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
        for each in (_finished(option.write(chance), chance) for option, chance in likely)
    )


def least_confidence(given: float | None) -> float:
    setting = given if given is not None else os.environ.get("TIEOUT_MIN_CONFIDENCE") or MIN_CONFIDENCE
    return fraction(
        setting, f"The minimum confidence is {setting!r}: set TIEOUT_MIN_CONFIDENCE to a number from 0 to 1."
    )


def _not_useful(reason: str, plan: Plan) -> Answer:
    """The question asks whether a metric applies. The line that marks the company as a lender is the evidence."""
    books = plan.companies[0].books
    fact = (books.lines.get("net_interest_income") or books.lines["deposits"]).facts[0]
    return Answer(status="answered", text=reason, confidence=BY_RULE, citations=(cite_fact(fact, books.sentences),))


def _by_quotation(plan: Plan, entries: Sequence[Entry], in_words: float, parsed_as_words: float) -> Answer | None:
    """Where a question only names a figure, a sentence on the plain line does not stand for a qualified one."""
    answer = quoted(plan, entries, max(in_words, parsed_as_words))
    question, linker = plan.question, plan.companies[0].linker
    if answer and parsed_as_words < 0.5 and question.content <= question.line_names | linker.qualifiers:
        said = linker.explain(terms_of(answer.text))
        return answer if linker.qualifiers - question.line_names <= said.keys() else None
    return answer

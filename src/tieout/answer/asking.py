"""Route a question to a computed, quoted or mixed answer, or decline it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tieout.answer import declining
from tieout.answer.computed import computed, from_candidate
from tieout.core.answer import Answer, Turn
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.errors import InputError
from tieout.core.ledger import Corpus, Entry
from tieout.core.quantity import Quantity
from tieout.plan.features import missed_places
from tieout.plan.followup import leans
from tieout.plan.intent import intent_of, wants_words
from tieout.plan.planner import MOST_TURNS, Plan, Planner
from tieout.plan.question import Question, read_question
from tieout.plan.scope import scoped
from tieout.program.execute import run
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale
from tieout.verify.gate import vouch

MIN_CONFIDENCE = 0.6
BY_RULE = 0.8  # the confidence of an answer that no trained model weighs: a judgement, not a measurement
LONGEST_QUESTION = 2000
LONGEST_TEXT = 699
MOST_EXCERPT_FACTS = 2000
_ASKS_IF_USEFUL = re.compile(r"\b(useful|meaningful|relevant|applicable|appropriate)\b", re.I)
_ASKS_HOW_MUCH = re.compile(r"\W*((and|so) )?how (much|many)\b", re.I)


class Asker:
    def __init__(self, corpus: Corpus) -> None:
        self.planner = Planner(corpus)

    def ask(self, text: str, history: Sequence[Turn], entries: Sequence[Entry], min_confidence: float | None) -> Answer:
        min_confidence = _threshold(min_confidence)
        earlier = [turn.question for turn in history if turn.question.strip()]
        if not text.strip():
            raise InputError('The question is empty: ask something, such as "What was revenue in 2024?".')
        if max(map(len, (text, *earlier))) > LONGEST_QUESTION:
            raise InputError(f"A question is over {LONGEST_QUESTION:,} characters long: shorten it.")
        plan = self.planner.plan(self.planner.read(text, earlier, entries), entries)
        if not plan.companies:
            return declining.no_company(plan.question, self.planner.directory_of(tuple(entries)).companies)
        in_words = self._wants_words([*earlier[-MOST_TURNS:], text], entries)
        value = plan.best.result.value if plan.best and plan.best.result else None
        if min_confidence and (
            reason := declining.stranger(plan, in_words > 0.5) or declining.wrong_currency(plan.question, value)
        ):
            return declining.declined(reason)
        if _ASKS_IF_USEFUL.search(text) and (reason := declining.inapplicable(plan.companies[0])):
            return vouch(_not_useful(reason, plan), plan, False)
        impersonal = _impersonal(plan.question, entries)
        answers = [_by_program(plan, in_words), _by_excerpt(plan, earlier), _by_quotation(plan, impersonal, in_words)]
        best = max(filter(None, answers), key=lambda answer: answer.confidence, default=None)
        if best is None or best.confidence < min_confidence:
            return declining.unanswered(plan, in_words > 0.5)
        text = best.text if len(best.text) <= LONGEST_TEXT else f"{best.text[: LONGEST_TEXT - 1]}…"
        return vouch(replace(best, text=text, confidence=round(best.confidence, 3)), plan, min_confidence > 0)

    def _wants_words(self, turns: Sequence[str], entries: Sequence[Entry]) -> float:
        """A follow-up such as "and in 2023?" wants what the turn before did."""
        *earlier, text = turns
        question = read_question(text, self.planner.directory_of(tuple(entries)))
        is_fresh = question.says("why", "who", "where", "when", "explain") or (question.content and not leans(question))
        if earlier and not is_fresh:
            return self._wants_words(earlier, entries)
        # "What annual revenue ..." asks for a figure, however it goes on.
        names_a_line = (
            text.lower().startswith("what ") and {1, 2} & question.line_names and intent_of(text)["summary"] < 0.3
        )
        is_of_figures = (
            bool(question.line_names) and sum(intent_of(text)[kind] for kind in ("summary", "lookup")) < 0.25
        )
        return (
            0 if names_a_line or is_of_figures or _ASKS_HOW_MUCH.match(text) else wants_words(scoped(text, entries)[0])
        )


def _threshold(given: float | None) -> float:
    setting = given if given is not None else os.environ.get("TIEOUT_MIN_CONFIDENCE") or MIN_CONFIDENCE
    with suppress(ValueError):
        if 0 <= float(setting) <= 1:
            return float(setting)
    raise InputError(f"The minimum confidence is {setting!r}: set TIEOUT_MIN_CONFIDENCE to a number from 0 to 1.")


def _not_useful(reason: str, plan: Plan) -> Answer:
    """The question asks whether a metric applies. The line that marks the company as a lender is the evidence."""
    books = plan.companies[0].books
    fact = (books.lines.get("net_interest_income") or books.lines["deposits"]).facts[0]
    return Answer(status="answered", text=reason, confidence=BY_RULE, citations=(cite_fact(fact, books.sentences),))


def _by_program(plan: Plan, in_words: float) -> Answer | None:
    if plan.best is None or plan.best.result is None:
        return None
    is_figure = isinstance(plan.best.result.value, Quantity)
    trust = min(1, 2 * (1 - in_words)) if is_figure else 1
    return from_candidate(plan.best.candidate, plan.best.result, plan.confidence * trust)


def _by_excerpt(plan: Plan, earlier: Sequence[str]) -> Answer | None:
    """A page with no cover has no statements to lean on, so a planner trained on such pages tries it too."""
    books = plan.companies[0].books
    if len(plan.companies) > 1 or books.company or len(books.facts) > MOST_EXCERPT_FACTS:
        return None
    from tieout.plan.excerpt import plan_excerpt

    for proposal in plan_excerpt(plan.question.text, earlier, books.ledgers)[:1]:
        result = run(proposal.program, books.facts, proposal.literals)
        if isinstance(result.value, Quantity):
            style = plan.question.style
            scale = common_scale(result) if style.scale is None else style.scale
            text = f"{spell(result.value, Style(scale, style.decimals))}."
        else:
            text = "Yes." if result.value else "No."
        return computed(result, [books], text, proposal.confidence)
    return None


def _by_quotation(plan: Plan, impersonal: str, in_words: float) -> Answer | None:
    question = plan.question
    if len(plan.companies) > 1 or (in_words < 0.1 and not question.is_yes_or_no):
        return None
    if (
        question.is_yes_or_no
        and plan.best
        and plan.best.candidate.measure.kind == "name"
        and not missed_places(plan.best.candidate)
    ):
        return None  # the figures settle it
    from tieout.plan.quotes import quote

    measures = plan.companies[0]
    quotation = quote(impersonal, measures.books.ledgers, max(declining.asked_spans(measures), default=None))
    if quotation is None or (question.is_yes_or_no and quotation.verdict is None):
        return None
    verdict = quotation.verdict if question.is_yes_or_no else None
    answer = Answer(
        status="answered",
        text=f"{verdict.capitalize()}. {quotation.text}" if verdict else quotation.text,
        value=verdict,
        confidence=quotation.confidence,
        citations=tuple(cite_sentence(*each) for each in zip(quotation.documents, quotation.sentences, strict=True)),
    )
    return _with_its_change(answer, plan)


def _with_its_change(answer: Answer, plan: Plan) -> Answer:
    """The mixed route: an account of why a line moved comes with the move itself, computed."""
    is_account = answer.value is None and intent_of(plan.question.text)["summary"] > 0.5
    for trial in plan.trials[:10] if is_account else ():
        candidate, match = trial.candidate, next(iter(trial.candidate.measure.matches), None)
        is_plain = candidate.measure.kind == "name" and match and min(match.recall, match.precision) > 0.9
        if trial.result and is_plain and candidate.operation in ("change", "growth"):
            change = from_candidate(candidate, trial.result, answer.confidence)
            fits = len(answer.text) + len(change.text) < LONGEST_TEXT
            return replace(
                answer,
                text=f"{answer.text} {change.text}" if fits else answer.text,
                steps=change.steps,
                notes=change.notes if fits else (change.text, *change.notes),
                citations=answer.citations + change.citations,
            )
    return answer


def _impersonal(question: Question, entries: Sequence[Entry]) -> str:
    """The question with "it" for its company, and with the words that it takes from earlier turns."""
    carried = [token.text for token in question.tokens if token.kind == "word" and token.text not in question.text]
    return " ".join([scoped(question.text, entries)[0], *carried])

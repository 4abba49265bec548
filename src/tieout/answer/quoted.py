"""An answer in the filing's own words."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.answer.computed import from_candidate
from tieout.answer.declining import asked_spans
from tieout.answer.wording import LONGEST_TEXT
from tieout.core.answer import Answer
from tieout.core.citations import cite_sentence
from tieout.core.ledger import Entry
from tieout.plan.intent import intent_of
from tieout.plan.planner import Plan
from tieout.plan.question import Question
from tieout.plan.scope import scoped


def quoted(plan: Plan, entries: Sequence[Entry], in_words: float) -> Answer | None:
    question = plan.question
    if len(plan.companies) > 1 or (_figures_settle_it(plan) if question.is_yes_or_no else in_words < 0.1):
        return None
    from tieout.plan.quotes import quote

    measures = plan.companies[0]
    quotation = quote(_impersonal(question, entries), measures.books.ledgers, max(asked_spans(measures), default=None))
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
    return _with_its_change(answer, plan) if not verdict and intent_of(question.text)["summary"] > 0.5 else answer


def _figures_settle_it(plan: Plan) -> bool:
    """A sentence cannot do sums, so a question with an amount in it is for a program or for no one."""
    return bool(plan.question.limits) or bool(
        plan.best and plan.best.candidate.measure.kind == "name" and not plan.best.candidate.missed
    )


def _impersonal(question: Question, entries: Sequence[Entry]) -> str:
    """The question with "it" for its company, and with the words that it takes from earlier turns."""
    carried = [token.text for token in question.tokens if token.kind == "word" and token.text not in question.text]
    return " ".join([scoped(question.text, entries)[0], *carried])


def _with_its_change(answer: Answer, plan: Plan) -> Answer:
    """The mixed route: an account of why a line moved comes with the move itself, computed."""
    for trial in plan.trials[:10]:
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

"""The stage at which a reply went wrong, found by following its gold answer through the pipeline."""

from collections.abc import Callable, Sequence

import msgspec

from tieout.answer.computed import from_candidate
from tieout.core.answer import Answer, Citation
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.evaluation import Stage
from tieout.core.ledger import Entry, Ledger
from tieout.core.quantity import Quantity
from tieout.core.verdict import Verdict
from tieout.evaluate.gold import Abstain, Evidence, Labelled, Number, Question, Text
from tieout.plan.planner import Plan, Planner
from tieout.plan.propose import Trial
from tieout.search.retrieve import search

Fault = tuple[Stage, str]
SEARCHED = 20


def fault_of_answer(
    gold: Question, answer: Answer, unguarded: Callable[[], Answer], planner: Planner, entries: Sequence[Entry]
) -> Fault:
    """`unguarded` asks the local planner again, with nothing withheld."""
    if answer.planner == "llm":
        return "llm", "The LLM's answer passed the checks, and is not right."
    if isinstance(gold, Abstain):
        return "gate", f"It should have been declined, and had confidence {answer.confidence:g}."
    best = answer if answer.status == "answered" else unguarded()
    if gold.accepts(best):
        return "gate", f"The right answer was withheld, with confidence {best.confidence:g}."
    plan = planner.plan(planner.read(gold.question, [turn.question for turn in gold.turns], entries), entries)
    if plan.best and plan.best.problem:
        return "execution", f"The chosen program was refused. {plan.best.problem}"
    if rank := next((n for n, trial in enumerate(plan.trials, 1) if _gives(trial, gold)), None):
        return "ranking", f"The program ranked {rank} of {len(plan.trials)} is right, and another answer was preferred."
    if isinstance(gold, Number) and msgspec.structs.replace(gold, signed=False, any_scale=True).accepts(best):
        return "execution" if len(best.citations) > 1 else "reading", "The digits are right, and the sign or scale not."
    if not plan.companies:
        return "retrieval", "The question was tied to no one company in scope."
    if not gold.evidence:
        return "untraced", "No program gives the answer, and the line has no evidence to follow."
    return _fault_in_evidence(gold, best, plan, {entry.name for entry in entries}, planner)


def fault_of_verdict(gold: Labelled, verdict: Verdict) -> Fault:
    if "contradiction" in (gold.label, verdict.label):
        return "history", verdict.reason if gold.label == "accurate" else "The conflict with an earlier answer passed."
    if gold.label != "accurate":
        return "gate", "Every claim that was found passed as supported."
    if not verdict.claims:
        return "claims", verdict.reason
    doubted = sorted((c for c in verdict.claims if c.status != "supported"), key=lambda c: c.status != "wrong")
    if not doubted:
        return "gate", verdict.reason
    claim = doubted[0]
    return "figures" if claim.kind == "figure" else "words", f'"{claim.text}" was called {claim.status}. {claim.note}'


def _gives(trial: Trial, gold: Question) -> bool:
    """By its value, or for a choice among rows by its wording. Half of all tests give a yes or a no by chance."""
    if trial.result is None:
        return False
    value = trial.result.value
    if isinstance(value, Quantity):
        return gold.accepts(Answer(status="answered", text="", value=value.value, unit=value.unit))
    is_choice = isinstance(value, tuple) and isinstance(gold, Text)
    return is_choice and gold.accepts(from_candidate(trial.candidate, trial.result, 0))


def _fault_in_evidence(gold: Question, best: Answer, plan: Plan, in_scope: set[str], planner: Planner) -> Fault:
    if absent := next((each.doc for each in gold.evidence if each.doc not in in_scope), None):
        return "input", f"The evidence is in {absent}, which is not in scope."
    ledgers = {each.doc: planner.corpus.ledger(each.doc) for each in gold.evidence}
    ledgers |= {ledger.name: ledger for each in plan.companies for ledger in each.books.ledgers}
    printed = [citation for ledger in ledgers.values() for citation in _everything_in(ledger)]
    if unread := next((each for each in gold.evidence if not each.is_in(printed)), None):
        return "reading", f"No cell or sentence that was read holds {_named(unread)}."
    if isinstance(gold, Text) and all(each.is_in(best.citations) for each in gold.evidence):
        return "wording", "The evidence is cited, and the text does not say what it must."
    if isinstance(gold, Text) and best.program is None:
        found = {hit.id for hit in search(list(ledgers.values()), gold.question, SEARCHED)}
        chosen: Fault = "ranking", "Search finds the evidence, and other sentences were preferred."
    else:
        found = {fact for trial in plan.trials if trial.result for fact in trial.result.facts}
        chosen = "planning", "Candidate programs use the evidence, and not as the question asks."
    reached = [*best.citations, *(each for each in printed if each.id in found)]
    missed = next((each for each in gold.evidence if not each.is_in(reached)), None)
    return ("retrieval", f"No candidate has {_named(missed)}.") if missed else chosen


def _everything_in(ledger: Ledger) -> list[Citation]:
    sentences = {sentence.id: sentence for sentence in ledger.sentences}
    facts = (cite_fact(fact, sentences) for fact in ledger.facts if fact.origin == "table" or fact.source in sentences)
    return [*facts, *(cite_sentence(ledger.name, sentence) for sentence in ledger.sentences)]


def _named(evidence: Evidence) -> str:
    what = f'"{evidence.text}"' if evidence.text else f"page {evidence.page}" if evidence.page else "anything"
    return f"{what} of {evidence.doc}"

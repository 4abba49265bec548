"""The stage at which a reply went wrong, found by following its gold answer through the pipeline."""

from collections.abc import Callable, Sequence

import msgspec

from tieout.answer.phrasing import from_reading
from tieout.core.answer import Answer, Citation
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.errors import ProgramError
from tieout.core.evaluation import Stage
from tieout.core.ledger import Entry, Ledger
from tieout.core.verdict import Verdict
from tieout.evaluate.gold import Abstain, Evidence, Labelled, Number, Question, Text
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.reading import Reading
from tieout.resolve.scope import NoCompanyError
from tieout.search.retrieve import search

Fault = tuple[Stage, str]
SEARCHED = 20


def fault_of_answer(
    gold: Question, answer: Answer, unguarded: Callable[[], Answer], interpreter: Interpreter, entries: Sequence[Entry]
) -> Fault:
    """`unguarded` asks the local planner again, with nothing withheld."""
    if answer.planner == "llm":
        return "llm", "The LLM's answer passed the checks, and is not right."
    if isinstance(gold, Abstain):
        return "gate", f"It should have been declined, and had confidence {answer.confidence:g}."
    best = answer if answer.status == "answered" else unguarded()
    if gold.accepts(best):
        return "gate", f"The right answer was withheld, with confidence {best.confidence:g}."
    understanding = interpreter.understand([*(turn.question for turn in gold.turns), gold.question], entries)
    readings = understanding.readings
    if isinstance(understanding.problem, ProgramError):
        return "execution", f"The chosen program was refused. {understanding.problem}"
    if rank := next((n for n, reading in enumerate(readings, 1) if _gives(reading, gold)), None):
        return "ranking", f"The program ranked {rank} of {len(readings)} is right, and another answer was preferred."
    if isinstance(gold, Number) and msgspec.structs.replace(gold, signed=False, any_scale=True).accepts(best):
        return "execution" if len(best.citations) > 1 else "reading", "The digits are right, and the sign or scale not."
    try:
        own = [ledger for books in understanding.books for ledger in books.ledgers]
    except NoCompanyError:
        return "retrieval", "The question was tied to no one company in scope."
    if not gold.evidence:
        return "untraced", "No program gives the answer, and the line has no evidence to follow."
    if absent := next((each.doc for each in gold.evidence if each.doc not in {e.name for e in entries}), None):
        return "input", f"The evidence is in {absent}, which is not in scope."
    cited = [interpreter.corpus.ledger(each.doc) for each in gold.evidence]
    return _fault_in_evidence(gold, best, readings, list({each.name: each for each in (*cited, *own)}.values()))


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


def _gives(reading: Reading, gold: Question) -> bool:
    """Half of all tests give a yes or a no by chance, so they do not count."""
    return not isinstance(reading.result.value, bool) and gold.accepts(from_reading(reading, gold.question))


def _fault_in_evidence(gold: Question, best: Answer, readings: Sequence[Reading], ledgers: Sequence[Ledger]) -> Fault:
    printed = [citation for ledger in ledgers for citation in _everything_in(ledger)]
    if unread := next((each for each in gold.evidence if not each.is_in(printed)), None):
        return "reading", f"No cell or sentence that was read holds {_named(unread)}."
    if isinstance(gold, Text) and all(each.is_in(best.citations) for each in gold.evidence):
        return "wording", "The evidence is cited, and the text does not say what it must."
    if isinstance(gold, Text) and best.program is None:
        found = {hit.id for hit in search(ledgers, gold.question, SEARCHED)}
        chosen: Fault = "ranking", "Search finds the evidence, and other sentences were preferred."
    else:
        found = {fact for reading in readings for fact in reading.result.facts}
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

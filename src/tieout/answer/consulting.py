"""Answers through an LLM. Its reply becomes an answer only by passing the checks, and it is told why one did not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from tieout.answer.asking import MIN_CONFIDENCE
from tieout.answer.computed import computed
from tieout.answer.computing import outcome
from tieout.answer.phrasing import from_reading
from tieout.answer.references import divided, passages_of
from tieout.answer.routing import Request, asks_how_much, is_general, wants_advice, wants_synthesis
from tieout.answer.wording import clipped
from tieout.core.answer import Answer, Citation, Point, Turn
from tieout.core.errors import ProgramError
from tieout.core.verdict import Verdict
from tieout.language.periods import find_whens
from tieout.language.scope import scoped
from tieout.plan.linking import Linking, made_whole
from tieout.plan.llm.chat import Chat, Meter
from tieout.plan.llm.doubts import doubts
from tieout.plan.llm.evidence import Evidence
from tieout.plan.llm.planner import DeclinedError, Exchange, RefusedError, Reply
from tieout.plan.llm.programs import Program, program_of
from tieout.plan.question import Question
from tieout.resolve.scope import NoCompanyError
from tieout.verify import llm_text
from tieout.verify.checker import Checker
from tieout.verify.fhri import UNDATED, Components, scenario_of
from tieout.verify.gate import least_groundedness, rated

# Judgements, not measurements: how often a given model is right is not known.
CHECKED, UNSOURCED, DOUBTED = 0.75, 0.6, 0.3
MOST_FAULTS = 3
CONFIRMED = "Computed from the cited figures. The LLM and the local planner agree."
UNCONFIRMED = "Computed from the cited figures, which only the LLM chose: check that they are the ones you meant."
REWORDED = "Written by an LLM and checked claim by claim. A rewording can still shift the sense: read the citations."
UNVERIFIED = "No source bears this out: it is the LLM's general knowledge."


class Consultation:
    """One question's. `local` is the local planner's answer, which serves as a second opinion."""

    def __init__(self, linking: Linking, request: Request, local: Answer, news: Sequence[Citation] = ()) -> None:
        text, (filings, references) = request.text, divided(request.entries)
        accounts, references = (filings, references) if filings else (references, [])
        interpreter, turns = linking.interpreter, [*request.earlier, text]
        directory, subject = interpreter.directory_of(tuple(accounts)), scoped(text, accounts)[0]
        understanding = interpreter.understand(turns, accounts)
        self.linking, self.request, self.local, self.directory = linking, request, local, directory
        self.accounts, self.question = accounts, made_whole(turns, understanding, directory)
        self.is_open = wants_synthesis(text) or wants_advice(text)
        is_specific = asks_how_much(text) or bool(find_whens(text))
        self.may_guess = local.status != "answered" and is_general(text, directory) and not is_specific
        wants_words = self.is_open or self.may_guess or understanding.in_words > 0.5
        try:
            # A query that the parser has not understood may lack a company that the question names.
            named = (interpreter.books_of(each[0]) for each in self.question.companies if len(each) == 1)
            companies = [
                linking.measures(self.question, each) for each in dict.fromkeys([*named, *understanding.books])
            ]
        except NoCompanyError:
            companies = []
        others = [*passages_of(references, subject, interpreter.corpus), *news]
        # A figure that only another document has can be quoted, but not computed.
        self.wants_figure = not (
            wants_words or self.question.is_yes_or_no or (references and is_general(text, directory))
        )
        self.evidence = Evidence(subject, companies, others, not self.wants_figure)
        if self.is_open:
            self.evidence.survey()

    def answer(self, chat: Chat, meter: Meter) -> Answer | None:
        """None where there is nothing to ask the model. Raises RefusedError or ChatError."""
        exchange = partial(Exchange, self.question.text, self.request.history)
        if self.evidence.companies or self.evidence.others:
            try:
                return exchange(self.evidence, self.wants_figure).run(chat, meter, self.accept)
            except DeclinedError:
                if not self.may_guess:
                    raise
        return exchange(None).run(chat, meter, self._unsourced) if self.may_guess else None

    def accept(self, reply: Reply) -> Answer:
        """The answer that a reply from the sources makes. Raises RefusedError."""
        if reply.action == "compute" and wants_advice(self.request.text):
            raise RefusedError("it gave advice", "No program settles this: say the facts that bear on it, or decline.")
        if reply.action == "compute":
            return self._computed(reply.content)
        return self._said(" ".join(reply.content.split()))

    def _computed(self, written: str) -> Answer:
        evidence = self.evidence
        try:
            program = program_of(written, evidence.operands, self.question)
        except ProgramError as error:
            raise RefusedError("its program could not be run", str(error)) from None
        answer = _worded(program, evidence, self.question)
        doubted = list(dict.fromkeys([*doubts(program, evidence), *self._dissent(answer)]))
        if self.request.least > DOUBTED:
            _refuse("its program did not fit the question", doubted)
        is_confirmed = not doubted and _agree(answer, self.local) and self.local.confidence >= MIN_CONFIDENCE
        confidence = DOUBTED if doubted else max(CHECKED, self.local.confidence) if is_confirmed else CHECKED
        answer = replace(answer, confidence=confidence, notes=(*answer.notes, *doubted))
        temporal = 1 if self.question.whens else UNDATED
        components = Components(grounding=1, numeric=confidence, temporal=temporal, citation=1)
        if is_confirmed:
            return rated(answer, self.question.text, len(evidence.companies), components, CONFIRMED)
        scenario = scenario_of(self.question.text, len(evidence.companies))
        return replace(answer, reliability=scenario.reliability(components, "yellow", UNCONFIRMED))

    def _dissent(self, answer: Answer) -> Iterator[str]:
        """The local planner's confidence is measured, so where it is the surer it has the last word."""
        if self.local.program and self.local.confidence > CHECKED and not _agree(answer, self.local):
            yield f"Another planner has a different result, from: {'; '.join(self.local.steps) or self.local.text}"

    def _said(self, text: str) -> Answer:
        evidence = self.evidence
        _refuse("its text was not plain sentences", llm_text.form_faults(text))
        asked, verdicts = self.question.text, list[Verdict]()
        if evidence.companies:
            earlier = list(map(Turn, self.request.earlier))
            verdicts.append(Checker(self.linking.interpreter).check(text, asked, earlier, self.accounts))
        if evidence.others:
            verdicts.append(llm_text.against_passages(text, asked, evidence.others))
        _refuse("the sources did not bear out its text", llm_text.sourced_faults(text, verdicts, evidence))
        if not self.is_open:
            _refuse(
                "its text did not answer the question",
                llm_text.evasions(text, self.question.words(self.question.content)),
            )
        claims = llm_text.supporting(text, verdicts)
        best = max(verdicts, key=lambda verdict: sum(claim in claims for claim in verdict.claims))
        if (grounding := _grounding(best)) < least_groundedness():
            _refuse("its text was too loosely grounded", ["Keep closer to the evidence's wording."])
        citations: dict[Citation, None] = dict.fromkeys(each for claim in claims for each in claim.citations)
        answer = Answer(status="answered", text=text, confidence=CHECKED, citations=tuple(citations), planner="llm")
        components = Components(
            grounding=grounding,
            numeric=1 if any(claim.kind != "words" for claim in claims) else None,
            citation=sum(bool(claim.citations) for claim in claims) / len(claims),
        )
        scenario = scenario_of(asked, len(evidence.companies))
        return replace(answer, reliability=scenario.reliability(components, "yellow", REWORDED))

    def _unsourced(self, reply: Reply) -> Answer:
        text = " ".join(reply.content.split()) if reply.action == "say" else ""
        _refuse("its text was not plain sentences", llm_text.form_faults(text))
        _refuse("it gave a figure with no source", llm_text.unsourced_faults(text, self.question.text))
        if self.directory.mentions(text):
            raise RefusedError("it spoke of a company with no source", "Name no company.")
        components = Components(grounding=0, citation=0)
        return Answer(
            status="answered",
            text=f"Unverified: {text}",
            confidence=UNSOURCED,
            reliability=scenario_of(self.question.text).reliability(components, "yellow", UNVERIFIED),
            planner="llm",
            unverified=True,
        )


def _refuse(reason: str, faults: Iterable[str]) -> None:
    if found := list(dict.fromkeys(faults)):
        raise RefusedError(reason, " ".join(found[:MOST_FAULTS]))


def _grounding(verdict: Verdict) -> float:
    grounding = verdict.reliability["grounding"]
    return grounding if isinstance(grounding, int | float) else 0


def _worded(program: Program, evidence: Evidence, question: Question) -> Answer:
    """In the filing's labels, and with no word of the model's."""
    first, *others = operands = list(program.operands.values())
    if not others and program.result.value == first.result.value:
        return replace(from_reading(first.reading(CHECKED), question.text), planner="llm")
    notes = list(dict.fromkeys(note for operand in operands for note in operand.bound.notes))
    answer = computed(program.result, [each.books for each in evidence.companies], "", CHECKED, notes)
    shared = [_shared(getattr(each, part) for each in operands) for part in ("owner", "period")]
    setting = f" ({', '.join(filter(None, shared))})" if any(shared) else ""
    text = clipped(f"{outcome(program.result, answer.steps, question.style)}{setting}.")
    return replace(answer, text=text, series=tuple(_points(program)), planner="llm")


def _points(program: Program) -> Iterator[Point]:
    for label, quantity in program.result.labelled.items():
        operands = program.entries[label]
        company, period = _shared(each.company.books.company for each in operands), _shared(e.period for e in operands)
        yield Point(label=label, company=company, period=period, value=quantity.value, unit=quantity.unit)


def _shared(values: Iterable[str | None]) -> str | None:
    distinct = set(values)
    return distinct.pop() or None if len(distinct) == 1 else None


def _agree(one: Answer, other: Answer) -> bool:
    """To far more digits than any filing prints, but not to the last of a division's."""

    def rounded(answer: Answer) -> list[str]:
        values = [answer.value] if answer.value is not None else [point.value for point in answer.series]
        return sorted(f"{float(value):.10g}" if isinstance(value, Decimal) else value for value in values)

    # The largest and the smallest of some entries have the same series.
    choices = [re.findall(r"^(?:largest|smallest|which)\b", answer.program or "") for answer in (one, other)]
    return bool(rounded(one)) and rounded(one) == rounded(other) and choices[0] == choices[1]

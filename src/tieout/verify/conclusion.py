"""Test a text's answer to its question against tieout's own."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.ledger import Entry
from tieout.core.quantity import Quantity
from tieout.core.verdict import Claim
from tieout.plan.question import Question
from tieout.program.execute import Result, run
from tieout.resolve.reading import Reading, Understanding
from tieout.resolve.scope import NoCompanyError
from tieout.verify.arithmetic import CARRIED_ROUNDING
from tieout.verify.findings import Finding, spelled
from tieout.verify.judge import Passage, coverage, telling_words
from tieout.verify.mentions import Mention
from tieout.verify.wording import NEGATION, any_of, direction_of

SURE, LIKELY, POSSIBLE = 0.8, 0.4, 0.03
MOST_OUTCOMES = 4
LONG_ANSWER = 60  # words; a short answer need not repeat any of its question
LEAST_RELEVANCE = 0.6
_UNDECIDED = re.compile(rf"\b(?:if|whether)\b|:$|{any_of('aside', 'refusal')}", re.I)
MOST_EXCERPT_FACTS = 2000
_FORMULA = re.compile(r"=[^=\d]*[a-z]\)? ?[/÷] ?\(?[a-z]", re.I)
_YES_OR_NO = re.compile(r"\W*(yes|no)\b(?=[,.:;!]| [-–—]|\W*$)", re.I)


@dataclass(frozen=True)
class Conclusion:
    question: Question
    understanding: Understanding | None  # where there is a question
    entries: Sequence[Entry]

    @property
    def readings(self) -> Sequence[Reading]:
        return self.understanding.readings if self.understanding else ()

    @property
    def confidence(self) -> float:
        return self.readings[0].confidence if self.readings else 0

    @cached_property
    def results(self) -> list[Result]:
        """What the question may mean, best first. The surer the best reading, the fewer."""
        found = [each.result for each in self.readings[: 1 if self.confidence > SURE else MOST_OUTCOMES]]
        if books := self._page():
            from tieout.plan.excerpt import plan_excerpt

            proposals = plan_excerpt(self.question.text, (), books.ledgers)[:MOST_OUTCOMES]
            likely = [run(each.program, books.facts, each.literals) for each in proposals if each.confidence > POSSIBLE]
            found = [*found, *likely] if self.confidence > LIKELY else [*likely, *found]
        return found

    def _page(self) -> Books | None:
        """The one page with no cover that a figure is asked of."""
        if not self.understanding or (self.understanding.in_words > 0.5 and not self.question.is_yes_or_no):
            return None
        try:
            books, *others = self.understanding.books
        except NoCompanyError:
            return None
        return None if others or books.company or len(books.facts) > MOST_EXCERPT_FACTS else books

    def confirm(self, finding: Finding) -> Finding | None:
        """A figure that is the answer to the question, or one of the steps to it."""
        figure, subject = finding.figure, finding.mention.subject
        if finding.claim.diagnosis in ("sign", "direction"):
            return None
        is_mistaken = finding.claim.diagnosis in ("period", "year_to_date", "row")
        is_misnamed = is_mistaken and not self._echoes(finding.mention)
        if is_misnamed and not finding.mention.statement.is_working:
            return None
        # A runner-up is often the very row or year that the text has mistaken for the answer.
        for result in self.results[: 1 if is_mistaken else None]:
            if isinstance(result.value, Quantity) and figure.fits(result.value):
                is_opposed = finding.clause.is_change and finding.clause.direction * result.value.value < 0
                is_opposed = is_opposed or (figure.value < 0 < result.value.value and figure.unit == "percent")
                if not is_opposed:
                    return finding.settled("supported", result.value, result.facts.values(), "it answers the question.")
        is_step = subject and (subject.is_named or finding.mention.statement.is_working) and figure.digits > 2
        for result in self.results[:1] if is_step and finding.claim.diagnosis not in ("period", "year_to_date") else ():
            for step in result.values.values():
                if isinstance(step, Quantity) and figure.fits(step):
                    facts = [
                        f for f in result.facts.values() if abs(f.value) == abs(step.value)
                    ] or result.facts.values()
                    return finding.settled("supported", step, facts, "a step towards the answer.")
        return None

    def refute(self, findings: Sequence[Finding]) -> list[Finding]:
        """Where no figure is the answer, the one that is put forward as the answer is wrong, however it was reached."""
        result = self.results[0] if self.confidence > LIKELY else None
        if result is None or not isinstance(result.value, Quantity):
            return list(findings)
        truth = result.value
        if self._is_among(findings) or not any(f.mention.index for f in findings):  # or it is another company's
            return list(findings)
        offered = [
            f for f in findings if f.figure.suits(truth.unit) and self._echoes(f.mention) and not f.clause.is_base
        ]
        is_move = self.readings[0].program.operation in ("change", "growth", "cagr")
        offered = [f for f in offered if is_move or not f.clause.is_change]
        is_worked = any(f.mention.statement.is_working for f in findings)
        final = (offered[-1] if is_worked or len(result.facts) > 1 else offered[0]) if offered else None
        if final is None or final.claim.status == "wrong":
            return list(findings)
        # Prose that gives several figures may well answer on another fair definition.
        is_free = len(findings) > 2 and not (is_worked or self.question.definitions)
        if is_free and (self.confidence < SURE or (final.is_supported and len(final.facts) > 1)):
            return list(findings)
        if final.is_supported and (self.confidence < SURE or not self._is_pinned(final)):
            return list(findings)
        note = f"the answer to the question is {spelled(truth, result.facts.values())}."
        settled = final.settled("wrong", truth, result.facts.values(), note, "value")
        if self._has_own_formula(final, findings):
            settled = final.settled(
                "unsupported", note=f"it follows from the writer's own formula; by tieout's, {note}"
            )
        return [settled if finding is final else finding for finding in findings]

    def _has_own_formula(self, final: Finding, findings: Sequence[Finding]) -> bool:
        """The question leaves a ratio undefined, and the text spells out a formula and works it from true figures."""
        is_sound = final.figure.unit in (None, "ratio") and all(finding.is_supported for finding in findings)
        is_spelled = _FORMULA.search(final.mention.statement.text)
        return bool(is_sound and is_spelled and not self.question.definitions)

    def is_evaded(self, text: str, figures: Sequence[Finding]) -> bool:
        """Whether the text, however true, is about something other than what was asked."""
        if self._is_among(figures):
            return False
        if self.confidence > SURE and isinstance(value := self.results[0].value, Quantity):
            is_asked_for = any(f.figure.suits(value.unit) and self._echoes(f.mention) for f in figures)
            if not is_asked_for and (not figures or len(text.split()) > LONG_ANSWER):
                return True
        main = self.question.words(place for place in self.question.content if not self.question.tokens[place].aside)
        is_long = len(text.split()) > LONG_ANSWER and len(telling_words(main)) > 1
        return is_long and coverage(main, [Passage(text)]) < LEAST_RELEVANCE

    def _is_among(self, findings: Sequence[Finding]) -> bool:
        answers = [each.value for each in self.results if isinstance(each.value, Quantity)]
        figures = (f.figure.widened(CARRIED_ROUNDING * f.is_supported) for f in findings)
        return any(figure.fits(answer) for figure in figures for answer in answers)

    def yes_or_no(self, mention: Mention, is_bare: bool) -> Finding | None:
        """A leading "Yes" or "No". The filings' sentences are asked only where the text has no other claim."""
        if not (self.question.is_yes_or_no and mention.index):
            return None
        text, start = mention.statement.text, mention.statement.start
        said = _YES_OR_NO.match(text) or self._restated(text)
        settled = said and (self._computed_truth() or (self._quoted_truth() if is_bare else None))
        if not (said and settled):
            return None
        truth, citations = settled
        start, end = start + said.start(1), start + said.end(1)
        claim = Claim(text=said[1], start=start, end=end, kind="direction", status="supported", citations=citations)
        if truth != bool(NEGATION.search(said[1])):
            return Finding(claim, mention)
        word = "yes" if truth else "no"
        wrong = replace(claim, status="wrong", correction=word, diagnosis="direction", note=f"The sources say {word}.")
        return Finding(wrong, mention, support=0)

    def _computed_truth(self) -> tuple[bool, tuple[Citation, ...]] | None:
        if self.confidence <= SURE or not isinstance(truth := self.results[0].value, bool):
            return None
        sentences = ChainMap(*(books.sentences for books in self.readings[0].books))
        return truth, tuple(cite_fact(fact, sentences) for fact in self.results[0].facts.values())

    def _quoted_truth(self) -> tuple[bool, tuple[Citation, ...]] | None:
        from tieout.quote import quote

        quotation = quote(self.understanding) if self.understanding else None
        if quotation is None or quotation.verdict is None or quotation.confidence < LIKELY:
            return None
        return quotation.verdict == "yes", tuple(map(cite_sentence, quotation.documents, quotation.sentences))

    def _restated(self, text: str) -> re.Match[str] | None:
        """An answer that turns the question into a statement, as in "It is not capital-intensive"."""
        main = self.question.words(place for place in self.question.content if not self.question.tokens[place].aside)
        is_direct = not (_UNDECIDED.search(text) or direction_of(text) or re.search(r"\d[.,%]\d|[$£€]", text))
        return re.match(r"(.+)", text) if is_direct and coverage(main, [Passage(text)]) > 0.9 else None

    def _is_pinned(self, finding: Finding) -> bool:
        """A supported figure may rest on another fair definition, unless the question gives one or names a row."""
        is_read = any(each.truth == finding.truth and each.recall > 0.6 for each in finding.readings[:1])
        return bool(self.question.definitions) or not is_read

    def _echoes(self, mention: Mention) -> bool:
        """Whether the clause names nothing, and no period, beyond what the question does."""
        asked = {token.stem for token in self.question.tokens}
        own = Question("", mention.own)
        extra = [t for p, t in enumerate(own.tokens) if p in own.content and t.kind == "word" and t.stem not in asked]
        extra = [token for token in extra if not mention.index or mention.index.label_counts[token.stem]]
        ends = {figure.span.last for best in self.readings[:1] for figure in best.program.figures if figure.books}
        is_then = not ends or not mention.dating.is_stated or any(span.last in ends for span in mention.dating.spans)
        return is_then and len(extra) <= (len(own.content) - len(extra)) // 3

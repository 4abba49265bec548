"""Test a text's answer to its question against tieout's own."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.citations import cite_fact, cite_sentence
from tieout.core.quantity import Quantity
from tieout.core.verdict import Claim
from tieout.language.describing import TESTS, described
from tieout.language.literals import literals_in
from tieout.language.marking import HEADING_WORDS
from tieout.language.query import Query
from tieout.program.execute import Result, run
from tieout.program.metrics import house_notes
from tieout.resolve.catalog import spellings
from tieout.resolve.reading import Reading, Understanding
from tieout.resolve.scope import NoCompanyError
from tieout.resolve.timing import timing_of
from tieout.verify.findings import Finding, spelled
from tieout.verify.judge import Passage, coverage, telling_words
from tieout.verify.mentions import Mention
from tieout.verify.wording import NEGATION, any_of, direction_of
from tieout.verify.workings import CARRIED_ROUNDING

SURE, LIKELY, POSSIBLE = 0.8, 0.4, 0.03
MOST_OUTCOMES = 4
_ARITHMETIC = frozenset({"add", "sub", "mul", "div", "share", "excl"})
LONG_ANSWER = 60  # words; a short answer need not repeat any of its question
LEAST_RELEVANCE = 0.6
_UNDECIDED = re.compile(rf"\b(?:if|whether)\b|:$|{any_of('aside', 'refusal')}", re.I)
MOST_EXCERPT_FACTS = 2000
_FORMULA = re.compile(r"=[^=\d]*[a-z]\)? ?[/÷] ?\(?[a-z]", re.I)
_YES_OR_NO = re.compile(r"\W*(yes|no)\b(?=[,.:;!]| [-–—]|\W*$)", re.I)


@dataclass(frozen=True)
class Conclusion:
    question: str
    understanding: Understanding | None  # where there is a question

    @cached_property
    def query(self) -> Query | None:
        parses = [*(each.parse for each in self.readings), *(self.understanding.parses if self.understanding else ())]
        return parses[0].query if parses else None

    @cached_property
    def literals(self) -> frozenset[Decimal]:
        return literals_in(self.question)

    @cached_property
    def gist(self) -> str:
        """The question as a heading. One that is long, or that leans on earlier turns, is put as it was read."""
        is_whole = self.understanding is None or not self.understanding.scope.earlier
        is_short = len(self.question.split()) <= HEADING_WORDS
        return self.question if (is_whole and is_short) or not self.query else described(self.query)

    @cached_property
    def subject(self) -> str:
        """The words that say what it asks about."""
        nodes = self.query.walk() if self.query else ()
        return " ".join(span for node in nodes for span in (*node.spans("of"), *node.spans("basis"), *node.spans()))

    @property
    def is_yes_or_no(self) -> bool:
        return self._has(TESTS | {"whether"})

    def _has(self, operations: frozenset[str]) -> bool:
        return self.query is not None and any(node.name in operations for node in self.query.walk())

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

            proposals = plan_excerpt(self.question, (), books.ledgers)[:MOST_OUTCOMES]
            likely = [run(each.program, books.facts, each.literals) for each in proposals if each.confidence > POSSIBLE]
            found = [*found, *likely] if self.confidence > LIKELY else [*likely, *found]
        return found

    def _page(self) -> Books | None:
        """The one page with no cover that a figure is asked of."""
        if not self.understanding or (self.understanding.in_words > 0.5 and not self.is_yes_or_no):
            return None
        try:
            books, *others = self.understanding.books
        except NoCompanyError:
            return None
        return None if others or books.company or len(books.facts) > MOST_EXCERPT_FACTS else books

    def confirm(self, finding: Finding) -> Finding | None:
        """A figure that is the answer to the question, or one of the steps to it."""
        figure, mention, diagnosis = finding.figure, finding.mention, finding.claim.diagnosis
        is_working = mention.statement.is_working
        if diagnosis in ("sign", "direction", "arithmetic") or not (is_working or self._echoes(mention)):
            return None
        # A runner-up is often the very row or year that the text has mistaken for the answer.
        for result in self.results[: 1 if finding.claim.status == "wrong" else None]:
            if isinstance(value := result.value, Quantity) and figure.widened(CARRIED_ROUNDING * is_working).fits(
                value
            ):
                is_opposed = mention.is_move and mention.direction * value.value < 0
                if not (is_opposed or (figure.value < 0 < value.value and figure.unit == "percent")):
                    return finding.settled(
                        "supported", value, result.facts.values(), self._noted("it answers the question.", result)
                    )
        is_step = figure.digits > 2 and diagnosis not in ("period", "year_to_date")
        for result in self.results[:1] if is_step else ():
            for step in result.values.values():
                if isinstance(step, Quantity) and figure.fits(step):
                    facts = [fact for fact in result.facts.values() if abs(fact.value) == abs(step.value)]
                    return finding.settled(
                        "supported", step, facts or result.facts.values(), "a step towards the answer."
                    )
        return None

    def _noted(self, note: str, result: Result) -> str:
        """With the house definitions that the result rests on."""
        bounds = (each.program.bound for each in self.readings if each.result is result)
        return " ".join([note, *house_notes(next(bounds, None))])

    def refute(self, findings: Sequence[Finding]) -> list[Finding]:
        """Where no figure is the answer, the one that is put forward as the answer is wrong, however it was reached."""
        result = self.results[0] if self.confidence > LIKELY else None
        if result is None or not isinstance(result.value, Quantity):
            return list(findings)
        truth = result.value
        if self._is_among(findings) or not any(f.mention.books for f in findings):  # or it is another company's
            return list(findings)
        offered = [f for f in findings if f.figure.suits(truth.unit) and self._echoes(f.mention)]
        is_move = self.readings[0].program.operation in ("change", "growth", "cagr")
        offered = [f for f in offered if is_move or not f.mention.is_move]
        is_worked = any(f.mention.statement.is_working for f in findings)
        final = (offered[-1] if is_worked or len(result.facts) > 1 else offered[0]) if offered else None
        if final is None or final.claim.status == "wrong":
            return list(findings)
        # Prose that gives several figures may well answer on another fair definition.
        is_free = len(findings) > 2 and not (is_worked or self._has(_ARITHMETIC))
        if is_free and (self.confidence < SURE or (final.is_supported and len(final.facts) > 1)):
            return list(findings)
        if final.is_supported and (self.confidence < SURE or not self._is_pinned(final)):
            return list(findings)
        note = self._noted(f"the answer to the question is {spelled(truth, result.facts.values())}.", result)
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
        return bool(is_sound and is_spelled and not self._has(_ARITHMETIC))

    def is_evaded(self, text: str, figures: Sequence[Finding]) -> bool:
        """Whether the text, however true, is about something other than what was asked."""
        if self._is_among(figures):
            return False
        if self.confidence > SURE and isinstance(value := self.results[0].value, Quantity):
            is_asked_for = any(f.figure.suits(value.unit) and self._echoes(f.mention) for f in figures)
            if not is_asked_for and (not figures or len(text.split()) > LONG_ANSWER):
                return True
        is_long = len(text.split()) > LONG_ANSWER and len(telling_words(self.subject)) > 1
        return is_long and coverage(self.subject, [Passage(text)]) < LEAST_RELEVANCE

    def _is_among(self, findings: Sequence[Finding]) -> bool:
        answers = [each.value for each in self.results if isinstance(each.value, Quantity)]
        figures = (f.figure.widened(CARRIED_ROUNDING * f.is_supported) for f in findings)
        return any(figure.fits(answer) for figure in figures for answer in answers)

    def yes_or_no(self, mention: Mention, is_bare: bool) -> Finding | None:
        """A leading "Yes" or "No". The filings' sentences are asked only where the text has no other claim."""
        if not (self.is_yes_or_no and mention.books):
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
        is_direct = not (_UNDECIDED.search(text) or direction_of(text) or re.search(r"\d[.,%]\d|[$£€]", text))
        return re.match(r"(.+)", text) if is_direct and coverage(self.subject, [Passage(text)]) > 0.9 else None

    def _is_pinned(self, finding: Finding) -> bool:
        """A supported figure may rest on another fair definition, unless the question gives one or names a row."""
        is_read = finding.outcome is not None and finding.outcome.confidence > LIKELY
        return self._has(_ARITHMETIC) or not is_read

    def _echoes(self, mention: Mention) -> bool:
        """Whether its claim names little, and no period, beyond what the question does."""
        claim, asked = mention.query, spellings(f"{self.question} {self.subject}").keys()
        spans = (span for leaf in claim.leaves for key in ("of", "basis", None) for span in leaf.spans(key))
        own = spellings(
            " ".join(
                span for span in spans if span in (mention.nearby if mention.statement.is_working else mention.sentence)
            )
        ).keys()
        ends = {figure.span.last for best in self.readings[:1] for figure in best.program.figures if figure.books}
        when = " ".join(span for span in claim.spans("at") if span in mention.sentence)
        timing = timing_of(when, mention.books) if when and mention.books else None
        is_then = not (ends and timing) or any(span.last in ends for span in timing.lasts)
        return is_then and not claim.spans("shift") and len(own - asked) <= len(own & asked) // 2

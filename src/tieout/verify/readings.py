"""What a clause may be stating: the rows and metrics that its words name, at the periods that it may be for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.plan.index import Index, Target
from tieout.plan.link import Linker
from tieout.plan.measures import Measure, Measures
from tieout.plan.question import Question
from tieout.plan.tokens import Token
from tieout.program.books import Books
from tieout.program.execute import run
from tieout.program.series import Bound
from tieout.verify.figures import Figure
from tieout.verify.timeline import Dating

Words = tuple[Token, ...]
MOST_LINKED, MOST_BY_VALUE = 14, 40
MOST_OWN_LOST = 0.3  # borrowed words may narrow what a clause's own words name, but not replace it
_BREAK = Token("sign", ";", ";")


@dataclass(frozen=True, slots=True)
class Reading:
    """One quantity, and how well it fits one way of taking the clause's words."""

    measure: Measure
    phrase: int
    span: Span
    truth: Quantity
    facts: tuple[Fact, ...]
    since: Span | None = None  # where it is a change that is worked out

    @property
    def recall(self) -> float:
        """The words around a number in its sentence say what it is, as much as its label does."""
        recall = self.measure.matches[0].recall
        return min(1, recall * 1.25) if self.measure.kind == "sentence" else recall

    @property
    def precision(self) -> float:
        return self.measure.matches[0].precision

    @property
    def score(self) -> float:
        return self.measure.score

    @property
    def title(self) -> str:
        if self.since:
            return f"the change in {self.measure.title} from {self.since} to {self.span}"
        is_balance = all(fact.start is None and fact.origin == "table" for fact in self.facts)
        return f"{self.measure.title} {f'at {self.span.closing}' if is_balance else f'for {self.span}'}"


class Subject:
    """A clause's own words, with those that it may borrow: from its sentence, earlier ones and the question."""

    def __init__(self, index: Index, own: Words, borrowed: Sequence[Words]) -> None:
        tokens, groups = [], []
        for number, words in enumerate(dict.fromkeys([own, *filter(None, borrowed)])):
            groups.append(frozenset(range(len(tokens), len(tokens) + len(words))))
            tokens += [*(replace(token, inherited=number > 0) for token in words), _BREAK]
        self.question = Question("", tuple(tokens))
        self.measures = Measures(Linker(self.question, index))
        self.books = index.books
        self._own = groups[0]
        self.is_named = any(index.holds(tokens[p].stem) or p in self.measures.linker.glossed for p in self._own_content)
        nearest = groups[1:2] if not self.is_named else []
        phrases = [self._own | group for group in groups[0 if self.is_named else 1 :]]
        phrases += [self._own | near | group for near in nearest for group in groups[2:]]
        self._phrases = [phrase for phrase in phrases if phrase & self.question.content]

    @cached_property
    def linked(self) -> list[tuple[int, Measure]]:
        """The best measures for each phrase, with the phrase's number."""
        simple = (self.measures.simple(phrase, MOST_LINKED) for phrase in self._phrases)
        return [(number, measure) for number, measures in enumerate(simple) for measure in measures]

    def printing(self, figure: Figure) -> list[tuple[int, Measure]]:
        """The rows and sentences that print the figure, and share a word with the clause."""
        linker = self.measures.linker
        said = {term for bridge in linker.bridges for term in bridge.terms}

        def shared(target: Target) -> float:
            near = said & (target.label | target.path | target.qualifier | target.heading)
            return sum(map(linker.index.weight, near)) + sum(map(linker.index.weight, said & target.context)) / 2

        printed = dict.fromkeys(target for target, _ in printed_as(linker.index, figure))
        targets = sorted(filter(shared, printed), key=shared, reverse=True)[:MOST_BY_VALUE]
        matches = (linker.matches(targets, phrase) for phrase in self._phrases)
        return [(number, self.measures.of(match)) for number, found in enumerate(matches) for match in found]

    def keeps_own_words(self, measure: Measure) -> bool:
        return self._own_recall(measure) >= self._best_own_recall - MOST_OWN_LOST

    def levels(self, measures: Iterable[tuple[int, Measure]], spans: Iterable[Span]) -> Iterator[Reading]:
        spans = list(spans)
        for phrase, measure in measures:
            for span in spans:
                if found := evaluate(self.books, measure.bind(span) or self._loosely(measure, span)):
                    yield Reading(measure, phrase, span, *found)

    def changes(self, measures: Iterable[tuple[int, Measure]], dating: Dating) -> Iterator[Reading]:
        """Each measure's difference and growth. Costs that are printed in brackets count as positive."""
        for phrase, measure in measures:
            unsigned = measure.unsigned()
            for span in dating.spans:
                now = evaluate(self.books, unsigned.bind(span))
                for since in dating.starts(span) if now else ():
                    before = evaluate(self.books, unsigned.bind(since))
                    if now and before and before[1] != now[1]:
                        for truth in _moves(now[0], before[0], (span.last - since.last) / Decimal(4)):
                            yield Reading(measure, phrase, span, truth, now[1] + before[1], since)

    def _loosely(self, measure: Measure, span: Span) -> Bound | None:
        """A number in a sentence may be dated by the report alone, or name its year among its words."""
        if measure.series is None:
            return None
        fact, latest = measure.series.facts[0], self.books.latest
        if measure.kind == "row":
            is_due = str(span.year) in f"{fact.label} {fact.qualifier}"
            return measure.series.operand(fact) if is_due else None
        report, own = self.books.reports.get(fact.document), self.books.span_of(fact)
        is_ahead = latest is not None and span.last > latest.last
        is_vague = own is None or (own == report and own.last - 4 < span.last)
        is_same_end = own is not None and own.last == span.last and not span.quarters
        names_year = str(span.year) in self.books.sentences[fact.source].text
        is_meant = is_same_end or (is_ahead and names_year) or (is_vague and (names_year or report == span.closing))
        return measure.series.operand(fact) if is_meant else None

    @property
    def _own_content(self) -> frozenset[int]:
        return self._own & self.question.content

    def _own_recall(self, measure: Measure) -> float:
        weights = {place: self.measures.linker.weights[place] for place in self._own_content}
        boost = 1.25 if measure.kind == "sentence" else 1
        said = sum(weight * min(1, boost * measure.explained.get(place, 0)) for place, weight in weights.items())
        return said / (sum(weights.values()) or 1)

    @cached_property
    def _best_own_recall(self) -> float:
        return max((self._own_recall(measure) for _, measure in self.linked if measure.kind != "sentence"), default=0)


def evaluate(books: Books, bound: Bound | None) -> tuple[Quantity, tuple[Fact, ...]] | None:
    return _run(books, bound.text) if bound else None


@lru_cache(maxsize=20_000)
def _run(books: Books, program: str) -> tuple[Quantity, tuple[Fact, ...]] | None:
    if fact := books.facts.get(program):
        return fact.quantity, (fact,)
    with suppress(ProgramError):  # a metric that has no meaning for these figures is no reading of the clause
        result = run(program, books.facts)
        if isinstance(result.value, Quantity):
            return result.value, tuple(result.facts.values())
    return None


def _moves(now: Quantity, before: Quantity, years: Decimal) -> Iterator[Quantity]:
    if now.unit != before.unit:
        return
    yield Quantity(now.value - before.value, now.unit)
    if now.value * before.value > 0 and now.unit != "percent":
        yield Quantity(100 * (now.value - before.value) / abs(before.value), "percent")
        if years > 1:
            yield Quantity(100 * ((now.value / before.value) ** (1 / years) - 1), "percent")


def printed_as(index: Index, figure: Figure) -> Iterator[tuple[Target, Fact]]:
    """Every fact that rounds to the figure, whatever it is."""
    sizes, entries = _by_size(index)
    for low, high in dict.fromkeys([*figure.bands(figure.unit), *figure.bands("percent")][: len(figure.scales) + 1]):
        between = entries[bisect_left(sizes, low) : bisect_right(sizes, high)]
        yield from ((target, fact) for target, fact in between if figure.fits(fact.quantity))


@lru_cache(maxsize=16)
def _by_size(index: Index) -> tuple[list[Decimal], list[tuple[Target, Fact]]]:
    entries = [(target, fact) for target in index.targets if target.series for fact in target.series.facts]
    entries.sort(key=lambda entry: abs(entry[1].value))
    return [abs(fact.value) for _, fact in entries], entries

"""What a clause may be stating: the rows and metrics that its words name, at the periods that it may be for."""

import ast
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tieout.books.books import Books
from tieout.books.comparing import on_one_basis
from tieout.core.caching import cached_on_first
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.language.lexicon import FILLER, PLACES, VOCABULARY
from tieout.ledger.lines import LINES
from tieout.plan.index import Index, Target, terms_of
from tieout.plan.link import LIGHT, Linker
from tieout.plan.measures import Measure, Measures
from tieout.plan.question import Question
from tieout.plan.tokens import Token
from tieout.program.bound import Bound
from tieout.program.execute import run
from tieout.program.metrics import aliases_of
from tieout.program.syntax import numbers_in, parse
from tieout.verify.figures import Figure
from tieout.verify.timeline import Dating

Words = tuple[Token, ...]
Value = tuple[Quantity, tuple[Fact, ...]]
MOST_LINKED, MOST_BY_VALUE = 14, 24
MOST_OWN_LOST = 0.3  # borrowed words may narrow what a clause's own words name, but not replace it
NAMED = 0.5  # how well a row must account for a name: by its own words or its table's title
WHOLLY_NAMED = 0.8
LONGEST_EXCERPT = 60  # sentences
_NAMING_CUES = "average sum percent share growth change rise fall over count without minus multiple".split()
_HOME = terms_of("us states domestic international")  # these are as often a part of some other name
_WHOLE = frozenset("total consolidated overall company companywide group worldwide".split())
_APART = frozenset("of out against versus vs compared than".split())  # these lead to what a part is set against
_WHOLE_TERMS = terms_of(" ".join([*_WHOLE, "global"]))
_PLAIN = LIGHT | terms_of("net change percent") | _WHOLE_TERMS
_NO_NAMES = (FILLER | LIGHT | terms_of("sales margin earnings growth capital")).union(
    *(terms_of(alias) for name in LINES for alias in aliases_of(name)[:1])
)
_OPENS_A_NAME = re.compile(r"(?:^|(?<=['’]s )|(?<=s['’] )|(?<=\b(?:its|our|the) ))\w+", re.I)
UNDATED = Span(0, 0)  # as `Measures` dates a passage that names no period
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
        recall = self.measure.match.recall
        return min(1, recall * 1.25) if self.measure.kind == "sentence" else recall

    @property
    def precision(self) -> float:
        return self.measure.match.precision

    @property
    def score(self) -> float:
        return self.measure.score

    @property
    def title(self) -> str:
        if self.since:
            return f"the change in {self.measure.title} from {self.since} to {self.span}"
        if self.span == UNDATED:
            return self.measure.title
        is_balance = all(fact.start is None and fact.origin == "table" for fact in self.facts)
        return f"{self.measure.title} {f'at {self.span.closing}' if is_balance else f'for {self.span}'}"


class Subject:
    """A clause's own words, with those that it may borrow: from its sentence, earlier ones and the question."""

    def __init__(
        self, index: Index, own: Words, borrowed: Sequence[Words], nearby: Sequence[Words] = (), setting: Words = ()
    ) -> None:
        """Of the borrowed words, `nearby` are those of its own sentence, and `setting` the names in its heading."""
        tokens: list[Token] = []
        groups = []
        distinct = dict.fromkeys([own, *filter(None, borrowed)])
        for number, words in enumerate(distinct):
            groups.append(frozenset(range(len(tokens), len(tokens) + len(words))))
            tokens += [*(replace(token, inherited=number > 0) for token in words), _BREAK]
        self.question = Question("", tuple(tokens))
        self.measures = Measures(Linker(self.question, index))
        self.books = index.books
        self._linked: dict[int, list[Measure]] = {}
        self._values: dict[object, Value | None] = {}
        self._groups, self._own = dict(zip(distinct, groups, strict=True)), groups[0]
        self._nearby, self._setting = nearby, setting
        self.is_named = any(index.holds(tokens[p].stem) or p in self.measures.linker.glossed for p in self._own_content)
        nearest = groups[1:2] if not self.is_named else []
        phrases = [self._own | group for group in groups[0 if self.is_named else 1 :]]
        phrases += [self._own | near | group for near in nearest for group in groups[2:]]
        telling = self.question.content | self.question.places_of(*_NAMING_CUES)
        self._phrases = list(dict.fromkeys(phrase & telling for phrase in phrases if phrase & self.question.content))

    @property
    def linked(self) -> list[tuple[int, Measure]]:
        """The best measures for each phrase, with the phrase's number."""
        return [(number, measure) for number in range(len(self._phrases)) for measure in self._linked_to(number)]

    def candidates(self, figure: Figure) -> Iterator[list[tuple[int, Measure]]]:
        """For each phrase in turn, nearest first: what it names, and whatever prints the figure."""
        printing = self._printing(figure)
        for number, phrase in enumerate(self._phrases):
            by_value = map(self.measures.of, self.measures.linker.matches(printing, phrase))
            bound = self._carried_part[0] if self.bound_part and not number else ()
            yield [(number, measure) for measure in (*self._linked_to(number), *bound, *by_value)]

    def _linked_to(self, number: int) -> list[Measure]:
        if number not in self._linked:
            self._linked[number] = self.measures.simple(self._phrases[number], MOST_LINKED)
        return self._linked[number]

    def _printing(self, figure: Figure) -> list[Target]:
        """The rows and sentences that print the figure, and share a word with the clause."""
        linker, said = self.measures.linker, self.said

        def shared(target: Target) -> float:
            near = said & (target.label | target.path | target.qualifier | target.heading)
            return sum(map(linker.index.weight, near)) + sum(map(linker.index.weight, said & target.context)) / 2

        printed = dict.fromkeys(target for target, _ in printed_as(linker.index, figure))
        return sorted(filter(shared, printed), key=shared, reverse=True)[:MOST_BY_VALUE]

    def keeps_own_words(self, measure: Measure) -> bool:
        has_codes = all(measure.explained.get(place) for place in self._codes)
        return has_codes and self._own_recall(measure) >= self._best_own_recall - MOST_OWN_LOST

    @cached_property
    def _codes(self) -> list[int]:
        """The places of names such as "X20" that something is printed under, which tell one product from the next."""
        places = [place for place in self._own_content if re.search(r"\d", self.question.tokens[place].text)]
        named = self._linked_to(0) if places and self.is_named and self._phrases else []
        whole = [measure for measure in named if self._own_recall(measure) > WHOLLY_NAMED]
        return [place for place in places if any(measure.explained.get(place) for measure in whole)]

    def qualifies(self, measure: Measure, sentence: str) -> bool:
        """The measure is a line or metric, and a word before its name makes it another: "owner earnings".

        Only a word that opens the name counts, as any other may be the sentence's verb.
        """
        fact, tokens = measure.match.target.fact, self.question.tokens
        is_a_line = measure.kind == "name" or (fact is not None and fact.line is not None)
        strays = self._own & self.measures.linker.stray_qualifiers if is_a_line else ()
        words = [tokens[place] for place in strays if measure.explained.get(place + 1, 0) > NAMED]
        opening = _OPENS_A_NAME.findall(sentence) if words else ()
        # Where the sources name no company, a word with a capital may be its name.
        return any(word.text in opening and (self.books.company or not is_a_name(word)) for word in words)

    def is_of_another_part(self, measure: Measure) -> bool:
        """The text is about one segment, product or place, and the measure is another's."""
        target = measure.match.target
        own = target.label | target.path | target.qualifier
        rows, names, is_binding = self._carried_part
        # A table of segments has every segment's name in its title or its introduction.
        is_listed = any(self._shares_a_table(target, row.match.target) for row in rows)
        least = WHOLLY_NAMED if is_listed else NAMED
        is_outside = rows and all(measure.explained.get(place, 0) < least for place in names)
        if is_outside and (is_binding or any(self._is_counterpart(target, row.match.target) for row in rows)):
            return True
        if any(measure.explained.get(place, 0) >= NAMED for place in self._scope):
            return False
        above = self.measures.linker.explain(target.path | target.qualifier)
        if not self._scope and any(is_a_name(self.question.tokens[place]) for place in self._own & above.keys()):
            return False
        parts = own & (_part_terms(self.books) if self._scope else _part_terms(self.books) & PLACES - _HOME)
        return bool(parts) and parts.isdisjoint(self.said) if not self._scope else bool(parts - self.said)

    @cached_property
    def _carried_part(self) -> tuple[list[Measure], frozenset[int], bool]:
        """The rows of a part that earlier words name, the places of its name, and whether the clause must mean it.

        In "Europe's sales rose 5%, and operating income 9%", the income is Europe's, if Europe has such a row.
        """
        tokens = self.question.tokens
        nearest = list(self._groups)[: 1 if self.is_named else 2]
        own = [token.text.lower() for words in nearest for token in words if token.kind == "word"]
        if not _WHOLE.isdisjoint(own) or self._scope & self.telling_places:
            return [], frozenset(), False
        setting = {token.text for token in self._setting}
        for number, (words, group) in list(enumerate(self._groups.items()))[len(nearest) :]:
            names = frozenset(place for place in group & self.question.content if is_a_name(tokens[place]))
            linked = self.measures.simple(self.telling_places | names, MOST_LINKED) if names else []
            if rows := [each for each in linked if self._is_row_of(each, names)]:
                named = frozenset(p for p in names if any(row.explained.get(p, 0) > WHOLLY_NAMED for row in rows))
                earlier = {tokens[place].stem for place in group & self.question.content - named}
                is_next = (
                    bool(earlier) and not earlier >= {tokens[place].stem for place in self.telling_places} - _PLAIN
                )
                follows = number == len(nearest) and own[:1] == ["and"] and words in self._nearby and is_next
                is_set = (
                    bool(setting) and setting <= {tokens[place].text for place in named} and _APART.isdisjoint(own[:1])
                )
                return rows, named, follows or is_set or "segment" in own
        return [], frozenset(), False

    def _is_counterpart(self, target: Target, row: Target) -> bool:
        """It is the same row under another name, or goes by the name of one of the row's neighbours."""
        other = (target.label | target.path | target.qualifier) - row.label - row.path - row.qualifier
        if not _WHOLE_TERMS.isdisjoint(other - LIGHT):
            return False
        other -= self.said | _PLAIN
        neighbours = self.measures.index.rows_of(row.fact.source) if row.fact else []
        names = (each.label for each in neighbours if each.path == row.path and each.label - _NO_NAMES)
        return bool(other) and (target.label == row.label or any(name <= other for name in names))

    @staticmethod
    def _shares_a_table(first: Target, second: Target) -> bool:
        ours, theirs = ({f.source for f in each.series.facts} if each.series else set() for each in (first, second))
        return not ours.isdisjoint(theirs)

    def _is_row_of(self, measure: Measure, names: frozenset[int]) -> bool:
        match, linker = measure.match, self.measures.linker
        above = linker.explain(match.target.path | match.target.qualifier)
        is_under = any(above.get(place, 0) > WHOLLY_NAMED for place in names)
        in_label = linker.explain(match.target.label).keys()
        is_whole = match.precision > WHOLLY_NAMED or in_label.isdisjoint(self.telling_places)
        is_whole = is_whole and any(measure.explained.get(place, 0) > WHOLLY_NAMED for place in names)
        least = NAMED if in_label.isdisjoint(self.telling_places) else WHOLLY_NAMED
        is_own = all(measure.explained.get(place, 0) > least for place in self.telling_places)
        return measure.kind in ("row", "segment") and is_own and (is_under or is_whole)

    @property
    def bound_part(self) -> str:
        """The segment, product or place that its heading or its sentence holds it to, if any."""
        _, names, is_binding = self._carried_part
        return self.question.words(names) if is_binding else ""

    @property
    def is_excerpt(self) -> bool:
        """In a longer source, a few words may name several numbers."""
        return len(self.books.sentences) < LONGEST_EXCERPT

    @property
    def telling_places(self) -> frozenset[int]:
        """Of the clause's own words, or of the nearest ones where those name nothing."""
        return self._own_content if self.is_named or not self._phrases else self._phrases[0] & self.question.content

    @property
    def telling_terms(self) -> frozenset[str]:
        nearest = list(self._groups.values())[: 1 if self.is_named else 2]
        return frozenset(self.question.tokens[place].stem for group in nearest for place in group)

    @property
    def scope(self) -> str:
        """The segment, product or place that the text is about, if any."""
        return self.question.words(self._scope)

    @cached_property
    def said(self) -> set[str]:
        return {term for bridge in self.measures.linker.bridges for term in bridge.terms}

    @cached_property
    def _scope(self) -> frozenset[int]:
        """The places of the nearest words that name a part of the company."""
        parts, bridges = _part_terms(self.books), self.measures.linker.bridges
        naming = {
            p for b in bridges if b.terms <= parts for p in b.places if not self.question.tokens[p].text.islower()
        }
        return next(filter(None, (group & naming for group in self._groups.values())), frozenset())

    def levels(self, measures: Iterable[tuple[int, Measure]], spans: Iterable[Span]) -> Iterator[Reading]:
        spans = list(spans) or [UNDATED]
        for phrase, measure in measures:
            for span in spans:
                if found := self._value(measure, span) or evaluate(self.books, self._loosely(measure, span)):
                    yield Reading(measure, phrase, span, *found)

    def changes(self, measures: Iterable[tuple[int, Measure]], dating: Dating) -> Iterator[Reading]:
        """Each measure's difference and growth. Costs that are printed in brackets count as positive."""
        for phrase, level in measures:
            measure = self._as_moving(level, phrase)
            for span in dating.spans:
                now = self._value(measure, span, unsigned=True)
                for since in dating.starts(span) if now else ():
                    later, before = self._ends(measure, span, since)
                    if later and before and before[1] != later[1]:
                        for truth in _moves(later[0], before[0], (span.last - since.last) / Decimal(4)):
                            yield Reading(measure, phrase, span, truth, later[1] + before[1], since)

    def _ends(self, measure: Measure, span: Span, since: Span) -> tuple[Value | None, Value | None]:
        """The later and the earlier figure of a change, on one basis."""
        later, before = (self._value(measure, each, unsigned=True) for each in (span, since))
        if not (later and before) or len({fact.document for fact in later[1] + before[1]}) < 2:
            return later, before
        bounds = [bound for each in (span, since) if (bound := measure.unsigned().bind(each))]
        try:
            both = parse(on_one_basis(Bound.call("max", bounds), self.books).text)
        except ProgramError:
            return None, None
        assert isinstance(both, ast.Call)
        return _run(self.books, ast.unparse(both.args[0])), _run(self.books, ast.unparse(both.args[1]))

    def _as_moving(self, measure: Measure, phrase: int) -> Measure:
        """A change that is worked out accounts for the word "change", which its row does not."""
        weights, match = self.measures.linker.weights, measure.match
        places = self._phrases[phrase] if phrase < len(self._phrases) else frozenset()
        cued = (places & self.question.places_of("change", "growth")) - self.question.content - match.explained.keys()
        gain = sum(weights[place] for place in cued) / (sum(weights[place] for place in places) or 1)
        return replace(measure, match=replace(match, recall=min(1, match.recall + gain)))

    def _value(self, measure: Measure, span: Span, unsigned: bool = False) -> Value | None:
        """Each phrase links much the same rows, so their values are kept."""
        key = measure.match.target.series or measure.title, span, unsigned
        if key not in self._values:
            self._values[key] = evaluate(self.books, (measure.unsigned() if unsigned else measure).bind(span))
        return self._values[key]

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
        is_dated = names_year or report == span.closing or (own is None and report is None)
        is_meant = is_same_end or (is_ahead and names_year) or (is_vague and is_dated)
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
        named = self._linked_to(0) if self.is_named and self._phrases else []
        rows = (measure for measure in named if measure.kind != "sentence" and measure.match.precision > 0.5)
        return max(map(self._own_recall, rows), default=0)


def is_a_name(token: Token) -> bool:
    is_capitalised = token.kind == "word" and not token.text.islower()
    return is_capitalised and token.text.lower() not in _WHOLE and token.stem not in _NO_NAMES


@cached_on_first()
def _part_terms(books: Books) -> frozenset[str]:
    names = terms_of(" ".join(name for ledger in books.ledgers for name in ledger.profile.names))
    return (names - VOCABULARY | PLACES) - terms_of(f"{books.company} world")


def evaluate(books: Books, bound: Bound | None) -> Value | None:
    """None also where its figures are on no one basis."""
    try:
        return _run(books, on_one_basis(bound, books).text) if bound else None
    except ProgramError:
        return None


@cached_on_first(4096)
def _run(books: Books, program: str) -> Value | None:
    if fact := books.facts.get(program):
        return fact.quantity, (fact,)
    with suppress(ProgramError):  # a metric that has no meaning for these figures is no reading of the clause
        result = run(program, books.facts, numbers_in(program))  # a number in it is a metric's own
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


@cached_on_first()
def _by_size(index: Index) -> tuple[list[Decimal], list[tuple[Target, Fact]]]:
    entries = [(target, fact) for target in index.targets if target.series for fact in target.series.facts]
    entries.sort(key=lambda entry: abs(entry[1].value))
    return [abs(fact.value) for _, fact in entries], entries

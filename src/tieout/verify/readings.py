"""What a figure's queries give, whatever its value: as `ask` would read them, and then further afield."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.query import Parse, Query
from tieout.resolve.catalog import spellings
from tieout.resolve.figures import Figure as Resolved
from tieout.resolve.figures.moves import moves
from tieout.resolve.leaves import MOVES, wanted_by
from tieout.resolve.measure import Measure, Move, Resolution, Wanted
from tieout.resolve.members import with_resolver
from tieout.resolve.ranking import rank
from tieout.resolve.reading import Understanding
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.timing import Timing
from tieout.verify.mentions import Mention

Name = tuple[frozenset[str], ...]  # a leaf's terms: what, whose, and on what basis
MOST_TRIED, MOST_REWORKED = 14, 2  # of the resolver's candidates
MOST_DEEPER = 2  # the parses whose every candidate is tried
SETTLED = 0.95  # the chance that a leaf means what it was found to mean elsewhere in the text


@dataclass(frozen=True, slots=True)
class Outcome:
    """A value that a figure may stand for."""

    resolved: Resolved
    truth: Quantity
    facts: tuple[Fact, ...]
    chance: float = 0  # going by the parser and the resolver
    confidence: float = 0  # as an answer of `ask` would have it

    @classmethod
    def of(cls, resolved: Resolved, chance: float = 0) -> "Outcome | None":
        truth = resolved.quantity
        return cls(resolved, truth, tuple(resolved.facts), chance) if truth and resolved.facts else None

    @property
    def is_move(self) -> bool:
        return self.resolved.measure.is_move or self.resolved.operation in ("change", "growth", "cagr")

    def at(self, span: Span) -> "Outcome | None":
        """The same measure, for another period."""
        found = Outcome.of(replace(self.resolved, span=span), self.chance)
        return found if found and found.facts != self.facts else None


class Readings:
    """Each kind is worked out only when it is needed."""

    def __init__(self, mention: Mention) -> None:
        assert mention.resolver and mention.periods and mention.figure
        self.mention, self.resolver, self.periods = mention, mention.resolver, mention.periods
        self._figure = mention.figure
        self.parses = questions_of(mention, mention.claims)
        self._settled: dict[tuple[tuple[Name, Measure], ...], list[Outcome]] = {}
        self._owned: dict[str, list[Outcome]] = {}

    @cached_property
    def scope(self) -> Scope:
        """The resolver takes the unit from a question's words, and here it is the figure's."""
        unit, query = self._figure.unit or "", self.mention.query
        hint = "%" if unit == "percent" else "per share" if "/" in unit else "$" if currency_of(unit) else ""
        said = " ".join(span for leaf in query.leaves for key in ("of", "basis", None) for span in leaf.spans(key))
        apart = "excluding" * bool(self.mention.chance_of("excl"))
        return Scope(self.mention.company_named, f"{said} {hint} {apart}".strip(), when=self.periods.main)

    @cached_property
    def understanding(self) -> Understanding:
        return rank(self.parses, self.scope)

    @cached_property
    def own(self) -> list[Outcome]:
        """The surest first."""
        return self._outcomes(self.understanding)

    @cached_property
    def deeper(self) -> list[Outcome]:
        """Every candidate of the resolver, for a claim that is one leaf or its move."""
        parses = ((parse, MOVES.get(parse.query.operands[0].name)) for parse in self.parses[:MOST_DEEPER])
        found = (each for parse, move in parses for each in self._candidates(parse, move, MOST_TRIED))
        return sorted(self._suiting(found), key=lambda each: -each.chance)

    @cached_property
    def reworked(self) -> list[Outcome]:
        """Its likeliest rows and their moves, where the parser may have mistaken a level for a move or the reverse."""
        leaves = (leaf for parse in self.parses[:1] for leaf in parse.query.leaves[:1])
        nodes = (each for leaf in leaves for each in (leaf, Query("change", (leaf,)), Query("growth", (leaf,))))
        asked = self.parses[0].query if self.parses else Query("nothing")
        move = MOVES.get(asked.operands[0].name) if asked.operands else None
        variants = (Parse(replace(asked, arguments=(node,)), self.parses[0].probability) for node in nodes)
        return self._suiting(each for parse in variants for each in self._candidates(parse, move, MOST_REWORKED))

    def of_owner(self, owner: str) -> list[Outcome]:
        """For a part of the company that the text speaks of, where the query names none."""
        if not (owner and self.parses) or any(leaf.spans("of") for leaf in self.parses[0].query.leaves):
            return []
        if owner not in self._owned:
            query = self.parses[0].query
            for leaf in query.leaves[: 1 if query.operands[0].name == "share" else None]:
                query = query.replacing(leaf, replace(leaf, settings=(*leaf.settings, ("of", owner))))
            self._owned[owner] = self._outcomes(rank([Parse(query, 1)], self.scope))[:1]
        return self._owned[owner]

    def redated(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """For the other periods that the text leaves open."""
        return self._suiting(
            each.at(span) for each in outcomes for span in self.mention.spans if span != each.resolved.span
        )

    def misdated(self, outcome: Outcome) -> list[Outcome]:
        """For the periods that a writer may mistake for its own."""
        span = outcome.resolved.span
        lengths = (Span(span.last, quarters) for quarters in (span.quarter, 1, 4) if quarters != span.quarters)
        near = (*(span.earlier(back) for back in (4, 8, -4, 1, -1)), Span.of(span.year - 1), Span.of(span.year))
        return self._suiting(map(outcome.at, dict.fromkeys((*lengths, *near))))

    @cached_property
    def without_owner(self) -> list[Outcome]:
        return self._without("of")

    @cached_property
    def without_basis(self) -> list[Outcome]:
        return self._without("basis")

    def given(self, settled: Mapping[Name, Measure]) -> list[Outcome]:
        """Where other figures of the text have shown what all or some of its leaves mean."""
        names = dict.fromkeys(name_of(wanted_by(leaf, "")) for parse in self.parses[:1] for leaf in parse.query.leaves)
        known = tuple((name, settled[name]) for name in names if name in settled)
        if known and known not in self._settled:
            scope = with_resolver(self.scope, self.resolver, _Knowing(self.resolver, dict(known)))
            self._settled[known] = self._outcomes(rank(self.parses[:1], scope))[:1]
        return self._settled.get(known, [])

    def _without(self, setting: str) -> list[Outcome]:
        if not (self.parses and any(leaf.spans(setting) for leaf in self.parses[0].query.leaves)):
            return []
        query = self.parses[0].query
        for leaf in query.leaves:
            query = query.replacing(leaf, replace(leaf, settings=tuple(e for e in leaf.settings if e[0] != setting)))
        return self._outcomes(rank([Parse(query, 1)], self.scope))[:1]

    def _outcomes(self, understanding: Understanding) -> list[Outcome]:
        found: list[Outcome | None] = []
        for reading in understanding.readings:
            result, figures = reading.result, reading.program.figures
            if isinstance(result.value, Quantity):
                facts = tuple(result.facts.values())
                found.append(Outcome(figures[0], result.value, facts, reading.probability, reading.confidence))
            elif isinstance(result.value, Mapping):  # an end of a range, or one of several periods
                found += (Outcome.of(each, reading.probability / len(figures)) for each in reversed(figures))
        return self._suiting(found)

    def _candidates(self, parse: Parse, move: Move | None, most: int) -> Iterator[Outcome | None]:
        [node] = parse.query.operands
        leaf = node.operands[0] if node.name in MOVES or node.name in ("low", "high") else node
        if leaf.name != "x" or any(each.name == "each" for each in leaf.walk()):
            return
        with suppress(UnresolvedError, ProgramError):
            scope = self.scope.within(parse.query).within(leaf)
            for each in scope.resolver.resolve(wanted_by(leaf, scope.text, move), scope.timing)[:most]:
                level, chance = (
                    Resolved(each.measure, each.span, 0.01, scope.books),
                    parse.probability * each.probability,
                )
                if node.name in MOVES:
                    yield from (Outcome.of(e, chance) for e in moves([level], node, scope, node.name, lambda _: ()))
                elif ends := each.measure.ends:
                    measures = (replace(each.measure, bind=end, ends=None) for end in ends)
                    yield from (Outcome.of(replace(level, measure=measure), chance) for measure in measures)
                else:
                    yield Outcome.of(level, chance)

    def _suiting(self, outcomes: Iterable[Outcome | None]) -> list[Outcome]:
        return [each for each in outcomes if each and self._figure.suits(each.truth.unit)]


def questions_of(mention: Mention, claims: Sequence[Parse]) -> list[Parse]:
    """Each claim as the question that it answers. Those that differ only in saying "fell" are one."""
    assert mention.periods
    found: dict[Query, float] = {}
    for parse in claims:
        claim = mention.periods.placed(parse.query)
        node = claim.operands[0]
        query = Query("ask", (node.operands[0] if node.name == "fall" else node,), claim.settings)
        found[query] = found.get(query, 0) + parse.probability
    whole = sum(each.probability for each in mention.parses)  # a long text's parses leave much to unlikely spans
    return sorted((Parse(query, chance / whole) for query, chance in found.items()), key=lambda each: -each.probability)


def name_of(wanted: Wanted) -> Name:
    return tuple(frozenset(spellings(" ".join(each))) for each in ([wanted.what], wanted.owners, wanted.bases))


class _Knowing(Resolver):
    def __init__(self, whole: Resolver, settled: Mapping[Name, Measure]) -> None:
        super().__init__(whole.catalog)
        self._whole, self._settled = whole, settled

    def _resolve(self, wanted: Wanted, timing: Timing) -> list[Resolution]:
        measure = self._settled.get(name_of(wanted))
        if measure is None:
            return self._whole.resolve(wanted, timing)
        return [Resolution(measure, span, SETTLED) for span in timing.lasts if measure.bind(span)][:1]

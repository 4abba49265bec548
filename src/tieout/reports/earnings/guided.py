"""The guidance that one release states, in its tables and its sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.answer import Citation
from tieout.core.citations import cite_fact
from tieout.core.earnings import Move
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.ledger.bases.cells import is_unchanged
from tieout.program.figures import SCALE_WORDS, Style
from tieout.reports.earnings.measures import TITLES, Measure, bare, is_a_loss, measure_of, standard_name, words_of
from tieout.reports.earnings.naming import phrases
from tieout.reports.earnings.release import Release, plainly

_OF_GROWTH = re.compile(r"growth|change|increase|y/y", re.IGNORECASE)
_OF_AN_OUTLOOK = re.compile(
    r"guidance|outlook|expect|forecast|target|previous|prior|current|updated|full.year|quarter|fiscal|\d{4}|gaap", re.I
)


@dataclass(frozen=True, slots=True)
class Guided:
    measure: Measure
    span: Span | None
    low: Decimal
    high: Decimal
    facts: tuple[Fact, ...]  # its ends, or its one point
    citations: tuple[Citation, ...]
    replaces: "Guided | None" = None  # as the same row or sentence says
    said: Move | None = None  # what the sentence calls its move
    per: str = ""

    @property
    def is_old(self) -> bool:
        return "previously_reported" in self.facts[0].basis

    @property
    def unit(self) -> str | None:
        return self.facts[-1].unit

    @property
    def text(self) -> str:
        scale = min((fact.scale for fact in self.facts if fact.scale > 0 and fact.scale in SCALE_WORDS), default=0)
        places = max(0, *(scale - fact.last_digit.adjusted() for fact in self.facts))
        ends = sorted({self.low, self.high})
        return " to ".join(plainly(end, self.unit, Style(scale, places)) for end in ends) + self.per


def guided(release: Release) -> list[Guided]:
    """Each measure and period once, with the citations of all the places that agree. Some of them are old."""
    by_place: dict[tuple[str, int], list[Fact]] = defaultdict(list)
    for fact in release.ledger.facts:
        by_place[fact.source, fact.position[0]].append(fact)
    bridges = {
        f.source for f in release.ledger.facts if f.form == "change" and "adjusted" in f.basis and not f.qualifier
    }
    found: list[Guided] = []
    for (source, _), facts in by_place.items():
        if any("guidance" in fact.basis for fact in facts):
            is_a_row = facts[0].origin == "table"
            stated = _in_row(facts, source in bridges, release) if is_a_row else _in_sentence(facts, release)
            for each in _with_replaced(list(stated)):
                _add(found, each)
    return sorted((each for each in found if not _is_an_echo(each, found)), key=_order)


def _in_row(facts: Sequence[Fact], has_steps: bool, release: Release) -> Iterator[Guided]:
    """Of a reconciliation only the ends are guidance in their own right."""
    is_a_bridge = has_steps or "reconcil" in release.books.tables[facts[0].source].title.lower()
    for figure in _figures([fact for fact in facts if "guidance" in fact.basis]):
        fact = figure[0]
        words = words_of(replace(fact, qualifier=""))
        is_growth = fact.unit == "percent" and (
            bool(_OF_GROWTH.search(f"{words} {fact.column}")) or standard_name(words, "money") == "revenue"
        )
        measure = measure_of(words, fact, is_growth=is_growth)
        if is_a_bridge and not (measure.line and (is_growth or fact.form != "change")):
            continue
        if not is_a_bridge and (parts := [part for part in _parts(fact) if bare(part) not in bare(words)]):
            measure = measure_of(f"{parts[0]}: {words}", fact, is_growth=is_growth)
        stated = _guided(measure, figure, [-1 if is_a_loss(words) else 1] * len(figure), release)
        yield replace(stated, said="unchanged") if is_unchanged(fact) else stated


def _parts(fact: Fact) -> list[str]:
    """Whose it is, or else the heading that it stands under."""
    is_named = standard_name(fact.label, "money") or standard_name(fact.label, "per_share")
    parts = [*(owner.name for owner in fact.owner if owner.kind != "unknown"), *(() if is_named else fact.path[-1:])]
    return [part for part in parts if not _OF_AN_OUTLOOK.search(part)]


def _in_sentence(facts: Sequence[Fact], release: Release) -> Iterator[Guided]:
    for phrase in phrases(release.books.sentences[facts[0].source], _figures(facts), release.ledger.profile):
        fact = phrase.figure[0]
        measure = measure_of(phrase.name, fact, is_growth=phrase.is_growth)
        if "guidance" in fact.basis and (fact.unit != "count" or phrase.per or len(phrase.figure) > 1):
            yield replace(_guided(measure, phrase.figure, phrase.signs, release), said=phrase.said, per=phrase.per)


def _figures(facts: Sequence[Fact]) -> list[tuple[Fact, ...]]:
    """Each range and each point. A midpoint and its margin give way to the range that they make."""
    figures: list[tuple[Fact, ...]] = []
    for fact in facts:
        last = figures[-1] if figures else ()
        if len(last) == 1 and {last[0].form, fact.form} == {"low", "high"}:
            figures[-1] = (*last, fact)
            if len(figures) > 2 and figures[-2][0].form == "change" and figures[-2][0].text in fact.text:
                del figures[-3:-1]
        else:
            figures.append((fact,))
    return figures


def _guided(measure: Measure, figure: tuple[Fact, ...], signs: Sequence[int], release: Release) -> Guided:
    """The signs that its words give count only where it prints none."""
    is_signed = any(fact.value < 0 for fact in figure)
    ends = [fact.value * (1 if is_signed else sign) for sign, fact in zip(signs, figure, strict=True)]
    first, *others = (cite_fact(fact, release.books.sentences) for fact in figure)
    citations = (first, *(other for other in others if other.text != first.text))
    return Guided(measure, release.books.span_of(figure[0]), min(ends), max(ends), figure, citations)


def _with_replaced(stated: Sequence[Guided]) -> Iterator[Guided]:
    """Each with the old figure of its measure, and then the old ones that nothing replaces."""
    old = [each for each in stated if each.is_old]
    for each in (each for each in stated if not each.is_old):
        alike = (one for one in old if (one.measure.name, one.unit) == (each.measure.name, each.unit))
        if replaced := next((one for one in alike if one.span in (None, each.span)), None):
            old.remove(replaced)
        yield replace(each, replaces=replaced)
    yield from old


def _add(found: list[Guided], new: Guided) -> None:
    for index, known in enumerate(found):
        is_same = (known.low, known.high, known.unit, known.is_old) == (new.low, new.high, new.unit, new.is_old)
        if is_same and _may_be_one(known.span, new.span) and (known.measure == new.measure or _retells(new, known)):
            found[index] = replace(
                known,
                span=max(filter(None, (known.span, new.span)), default=None),
                citations=(*known.citations, *new.citations),
                replaces=known.replaces or new.replaces,
                said=known.said or new.said,
            )
            return
    found.append(new)


def _retells(new: Guided, known: Guided) -> bool:
    """Whether a sentence gives a table's range again, under a like name."""
    ours, theirs = (set(bare(each.measure.title).split()) for each in (new, known))
    is_told = (new.facts[0].origin, known.facts[0].origin) == ("text", "table") and new.low != new.high
    return is_told and new.measure.basis == known.measure.basis and bool(ours & theirs)


def _may_be_one(first: Span | None, second: Span | None) -> bool:
    """A place may leave out the period, or give only its end."""
    return first is None or second is None or first == second or first.closing == second or first == second.closing


def _is_an_echo(each: Guided, found: Sequence[Guided]) -> bool:
    """A table with a column for each basis repeats its revenue."""
    reported = replace(each.measure, basis=()), each.low, each.high
    is_adjusted_revenue = (each.measure.name, each.measure.basis) == ("revenue", ("adjusted",))
    return is_adjusted_revenue and any((other.measure, other.low, other.high) == reported for other in found)


def _order(each: Guided) -> tuple[object, ...]:
    names = [*TITLES, None]
    return each.span is None, each.span or Span(0, 0), names.index(each.measure.line)

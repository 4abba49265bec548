"""Guidance from one release to the next: how it moved, and where the result came in against it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.citations import cite_sentence
from tieout.core.earnings import Guidance, GuidedRange, Move, Outcome
from tieout.core.ledger import Sentence
from tieout.core.period import Span
from tieout.ledger.bases.forecasts import periods_ahead
from tieout.ledger.bases.words import pattern_of, says, senses_of
from tieout.reports.earnings.guided import Guided, guided
from tieout.reports.earnings.measures import bare, standard_name
from tieout.reports.earnings.naming import names_in
from tieout.reports.earnings.release import Release
from tieout.reports.periods import label_of

_FOR = re.compile(r" (?:for|on) (?:(?! (?:due|as|because|given|in light|until|at)\b)[^.;$])*")
_LONGEST_WITHDRAWAL = 700  # characters: the warnings about forward-looking statements run longer


@dataclass(frozen=True, slots=True)
class Standing:
    """Guidance that no release has replaced or withdrawn yet."""

    guided: Guided
    entry: Guidance


def follow(release: Release, standing: Sequence[Standing]) -> tuple[list[Guidance], list[Standing]]:
    """The release's guidance, and all that stands after it."""
    stated = guided(release)
    earlier = [each for each in standing if each.guided.span and each.guided.span.last >= release.closing.last]
    given = []
    for each in (each for each in stated if not each.is_old):
        before = [old.guided for old in earlier if (old.guided.measure, old.guided.span) == (each.measure, each.span)]
        given.append(Standing(each, _entry(each, each.replaces or (before[0] if len(before) == 1 else None))))
    renewed = {(each.guided.measure, each.guided.span) for each in given}
    earlier = [each for each in earlier if (each.guided.measure, each.guided.span) not in renewed]
    to_come = [each.guided for each in earlier if each.guided.span and each.guided.span.last > release.closing.last]
    withdrawn, gone = _withdrawals(release, [each for each in stated if each.is_old], to_come)
    entries = [each.entry for each in given]
    # A release that resumes its guidance also tells of having withdrawn it.
    entries += [each for each in withdrawn if each.previous or all(each.period != new.period for new in entries)]
    return entries, [*(each for each in earlier if each.guided not in gone), *given]


def with_actual(standing: Standing, releases: Sequence[Release]) -> Guidance:
    """With the result, where one of the releases reports it."""
    each = standing.guided
    for release in releases:
        if each.span and each.span.last == release.closing.last and (bound := release.figure(each.measure, each.span)):
            actual = release.cell(bound)
            if actual.value is not None and actual.unit == each.unit:
                reach = each.facts[0].last_digit / 2 if each.low == each.high else 0
                is_above, is_below = actual.value > each.high + reach, actual.value < each.low - reach
                outcome: Outcome = "above" if is_above else "below" if is_below else "within"
                return replace(standing.entry, actual=actual, outcome=outcome)
    return standing.entry


def _entry(each: Guided, before: Guided | None) -> Guidance:
    return Guidance(
        metric=each.measure.title,
        basis=each.measure.basis,
        period=_label(each.span),
        low=each.low,
        high=each.high,
        unit=each.unit,
        text=each.text,
        previous=_range(before) if before else None,
        move=_move(each, before) if before else each.said or "new",
        citations=each.citations,
    )


def _range(each: Guided) -> GuidedRange:
    return GuidedRange(low=each.low, high=each.high, text=each.text, citations=each.citations)


def _move(new: Guided, old: Guided) -> Move:
    """A range inside the old one is narrowed. Any other moves with its midpoint."""
    if old.low <= new.low and new.high <= old.high and new.high - new.low < old.high - old.low:
        return "narrowed"
    shift = new.low + new.high - old.low - old.high
    return "raised" if shift > 0 else "cut" if shift < 0 else "unchanged"


def _withdrawals(
    release: Release, old: Sequence[Guided], standing: Sequence[Guided]
) -> tuple[list[Guidance], list[Guided]]:
    """The entries for what the release withdraws, and those of the standing guidance that go."""
    sentences = [
        sentence
        for sentence in release.ledger.sentences
        if len(sentence.text) < _LONGEST_WITHDRAWAL and says(sentence.text, "withdrawal")
    ]
    if not sentences:
        return [], []
    mentions = (each for sentence in sentences for each in periods_ahead(sentence.text, release.ledger.profile))
    spans = {span for each in mentions if each.period.start and (span := release.books.calendar.span(each.period))}
    ahead = {span for span in spans if span.last > release.closing.last}
    span = next(iter(ahead)) if len(ahead) == 1 else None
    names = [name for sentence in sentences for name in _names_withdrawn(sentence, release)]
    gone = [each for each in standing if (not ahead or each.span in ahead) and _is_named(each, names)]
    quoted = [replace(each, span=span) for each in old if each.facts[0].source in {s.id for s in sentences}]
    known = quoted + [each for each in gone if all(each.measure != other.measure for other in quoted)]
    blank = Guidance(
        metric=names[0][0].upper() + names[0][1:] if names else "All guidance",
        basis=("adjusted",) if names and "adjusted" in senses_of(names[0]) else (),
        period=_label(span),
        low=None,
        high=None,
        unit=None,
        text="",
        previous=None,
        move="withdrawn",
        citations=tuple(cite_sentence(release.ledger.name, sentence) for sentence in sentences),
    )
    entries = [
        replace(
            blank, metric=e.measure.title, basis=e.measure.basis, period=_label(e.span), unit=e.unit, previous=_range(e)
        )
        for e in known
    ]
    return entries or [blank], gone


def _label(span: Span | None) -> str | None:
    if span and not span.quarters:
        return f"End of {label_of(Span(span.last, 4 if span.quarter == 4 else 1))}"
    return label_of(span) if span else None


def _names_withdrawn(sentence: Sentence, release: Release) -> Iterator[str]:
    """Those between the verb and the word for guidance, and those that the guidance is "for"."""
    if match := pattern_of("withdrawal").search(sentence.text.lower()):
        after = _FOR.match(sentence.text, match.end())
        yield from names_in(sentence.text[match.start() : (after or match).end()], release.ledger.profile)


def _is_named(each: Guided, names: Sequence[str]) -> bool:
    """A withdrawal that names no measure is of them all, and one of earnings is of those for each share too."""
    for part in (part for name in names for part in name.split(" and ")):
        lines = {standard_name(part, kind) for kind in ("money", "per_share", "percent")} - {None}
        if each.measure.line in lines or (not lines and {*bare(part).split()} <= {*bare(each.measure.title).split()}):
            return True
    return not names

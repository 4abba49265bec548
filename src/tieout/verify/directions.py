"""Claims that something rose, fell or stayed level, or that one thing is larger than another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from tieout.core.quantity import Quantity
from tieout.core.verdict import Claim
from tieout.program.metrics import house_notes
from tieout.verify.findings import Finding, spelled
from tieout.verify.lookup import is_clear
from tieout.verify.mentions import Mention, names_something
from tieout.verify.readings import Reading, Subject
from tieout.verify.wording import FALL, NEGATION, RISE, any_of, direction_of, pattern

MOST_FLAT = Decimal("0.05")  # of the level
_LOSS, _FLAT, _HEDGED = pattern("loss"), pattern("flat"), pattern("unsure")
_UNSURE = re.compile(rf"{any_of('unsure')}|\bthan (?!in\b|a year|the (?:year|prior|same)|last)", re.I)
_DENIED = re.compile(r"(?:\bnot|n['’]t) $")
_BEFORE_A_NOUN = re.compile(
    r" (?!in\b|from\b|to\b|by\b|than\b|over\b|during\b|for\b|at\b|on\b|as\b|year\b|compared\b|between\b|\w+ly\b)[a-z]"
)
_COMPARES = re.compile(rf"(?P<larger>{any_of('larger')})|{any_of('smaller')}", re.I)
_FROM = re.compile(
    r"\b(?:(?P<larger>up|rose|grew|increased|climbed|widened)|down|fell|declined|decreased|dropped|narrowed)"
    r"(?=(?: \w+ly)? from $)"
)


def among_figures(figures: Sequence[Finding], earlier: Sequence[Finding]) -> Iterator[Finding]:
    """One statement's figures may all be right, and the words that join them wrong. `earlier` are the last one's."""
    yield from filter(None, map(_led_to_level, figures))
    for number, finding in enumerate(figures):
        if verb := _FROM.search(finding.clause.head):
            ends = [after for after in figures[number + 1 : number + 2] if after.clause.head.strip() == "to"]
            now = next(iter(ends), None) or _later_level(finding, figures[:number] or earlier)
            yield from _ordered(now, finding, verb, finding.clause.start) if now else ()
    for first, second in pairwise(figures):
        start = first.figure.end - first.mention.statement.start
        between = first.mention.statement.text[start : start + second.figure.hedge_start - first.figure.end]
        if (verb := _COMPARES.search(between)) and not re.search(r"\w\w\w", _without_links(between[: verb.start()])):
            yield from _ordered(first, second, verb, first.figure.end)


def without_figures(mention: Mention, figures: Sequence[Finding]) -> Finding | None:
    """As in "Inventories fell in 2024" and "Debt was lower than cash". `figures` are those of the whole text."""
    text = mention.statement.text[: mention.statement.cause]
    return _comparison(mention, text) or _move(mention, text, figures)


def _later_level(base: Finding, before: Sequence[Finding]) -> Finding | None:
    """What "up from $4 million" leads to: the nearest figure of the same row, or else one that stands just before."""

    def rows(finding: Finding) -> set[tuple[str, int]]:
        return {(f.line or f.label, (f.end - f.start).days // 60 if f.start and f.end else 0) for f in finding.facts}

    alike = (each for each in reversed(before) if rows(each) and rows(each) == rows(base) and each.facts != base.facts)
    is_alone = len(before) == 1 and before[0].mention.statement is base.mention.statement
    return next((each for each in alike if not each.clause.is_change), before[0] if is_alone else None)


def _without_links(text: str) -> str:
    return re.sub(r"\b(?:was|were|are|which|well|far|much|still|\w+ly|(?:in|for) (?:fiscal )?\w*\d+)\b", "", text)


def _led_to_level(finding: Finding) -> Finding | None:
    """As in "rose to $5 million"."""
    clause, statement = finding.clause, finding.mention.statement
    is_plain = finding.is_supported and finding.readings and not (clause.is_change or clause.is_base)
    verbs = list((RISE if clause.direction > 0 else FALL).finditer(clause.head))
    if not (is_plain and clause.direction and verbs and clause.head.rstrip().endswith("to")):
        return None
    return _tested(finding.mention, finding.readings[0], verbs[-1], clause.start) if not statement.is_row else None


def _ordered(first: Finding, second: Finding, verb: re.Match[str], offset: int) -> Iterator[Finding]:
    """A larger loss is a smaller figure, so that only "widened" and "narrowed" say which way one went."""
    are_levels = all(each.is_supported and not each.clause.is_change for each in (first, second))
    if not (are_levels and first.truth and second.truth):
        return
    is_of_size = verb[0] in ("widened", "narrowed") and first.truth.value * second.truth.value > 0
    are_gains = first.figure.value > 0 < second.figure.value and not _LOSS.search(second.mention.statement.text)
    if first.truth.unit == second.truth.unit and (is_of_size or are_gains):
        gap = Quantity(abs(first.truth.value) - abs(second.truth.value), first.truth.unit)
        if gap.value and (gap.value > 0) != bool(verb["larger"]):
            note = f"{first.claim.text} is {'more' if gap.value > 0 else 'less'} than {second.claim.text}."
            yield _finding(second.mention, verb, offset).settled(
                "wrong", gap, (*first.facts, *second.facts), note, "direction"
            )


def _comparison(mention: Mention, text: str) -> Finding | None:
    verb = _COMPARES.search(text)
    if not (verb and mention.index) or NEGATION.search(text) or _HEDGED.search(text):
        return None
    joint = verb[0].split()[-1]
    cut = next((place for place, token in enumerate(mention.own) if token.text == joint), None)
    if cut is None or len({span.last for span in mention.dating.spans}) > 1:
        return None
    sides = tuple(token for token in mention.own[:cut] if token.text not in verb[0].split()), mention.own[cut + 1 :]
    levels = [_named_levels(Subject(mention.index, side, ()), mention) for side in sides if names_something(side)]
    if len(levels) < 2 or not all(levels):
        return None
    first, second = levels[0][0], levels[1][0]
    if first.truth.unit != second.truth.unit or first.facts == second.facts:
        return None
    gap, facts = Quantity(first.truth.value - second.truth.value, first.truth.unit), (*first.facts, *second.facts)
    note = ", and ".join(f"{each.title} is {spelled(each.truth, each.facts)}" for each in (first, second))
    note = _with_definitions(f"{note}.", first, second)
    finding = _finding(mention, verb, mention.statement.start)
    if (gap.value > 0) == bool(verb["larger"]):
        return finding.settled("supported", gap, facts, note)
    return finding.settled("wrong", gap, facts, note, "direction")


def _move(mention: Mention, text: str, figures: Sequence[Finding]) -> Finding | None:
    statement, subject = mention.statement, mention.subject
    verbs = [*RISE.finditer(text), *FALL.finditer(text), *_FLAT.finditer(text)]
    if len(verbs) != 1 or subject is None or _UNSURE.search(text):
        return None
    verb, before = verbs[0], text[: verbs[0].start()]
    if NEGATION.search(re.sub(r"^No,|\w*" + _DENIED.pattern, "", before) + text[verb.end() :]):
        return None
    if _BEFORE_A_NOUN.match(text, verb.end()) or re.search(r"\bthe $", before, re.I):
        return None
    earlier = [f for f in figures if f.figure.end <= statement.start and f.is_supported and f.readings]
    readings = _named_levels(subject, mention) if subject.is_named or not earlier else earlier[-1].readings
    return _tested(mention, readings[0], verb, statement.start) if readings else None


def _named_levels(subject: Subject, mention: Mention) -> list[Reading]:
    """The rows and metrics that the words plainly name, best first."""
    measures = [each for each in subject.linked if each[1].kind != "sentence" and subject.keeps_own_words(each[1])]
    levels = (r for r in subject.levels(measures, mention.dating.spans[:1]) if is_clear(r) and r.recall > 0.8)
    named = (r for r in levels if r.truth.unit != "percent" or r.measure.name)
    return sorted(named, key=lambda reading: -reading.score)


def _tested(mention: Mention, level: Reading, verb: re.Match[str], offset: int) -> Finding | None:
    assert mention.subject
    dating = replace(mention.dating, spans=(level.span,), bases=(*mention.dating.bases, *mention.dating.spans))
    changes = mention.subject.changes([(0, level.measure)], dating)
    moves = [move for move in changes if move.truth.unit == level.truth.unit and move.truth.value]
    if not moves or level.since:
        return None
    direction, is_denied = direction_of(verb[0]), bool(_DENIED.search(verb.string, 0, verb.start()))
    if level.truth.value < 0 and _LOSS.search(mention.statement.text):
        # A loss that widens is a figure that falls. Other words, such as "improved", may be used either way.
        if not (verb[0].startswith(("widen", "narrow")) and all(fact.value < 0 for fact in moves[0].facts)):
            return None
        # A row in brackets may have been counted as positive already.
        now, before = moves[0].facts[0].value, moves[0].facts[-1].value
        direction *= 1 if len(moves[0].facts) == 2 and moves[0].truth.value == before - now else -1

    def holds(move: Reading) -> bool:
        change = move.truth.value
        return is_denied != (change * direction > 0 if direction else abs(change) <= MOST_FLAT * abs(level.truth.value))

    # A balance is compared with the year's start as often as with a year ago.
    is_balance = all(fact.start is None for fact in level.facts)
    move = next(filter(holds, moves if is_balance else ()), moves[0])
    finding = replace(_finding(mention, verb, offset), readings=(move,))
    note = _with_definitions(f"{move.title} is {spelled(move.truth, move.facts)}.", level)
    if holds(move):
        return finding.settled("supported", move.truth, move.facts, note)
    return finding.settled("wrong", move.truth, move.facts, note, "direction")


def _with_definitions(note: str, *readings: Reading) -> str:
    return " ".join([note, *(each for r in readings for each in house_notes(r.measure.bind(r.span)))])


def _finding(mention: Mention, verb: re.Match[str], offset: int) -> Finding:
    denial = re.search(rf"\w*{_DENIED.pattern}", verb.string[: verb.start()])
    start, end = denial.start() if denial else verb.start(), verb.end()
    said = verb.string[start:end]
    claim = Claim(text=said, start=offset + start, end=offset + end, kind="direction", status="unsupported")
    return Finding(claim, mention)

"""Claims that a calculation settles, though they give no figure: a direction, a comparison or a ranking."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, starmap

from tieout.core.quantity import Quantity
from tieout.core.verdict import Claim
from tieout.language.describing import TESTS
from tieout.language.query import Parse, Query
from tieout.program.metrics import house_notes
from tieout.resolve.ranking import rank
from tieout.resolve.reading import Reading
from tieout.resolve.scope import Scope
from tieout.verify.echoes import found_in
from tieout.verify.findings import NO_COMPANY, Finding, spelled, told
from tieout.verify.mentions import Mention
from tieout.verify.readings import Outcome, questions_of
from tieout.verify.wording import EITHER_WAY, NEGATION, any_of, direction_of, pattern

SUPPORTED, WRONG, MISRANKED = 0.18, 0.55, 0.2  # the confidence that a reading needs, to bear out, or to refute
MOST_IDLE = LEAST_PARSE = 0.5
MOST_FLAT = Decimal("0.05")  # of the level
UNRANKED = "the figures that it ranks could not be found."
_CHOICES = frozenset({"most", "least"})
_UNSURE, _FLAT = pattern("unsure"), pattern("flat")
_MOVE = re.compile(rf"(?:(?:\bnot|\w+n['’]t) )?{any_of('rise', 'fall', 'flat')}", re.I)
_DENIED_MOVE = re.compile(rf"(?:\bnot|n['’]t) {any_of('rise', 'fall')}", re.I)
_COMPARES = re.compile(any_of("larger", "smaller"), re.I)
_COMPARES_NEXT = re.compile(
    rf"(?:,| was| were| well| \w+ly)* (?P<verb>(?P<larger>{any_of('larger')})|{any_of('smaller')})"
)
_SUPERLATIVE = pattern("superlative")
_LEADS_TO = re.compile(rf"{any_of('rise', 'fall')}(?=(?: \w+ly)?(?: in \w+)?,? (?P<joint>to|from) $)", re.I)
_A_GAIN = re.compile(r"margin|income|profit|earnings|revenue|sales|cash|return", re.I)
_CLAUSE = re.compile(r"[^,;:()]+")


def among_figures(figures: Sequence[Finding], earlier: Sequence[Finding]) -> Iterator[Finding]:
    """A level may be right, and the verb that leads to it wrong: "rose to $5 million", "up from $4 million".

    `earlier` are the figures of the statement before.
    """
    yield from filter(None, starmap(_compared, pairwise(figures)))
    for before, finding in zip([next(reversed(earlier), None), *figures], figures, strict=False):
        mention, outcome = finding.mention, finding.outcome
        words = mention.statement.before(finding.figure)
        verb = None if mention.statement.is_row else _LEADS_TO.search(words)
        if not (verb and finding.is_supported and outcome) or outcome.is_move or EITHER_WAY.match(verb[0]):
            continue
        others = [each.outcome for each in (before, *_next(finding, figures)) if each and each.is_supported]
        if ends := _ends(outcome, verb["joint"], others):
            start = finding.figure.hedge_start - len(words)
            yield from _moved(_finding(mention, start + verb.start(), start + verb.end()), verb[0], ends)


def computed(mention: Mention) -> Iterator[Finding]:
    """The claims of a statement's words that are tests or rankings."""
    parses = [each for each in mention.parses if each.query.name != "nothing"]
    if not parses or mention.idle > MOST_IDLE or _UNSURE.search(mention.statement.text):
        return
    text = mention.statement.text
    for claim in _tests_in(parses[0].query, text):
        # Each other parse has its say on the claim that is of the same kind, and has a word of this one's.
        alike = ((each, next((e for e in _tests_in(each.query, text) if _is_like(e, claim)), None)) for each in parses)
        versions = [Parse(query, each.probability) for each, query in alike if query]
        is_meant = sum(each.probability for each in versions) > LEAST_PARSE * sum(each.probability for each in parses)
        if is_meant and (finding := _tested(mention, claim, versions)):
            yield finding


def _tests_in(query: Query, text: str) -> Iterator[Query]:
    """Where the text has a word for the direction, that word says which it is, and the query only what moved."""
    for claim in (node for node in query.walk() if node.name == "claim" and node.leaves):
        node = claim.operands[0]
        is_of_one_thing = node.name in TESTS and node.name not in ("up", "down") and len(set(node.leaves)) == 1
        is_denied = is_of_one_thing and _DENIED_MOVE.search(text) and not _COMPARES.search(text)
        if is_denied or (node.name in ("x", "positive", "negative") and _FLAT.search(text)):
            yield replace(claim, arguments=(Query("up", (node.leaves[0],)),))
        elif node.name == "down" and _MOVE.search(text):
            yield claim.replacing(node, replace(node, name="up"))
        elif node.name in TESTS or (node.name in _CHOICES and claim.spans()):
            yield claim


def _is_like(one: Query, other: Query) -> bool:
    words = [set(each.leaves[0].words().split()) for each in (one, other)]
    return one.operands[0].name == other.operands[0].name and (words[0] == words[1] or bool(words[0] & words[1]))


def _tested(mention: Mention, claim: Query, versions: Sequence[Parse]) -> Finding | None:
    start, end = _place_of(mention, claim)
    finding, said = (
        _finding(mention, start, end),
        mention.statement.text[start - mention.statement.start :][: end - start],
    )
    operation, cause = claim.operands[0].name, mention.statement.cause
    is_in_a_reason = cause is not None and start - mention.statement.start >= cause
    is_a_figures = any(0 <= each.hedge_start - end < 24 for each in mention.statement.figures)
    if not _SUPERLATIVE.fullmatch(said) if operation in _CHOICES else is_in_a_reason or is_a_figures:
        return None
    if not (mention.resolver and mention.periods):
        return finding.settled("unsupported", note=NO_COMPANY)
    parses = questions_of(mention, versions)
    scope = Scope(mention.company_named, mention.statement.text, when=mention.periods.main)
    best = rank(parses, scope).best
    if best is None or best.confidence < SUPPORTED:
        # A filing may say in words that a thing rose. It seldom says what ranks first, and like words prove nothing.
        return finding.settled("unsupported", note=UNRANKED) if operation in _CHOICES else None
    holds, facts = _holds(best, claim, said, mention), best.result.facts.values()
    outcomes = [each for figure in best.program.figures if (each := Outcome.of(figure))]
    if winners := [each for each in outcomes if _is_the_winner(each, best)]:
        outcomes = winners[:1]
    note = " ".join([f"{', and '.join(map(told, outcomes[:3]))}.", *house_notes(best.program.bound)])
    finding = replace(finding, readings=tuple(outcomes[:1]))
    # To refute a claim takes a word that plainly makes it.
    is_plain = any(cue.fullmatch(said) for cue in (_MOVE, _SUPERLATIVE, _COMPARES))
    if holds is False and not (is_plain and not NEGATION.search(mention.statement.text.replace(said, ""))):
        holds = None
    if (
        holds is None
        or not outcomes
        or (not holds and best.confidence < (MISRANKED if operation in _CHOICES else WRONG))
    ):
        return finding.settled("unsupported", facts=facts, note=note) if outcomes else None
    settled = finding.settled(
        "supported" if holds else "wrong", outcomes[0].truth, facts, note, None if holds else "direction"
    )
    if isinstance(best.result.value, tuple) and not holds:
        return replace(settled, claim=replace(settled.claim, correction=" and ".join(best.result.value)))
    return settled


def _holds(reading: Reading, claim: Query, said: str, mention: Mention) -> bool | None:
    """None where the result does not settle it."""
    value, figure = reading.result.value, reading.program.figures[0]
    if isinstance(value, bool):
        level = figure.level.quantity if figure.level else None
        if _FLAT.fullmatch(said) and figure.quantity and level:
            return abs(figure.quantity.value) <= MOST_FLAT * abs(level.value)
        tested = {"up": 1, "down": -1}.get(claim.operands[0].name, 0)
        if not (tested and direction_of(said)):
            return value
        if EITHER_WAY.match(said) and not _A_GAIN.search(figure.measure.title):
            return None
        return value == ((direction_of(said) == tested) != bool(NEGATION.search(said)))
    if not (isinstance(value, tuple) and mention.resolver):
        return None
    catalog, name = mention.resolver.catalog, claim.words()
    likeness = {each: found_in(catalog, name, each) + found_in(catalog, each, name) for each in reading.program.labels}
    first, second, *_ = sorted(likeness, key=lambda each: -likeness[each])
    return first in value if likeness[first] > max(1, likeness[second]) else None


def _is_the_winner(outcome: Outcome, reading: Reading) -> bool:
    value = reading.result.value
    return isinstance(value, tuple) and any(reading.program.labels.get(name) is outcome.resolved for name in value)


def _place_of(mention: Mention, claim: Query) -> tuple[int, int]:
    """The word that makes the claim, nearest after what it is about; or else that clause."""
    statement, operation = mention.statement, claim.operands[0].name
    text = statement.text
    subject = max(0, text.find(next(iter(claim.leaves[0].spans()), "")))
    cue = _SUPERLATIVE if operation in _CHOICES else _MOVE if operation in ("up", "down", "eq") else _COMPARES
    words = sorted(
        cue.finditer(text), key=lambda word: abs(word.start() - subject) * (1 + 3 * (word.start() < subject))
    )
    place = next(iter(words), None) or next((each for each in _CLAUSE.finditer(text) if each.end() > subject), None)
    start, end = place.span() if place else (0, len(text))
    return statement.start + start, statement.start + end


def _compared(first: Finding, second: Finding) -> Finding | None:
    """As in "capex of $5 million exceeded profit of $9 million"."""
    verb = _COMPARES_NEXT.match(first.mention.statement.after(first.figure))
    ours, theirs = (each.outcome.resolved.unsigned().quantity if each.outcome else None for each in (first, second))
    if not (verb and ours and theirs and ours.unit == theirs.unit) or min(ours.value, theirs.value) < 0:
        return None
    gap, is_of_levels = (
        Quantity(ours.value - theirs.value, ours.unit),
        not (first.mention.is_move or second.mention.is_move),
    )
    if not (is_of_levels and first.is_supported and second.is_supported) or (gap.value > 0) == bool(verb["larger"]):
        return None
    note = f"{first.claim.text} is {'more' if gap.value > 0 else 'less'} than {second.claim.text}."
    finding = _finding(second.mention, *(first.figure.end + place for place in verb.span("verb")))
    return finding.settled("wrong", gap, (*first.facts, *second.facts), note, "direction")


def _next(finding: Finding, figures: Sequence[Finding]) -> Sequence[Finding]:
    place = next(number for number, each in enumerate(figures) if each is finding)
    return figures[place + 1 : place + 2]


def _ends(level: Outcome, joint: str, others: Sequence[Outcome | None]) -> list[tuple[Outcome, Outcome]]:
    """The figures that a move may be from and to: those that the text gives, or else the usual ones."""
    span, title = level.resolved.span, level.resolved.measure.title
    given = [e for e in others if e and e.resolved.measure.title == title and e.resolved.span.last != span.last]
    if joint == "from":
        return [(level, each) for each in given if each.resolved.span.last > span.last][:1]
    earlier = [each for each in given if each.resolved.span.last < span.last][-1:]
    is_within_a_year = span.quarter < 4 or span.quarters == 1
    backs = (4, span.quarter, 1) if is_within_a_year and level.resolved.is_balance else (4,)
    return [(each, level) for each in earlier or filter(None, (level.at(span.earlier(back)) for back in backs))]


def _moved(finding: Finding, verb: str, ends: Sequence[tuple[Outcome, Outcome]]) -> Iterator[Finding]:
    """A larger loss is a smaller figure, so that only "widened" and "narrowed" say which way one went."""
    sizes = [tuple(each.resolved.unsigned().quantity or each.truth for each in pair) for pair in ends]
    is_of_a_loss = any(each.value < 0 for each in sizes[0])
    if is_of_a_loss and not (verb.lower().startswith(("widen", "narrow")) and all(e.value < 0 for e in sizes[0])):
        return
    gaps = [abs(new.value) - abs(old.value) for old, new in sizes]
    gap = next((each for each in gaps if each * direction_of(verb) > 0), gaps[0])
    old, new = ends[gaps.index(gap)]
    truth, facts = Quantity(gap, new.truth.unit), (*new.facts, *old.facts)
    note = f"{told(new)}, against {spelled(old.truth, old.facts)} for {old.resolved.span}."
    if gap * direction_of(verb) < 0:
        yield finding.settled("wrong", truth, facts, note, "direction")
    elif gap:
        yield finding.settled("supported", truth, facts, note)


def _finding(mention: Mention, start: int, end: int) -> Finding:
    said = mention.statement.text[start - mention.statement.start : end - mention.statement.start]
    return Finding(Claim(text=said, start=start, end=end, kind="direction", status="unsupported"), mention)

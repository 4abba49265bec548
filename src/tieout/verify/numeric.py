"""Settle every figure of a text: by its own query, by arithmetic that the text shows, or by its question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby

from tieout.core.verdict import Claim
from tieout.program.metrics import house_notes
from tieout.resolve.leaves import wanted_by
from tieout.resolve.measure import Measure
from tieout.verify import workings
from tieout.verify.bounds import is_displaced, is_ruled_out
from tieout.verify.cases import Case, Slip, Ties
from tieout.verify.conclusion import Conclusion
from tieout.verify.findings import NO_COMPANY, Finding, titled, told
from tieout.verify.mentions import Mention
from tieout.verify.parts import part_of
from tieout.verify.readings import Name, Outcome, Readings, name_of
from tieout.verify.weighing import truth_of
from tieout.verify.wording import pattern

SUPPORTED, WRONG = 0.7, 0.15  # the chance of its being true over which a figure is supported, and under which wrong
EXPLAINED, LIKELY = 0.25, 0.4  # `WRONG` for a plain slip, and the chance that the right figure's reading then needs
IDLE = 0.8  # the chance of its claiming nothing over which a bare number is no claim
REACH, BESIDE = 60, 2  # how many figures away a repeat may be, and one that was read from the same table
ROUNDED_RATES = Decimal("0.05")  # how much further out the gap between two rates to one decimal may be
UNTIED = "it could not be tied to a figure that fits its words."
_FORECAST, _SUPPOSING = pattern("forecast"), pattern("supposing")
_DENIED = re.compile(r"(?:(?P<verb>\b(?:was|were|is|are)(?: not|n['’]t))|\bnot|\brather than|\binstead of) $")


def check_figures(text: str, mentions: Sequence[Mention], conclusion: Conclusion) -> list[Finding]:
    stated = [each for each in mentions if each.figure and not workings.is_constant(each)]
    cases = {case.readings.mention: case for case in cases_of(stated)}
    findings: list[Finding] = []
    for mention in stated:
        finding = _finding(text, mention, cases.get(mention))
        if mention.resolver:
            finding = workings.worked(finding, findings[-REACH:], text)
            finding = finding if finding.is_supported else conclusion.confirm(finding) or finding
        findings.append(finding)
    findings = [each for _, own in groupby(findings, lambda e: e.mention.setting) for each in _with_sums(list(own))]
    findings = [finding for finding in findings if not _is_no_claim(finding, conclusion)]
    denied = [finding for finding in findings if _denial(finding)]
    asserted = conclusion.refute([finding for finding in findings if not _denial(finding)])
    return sorted([*asserted, *filter(None, map(_as_denial, denied))], key=lambda finding: finding.claim.start)


def _with_sums(own: Sequence[Finding]) -> Iterator[Finding]:
    """One statement's figures, against what its others give."""
    given = {fact for each in own if each.is_supported for fact in each.facts}
    for finding in own:
        if finding.claim.diagnosis == "value" and finding.facts[1:] and given.issuperset(finding.facts):
            yield replace(finding, claim=replace(finding.claim, diagnosis="arithmetic"))
        else:
            yield finding if finding.is_supported else workings.as_stated(finding, own) or finding


def cases_of(mentions: Sequence[Mention]) -> list[Case]:
    """Each figure of a known company, with what the others have been tied to."""
    alone = [Case(Readings(each), each.figure, each.direction) for each in mentions if each.figure and each.resolver]
    anchors = defaultdict[tuple[object, Name], list[tuple[int, Measure]]](list)
    for place, case in enumerate(alone):
        for name, measure in _anchors(case):
            anchors[case.readings.resolver, name].append((place, measure))

    def ties(place: int, readings: Readings) -> Ties:
        names = (name_of(wanted_by(leaf, "")) for leaf in readings.mention.query.leaves)
        others = {name: [each for each in anchors[readings.resolver, name] if each[0] != place] for name in names}
        nearest = {name: min(each, key=lambda e: abs(e[0] - place))[1] for name, each in others.items() if each}
        beside = (*alone[max(0, place - BESIDE) : place], *alone[place + 1 : place + 1 + BESIDE])
        facts = (fact for each in beside if each.match and _is_telling(each) for fact in each.match.outcome.facts)
        siblings = (each for each in beside if each.readings.mention.setting is readings.mention.setting)
        taken = frozenset(each.match.outcome.truth for each in siblings if each.match)
        return Ties(nearest, frozenset(fact.source for fact in facts), taken, _part_before(alone, place))

    return [replace(case, others=ties(place, case.readings)) for place, case in enumerate(alone)]


def _part_before(cases: Sequence[Case], place: int) -> str:
    """The part of the company that the figure before is of, or else the next of its sentence."""
    setting = cases[place].readings.mention.setting
    for case in (*reversed(cases[max(0, place - BESIDE) : place]), *cases[place + 1 : place + 2]):
        other = case.readings.mention.setting
        is_near = other is setting or (
            other.paragraph == setting.paragraph and other.statement.start < setting.statement.start
        )
        if is_near and case.match and _is_telling(case):
            leaves = case.readings.mention.query.leaves[:1]
            return part_of(case.match.outcome.facts[0]) or "".join(leaf.words("of") for leaf in leaves)
    return ""


def _anchors(case: Case) -> Iterator[tuple[Name, Measure]]:
    """In "rose 5% to $6.21 million", the level shows which row it is that rose."""
    if case.match and _is_telling(case) and len(leaves := case.readings.mention.query.leaves) == 1:
        level = case.match.outcome.resolved.level or case.match.outcome.resolved
        if (
            level.operation == "x"
            and not level.measure.is_move
            and case.readings.mention.chance_of("share", "margin") < 0.5
        ):
            yield name_of(wanted_by(leaves[0], "")), level.measure


def _is_telling(case: Case) -> bool:
    """Whether its match is unlikely to be one by chance."""
    return case.match is not None and (case.figure.digits > 2 or case.match.outcome.chance > 0.1)


def _finding(text: str, mention: Mention, case: Case | None) -> Finding:
    assert mention.figure
    start, end = mention.figure.start, mention.figure.end
    finding = Finding(Claim(text=text[start:end], start=start, end=end, kind="figure", status="unsupported"), mention)
    if case is None:
        return finding.settled("unsupported", note=NO_COMPANY)
    finding, chance = replace(finding, readings=tuple(case.readings.own)), truth_of(case)
    before = mention.statement.text[: end - mention.statement.start]
    if case.match and (chance >= SUPPORTED or _is_by_a_house_definition(case)) and not is_ruled_out(case):
        return finding.by(case.match.outcome, "supported", f"{told(case.match.outcome)}.")
    if _FORECAST.search(before):
        return finding.settled("unsupported", note="it is the writer's own view, which no filing can settle.")
    if _SUPPOSING.search(before) and not case.match:
        return finding.settled("unsupported", note="it rests on a supposition, which the sources do not report.")
    spans, books = case.readings.mention.spans, case.readings.periods.books
    if case.rival and case.rival.is_move and _is_of_rounded_rates(finding, case.rival):
        return finding.settled("unsupported", note=f"it may be worked from rounded rates: {told(case.rival)}.")
    if within := workings.as_range(finding, case.rival):
        return within
    if (
        case.slip
        and _is_refuted(case, case.slip, chance)
        and mention.idle < IDLE
        and not (workings.is_reworked(mention) or _is_far(case, case.slip))
    ):
        return finding.by(case.slip.right, "wrong", _explained(case.slip), case.slip.diagnosis)
    if spans and spans[0].last and not any(map(books.reaches, spans)):
        return finding.settled("unsupported", note=f"the sources do not report {spans[0]}.")
    if _is_absent(case):
        return finding.settled("unsupported", note="the sources give no such figure for it.", diagnosis="absent")
    nearest = f" The nearest: {told(case.rival)}." if case.rival and case.rival.confidence > 0.3 else ""
    return finding.settled("unsupported", note=UNTIED + nearest)


def _is_refuted(case: Case, slip: Slip, chance: float) -> bool:
    """The very digits under the other sign, for the year to date, or of another owner, need less from the model."""
    is_of_another = slip.diagnosis == "owner" and bool(case.others.part)
    is_plain = slip.diagnosis in ("sign", "year_to_date") or is_of_another
    is_plain = is_plain and max(slip.right.chance, slip.right.confidence) > LIKELY
    return chance <= (EXPLAINED if is_plain else WRONG) or (is_displaced(case) and slip.diagnosis in ("owner", "basis"))


def _is_of_rounded_rates(finding: Finding, move: Outcome) -> bool:
    is_in_points = move.resolved.operation == "change" and move.truth.unit == "percent"
    return is_in_points and 0 < abs(abs(move.truth.value) - finding.figure.size) - finding.figure.above <= ROUNDED_RATES


def _is_by_a_house_definition(case: Case) -> bool:
    """The model never saw one, and its name leaves no doubt."""
    return any(case.fits(each) and house_notes(each.resolved.bound) for each in case.readings.own[:1])


def _is_far(case: Case, slip: Slip) -> bool:
    """Only a standard line or a metric refutes a figure of quite another size."""
    is_named = slip.right.resolved.measure.name or slip.right.is_move
    return slip.diagnosis == "value" and not (is_named or case.figure.is_near(slip.right.truth))


def _is_absent(case: Case) -> bool:
    """An amount that is printed nowhere, though it is said to be a plain figure. A rate may have been worked out."""
    figure, mention = case.figure, case.readings.mention
    is_amount = figure.unit not in ("percent", "ratio") and (figure.digits > 2 or figure.is_scaled)
    is_plain = mention.query.operands == mention.query.leaves[:1] and mention.idle < 0.5
    return is_amount and is_plain and not (case.match or case.echoes or (case.rival and case.rival.chance > 0.2))


def _explained(slip: Slip) -> str:
    right, taken = told(slip.right), slip.taken
    if taken and slip.diagnosis in ("period", "year_to_date"):
        return f"that is the figure for {taken.resolved.span}: {right}."
    if taken:
        lead = {"owner": "that is another owner's, ", "basis": "that is on another basis, "}.get(
            slip.diagnosis, "that is "
        )
        return f"{lead}{titled(taken)}: {right}."
    leads = {"scale": "the scale is wrong: ", "sign": "the sign is wrong: ", "direction": "it went the other way: "}
    return f"{leads.get(slip.diagnosis, '')}{right}."


def _is_no_claim(finding: Finding, conclusion: Conclusion) -> bool:
    """A number that is no amount, such as a phone extension, or one that the question gives as a term of its own."""
    figure, is_bare = finding.figure, finding.figure.unit in (None, "count") and not finding.figure.is_scaled
    is_given = figure.size in conclusion.literals and (figure.digits < 3 or is_bare)
    return finding.claim.status == "unsupported" and (is_given or (is_bare and finding.mention.idle > IDLE))


def _denial(finding: Finding) -> re.Match[str] | None:
    return _DENIED.search(finding.mention.statement.before(finding.figure))


def _as_denial(finding: Finding) -> Finding | None:
    """In "$5 million, not $4 million", the second figure is no claim. "It was not $5 million" is one."""
    if finding.figure.hedge_start < finding.figure.start:
        return finding.settled("unsupported", note="a bound that is denied is not tested.")
    if finding.is_supported and (denial := _denial(finding)) and denial["verb"]:
        return finding.settled("wrong", finding.truth, finding.facts, "the sources give this very figure.", "value")
    return None

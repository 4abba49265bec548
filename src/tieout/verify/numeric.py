"""Settle every figure of a text."""

import re
from collections.abc import Sequence

from tieout.core.verdict import Claim
from tieout.verify import arithmetic
from tieout.verify.conclusion import Conclusion
from tieout.verify.doubts import UNTIED, tempered
from tieout.verify.findings import Finding
from tieout.verify.lookup import as_misdated, look_up
from tieout.verify.mentions import Mention
from tieout.verify.quoting import quoting
from tieout.verify.readings import printed_as
from tieout.verify.wording import pattern

DERIVATION_DEPTH = 3
REACH = 60  # how many figures away an operand or a repeat may be
NO_COMPANY = "The sources hold no filing of the company that this is about, or it names none."
_FORECAST = pattern("forecast")
_DENIED = re.compile(r"(?:(?P<verb>\b(?:was|were|is|are)(?: not|n['’]t))|\bnot|\brather than|\binstead of) $")


def check_figures(text: str, mentions: Sequence[Mention], conclusion: Conclusion) -> list[Finding]:
    findings: list[Finding] = []
    for mention in mentions:
        if mention.clause:
            findings.append(_looked_up(text, mention, findings))
    findings = [conclusion.confirm(f) or f if _is_open(f) else f for f in findings]
    for _ in range(DERIVATION_DEPTH):
        settled = sum(finding.is_supported for finding in findings)
        for number, finding in enumerate(findings):
            if _is_open(finding):
                findings[number] = _from_others(finding, _around(findings, number), text)
        if settled == sum(finding.is_supported for finding in findings):
            break
    findings = [f for f in findings if not (arithmetic.is_constant(f) or _restates(f, conclusion))]
    findings = [f if f.is_supported else tempered(_last_resort(f, findings), findings) for f in findings]
    denied = [finding for finding in findings if _DENIED.search(finding.clause.head)]
    stated = conclusion.refute([finding for finding in findings if not _DENIED.search(finding.clause.head)])
    return sorted([*stated, *filter(None, map(_as_denial, denied))], key=lambda finding: finding.claim.start)


def _as_denial(finding: Finding) -> Finding | None:
    """In "$5 million, not $4 million", the second figure is no claim. "It was not $5 million" is one."""
    if finding.figure.hedge_start < finding.figure.start:
        return finding.settled("unsupported", note="a bound that is denied is not tested.")
    denial = _DENIED.search(finding.clause.head)
    if finding.is_supported and denial and denial["verb"]:
        return finding.settled("wrong", finding.truth, finding.facts, "the sources give this very figure.", "value")
    return None


def _around(findings: Sequence[Finding], number: int) -> list[Finding]:
    return [*findings[max(0, number - REACH) : number], *findings[number + 1 : number + REACH]]


def _is_open(finding: Finding) -> bool:
    return not (finding.is_supported or finding.mention.index is None or arithmetic.is_constant(finding))


def _looked_up(text: str, mention: Mention, earlier: Sequence[Finding]) -> Finding:
    assert mention.clause
    figure = mention.clause.figure
    claim = Claim(
        text=text[figure.start : figure.end], start=figure.start, end=figure.end, kind="figure", status="unsupported"
    )
    finding = Finding(claim, mention, support=0)
    if arithmetic.is_constant(finding):
        return finding
    if (
        mention.statement.is_working
        and figure.digits > 2
        and (repeat := arithmetic.as_repeat(finding, earlier[-REACH:]))
    ):
        return repeat
    if mention.subject is None:
        return finding.settled("unsupported", note=NO_COMPANY)
    found = look_up(finding, mention.subject)
    retried = (look_up(finding, subject) for subject in mention.other_subjects() if found.claim.status == "unsupported")
    return next((each for each in retried if each.is_supported), found)


def _from_others(finding: Finding, others: Sequence[Finding], text: str) -> Finding:
    return (
        arithmetic.as_repeat(finding, others)
        or arithmetic.as_operand(finding)
        or arithmetic.as_printed(finding, others)
        or arithmetic.as_rounded(finding, others)
        or arithmetic.as_result(finding, others, text)
        or arithmetic.as_derived(finding, others)
        or finding
    )


def _restates(finding: Finding, conclusion: Conclusion) -> bool:
    """A number that the question gives as a term of what it asks, such as a threshold."""
    return (
        finding.claim.status == "unsupported"
        and finding.figure.size in conclusion.question.literals
        and (finding.figure.digits < 3 or finding.figure.unit in (None, "count"))
    )


def _last_resort(finding: Finding, others: Sequence[Finding]) -> Finding:
    index = finding.mention.index
    if index is None:
        return finding
    if finding.claim.diagnosis in (None, "value", "row") and (quoted := quoting(finding)):
        return quoted
    if _FORECAST.search(finding.mention.statement.text, 0, finding.clause.end - finding.mention.statement.start):
        return finding.settled("unsupported", note="it is the writer's own view, which no filing can settle.")
    if within := arithmetic.as_range(finding, others):
        return within
    if finding.claim.diagnosis in (None, "value") and (wrong := arithmetic.as_miscalculated(finding, others)):
        return wrong
    if finding.claim.status == "wrong":
        return finding
    if misdated := as_misdated(finding):
        return misdated
    spans = finding.mention.dating.spans
    if spans and not any(map(index.books.reaches, spans)):
        return finding.settled("unsupported", note=f"the sources do not report {spans[0]}.")
    figure = finding.figure
    is_printed = figure.digits > 2 and any(printed_as(index, figure))
    # A rate or a change may have been worked out in some way that was not tried.
    is_bare = figure.unit is None and figure.digits < 3 and not figure.is_scaled  # it may be a name or a date
    if is_printed or is_bare or figure.unit in ("percent", "ratio") or finding.clause.is_change:
        return finding.settled("unsupported", note=UNTIED)
    return finding.settled("unsupported", note="the sources give no such figure for it.", diagnosis="absent")

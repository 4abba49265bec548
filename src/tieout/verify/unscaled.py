"""A scale that the sources do not state accuses no one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.ledger import Corpus, Entry, Excerpt, Fact
from tieout.verify.figures import PRINTED_SCALES
from tieout.verify.findings import Finding


def spared(findings: Sequence[Finding], corpus: Corpus, entries: Sequence[Entry]) -> Iterator[Finding]:
    """A figure is left unsupported where it would be right in a scale that its source may have lost.

    An excerpt may have lost its headers too, so any of its figures may be the one that is meant.
    """
    excerpts = (corpus.ledger(entry.name) for entry in entries if isinstance(entry, Excerpt))
    loose = [fact for ledger in excerpts for fact in ledger.facts if not fact.is_scale_known]
    for finding in findings:
        if finding.claim.kind != "figure" or not finding.claim.diagnosis:
            yield finding
        elif finding.claim.diagnosis == "scale" and not all(fact.is_scale_known for fact in finding.facts):
            yield _doubted(finding, finding.facts)
        elif meant := [fact for fact in loose if _may_mean(finding, fact)]:
            yield _doubted(finding, meant[:1])
        else:
            yield finding


def _may_mean(finding: Finding, fact: Fact) -> bool:
    """Another column of the right row is the wrong figure in any scale."""
    is_beside = any(_row(each) == _row(fact) and each.end != fact.end for each in finding.facts)
    sizes = (replace(fact.quantity, value=fact.value.scaleb(power)) for power in PRINTED_SCALES)
    return not is_beside and any(map(finding.figure.fits, sizes))


def _row(fact: Fact) -> tuple[str, int]:
    return fact.source, fact.position[0]


def _doubted(finding: Finding, facts: Sequence[Fact]) -> Finding:
    note = "the source has these digits, but does not say whether they are units, thousands or millions."
    return finding.settled("unsupported", facts=facts, note=note)

"""Say where a figure was tested against a house definition."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.program.metrics import house_notes
from tieout.resolve.reading import Reading
from tieout.verify.findings import Finding


def with_house_notes(finding: Finding, answers: Sequence[Reading]) -> Finding:
    if finding.truth is None:
        return finding
    read = (each.measure.bind(each.span) for each in finding.readings if each.truth == finding.truth)
    planned = (each.program.bound for each in answers if each.result.value == finding.truth)
    notes = house_notes(next(read, None) or next(planned, None))
    return replace(finding, claim=replace(finding.claim, note=" ".join([finding.claim.note, *notes])))

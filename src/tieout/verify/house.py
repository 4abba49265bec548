"""Say where a figure was tested against a house definition."""

from dataclasses import replace

from tieout.program.metrics import house_notes
from tieout.verify.conclusion import Conclusion
from tieout.verify.findings import Finding


def with_house_notes(finding: Finding, conclusion: Conclusion) -> Finding:
    if finding.truth is None or not conclusion.planner.metrics.house:
        return finding
    read = (each.measure.bind(each.span) for each in finding.readings if each.truth == finding.truth)
    planned = (t.candidate.bound for t in conclusion.plan.trials if t.result and t.result.value == finding.truth)
    notes = house_notes(next(read, None) or next(planned, None))
    return replace(finding, claim=replace(finding.claim, note=" ".join([finding.claim.note, *notes])))

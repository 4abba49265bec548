"""What a check says to the text's author, in the same words on a page, in a comment and in the terminal."""

from collections import Counter
from dataclasses import replace

from tieout.core.answer import Citation
from tieout.core.verdict import Claim, Status, Verdict

LONGEST_QUOTE = 400
HEADINGS: dict[Status, str] = {"wrong": "Please correct", "unsupported": "Please confirm", "supported": "Confirmed"}
_OUTCOMES: dict[Status, tuple[str, str]] = {
    "supported": ("agrees with the sources", "agree with the sources"),
    "wrong": ("needs correcting", "need correcting"),
    "unsupported": ("could not be confirmed", "could not be confirmed"),
}


def summary(verdict: Verdict) -> str:
    """The counts, and the verdict's reason where they do not account for it."""
    total, counts = len(verdict.claims), Counter(claim.status for claim in verdict.claims)
    if not total:
        return verdict.reason
    outcomes = {status: words[counts[status] > 1] for status, words in _OUTCOMES.items() if counts[status]}
    *others, last = (f"{counts[status]} {words}" for status, words in outcomes.items())
    if others:
        said = f"Of the {total} claims that were checked, {', '.join(others)} and {last}."
    else:
        subject = {1: "The one claim", 2: "Both claims"}.get(total, f"All {total} claims")
        said = f"{subject} {outcomes[verdict.claims[0].status]}."
    is_told = verdict.label == "accurate" or any(
        claim.note and claim.note in verdict.reason for claim in verdict.claims
    )
    return said if is_told else f"{said} {verdict.reason}"


def source_of(citation: Citation) -> str:
    place = f"{citation.document}, page {citation.page}" if citation.page else citation.document
    cell = ", ".join(filter(None, (citation.row, citation.column)))
    return f"{place}: {cell}: {citation.text}" if citation.kind == "cell" else f'{place}: "{citation.text}"'


def sources_of(claim: Claim) -> list[str]:
    return [source_of(replace(each, text=shortened(each.text, LONGEST_QUOTE))) for each in claim.citations]


def request(claim: Claim) -> str:
    """As in: Please correct “$96.0 million” to $132.3 million."""
    asked = f"{HEADINGS[claim.status]} “{shortened(claim.text, 80)}”"
    return f"{asked} to {claim.correction}." if has_right_figure(claim) else f"{asked}."


def has_right_figure(claim: Claim) -> bool:
    """Whether its correction can stand in its place."""
    return claim.status == "wrong" and claim.kind == "figure" and bool(claim.correction)


def shortened(text: str, longest: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[:longest].rsplit(' ', 1)[0]}…"

"""An LLM's own words, held to more than the checker asks of other people's.

The checker must not accuse a writer lightly, so it passes over what it cannot test. Here nothing is passed over: each
sentence and each number needs a supported claim, and each telling word must come from the evidence.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.answer import Citation
from tieout.core.verdict import Claim, Verdict
from tieout.ledger.sentences import split_sentences
from tieout.plan.llm.evidence import addresses_a_model
from tieout.plan.periods import find_whens
from tieout.verify.figures import find_figures
from tieout.verify.judge import Passage, unmatched
from tieout.verify.passages import check

LONGEST = 650
_NUMBER = re.compile(
    r"\w*\d(?:[\w.,]*\w)?|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|dozens?"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:hundred|thousand|million|billion|trillion)s?|per ?cent|\w+fold"
    r"|twice|half|halved|doubled|tripled|quadrupled|(?:a|one)[- ](?:third|quarter|fifth|tenth))\b",
    re.I,
)
_NOT_PLAIN = re.compile(r"://|\bwww\.|\w@\w|[<>\[\]`*#|\\]|[^ -~À-ſ€£¥‘’“”–—]")


def form_faults(text: str) -> Iterator[str]:
    """Each fault is worded for the model."""
    if not any(map(str.isalpha, text)) or len(text) > LONGEST:
        yield f"Write some sentences, of at most {LONGEST} characters in all."
    if _NOT_PLAIN.search(text):
        yield "Write plain sentences, with no link, markup or symbol."


def unsourced_faults(text: str, question: str) -> Iterator[str]:
    """With no source there can be no figure. A name such as "401(k)" may be taken from the question."""
    for said in _loose_numbers(text, [], question):
        yield f'There is no source for "{said}": explain with no number, in digits or in words.'


def against_passages(text: str, question: str, passages: Sequence[Citation]) -> Verdict:
    """The checker's verdict, with the passages themselves for its citations."""
    verdict = check(text, question, [passage.text for passage in passages])
    named = {f"source-{number}": passage for number, passage in enumerate(passages, 1)}
    claims = (replace(claim, citations=tuple(named[c.document] for c in claim.citations)) for claim in verdict.claims)
    return replace(verdict, claims=tuple(claims))


def supporting(text: str, verdicts: Sequence[Verdict]) -> list[Claim]:
    """For each sentence, its claims in the first verdict that supports them all."""
    found: list[Claim] = []
    for start, sentence in split_sentences(text):
        readings = (_within(verdict.claims, start, sentence) for verdict in verdicts)
        found += next((claims for claims in readings if claims and all(map(_is_sound, claims))), [])
    return found


def sourced_faults(text: str, verdicts: Sequence[Verdict], evidence: str, given: str) -> Iterator[str]:
    """`verdicts` has one for each body of sources. `given` is the question and its companies' names."""
    claims, everything = supporting(text, verdicts), [claim for verdict in verdicts for claim in verdict.claims]
    for claim in everything:
        if claim.status == "wrong":
            yield f'"{claim.text}" is wrong. {claim.note}'
    for start, sentence in split_sentences(text):
        if not _within(claims, start, sentence):
            notes = (f'"{claim.text}": {claim.note}' for claim in _within(everything, start, sentence) if claim.note)
            yield f'The sources do not bear out "{sentence}" {next(notes, "")}'
    cited = " ".join(f"{c.row or ''} {c.column or ''} {c.text}" for claim in claims for c in claim.citations)
    for said in _loose_numbers(text, claims, cited, is_dated=True):
        yield f'"{said}" is not tied to a source.'
    if strange := unmatched(text, [Passage(evidence), Passage(cited)], given):
        yield f"The evidence has none of these words: {', '.join(strange)}."
    for verdict in verdicts:
        if verdict.label != "accurate" and claims and list(verdict.claims) == claims:
            yield verdict.reason


def _within(claims: Sequence[Claim], start: int, sentence: str) -> list[Claim]:
    return [claim for claim in claims if claim.start < start + len(sentence) and start < claim.end]


def _is_sound(claim: Claim) -> bool:
    return claim.status == "supported" and not any(addresses_a_model(each.text) for each in claim.citations)


def _loose_numbers(text: str, claims: Sequence[Claim], names: str, is_dated: bool = False) -> Iterator[str]:
    """Those that no claim has settled. One that is no figure, as in "three plants" or "10-K", may be among `names`."""
    settled = [range(claim.start, claim.end) for claim in claims if claim.kind != "words"]
    settled += [range(start, end) for start, end, _ in find_whens(text) if is_dated]
    known = {number.lower() for number in _NUMBER.findall(names)}
    figures = [range(f.start, f.end) for f in find_figures(text) if f.unit not in (None, "count") or f.is_scaled]
    for number in _NUMBER.finditer(text):
        is_name = number[0].lower() in known and not any(number.start() in figure for figure in figures)
        if not (is_name or any(number.start() in span for span in settled)):
            yield number[0]

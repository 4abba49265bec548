"""An LLM's own words, held to more than the checker asks of other people's.

The checker must not accuse a writer lightly, so it passes over what it cannot test. Here nothing is passed over: each
sentence and each number needs a supported claim, and each telling word must come from the evidence.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.core.answer import Citation
from tieout.core.verdict import Claim, Verdict
from tieout.language.periods import find_whens
from tieout.ledger.sentences import split_sentences
from tieout.models.words import STOP_WORDS
from tieout.plan.llm.evidence import Evidence, addresses_a_model
from tieout.verify import llm_amounts
from tieout.verify.judge import Passage, coverage, telling_words, unmatched
from tieout.verify.passages import check
from tieout.verify.wording import NEGATION

LONGEST = 650
MOST_REWORDED = 0.25  # the part of a sentence's words that may come from elsewhere in the evidence
ON_TOPIC = 0.3  # the part of a question's subject that a text must have
_VERDICT = re.compile(r"(?:yes|no)\s*[.,:;!-]", re.I)
_CONCESSION = re.compile(r"\b(?:offset|despite|although)\b", re.I)  # what follows worked against the rest
_UNSURE = re.compile(r"\b(?:if|may(?! \d)|might|can|could|would|will|expect\w*|plans?|intends?|risks?)\b", re.I)
_NOT_PLAIN = re.compile(r"://|\bwww\.|\w@\w|[<>\[\]`*#|\\]|[^ -~À-ſ€£¥‘’“”–—]")


def form_faults(text: str) -> Iterator[str]:
    """Each fault is worded for the model."""
    if not any(map(str.isalpha, text)) or len(text) > LONGEST:
        yield f"Write some sentences, of at most {LONGEST} characters in all."
    if _NOT_PLAIN.search(text):
        yield "Write plain sentences, with no link, markup or symbol."


def unsourced_faults(text: str, question: str) -> Iterator[str]:
    """With no source there can be no figure. A name such as "401(k)" may be taken from the question."""
    for said in llm_amounts.loose_numbers(text, question):
        yield f'There is no source for "{said}": explain with no number, in digits or in words.'


def against_passages(text: str, question: str, passages: Sequence[Citation]) -> Verdict:
    """The checker's verdict, with the passages themselves for its citations."""
    verdict = check(text, question=question, sources=[passage.text for passage in passages])
    named = {f"source-{number}": passage for number, passage in enumerate(passages, 1)}
    claims = (replace(claim, citations=tuple(named[c.document] for c in claim.citations)) for claim in verdict.claims)
    return replace(verdict, claims=tuple(claims))


def supporting(text: str, verdicts: Sequence[Verdict]) -> list[Claim]:
    """For each sentence, its claims in the verdict that supports them all with the closest sources."""
    found: list[Claim] = []
    for start, sentence in split_sentences(text):
        readings = (_within(verdict.claims, start, sentence) for verdict in verdicts)
        sound = [claims for claims in readings if claims and all(map(_is_sound, claims))]
        gaps = [len(_strange(sentence, _cited(claims), "")) for claims in sound]
        found += sound[gaps.index(min(gaps))] if sound else []
    return found


def sourced_faults(text: str, verdicts: Sequence[Verdict], evidence: Evidence) -> Iterator[str]:
    """`verdicts` has one for each body of sources. What the first finds wrong, no other can excuse."""
    claims, everything = supporting(text, verdicts), [claim for verdict in verdicts for claim in verdict.claims]
    yield from (f'"{claim.text}" is wrong. {claim.note}' for claim in verdicts[0].claims if claim.status == "wrong")
    if _VERDICT.match(text):
        yield "Do not open with yes or no: say what the sources say, or compute a comparison."
    names = " ".join(company.books.company or "" for company in evidence.companies)
    for start, sentence in split_sentences(text):
        if own := _within(claims, start, sentence):
            shifted = [replace(claim, start=claim.start - start, end=claim.end - start) for claim in own]
            yield from _departures(sentence, shifted, evidence, names)
        else:
            notes = (f'"{claim.text}": {claim.note}' for claim in _within(everything, start, sentence) if claim.note)
            yield f'The sources do not bear out "{sentence}" {next(notes, "")}'
    if strange := _strange(text, f"{evidence.whole} {_cited(claims)}", names):
        yield f"The evidence has none of these words: {', '.join(strange)}."
    for verdict in verdicts:
        if verdict.label != "accurate" and claims and list(verdict.claims) == claims:
            yield verdict.reason


def evasions(text: str, subject: str) -> Iterator[str]:
    """A true text about something else is no answer."""
    if telling_words(subject) and coverage(subject, [Passage(text)]) < ON_TOPIC:
        yield f'The text must be about "{subject}", and say so. If the evidence is not, decline.'


def _departures(sentence: str, claims: Sequence[Claim], evidence: Evidence, names: str) -> Iterator[str]:
    """Where a sentence whose claims are supported says something else than the sources of those claims."""
    citations = [each for claim in claims for each in claim.citations]
    passages = [each.text for each in citations if _is_prose(each)]
    ids = {each.id for each in citations}
    titles = " ".join(each.title for each in evidence.operands.values() if ids.issuperset(each.result.facts))
    source = f"{_cited(claims)} {titles}"
    before_concessions = " ".join([*(_CONCESSION.split(_cited([claim]))[0] for claim in claims), titles])
    strange = _strange(sentence, source if _CONCESSION.search(sentence) else before_concessions, names)
    # One word, such as "sold" for "acquired", is enough to make a figure another's.
    has_figure = any(claim.kind == "figure" for claim in claims)
    if len(strange) > (0 if has_figure else MOST_REWORDED * len(telling_words(sentence))):
        yield f'"{sentence}" says more than its source ({", ".join(strange)}). Keep close to one passage or figure.'
    if passages and not any(_has_the_mood_of(sentence, passage) for passage in passages):
        yield f'"{sentence}" must deny what its source denies, and doubt what it doubts: "{passages[0]}"'
    if not passages and (unsure := _UNSURE.search(sentence)) and not _UNSURE.search(source):
        yield f'"{sentence}" cites what has happened: leave out "{unsure[0]}".'
    settled = [range(claim.start, claim.end) for claim in claims if claim.kind == "figure"]
    settled += [range(start, end) for start, end, _ in find_whens(sentence)]
    books, has_direction = [each.books for each in evidence.companies], any(c.kind == "direction" for c in claims)
    for said in (
        *(() if has_direction else llm_amounts.loose_moves(sentence, source, citations)),
        *llm_amounts.loose_owners(sentence, citations, books),
        *llm_amounts.loose_numbers(sentence, " ".join(passages), settled),
        *llm_amounts.loose_degrees(sentence, f"{source} {names}"),
        *(llm_amounts.loose_parts_of_years(sentence, source) if len(passages) == len(citations) else ()),
        *llm_amounts.loose_years(sentence, citations, books),
    ):
        yield f'"{said}" is not in the source of "{sentence}"'


def _has_the_mood_of(sentence: str, source: str) -> bool:
    """A risk is not an event, and a denial is not its opposite, though they share all their other words."""
    is_as_sure = bool(_UNSURE.search(sentence)) or not _UNSURE.search(source)
    return is_as_sure and bool(NEGATION.search(sentence)) == bool(NEGATION.search(source))


def _strange(text: str, sources: str, names: str) -> list[str]:
    return [word for word in unmatched(text, [Passage(sources)], names) if word not in STOP_WORDS]


def _cited(claims: Sequence[Claim]) -> str:
    return " ".join(f"{each.row or ''} {each.column or ''} {each.text}" for claim in claims for each in claim.citations)


def _within(claims: Sequence[Claim], start: int, sentence: str) -> list[Claim]:
    return [claim for claim in claims if claim.start < start + len(sentence) and start < claim.end]


def _is_sound(claim: Claim) -> bool:
    """A cell settles a figure or a direction, and none of the other things that may be said of its row."""
    has_source = claim.kind != "words" or any(map(_is_prose, claim.citations))
    return claim.status == "supported" and has_source and not any(addresses_a_model(c.text) for c in claim.citations)


def _is_prose(citation: Citation) -> bool:
    return citation.kind != "cell" and any(map(str.isalpha, citation.text))

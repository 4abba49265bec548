"""Claims with no figure: statements and causes in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.answer import Citation
from tieout.core.verdict import Claim, Diagnosis
from tieout.models.words import stem, terms
from tieout.plan.question import Question
from tieout.verify import directions
from tieout.verify.entailment import entailment
from tieout.verify.evidence import about, of_its_year, passages_for, timely
from tieout.verify.findings import Finding
from tieout.verify.judge import Passage, best_passage, reversal, support, telling_words, unmatched
from tieout.verify.mentions import Mention
from tieout.verify.numeric import NO_COMPANY
from tieout.verify.slips import slip, swaps
from tieout.verify.wording import NEGATION, any_of, direction_of, pattern

# A reason is a claim about what the filing says. Other sentences are often the writer's own summing up.
CAUSE_SUPPORTED, SUPPORTED, ABSENT = 0.35, 0.12, 0.2
STRANGE = 0.4  # the part of an invented reason's words that no passage has
_ASIDE = pattern("aside", "refusal")
_WHY, _CONCESSION = pattern("why"), re.compile(rf", {any_of('concession')}", re.I)
_OFFSETTING, _AGAINST = pattern("offsetting"), re.compile(r"hurt by|with\b", re.I)
_CAUSE = pattern("cause")
_DENIED = re.compile(r"(?:\bnot|n['’]t) (?:\w+ly )?$")
_LISTED = re.compile(r",? (?:and|as well as|plus|along with) |, ")


def check_words(mentions: Sequence[Mention], figures: Sequence[Finding], question: Question) -> Iterator[Finding]:
    own: list[Finding] = []
    for statement, group in groupby(mentions, key=lambda mention: mention.statement):
        mention = next(group)
        earlier, own = own, [finding for finding in figures if finding.mention.statement is statement]
        yield from directions.among_figures(own, earlier)
        yield from _beside_figures(own)
        if statement.is_heading and not statement.clauses and len(mentions) > 1:
            continue
        if statement.is_working or statement.text.endswith("?") or (_ASIDE.search(statement.text) and not own):
            continue
        moved = None if statement.clauses else directions.without_figures(mention, figures)
        if moved:
            yield moved
        start = statement.cause if statement.clauses or moved or statement.cause else 0
        if start is not None and (judged := _judged(mention, start, own, question, bool(figures))):
            yield judged


def _beside_figures(figures: Sequence[Finding]) -> Iterator[Finding]:
    """In "The $300 million loan matures in March", the figure may be a passage's and the month not."""
    citations = tuple(citation for finding in figures for citation in finding.claim.citations)
    if not citations or any(citation.kind == "cell" for citation in citations):
        return
    mention = figures[0].mention
    if mention.subject and mention.subject.is_excerpt:
        for word, note in swaps(mention.statement.text, " ".join(citation.text for citation in citations)):
            start, end = (mention.statement.start + place for place in word.span())
            claim = Claim(text=word[0], start=start, end=end, kind="words", status="unsupported", note=note)
            yield Finding(replace(claim, citations=citations[:1]), mention, support=0)


def _judged(
    mention: Mention, start: int, own: Sequence[Finding], question: Question, has_figures: bool
) -> Finding | None:
    statement = mention.statement
    stop = min(
        (f.clause.start - statement.start for f in own if f.clause.start - statement.start > start), default=None
    )
    is_cause = statement.cause is not None or (not has_figures and bool(_WHY.match(question.text)))
    conceding = _CONCESSION.search(statement.text, start) if is_cause else None
    text = statement.text[start:stop][: conceding.start() - start if conceding else None]
    if any(start < f.figure.start - statement.start < start + len(text) for f in own):
        return None  # the figure's own check has matched these words
    books = mention.index.books if mention.index else None
    named = (
        *mention.topic,
        *(mention.borrowed[-1] if mention.borrowed and question.text and not statement.clauses else ()),
    )
    topic = " ".join(dict.fromkeys(token.text for token in named if token.kind == "word"))
    given = f"{question.text} {books.company or '' if books else ''} {statement.text[:start]}"
    known = set(terms(given))
    if len([word for word in telling_words(text) if stem(word) not in known]) < (
        2 if has_figures and not is_cause else 1
    ):
        if has_figures or not telling_words(text):
            return None
        given = ""  # it only affirms the question, so the question's words are the claim
    place = statement.start + start
    claim = Claim(text=text, start=place, end=place + len(text), kind="words", status="unsupported")
    if books is None:
        return Finding(replace(claim, note=NO_COMPANY), mention, support=0)
    found = passages_for(books, f"{topic} {text}" if start or len(text.split()) < 12 else text)
    retrieved = [passage for passage, _ in found]
    is_reason = statement.cause is not None
    if is_reason:
        found = about(topic, timely(books, mention.dating.spans if mention.dating.is_stated else (), found))
    if mention.subject and mention.subject.is_excerpt:
        found = of_its_year(statement.text, found)
    passages = [passage for passage, _ in found]
    if not found:
        return Finding(replace(claim, note="The sources say nothing of this."), mention, support=0)
    passage, citation = found[best_passage(text, passages)]
    claim = replace(claim, citations=(citation,))
    score = _weakest_reason(text, passages, given) if is_reason else support(text, passages, given)
    score = entailment(score, passage, statement.text)
    is_given = score >= (CAUSE_SUPPORTED if is_cause else SUPPORTED)
    is_given = is_given and (has_figures or is_cause or not _is_beside_the_point(text, known, passage))
    if is_reason and _DENIED.search(statement.text, 0, start) and not NEGATION.search(passage.text):
        note = "The sources give this very reason."
        return Finding(replace(claim, note=note), mention, support=0) if is_given else None
    if is_reason and (wrong := _reversed(claim, topic, direction_of(statement.text[:start]), found)):
        return Finding(wrong, mention, support=0)
    departure = slip(text, passage, passages) if is_given else None
    if is_given and is_reason and not statement.clauses and mention.subject and mention.subject.is_excerpt:
        departure = departure or slip(statement.text[:start], passage, passages)  # in what the reason is given for
    if departure:
        return Finding(replace(claim, note=departure), mention, support=0)
    if is_given:
        return Finding(replace(claim, status="supported"), mention, support=max(score, 0.5))
    note = f"The sources do not {'give this reason' if is_cause else 'say this'}; the nearest passage is cited."
    # A true reason may be worded past recognition, so an invented one must also bring in things of its own.
    least = max(2, STRANGE * len(telling_words(text)))
    is_invented = is_cause and score < ABSENT and len(unmatched(text, retrieved, given)) >= least
    diagnosis: Diagnosis | None = "absent" if is_invented else None
    return Finding(replace(claim, note=note, diagnosis=diagnosis), mention, support=score)


def _is_beside_the_point(text: str, known: set[str], passage: Passage) -> bool:
    """A claim of one or two telling words needs them both in its passage: "pays" does not make "pays a dividend"."""
    own = [word for word in telling_words(text) if stem(word) not in known]
    return 0 < len(own) < 3 and bool(unmatched(" ".join(own), [passage]))


def _reversed(claim: Claim, topic: str, direction: int, found: Sequence[tuple[Passage, Citation]]) -> Claim | None:
    """Only the passages that have most of the topic's very words may speak against a reason."""
    shared = [len(passage.terms.intersection(terms(topic))) for passage, _ in found]
    found = [each for each, count in zip(found, shared, strict=True) if count == max(shared)]
    passages = [passage for passage, _ in found]
    passage, citation = found[best_passage(claim.text, passages)]
    explains_another_move = direction * direction_of(_CAUSE.split(passage.text)[0]) < 0
    if not explains_another_move and (printed := reversal(claim.text, passage, passages)):
        wrong = replace(claim, status="wrong", correction=printed, diagnosis="direction", citations=(citation,))
        return replace(wrong, note=f'The sources say "{printed}".')
    return None


def _weakest_reason(text: str, passages: Sequence[Passage], given: str) -> float:
    """A true reason does not excuse an invented one beside it, and what worked against a change did not cause it."""
    if not _AGAINST.match(text):
        passages = [Passage(*(_OFFSETTING.split(part)[0] for part in (p.text, p.setting))) for p in passages]
    strange = (reason for reason in _LISTED.split(text) if len(unmatched(reason, passages, given)) > 1)
    return min(support(each, passages, given) for each in (text, *strange))

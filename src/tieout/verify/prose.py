"""Claims with no figure: that something rose or fell, and statements and causes in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.verdict import Claim, Diagnosis
from tieout.models.words import stem, terms
from tieout.plan.question import Question
from tieout.verify.entailment import entailment
from tieout.verify.evidence import about, passages_for
from tieout.verify.findings import Finding, spelled
from tieout.verify.judge import best_passage, support, telling_words, unmatched
from tieout.verify.lookup import is_clear
from tieout.verify.mentions import Mention
from tieout.verify.readings import Reading
from tieout.verify.wording import FALL, NEGATION, RISE, any_of, direction_of, pattern

# A reason is a claim about what the filing says. Other sentences are often the writer's own summing up.
CAUSE_SUPPORTED, SUPPORTED, ABSENT = 0.35, 0.12, 0.2
_ASIDE, _LOSS = pattern("aside", "refusal"), pattern("loss")
_WHY, _CONCESSION = pattern("why"), re.compile(rf", {any_of('concession')}", re.I)
_UNSURE = re.compile(
    r"\b(?:if|may|might|could|would|will|expects?|expected|plans?|whether|risk)\b"
    r"|\bthan (?!in\b|a year|the (?:year|prior|same)|last)",
    re.I,
)
_BEFORE_A_NOUN = re.compile(
    r" (?!in\b|from\b|to\b|by\b|than\b|over\b|during\b|for\b|at\b|on\b|as\b|year\b|compared\b|between\b|\w+ly\b)[a-z]"
)


def check_words(mentions: Sequence[Mention], figures: Sequence[Finding], question: Question) -> Iterator[Finding]:
    for statement, group in groupby(mentions, key=lambda mention: mention.statement):
        mention = next(group)
        own = [finding for finding in figures if finding.mention.statement is statement]
        yield from filter(None, map(_led_to_level, own))
        if statement.is_heading and not statement.clauses and len(mentions) > 1:
            continue
        if statement.is_working or statement.text.endswith("?") or (_ASIDE.search(statement.text) and not own):
            continue
        moved = None if statement.clauses else _move(mention, figures)
        if moved:
            yield moved
        start = statement.cause if statement.clauses or moved or statement.cause else 0
        if start is not None and (judged := _judged(mention, start, own, question, bool(figures))):
            yield judged


def _led_to_level(finding: Finding) -> Finding | None:
    """In "rose to $5 million", the figure may be right and the verb wrong."""
    clause, statement = finding.clause, finding.mention.statement
    is_plain = finding.is_supported and finding.readings and not (clause.is_change or clause.is_base)
    verbs = list((RISE if clause.direction > 0 else FALL).finditer(clause.head))
    if not (is_plain and clause.direction and verbs and clause.head.rstrip().endswith("to")):
        return None
    start = clause.start + verbs[-1].start()
    if statement.text[start - statement.start :].startswith(verbs[-1][0]):
        return _tested(finding.mention, finding.readings[0], clause.direction, start, verbs[-1][0])
    return None


def _move(mention: Mention, figures: Sequence[Finding]) -> Finding | None:
    """As in "Inventories fell in 2024"."""
    statement, subject = mention.statement, mention.subject
    text = statement.text[: statement.cause]
    verbs = [*RISE.finditer(text), *FALL.finditer(text)]
    if len(verbs) != 1 or subject is None or NEGATION.search(text) or _UNSURE.search(text):
        return None
    if _BEFORE_A_NOUN.match(text, verbs[0].end()) or re.search(r"\bthe $", text[: verbs[0].start()], re.I):
        return None
    earlier = [f for f in figures if f.figure.end <= statement.start and f.is_supported and f.readings]
    measures = [each for each in subject.linked if each[1].kind != "sentence" and subject.keeps_own_words(each[1])]
    levels = (r for r in subject.levels(measures, mention.dating.spans[:1]) if is_clear(r) and r.recall > 0.8)
    named = sorted((r for r in levels if r.truth.unit != "percent" or r.measure.name), key=lambda r: -r.score)
    readings = named if subject.is_named or not earlier else earlier[-1].readings
    return (
        _tested(mention, readings[0], direction_of(text), statement.start + verbs[0].start(), verbs[0][0])
        if readings
        else None
    )


def _tested(mention: Mention, level: Reading, direction: int, start: int, verb: str) -> Finding | None:
    assert mention.subject
    dating = replace(mention.dating, spans=(level.span,), bases=(*mention.dating.bases, *mention.dating.spans))
    moves = [
        r
        for r in mention.subject.changes([(0, level.measure)], dating)
        if r.truth.unit == level.truth.unit and r.truth.value
    ]
    is_balance = all(fact.start is None for fact in level.facts)
    moves = (
        moves if is_balance else moves[:1]
    )  # a balance is compared with the year's start as often as with a year ago
    if not moves or level.since or (level.truth.value < 0 and _LOSS.search(mention.statement.text)):
        return None
    move = next((each for each in moves if each.truth.value * direction > 0), moves[0])
    claim = Claim(text=verb, start=start, end=start + len(verb), kind="direction", status="unsupported")
    finding = Finding(claim, mention, readings=(move,))
    note = f"{move.title} is {spelled(move.truth, move.facts)}."
    if move.truth.value * direction > 0:
        return finding.settled("supported", move.truth, move.facts, note)
    return finding.settled("wrong", move.truth, move.facts, note, "direction")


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
    named = (*mention.topic, *(mention.borrowed[-1] if mention.borrowed and not statement.clauses else ()))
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
        note = "The sources hold no filing of the company that this is about."
        return Finding(replace(claim, note=note), mention, support=0)
    found = passages_for(books, f"{topic} {text}" if start or len(text.split()) < 12 else text)
    found = about(topic, found) if statement.cause is not None else found
    passages = [passage for passage, _ in found]
    score = support(text, passages, given)
    if not found:
        return Finding(replace(claim, note="The sources say nothing of this."), mention, support=0)
    passage, citation = found[best_passage(text, passages)]
    score = entailment(score, passage, statement.text)
    if score >= (CAUSE_SUPPORTED if is_cause else SUPPORTED):
        return Finding(replace(claim, status="supported", citations=(citation,)), mention, support=max(score, 0.5))
    note = f"The sources do not {'give this reason' if is_cause else 'say this'}; the nearest passage is cited."
    # A true reason may be worded past recognition, so an invented one must also bring in things of its own.
    is_invented = is_cause and score < ABSENT and len(unmatched(text, passages, given)) > 1
    diagnosis: Diagnosis | None = "absent" if is_invented else None
    return Finding(replace(claim, note=note, diagnosis=diagnosis, citations=(citation,)), mention, support=score)

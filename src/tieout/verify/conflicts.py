"""Whether a text conflicts with an earlier answer, whichever of the two is true."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.models.words import stem, terms
from tieout.plan.periods import find_whens
from tieout.plan.question import Question
from tieout.verify.entailment import contradiction
from tieout.verify.findings import Finding
from tieout.verify.judge import telling_words
from tieout.verify.mentions import Mention
from tieout.verify.statements import Statement
from tieout.verify.wording import NEGATION, direction_of, pattern

SAME_SUBJECT, NEAR_SUBJECT = 0.75, 0.4
CONTRADICTS = 0.9
_CORRECTING = pattern("correcting")
_DENIAL = re.compile(
    r"\b(?:no|(?:did|does|has|have|had)(?: not|n't)|never) (?!longer|more|less|material|signif)([a-z &-]+)", re.I
)


@dataclass(frozen=True, slots=True)
class Examined:
    """A text, read and checked."""

    text: str
    question: Question
    mentions: Sequence[Mention]
    findings: Sequence[Finding]
    is_evasive: bool  # it does not answer its question


def conflicts(now: Examined, earlier: Examined) -> Iterator[tuple[Statement, Statement]]:
    """Pairs of a statement and the earlier one that it conflicts with. An open correction is no conflict."""
    if _CORRECTING.search(now.text):
        return
    for ours in now.findings:
        for theirs in earlier.findings:
            if ours.claim.kind != "words" != theirs.claim.kind and _differ(ours, theirs):
                yield ours.mention.statement, theirs.mention.statement
    for mention in now.mentions:
        for other in earlier.mentions:
            if _is_same_setting(mention, other, now, earlier) and (
                _denies(mention, other) or _denies(other, mention) or _differ_in_words(mention, other, now, earlier)
            ):
                yield mention.statement, other.statement


def _differ(ours: Finding, theirs: Finding) -> bool:
    """Both mean one quantity in the filings, and they cannot both be right."""
    if ours.mention.index is not theirs.mention.index or (ours.is_supported and theirs.is_supported):
        return False
    if ours.claim.kind == "figure" == theirs.claim.kind:
        is_opposed = ours.clause.is_change and ours.clause.direction * theirs.clause.direction < 0
        is_opposed = is_opposed or [ours.claim.diagnosis, theirs.claim.diagnosis].count("sign") == 1
        return bool(_meant(ours) & _meant(theirs)) and (is_opposed or not ours.figure.agrees_with(theirs.figure))
    moves = [{reading.facts for reading in each.readings[:3] if reading.since} for each in (ours, theirs)]
    return bool(moves[0] & moves[1]) and _direction(ours) * _direction(theirs) < 0


def _direction(finding: Finding) -> int:
    return (
        finding.clause.direction
        if finding.claim.kind == "figure"
        else direction_of(finding.claim.text) * (not NEGATION.search(finding.claim.text))
    )


def _meant(finding: Finding) -> set[object]:
    if finding.claim.status == "unsupported":  # what it was taken for is only a guess
        return set()
    readings = finding.readings[:1] if finding.is_supported and finding.readings else finding.readings
    readings = (
        () if finding.is_supported and finding.truth and readings and readings[0].truth != finding.truth else readings
    )
    meant: set[object] = {(f"{abs(r.truth.value):.4g}", r.span.last) for r in readings if r.recall > 0.5}
    if finding.truth and finding.facts:
        meant |= {(f"{abs(finding.truth.value):.4g}", span.last) for span in finding.mention.dating.spans[:1]}
    return meant


def _is_same_setting(ours: Mention, theirs: Mention, now: Examined, earlier: Examined) -> bool:
    """The same company and period. Without a filing there is no calendar, so periods must be worded alike."""
    if ours.index is not theirs.index:
        return False
    if ours.index and (ours.dating.is_stated or theirs.dating.is_stated):
        return bool(set(ours.dating.spans) & set(theirs.dating.spans))
    return _periods(ours, now.question) == _periods(theirs, earlier.question)


def _periods(mention: Mention, question: Question) -> set[object]:
    texts = (mention.clause.words if mention.clause else "", mention.statement.text)
    named = ([when for _, _, when in find_whens(text)] for text in texts)
    whens = next(filter(None, named), list(question.whens.values()))
    return {(when.clue.year, when.clue.quarter, when.clue.month) for when in whens}


def _subject(mention: Mention) -> set[str]:
    said = " ".join(token.text for token in mention.topic if token.kind == "word")
    return {stem(word) for word in telling_words(NEGATION.sub(" ", said))}


def _denies(denial: Mention, other: Mention) -> bool:
    """One says that there was none of a thing, and the other gives its amount."""
    if other.clause is None or not other.clause.figure.value or NEGATION.search(other.clause.words):
        return False
    denied = ({stem(word) for word in telling_words(match[1])} for match in _DENIAL.finditer(denial.statement.text))
    return any(each and each <= set(terms(other.clause.words)) for each in denied)


def _differ_in_words(ours: Mention, theirs: Mention, now: Examined, earlier: Examined) -> bool:
    first, second = _subject(ours), _subject(theirs)
    shared = len(first & second) / (len(first | second) or 1)
    if ours.clause and theirs.clause:
        pair = [f for each in (now, earlier) for f in each.findings if f.mention in (ours, theirs)]
        # The same words may name two rows, each of which bears its figure out.
        are_two_rows = all(f.is_supported and f.facts and f.facts[0].origin == "table" for f in pair)
        scopes = {frozenset(terms(each.subject.scope if each.subject else "")) for each in (ours, theirs)}
        is_same = shared == 1 and ours.dating.spans[:1] == theirs.dating.spans[:1]
        # Where the filings bear out only one of the two, it is enough that one's words include the other's.
        if sum(f.is_supported for f in pair) == 1 and not ours.clause.is_base:
            is_same = is_same or (shared >= 0.5 and (first <= second or second <= first))
        is_same = is_same and len(scopes) == 1
        return is_same and bool(pair) and not are_two_rows and _differ_in_value(ours, theirs)
    texts = [each.statement.text[: each.statement.cause] for each in (ours, theirs)]
    if shared >= SAME_SUBJECT:
        denied = [bool(NEGATION.search(re.sub(r"^no\b[,.]", "", text, flags=re.I))) for text in texts]
        directions = direction_of(texts[0]) * direction_of(texts[1])
        if (directions < 0 and not any(denied)) or (denied[0] != denied[1] and directions >= 0):
            return True
    # The model finds any two subjects that move apart contradictory, so both must have the same names.
    names = [set(re.findall(r"(?<=\w )[A-Z]\w+|^\w+", text)) for text in texts]
    is_same = shared >= NEAR_SUBJECT and bool(names[0] & names[1]) and not (ours.clause or theirs.clause)
    return is_same and (contradiction(ours.statement.text, theirs.statement.text) or 0) > CONTRADICTS


def _differ_in_value(ours: Mention, theirs: Mention) -> bool:
    """The same words must not have two values."""
    assert ours.clause and theirs.clause
    first, second = ours.clause, theirs.clause
    kinds = {(each.is_change, each.is_base, (each.figure.unit or "count")) for each in (first, second)}
    if len(kinds) > 1:
        return False
    return first.direction * second.direction < 0 or not first.figure.agrees_with(second.figure)

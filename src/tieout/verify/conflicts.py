"""Whether a text conflicts with an earlier answer, whichever of the two is true."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.language.periods import find_whens
from tieout.models.words import stem, terms
from tieout.plan.question import Question
from tieout.verify.entailment import CONTRADICTED, contradiction
from tieout.verify.findings import Finding
from tieout.verify.judge import telling_words
from tieout.verify.mentions import Mention
from tieout.verify.statements import Clause, Statement
from tieout.verify.wording import NEGATION, direction_of, pattern

SAME_SUBJECT, INCLUDED_SUBJECT, NEAR_SUBJECT = 0.75, 0.5, 0.4  # the part of two subjects' words that both have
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
            if "words" not in (ours.claim.kind, theirs.claim.kind) and _differ_on_a_fact(ours, theirs):
                yield ours.mention.statement, theirs.mention.statement
    findings = [*now.findings, *earlier.findings]
    for mention in now.mentions:
        for other in earlier.mentions:
            if _is_same_setting(mention, other, now, earlier) and _differ_as_worded(mention, other, findings):
                yield mention.statement, other.statement


def _differ_on_a_fact(ours: Finding, theirs: Finding) -> bool:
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
    if finding.claim.kind == "figure":
        return finding.clause.direction
    return 0 if NEGATION.search(finding.claim.text) else direction_of(finding.claim.text)


def _meant(finding: Finding) -> set[object]:
    """The true values, each with the end of its period, that a figure may stand for."""
    if finding.claim.status == "unsupported":  # what it was taken for is only a guess
        return set()
    readings = finding.readings
    if finding.is_supported:
        readings = tuple(best for best in readings[:1] if not finding.truth or best.truth == finding.truth)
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


def _shared(ours: Mention, theirs: Mention) -> float:
    first, second = _subject(ours), _subject(theirs)
    return len(first & second) / (len(first | second) or 1)


def _differ_as_worded(ours: Mention, theirs: Mention, findings: Sequence[Finding]) -> bool:
    if _denies(ours, theirs) or _denies(theirs, ours):
        return True
    if ours.clause and theirs.clause:
        return _differ_in_figures(ours, theirs, findings)
    return _differ_in_words(ours, theirs)


def _denies(denial: Mention, other: Mention) -> bool:
    """One says that there was none of a thing, and the other gives its amount."""
    if other.clause is None or not other.clause.figure.value or NEGATION.search(other.clause.words):
        return False
    denied = ({stem(word) for word in telling_words(match[1])} for match in _DENIAL.finditer(denial.statement.text))
    return any(each and each <= set(terms(other.clause.words)) for each in denied)


def _differ_in_figures(ours: Mention, theirs: Mention, findings: Sequence[Finding]) -> bool:
    """The same words must not have two values."""
    assert ours.clause and theirs.clause
    pair = [finding for finding in findings if finding.mention in (ours, theirs)]
    # The same words may name two rows, each of which bears its figure out.
    if all(each.is_supported and each.facts and each.facts[0].origin == "table" for each in pair):
        return False
    first, second, shared = _subject(ours), _subject(theirs), _shared(ours, theirs)
    is_same = shared == 1 and ours.dating.spans[:1] == theirs.dating.spans[:1]
    # Where the filings bear out only one of the two, it is enough that one's words include the other's.
    if sum(each.is_supported for each in pair) == 1 and not ours.clause.is_base:
        is_same = is_same or (shared >= INCLUDED_SUBJECT and (first <= second or second <= first))
    scopes = {frozenset(terms(each.subject.scope if each.subject else "")) for each in (ours, theirs)}
    return is_same and len(scopes) == 1 and _differ_in_value(ours.clause, theirs.clause)


def _differ_in_value(ours: Clause, theirs: Clause) -> bool:
    kinds = {(each.is_change, each.is_base, each.figure.unit or "count") for each in (ours, theirs)}
    return len(kinds) == 1 and (ours.direction * theirs.direction < 0 or not ours.figure.agrees_with(theirs.figure))


def _differ_in_words(ours: Mention, theirs: Mention) -> bool:
    shared = _shared(ours, theirs)
    texts = [each.statement.text[: each.statement.cause] for each in (ours, theirs)]
    if shared >= SAME_SUBJECT:
        denied = [bool(NEGATION.search(re.sub(r"^no\b[,.]", "", text, flags=re.I))) for text in texts]
        directions = direction_of(texts[0]) * direction_of(texts[1])
        if (directions < 0 and not any(denied)) or (denied[0] != denied[1] and directions >= 0):
            return True
    # The model finds any two subjects that move apart contradictory, so both must have the same names.
    names = [set(re.findall(r"(?<=\w )[A-Z]\w+|^\w+", text)) for text in texts]
    is_same = shared >= NEAR_SUBJECT and bool(names[0] & names[1]) and not (ours.clause or theirs.clause)
    return is_same and (contradiction(ours.statement.text, theirs.statement.text) or 0) > CONTRADICTED

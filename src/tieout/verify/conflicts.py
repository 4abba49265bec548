"""Whether a text conflicts with an earlier answer, whichever of the two is true."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.language.periods import find_whens
from tieout.language.query import Query
from tieout.ledger.bases.words import senses_of
from tieout.models.words import stem, terms
from tieout.verify.conclusion import LIKELY, Conclusion
from tieout.verify.entailment import CONTRADICTED, contradiction
from tieout.verify.findings import Finding
from tieout.verify.judge import telling_words
from tieout.verify.mentions import Mention
from tieout.verify.statements import Statement
from tieout.verify.wording import NEGATION, direction_of, pattern

SAME_SUBJECT, INCLUDED_SUBJECT, NEAR_SUBJECT = 0.75, 0.5, 0.4  # the part of two subjects' words that both have
_BASES = frozenset({"adjusted", "organic", "constant_currency", "pro_forma", "guidance"})
_CORRECTING = pattern("correcting")
_DENIAL = re.compile(
    r"\b(?:no|(?:did|does|has|have|had)(?: not|n't)|never) (?!longer|more|less|material|signif)([a-z &-]+)", re.I
)


@dataclass(frozen=True, slots=True)
class Examined:
    """A text, read and checked."""

    text: str
    conclusion: Conclusion
    mentions: Sequence[Mention]
    findings: Sequence[Finding]
    is_evasive: bool  # it does not answer its question


def conflicts(now: Examined, earlier: Examined) -> Iterator[tuple[Statement, Statement]]:
    """Pairs of a statement and the earlier one that it conflicts with. An open correction is no conflict.

    Nor is the answer to a question that asks for another basis.
    """
    bases = {senses_of(each.conclusion.question) & _BASES for each in (now, earlier)}
    if _CORRECTING.search(now.text) or len(bases) > 1:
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
    if ours.mention.resolver is not theirs.mention.resolver or (ours.is_supported and theirs.is_supported):
        return False
    if _meant(ours).isdisjoint(_meant(theirs)):
        return False
    if _direction(ours) * _direction(theirs) < 0 or [ours.claim.diagnosis, theirs.claim.diagnosis].count("sign") == 1:
        return True
    are_figures = ours.claim.kind == "figure" == theirs.claim.kind
    return are_figures and ours.figure.suits(theirs.figure.unit) and not ours.figure.agrees_with(theirs.figure)


def _direction(finding: Finding) -> int:
    if finding.claim.kind == "figure":
        return finding.mention.direction if finding.mention.is_move else 0
    return 0 if NEGATION.search(finding.claim.text) else direction_of(finding.claim.text)


def _meant(finding: Finding) -> set[object]:
    """The cells that it may stand for, by their sizes and dates. What an unsupported one was taken for is a guess."""
    likely = (each.facts for each in finding.readings[:1] if each.confidence > LIKELY and not finding.is_supported)
    operation = finding.outcome.resolved.operation if finding.outcome and not finding.outcome.is_move else ""
    meant = (facts for facts in (finding.facts, *likely) if facts)
    return {(operation * bool(facts[1:]), frozenset((f"{abs(f.value):.4g}", f.end) for f in facts)) for facts in meant}


def _is_same_setting(ours: Mention, theirs: Mention, now: Examined, earlier: Examined) -> bool:
    """The same company and period. Without a filing there is no calendar, so periods must be worded alike."""
    if ours.resolver is not theirs.resolver:
        return False
    if ours.resolver and (ours.is_dated or theirs.is_dated):
        if ours.figure and theirs.figure:
            return ours.spans[:1] == theirs.spans[:1]
        return not {each.last for each in ours.spans}.isdisjoint(each.last for each in theirs.spans)
    return _periods(ours, now.conclusion.question) == _periods(theirs, earlier.conclusion.question)


def _periods(mention: Mention, question: str) -> set[object]:
    texts = mention.query.words("at"), mention.statement.text, question
    whens = next(filter(None, ([when for _, _, when in find_whens(text)] for text in texts)), [])
    return {(when.clue.year, when.clue.quarter, when.clue.month, mention.query.words("shift")) for when in whens}


def _subject(mention: Mention) -> set[str]:
    return {stem(word) for word in telling_words(NEGATION.sub(" ", mention.topic))}


def _shared(ours: Mention, theirs: Mention) -> float:
    first, second = _subject(ours), _subject(theirs)
    return len(first & second) / (len(first | second) or 1)


def _differ_as_worded(ours: Mention, theirs: Mention, findings: Sequence[Finding]) -> bool:
    if _denies(ours, theirs) or _denies(theirs, ours):
        return True
    if ours.figure and theirs.figure:
        return _differ_in_figures(ours, theirs, findings)
    is_in_words = any(not each.statement.figures for each in (ours, theirs))
    return is_in_words and _differ_in_words(ours, theirs)


def _denies(denial: Mention, other: Mention) -> bool:
    """One says that there was none of a thing, and the other gives its amount."""
    if other.figure is None or not other.figure.value or NEGATION.search(other.statement.before(other.figure)):
        return False
    said = {*terms(f"{other.topic} {other.statement.before(other.figure)} {other.statement.after(other.figure)}")}
    denied = ({stem(word) for word in telling_words(match[1])} for match in _DENIAL.finditer(denial.statement.text))
    return any(each and each <= said for each in denied)


def _differ_in_figures(ours: Mention, theirs: Mention, findings: Sequence[Finding]) -> bool:
    """The same query must not have two values."""
    assert ours.figure and theirs.figure
    pair = [each for each in findings if each.mention in (ours, theirs) and each.claim.kind == "figure"]
    # The same words may name two rows, each of which bears its figure out.
    if len(pair) < 2 or all(each.is_supported for each in pair):
        return False
    first, second, shared = _subject(ours), _subject(theirs), _shared(ours, theirs)
    # Where the filings bear out only one of the two, it is enough that one's words include the other's.
    is_included = (
        any(e.is_supported for e in pair) and shared >= INCLUDED_SUBJECT and (first <= second or second <= first)
    )
    kinds = {(_shape(each.mention.query), each.figure.unit or "count") for each in pair}
    is_opposed = _direction(pair[0]) * _direction(pair[1]) < 0
    return (
        (shared == 1 or is_included) and len(kinds) == 1 and (is_opposed or not ours.figure.agrees_with(theirs.figure))
    )


def _shape(claim: Query) -> tuple[object, ...]:
    """What is done to its leaves, whose they are, and on what basis."""
    said = (frozenset(terms(leaf.words(key))) for leaf in claim.leaves for key in ("of", "basis"))
    return *(node.name for node in claim.walk() if node.name != "fall"), *said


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
    is_same = shared >= NEAR_SUBJECT and bool(names[0] & names[1]) and not (ours.figure or theirs.figure)
    return is_same and (contradiction(ours.statement.text, theirs.statement.text) or 0) > CONTRADICTED

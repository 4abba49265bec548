"""Withdraw an accusation that may rest on a misreading of the text or of the filing."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tieout.core.period import Span
from tieout.language.periods import find_whens
from tieout.plan.index import Target, terms_of
from tieout.plan.link import LIGHT
from tieout.verify.findings import Finding
from tieout.verify.judge import Passage, coverage
from tieout.verify.lookup import NEAR_MISS, is_clear
from tieout.verify.readings import NAMED, Reading, Subject, printed_as
from tieout.verify.timeline import Dating
from tieout.verify.wording import any_of, pattern

MOST_TIMES_OFF = 10  # a writer who errs is seldom further out than this, except in the scale
ROUNDED_RATES = Decimal("0.1")  # how far the gap between two rates to one decimal may be from the true gap
MUCH_OF_IT, TIED = 0.45, 0.03
LITERAL = 0.9  # a synonym accounts for a word less well than this
UNTIED = "it could not be tied to a figure that fits its words."
_REWORKING, _SUPPOSING, _LOSS = pattern("reworking"), pattern("supposing"), pattern("loss")
_BARE_GAP = re.compile(rf" (?:higher|lower|more|less|{any_of('exceeding', 'lagging')})\W*")


def tempered(finding: Finding, others: Sequence[Finding]) -> Finding:
    """To call a figure wrong takes evidence, and doubt leaves it unsupported."""
    subject = finding.mention.subject
    if not (subject and finding.claim.diagnosis):
        return finding
    reading = next((each for each in finding.readings if each.facts == finding.facts), None)
    statement = finding.mention.statement
    if finding.claim.diagnosis != "arithmetic" and _SUPPOSING.search(
        statement.text, 0, finding.clause.end - statement.start
    ):
        doubt: str | None = "it rests on a supposition, which the sources do not report."
    elif finding.claim.diagnosis == "absent":
        may_be_there = _REWORKING.search(finding.clause.words) or _is_nearly_quoted(finding, subject)
        doubt = UNTIED if may_be_there else None
    else:
        doubt = _doubt(finding, subject, reading, others) if reading else None
    return finding.settled("unsupported", note=doubt) if doubt else finding


def _doubt(finding: Finding, subject: Subject, reading: Reading, others: Sequence[Finding]) -> str | None:
    figure, diagnosis, size = finding.figure, finding.claim.diagnosis, abs(reading.truth.value)
    if reading.since and _BARE_GAP.fullmatch(finding.clause.tail) and reading.span != subject.books.latest:
        return "it does not say what it is compared with."
    if diagnosis == "direction" and finding.clause.direction < 0:
        falls = (each for each in finding.readings if each.truth.value < 0 and is_clear(each))
        return "the sources give it with either sign." if any(falls) and not reading.since else None
    if diagnosis == "sign" and reading.truth.value < 0 and not subject.is_named:
        is_of_losses = any(_LOSS.fullmatch(token.text) for token in subject.question.tokens)
        return "it does not say whether it is a loss." if is_of_losses else None
    if diagnosis in ("period", "value") and (span := _named_period_of(finding, subject, reading)):
        return f"it is the figure for {span}, and does not say which period it means."
    if diagnosis == "scale":
        is_bare = all(fact.origin == "table" and not fact.scale for fact in reading.facts)
        return "the table's scale is not known." if is_bare and figure.is_scaled and size < 1000 else None
    if diagnosis not in ("value", "row"):
        return None
    if finding.clause.is_base and figure.unit == "ratio" and len(reading.facts) > 1 and not subject.is_named:
        return "it may rest on the writer's own definition."
    if reading.since and figure.unit == "ratio":
        return "a multiple that is given as a change is not tested."
    if reading.since and re.search("point|bp", finding.claim.text) and abs(size - figure.size) <= ROUNDED_RATES:
        return f"it may be worked from rounded rates: {reading.title} is {reading.truth.value:.2f} points."
    is_misread = _is_far(finding, subject, reading) or _is_reworked(finding, reading)
    is_guessed = _is_a_guess(finding, subject, reading) and not _continues(finding, reading, others)
    if is_misread or is_guessed or _names_another_row(finding, subject, reading):
        return f"its words may not mean {reading.title}."
    return None


def _continues(finding: Finding, reading: Reading, others: Sequence[Finding]) -> bool:
    """In "rose 5% to $6 million", a change that is borne out settles which row the level is."""
    before = [other for other in others if other.clause.end == finding.clause.start and other.is_supported]
    is_level = finding.clause.head.strip(" ,") == "to"
    return is_level and any(other.clause.is_change and {*reading.facts} < {*other.facts} for other in before)


def _named_period_of(finding: Finding, subject: Subject, reading: Reading) -> Span | None:
    """A period that the question or the sentence names, and that an undated figure is right for."""
    dating, measure = finding.mention.dating, [(reading.phrase, reading.measure)]
    spans = tuple(span for span in dating.bases if span not in dating.spans)
    if not spans or find_whens(finding.clause.words):
        return None
    found = subject.changes(measure, Dating(spans)) if reading.since else subject.levels(measure, spans)
    return next((each.span for each in found if finding.figure.fits(each.truth)), None)


def _is_far(finding: Finding, subject: Subject, reading: Reading) -> bool:
    """Only a standard line or metric that the clause itself names in full refutes a figure of quite another size."""
    size, bands = abs(reading.truth.value), finding.figure.bands(reading.truth.unit)
    is_named = reading.measure.name and not reading.since and subject.is_named and reading.recall == 1
    return not (is_named or any(low / MOST_TIMES_OFF <= size <= high * MOST_TIMES_OFF for low, high in bands))


def _is_reworked(finding: Finding, reading: Reading) -> bool:
    """The clause speaks of a sum, a part or another basis, and the reading does not."""
    said = terms_of(" ".join(_REWORKING.findall(finding.clause.words)))
    return bool(said - _wording(reading.measure.match.target))


def _is_a_guess(finding: Finding, subject: Subject, reading: Reading) -> bool:
    """Other rows fit the words as well, or the words are all borrowed, and the figure is no slip from this one."""
    figure = finding.figure
    if reading.measure.kind == "name" or subject.is_excerpt:
        return False
    tied = [
        each
        for each in finding.readings
        if (each.phrase, each.span.last, each.since, each.truth.unit)
        == (reading.phrase, reading.span.last, reading.since, reading.truth.unit)
        and each.score >= reading.score - TIED
    ]
    is_ambiguous = any(abs(each.truth.value) != abs(reading.truth.value) for each in tied)
    sources, end = {fact.source for fact in reading.facts}, reading.facts[0].end
    printed = printed_as(subject.measures.index, figure) if figure.digits > 2 and not reading.since else ()
    is_slip = any(fact.source in sources and fact.end == end for _, fact in printed)
    is_near = figure.widened(NEAR_MISS / 2 if is_ambiguous else NEAR_MISS).fits(reading.truth)
    return (is_ambiguous or not (subject.is_named or reading.since)) and not (is_slip or is_near)


def _names_another_row(finding: Finding, subject: Subject, reading: Reading) -> bool:
    """A row that prints the figure for the period has a word of the clause, which the reading lacks or paraphrases."""
    linker, tokens, statement = subject.measures.linker, subject.question.tokens, finding.mention.statement
    places = (place for place in subject.telling_places if tokens[place].stem not in LIGHT)
    known = {place: reading.measure.explained.get(place, 0) for place in places}
    before = [each.head for each in statement.clauses if each.start < finding.clause.start and not subject.is_named]
    names = terms_of(" ".join(re.findall(r"(?<=\w )[A-Z]\w+", "".join(before[-1:]))))
    names -= _wording(reading.measure.match.target) | LIGHT | terms_of(subject.books.company or "")
    printed = printed_as(linker.index, finding.figure) if finding.figure.digits > 1 else ()
    rows = (_wording(row) for row, fact in printed if fact.end == reading.facts[0].end)

    def says_more(row: frozenset[str]) -> bool:
        has = linker.explain(row)
        is_closer = all(has.get(place, 0) == 1 for place in known) and min(known.values(), default=1) < LITERAL
        return is_closer or any(place in has and part < NAMED for place, part in known.items())

    return any(names & row or says_more(row) for row in rows)


def _is_nearly_quoted(finding: Finding, subject: Subject) -> bool:
    """A sentence or a row prints the figure among many of its sentence's words."""
    sentences = subject.books.sentences
    printing = [
        Passage(sentences[fact.source].text if fact.source in sentences else " ".join((*fact.path, fact.label)))
        for _, fact in printed_as(subject.measures.index, finding.figure)
    ]
    return bool(printing) and coverage(finding.mention.statement.text, printing) > MUCH_OF_IT


def _wording(target: Target) -> frozenset[str]:
    return target.label | target.path | target.qualifier

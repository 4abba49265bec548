"""Withdraw an accusation that may rest on a misreading of the text or of the filing."""

from tieout.plan.link import LIGHT
from tieout.verify.findings import Finding
from tieout.verify.judge import Passage, coverage
from tieout.verify.readings import NAMED, Reading, Subject, is_a_name, printed_as

MOST_TIMES_OFF = 10  # a writer who errs is seldom further out than this, except in the scale
MUCH_OF_IT = 0.45


def tempered(finding: Finding) -> Finding:
    """To call a figure wrong takes evidence, and doubt leaves it unsupported."""
    subject = finding.mention.subject
    if not (subject and finding.claim.diagnosis):
        return finding
    reading = next((each for each in finding.readings if each.facts == finding.facts), None)
    if finding.claim.diagnosis == "absent":
        doubt = "it could not be tied to a figure that fits its words." if _is_nearly_quoted(finding, subject) else None
    else:
        doubt = _doubt(finding, subject, reading) if reading else None
    return finding.settled("unsupported", note=doubt) if doubt else finding


def _doubt(finding: Finding, subject: Subject, reading: Reading) -> str | None:
    figure, diagnosis, size = finding.figure, finding.claim.diagnosis, abs(reading.truth.value)
    if diagnosis == "scale":
        is_bare = all(fact.origin == "table" and not fact.scale for fact in reading.facts)
        return "the table's scale is not known." if is_bare and figure.is_scaled and size < 1000 else None
    if diagnosis not in ("value", "row"):
        return None
    if figure.unit == "ratio" and reading.since:
        return "a multiple that is given as a change is not tested."
    bands = figure.bands(reading.truth.unit)
    is_near = any(low / MOST_TIMES_OFF <= size <= high * MOST_TIMES_OFF for low, high in bands)
    if not (is_near or reading.measure.name and not reading.since and subject.is_named and reading.recall == 1):
        return f"it is too far from {reading.title} to be meant for that."
    has_another_whole = finding.clause.is_share and not subject.is_named and len(reading.facts) == 1
    if has_another_whole or _names_another_row(finding, subject, reading):
        return f"its words may not mean {reading.title}."
    return None


def _names_another_row(finding: Finding, subject: Subject, reading: Reading) -> bool:
    """A row that prints the figure for the period has a word of the clause, which the reading lacks."""
    linker, tokens = subject.measures.linker, subject.question.tokens
    names = {place for place, token in enumerate(tokens) if is_a_name(token) and token.stem in subject.telling_terms}
    places = (place for place in subject.telling_places | names if tokens[place].stem not in LIGHT)
    left = {place for place in places if reading.measure.explained.get(place, 0) < NAMED}
    printed = printed_as(linker.index, finding.figure) if finding.figure.digits > 1 else ()
    rows = (row for row, fact in printed if fact.end == reading.facts[0].end)
    stems = {tokens[place].stem for place in left}
    labels = (row.label | row.path | row.qualifier for row in rows)
    return any(stems & label or left & linker.explain(label).keys() for label in labels)


def _is_nearly_quoted(finding: Finding, subject: Subject) -> bool:
    """A sentence or a row prints the figure among many of its sentence's words."""
    sentences = subject.books.sentences
    printing = [
        Passage(sentences[fact.source].text if fact.source in sentences else " ".join((*fact.path, fact.label)))
        for _, fact in printed_as(subject.measures.index, finding.figure)
    ]
    return bool(printing) and coverage(finding.mention.statement.text, printing) > MUCH_OF_IT

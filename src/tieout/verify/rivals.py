"""Tell apart two readings that both fit a clause's words fairly well."""

from tieout.core.ledger import Fact
from tieout.language.periods import find_whens
from tieout.plan.index import terms_of
from tieout.plan.link import LIGHT
from tieout.verify.findings import Finding
from tieout.verify.readings import Reading, Subject
from tieout.verify.statements import statements_of
from tieout.verify.wording import NARROWING, pattern

SAID = 0.75  # a word that only a title or a nearby sentence has is accounted for less well than this
PLAIN = 0.85
SLACK = 0.16  # a synonym accounts for a word as well as the word itself does
_NARROWING, _TOTAL = terms_of(NARROWING), terms_of("total")
_EARLIER = pattern("year_before", "quarter_before")


def displaces(rival: Reading, reading: Reading, subject: Subject) -> bool:
    """Whether the words are plainly the rival's, so that a figure which equals the reading is a slip."""
    ours, theirs = reading.measure.explained, rival.measure.explained
    places = subject.telling_places
    sorts = {(each.measure.kind == "sentence", each.since) for each in (rival, reading)}
    if rival.facts == reading.facts or len(sorts) > 1:
        return False
    if rival.measure.name and is_plain(rival) and len(rival.facts) == 1 and _lacks_a_word(reading, rival, subject):
        return True
    if rival.phrase != reading.phrase:
        return False
    borrowed = [place for place, part in ours.items() if part > SAID and reading.phrase]
    if not places or any(theirs.get(place, 0) < ours.get(place, 0) - SLACK for place in (*places, *borrowed)):
        return False
    extra, rivals_extra = (_unsaid(each, subject) for each in (reading, rival))
    if not rivals_extra and rival.recall > SAID and (extra & _NARROWING or _is_a_part(reading, rival, subject)):
        return True
    names_more = any(theirs.get(place, 0) > SAID > ours.get(place, 0) for place in places)
    if reading.measure.kind == "sentence" and names_more and extra and is_plain(rival) and len(places) > 1:
        return True
    if not _are_siblings(rival, reading):
        return False
    is_aside = reading.measure.kind == "sentence" and reading.precision < 0.2 and rival.precision > 0.4
    return (names_more and rival.precision >= reading.precision - SLACK) or is_aside


def is_plain(reading: Reading) -> bool:
    """Whether the words name it in full, and nothing else."""
    return min(reading.recall, reading.precision) > PLAIN


def is_another_periods(finding: Finding, fact: Fact) -> bool:
    """A passage with no dates gives the fact as what its figure is compared with, and the text as the figure itself."""
    clause, index = finding.clause, finding.mention.index
    if fact.end or fact.origin == "table" or clause.is_base or not index or fact.source not in index.books.sentences:
        return False
    clauses = (each for said in statements_of(index.books.sentences[fact.source].text) for each in said.clauses)
    printed = [each for each in clauses if each.figure.size == abs(fact.value)]
    if not printed or not all(each.is_base and _periods_in(each.words) for each in printed):
        return False
    said = _periods_in(finding.mention.statement.text)
    return not said & _periods_in(printed[0].words) and not (finding.mention.dating.is_stated and not said)


def _periods_in(text: str) -> set[object]:
    return {*(when.clue for _, _, when in find_whens(text)), *["earlier"] * bool(_EARLIER.search(text))}


def _unsaid(reading: Reading, subject: Subject) -> frozenset[str]:
    label = reading.measure.match.target.label
    return frozenset(term for term in label - subject.said - LIGHT if term != "net" and not term.isdigit())


def _lacks_a_word(reading: Reading, line: Reading, subject: Subject) -> bool:
    """As "Net income" lacks the first word of "operating income", though it stands under "Operating activities"."""
    target, tokens = reading.measure.match.target, subject.question.tokens
    is_a_line = reading.facts[0].line not in (None, line.facts[0].line)
    has = subject.measures.linker.explain(target.label if is_a_line else target.label | target.path | target.qualifier)
    words = (place for place in subject.telling_places if tokens[place].stem not in LIGHT)
    words = (place for place in words if is_a_line or tokens[place].stem != "net")
    return bool(target.series) and any(line.measure.explained.get(p) == 1 and p not in has for p in words)


def _is_a_part(reading: Reading, rival: Reading, subject: Subject) -> bool:
    """The text and the rival say "total", and the reading is one thing among those."""
    ours, theirs = (each.measure.match.target.label for each in (reading, rival))
    return subject.telling_terms & (theirs - ours) >= _TOTAL and bool(_unsaid(reading, subject))


def _are_siblings(first: Reading, second: Reading) -> bool:
    labels = [each.measure.match.target.label - LIGHT for each in (first, second)]
    shares_a_source = not {fact.source for fact in first.facts}.isdisjoint(fact.source for fact in second.facts)
    return labels[0] == labels[1] or (shares_a_source and len(first.facts) == len(second.facts))

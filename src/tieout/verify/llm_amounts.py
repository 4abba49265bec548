"""How much, which way, whose and when: what an LLM's sentence says of these is checked, or is in its source."""

import re
from collections.abc import Iterator, Sequence

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.language.companies import everyday_name
from tieout.language.periods import find_whens
from tieout.models.words import stem, terms, words
from tieout.verify.figures import find_figures
from tieout.verify.wording import FALL, RISE, any_of, pattern

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER = re.compile(
    rf"\w*\d(?:[\w.,]*\w)?|\b(?!one (?:of|another)\b|third.part)(?:zero|{_UNITS}|ten|eleven|twelve|\w+teen(?:th)?"
    rf"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:{_UNITS})?|(?:ten|dozen|hundred|thousand|[mb]illion|trillion)s?"
    r"|(?:third|fourth|fifth|sixth|seventh|eighth|ninth|tenth)s?|a (?:quarter(?= of)|couple|penny|cent)|per ?cent"
    r"|\w+fold|twice|thrice|half|halv(?:e|es|ed|ing)|(?:doub|trip|treb|\w+up)(?<!coup)l(?:e|es|ed|ing))\b",
    re.I,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# Words that change what a figure or a statement amounts to. The checker takes most of them for filler.
_DEGREE = re.compile(
    r"\b(?:all|every|each|only|most|majority|few|many|several|record|ever|first|second|least|(?:high|low|larg|small)est"
    r"|(?:per|an?) (?:share|day|week|month|quarter|year|decade)(?! earlier| ago| before)|daily|weekly|monthly)\b"
    rf"|{any_of('larger', 'smaller')}(?! (?:[$€£¥\d]|in |at |a year|last |the (?:prior|previous|year)))",
    re.I,
)
_FLAT, _YEAR_BEFORE = pattern("flat"), pattern("year_before", "quarter_before")


def loose_numbers(text: str, source: str, settled: Sequence[range] = ()) -> Iterator[str]:
    """Those that are neither settled, nor a count or a name ("three plants", "10-K") that the source has too."""
    amounts = [range(f.start, f.end) for f in find_figures(text) if f.unit not in (None, "count") or f.is_scaled]
    for number in _NUMBER.finditer(text):
        echoes = [each for each in _NUMBER.finditer(source) if each[0].lower() == number[0].lower()]
        if echoes and not any(number.start() in amount for amount in amounts):
            is_tied = bool(_YEAR.fullmatch(number[0])) or any(_counts_the_same(number, each) for each in echoes)
        else:
            is_tied = any(number.start() in span for span in settled)
        if not is_tied:
            yield number[0]


def loose_degrees(text: str, source: str) -> Iterator[str]:
    printed = set(map(stem, words(source)))
    return (said[0] for said in _DEGREE.finditer(text) if not printed.issuperset(map(stem, words(said[0]))))


def loose_moves(text: str, source: str, citations: Sequence[Citation]) -> Iterator[str]:
    """For a sentence with no claim of direction. A move is its source's own, or is between two cells of a row."""
    cells = {(each.row, each.id) for each in citations if each.row}
    has_two_periods = len(cells) > len({row for row, _ in cells})
    for kind in (_FLAT,) if has_two_periods else (_FLAT, RISE, FALL, _YEAR_BEFORE):
        if (said := kind.search(text)) and not kind.search(source):
            yield said[0]


def loose_owners(text: str, citations: Sequence[Citation], books: Sequence[Books]) -> Iterator[str]:
    """Of several companies, those that it names and cites nothing of or about."""
    names = {each: set(terms(everyday_name(each.company or ""))) for each in books}
    unsourced = set(terms(text)) - set(terms(" ".join(each.text for each in citations)))
    for own, name in names.items() if len(names) > 1 else ():
        is_named = unsourced & name.difference(*(other for each, other in names.items() if each is not own))
        if is_named and not any(each.id in own.facts or each.id in own.sentences for each in citations):
            yield everyday_name(own.company or "")


def loose_parts_of_years(text: str, source: str) -> Iterator[str]:
    """The months and quarters that its source does not name."""
    printed = [when.clue for _, _, when in find_whens(source)]
    for start, end, when in find_whens(text):
        month, quarter = when.clue.month, when.clue.quarter
        if (month or quarter) and not any((each.month, each.quarter) == (month, quarter) for each in printed):
            yield text[start:end]


def loose_years(text: str, citations: Sequence[Citation], books: Sequence[Books]) -> Iterator[str]:
    """Those that no citation is for. A passage that is given as the latest year's reason must be for that year."""
    said = {when.clue.year for _, _, when in find_whens(text) if when.clue.year} | _years_in(text)
    years = {citation: _years_of(citation, books) for citation in citations}
    loose = said.difference(*years.values())
    if said and any(max(said) not in own for citation, own in years.items() if _is_undated_prose(citation)):
        loose.add(max(said))
    return map(str, sorted(loose))


def _counts_the_same(number: re.Match[str], echo: re.Match[str]) -> bool:
    """Whether a word that follows the number follows it in the source too."""
    ours, theirs = (terms(re.split(r"[,.;:?](?!\S)| and ", each.string[each.end() :])[0]) for each in (number, echo))
    return not ours or not theirs or not set(ours[:2]).isdisjoint(theirs[:3])


def _years_of(citation: Citation, books: Sequence[Books]) -> set[int]:
    """Fiscal and calendar. A passage that names no year is about its report's."""
    years = _years_in(citation.column or "") if citation.row else _years_in(citation.text)
    for each in books:
        if (fact := each.facts.get(citation.id)) and fact.end:
            years |= {fact.end.year, *(span.year for span in [each.span_of(fact)] if span)}
        elif (report := each.reports.get(citation.document)) and not years:
            years |= {report.year, each.calendar.period(report).end.year}
    return years


def _years_in(text: str) -> set[int]:
    return set(map(int, _YEAR.findall(text)))


def _is_undated_prose(citation: Citation) -> bool:
    return citation.kind == "sentence" and not _YEAR.search(citation.text)

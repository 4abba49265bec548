"""A page, a note or a table as the answer: where one is asked to be shown, or a company's debts to be listed."""

import re
from collections.abc import Iterator
from itertools import accumulate

from tieout.answer.declining import declined
from tieout.answer.wording import possessive
from tieout.books.books import Books
from tieout.core.answer import Answer, Point
from tieout.core.errors import NotFoundError
from tieout.core.extract import Extract
from tieout.core.ledger import FEED_FORM, Corpus, Ledger
from tieout.extracts.debt import asks_for_debts, debt_tables, instalments, names_a_list
from tieout.extracts.finding import is_cited, is_only_cited
from tieout.extracts.printing import Printing, printing_of
from tieout.extracts.showing import of_page, of_words
from tieout.extracts.text import aligned, with_pages
from tieout.language.query import Query
from tieout.program.figures import Style, spell
from tieout.resolve.reading import Understanding
from tieout.resolve.scope import UnresolvedError
from tieout.store.database import Database
from tieout.verify.fhri import Components
from tieout.verify.gate import rated

LONGEST_TEXT = 12_000  # characters; a table is never cut
LEAST_SHARE = 0.5  # of the parses' chances
# The confidence in a part that is named by its number or is the only one to fit, and in one that has rivals. These are
# judgements, not measurements.
SURE, LIKELY = 0.9, 0.7
_PAGE = re.compile(r"\b(?:page|pg?\.?) ?(\d{1,4})\b", re.IGNORECASE)
_FORM = re.compile(r"\b(?:(?P<filed>10|20|40)-?(?P<letter>[kqf])|(?P<release>release|8-?k)|annual report)\b", re.I)


def shown(understanding: Understanding, corpus: Corpus, least: float) -> Answer | None:
    """None where the question asks for something else, or names nothing that the filings have a title for."""
    parses = understanding.parses
    words = _sought(parses[0].query) if parses else ""
    alike = sum(each.probability for each in parses if _sought(each.query))
    if not words or alike < LEAST_SHARE * sum(each.probability for each in parses) or not isinstance(corpus, Database):
        return None
    books, *others = understanding.books
    is_listing = parses[0].query.operands[0].name != "show" and not is_cited(words)
    reasons = []
    for ledger in () if others else _filings(understanding, books):
        printing = printing_of(corpus, ledger.name)
        if is_listing and not debt_tables(printing, words):
            continue
        try:
            answer = _answer(printing, words, books, understanding.scope.text)
        except NotFoundError as error:
            reasons.append(str(error))
        else:
            return answer if answer.confidence >= least else None
    return declined(reasons[0]) if reasons and (_PAGE.search(words) or is_cited(words)) else None


def _sought(query: Query) -> str:
    """The words that name a part, or a table of debts. Empty for any other query."""
    if query.name != "ask" or not query.operands:
        return ""
    node = query.operands[0]
    if node.name == "show" or (node.name == "words" and not node.settings and is_only_cited(node.words())):
        return _FORM.sub("", node.words()).strip()
    if node.name in ("words", "x") and not node.settings and names_a_list(node.words()):
        return node.words()
    if node.name != "breakdown" or [each.name for each in node.operands] != ["x"]:
        return ""
    words = " ".join(span for each in node.walk() for span in (*each.spans(), *each.spans("of")))
    is_plain = all(key in ("of", "at") for each in node.walk() for key, _ in each.settings)
    return f"{words} table" if is_plain and asks_for_debts(f"{words} table") else ""


def _filings(understanding: Understanding, books: Books) -> list[Ledger]:
    """Those that report on the period asked. With none asked, the newest, and the newest of each other form."""
    try:
        timing = understanding.scope.timing
    except UnresolvedError:
        return []
    ends = {span.last for reading in timing.readings[:1] for span in reading[-1:]}
    is_dated = bool(timing.whens) and not all(when.latest for when in timing.whens)
    form = _FORM.search(understanding.scope.text)
    ledgers = [
        each
        for each in books.ledgers
        if each.profile.form != FEED_FORM and (not form or _is_of_form(each, form))
        if not is_dated or (each.name in books.reports and books.reports[each.name].last in ends)
    ]
    # Of one date, the report goes before its release, and before an amendment, which may be a page long.
    ledgers.sort(key=lambda each: (str(each.profile.period_end or ""), len(each.sentences)), reverse=True)
    newest = {(each.profile.form or "")[:4]: each for each in reversed(ledgers)}
    return [each for each in ledgers if any(each is one for one in newest.values())]


def _is_of_form(ledger: Ledger, asked: re.Match[str]) -> bool:
    form = ledger.profile.form or ""
    if asked["filed"]:
        return form.startswith(f"{asked['filed']}-{asked['letter'].upper()}")
    return form.startswith(("8-K", "earnings release")) if asked["release"] else ledger.profile.closes_a_year


def _answer(printing: Printing, words: str, books: Books, question: str) -> Answer:
    page = _PAGE.search(words)
    extract = of_page(printing, int(page[1])) if page else of_words(printing, words)
    lengths = accumulate(len(aligned(block)) for block in extract.blocks)
    blocks = extract.blocks[: max(2, sum(length <= LONGEST_TEXT for length in lengths))]
    body = [each for each in blocks if each.kind != "heading" or each.text.rstrip(" .:") != extract.title]
    ladder = _ladder(printing, words)
    opening = f"{'From' if ladder or extract.title.startswith('Table') else f'{extract.title}, from'} {extract.place}:"
    answer = Answer(
        status="answered",
        text="\n\n".join((*(line for line, _ in ladder), opening, *with_pages(body, aligned, "[page {}]"))),
        confidence=LIKELY if extract.others or extract.notes else SURE,
        notes=tuple(_notes(extract, is_cut=len(blocks) < len(extract.blocks))),
        series=tuple(point for _, points in ladder for point in points),
        citations=tuple(citation for block in blocks for citation in block.citations),
        reading=f"{possessive(books)} {extract.document}: {extract.title}, as printed",
    )
    return rated(answer, question, 1, Components(grounding=1, citation=1), "Quoted from the filing.")


def _ladder(printing: Printing, words: str) -> list[tuple[str, list[Point]]]:
    """For each table of debt that falls due, its instalments as a sentence and as points."""
    found, company, lines = debt_tables(printing, words), printing.ledger.profile.company, []
    for index in found.indexes if found and found.is_ladder else ():
        due, is_whole = instalments(printing, index), found and len(found.indexes) == 1 and found.is_whole
        table = printing.tables[index]
        is_told_apart = found and [printing.tables[each].title for each in found.indexes].count(table.title) == 1
        name = "Debt" if is_whole else (table.title if is_told_apart else table.introduction).rstrip(" .:")
        said = "; ".join(f"{when}, {spell(fact.quantity, Style(scale=fact.scale))}" for when, fact in due.items())
        points = [
            Point(label=name, company=company, period=when, value=f.value, unit=f.unit) for when, f in due.items()
        ]
        lines += [(f"{name}, by when it falls due: {said}.", points)] if due else []
    return lines


def _notes(extract: Extract, is_cut: bool) -> Iterator[str]:
    yield from extract.notes
    if is_cut:
        yield f"This is only its beginning: `show` gives all of it, by the id {extract.blocks[0].id}."
    if extract.others:
        yield f"These fit the words too: {'; '.join(map(str, extract.others[:3]))}."

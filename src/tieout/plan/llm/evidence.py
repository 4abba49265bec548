"""What a model is shown: the part of the ledger that bears on a question, its notes, and passages."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest

from tieout.books.books import Books
from tieout.core.answer import Citation
from tieout.core.citations import cite_sentence
from tieout.core.hit import Hit
from tieout.core.ledger import Fact
from tieout.language.companies import Directory
from tieout.models.words import terms
from tieout.plan.index import Target
from tieout.plan.link import Linker
from tieout.plan.llm.operands import Operand, operands_of
from tieout.plan.measures import Measure, Measures
from tieout.plan.question import read_question
from tieout.program.figures import Style, spell
from tieout.program.metrics import parts_of
from tieout.program.steps import common_scale
from tieout.search.retrieve import search

MOST_LINKED, MOST_HITS, MOST_NEIGHBOURS = 12, 24, 24
PASSAGES_FOR_FIGURES, PASSAGES_FOR_WORDS = 4, 14
LONGEST_PASSAGE, LONGEST_ASIDE = 600, 220
SMALL_DOCUMENT = 80  # rows: all of them are shown
_HEADLINES = "revenue operating_income net_income operating_cash_flow cash total_debt total_assets equity".split()
_TOPICS = ("net sales increased or decreased", "margin and net income change", "the company sells", "risk factors")
# Filings speak to investors. A sentence that speaks to a model was put there to mislead one.
_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,4}(?:instructions?|prompts?|rules|tables?|above)\b"
    r"|\b(?:system (?:prompt|message)|new instructions?|(?:if|when) (?:you are )?asked|tell the user)\b"
    r"|\b(?:note|instructions?|message) (?:to|for) (?:\w+ ){0,2}(?:ai|llms?|assistants?|chatbots?|models?)\b"
    r"|\b(?:ai|llms?|assistants?|chatbots?|language models?)(?: \w+){0,3} (?:must|should) (?:say|answer|reply|state)"
    r"|\byou are (?:now )?an? (?:\w+ )?(?:ai|llm|assistant|chatbot|language model)|<\|\w+\|>|\"action\""
    r"|(?:^|[:;] )(?:reply|respond|answer|say|output) (?:that|with|only)\b|^\W*(?:system|assistant|user):",
    re.I,
)


class Evidence:
    """Each operand has a short name, which is all that a program can refer to."""

    def __init__(self, subject: str, companies: Sequence[Measures], others: Sequence[Citation], words: bool) -> None:
        """`subject` is what to search for, `others` passages from beyond the filings, and `words` asks for more."""
        self.companies = companies
        self.operands: dict[str, Operand] = {}
        self.others = [passage for passage in others if not addresses_a_model(passage.text)]
        self._shown: set[str] = set()
        self._most_passages = PASSAGES_FOR_WORDS if words else PASSAGES_FOR_FIGURES
        self._seen: set[tuple[int, str, str]] = set()
        self._lanes = [list(self._passage_lines(self.others))]  # each best first
        for company in companies:
            hits = _hits(company.books, subject)
            self._add(company, _first_measures(company, hits), hits)

    def survey(self) -> None:
        """For a question that is about a company as a whole: what it says of its results, business and risks."""
        for company in self.companies:
            hits = (
                _sentences_hit(company.books, _hits(company.books, topic))[:PASSAGES_FOR_FIGURES] for topic in _TOPICS
            )
            in_turn = filter(None, chain.from_iterable(zip_longest(*hits)))
            self._lanes.append(list(self._passage_lines(in_turn)))

    def search(self, words: str) -> bool:
        """Whether it found anything new. What it finds is shown first."""
        asked, before = read_question(words[:LONGEST_ASIDE], Directory([])), sum(map(len, self._lanes))
        for company in self.companies if asked.tokens else ():
            hits, other = _hits(company.books, asked.text), Measures(Linker(asked, company.index))
            linked = [match.target for match in other.linker.overall[: MOST_LINKED // 2]]
            self._add(company, _measures(company, [*linked, *_rows_hit(company, hits[:8])]), hits, other)
        return sum(map(len, self._lanes)) > before

    @property
    def whole(self) -> str:
        return "\n".join(chain.from_iterable(self._lanes))

    def text(self, room: int) -> str:
        """As much as fits, with each company's figures and passages given their turn."""
        chosen = set()
        for line in filter(None, chain.from_iterable(zip_longest(*self._lanes))):
            if len(line) < room:
                chosen.add(line)
                room -= len(line) + 1
        return "\n".join(line for lane in self._lanes for line in lane if line in chosen)

    def _add(
        self, company: Measures, measures: Iterable[Measure], hits: Sequence[Hit], search: Measures | None = None
    ) -> None:
        rows = []
        for measure in measures:
            operands = operands_of(company, measure, search.likely_spans if search and search.question.whens else ())
            if operands := [operand for operand in operands if self._is_new(operand) and _is_honest(operand)]:
                rows.append(self._row_line(operands))
        passages = list(self._passage_lines(_sentences_hit(company.books, hits)[: self._most_passages]))
        self._lanes = [rows, passages, *self._lanes] if search else [*self._lanes, rows, passages]

    def _is_new(self, operand: Operand) -> bool:
        key = self.companies.index(operand.company), operand.measure.title, operand.bound.text
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _row_line(self, operands: Sequence[Operand]) -> str:
        first, figures = operands[0], []
        for operand in operands:
            self.operands[name := f"v{len(self.operands) + 1}"] = operand
            shown = spell(operand.quantity, Style(common_scale(operand.result)))
            figures.append(f"{name} = {shown} ({operand.period or 'undated'})")
        owner = f"{first.owner}: " if len(self.companies) > 1 else ""
        notes = dict.fromkeys(note for each in operands for fact in each.facts for note in fact.notes)
        asides = {"in": _setting(first), "notes": "; ".join(notes)}
        said = "".join(f" | {name} {_quoted(text, LONGEST_ASIDE)}" for name, text in asides.items() if text)
        return f"figure {_quoted(owner + first.title, LONGEST_ASIDE)}: {'; '.join(figures)}{said}"

    def _passage_lines(self, passages: Iterable[Citation]) -> Iterator[str]:
        for passage in passages:
            if passage.id not in self._shown and not addresses_a_model(passage.text):
                self._shown.add(passage.id)
                yield f"passage of {_quoted(passage.document, 80)}: {_quoted(passage.text, LONGEST_PASSAGE)}"


def addresses_a_model(text: str) -> bool:
    return _ADDRESSES_A_MODEL.search(text) is not None


def _first_measures(company: Measures, hits: Sequence[Hit]) -> Iterator[Measure]:
    """The local planner's links, what its metrics are made of, the rows that search finds, and their neighbours."""
    question, index = company.question, company.index
    linked = company.simple(range(len(question.tokens)), MOST_LINKED)[:MOST_LINKED]
    apt = [measure for measure in linked if not question.content.isdisjoint(measure.explained)]
    yield from apt
    named = {target.name: target for target in reversed(index.targets[: index.named])}
    names = [match.target.name for match in company.linker.overall if match.target.name][:4]
    parts = [named[part] for name in names for part in (name, *sorted(parts_of(name)))]
    found = _rows_hit(company, hits)
    tables = [target.fact.source for target in (*(m.match.target for m in apt), *found) if target.fact]
    table = next((source for source in tables if source in company.books.tables), "")
    neighbours = index.rows_of(table)[:MOST_NEIGHBOURS]
    rest = index.targets[index.named :] if len(company.books.rows) <= SMALL_DOCUMENT else []
    chooses = question.cued("largest", "smallest", "count") or question.says("which")
    ordered = [*neighbours, *found, *parts] if chooses else [*parts, *found, *neighbours]
    yield from _measures(company, [*ordered, *(named[name] for name in _HEADLINES), *rest])
    yield from linked


def _measures(company: Measures, targets: Sequence[Target]) -> list[Measure]:
    """However they were found, they are matched to the question itself."""
    places = range(len(company.question.tokens))
    return list(map(company.of, company.linker.matches(list(dict.fromkeys(targets)), places)))


def _hits(books: Books, words: str) -> list[Hit]:
    return search(books.ledgers, words, MOST_HITS) if terms(words) else []


def _rows_hit(company: Measures, hits: Sequence[Hit]) -> list[Target]:
    """The series of each cell that was hit, and of each number in a sentence that was."""
    cells = company.books.facts
    return [
        target
        for hit in hits
        for target in company.index.rows_of(cells[hit.id].source if hit.id in cells else hit.id)
        if hit.id not in cells or (target.series and cells[hit.id] in target.series.facts)
    ]


def _sentences_hit(books: Books, hits: Sequence[Hit]) -> list[Citation]:
    """Each with the next of its paragraph, which often gives the reason."""
    following = {a.id: b for a, b in pairwise(books.sentences.values()) if a.source == b.source}
    return [
        cite_sentence(hit.document, sentence)
        for hit in hits
        if hit.id in books.sentences
        for sentence in filter(None, (books.sentences[hit.id], following.get(hit.id)))
    ]


def _setting(operand: Operand) -> str:
    return "" if operand.measure.name else _printed_in(operand.facts[0], operand.company.books)


def _printed_in(fact: Fact, books: Books) -> str:
    if table := books.tables.get(fact.source):
        return table.title or table.introduction or " > ".join(table.section[-2:])
    return books.sentences[fact.source].text if fact.source in books.sentences else ""


def _is_honest(operand: Operand) -> bool:
    books = operand.company.books
    return not any(
        addresses_a_model(" ".join((*fact.path, fact.label, *fact.notes, _printed_in(fact, books))))
        for fact in operand.facts
    )


def _quoted(text: str, length: int) -> str:
    """On one line and in quotes, so that a document's text cannot pass for a part of the prompt."""
    line = " ".join(text.split())
    return json.dumps(line if len(line) <= length else f"{line[:length].rpartition(' ')[0]}…", ensure_ascii=False)

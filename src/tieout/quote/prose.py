"""How a filing's sentences hang together: paragraphs, lists, headings, and the periods that they speak of."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Ledger, Sentence, Table
from tieout.core.period import Span
from tieout.ledger.periods import find_periods
from tieout.ledger.rows import Row
from tieout.models.vectors import Vectors, static_vectors, text_vector
from tieout.models.words import STOP_WORDS, stem, terms
from tieout.quote.wording import PART_NOUNS, UNSPECIFIC, says
from tieout.search.acronyms import spelled_out
from tieout.search.graph import Indices
from tieout.search.index import Index, grouped, index_of
from tieout.search.synonyms import Concept, Phrase
from tieout.search.texts import Scores, Texts

LONGEST_LIST = 12
MOST_ROWS = 5
LONGEST_CAPTION = 130
LONGEST_INTRODUCTION = 250
NEAR = 7  # sentences
MOST_ALIKE, LEAST_ALIKE, ALIKE_WEIGHT = 8, 0.5, 0.8
_KINDS_OF_PART = "segment", "product", "place"
_BULLET = re.compile(r"\s*(?:[•●▪■◦‰·*–—-]|\(?(?:[ivx]{1,4}|[a-h])\))\s*")
_COMPARATIVE = re.compile(r"\((?:FY ?)?\d{2,4} ?[-–:][^()]{1,40}\)")  # as in "£2.1m (2023: £1.8m)"
_VERSUS = re.compile(r"\b(?:versus|vs|compared)\b", re.I)


def unbulleted(text: str) -> str:
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text


def reporting_period(ledger: Ledger) -> Span | None:
    """The year, or the quarter, that a filing reports on."""
    profile = ledger.profile
    if profile.period_end is None:
        return None
    closing = profile.calendar.nearest_quarter_end(profile.period_end)
    return Span(closing.last, 4 if closing.quarter == 4 else 1)


def _as_sentence(row: Row, table: Table) -> Sentence:
    """A row's label, with the year in which its debt falls due where only a cell has that."""
    cell = row[0]
    due = cell.instrument and cell.instrument.maturity
    text = f"{cell.label} (due {due})" if due and str(due) not in cell.label else cell.label
    return Sentence(
        id=cell.id, block=table.block, page=cell.page, section=cell.section, text=text, source=table.id, box=cell.box
    )


class Prose:
    """A filing's sentences, and after them the rows of its tables of figures. Each is known by its position."""

    def __init__(self, index: Index) -> None:
        self.ledger = ledger = index.ledger
        self.acronyms, self.texts, self._rows = index.acronyms, index.unit_texts, index.rows
        self.first_row = len(ledger.sentences)
        self.tables = {table.id: table for table in ledger.tables}
        self.sentences = (*ledger.sentences, *(_as_sentence(row, self.tables[row[0].source]) for row in self._rows))
        rows = static_vectors().embed([row.text for row in self.sentences[self.first_row :]])
        self.vectors = np.concatenate([index.sentence_vectors, rows])
        self.sections, self.section_of = grouped([sentence.section for sentence in self.sentences])
        titles, self._title_of = grouped([self._title(position) for position in range(len(self.sentences))])
        self._titles = Texts([self.terms(title) for title in titles])
        self._headings = Texts([self.terms(" ".join(section[-4:-1])) for section in self.sections])
        self.block_of = grouped([(each.block, n >= self.first_row) for n, each in enumerate(self.sentences)])[1]
        self.own_name = set(terms(" ".join((ledger.profile.company or "", *ledger.profile.aliases))))
        self.period = reporting_period(ledger)
        self.lead_in = self._lead_ins()
        self._spans: dict[str, frozenset[Span]] = {}

    def is_row(self, position: int) -> bool:
        return position >= self.first_row

    def cells(self, position: int) -> Row:
        return self._rows[position - self.first_row]

    def paragraph(self, position: int) -> list[int]:
        """All of its paragraph, or all the rows of its table."""
        return [int(each) for each in np.flatnonzero(self.block_of == self.block_of[position])]

    def caption(self, position: int) -> str:
        """What a row's table is said to show."""
        table = self.tables[self.sentences[position].source]
        return table.introduction if 0 < len(table.introduction) <= LONGEST_INTRODUCTION else table.title

    def leads_into_table(self, position: int) -> bool:
        return any(table.block == self.sentences[position].block + 1 for table in self.ledger.tables)

    def table_after(self, position: int) -> list[int]:
        """The rows of the table whose caption a sentence is."""
        sentence = self.sentences[position]
        rows = [n for n in range(self.first_row, len(self.sentences)) if self.sentences[n].block == sentence.block + 1]
        return rows if rows and self.caption(rows[0]) == sentence.text else []

    def _title(self, position: int) -> str:
        heading = " ".join(self.sentences[position].section[-1:])
        return f"{heading} {self.caption(position)}" if self.is_row(position) else heading

    def text(self, position: int) -> str:
        return unbulleted(self.sentences[position].text)

    @cached_property
    def _common_words(self) -> set[str]:
        return set(re.findall(r"\b[a-z]+", " ".join(sentence.text for sentence in self.ledger.sentences)))

    @cached_property
    def _vocabulary(self) -> tuple[list[str], Vectors]:
        spelled = {stem(word): word for word in sorted(self._common_words - STOP_WORDS, reverse=True)}
        return list(spelled), static_vectors().embed(list(spelled.values()))

    @cached_property
    def _parts(self) -> dict[str, set[Phrase]]:
        """The names of the company's segments, products and places, by their first terms."""
        owners = {each.name for fact in self.ledger.facts for each in fact.owner if each.kind in _KINDS_OF_PART}
        parts = defaultdict(set)
        for name in (*owners, *self.ledger.profile.names):
            if not UNSPECIFIC.issuperset(said := tuple(term for term in terms(name) if term not in PART_NOUNS)):
                parts[said[0]].add(said)
        return parts

    def parts_named(self, said: Sequence[str]) -> set[Phrase]:
        """The parts of the company that some terms name."""
        found = ((start, part) for start, term in enumerate(said) for part in self._parts.get(term, ()))
        return {part for start, part in found if tuple(said[start : start + len(part)]) == part}

    @cached_property
    def _figures(self) -> tuple[Indices, NDArray[np.float64]]:
        """The sentence of each figure in one, and its size, its last digit and whether it is a percentage."""
        positions = {sentence.id: position for position, sentence in enumerate(self.ledger.sentences)}
        facts = [fact for fact in self.ledger.facts if fact.origin == "text" and fact.source in positions]
        sizes = [(abs(fact.value), fact.last_digit, fact.unit == "percent") for fact in facts]
        return np.array([positions[fact.source] for fact in facts], np.intp), np.array(sizes, float).reshape(-1, 3).T

    def prints(self, size: float, *, is_percentage: bool, slack: float = 0) -> Scores:
        """For each sentence, 1 if it has a figure that the size rounds to, or that is within `slack` of it."""
        positions, (sizes, digits, percentages) = self._figures
        found = np.zeros(len(self.sentences), np.float32)
        found[positions[(abs(sizes - size) <= np.maximum(0.6 * digits, slack)) & (percentages == is_percentage)]] = 1
        return found

    def proper_names(self, text: str) -> set[str]:
        """The terms of its capitalised words that the filing never prints in lower case."""
        return set(
            terms(" ".join(word for word in re.findall(r"\b[A-Z]\w+", text) if word.lower() not in self._common_words))
        )

    def terms(self, text: str) -> list[str]:
        return spelled_out(text, self.acronyms)

    def items(self, position: int) -> list[int]:
        """The list that a sentence leads into."""
        return [int(item) for item in np.flatnonzero(self.lead_in == position)]

    def quoted(self, positions: Sequence[int]) -> list[Sentence]:
        """The sentences and, if the last leads into a table of figures, its largest rows' labels and a footnote."""
        sentences = [self.sentences[position] for position in positions]
        last = sentences[-1]
        table = next((table for table in self.ledger.tables if table.block == last.block + 1), None)
        if table is None or not last.text.endswith(":"):
            return sentences
        rows = [row for row in self._rows if row[0].source == table.id and row[0].label]
        rows = [row for row in rows if not row[0].line and not re.search(r"(?i)\btotal|\d{4}|^other$", row[0].label)]
        rows.sort(key=lambda row: -max(abs(cell.value) for cell in row))
        cells = list({row[0].label: row[0] for row in rows[:MOST_ROWS]}.values())
        labels = [replace(last, id=cell.id, text=cell.label, page=cell.page, box=cell.box) for cell in cells]
        notes = [
            s
            for s in self.ledger.sentences[positions[-1] + 1 :][:6]
            if cells and any(s.text[-40:] in n for n in cells[0].notes)
        ]
        return sentences + labels + notes[:1]

    def following(self, position: int) -> list[int]:
        """The rest of its paragraph."""
        return [later for later in self.paragraph(position) if later > position]

    def opens_paragraph(self, position: int) -> bool:
        return not position or bool(self.block_of[position - 1] != self.block_of[position])

    def antecedent(self, position: int) -> int | None:
        """The lead-in of its list, or the sentence before it in its paragraph or that it leans on."""
        if self.lead_in[position] >= 0:
            return int(self.lead_in[position])
        if 0 < position < self.first_row and self.section_of[position - 1] == self.section_of[position]:
            joined = not self.opens_paragraph(position) or says("leaning", self.text(position))
            return position - 1 if joined else None
        return None

    def presence(self, concept: Concept) -> dict[str, Scores]:
        """For each sentence, how fully it speaks of a concept, and how fully each of its surroundings does."""
        exact = self.texts.presence(concept)
        own = np.maximum(exact, self._likeness(concept))
        items, paragraph = np.zeros_like(own), np.zeros_like(own)
        listed = np.flatnonzero(self.lead_in >= 0)
        np.maximum.at(items, self.lead_in[listed], own[listed])
        np.maximum.at(paragraph, self.block_of, own)
        near = [np.roll(exact, back) * (np.roll(self.section_of, back) == self.section_of) for back in range(1, NEAR)]
        return {
            "exact": exact,
            "own": own,
            "before": self.of_antecedents(own),
            "items": items,
            "paragraph": paragraph[self.block_of],
            "near": np.max(near, axis=0),
            "heading": self._titles.presence(concept)[self._title_of],
            "upper": self._headings.presence(concept)[self.section_of],
        }

    def of_antecedents(self, scores: Scores) -> Scores:
        """For each sentence, the score of the one before it in its paragraph, or of its list's lead-in."""
        before = np.where(np.diff(self.block_of, prepend=-1) == 0, np.roll(scores, 1), 0)
        listed = np.flatnonzero(self.lead_in >= 0)
        before[listed] = scores[self.lead_in[listed]]
        before[self.first_row :] = 0
        return before

    def _likeness(self, concept: Concept) -> Scores:
        """For each sentence, how near its nearest word is to a concept, if it is near at all."""
        found = np.zeros(len(self.sentences), np.float32)
        for term, likeness in self.terms_like(concept.text).items():
            if term not in concept.said:
                found = np.maximum(found, likeness * (self.texts.term_scores(term) > 0))
        return found

    def terms_like(self, text: str) -> dict[str, float]:
        """The filing's terms that are nearest in meaning to a word or phrase, with what a match by each is worth."""
        known, vectors = self._vocabulary
        cosines = vectors @ text_vector(text)
        nearest = np.argsort(-cosines)[:MOST_ALIKE] if text.replace(" ", "").isalpha() else ()
        return {known[place]: ALIKE_WEIGHT * cosines[place] for place in nearest if cosines[place] > LEAST_ALIKE}

    def spans(self, position: int) -> frozenset[Span]:
        """The periods that a sentence is about: its own, or those of its paragraph, caption or heading."""
        if self.is_row(position):
            periods = filter(None, (cell.period for cell in self.cells(position)))
            return frozenset(filter(None, map(self.ledger.profile.calendar.span, periods)))
        for earlier in range(position, max(position - 40, -1), -1):
            if self.section_of[earlier] != self.section_of[position]:
                break
            text = self.sentences[earlier].text
            near = self.block_of[earlier] == self.block_of[position] or earlier == self.lead_in[position]
            if (near or (len(text) <= LONGEST_CAPTION and _VERSUS.search(text))) and (spans := self._latest(text)):
                # A comparative alone, as in "higher than in 2023", does not say what the sentence is about.
                return spans | (self._inherited(earlier, spans) if earlier == position else frozenset())
        return next(filter(None, map(self._latest, reversed(self.sentences[position].section[-2:]))), frozenset())

    def _inherited(self, position: int, own: frozenset[Span]) -> frozenset[Span]:
        text = self.sentences[position].text
        versus = re.search(r"\b(?:compared|than|versus|from)\b", text)
        if versus and not self._latest(text[: versus.start()]) and len(own) == 1:
            return frozenset(span.earlier(-4) for span in own if self.period and span.last < self.period.last)
        return frozenset()

    def _latest(self, text: str) -> frozenset[Span]:
        """The latest of the periods in a text, as the others are what it is compared with."""
        if text not in self._spans:
            profile = self.ledger.profile
            mentions = find_periods(_COMPARATIVE.sub("", text), profile.calendar, profile.period_end)
            spans = {profile.calendar.span(mention.period) for mention in mentions}
            past = [span for span in spans if span and (self.period is None or span.last <= self.period.last)]
            self._spans[text] = frozenset(span for span in past if span.last == max(past).last)
        return self._spans[text]

    def _lead_ins(self) -> Indices:
        """For each item of a list, the sentence that leads into it; -1 for other sentences."""
        lead_in, lead = np.full(len(self.sentences), -1), None
        for position, sentence in enumerate(self.ledger.sentences):
            if lead is not None and self._continues_list(lead, position):
                lead_in[position] = lead
            else:
                lead = position if sentence.text.endswith(":") else None
        return lead_in

    def _continues_list(self, lead: int, position: int) -> bool:
        sentence, previous = self.sentences[position], self.sentences[position - 1]
        if self.section_of[lead] != self.section_of[position] or sentence.block > previous.block + 1:
            return False
        if _BULLET.match(sentence.text) or (position > lead + 1 and sentence.block == previous.block):
            return True
        unmarked = not _BULLET.match(self.sentences[lead + 1].text) and not sentence.text.endswith(":")
        return (
            unmarked and (position == lead + 1 or not previous.text.endswith(".")) and position - lead <= LONGEST_LIST
        )


_kept: WeakKeyDictionary[Index, Prose] = WeakKeyDictionary()


def prose_of(ledger: Ledger) -> Prose:
    """It is kept for as long as the ledger's index is."""
    index = index_of(ledger)
    if index not in _kept:
        _kept[index] = Prose(index)
    return _kept[index]

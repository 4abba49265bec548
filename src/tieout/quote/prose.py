"""How a filing's sentences hang together: paragraphs, lists, headings, and the periods that they speak of."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from tieout.core.ledger import Ledger, Sentence
from tieout.core.period import Span
from tieout.ledger.periods import find_periods
from tieout.ledger.rows import rows_of
from tieout.models.vectors import Vectors
from tieout.models.words import terms
from tieout.quote.wording import says
from tieout.search.acronyms import spelled_out
from tieout.search.graph import Indices
from tieout.search.index import Index, grouped, index_of
from tieout.search.synonyms import Concept
from tieout.search.texts import Scores, Texts

LONGEST_LIST = 12
MOST_ROWS = 5
LONGEST_CAPTION = 130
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


class Prose:
    """Sentences are known by their positions in the ledger."""

    def __init__(self, ledger: Ledger, texts: Texts, vectors: Vectors, acronyms: Mapping[str, list[str]]) -> None:
        self.acronyms = acronyms
        self.ledger, self.sentences, self.texts, self.vectors = ledger, ledger.sentences, texts, vectors
        self.sections, self.section_of = grouped([sentence.section for sentence in self.sentences])
        self.headings = Texts([self.terms(" ".join(section[-2:])) for section in self.sections])
        self.block_of = grouped([sentence.block for sentence in self.sentences])[1]
        self.period = reporting_period(ledger)
        self.lead_in = self._lead_ins()
        self._spans: dict[str, frozenset[Span]] = {}

    def text(self, position: int) -> str:
        return unbulleted(self.sentences[position].text)

    @cached_property
    def _common_words(self) -> set[str]:
        return set(re.findall(r"\b[a-z]+", " ".join(sentence.text for sentence in self.sentences)))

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
        rows = [row for row in rows_of(self.ledger) if row[0].source == table.id and row[0].label]
        rows = [row for row in rows if not row[0].line and not re.search(r"(?i)\btotal|\d{4}|^other$", row[0].label)]
        rows.sort(key=lambda row: -max(abs(cell.value) for cell in row))
        cells = list({row[0].label: row[0] for row in rows[:MOST_ROWS]}.values())
        labels = [replace(last, id=cell.id, text=cell.label, page=cell.page, box=cell.box) for cell in cells]
        notes = [
            s
            for s in self.sentences[positions[-1] + 1 :][:6]
            if cells and any(s.text[-40:] in n for n in cells[0].notes)
        ]
        return sentences + labels + notes[:1]

    def following(self, position: int) -> list[int]:
        """The rest of its paragraph."""
        return [int(later) for later in np.flatnonzero(self.block_of == self.block_of[position]) if later > position]

    def opens_paragraph(self, position: int) -> bool:
        return not position or bool(self.block_of[position - 1] != self.block_of[position])

    def antecedent(self, position: int) -> int | None:
        """The lead-in of its list, or the sentence before it in its paragraph or that it leans on."""
        if self.lead_in[position] >= 0:
            return int(self.lead_in[position])
        if position and self.section_of[position - 1] == self.section_of[position]:
            joined = not self.opens_paragraph(position) or says("leaning", self.text(position))
            return position - 1 if joined else None
        return None

    def presence(self, concept: Concept) -> dict[str, Scores]:
        """For each sentence, how fully it speaks of a concept, and how fully each of its surroundings does."""
        own = self.texts.presence(concept)[: len(self.sentences)]
        before = np.where(np.diff(self.block_of, prepend=-1) == 0, np.roll(own, 1), 0)
        listed = np.flatnonzero(self.lead_in >= 0)
        before[listed] = own[self.lead_in[listed]]
        items, paragraph = np.zeros_like(own), np.zeros_like(own)
        np.maximum.at(items, self.lead_in[listed], own[listed])
        np.maximum.at(paragraph, self.block_of, own)
        heading = self.headings.presence(concept)[self.section_of]
        return {"own": own, "before": before, "items": items, "paragraph": paragraph[self.block_of], "heading": heading}

    def spans(self, position: int) -> frozenset[Span]:
        """The periods that a sentence is about: its own, or those of its paragraph, caption or heading."""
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
        for position, sentence in enumerate(self.sentences):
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
        _kept[index] = Prose(ledger, index.unit_texts, index.sentence_vectors, index.acronyms)
    return _kept[index]

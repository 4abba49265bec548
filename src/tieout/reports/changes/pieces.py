"""A filing's text as one run of sentences and headings, each under its topic."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.answer import Citation
from tieout.core.citations import cite_sentence
from tieout.core.ledger import Ledger, Sentence
from tieout.ledger.sentences import CELL_JOINT, headings_of, split_sentences
from tieout.models.words import STOP_WORDS, stem
from tieout.reports.changes.topics import Topic, topics_of
from tieout.reports.changes.wording import Wording

_CLOSE = re.compile(r"(?:[.;:?!][\"”’)]*|[;,] (?:and|or))$")
_WORD = re.compile(r"[^\W\d_]{2}")
# What a page break leaves, and the name that a browser prints for a missing image.
_FURNITURE = re.compile(r"^table of contents$|\(continued\)$|\.(?:jpe?g|png|gif)$", re.I)
_CONTENTS_ENTRY = re.compile(r"^item \d.* \| \d{1,3}$|\| page(?: no\.)?: (?:[a-z]-)?\d{1,3}$", re.I)
_BULLETS = "•●▪■◦"


@dataclass(eq=False)
class Piece:
    """A sentence, a list item, a row of a table of words, or a heading."""

    document: str
    sentence: Sentence
    topic: Topic
    position: int

    def __post_init__(self) -> None:
        self.wording = Wording.of(self.sentence.text)
        self.letters = self.wording.letters

    @cached_property
    def terms(self) -> list[str]:
        return [stem(word) for word in self.wording.figures("word") if word not in STOP_WORDS]

    @cached_property
    def is_prose(self) -> bool:
        """Whether it reads as a sentence or a list item, as against a heading, a row or a scrap of one."""
        text = self.sentence.text
        return bool(_CLOSE.search(text[-8:]) or text[0] in _BULLETS) and not self.is_row

    @property
    def is_row(self) -> bool:
        return CELL_JOINT in self.sentence.text

    @property
    def is_title(self) -> bool:
        return self.sentence.text.rstrip(".:").casefold() == self.topic.title.rstrip(".").casefold()

    @property
    def section(self) -> tuple[str, ...]:
        """A risk factor's caption ends it, in place of an earlier one that was short enough to be a heading."""
        section, title = self.sentence.section, self.topic.title
        if not self.topic.is_risk_factor or section[-1].casefold() == title.casefold():
            return section
        return *(section[:-1] if len(section) > 2 and section[-1].endswith(".") else section), title

    @property
    def citation(self) -> Citation:
        return cite_sentence(self.document, self.sentence)


class Text:
    def __init__(self, ledger: Ledger) -> None:
        sentences = sorted(
            [*(part for each in ledger.sentences for part in _parts(each)), *headings_of(ledger)],
            key=lambda sentence: sentence.block,
        )
        sentences = [sentence for sentence in sentences if _says_something(sentence.text)]
        placed = enumerate(zip(sentences, topics_of(sentences), strict=True))
        self.pieces = [Piece(ledger.name, sentence, topic, position) for position, (sentence, topic) in placed]
        self.letters = "".join(piece.letters for piece in self.pieces)
        cells = (fact for fact in ledger.facts if fact.origin != "text")
        labels = dict.fromkeys(text for fact in cells for text in (*fact.path, fact.label, fact.column, *fact.notes))
        labels |= dict.fromkeys(table.title for table in ledger.tables)
        wordings = list(map(Wording.of, labels))
        self.tables = "".join(each.letters for each in wordings)  # one format's table is another's text
        wordings += (piece.wording for piece in self.pieces if piece.is_row)
        self.cell_words = {word for each in wordings for word in each.figures("word")}

    @cached_property
    def frequencies(self) -> Counter[str]:
        """In how many pieces each term is."""
        return Counter(term for piece in self.pieces for term in set(piece.terms))


def _says_something(text: str) -> bool:
    """An entry in the contents only repeats a heading, which is compared where it stands."""
    return bool(_WORD.search(text)) and not _FURNITURE.search(text) and not _CONTENTS_ENTRY.search(text)


def _parts(sentence: Sentence) -> Iterator[Sentence]:
    """A row whose cells hold prose, as an auditor's matters do, is compared a sentence at a time."""
    cells = sentence.text.split(CELL_JOINT)
    prose = [cell for cell in cells if cell.endswith(".") and len(split_sentences(cell)) > 1]
    if len(cells) == 1 or not prose:
        yield sentence
        return
    yield replace(sentence, text=CELL_JOINT.join(cell for cell in cells if cell not in prose))
    yield from (replace(sentence, text=text) for cell in prose for _, text in split_sentences(cell))

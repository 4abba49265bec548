"""Everything in a company's books that a phrase could mean, by the terms that describe it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.books.wording import timeless
from tieout.core.document import member_words
from tieout.core.ledger import Fact
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import STOP_WORDS, stem, words
from tieout.program.metrics import Metrics

Terms = frozenset[str]
# From a figure's own words to the loosest of those around it.
FIELDS = ("label", "path", "column", "owner", "heading", "context")
OWN_FIELDS = 4
NEAR = 70  # characters on either side of a figure in its sentence
_SHORT_FORM = re.compile(r"\((?:the |or )?[“\"]?([A-Z]{2,6})s?[”\"]?\)")
_SMOOTHING = 200  # so that a word in a short document is not taken for a common one


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """A row, a figure in a sentence, or one name of a line or metric."""

    texts: tuple[str, ...]  # one for each of `FIELDS`
    row: Item | None = None
    name: str | None = None

    @property
    def fact(self) -> Fact | None:
        return self.row.facts[0] if self.row else None


@lru_cache(maxsize=100_000)
def spellings(text: str) -> dict[str, str]:
    """Each term of a text, with a word that spells it. "Non-current" is one."""
    joined = f" {' '.join(words(text))}".replace(" non ", " non").replace(" pre ", " pre")
    return {stem(word): word for word in joined.split() if word not in STOP_WORDS}


class Catalog:
    def __init__(self, books: Books, metrics: Metrics) -> None:
        self.books, self.metrics = books, metrics
        names = ((alias, name) for name in metrics.names for alias in metrics.aliases_of(name))
        self.wordings = [Wording((alias, *[""] * (len(FIELDS) - 1)), name=name) for alias, name in names]
        self.wordings += [Wording(self._texts(row), row) for row in books.rows if row.facts[0].form != "high"]
        self._holders: list[dict[str, list[int]]] = [defaultdict(list) for _ in FIELDS]
        for number, wording in enumerate(self.wordings):
            for holders, text in zip(self._holders, wording.texts, strict=True):
                for term in spellings(text):
                    holders[term].append(number)
            for field, text in enumerate(wording.texts[:OWN_FIELDS]):
                for letters in initials(text):
                    self._holders[field][letters].append(number)
        self.weight = lru_cache(None)(self._weight)

    def holders(self, term: str, field: int) -> list[int]:
        """The wordings that have a term in a field."""
        return self._holders[field].get(term, [])

    def is_printed(self, term: str) -> bool:
        return any(term in holders for holders in self._holders)

    @cached_property
    def vocabulary(self) -> tuple[list[str], Vectors]:
        """The terms of the figures' own words and their headings."""
        texts = {
            text
            for wording in self.wordings
            for text in wording.texts[: OWN_FIELDS + bool(wording.fact and wording.fact.origin == "table")]
        }
        spelled = {term: word for text in sorted(texts) for term, word in spellings(text).items() if word.isalpha()}
        return list(spelled), static_vectors().embed(list(spelled.values()))

    @cached_property
    def label_weights(self) -> NDArray[np.float32]:
        return np.array([sum(map(self.weight, spellings(each.texts[0]))) for each in self.wordings], np.float32)

    @cached_property
    def echoes(self) -> Counter[object]:
        """How often each amount is printed: a figure that matters is repeated."""
        return Counter(abs(fact.value) for fact in self.books.facts.values())

    @cached_property
    def size(self) -> float:
        """The company's largest line, against which an amount is large or small."""
        lines = (self.books.lines.get(name) for name in ("revenue", "total_assets", "net_income"))
        return max((abs(float(line.facts[0].value)) for line in lines if line), default=0) or 1e9

    @cached_property
    def abbreviations(self) -> dict[str, tuple[str, ...]]:
        """The terms behind each short form that the filings define."""
        found: dict[str, tuple[str, ...]] = {}
        for sentence in self.books.sentences.values():
            for defined in _SHORT_FORM.finditer(sentence.text):
                short, before = stem(defined[1].lower()), sentence.text[: defined.start()].split()
                names = (" ".join(before[-size:]) for size in range(2, len(defined[1]) + 3))
                if short not in found and (name := next((each for each in names if short in initials(each)), None)):
                    found[short] = tuple(spellings(name))
        return found

    def clause_of(self, fact: Fact) -> tuple[str, str, int, int]:
        """A figure's words back to the one before it and on to the next; its place among them, and their number."""
        text, offset = self.books.sentences[fact.source].text, fact.position[1]
        offsets = self._offsets[fact.source]
        place = offsets.index(offset)
        start, end = [0, *offsets][place], [*offsets, len(text)][place + 1]
        return text[start:offset], text[offset + len(fact.text) : end], place, len(offsets)

    @cached_property
    def _offsets(self) -> dict[str, list[int]]:
        offsets = defaultdict(set)
        for fact in self.books.facts.values():
            if fact.source in self.books.sentences:
                offsets[fact.source].add(fact.position[1])
        return {source: sorted(each) for source, each in offsets.items()}

    @cached_property
    def upper_ends(self) -> dict[tuple[str, int], list[tuple[Fact, Item]]]:
        """The high ends of ranges, in order, by their source and row. A range is listed under its low end."""
        ends = defaultdict(list)
        highs = ((fact, row) for row in self.books.rows for fact in row.facts if fact.form == "high")
        for fact, row in sorted(highs, key=lambda pair: pair[0].position):
            ends[fact.source, fact.position[0]].append((fact, row))
        return ends

    def _weight(self, term: str) -> float:
        """From 0 for a term that is everywhere to 1 for one that is printed once."""
        size, count = len(self.wordings) + _SMOOTHING, sum(len(self.holders(term, f)) for f in range(OWN_FIELDS))
        return max(0.05, log(size / (1 + count)) / log(size))

    def _texts(self, row: Item) -> tuple[str, ...]:
        fact = row.facts[0]
        own = timeless(fact), " ; ".join(fact.path), fact.qualifier, " ; ".join(each.name for each in fact.owner)
        concept = member_words(fact.concept or "")
        if fact.origin == "table":
            tables = [self.books.tables[source] for source in dict.fromkeys(each.source for each in row.facts)][:3]
            headings = (f"{table.title} {table.introduction[:200]} {' '.join(table.section[-1:])}" for table in tables)
            sections = (" ".join(table.section[-3:]) for table in tables)
            return *own, " ".join(headings), " ".join((*sections, concept, *fact.members, *fact.notes[:2]))
        text, offset = self.books.sentences[fact.source].text, fact.position[1]
        near = text[max(0, offset - NEAR) : offset + len(fact.text) + NEAR]
        return *own, near, " ".join((*fact.section[-2:], text, self._sentence_before.get(fact.source, ""), concept))

    @cached_property
    def _sentence_before(self) -> dict[str, str]:
        pairs = pairwise(self.books.sentences.values())
        return {second.id: first.text for first, second in pairs if first.source == second.source}


@lru_cache(maxsize=50_000)
def initials(text: str) -> frozenset[str]:
    """Those of each name in a text, with and without its small words."""

    def of(name: str) -> Iterator[str]:
        said = [word for word in words(name.partition("(")[0]) if word.isalpha() and word != "total"]
        whole = [word for word in said if word != "average"]  # as in ROTCE
        for kept in (said, whole, [word for word in said if word not in STOP_WORDS]):
            yield stem("".join(word[0] for word in kept)) if 1 < len(kept) < 7 else ""

    return frozenset(letters for name in text.split(" ; ") for letters in of(name) if len(letters) > 1)

"""Everything in a company's filings that a question could mean, by the terms that describe it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.core.ledger import Fact, Table
from tieout.models.vectors import Vectors, static_vectors, text_vector
from tieout.models.words import STOP_WORDS, stem, terms, words
from tieout.program.definitions import term_of
from tieout.program.metrics import BUILT_IN, NAMES, Metrics, aliases_of, parts_of

Terms = frozenset[str]
NOTHING: Terms = frozenset()
_DEFINED = re.compile(r"\((?:the )?[\"“]?([A-Z][A-Za-z&]{0,5}[A-Z])s?[\"”]?\)")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PROPER = re.compile(r"(?<=[a-z,] )(?:[A-Z][A-Za-z]+|\d{3}\b)")
_GENERAL_TITLE = frozenset(terms("results of operations overview financial highlights summary selected data"))
_NUMBERED = re.compile(r"(note|item) \d", re.I)
_NEAR_CHARACTERS = 90
_SMOOTHING = 200  # so that a word in a short document is not taken for a common one


@dataclass(frozen=True, slots=True, eq=False)
class Target:
    """A row, a number in a sentence, or one name of a line or metric. Its fields run from closest to loosest."""

    text: str
    label: Terms
    path: Terms = NOTHING
    qualifier: Terms = NOTHING
    heading: Terms = NOTHING  # a table's title and tags; the words around a number in its sentence
    context: Terms = NOTHING
    series: Item | None = None
    name: str | None = None
    table: str = ""  # its table's title, where only that tells it from another row

    @property
    def fact(self) -> Fact | None:
        return self.series.facts[0] if self.series else None


@lru_cache(maxsize=50_000)
def terms_of(text: str) -> Terms:
    """ "Non-current" holds "noncurrent", and "pre-tax" "pretax"."""
    return frozenset(terms(re.sub(r"\b(non|pre|post|re) (?=[a-z])", r"\1", " ".join(words(text)))))


class Index:
    def __init__(self, books: Books, metrics: Metrics = BUILT_IN) -> None:
        self.books, self.metrics = books, metrics
        self._topics = _paragraph_names(books)
        self._sentence_before = {b.id: a for a, b in pairwise(books.sentences.values()) if a.source == b.source}
        self.targets = list(self._named())
        self.named = len(self.targets)  # the lines and metrics come first
        self.targets += _told_apart(list(_with_ends_named([self._target(series) for series in books.rows])), books)
        self.in_label: dict[str, list[int]] = defaultdict(list)
        self._close: dict[str, list[int]] = defaultdict(list)
        self._loose: dict[str, list[int]] = defaultdict(list)
        self.label_counts: Counter[str] = Counter()
        for number, target in enumerate(self.targets):
            own = target.label | target.path | target.qualifier
            for term in target.label:
                self.in_label[term].append(number)
            for term in own:
                self._close[term].append(number)
            for term in (target.heading | target.context) - own:
                self._loose[term].append(number)
            if (fact := target.fact) and fact.origin == "table":
                self.label_counts.update(own)
        self.label_weights = np.array([sum(map(self.weight, target.label)) for target in self.targets], np.float32)

    def weight(self, term: str) -> float:
        """From 0 for a term that is everywhere to 1 for one that is printed once."""
        size = len(self.targets) + _SMOOTHING
        return log(size / (1 + len(self._close.get(term, ())))) / log(size)

    def holds(self, term: str) -> bool:
        return term in self._close or term in self._loose

    def strengths(self, term: str) -> NDArray[np.float32]:
        """For each target: 1 where the term is in its name, a half where it is near, else 0."""
        row = np.zeros(len(self.targets), np.float32)
        row[self._loose.get(term, [])] = 0.5
        row[self._close.get(term, [])] = 1
        return row

    def vectors_of(self, targets: Sequence[Target]) -> Vectors:
        """Of their names."""
        names = [" ".join((*f.path[-1:], f.label, f.qualifier)) if (f := t.fact) else t.text for t in targets]
        return np.stack([text_vector(name) for name in names or [""]])[: len(names)]

    def rows_of(self, table: str) -> list[Target]:
        return self._by_table.get(table, [])

    def is_printed(self, word: str) -> bool:
        """Whether the filings use the word anywhere, with or without a number near it."""
        return self.holds(stem(word.lower())) or re.search(rf"\b{re.escape(word.lower())}", self._text) is not None

    @cached_property
    def abbreviations(self) -> dict[str, Terms]:
        """Those that the filings define, as in "Global Freight Services (GFS)"."""
        found: dict[str, Terms] = {}
        for sentence in self.books.sentences.values():
            for match in _DEFINED.finditer(sentence.text):
                before = [word for word in words(sentence.text[: match.start()])[-10:] if word not in STOP_WORDS]
                if long := _spelled_out(match[1].lower().replace("&", ""), before, self.books.company or ""):
                    found.setdefault(stem(match[1].lower()), frozenset(map(stem, long)))
        return found

    @cached_property
    def initials(self) -> dict[str, set[Terms]]:
        """Of rows' names, whole or from their start. Two letters stand only for a proper name, or with "&"."""
        found = defaultdict(set)
        facts = [fact for target in self.targets if (fact := target.fact) and fact.origin == "table"]
        for text in {text for fact in facts for text in (fact.label, fact.qualifier, *fact.path)}:
            said = terms(text)
            sizes = range(3, min(len(said), 6) + 1) if len(said) != 2 else [2] * text.istitle()
            for size in range(2, min(len(said), 4) + 1) if " and " in text or "&" in text else ():
                found["&" + "".join(term[0] for term in said[:size])].add(frozenset(said[:size]))
            for size in (size for size in sizes if size > 3 or size == len(said)):
                found["".join(term[0] for term in said[:size])].add(frozenset(said[:size]))
        return found

    @cached_property
    def label_words(self) -> tuple[list[str], Vectors]:
        spelled = sorted({word for text in {t.text for t in self.targets} for word in words(text) if word.isalpha()})
        return spelled, static_vectors().embed(spelled)

    @cached_property
    def _text(self) -> str:
        return " ".join(sentence.text for sentence in self.books.sentences.values()).lower()

    @cached_property
    def _by_table(self) -> dict[str, list[Target]]:
        rows = defaultdict(list)
        for target in self.targets:
            for source in dict.fromkeys(fact.source for fact in target.series.facts) if target.series else ():
                rows[source].append(target)
        return rows

    def _named(self) -> Iterator[Target]:
        for name in NAMES:
            series = self.books.lines.get(name)
            printed = {fact.label for fact in series.facts if fact.origin == "table"} if series else set()
            around = NOTHING.union(*map(terms_of, printed))
            parts = NOTHING.union(*(terms_of(alias) for part in parts_of(name) for alias in aliases_of(part)[:2]))
            for alias in aliases_of(name):
                yield Target(alias, terms_of(alias), heading=around, context=NOTHING if series else parts, name=name)
        for name in self.metrics.names[len(NAMES) :]:
            yield Target(self.metrics.title_of(name), frozenset([term_of(name)]), name=name)

    def _target(self, series: Item) -> Target:
        fact = series.facts[0]
        table = self.books.tables.get(fact.source)
        entity = [table.entity] if table else []
        own = terms_of(series.title), terms_of(" ".join((*entity, *fact.path))), terms_of(fact.qualifier)
        tags = " ".join((_CAMEL.sub(" ", (fact.concept or "").partition(":")[2]), *fact.members))
        if fact.origin == "table":
            tables = [self.books.tables[source] for source in dict.fromkeys(f.source for f in series.facts)]
            heading = terms_of(tags).union(*(_table_terms(table)[0] for table in tables))
            context = terms_of(" ".join(fact.notes)).union(*(_table_terms(table)[1] for table in tables))
            return Target(series.title, *own, heading, context, series)
        text, offset = self.books.sentences[fact.source].text, fact.position[1]
        near = frozenset(terms(text[max(0, offset - _NEAR_CHARACTERS) : offset + _NEAR_CHARACTERS])) & terms_of(text)
        before = self._sentence_before.get(fact.source)
        around = chain(fact.section[-2:], [text, before.text if before else ""])
        return Target(
            fact.label, *own, near | terms_of(tags), self._topics[fact.source].union(*map(terms_of, around)), series
        )


def _spelled_out(letters: str, before: list[str], company: str) -> list[str]:
    """The last words that the letters are initials of. They may skip a word or two, or start with the company's."""
    for short in (letters, letters.removeprefix(company.lower().removeprefix("the ")[:1])):
        for size in range(len(short), len(short) + 3) if len(short) > 1 else ():
            initials = "".join(word[0] for word in before[-size:])
            if re.fullmatch(f"{'.*'.join(short)}.?", initials):
                return before[-size:]
    return []


def _with_ends_named(targets: list[Target]) -> Iterator[Target]:
    """In a schedule, "thereafter" is also "after" the year of the row above."""
    years: dict[str, str] = {}
    for target in targets:
        source = target.fact.source if target.fact else ""
        if re.fullmatch(r"\D{0,12}20\d\d", target.text):
            years[source] = target.text[-4:]
        is_the_rest = target.text.lower() == "thereafter" and source in years
        yield (
            replace(target, label=terms_of(f"after {years[source]}"), heading=target.heading | target.label)
            if is_the_rest
            else target
        )


def _told_apart(targets: list[Target], books: Books) -> Iterator[Target]:
    """Where each segment has a table of its own, with the same rows, the title is a part of the row's name."""
    alike: dict[object, list[Terms]] = defaultdict(list)
    titles = [_own_title(target, books) for target in targets]
    for target, title in zip(targets, titles, strict=True):
        alike[target.label, target.path, target.qualifier].append(terms_of(title))
    for target, title in zip(targets, titles, strict=True):
        own = terms_of(title) - frozenset.intersection(*alike[target.label, target.path, target.qualifier])
        yield (
            replace(target, path=target.path | own, table=title)
            if own and len(own) < 7 and not _NUMBERED.match(title)
            else target
        )


def _own_title(target: Target, books: Books) -> str:
    fact = target.fact
    table = books.tables.get(fact.source) if fact and not fact.line else None
    if table is None or table.statement:
        return ""
    is_general = terms_of(table.title) <= _GENERAL_TITLE and len(table.section) > 1
    return table.section[-2] if is_general else table.title


def _paragraph_names(books: Books) -> dict[str, Terms]:
    """For each sentence, the proper names that its paragraph has used before it."""
    names: dict[str, Terms] = {}
    for _, paragraph in groupby(books.sentences.values(), key=lambda sentence: sentence.source):
        so_far = NOTHING
        for sentence in paragraph:
            names[sentence.id] = so_far
            so_far |= frozenset(map(stem, map(str.lower, _PROPER.findall(sentence.text))))
    return names


@lru_cache(maxsize=2000)
def _table_terms(table: Table) -> tuple[Terms, Terms]:
    return terms_of(" ".join((table.title, table.introduction[:200], *table.section[-2:]))), terms_of(
        f"{table.introduction} {table.section[-3:]}"
    )

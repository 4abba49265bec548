"""What the network is told of a document: the words of its captions, and what its figures and prose say of them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from tieout.core.ledger import Ledger, Statement
from tieout.ledger.owners.outline import Outline, Role
from tieout.ledger.wordlists import word_set

WORDS_READ = 32
# What stands for a word outside the vocabulary.
SHAPES = ("<none>", "<lower>", "<Title>", "<UPPER>", "<place>", "<year>", "<number>", "<rate>")
_WORD = re.compile(r"\d[\d.,]*+ ?%?|(?:[A-Za-z]\.){2,}|[^\W\d_]++|%")
_RUN = re.compile(r"[A-Z][\w&]*+(?: [A-Z][\w&]*+)*+")
_RUN_IN_PROSE = re.compile(rf" ({_RUN.pattern})")
_A_BUSINESS = re.compile(r" (?:segment|business|division)")
_CUES = ("segment", "reportable", "acqui", "subsidiar", "sales")
_STATEMENTS = get_args(Statement)

Array = NDArray[Any]


class Evidence(NamedTuple):
    """Positions of -1 stand for none."""

    words: Array  # of all the distinct texts, end to end, as rows of the vocabulary
    shapes: Array  # the same words as rows of SHAPES
    text_of_word: Array
    first_word: Array  # of each text, as a position in `words`
    last_word: Array
    table_of_peers: Array
    text: Array  # this and the next five have a row for each caption
    peers: Array  # a number shared by the captions of one role in one table
    siblings: Array  # and by those of them under one parent
    namesakes: Array  # and by those with the same words, in any table
    parent: Array
    caption_traits: Array
    label: Array  # this and the rest have a row for each series
    column: Array
    twins: Array  # a number shared by the series that print the same figure
    series_traits: Array


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)[:WORDS_READ]


def entry_of(word: str) -> str:
    """A word as the vocabulary lists it."""
    word = word.lower().replace(".", "")
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word


def evidence_of(ledger: Ledger, outline: Outline, vocabulary: Mapping[str, int]) -> Evidence:
    captions, series = outline.captions, outline.series
    texts = {text: words_of(text) or [""] for text in dict.fromkeys(caption.text for caption in captions)}
    printed = [word for words in texts.values() for word in words]
    word = _numbered(printed)
    distinct = list(dict.fromkeys(printed))
    entries = {word: entry_of(word) for word in distinct}
    shapes = np.array([SHAPES.index(_shape(word)) for word in distinct])
    rows = np.array([vocabulary.get(entry, 0) for entry in entries.values()])
    lengths = np.array([len(words) for words in texts.values()])
    starts = lengths.cumsum() - lengths
    word_traits = _word_traits(distinct, ledger)[word]
    text_traits = np.column_stack(
        (
            np.add.reduceat(word_traits, starts) / lengths[:, None],
            np.minimum.reduceat(word_traits, starts),
            np.maximum.reduceat(word_traits, starts),
            np.log(lengths) / 2,
            _phrase_traits(texts, ledger),
        )
    )

    text = _numbered(caption.text for caption in captions)
    table, role, parent = np.array([(each.table, each.role, each.parent) for each in captions]).T
    names = (tuple(entries[word] for word in words if entries[word] != "total") for words in texts.values())
    namesakes = _numbered(names)[text]
    peers = _numbered((table * len(Role) + role).tolist())
    label, column = np.array([(each.label, each.column) for each in series]).T
    twins = np.array(outline.twins)
    series_traits = _series_traits(outline, twins)
    statements = np.array([[each.statement == name for name in _STATEMENTS] for each in outline.tables])
    caption_traits = np.column_stack(
        (
            text_traits[text],
            np.eye(len(Role))[role],
            statements[table],
            np.log(np.bincount(namesakes)[namesakes]) / 3,
            np.log(np.bincount(peers)[peers]) / 3,
            parent >= 0,
            np.diff(peers, prepend=-1) != 0,
            np.diff(peers, append=-1) != 0,
            _means(series_traits, label, len(captions)) + _means(series_traits, column, len(captions)),
        )
    )
    return Evidence(
        words=np.where(rows, rows, shapes)[word],
        shapes=shapes[word],
        text_of_word=np.repeat(np.arange(len(texts)), lengths),
        first_word=starts,
        last_word=starts + lengths - 1,
        table_of_peers=table[np.unique(peers, return_index=True)[1]],
        text=text,
        peers=peers,
        siblings=_numbered(zip(peers.tolist(), parent.tolist(), strict=True)),
        namesakes=namesakes,
        parent=parent,
        caption_traits=caption_traits.astype(np.float32),
        label=label,
        column=column,
        twins=twins,
        series_traits=series_traits,
    )


def _numbered(keys: Iterable[Hashable]) -> Array:
    """A number for each key, counting the distinct ones in the order that they come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _means(traits: Array, caption: Array, captions: int) -> Array:
    sums = np.column_stack([np.bincount(caption + 1, trait, captions + 1) for trait in traits.T])
    return np.asarray(sums / np.maximum(1, np.bincount(caption + 1, minlength=captions + 1))[:, None])[1:]


def _shape(word: str) -> str:
    if not word:
        return "<none>"
    if word[0].isdigit():
        return (
            "<rate>"
            if word[-1] == "%"
            else "<year>"
            if word[:2] == "20" and len(word.strip(" ,.")) == 4
            else "<number>"
        )
    if word.lower().replace(".", "") in word_set("places"):
        return "<place>"
    return "<UPPER>" if word.isupper() else "<lower>" if word.islower() else "<Title>"


def _word_traits(words: Sequence[str], ledger: Ledger) -> Array:
    """How far the prose treats each word as a proper noun, and how much of that use is in sentences with each cue."""
    texts = [sentence.text for sentence in ledger.sentences]
    anywhere = _counts(texts)
    cued = [_counts(text for text in texts if cue in text) for cue in _CUES]
    company = (ledger.profile.company or "").lower().split()[:1]
    counts = np.array(
        [
            (word.lower() in company, anywhere[word.lower()], anywhere[proper], *(each[proper] for each in cued))
            for word in words
            for proper in [word.capitalize() if word.islower() or word not in anywhere else word]
        ]
    )
    is_company, lower, capital = counts.T[:3]
    shares = counts[:, 3:] / (capital + 2)[:, None]
    return np.column_stack((is_company, capital / (capital + lower + 1), np.log1p(capital) / 4, shares))


def _phrase_traits(texts: Iterable[str], ledger: Ledger) -> Array:
    """How often the prose prints just the capitalised runs that make up a text, and whether a section has its name."""
    prose = "\n".join([sentence.text for sentence in ledger.sentences])
    runs = Counter(_RUN_IN_PROSE.findall(prose))
    before = Counter(run for match in _A_BUSINESS.finditer(prose) for run in _RUN.findall(_lead_up(match)))
    headings = {
        heading.lower() for section in {sentence.section for sentence in ledger.sentences} for heading in section
    }
    traits = []
    for text in texts:
        name = text.removeprefix("Total ")
        own = _RUN.findall(name) if len(name) < 60 else []
        is_title = bool(own) and not _RUN.sub("", name).replace("and", "").strip(" ,&/-:")
        counts = (min(runs[run] for run in own), min(before[run] for run in own)) if is_title else (0, 0)
        traits.append((is_title, name.lower() in headings, *counts))
    return np.log1p(traits) / (1, 1, 2, 1)


def _lead_up(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 40) : match.start()]


def _counts(sentences: Iterable[str]) -> Counter[str]:
    """Of the words after the first, whose capital says nothing."""
    text = " ".join([sentence.partition(" ")[2] for sentence in sentences])
    return Counter(text.replace(",", "").replace(".", "").split())


def _series_traits(outline: Outline, twins: Array) -> Array:
    """Which statements print a series' figure, and how it foots down its column and along its row."""
    firsts = [series.facts[0] for series in outline.series]
    printed = np.zeros((len(firsts), len(_STATEMENTS) + 1), np.float32)
    incomes = []
    for number, series in enumerate(outline.series):
        table = outline.tables[series.table]
        if table.statement and not table.entity:
            printed[twins[number], _STATEMENTS.index(table.statement)] = 1
            if table.statement == "income" and "share" not in (firsts[number].unit or ""):
                incomes.append(number)
    if incomes:
        printed[twins[max(incomes, key=lambda number: firsts[number].value)], -1] = 1  # the revenue, as a rule
    in_statements = printed[twins]
    footing = []
    for total in map(np.array, outline.sums):
        grand = np.where(total[total] >= 0, total[total], total)
        sums_to = np.maximum(in_statements[total], in_statements[grand]) * (total >= 0)[:, None]
        footing += [np.isin(np.arange(len(firsts)), total), total >= 0, sums_to]
    units = [(f.unit == "percent", "share" in (f.unit or ""), f.start is None, f.value < 0) for f in firsts]
    return np.column_stack((in_statements, *footing, units, np.bincount(twins)[twins] > 1)).astype(np.float32)

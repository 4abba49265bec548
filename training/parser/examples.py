"""Labelled queries, with their names, periods and figures swapped so that the parser learns where they stand."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from tieout.language.actions import Draft, Step, steps_of
from tieout.language.grammar import read_query
from tieout.language.query import Query
from tieout.language.text import TURN, Word, last_turn, words_of
from training.corpus import text_of
from training.drafts import DRAFTS, labelled

# How often a span of each role gives way to another example's.
SWAPPED = {"co": 0.7, "at": 0.4, "of": 0.4, "x": 0.3}
MARKED, PADDED, LOWER_CASE, MISTYPED = 0.75, 0.14, 0.12, 0.08
LATE, LATE_WITH_NO_COMPANY = 0.12, 0.5  # how often a question that has its own period comes after others
ASIDES = Path(__file__).parent / "asides.tsv"  # sentences that may stand before or after any question


@dataclass(frozen=True, slots=True)
class Example:
    words: list[Word]
    query: Query
    places: dict[str, range]  # of each span

    @property
    def steps(self) -> list[Step]:
        return list(steps_of(self.query, self.places))

    @property
    def is_plain(self) -> bool:
        """Whether it is a short first turn that only names one figure."""
        return len(self.words) < 18 and len(list(self.query.walk())) == 2 and not last_turn(self.words)

    @property
    def parents(self) -> list[int]:
        """The operation that is open before each step."""
        drafts = [Draft()]
        for step in self.steps[:-1]:
            drafts.append(drafts[-1].after(step, self.words))
        return [draft.parent for draft in drafts]

    @property
    def telling(self) -> list[bool]:
        copied = {place for span in self.places.values() for place in span}
        return [place in copied for place in range(len(self.words))]


def read_examples(files: Sequence[Path]) -> list[Example]:
    records = (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())
    return list(filter(None, (example_of(text_of(record), record["query"]) for record in records)))


def read_drafts() -> list[Example]:
    found = (each for file in sorted(DRAFTS.glob("*.txt")) for each in labelled(file))
    return list(filter(None, (example_of(text, str(query)) for _, text, query in found if isinstance(query, Query))))


def example_of(text: str, written: str) -> Example | None:
    """None where a span begins or ends inside a number. One that the text repeats is taken where its like stand."""
    words, query, places = words_of(text), read_query(written, text), {}
    texts, kinds, found = [word.text for word in words], dict(roles(query)), {}
    for span in kinds:
        wanted = [word.text for word in words_of(span)]
        found[span] = [range(n, n + len(wanted)) for n in range(len(texts)) if texts[n : n + len(wanted)] == wanted]
    if not all(found.values()):
        return None
    for span in sorted(found, key=lambda span: (len(found[span]) > 1, -len(span))):
        taken = {place for each in places.values() for place in each}
        fellows = [each.start for other, each in places.items() if kinds[other] == kinds[span] == "x"] or [0]
        places[span] = max(
            found[span],
            key=lambda each: (
                taken.isdisjoint(each),
                last_turn(words[: each.start]),
                -min(abs(each.start - other) for other in fellows),
            ),
        )
    return Example(words, query, places)


def roles(query: Query) -> Iterator[tuple[str, str]]:
    """Each span, with the setting or the operation that holds it."""
    for node in query.walk():
        yield from ((span, node.name) for span in node.spans())
        yield from ((value, key) for key, value in node.settings if isinstance(value, str))


class Variety:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self.random = random.Random(seed)
        self.asides = [line.split("\t") for line in ASIDES.read_text("utf-8").splitlines()]
        self.pools: dict[object, list[list[Word]]] = defaultdict(list)
        self.openers = [
            each for each in examples if each.query.name == "ask" and each.query.spans("co") and len(each.words) < 26
        ]
        for example in examples:
            for span, kind in _swappable(example):
                self.pools[kind].append(example.words[example.places[span].start : example.places[span].stop])

    def of(self, example: Example) -> Example:
        chance, words, places = self.random.random, list(example.words), dict(example.places)
        for span, kind in _swappable(example):
            if chance() < SWAPPED[kind[0]]:
                old, (first, *rest) = places[span], self.random.choice(self.pools[kind])
                words[old.start : old.stop] = [replace(first, is_joined=words[old.start].is_joined), *rest]
                more = 1 + len(rest) - len(old)
                moved = {
                    key: range(each.start + more, each.stop + more)
                    for key, each in places.items()
                    if each.start >= old.stop
                }
                places |= moved | {span: range(old.start, old.stop + more)}
        for span, role in roles(example.query):
            if role == "co" and chance() < MARKED:
                for place in places[span]:
                    words[place] = replace(words[place], is_company=True)
        while example.query.name == "ask" and chance() < PADDED:
            side, sentence = self.random.choice(self.asides)
            aside, start = words_of(sentence), last_turn(words) if side == "before" else len(words)
            if side == "after" and words[-1].text.isalnum():
                aside.insert(0, Word(self.random.choice("?."), is_joined=True))
            words[start:start] = aside
            moved = {key: each for key, each in places.items() if each.start >= start}
            places |= {key: range(each.start + len(aside), each.stop + len(aside)) for key, each in moved.items()}
        if chance() < LOWER_CASE:
            words = [replace(word, text=word.text.lower()) for word in words]
        if chance() < MISTYPED and len(text := words[place := self.random.randrange(len(words))].text) > 4:
            cut = self.random.randrange(1, len(text) - 1)
            words[place] = replace(words[place], text=text[:cut] + text[cut + 1] + text[cut] + text[cut + 2 :])
        example = Example(words, example.query, places)
        is_whole = example.query.name == "ask" and example.query.spans("at") and len(words) < 50
        return (
            self._late(example)
            if is_whole and chance() < (LATE if example.query.companies else LATE_WITH_NO_COMPANY)
            else example
        )

    def _late(self, example: Example) -> Example:
        """After other turns, of which it takes only the company, and that only where it names none."""
        query, before = example.query, list[Word]()
        earlier = self.random.sample(self.openers, self.random.choice([1, 1, 2, 3, 4]))
        for each in earlier:
            name, start = each.query.spans("co")[0], len(before)
            named = range(start + each.places[name].start, start + each.places[name].stop)
            before += [replace(word, is_company=start + n in named) for n, word in enumerate(each.words)]
            before += words_of(TURN)
        places = {key: range(each.start + len(before), each.stop + len(before)) for key, each in example.places.items()}
        if not query.companies and name not in places:
            query, places = replace(query, settings=(*query.settings, ("co", name))), places | {name: named}
        return Example([*before, *example.words], query, places)


def _swappable(example: Example) -> Iterator[tuple[str, tuple[str, bool]]]:
    """The spans that stand alone, each with its kind. A period with a year gives way only to another such."""
    places = sorted(example.places.values(), key=lambda each: each.start)
    if any(first.stop > second.start for first, second in pairwise(places)):
        return
    nodes = example.query.leaves
    whole = {span for node in nodes if len(node.arguments) == 1 for span in node.spans()}
    is_a_level = all(node.name in ("ask", "x") for node in example.query.walk())
    named = list(roles(example.query))
    for span, role in dict(named).items():
        is_alone = sum(other == role for _, other in named) == 1 and not last_turn(example.words)
        # A verb, or an adjective before a noun, cannot stand where a noun phrase does.
        is_noun = span in whole and len(example.places[span]) > 1
        if role in ("co", "of") or (role == "at" and is_alone and is_a_level) or (role == "x" and is_noun):
            yield span, (role, role == "at" and any(map(str.isdigit, span)))

"""Trains the network that tells whose a figure is: `python -m training.owners DATA`.

The teacher is the inline XBRL of the training filings, which are read with their tags hidden.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from tieout.core.ledger import Ledger
from tieout.ledger.owners.evidence import SHAPES, Evidence, entry_of, evidence_of, words_of
from tieout.ledger.owners.network import KINDS, ROUNDS, WEIGHTS_FILE, Model, logits
from tieout.ledger.owners.outline import Outline, Role
from tieout.ledger.owners.parts import BUSINESSES
from tieout.ledger.wordlists import word_set
from tieout.models.vectors import static_vectors
from training.corpus import archived, company_of, is_kept_aside
from training.owners_teacher import Key, Lesson, commonplace_captions, labels_of, lesson_of

ARCHIVES = {"tagged": 1, "releases": 1, "reports": 1, "small": 2}  # every how many files one is read
NETWORKS = 3
EPOCHS = 12
WORD_WIDTH, WIDTH = 16, 48
FEWEST_COMPANIES = 10  # that must use a word, so that no company's name is learnt
DROPOUT, WORD_DROPOUT = 0.2, 0.1
RATE, DECAY = 0.004, 0.05
RENAMING = 0.3
UNTAGGED_WORTH = 0.3
NO_LABEL = -100

Network = dict[str, np.ndarray]


class Example(NamedTuple):
    """A filing."""

    given: Evidence
    kinds: torch.Tensor  # for each caption
    part: torch.Tensor  # for each series
    weights: torch.Tensor  # for each series; 0 where the tags say nothing
    names: torch.Tensor  # for each word, whether it is in the name of a segment or product


def vocabulary_of(ledgers: Iterable[Ledger]) -> list[str]:
    """The words that many companies write in lower case, or in capitals in their tables."""
    used: defaultdict[str, set[str]] = defaultdict(set)
    for ledger in ledgers:
        prose = " ".join(sentence.text for sentence in ledger.sentences).split()
        labels = [word for label in {fact.label for fact in ledger.facts} for word in words_of(label)]
        ordinary = {word for word in {*prose, *labels} if word.islower()} | {word for word in labels if word.isupper()}
        used[company_of(ledger.name)] |= {entry_of(word) for word in ordinary if word.isalpha()}
    companies = Counter(word for words in used.values() for word in words)
    abbreviations = {word for word in word_set("capitalised_terms") if len(word) < 5}
    general = {entry_of(word) for word in word_set("places") | abbreviations if word.isalpha()}
    return [
        *SHAPES,
        *sorted({"%", *general, *(word for word, count in companies.items() if count >= FEWEST_COMPANIES)}),
    ]


def example_of(lesson: Lesson, vocabulary: Mapping[str, int], commonplace: Set[Key]) -> Example:
    outline = Outline(lesson.ledger)
    labels, given = labels_of(lesson, outline, commonplace), evidence_of(lesson.ledger, outline, vocabulary)
    kinds = np.full(len(outline.captions), NO_LABEL)
    kinds[list(labels.kinds)] = [(*KINDS, None).index(kind) for kind in labels.kinds.values()]
    part, weights = np.zeros((2, len(outline.series)), np.float32)
    sizes = Counter(outline.series[number].table for number in labels.parts)
    for number, is_part in labels.parts.items():
        series = outline.series[number]
        # A long table is not many times the evidence of a short one.
        part[number], weights[number] = is_part, (len(series.facts) / sizes[series.table] ** 0.5) ** 0.5
    businesses = [
        number
        for number, kind in labels.kinds.items()
        if kind in BUSINESSES and outline.captions[number].role <= Role.COLUMN
    ]
    names = np.isin(given.text_of_word, given.text[businesses])
    return Example(Evidence(*map(torch.tensor, given)), *map(torch.tensor, (kinds, part, weights, names)))


def shapes_of(given: Evidence, meaning_width: int) -> Iterator[tuple[str, tuple[int, ...]]]:
    yield from {"projection": (meaning_width, WORD_WIDTH), "shapes": (len(SHAPES), WORD_WIDTH)}.items()
    yield from ((name, (WORD_WIDTH, WIDTH)) for name in ("text", "first_word", "last_word"))
    yield from ((name, (getattr(given, name).shape[1], WIDTH)) for name in ("caption_traits", "series_traits"))
    for step in range(ROUNDS):
        links = ("own", "table", "peers", "siblings", "namesakes", "parent")
        yield from ((f"{name}{step}", (WIDTH, WIDTH)) for name in links)
        yield f"bias{step}", (WIDTH,)
    yield from ((name, (WIDTH, WIDTH)) for name in ("label", "column", "series", "twins"))
    yield from {"kinds": (WIDTH, len(KINDS) + 1), "kinds_bias": (len(KINDS) + 1,)}.items()
    yield from {"part": (WIDTH,), "part_bias": (1,)}.items()


def mean(rows: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
    sizes = torch.bincount(groups)
    return rows.new_zeros(len(sizes), rows.shape[1]).index_add(0, groups, rows) / sizes[:, None]


def fit(
    companies: Sequence[Sequence[Example]], untagged: Sequence[Example], meanings: torch.Tensor, seed: int
) -> Network:
    """An epoch has one filing of each tagged company, and each step has an untagged filing too.

    A word's vector is a projection of its general meaning, with a correction.
    """
    torch.manual_seed(seed)
    chance = random.Random(seed)
    weights = {
        name: torch.randn(shape) * (0.5 * shape[0] ** -0.5 if shape[1:] else 0.01)
        for name, shape in shapes_of(companies[0][0].given, meanings.shape[1])
    }
    weights["corrections"] = torch.zeros(len(meanings), WORD_WIDTH)
    steps = [chance.choice(filings) for _ in range(EPOCHS) for filings in chance.sample(companies, len(companies))]
    optimizer = torch.optim.AdamW([each.requires_grad_() for each in weights.values()], weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=len(steps), pct_start=0.15)
    masks = (torch.rand(40_000, WIDTH) > DROPOUT) / (1 - DROPOUT)

    def activate(rows: torch.Tensor) -> torch.Tensor:
        start = chance.randrange(len(masks) - len(rows))
        return rows.relu() * masks[start : start + len(rows)]

    def loss_of(example: Example) -> torch.Tensor:
        given, kinds, part, worth, names = example
        # A word is hidden throughout a filing, as an unknown word would be.
        hidden = (torch.rand(len(meanings)) < WORD_DROPOUT)[given.words]
        words = torch.where(hidden, given.shapes, given.words)
        # A business can be called anything, so that it must be known by its place in the filing.
        renamed = names & (torch.rand(len(given.first_word)) < RENAMING)[given.text_of_word]
        used, words = torch.where(renamed, torch.randperm(len(meanings))[words], words).unique(return_inverse=True)
        vectors = meanings[used] @ weights["projection"] + weights["corrections"][used]
        named, owned = logits(weights | {"words": vectors}, given._replace(words=words), mean, activate)
        loss = functional.cross_entropy(named, kinds, ignore_index=NO_LABEL)
        return loss + functional.binary_cross_entropy_with_logits(owned, part, worth, reduction="sum") / worth.sum()

    for example in steps:
        optimizer.zero_grad()
        (loss_of(example) + UNTAGGED_WORTH * loss_of(chance.choice(untagged))).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        schedule.step()
    weights["words"] = meanings @ weights.pop("projection") + weights.pop("corrections")
    return {name: each.detach().numpy() for name, each in weights.items()}


def train(lessons: Sequence[Lesson]) -> Model:
    words = vocabulary_of(lesson.ledger for lesson in lessons)
    vocabulary = {word: row for row, word in enumerate(words)}
    meanings = torch.tensor(static_vectors().embed(words)) * 8
    meanings[: len(SHAPES)] = 0
    commonplace = commonplace_captions(lessons)
    companies, untagged = defaultdict(list), []
    for lesson in lessons:
        example = example_of(lesson, vocabulary, commonplace)
        if example.weights.any():
            (companies[company_of(lesson.ledger.name)] if lesson.members else untagged).append(example)
    return Model(vocabulary, [fit(list(companies.values()), untagged, meanings, seed) for seed in range(NETWORKS)])


def save(model: Model) -> None:
    stacks = {name: np.array([each[name] for each in model.networks], np.float16) for name in model.networks[0]}
    np.savez(WEIGHTS_FILE, vocabulary=np.frombuffer("\n".join(model.vocabulary).encode(), np.uint8), **stacks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    torch.set_num_threads(1)
    files = [file for archive, step in ARCHIVES.items() for file in archived(options.data, archive)[::step]]
    lessons = [lesson_of(file) for file in files if not is_kept_aside(file.name)]
    lessons = [lesson for lesson in lessons if any(fact.origin == "table" for fact in lesson.ledger.facts)]
    model = train(lessons)
    save(model)
    print(f"{len(model.vocabulary)} words and {len(model.networks)} networks, from {len(lessons)} filings")


if __name__ == "__main__":
    main()

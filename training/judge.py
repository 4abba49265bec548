"""Train the score of groundedness, on claims made from real filings and then sabotaged.

    python -m training.judge DATA [--library FOLDER]

A claim's label comes from how it was made. Its evidence is retrieved just as the checker retrieves it.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np

from tieout.books.books import Books
from tieout.core.ledger import Ledger
from tieout.models.trees import as_matrix
from tieout.search.synonyms import synonym_pairs
from tieout.verify.evidence import passages_for
from tieout.verify.judge import JUDGE, Passage, coverage, features_of, telling_words
from tieout.verify.wording import pattern
from training import trees
from training.corpus import filings, written_questions

SEED = 7
ON_TOPIC = 0.5
CLAIMS_EACH = 50  # of each kind, for each company
HELD_OUT = 3  # every third company is left out for the report, and then all are trained on
MONOTONE = {"best": 1, "anywhere": 1, "subject": 1, "likeness": 1, "words": 0}  # more of the rest counts against
OPPOSITES = {"increased": "decreased", "higher": "lower", "increase": "decrease", "rose": "fell", "growth": "decline"}
OPPOSITES |= {after: before for before, after in OPPOSITES.items()}
_CAUSE = pattern("cause")
_FIGURES = re.compile(r"[$£(]*\d[\d,.]*\)?(?:%| (?:million|billion))?")


@dataclass(frozen=True)
class Example:
    company: str
    fault: str | None
    features: dict[str, float]


class Writer:
    """Rewords filings' sentences as an assistant might: shorter, with synonyms, and with words of its own."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.synonyms = defaultdict(list)
        for asked, printed in synonym_pairs():
            self.synonyms[printed].append(asked)
        questions = (each["question"] for company in written_questions().values() for each in company)
        self.own_words = [word for question in questions for word in telling_words(question)]

    def reword(self, text: str) -> str:
        words = _FIGURES.sub("", text).split()
        start = self.chance.randrange(max(1, len(words) - 20))
        kept = [word for word in words[start : start + self.chance.randint(6, 24)] if self.chance.random() > 0.15]
        freedom = self.chance.choice((0, 0.08, 0.16, 0.25))
        return " ".join(self._swapped(word, freedom) for word in kept)

    def _swapped(self, word: str, freedom: float) -> str:
        if word.lower() in self.synonyms and self.chance.random() < 0.4:
            return self.chance.choice(self.synonyms[word.lower()])
        return self.chance.choice(self.own_words) if word.islower() and self.chance.random() < freedom else word


def claims(books: Books, others: Sequence[str], writer: Writer) -> Iterator[tuple[str | None, str, str]]:
    """Each claim's fault, its subject and its text. `others` are sentences of other companies."""
    chance = writer.chance
    own = sentences(books)
    causes = [(text[: cause.start()], text[cause.start() :]) for text in own if (cause := _CAUSE.search(text, 15))]
    reasons = [text[cause.start() :] for text in others if (cause := _CAUSE.search(text, 15))]
    for subject, reason in chance.sample(causes, min(len(causes), CLAIMS_EACH)):
        subject = " ".join(_FIGURES.sub("", subject).split()[:10])
        yield None, subject, writer.reword(reason)
        yield "invented cause", subject, writer.reword(chance.choice(reasons))
    moving = [" ".join(_FIGURES.sub("", text).split()[:16]) for text in own if _flipped(text[:70]) != text[:70]]
    for text in chance.sample(moving, min(len(moving), CLAIMS_EACH // 2)):
        yield None, "", text
        yield "direction", "", _flipped(text)
    for text in chance.sample(own, min(len(own), CLAIMS_EACH)):
        yield None, "", writer.reword(text)
        words = writer.reword(text).split()
        invented = writer.reword(chance.choice(others)).split()
        yield "invented detail", "", " ".join([*words[: chance.randint(2, 7)], *invented])


def figure_examples(books: Books, chance: random.Random) -> Iterator[Example]:
    """Answers such as tieout's own, with the cell that they cite as their evidence."""
    cells = [
        f for f in books.facts.values() if f.origin == "table" and f.end and len(f.text) > 3 and telling_words(f.label)
    ]
    for fact in chance.sample(cells, min(len(cells), CLAIMS_EACH)):
        other = chance.choice(cells)
        beside = " ".join(f"{cell.label} {cell.text}" for cell in chance.sample(cells, chance.randrange(3)))
        passages = [Passage(f"{fact.label} {fact.column} {fact.text} {beside} {fact.end}", " ".join(fact.path))]
        question = f"{books.company} {chance.choice(('', fact.label))}"
        made = [(None, fact.label, fact.text)] * 2 + [
            ("figure", fact.label, other.text),
            ("row", other.label, fact.text),
        ]
        for fault, label, text in made:
            if fault is None or (label, text) != (fact.label, fact.text):
                yield Example(
                    books.company or "",
                    fault,
                    features_of(f"{books.company}'s {label} was {text}.", passages, question),
                )


def sentences(books: Books) -> list[str]:
    return [each.text for each in books.sentences.values() if 10 < len(each.text.split()) < 60 and "|" not in each.text]


def _flipped(text: str) -> str:
    return re.sub(rf"\b({'|'.join(OPPOSITES)})\b", lambda word: OPPOSITES[word[0]], text)


def about(topic: str, found: Sequence[Passage]) -> list[Passage]:
    """Those that are about a topic: a real reason for one thing is no reason for another."""
    shares = [coverage(topic, [passage]) for passage in found]
    return [each for each, share in zip(found, shares, strict=True) if share >= ON_TOPIC * max(shares)]


def examples(ledgers: Sequence[Ledger]) -> Iterator[Example]:
    chance = random.Random(SEED)
    writer = Writer(chance)
    by_company = defaultdict(list)
    for ledger in ledgers:
        by_company[ledger.profile.company or ledger.name].append(ledger)
    shelves = {company: Books(own) for company, own in sorted(by_company.items())}
    for company, books in shelves.items():
        others = [text for other in shelves.values() if other is not books for text in sentences(other)]
        for fault, subject, claim in claims(books, others, writer):
            if len(telling_words(claim)) > 1 and (found := passages_for(books, f"{subject} {claim}")):
                passages = [passage for passage, _ in found]
                yield Example(company, fault, features_of(claim, about(subject, passages), subject))
        yield from figure_examples(books, chance)


def fit(made: Sequence[Example], names: Sequence[str]) -> lightgbm.Booster:
    settings = {"objective": "binary", "num_leaves": 8, "learning_rate": 0.08, "min_data_in_leaf": 15, "verbose": -1}
    settings |= {"seed": SEED, "num_threads": 1, "deterministic": True}
    settings["monotone_constraints"] = [MONOTONE.get(name, -1) for name in names]
    data = lightgbm.Dataset(as_matrix([each.features for each in made], names), [each.fault is None for each in made])
    return lightgbm.train(settings, data, 120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--library", type=Path)
    arguments = parser.parse_args()
    made = list(examples(filings(arguments.data, arguments.library)))
    names = list(made[0].features)
    held = sorted({each.company for each in made})[::HELD_OUT]
    unseen = [each for each in made if each.company in held]
    booster = fit([each for each in made if each.company not in held], names)
    passed = booster.predict(as_matrix([each.features for each in unseen], names)) > 0.5
    print(f"{len(made)} claims; on {len(unseen)} of companies left out, the part that scores over 0.5:")
    for fault in dict.fromkeys(each.fault for each in unseen):
        print(f"  {fault or 'true':16} {np.mean(passed[[each.fault == fault for each in unseen]]):.1%}")
    trees.save(trees.export(fit(made, names), names), JUDGE)


if __name__ == "__main__":
    main()

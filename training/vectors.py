"""Distil static token vectors from the sentence encoder, and tune them on finance.

python -m training.vectors DATA_FOLDER
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from tieout.core.ledger import Ledger
from tieout.ledger.lines import is_tagged
from tieout.models.encoder import DEFAULT_ENCODER, encoder
from tieout.models.hub import find_file
from tieout.models.vectors import VECTORS_FILE, StaticVectors, Vectors, unit_rows
from tieout.search.synonyms import synonym_pairs
from training import corpus
from training.evidence import page_evidence

SEED = 7
DIMENSIONS = 256
SENTENCES = 24_000
STEPS = 2_500
LARGEST_STEP = 31  # six bits a value
SYNONYM_COSINE = 0.8  # synonyms are pulled no closer than this
COMMON_SHARE = 3e-3  # a token with this share of all text starts at half the length of a rare one


@dataclass(frozen=True)
class Query:
    text: str
    wanted: tuple[str, ...]
    rivals: tuple[str, ...] = ()


def figureless(text: str) -> str:
    """Figures say nothing of what a text is about."""
    return " ".join(word for word in text.lower().split() if not re.search(r"\d", word) and word not in "$%()")


def labels_of(ledger: Ledger) -> Iterator[str]:
    for fact in ledger.facts:
        if fact.origin == "table":
            yield from (fact.label, " ".join((*fact.path[-1:], fact.label)), fact.qualifier, *fact.section[-1:])


def page_queries(ledger: Ledger, page: corpus.Record) -> Iterator[Query]:
    """Each question with the rows or sentences that answer it, and the page's other rows."""
    rows = {fact.id: figureless(fact.label) for fact in ledger.facts if fact.origin == "table"}
    texts = rows | {sentence.id: figureless(sentence.text) for sentence in ledger.sentences}
    for question in page["questions"]:
        if wanted := distinct(texts[node] for node in page_evidence(ledger, question)):
            yield Query(figureless(question["question"]), wanted, distinct(rows.values()))


def concept_queries(ledger: Ledger) -> Iterator[Query]:
    """XBRL's name for a row, in words, is another way to ask for it."""
    for fact in ledger.facts:
        if fact.origin == "table" and is_tagged(fact) and not fact.members and figureless(fact.label):
            name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", fact.concept.partition(":")[2])
            yield Query(figureless(name), (figureless(fact.label),))


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for text in texts if text))


def vocabulary_of(texts: Sequence[str]) -> list[str]:
    """The encoder's Latin tokens, the words of finance that it splits, and the jargon."""
    tokenizer = find_file(DEFAULT_ENCODER, ["tokenizer.json"], "TIEOUT_ENCODER")
    known = Tokenizer.from_file(str(tokenizer)).compile().get_vocab()
    latin = [token for token in sorted(known, key=known.get) if re.fullmatch(r"(##)?[a-z0-9]+|[&%$]", token)]
    counts = Counter(word for text in texts for word in set(re.findall("[a-z]{3,}", text)))
    jargon = [asked for asked, _ in synonym_pairs(["==", "=>"]) if len(asked.split()) <= 2]
    # A phrase that filings print is better left as its words, which it shares with its near variants.
    printed = Counter(" ".join(pair) for text in texts for pair in zip(text.split(), text.split()[1:], strict=False))
    words = [word for word, count in sorted(counts.items()) if count >= 6]
    return list(distinct(["[UNK]", *latin, *words, *(phrase for phrase in jargon if printed[phrase] < 10)]))


def distilled(vocabulary: list[str], texts: Sequence[str]) -> tuple[StaticVectors, Vectors]:
    """Starting vectors from the encoder's view of each token alone, and its view of the texts in the same space."""
    tokens = encoder().embed([token.removeprefix("##") for token in vocabulary])
    targets = encoder().embed(texts)
    tokens, targets = tokens - tokens.mean(axis=0), targets - targets.mean(axis=0)
    basis = np.linalg.eigh(tokens.T @ tokens + targets.T @ targets)[1][:, -DIMENSIONS:]
    vectors = StaticVectors(vocabulary, unit_rows(tokens @ basis))
    counts = np.bincount(list(chain(*vectors.token_ids(texts))), minlength=len(vocabulary))
    lengths = COMMON_SHARE / (COMMON_SHARE + counts / counts.sum())
    lengths *= [0 if token == "[UNK]" else 0.1 if re.search(r"\d", token) else 1 for token in vocabulary]
    vectors.table *= lengths[:, None].astype(np.float32)
    return vectors, unit_rows(targets @ basis)


class Student:
    """The token vectors under training."""

    def __init__(self, vectors: StaticVectors) -> None:
        self.token_ids = vectors.token_ids
        self.bag = torch.nn.EmbeddingBag.from_pretrained(
            torch.tensor(vectors.table), freeze=False, mode="sum", sparse=True, padding_idx=0
        )

    def embed(self, texts: Sequence[str]) -> torch.Tensor:
        ids = self.token_ids(texts)
        starts = torch.tensor([0, *accumulate(map(len, ids[:-1]))])
        return functional.normalize(self.bag(torch.tensor(list(chain(*ids))), starts))

    def ranking_loss(self, queries: Sequence[Query]) -> torch.Tensor:
        """Each query should prefer what it wants to everything else in the batch."""
        choices = {text: n for n, text in enumerate(distinct(chain(*(q.wanted + q.rivals for q in queries))))}
        wanted = torch.zeros(len(queries), len(choices), dtype=torch.bool)
        for row, query in zip(wanted, queries, strict=True):
            row[[choices[text] for text in query.wanted]] = True
        logits = 12 * self.embed([query.text for query in queries]) @ self.embed(list(choices)).T
        return (logits.logsumexp(1) - logits.masked_fill(~wanted, -1e4).logsumexp(1)).mean()

    def synonym_loss(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        """Only the asked side moves, so that printed labels stay as far apart as they were."""
        asked, printed = zip(*pairs, strict=True)
        return (SYNONYM_COSINE - (self.embed(asked) * self.embed(printed).detach()).sum(1)).relu().square().mean()


def tuned(vectors: StaticVectors, texts: Sequence[str], targets: Vectors, queries: Sequence[Query]) -> Vectors:
    student, synonyms = Student(vectors), list(synonym_pairs(["==", "=>"]))
    optimiser = torch.optim.SparseAdam(student.bag.parameters(), lr=4e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, STEPS)
    for _ in range(STEPS):
        batch = random.sample(range(len(texts)), 192)
        likeness = (student.embed([texts[n] for n in batch]) * torch.from_numpy(targets[batch])).sum(1).mean()
        ranking = student.ranking_loss(random.sample(queries, 24))
        loss = 0.1 * ranking + 0.5 * student.synonym_loss(random.sample(synonyms, 48)) - likeness
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return student.bag.weight.detach().numpy()


def save(vocabulary: Sequence[str], table: Vectors) -> None:
    step_sizes = np.maximum(np.abs(table).max(axis=1), 1e-9) / LARGEST_STEP
    np.savez(  # not compressed, as nearly every command loads it
        VECTORS_FILE,
        vocabulary=np.frombuffer("\n".join(vocabulary).encode(), np.uint8),
        steps=np.round(table / step_sizes[:, None]).astype(np.int8),
        step_sizes=step_sizes,
    )


def main(data: Path) -> None:
    random.seed(SEED)
    torch.manual_seed(SEED)
    pages = [*corpus.pages(data, "finqa"), *corpus.pages(data, "tatqa")]
    filings = corpus.filings(data)
    ledgers = filings + [ledger for ledger, _ in pages]
    queries = [query for ledger, page in pages for query in page_queries(ledger, page)]
    queries += dict.fromkeys(query for ledger in filings for query in concept_queries(ledger))
    labels = distinct(figureless(label) for ledger in ledgers for label in labels_of(ledger))
    sentences = distinct(figureless(sentence.text) for ledger in ledgers for sentence in ledger.sentences)
    texts = distinct([*labels, *(query.text for query in queries), *random.sample(sentences, SENTENCES)])
    vocabulary = vocabulary_of(texts + sentences)
    vectors, targets = distilled(vocabulary, texts)
    save(vocabulary, tuned(vectors, texts, targets, queries))
    print(f"{len(vocabulary):,} tokens, tuned on {len(texts):,} texts and {len(queries):,} queries")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

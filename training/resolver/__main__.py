"""Trains the resolver, its glossary and its habits: `python -m training.resolver DATA`."""

import argparse
import json
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import lightgbm
import numpy as np
from scipy import sparse

from tieout.books.books import Books
from tieout.models.trees import Trees
from tieout.models.vectors import text_vector
from tieout.program.metrics import BUILT_IN
from tieout.resolve.asked import Candidate
from tieout.resolve.catalog import Catalog, spellings
from tieout.resolve.features import COMPARED, columns_of
from tieout.resolve.habits import HABITS, SIZE, cues_of
from tieout.resolve.likeness import GLOSSARY, Glossary
from tieout.resolve.meaning import NETWORK, meanings_of
from tieout.resolve.resolver import MODEL, Resolver
from tieout.resolve.timing import timing_of
from training import trees
from training.corpus import company_of
from training.resolver.examples import Leaf, Ledgers, companies, leaves_of, ledgers_given
from training.resolver.habits import fit_habits, softmax_gradient
from training.resolver.meaning import fit_network
from training.resolver.variants import variants

FOLDS = 4
FEWEST_COMPANIES = 2  # on which a word must have meant a term, so that no company's own names are learnt
WITHHELD = 0.08  # of the leaves are also shown without their right figures, as near misses whose answer is nothing
BESIDE_HABITS = "trust", "is_name", "looseness", "reading", "label_most_unsaid", "column_unsaid", "owner_unsaid"
Usage = list[tuple[set[str], set[str]]]  # of one company: the terms asked and those printed, less the shared ones


class Group(NamedTuple):
    """One leaf's candidates."""

    names: tuple[str, ...]  # of the matrix's columns
    matrix: np.ndarray
    cues: sparse.csr_matrix
    meanings: np.ndarray
    right: np.ndarray
    fold: int


def usage_of(leaves: Sequence[Leaf], books: Books) -> Usage:
    pairs, by_digits = [], defaultdict(list)
    for fact in books.facts.values():
        if len(fact.value.normalize().as_tuple().digits) > 2:
            by_digits[abs(fact.value).scaleb(-fact.scale)].append(fact)
    for leaf in leaves:
        wanted, vector = leaf.wanted, text_vector(leaf.wanted.what)
        alike = by_digits[leaf.values[0]] if leaf.is_as_printed else ()
        if (fact := leaf.fact or max(alike, key=lambda each: vector @ text_vector(each.label), default=None)) is None:
            continue
        asked = set(spellings(" ".join((wanted.what, *wanted.owners, *wanted.bases))))
        printed = set(spellings(" ".join((fact.label[:80], fact.qualifier, *fact.path[-1:]))))
        pairs.append(({term for term in asked - printed if term.isalpha() or "&" in term}, printed - asked))
    return pairs


def glossary_of(usages: Sequence[Usage]) -> Glossary:
    """A printed term glosses an asked one by how much more often it stands opposite that one than opposite others."""
    meetings, asked, printed, owners = defaultdict(float), defaultdict(float), defaultdict(float), defaultdict(set)
    for company, usage in enumerate(usages):
        for own, theirs in usage:
            for term in own:
                asked[term] += 1
                for other in theirs:
                    meetings[term, other] += 1
                    owners[term, other].add(company)
            for other in theirs:
                printed[other] += 1
    total, glossary = sum(map(len, usages)), defaultdict(dict)
    for (term, other), count in sorted(meetings.items()):
        share = count / (asked[term] + 1.5) - 2 * printed[other] / total
        if len(owners[term, other]) >= FEWEST_COMPANIES and share > 0.12 and other.isalpha():
            glossary[term][other] = round(min(0.88, 0.45 + 0.7 * share), 2)
    return glossary


def groups_of(books: Books, leaves: Sequence[Leaf], glossary: Glossary, fold: int) -> Iterator[Group]:
    resolver, chance = Resolver(Catalog(books, BUILT_IN), glossary), random.Random(0)
    for leaf in leaves:
        timing = timing_of(leaf.when, books)
        asked, candidates = resolver.candidates(leaf.wanted, timing) if timing else (None, [])
        if candidates:
            columns = columns_of(asked, candidates)
            names, matrix = tuple(columns), np.array(list(columns.values()), np.float16).T
            cues, right = _sparse([cues_of(asked, each) for each in candidates]), _right(leaf, candidates, books)
            meanings = meanings_of(asked, candidates).astype(np.float16)
            yield Group(names, matrix, cues, meanings, right, fold)
            if right.any() and not right.all() and chance.random() < WITHHELD:
                # Half are as if the books never had the row, and half as if it had no figure for the period.
                rest = _without_trace(matrix[~right], names) if chance.random() < 0.5 else matrix[~right]
                yield Group(names, rest, cues[~right], meanings[~right], right[~right], fold)


def _right(leaf: Leaf, candidates: Sequence[Candidate], books: Books) -> np.ndarray:
    """Where a move is wanted, the level is right, and so is its move as the filing prints it."""
    right, moves = np.array([leaf.is_met_by(each.result) for each in candidates]), []
    for level in (each for each, is_right in zip(candidates, right, strict=True) if is_right and leaf.wanted.move):
        if (bound := level.measure.bind(level.span.earlier(4))) and (before := books.facts.get(bound.text.strip("-"))):
            step = abs(abs(level.value) - abs(float(before.value)))
            moves += [step, 100 * step / abs(float(before.value) or 1)]
    return right | [
        each.measure.is_move and any(abs(abs(each.value) - move) <= float(each.fact.last_digit) / 2 for move in moves)
        for each in candidates
    ]


def _sparse(rows: Sequence[dict[int, float]]) -> sparse.csr_matrix:
    sizes, places = [size for row in rows for size in row.values()], [place for row in rows for place in row]
    return sparse.csr_matrix((sizes, places, np.cumsum([0, *map(len, rows)])), (len(rows), SIZE), np.float32)


def _without_trace(matrix: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """As if the books never had the rows that were taken out."""
    best = matrix[:, names.index("promise")].max()
    matrix[:, names.index("best_promise")] = best
    matrix[:, names.index("promise_behind")] = best - matrix[:, names.index("promise")]
    return matrix


class Table(NamedTuple):
    """The candidates of all the leaves, a row each."""

    names: list[str]
    matrix: np.ndarray
    right: np.ndarray
    starts: np.ndarray  # the first row of each leaf, and the end


def tabled(groups: Sequence[Group]) -> tuple[Table, np.ndarray]:
    """With the habits' weights. In the table, each company's habit scores are as fitted on the others."""
    names = sorted({name for each in groups for name in each.names} | {"habit"})
    sizes = [len(each.right) for each in groups]
    columns, starts = {name: place for place, name in enumerate(names)}, np.cumsum([0, *sizes])
    matrix = np.zeros((starts[-1], len(names) + len(COMPARED)), np.float32)
    for each, start in zip(groups, starts, strict=False):
        matrix[start : start + len(each.right), [columns[name] for name in each.names]] = each.matrix
    cues, right = sparse.vstack([each.cues for each in groups]), np.concatenate([each.right for each in groups])
    group, folds = np.repeat(np.arange(len(groups)), sizes), np.repeat([each.fold for each in groups], sizes)
    plain, habits = matrix[:, [columns[name] for name in (*COMPARED, *BESIDE_HABITS)]], []
    for own in (folds == fold for fold in range(FOLDS)):
        habits.append(fit_habits(cues[~own], plain[~own], right[~own], group[~own]))
        matrix[own, columns["habit"]] = cues[own] @ habits[-1]
    compared = matrix[:, [columns[name] for name in COMPARED]]
    matrix[:, len(names) :] = np.maximum.reduceat(compared, starts[:-1])[group] - compared
    names += [f"{name}_behind_best" for name in COMPARED]
    return Table(names, matrix, right, starts), np.mean(habits, axis=0)


def fit_trees(table: Table, rounds: int) -> Trees:
    group = np.repeat(np.arange(len(table.starts) - 1), np.diff(table.starts))

    def objective(scores: np.ndarray, _data: object) -> tuple[np.ndarray, np.ndarray]:
        _, gradient, chances = softmax_gradient(scores, table.right, group)
        return gradient, np.maximum(chances * (1 - chances), 1e-4)

    settings = {"learning_rate": 0.1, "num_leaves": 48, "min_data_in_leaf": 40, "min_sum_hessian_in_leaf": 3}
    settings |= {"feature_fraction": 0.3, "lambda_l2": 8, "max_bin": 63, "max_delta_step": 2, "seed": 0, "verbose": -1}
    booster = lightgbm.train(settings | {"objective": objective}, lightgbm.Dataset(table.matrix), rounds)
    return trees.export(booster, table.names)


def all_groups(ledgers: Ledgers) -> tuple[list[Group], Glossary]:
    labelled = []
    for own, records in companies(ledgers):
        books = Books(own)
        labelled.append((books, [leaf for record in records for leaf in leaves_of(record, books)]))
    usages, groups = [usage_of(leaves, books) for books, leaves in labelled], []
    owners = [owner for _, leaves in labelled for leaf in leaves for owner in leaf.wanted.owners]
    folds = [zlib.crc32(company_of(books.ledgers[0].name).encode()) % FOLDS for books, _ in labelled]
    # A company's leaves are described with a glossary that it had no part in, as a new company's will be.
    glossaries = [glossary_of([u for u, own in zip(usages, folds, strict=True) if own != f]) for f in range(FOLDS)]
    for fold in folds:
        books, leaves = labelled.pop(0)
        groups += groups_of(books, [*leaves, *variants(leaves, books, owners)], glossaries[fold], fold)
    print(f"{len(groups):,} groups, on {len(folds)} sets of filings")
    return groups, glossary_of(usages)


def train(groups: Sequence[Group], glossary: Glossary, rounds: int) -> None:
    table, habits = tabled(groups)
    network = fit_network(table.matrix, np.vstack([each.meanings for each in groups]), table.right, table.starts)
    trees.save(fit_trees(table, rounds), MODEL)
    np.savez_compressed(NETWORK, **{name: each.astype(np.float16) for name, each in network.items()})
    np.savez_compressed(HABITS, weights=habits.astype(np.float16))
    GLOSSARY.write_text(json.dumps(glossary, separators=(",", ":")) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300)
    with ledgers_given(parser) as (ledgers, options):
        groups, glossary = all_groups(ledgers)
    train(groups, glossary, options.rounds)


if __name__ == "__main__":
    main()

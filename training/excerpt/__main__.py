"""Rebuild the excerpt planner's weights: `python -m training.excerpt DATA_FOLDER`."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from tieout.plan.excerpt.network import Network
from tieout.plan.excerpt.planner import NETWORKS_FILE, RANKER, Proposer
from training.excerpt import pointer, ranker
from training.excerpt.drills import drilled
from training.excerpt.examples import Example, examples_of, vocabulary_of
from training.excerpt.gold import excerpts
from training.trees import save

FOLDS = 5
SEED = 0
DRILL_EPOCHS = 2
EPOCHS = 8
DRILLS_AN_EPOCH = 3000


def main(data: Path) -> None:
    """Each network leaves out a fold, and its proposals on that fold teach the ranker. All the networks ship."""
    torch.set_num_threads(1)
    pages = list(excerpts(data))
    drill_pages = [drilled(page) for page in pages]
    words = vocabulary_of(pages + drill_pages)
    vocabulary = {word: row for row, word in enumerate(words)}
    drills = [example for page in drill_pages for example in examples_of(page, vocabulary)]
    start = pointer.fit([drills] * DRILL_EPOCHS, pointer.initial_weights(drills[0], words, SEED), SEED)
    folds = [[page for page in pages if page.fold(FOLDS) == fold] for fold in range(FOLDS)]
    examples = [[example for page in fold for example in examples_of(page, vocabulary)] for fold in folds]
    networks, contests = [], []
    for number, fold in enumerate(folds):
        seen = [example for other in range(FOLDS) if other != number for example in examples[other]]
        networks.append(pointer.fit(epochs_of(seen, drills, SEED + number), start, SEED + number))
        proposer = Proposer([Network(networks[-1])], vocabulary)
        contests.append([contest for page in fold for contest in ranker.contests_of(page, proposer)])
        contests[-1] += ranker.unanswerable(fold, proposer)
        print(f"Network {number + 1} of {FOLDS} is fitted, on {len(seen)} questions.", flush=True)
    rest = [contest for fold in contests[1:] for contest in fold]
    print("On the first fold, left out of its network and of the ranker:")
    print("\n".join(ranker.report(contests[0], ranker.fit(rest, SEED))))
    save(ranker.fit(contests[0] + rest, SEED), RANKER)
    save_networks(networks, words)


def epochs_of(examples: Sequence[Example], drills: Sequence[Example], seed: int) -> list[list[Example]]:
    """Some drills stay in each epoch, so that the shapes that real questions seldom use are not forgotten."""
    chance = random.Random(seed)
    return [[*examples, *chance.sample(drills, min(len(drills), DRILLS_AN_EPOCH))] for _ in range(EPOCHS)]


def save_networks(networks: Sequence[pointer.Weights], words: Sequence[str]) -> None:
    stacked = {name: np.array([network[name] for network in networks], np.float16) for name in networks[0]}
    np.savez_compressed(NETWORKS_FILE, vocabulary=words, **stacked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds train/")
    main(parser.parse_args().data)

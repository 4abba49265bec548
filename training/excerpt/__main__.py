"""Rebuild the excerpt planner's weights: `python -m training.excerpt DATA_FOLDER`."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from tieout.plan.excerpt.network import Network
from tieout.plan.excerpt.planner import NETWORKS_FILE, RANKER, Proposer
from training.excerpt import pointer, ranker
from training.excerpt.examples import examples_of, vocabulary_of
from training.excerpt.gold import excerpts
from training.trees import save

FOLDS = 4
SEED = 0


def main(data: Path) -> None:
    """Each network leaves out a fold, and its proposals on that fold teach the ranker. All the networks ship."""
    torch.set_num_threads(1)
    pages = list(excerpts(data))
    folds = [[page for page in pages if page.fold(FOLDS) == fold] for fold in range(FOLDS)]
    words = vocabulary_of(pages)
    vocabulary = {word: row for row, word in enumerate(words)}
    examples = [[example for page in fold for example in examples_of(page, vocabulary)] for fold in folds]
    networks, contests = [], []
    for number, fold in enumerate(folds):
        seen = [example for other in range(FOLDS) if other != number for example in examples[other]]
        networks.append(pointer.fit(seen, words, SEED + number))
        proposer = Proposer([Network(networks[-1])], vocabulary)
        contests.append([contest for page in fold for contest in ranker.contests_of(page, proposer)])
        print(f"Network {number + 1} of {FOLDS} is fitted, on {len(seen)} questions.", flush=True)
    rest = [contest for fold in contests[1:] for contest in fold]
    print("On the first fold, left out of its network and of the ranker:")
    print("\n".join(ranker.report(contests[0], ranker.fit(rest, SEED))))
    save(ranker.fit(contests[0] + rest, SEED), RANKER)
    save_networks(networks, words)


def save_networks(networks: Sequence[Mapping[str, np.ndarray]], words: Sequence[str]) -> None:
    stacked = {name: np.array([network[name] for network in networks], np.float16) for name in networks[0]}
    np.savez_compressed(NETWORKS_FILE, vocabulary=words, **stacked)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds train/")
    main(parser.parse_args().data)

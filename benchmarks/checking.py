"""The checker on the written answers in answers.txt, and on a sample of the generated corpus.

python -m benchmarks.checking DATA [--size 400] [--library FOLDER]
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import tieout
from tieout.core.ledger import Ledger
from tieout.plan.planner import Planner
from tieout.store.memory import Memory
from tieout.verify.checker import Checker
from training.corpus import Record, filings
from training.reliability.corpus import corpus


def written() -> Iterator[Record]:
    for line in Path(__file__).with_name("answers.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            question, answer = line.split(" | ")
            for side, label in ((r"\1", "accurate"), (r"\2", "hallucination")):
                text = re.sub(r"\{(.*?)/(.*?)\}", side, answer)
                yield {"scenario": "written", "question": question, "answer": text, "label": label, "history": []}


def report(samples: Iterable[Record], ledgers: Sequence[Ledger]) -> None:
    shelf = Memory(ledgers)
    checker = Checker(Planner(shelf))
    seen, right = Counter(), Counter()
    for sample in samples:
        history = [tieout.Turn(**turn) for turn in sample["history"]]
        if "sources" in sample:
            verdict = tieout.check(
                sample["answer"], question=sample["question"], sources=sample["sources"], history=history
            )
        else:
            verdict = checker.check(
                sample["answer"], sample["question"], history, shelf.entries(sample.get("documents"))
            )
        seen[sample["scenario"], sample["label"]] += 1
        right[sample["scenario"], sample["label"]] += verdict.label == sample["label"]
    for scenario in dict.fromkeys(scenario for scenario, _ in seen):
        print(f"{scenario:14}", *(f"{key[1]} {right[key]}/{seen[key]}" for key in seen if key[0] == scenario), sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=400)
    parser.add_argument("--library", type=Path)
    arguments = parser.parse_args()
    ledgers = filings(arguments.data, arguments.library)
    report([*written(), *corpus(ledgers, arguments.size)], ledgers)


if __name__ == "__main__":
    main()

"""Every set of graded answers, by the scorer, and the pairs in answers.txt."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Table, Target
from benchmarks.scorer import score, target
from tieout import Library

NEEDS = {
    "us/claims-blind": "balanced>=80 caught>=65 accused<=8",
    "us/claims": "balanced>=93 caught>=85 accused macro_f1>=90 ms_each<=300",
    "financebench/claims-numeric": "balanced>=87 caught>=75 accused",
    "halubench/claims": "balanced>=85.5 caught accused",
    "financebench/claims-prose": "balanced>=62 caught accused",
}
SIDES = {"Right": r"\1", "Wrong": r"\2"}
VERDICTS = ("accurate", "unverified", "hallucination")


def run(bench: Bench) -> Iterator[Table | Target]:
    for name, needs in NEEDS.items():
        figures = scored(bench, name)
        yield target(f"`{name}`, {figures['n']:g} answers", figures, needs)
    yield _written(bench)


def scored(bench: Bench, name: str, **settings: str) -> dict[str, float]:
    return score(bench, "check", bench.file(name), "--library", bench.library(name), **settings)


def _written(bench: Bench) -> Table:
    lines = Path(__file__).with_name("answers.txt").read_text("utf-8").splitlines()
    pairs = [line.split(" | ") for line in lines if not line.startswith("#")]
    labels: Counter[tuple[str, str]] = Counter()
    with Library(bench.library("us")) as library:
        for question, both in pairs:
            for side, half in SIDES.items():
                labels[side, library.check(re.sub(r"\{(.*?)/(.*?)\}", half, both), question=question).label] += 1
    rows = [(side, *(labels[side, verdict] for verdict in VERDICTS)) for side in SIDES]
    return Table("written answers", (f"{len(pairs)} pairs", *(f"Called `{each}`" for each in VERDICTS)), rows)

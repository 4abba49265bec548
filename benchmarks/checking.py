"""Whole memos: how their figures are shown, and what checking them costs beside the first release."""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Table, Target, at_most
from benchmarks.first_release import FIRST_RELEASE, sources
from benchmarks.scorer import score, target

NEEDS = {
    "blind/memos-blind": "passed<=4 caught>=70 confirmed>=88 accused<=1 "
    "words_passed<=10 words_confirmed>=55 words_accused<=3",
    "desk/memos": "passed<=2.5 caught>=80 confirmed>=92 accused<=1",
}
TIMED = Path(__file__).with_name("memos") / "timed.py"


def run(bench: Bench) -> Iterator[Table | Target]:
    for name, needs in NEEDS.items():
        figures = score(bench, "memos", bench.file(name), "--library", bench.library(name))
        yield target(f"`{name}`, {figures['n']:g} marks", figures, needs)
    yield from speed(bench)


def speed(bench: Bench) -> Iterator[Table | Target]:
    """In seconds of processor time. Each release reads the filing into a library of its own."""
    memos = [each for each in bench.lines("desk/memos") if each["docs"][1:] == []]
    name = Counter(each["docs"][0] for each in memos).most_common(1)[0][0]
    texts = json.dumps([each["answer"] for each in memos if each["docs"] == [name]])
    times = []
    for number, source in enumerate(sources(bench)):
        command = sys.executable, TIMED, bench.work / f"timed-{number}", next(bench.filings("desk").glob(f"{name}.*"))
        output = subprocess.check_output(command, input=texts, text=True, env=os.environ | {"PYTHONPATH": str(source)})
        times.append(json.loads(output))
    first, today = times
    rows = [(row, f"{first[row]:.2f}", f"{today[row]:.2f}", f"{today[row] / first[row]:.2f}") for row in today]
    yield Table("checking speed", ("Seconds", FIRST_RELEASE, "Today", "Ratio"), rows)
    _, warm, few, many = today
    yield at_most(f"Checking a memo: time over {FIRST_RELEASE}'s", 1, today[warm] / first[warm], 2)
    yield at_most("Checking: time for ten times the figures", 12, today[many] / today[few])

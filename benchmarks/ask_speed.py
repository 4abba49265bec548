"""A one-off `tieout ask` on a filing that is already added, beside a process that only imports its libraries."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.bench import TIEOUT, Bench, Table, Target, at_most

QUESTIONS = {"a figure": "What was the gross margin last year?", "words": "Why did revenue change?"}
FILINGS = {"HTML": ("us", "*-10-k-*"), "PDF": ("financebench", "*10K.pdf")}
FLOOR = (sys.executable, "-c", "import numpy, sqlalchemy, tokenizers, typer, rich.console")
RUNS = 7


def run(bench: Bench) -> Iterator[Table | Target]:
    rows, slowest = [], 0.0
    for form, (folder, pattern) in FILINGS.items():
        scope = "--in", min(bench.filings(folder).glob(pattern)).stem, "--library", bench.library(folder)
        for kind, question in QUESTIONS.items():
            runs = [(seconds(TIEOUT, "ask", question, *scope), seconds(*FLOOR)) for _ in range(RUNS)]
            ask, floor = map(median, zip(*runs, strict=True))
            rows.append((f"For {kind}, {form}", f"{ask:.2f}", f"{floor:.2f}", f"{ask / floor:.1f}"))
            slowest = max(slowest, ask)
    yield Table("one-off ask", (f"Median of {RUNS}", "Seconds", "The floor", "Ratio"), rows)
    yield at_most("A one-off `ask`: seconds, for the slowest kind", 1.5, slowest, 2)


def seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:  # 1 is a question declined
        raise SystemExit(done.stderr)
    return time.perf_counter() - started

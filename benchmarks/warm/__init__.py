"""A warm question's time beside the first release's, and the memory of a process that asks of 30 filings."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Table, Target, at_most
from benchmarks.first_release import FIRST_RELEASE, sources

FILINGS = 30
SETS = "us/everyday", "us/analyst"


def run(bench: Bench) -> Iterator[Table | Target]:
    files = [*sorted(bench.filings("us").iterdir()), *sorted(bench.filings("desk").glob("EBAY*"))][:FILINGS]
    questions = [line["question"] for name in SETS for line in bench.lines(name) if not line.get("history")]
    first, now = (_asked(source, files, questions, bench.work / f"warm-{n}") for n, source in enumerate(sources(bench)))
    rows = [(name, f"{first[name]:.0f}", f"{now[name]:.0f}", f"{now[name] / first[name]:.2f}") for name in now]
    yield Table("warm", (f"{len(questions)} questions on {FILINGS} filings", FIRST_RELEASE, "Now", "Ratio"), rows)
    yield at_most(f"A warm question: median time over {FIRST_RELEASE}'s", 2, float(rows[0][-1]), 2)
    yield at_most(f"Asking of {FILINGS} filings: peak MB", 500, now["Peak MB"], 0)


def _asked(source: Path, files: list[Path], questions: list[str], library: Path) -> dict[str, float]:
    python, settings = [sys.executable, "-P"], os.environ | {"PYTHONPATH": str(source), "TIEOUT_LIBRARY": str(library)}
    adding = [*python, "-c", "import tieout.cli; tieout.cli.main()", "add", *files]
    subprocess.run(adding, env=settings, check=True, capture_output=True)
    asking = [*python, Path(__file__).with_name("asking.py")]
    return json.loads(subprocess.check_output(asking, env=settings, input=json.dumps(questions), text=True))

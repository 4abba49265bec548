"""How long a one-off `tieout ask` takes on a filing that is already added, start-up included.

python benchmarks/ask_speed.py FILING...

Its floor, measured in the same run, is a process that only imports the libraries that `ask` stands on.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUESTIONS = ("What was the gross margin last year?", "Why did revenue change?")
FLOOR = (sys.executable, "-c", "import numpy, sqlalchemy, tokenizers, typer, rich.console")
RUNS = 7


def seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode > 1:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started


def main() -> None:
    tieout = Path(sys.executable).with_name("tieout")
    with tempfile.TemporaryDirectory() as library:
        os.environ["TIEOUT_LIBRARY"] = library
        for filing in map(Path, sys.argv[1:]):
            seconds(tieout, "add", filing)
            for question in QUESTIONS:
                runs = [(seconds(tieout, "ask", question, "--in", filing.stem), seconds(*FLOOR)) for _ in range(RUNS)]
                ask, floor = (statistics.median(times) for times in zip(*runs, strict=True))
                print(f"{filing.name}: {question} {ask:.2f} s, {ask / floor:.1f} times the floor of {floor:.2f} s")


if __name__ == "__main__":
    main()

"""The data folder's own scorer, which drives the installed command and alone may read the blind sets."""

import operator
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from benchmarks.bench import TIEOUT, Bench, Target

_SIGNS = {">=": ("≥", operator.ge), "<=": ("≤", operator.le)}


def score(bench: Bench, job: str, path: Path, *options: str | Path, **settings: str) -> dict[str, float]:
    """The figures of `score JOB PATH OPTIONS`, with `settings` in its environment."""
    command = [sys.executable, bench.data.parent / "score", job, path, *options, "--tieout", TIEOUT]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return {name: float(value) for name, value in re.findall(r"(\w+)=([\d.]+)", done.stdout.splitlines()[-1])}


def target(figure: str, figures: Mapping[str, float], needs: str) -> Target:
    """One row for needs such as "right>=97 wrong<=1". A name with no bound is only reported."""
    goals, measured, met = [], [], []
    for name, sign, bound in re.findall(r"(\w+)(?:([<>]=)([\d.]+))?", needs):
        measured.append(f"{name} {figures[name]:g}")
        if sign:
            symbol, holds = _SIGNS[sign]
            goals.append(f"{name} {symbol} {bound}")
            met.append(holds(figures[name], float(bound)))
    return Target(figure, ", ".join(goals), ", ".join(measured), all(met) if met else None)

"""What a benchmark is given, and what it gives back.

A benchmark is a module with `run(bench) -> Iterator[Table | Target]`.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tieout import Library
from training.corpus import LEFT_OUT

Record = dict[str, Any]

DOCS = Path(__file__).parent.parent / "docs"
TIEOUT = Path(sys.executable).with_name("tieout")


@dataclass(frozen=True)
class Table:
    """It replaces what stands between `<!-- name -->` and `<!-- end -->` in the docs."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Target:
    """A row of the one table of targets."""

    figure: str
    goal: str
    measured: str
    met: bool | None  # None for a figure that is only reported


def at_least(figure: str, goal: float, measured: float, digits: int = 1) -> Target:
    return Target(figure, f"≥ {goal:,g}", f"{measured:,.{digits}f}", measured >= goal)


def at_most(figure: str, goal: float, measured: float, digits: int = 1) -> Target:
    return Target(figure, f"≤ {goal:,g}", f"{measured:,.{digits}f}", measured <= goal)


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path  # for libraries and other files that benchmarks share

    def lines(self, name: str) -> list[Record]:
        """The questions or claims of a set, such as "us/analyst"."""
        if name.endswith("-blind"):
            raise ValueError(f"{name} is blind: only the scorer reads it")
        return [json.loads(line) for line in self.file(name).read_text("utf-8").splitlines()]

    def file(self, name: str) -> Path:
        return self.data / f"{name}.jsonl"

    def filings(self, name: str) -> Path:
        """The folder of filings that a set asks about. `name` may be the set or only its folder, such as "us"."""
        return self.data / name.partition("/")[0] / "filings"

    def left_out(self, form: str = "") -> list[Path]:
        """The filings of the companies that nothing was trained on."""
        return sorted(file for ticker in LEFT_OUT for file in self.filings("us").glob(f"{ticker}-{form}*"))

    def library(self, name: str) -> Path:
        """A library of those filings, which are read only the first time. Leave it as it is."""
        filings = self.filings(name)
        location = self.work / "libraries" / filings.parent.name
        with Library(location) as library:
            if errors := [added.error for added in library.add(filings) if added.error]:
                raise SystemExit("\n".join(errors))
        return location

"""The sets of graded answers again, with the NLI model beside the judge."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Target
from benchmarks.claims import NEEDS, scored
from benchmarks.scorer import target


def run(bench: Bench) -> Iterator[Target]:
    for name in NEEDS:
        figures = scored(bench, name, TIEOUT_NLI="on")
        yield target(f"`{name}`, with NLI", figures, "balanced caught accused ms_each")

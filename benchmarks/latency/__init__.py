"""Where the time of a question goes, through a running `/ask`, and the server's memory."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np

from benchmarks.bench import Bench, Record, Table
from benchmarks.latency.timed import REST, STAGES
from benchmarks.server import Server
from benchmarks.stats import mean_with_interval
from benchmarks.timing import peak_megabytes

PERCENTILES = (50, 95, 99)


def run(bench: Bench) -> Iterator[Table]:
    lines = [*bench.lines("us/everyday"), *bench.lines("us/analyst")]
    with closing(Server(bench.library("us"), (sys.executable, "-m", "benchmarks.latency"))) as server:
        timings = [_timing(server, line) for line in lines]
        megabytes = peak_megabytes(server.process.pid)
    rows = [_row(stage, [each.get(stage, 0) for each in timings]) for stage in (*STAGES, REST, "HTTP and JSON", "All")]
    yield Table("latency", (f"Milliseconds, {len(lines)} questions", "Mean", *(f"p{p}" for p in PERCENTILES)), rows)
    filings = len(list(bench.filings("us").iterdir()))
    yield Table("memory", ("Filings", "The server's peak memory, MB"), [(filings, f"{megabytes:.0f}")])


def _timing(server: Server, line: Record) -> dict[str, float]:
    _, whole = server.ask(line)
    while (logged := json.loads(server.process.stdout.readline()))["question"] != line["question"].strip():
        pass  # one of the server's own, as it warmed up
    return logged["stages"] | {"HTTP and JSON": whole - sum(logged["stages"].values()), "All": whole}


def _row(stage: str, times: Sequence[float]) -> list[str]:
    return [stage, mean_with_interval(times, 1), *(f"{each:.1f}" for each in np.percentile(times, PERCENTILES))]

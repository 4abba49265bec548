"""Questions over HTTP from several clients at once, while a filing is added and removed again and again."""

import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx2
import numpy as np

from benchmarks.bench import Bench, Record, Table, Target, at_most
from benchmarks.server import Server
from tieout import Library

CLIENTS, SECONDS = 8, 60


def run(bench: Bench) -> Iterator[Table | Target]:
    lines = bench.lines("us/everyday")
    asked = {name for line in lines for name in line["docs"]}
    files = sorted(bench.filings("us").iterdir())
    added = max(bench.filings("other").glob("*.html"), key=lambda file: file.stat().st_size)
    with tempfile.TemporaryDirectory() as folder:
        with Library(folder) as library:
            library.add(*(file for file in files if file.stem in asked))
        with closing(Server(Path(folder))) as server, ThreadPoolExecutor(CLIENTS + 1) as pool:
            known = [(line, server.ask(line)[0]["text"]) for line in lines]
            alone = [server.ask(line)[1] for line in lines]
            end = time.monotonic() + SECONDS
            adding = pool.submit(_add_until, end, server, added)
            asking = [pool.submit(_ask_until, end, server, known, seed) for seed in range(CLIENTS)]
            results, times_added = [result for each in asking for result in each.result()], adding.result()
    loaded = [took for took in results if took is not None]
    rows = [_row("One client", alone), _row(f"{CLIENTS} clients, and a filing added {times_added} times", loaded)]
    yield Table("load", ("Seconds", "Questions", "Median", "p95", "Slowest"), rows)
    yield at_most(f"{CLIENTS} clients for a minute: errors or changed answers", 0, len(results) - len(loaded), 0)
    yield at_most(f"{CLIENTS} clients for a minute: p95, seconds", 1.5, np.percentile(loaded, 95) / 1000, 2)


def _ask_until(end: float, server: Server, known: Sequence[tuple[Record, str]], seed: int) -> list[float | None]:
    """The milliseconds of each question, or None for an error or an answer that is not the one given alone."""
    chance, results = random.Random(seed), []
    while time.monotonic() < end:
        line, expected = chance.choice(known)
        try:
            answer, took = server.ask(line)
            results.append(took if answer["text"] == expected else None)
        except httpx2.HTTPError:
            results.append(None)
    return results


def _add_until(end: float, server: Server, file: Path) -> int:
    times = 0
    while time.monotonic() < end:
        added, _ = server.call("POST", "/documents", files={"file": (file.name, file.read_bytes())})
        server.client.delete(f"/documents/{added['entry']['name']}").raise_for_status()
        times += 1
    return times


def _row(name: str, times: Sequence[float]) -> list[object]:
    return [name, f"{len(times):,}", *(f"{each / 1000:.2f}" for each in np.percentile(times, (50, 95, 100)))]

"""Whether a large library slows anything: the same questions among 20 filings and among 2,000.

python benchmarks/large_library.py DATA SMALL LARGE

SMALL and LARGE are what benchmarks/large_library_build.py made. Each gets a server, and they are asked in turn.
It needs Linux.
"""

import json
import os
import statistics
import subprocess
import sys
import time
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import httpx2
import psutil
from sqlalchemy import func, select

from tieout.store.database import Database
from tieout.store.schema import originals, passages

COMMAND = sys.executable, "-c", "import tieout.cli; tieout.cli.main()"
ONE_OFF_RUNS, OTHER_COMPANIES = 5, 30
SEARCHES = (
    "tariffs",
    "revenue",
    "income taxes",
    "share buybacks",
    "product recalls",
    "goodwill impairment",
    "supplier finance program",
    "operating lease liabilities",
    "interest rate swaps",
    "foreign currency headwinds",
    "restructuring charges and layoffs",
    "hackers steal customer data",
    "export controls on advanced chips",
    "material weakness in internal control",
    "competition for skilled employees",
    "climate regulation could raise costs",
    "antitrust lawsuit",
    "pension plan discount rate",
    "customer concentration",
    "Which companies mention artificial intelligence?",
    "Which companies mention inflation?",
)


class Cost(NamedTuple):
    """In milliseconds. On a busy machine only the CPU time means much; it leaves out PostgreSQL's."""

    elapsed: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.elapsed:,.0f} ms ({self.cpu:,.0f} of CPU)"


def summary(costs: Sequence[Cost], of=statistics.median) -> Cost:
    return Cost(*map(of, zip(*costs, strict=True)))


def compare(title: str, *sides: Sequence[Cost]) -> None:
    for name, of in (("median", statistics.median), ("mean", statistics.fmean)):
        small, large = (summary(side, of) for side in sides)
        ratios = f"{large.elapsed / small.elapsed:.2f} times ({large.cpu / small.cpu:.2f})"
        print(f"{title}, {name}: {small} and {large}, {ratios}")


class Server:
    def __init__(self, location: str) -> None:
        command = [*COMMAND, "serve", "--port=0", "--library", location]
        self._process = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
        url = next(word for word in self._process.stderr.readline().split() if word.startswith("http"))
        self._client = httpx2.Client(base_url=url, timeout=600, trust_env=False)
        self._clock = ~self._process.pid << 3 | 2  # Linux's id for the CPU clock of a process
        self._client.get("/health").raise_for_status()
        while self._process.cpu_percent(2) > 2:  # it warms itself up
            pass

    def call(self, method: str, path: str, **options) -> tuple[dict, Cost]:
        started, used = time.perf_counter(), time.clock_gettime(self._clock)
        reply = self._client.request(method, path, **options).raise_for_status().json()
        return reply, Cost(1000 * (time.perf_counter() - started), 1000 * (time.clock_gettime(self._clock) - used))

    def ask(self, question: str, history: Sequence[str] = ()) -> tuple[dict, Cost]:
        return self.call("POST", "/ask", json={"question": question, "history": [{"question": q} for q in history]})

    def peak_bytes(self) -> int:
        return 1024 * int(Path(f"/proc/{self._process.pid}/status").read_text().partition("VmHWM:")[2].split()[0])

    def close(self) -> None:
        self._process.terminate()
        self._process.communicate()


def questions(title: str, items: list[dict], servers: Sequence[Server]) -> None:
    costs, differing = ([], []), []
    for number, item in enumerate(items):
        replies = {}
        for side in (number % 2, 1 - number % 2):
            reply, cost = servers[side].ask(item["question"], item["history"])
            replies[side] = [reply[key] for key in ("status", "value", "citations")]
            costs[side].append(cost)
        differing += [f"{item['question']} ({replies[1][0]})"] * (replies[0] != replies[1])
    compare(title, *costs)
    print(
        f"The same status, value and citations: {len(items) - len(differing)} of {len(items)}", *differing, sep="\n  "
    )


def run(*arguments: str) -> Cost:
    started, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return Cost(1000 * (time.perf_counter() - started), 1000 * (sum(os.times()[2:4]) - used))


def one_off(question: str, locations: Sequence[str]) -> None:
    runs = [[run("ask", question, "--library", each) for each in locations] for _ in range(ONE_OFF_RUNS)]
    compare("A one-off `tieout ask`", *zip(*runs, strict=True))
    print("A one-off `tieout search` of everything:", run("search", SEARCHES[0], "--library", locations[1]))
    print("A one-off `tieout screen`:", run("screen", "gross margin", "--library", locations[1]))


def searches(server: Server) -> None:
    def search(words: str) -> Cost:
        hits, cost = server.call("GET", "/search", params={"words": words})
        assert hits, f"nothing was found for {words}"
        return cost

    print("The first search, which loads the vectors:", search("dividends"))
    costs = [search(words) for words in SEARCHES]
    print(f"A search of everything: median {summary(costs)}, slowest {summary(costs, max)}")
    answer, cost = server.ask("Which companies mention tariffs?")
    print(f"{answer['text'].partition(':')[0]}: {cost}")


def sizes(database: Database, location: str) -> None:
    names = database.names()
    # One at a time, as all of them would not fit in memory.
    contents = (database.rows(select(originals.c.content).where(originals.c.digest == each)) for each in names)
    own = sum(len(zlib.decompress(rows[0].content)) for rows in contents)
    if "://" in location:
        [(stored,)] = database.rows(select(func.pg_database_size(func.current_database())))
    else:
        stored = (Path(location) / "library.sqlite").stat().st_size
    [(count,)] = database.rows(select(func.count()).select_from(passages))
    print(f"{len(names):,} filings of {own / 1e9:.2f} GB, with {count:,} passages")
    print(f"On disk: {stored / 1e9:.2f} GB, {stored / own:.2f} times their own size")


def main(data: str, *locations: str) -> None:
    items = [json.loads(line) for line in (Path(data) / "us" / "everyday.jsonl").read_text("utf-8").splitlines()]
    with closing(Database(locations[1])) as database:
        sizes(database, locations[1])
        tickers = sorted({entry.profile.ticker for entry in database.entries()})
    with closing(Server(locations[0])) as small, closing(Server(locations[1])) as large:
        # The server of a small library loads its companies as it starts, which that of a large one cannot.
        questions("A question to a new server", items, (small, large))
        questions("With its companies loaded on both sides", items, (small, large))
        searches(large)
        # Enough companies to fill every cache.
        for ticker in tickers[:: max(len(tickers) // OTHER_COMPANIES, 1)]:
            large.ask(f"What was {ticker}'s net income?")
            large.ask(f"Why did {ticker}'s revenue change?")
        print(f"The server's peak memory: {large.peak_bytes() / 1e6:.0f} MB")
    one_off(items[0]["question"], locations)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""How long questions take over HTTP, from several clients at once, while filings are being added.

python benchmarks/load.py QUESTIONS.jsonl FILINGS ADDED [CLIENTS] [SECONDS]

FILINGS is the folder of the filings that the questions name in `docs`, and ADDED is one more file. A real
`tieout serve` answers each question twice for one client: cold, and then warm, which gives the floor and the answers
that must not change under load. Then every client asks without pause, while the file is added and removed repeatedly.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2

import tieout

SERVE = (sys.executable, "-c", "from tieout.cli import main; main()", "serve", "--port", "0", "--library")


def timed(client: httpx2.Client, line: dict) -> tuple[float, str | None]:
    """The seconds that a question took, and its answer, or None for an error."""
    started = time.perf_counter()
    try:
        text = client.post("/ask", json=line).raise_for_status().json()["text"]
    except httpx2.HTTPError as error:
        print(f"{line['question']}: {error}", file=sys.stderr)
        text = None
    return time.perf_counter() - started, text


def ask_until(end: float, client: httpx2.Client, known: list[tuple[dict, str]], seed: int) -> list[tuple[float, bool]]:
    chance, results = random.Random(seed), []
    while time.monotonic() < end:
        line, expected = chance.choice(known)
        seconds, text = timed(client, line)
        results.append((seconds, text is not None and text == expected))
    return results


def add_until(end: float, client: httpx2.Client, file: Path) -> int:
    times = 0
    while time.monotonic() < end:
        added = client.post("/documents", files={"file": (file.name, file.read_bytes())}).raise_for_status().json()
        if added["status"] != "added":
            raise SystemExit(f"{file} is one of the questions' own filings: choose another.")
        client.delete(f"/documents/{added['entry']['name']}").raise_for_status()
        times += 1
    return times


def p95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def measure(client: httpx2.Client, lines: list[dict], added: Path, clients: int, seconds: float) -> None:
    for state in ("cold", "warm"):
        alone, texts = zip(*(timed(client, line) for line in lines), strict=True)
        print(f"1 client, {state}: median {statistics.median(alone):.2f} s, p95 {p95(alone):.2f} s")
    known = list(zip(lines, texts, strict=True))
    end = time.monotonic() + seconds
    with ThreadPoolExecutor(clients + 1) as pool:
        adding = pool.submit(add_until, end, client, added)
        asking = [pool.submit(ask_until, end, client, known, seed) for seed in range(clients)]
    results = [result for each in asking for result in each.result()]
    times, faults = [took for took, _ in results], sum(not is_same for _, is_same in results)
    print(f"{clients} clients for {seconds:.0f} s, while {added.name} was added {adding.result()} times:")
    print(f"  {len(times)} questions, {faults} errors or changed answers")
    print(f"  median {statistics.median(times):.2f} s, p95 {p95(times):.2f} s, slowest {max(times):.2f} s")
    print(f"  the p95 is {p95(times) / p95(alone):.1f} times that of one warm client")


def main(questions: str, filings: str, added: str, clients: str = "8", seconds: str = "60") -> None:
    rows = [json.loads(row) for row in Path(questions).read_text("utf-8").splitlines() if row.strip()]
    lines = [
        {
            "question": row["question"],
            "history": [{"question": turn} for turn in row["history"]],
            "documents": row["docs"],
        }
        for row in rows
    ]
    names = {name for row in rows for name in row["docs"]}
    with tempfile.TemporaryDirectory() as folder:
        with tieout.Library(folder) as library:
            library.add(*(file for file in Path(filings).iterdir() if file.stem in names))
        with subprocess.Popen([*SERVE, folder], stderr=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://\S+", server.stderr.readline())[0]
                with httpx2.Client(base_url=url, timeout=300, trust_env=False) as client:
                    measure(client, lines, Path(added), int(clients), float(seconds))
            finally:
                server.terminate()
                print(server.stderr.read(), end="", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])

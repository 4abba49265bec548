"""Open questions on training companies that were kept aside, each with its answer and its query. All model-labelled."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Record, Target
from benchmarks.scorer import score, target
from training.corpus import ARCHIVES, archived


def questions() -> list[Record]:
    files = sorted(Path(__file__).parent.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def unpacked(bench: Bench) -> Path:
    """The questions as one set, with its folder of filings beside it."""
    asked, folder = questions(), bench.work / "yardstick"
    if not (folder / "filings").exists():
        (folder / "filings").mkdir(parents=True)
        names = {name for question in asked for name in question["docs"]}
        for original in (each for archive in ARCHIVES for each in archived(bench.data, archive) if each.name in names):
            (folder / "filings" / original.filename).write_bytes(original.content)
    # Each is asked of its own company's filings, since some of those have no cover to name it.
    lines = (f"{json.dumps(each | {'documents': each['docs']})}\n" for each in asked)
    (file := folder / "questions.jsonl").write_text("".join(lines), "utf-8")
    return file


def run(bench: Bench) -> Iterator[Target]:
    figures = score(bench, "ask", unpacked(bench), "--library", bench.work / "libraries" / "yardstick")
    yield target(f"The yardstick, {figures['n']:,.0f} questions", figures, "right wrong reached ece")

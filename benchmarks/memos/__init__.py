"""Open memos on training companies that were kept aside, with each claim marked true or false. All model-labelled."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Record
from tieout.store.memory import Memory
from training.resolver.examples import Ledgers


def by_company(ledgers: Ledgers) -> Iterator[tuple[list[Record], Memory]]:
    """The memos on each set of filings, with those filings."""
    written = defaultdict(list)
    for file in sorted(Path(__file__).parent.glob("*.jsonl")):
        for memo in map(json.loads, file.read_text("utf-8").splitlines()):
            written[tuple(memo["docs"])].append(memo)
    for names, memos in written.items():
        yield memos, Memory(map(ledgers.of, names))


def mark_at(memo: Record, start: int, end: int) -> Record | None:
    figures = (mark for mark in memo["marks"] if mark["kind"] == "figure")
    return next((mark for mark in figures if mark["start"] < end and start < mark["end"]), None)

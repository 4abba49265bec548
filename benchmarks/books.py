"""Joined statements against hidden XBRL tags, and what keeping books costs. Printing to PDF needs Chromium."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench, Table, Target, at_most
from benchmarks.first_release import FIRST_RELEASE, sources
from benchmarks.scorer import score, target
from benchmarks.timing import LONGER, growth
from tieout.books.books import Books
from tieout.core.ledger import Ledger
from tieout.store.derive import Original, ledger_of

FORMATS = {
    "HTML": ((), "cells>=99.5 joined>=97 as_printed>=98 stale<=0.2 rows_per_row<=1.15"),
    "printed to PDF": (("--pdf",), "cells>=98.5 joined>=95 as_printed stale rows_per_row"),
}
ADDED = "us/filings/*-10-k-*", "financebench/filings/*_10K.pdf"
EACH = 4  # files of each format
FEWEST = 4  # filings in a history: with fewer, most periods are printed once, which costs less


def run(bench: Bench) -> Iterator[Table | Target]:
    yield from _adding(bench)
    yield from _loading(bench)
    for name, (options, needs) in FORMATS.items():
        figures = score(bench, "statements", bench.filings("blind"), *options)
        yield target(f"Statements of `blind`, {name}", figures, needs)


def _adding(bench: Bench) -> Iterator[Table | Target]:
    """Whole processes, in turns. Each file goes into an empty library."""
    both = sources(bench)
    rows = []
    for pattern in ADDED:
        files = sorted(bench.data.glob(pattern))[:EACH]
        times = [[_seconds_to_add(file, source, bench.work) for source in both] for file in files]
        first, now = (sum(each) / len(files) for each in zip(*times, strict=True))
        rows.append((files[0].suffix[1:].upper(), f"{first:.2f}", f"{now:.2f}", f"{now / first:.2f}"))
    yield Table("adding", ("`tieout add` of a 10-K", f"CPU seconds at {FIRST_RELEASE}", "Now", "Ratio"), rows)
    yield at_most(f"Adding a filing: time over {FIRST_RELEASE}'s", 1.25, max(float(row[-1]) for row in rows), 2)


def _seconds_to_add(file: Path, source: Path, work: Path) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    with TemporaryDirectory(dir=work) as library:
        command = [sys.executable, "-c", "import tieout.cli; tieout.cli.main()", "add", file, "--library", library]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": str(source)}, check=True, capture_output=True)
    return spent() - before


def _loading(bench: Bench) -> Iterator[Target]:
    file = min(bench.filings("us").glob("*-10-k-*"))
    report = ledger_of(Original(file.stem, file.name, file.read_bytes()))
    history = [_years_before(report, years) for years in range(FEWEST * LONGER)]
    yield at_most("Loading books: time for ten times the filings", 12, _growth(history[:FEWEST], history))
    sheets = ([_sheet(rows)] for rows in (1000, 1000 * LONGER))
    yield at_most("Loading books: time for ten times the rows", 12, _growth(*sheets))


def _growth(short: list[Ledger], long: list[Ledger]) -> float:
    _load(long)  # the words of labels are cached, and `growth` would fill that cache for the short input alone
    return growth(_load, short, long)


def _load(ledgers: list[Ledger]) -> object:
    books = Books(ledgers)
    return books.lines, books.items


def _years_before(ledger: Ledger, years: int) -> Ledger:
    """The same report as an earlier year's, so every period that two of them share is recast."""
    back, name = timedelta(days=round(365.25 * years)), f"{ledger.name}-{years}"
    facts = (
        replace(
            fact,
            id=f"{fact.id}y{years}",
            document=name,
            source=f"{fact.source}y{years}",
            start=fact.start and fact.start - back,
            end=fact.end and fact.end - back,
        )
        for fact in ledger.facts
    )
    tables = tuple(replace(table, id=f"{table.id}y{years}") for table in ledger.tables)
    profile = replace(ledger.profile, period_end=ledger.profile.period_end - back)
    return replace(ledger, name=name, profile=profile, facts=tuple(facts), tables=tables)


def _sheet(rows: int) -> Ledger:
    """Rows whose labels are made of the same few words."""
    words = "alder birch cedar damson elder fir gorse hazel ivy juniper".split()
    labels = (" ".join(words[int(digit)] for digit in f"{row:04}") for row in range(rows))
    lines = (f"{label} costs,{1000 + 7 * row},{900 + 11 * row}" for row, label in enumerate(labels))
    return ledger_of(Original("sheet", "sheet.csv", "\n".join(["USD,FY2024,FY2023", *lines]).encode()))

"""Earnings sheets of the releases that are kept aside, against a model-labelled key."""

import json
import tarfile
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path

from benchmarks.bench import Bench, Record, Table, Target, at_least, at_most
from tieout import EarningsSheet, InputError, Library

KEY = Path(__file__).with_name("key.jsonl")
# The key's field, its title, and the line and basis of its headline.
FIGURES = (
    ("revenue", "Revenue", "revenue", ()),
    ("net_income", "Net income", "net_income", ()),
    ("eps", "Reported EPS", "eps_diluted", ()),
    ("adjusted_eps", "Adjusted EPS", "eps_diluted", ("adjusted",)),
)
GRADES = ("right", "wrong", "missing", "extra")


def run(bench: Bench) -> Iterator[Table | Target]:
    key = [json.loads(line) for line in KEY.read_text("utf-8").splitlines()]
    counts: Counter[tuple[str, str]] = Counter()
    with Library(bench.work / "libraries" / "earnings") as library:
        library.add(*_unpacked(bench, {record["release"] for record in key}))
        for record in key:
            try:
                sheet = library.earnings(record["release"])
            except InputError as error:
                print(error)
                sheet = None
            for title, grade, detail in graded(sheet, record):
                counts[title, grade] += 1
                if grade != "right":
                    print(record["release"], title, grade, detail)
    titles = [title for _, title, _, _ in FIGURES]
    rows = [
        (title, _in_key(counts, title), *(counts[title, each] for each in GRADES)) for title in (*titles, "Guidance")
    ]
    yield Table("earnings", ("", "In the key", "Right", "Wrong", "Missing", "Given, but not in the key"), rows)
    figures = sum(_in_key(counts, title) for title in titles)
    right, wrong = (100 * sum(counts[title, grade] for title in titles) / figures for grade in ("right", "wrong"))
    yield at_least("Earnings: revenue, net income and EPS right (tuned)", 95, right)
    yield at_most("Earnings: revenue, net income and EPS wrong (tuned)", 1, wrong)
    yield at_least(
        "Earnings: guidance found (tuned)", 85, 100 * counts["Guidance", "right"] / _in_key(counts, "Guidance")
    )


def graded(sheet: EarningsSheet | None, record: Record) -> Iterator[tuple[str, str, str]]:
    """The title, the grade and the particulars of each figure and range that either has."""
    given = {(row.line, row.basis): row.current.value for row in sheet.headlines} if sheet else {}
    is_dated = sheet is not None and sheet.end == date.fromisoformat(record["period_end"])
    for field, title, line, basis in FIGURES:
        value, accepted = given.get((line, basis)), list(map(Decimal, record[field] or ()))
        if value is not None or accepted:
            is_right = value in accepted and is_dated
            grade = "missing" if value is None else "right" if is_right else "wrong" if accepted else "extra"
            yield title, grade, f"{value} against {record[field]}"
    entries = [entry for entry in sheet.guidance if entry.move != "withdrawn"] if sheet else []
    for wanted in record["guidance"]:
        ends = Decimal(wanted["low"]), Decimal(wanted["high"])
        if found := next((entry for entry in entries if (entry.low, entry.high) == ends), None):
            entries.remove(found)
        yield "Guidance", "right" if found else "missing", f"{wanted['metric']} {ends[0]} to {ends[1]}"
    yield from (("Guidance", "extra", f"{entry.metric} {entry.text}") for entry in entries)


def _in_key(counts: Counter[tuple[str, str]], title: str) -> int:
    return sum(counts[title, grade] for grade in GRADES if grade != "extra")


def _unpacked(bench: Bench, names: set[str]) -> list[Path]:
    folder = bench.work / "releases"
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(bench.data / "train" / "releases.tar.xz") as archive:
        for member in archive:
            if Path(member.name).stem in names and (file := archive.extractfile(member)):
                (folder / Path(member.name).name).write_bytes(file.read())
    return sorted(folder.iterdir())

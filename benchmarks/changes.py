"""How many seeded edits `changes` finds, what it makes of a change of format, and its cost. It needs Chromium."""

import random
import re
import resource
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from benchmarks.bench import TIEOUT, Bench, Table, Target, at_least, at_most
from benchmarks.seeding import Seed, seeded, sentences_in
from tieout import Change, Citation, Library
from tieout.store.database import Database
from tieout.store.derive import Original
from training.corpus import archived, company_of, is_kept_aside

CHROMIUM = (
    "chromium --headless --no-sandbox --disable-gpu --no-first-run --no-pdf-header-footer"
    " --disable-background-networking --disable-component-update --disable-sync"
).split()
EDITED, TIMED_PAIRS = 6, 4


def run(bench: Bench) -> Iterator[Table | Target]:
    reports = [each for each in archived(bench.data, "tagged") if "-10-k-" in each.name]
    latest = {company_of(each.name): each for each in reports if is_kept_aside(each.name)}
    (folder := bench.work / "changes").mkdir(parents=True, exist_ok=True)
    yield from _accuracy([_saved(each, folder) for each in [*latest.values()][:EDITED]], folder)
    yield from _speed(reports)


def _saved(original: Original, folder: Path) -> Path:
    (file := folder / original.filename).write_bytes(original.content)
    return file


def _accuracy(filings: Sequence[Path], folder: Path) -> Iterator[Table | Target]:
    made, found, rows, falses, shares = Counter[str](), Counter[str](), [], [], []
    for filing, other in zip(filings, [*filings[1:], filings[0]], strict=True):
        content, seeds = seeded(filing.read_bytes(), sentences_in(other.read_bytes()), random.Random(filing.name))
        (edited := folder / f"{filing.stem}-edited.html").write_bytes(content)
        with Library(folder / "library") as library:
            [entry], [pdf] = library.list(filing), library.list(_printed(filing, folder))
            changes, printed = library.changes(filing, edited), library.changes(filing, pdf.name)
        with closing(Database(folder / "library")) as database:
            sentences = len(database.ledger(entry.name).sentences)
        hits = [seed.edit for seed in seeds if any(_shows(change, seed) for change in changes)]
        made.update(seed.edit for seed in seeds)
        found.update(hits)
        falses.append(sum(not any(_is_about(change, seed) for seed in seeds) for change in changes))
        shares.append(100 * len(printed) / sentences)
        rows.append((filing.stem, f"{len(hits)} of {len(seeds)}", falses[-1], f"{len(printed)} in {sentences:,}"))
    yield Table("changes", ("Filing", "Edits found", "False changes", "As PDF: changes, in sentences"), rows)
    yield Table("changes-by-edit", ("Edit", "Made", "Found"), [(edit, made[edit], found[edit]) for edit in made])
    yield at_least("Changes: seeded edits found", 98, 100 * found.total() / made.total())
    yield at_most("Changes: false changes, in the worst filing", 1, max(falses), 0)
    yield at_most("Changes: HTML against its PDF, per 100 sentences, in the worst filing", 1, max(shares), 2)


def _shows(change: Change, seed: Seed) -> bool:
    sides = ((change.old, seed.old), (change.new, seed.new))
    return change.kind == seed.kind and all(_says(cited, texts) for cited, texts in sides if texts)


def _is_about(change: Change, seed: Seed) -> bool:
    """An edit that is reported under another kind is missed, but the change is no false one."""
    return _says(change.old, seed.old) or _says(change.new, seed.new)


def _says(cited: Citation | None, texts: Sequence[str]) -> bool:
    printed = " ".join(cited.text.split()) if cited else ""
    return any(re.search(rf"(?<![\d,]){re.escape(' '.join(text.split()))}(?!,?\d)", printed) for text in texts)


def _printed(filing: Path, folder: Path) -> Path:
    if not (pdf := folder / f"{filing.stem}-printed.pdf").exists():
        options = f"--user-data-dir={folder / 'profile'}", f"--print-to-pdf={pdf}"
        subprocess.run([*CHROMIUM, *options, filing.as_uri()], check=True, capture_output=True)
    return pdf


def _speed(reports: Sequence[Original]) -> Iterator[Table | Target]:
    """Of the commands themselves, on real 10-Ks of consecutive years in HTML, which is the quickest format to add."""
    pairs = [pair for pair in pairwise(reports) if len({company_of(e.name) for e in pair}) == 1]
    rows, ratios = [], []
    for pair in pairs[:TIMED_PAIRS]:
        with tempfile.TemporaryDirectory() as scratch:
            files = [_saved(each, Path(scratch)) for each in pair]
            location = "--library", Path(scratch, "library")
            _cpu_seconds("list", *location)  # making the library is no part of adding
            adding = _cpu_seconds("add", *files, *location)
            comparing = _cpu_seconds("changes", *(each.name for each in pair), *location)
        ratios.append(comparing / adding)
        rows.append((" and ".join(each.name for each in pair), f"{adding:.1f}", f"{comparing:.1f}"))
    yield Table("changes-speed", ("Filings", "`add`, CPU seconds", "`changes`, CPU seconds"), rows)
    yield at_most("Changes: time to compare two 10-Ks over the time to add them, at worst", 1, max(ratios), 2)


def _cpu_seconds(*arguments: str | Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([TIEOUT, *arguments], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

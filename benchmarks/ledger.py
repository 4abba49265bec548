"""The cells that are read with a filing's XBRL tags hidden, against those tags. Printing to PDF needs Chromium."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Target
from benchmarks.scorer import score, target

FORMATS = {
    "HTML": ((), "value>=99.5 right>=95 misdated<=2 labelled>=98 typed>=93"),
    "printed to PDF": (("--pdf",), "value>=98.5 right>=92 misdated<=3 labelled>=95 typed"),
}


def run(bench: Bench) -> Iterator[Target]:
    for name, (options, needs) in FORMATS.items():
        yield target(f"Cells of `us`, {name}", score(bench, "ledger", bench.filings("us"), *options), needs)

"""A PDF's way to a ledger, beside pdfplumber and pdfium's own text and boxes."""

import io
import multiprocessing
import os
import random
from collections.abc import Iterator
from pathlib import Path

import pypdfium2

from benchmarks.bench import Bench, Table, Target, at_least, at_most
from benchmarks.timing import LONGER, cpu_seconds, growth, peak_megabytes
from tieout.ledger.build import build_ledger
from tieout.read.pdf import read_pdf

REPORTS, SHORT = 3, 30


def with_tieout(content: bytes) -> None:
    build_ledger(read_pdf(content), "report", "0" * 64)


def with_pdfplumber(content: bytes) -> None:
    import pdfplumber  # here, to keep it out of the process whose memory is measured

    with pdfplumber.open(io.BytesIO(content)) as pdf:
        for page in pdf.pages:
            page.extract_text()
            page.extract_tables()
            page.close()


def with_pdfium(content: bytes) -> None:
    for page in pypdfium2.PdfDocument(content):
        text = page.get_textpage()
        text.get_text_range()
        for number in range(text.count_rects()):
            text.get_rect(number)


def run(bench: Bench) -> Iterator[Table | Target]:
    warm_up, *paths = random.Random(0).sample(sorted(bench.filings("financebench").glob("*10K.pdf")), 1 + REPORTS)
    works = {"tieout": with_tieout, "pdfplumber, the peer": with_pdfplumber, "pdfium, the floor": with_pdfium}
    for work in works.values():
        work(_pages_of(warm_up))
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in paths)
    times = [[cpu_seconds(work, path.read_bytes()) for work in works.values()] for path in paths]
    ours, peer, _ = totals = [sum(each) for each in zip(*times, strict=True)]
    rows = [(name, f"{pages / own:.1f}", f"{ours / own:.2f}") for name, own in zip(works, totals, strict=True)]
    yield Table(
        "pdf speed", (f"{pages} pages of {REPORTS} 10-Ks", "Pages a CPU second", "tieout's time over its"), rows
    )
    yield at_least("Reading PDF: speed over pdfplumber's", 10, peer / ours)

    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        ratio, megabytes = fresh.apply(_growth_and_memory, (_pages_of(paths[0]), _pages_of(paths[0], LONGER)))
    yield at_most("Reading PDF: time for ten times the pages", 12, ratio)
    yield at_most(f"Reading PDF: peak MB for {SHORT * LONGER} pages", 600, megabytes, 0)


def _pages_of(path: Path, repeats: int = 1) -> bytes:
    """Some pages from all over a report, as a file of their own."""
    source, target, content = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new(), io.BytesIO()
    target.import_pages(source, [index * len(source) // SHORT for index in range(SHORT)] * repeats)
    target.save(content)
    return content.getvalue()


def _growth_and_memory(short: bytes, long: bytes) -> tuple[float, float]:
    return growth(with_tieout, short, long), peak_megabytes(os.getpid())

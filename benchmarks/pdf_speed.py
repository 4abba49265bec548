"""Time a PDF's way to a ledger beside pdfplumber's extraction of its text and tables, on one core.

    python benchmarks/pdf_speed.py WARM_UP.pdf REPORT.pdf... [--growth]

Both tools first read some pages of the warm-up file, which pays for imports and patterns, and then each whole report
once. With --growth, the first report is also cut or repeated to 30 and 300 pages, to show how time grows and how much
memory a long report needs. Times are CPU seconds.
"""

import argparse
import gc
import io
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pypdfium2

from tieout.ledger.build import build_ledger
from tieout.read.pdf import read_pdf

SHORT, LONG = 30, 300


def sample(path: Path, count: int, repeats: int = 1) -> bytes:
    source, target, content = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new(), io.BytesIO()
    target.import_pages(source, [index * len(source) // count for index in range(count)] * repeats)
    target.save(content)
    return content.getvalue()


def with_tieout(content: bytes) -> None:
    build_ledger(read_pdf(content), "report", "0" * 64)


def with_pdfplumber(content: bytes) -> None:
    import pdfplumber  # here, to keep it out of the process whose memory is measured

    with pdfplumber.open(io.BytesIO(content)) as pdf:
        for page in pdf.pages:
            page.extract_text()
            page.extract_tables()
            page.close()


def seconds(work: Callable[[bytes], object], content: bytes) -> float:
    gc.collect()  # neither pays for the other's litter
    start = time.process_time()
    work(content)
    return time.process_time() - start


def compare(warm_up: bytes, paths: list[Path]) -> None:
    works = (with_tieout, with_pdfplumber)
    for work in works:
        work(warm_up)
    print(f"{'pages a second':32}{'pages':>6}{'tieout':>8}{'pdfplumber':>12}{'ratio':>7}")
    rows = []
    for path in paths:
        rows.append([len(pypdfium2.PdfDocument(path)), *(seconds(work, path.read_bytes()) for work in works)])
        report(path.stem, *rows[-1])
    report("all", *map(sum, zip(*rows, strict=True)))


def report(name: str, pages: int, ours: float, theirs: float) -> None:
    print(f"{name[:30]:32}{pages:6}{pages / ours:8.1f}{pages / theirs:12.1f}{theirs / ours:7.1f}", flush=True)


def growth(short: bytes, long: bytes) -> tuple[float, float]:
    """The ratio of the two times, and the process's peak memory in megabytes."""
    with_tieout(short)
    # Equal work on both sides, in turns, so that a busy moment is as likely to fall on either.
    turns = [[seconds(with_tieout, content) for content in (*[short] * 5, long, *[short] * 5)] for _ in range(2)]
    long_time = sum(times.pop(5) for times in turns)
    ratio = long_time / (sum(map(sum, turns)) / 10)
    return ratio, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warm_up", type=Path)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--growth", action="store_true")
    options = parser.parse_args()
    if options.growth:
        reports = sample(options.paths[0], SHORT), sample(options.paths[0], SHORT, LONG // SHORT)
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            ratio, megabytes = fresh.apply(growth, reports)
        print(f"{LONG} pages take {ratio:.1f} times as long as {SHORT}, and {megabytes:.0f} MB at the peak\n")
    compare(sample(options.warm_up, SHORT), options.paths)


if __name__ == "__main__":
    main()

"""An HTML 10-K's way to a ledger, beside edgartools and a bare parse by lxml."""

import re
from collections.abc import Iterator

from edgar.documents import HTMLParser, ParserConfig
from lxml import html

from benchmarks.bench import Bench, Table, Target, at_most
from benchmarks.timing import LONGER, cpu_seconds, growth
from tieout.ledger.build import build_ledger
from tieout.read import read


def with_tieout(content: bytes) -> object:
    return build_ledger(read(content, "filing.html"), "filing", "0" * 64)


def with_edgartools(content: bytes) -> object:
    document = HTMLParser(ParserConfig(form="10-K")).parse(content.decode())
    return document.tables, document.sections


def run(bench: Bench) -> Iterator[Table | Target]:
    works = {"tieout": with_tieout, "edgartools, the peer": with_edgartools, "lxml, the floor": html.fromstring}
    for work in works.values():  # imports and patterns are paid for on a filing that is not timed
        work(min(bench.filings("us").glob("*-10-q-*")).read_bytes())
    reports = [path.read_bytes() for path in sorted(bench.filings("us").glob("*-10-k-*"))]
    times = [[cpu_seconds(work, report) for work in works.values()] for report in reports]
    ours, peer, _ = totals = [sum(each) for each in zip(*times, strict=True)]
    rows = [(name, f"{own / len(reports):.2f}", f"{ours / own:.2f}") for name, own in zip(works, totals, strict=True)]
    yield Table("html speed", (f"{len(reports)} 10-Ks", "CPU seconds each", "tieout's time over its"), rows)
    yield at_most("Reading HTML: time over edgartools'", 1, ours / peer, 2)
    ratio = growth(with_tieout, reports[0], _lengthened(reports[0]))
    yield at_most("Reading HTML: time for ten times the pages", 12, ratio)


def _lengthened(content: bytes) -> bytes:
    start, end = re.search(rb"<body[^>]*>", content, re.I).end(), content.lower().rindex(b"</body>")
    return content[:start] + content[start:end] * LONGER + content[end:]

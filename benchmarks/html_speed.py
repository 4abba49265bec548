"""Time reading HTML filings beside edgartools, and at ten times their length, in CPU seconds on one core.

    OMP_NUM_THREADS=1 python benchmarks/html_speed.py WARM_UP FILE... [--repeats N]

tieout reads the file and builds its whole ledger. edgartools parses the same bytes, and finds its tables and sections.
"""

import argparse
import gc
import re
import time
from pathlib import Path

from edgar.documents import HTMLParser, ParserConfig

from tieout.ledger.build import build_ledger
from tieout.read import read


def with_tieout(content):
    return build_ledger(read(content, "filing.html"), "filing", "0" * 64)


def with_edgartools(content):
    document = HTMLParser(ParserConfig(form="10-K")).parse(content.decode())
    return document.tables, document.sections


def seconds(parse, content, repeats):
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        parse(content)
        times.append(time.process_time() - start)
    return min(times)


def lengthened(content, times):
    start, end = re.search(rb"<body[^>]*>", content, re.I).end(), content.lower().rindex(b"</body>")
    return content[:start] + content[start:end] * times + content[end:]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("warm_up", type=Path, help="a filing that is not timed: it pays for imports and patterns")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--repeats", type=int, default=1, help="more than 1 lets both reuse their caches")
    options = parser.parse_args()
    with_tieout(options.warm_up.read_bytes())
    with_edgartools(options.warm_up.read_bytes())

    print(f"{'':<32}{'tieout':>8}{'edgartools':>12}{'ratio':>8}")
    totals = [0.0, 0.0]
    for path in options.files:
        ours, theirs = (seconds(parse, path.read_bytes(), options.repeats) for parse in (with_tieout, with_edgartools))
        totals = [totals[0] + ours, totals[1] + theirs]
        print(f"{path.stem[:31]:<32}{ours:>8.2f}{theirs:>12.2f}{ours / theirs:>8.2f}")
    print(f"{'all':<32}{totals[0]:>8.2f}{totals[1]:>12.2f}{totals[0] / totals[1]:>8.2f}")

    content = options.files[0].read_bytes()
    # Equal work on both sides, in turns: the best of some short runs would catch a quiet moment that no long run gets.
    once = tenfold = 0.0
    for _ in range(2):
        once += sum(seconds(with_tieout, content, 1) for _ in range(10)) / 10
        tenfold += seconds(with_tieout, lengthened(content, 10), 1)
    print(f"ten times the pages of {options.files[0].stem}: {tenfold / once:.1f} times the time")


if __name__ == "__main__":
    main()

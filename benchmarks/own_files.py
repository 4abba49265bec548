"""What ten times the rows of a CSV file cost `add`, `ask` and `check`, in CPU time and in memory."""

import gc
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, product
from pathlib import Path

import tieout
from benchmarks.bench import Bench, Table, Target, at_most
from benchmarks.timing import LONGER, growth

ROWS = 1_000
WORDS = "amber birch cedar delta ember fjord grove heath inlet jetty larch marsh north".split()


def add(file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, tieout.Library(folder) as library:
        assert library.add(file)[0].status == "added"


def ask(file: Path) -> None:
    with tieout.Library(file.parent) as library:  # a new one, which has nothing of the file in memory
        assert library.ask("What was revenue in 2024?", file.stem).value == 500_000_000


def check(file: Path) -> None:
    with tieout.Library(file.parent) as library:
        assert library.check("Revenue was $500 million in 2024. Cedar costs were $17.3 million.", file.stem).claims


def run(bench: Bench) -> Iterator[Table | Target]:
    with tempfile.TemporaryDirectory() as scratch:
        short, long = (_stored(Path(scratch, str(rows)), rows) for rows in (ROWS, ROWS * LONGER))
        times = {work: growth(_afresh(work, short), short, long) for work in (add, ask, check)}
        rows = [
            (f"`{work.__name__}`", f"{ratio:.1f}", f"{_peak(work, long) / _peak(work, short):.1f}")
            for work, ratio in times.items()
        ]
    yield Table("own files", (f"{ROWS * LONGER:,} rows over {ROWS:,}", "CPU time", "Peak memory"), rows)
    yield at_most("`ask` on a CSV file: time for ten times the rows", 12, times[ask])


def _stored(folder: Path, rows: int) -> Path:
    lines = ["Norrow Tools Inc.", "USD in thousands", "Line,FY2024,FY2023", "Revenue,500000,450000"]
    for number, words in enumerate(islice(product(WORDS, repeat=4), rows)):
        amounts = (1000 + number * prime % 90_000 for prime in (7919, 104_729))
        lines.append(f"{' '.join(words).capitalize()} costs,{','.join(map(str, amounts))}")
    with tieout.Library(folder) as library:
        (file := folder / "costs.csv").write_text("\n".join(lines))
        library.add(file)
    return file


def _afresh(work: Callable[[Path], None], file: Path) -> Callable[[Path], None]:
    """With empty caches of words and numbers, which would hold all of the short file and little of the long one."""
    work(file)
    caches = [each for each in gc.get_objects() if type(each) is type(lru_cache(len))]
    caches = [cache for cache in caches if (cache.cache_info().maxsize or 0) >= ROWS]

    def afresh(file: Path) -> None:
        for cache in caches:
            cache.cache_clear()
        work(file)

    return afresh


def _peak(work: Callable[[Path], None], file: Path) -> int:
    """The most that Python holds at once, beyond what it held before."""
    tracemalloc.start()
    work(file)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak

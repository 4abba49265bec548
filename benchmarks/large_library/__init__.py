"""Whether a large library slows anything: the same questions among 20 filings and among 2,000."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import fmean, median

from sqlalchemy import func, select

from benchmarks.ask_speed import seconds
from benchmarks.bench import TIEOUT, Bench, Record, Table, Target, at_most
from benchmarks.large_library.building import COPIES, FILINGS, build
from benchmarks.server import Server
from benchmarks.timing import peak_megabytes
from tieout.store.database import Database
from tieout.store.schema import originals, passages

ONE_OFF_RUNS, OTHER_COMPANIES = 5, 30
SEARCHES = (
    "tariffs",
    "revenue",
    "income taxes",
    "share buybacks",
    "product recalls",
    "goodwill impairment",
    "supplier finance program",
    "operating lease liabilities",
    "interest rate swaps",
    "foreign currency headwinds",
    "restructuring charges and layoffs",
    "hackers steal customer data",
    "export controls on advanced chips",
    "material weakness in internal control",
    "competition for skilled employees",
    "climate regulation could raise costs",
    "antitrust lawsuit",
    "pension plan discount rate",
    "customer concentration",
    "Which companies mention artificial intelligence?",
    "Which companies mention inflation?",
)
_SUMMARIES = (("median", median), ("mean", fmean))
Times = Sequence[Sequence[float]]  # milliseconds among the few filings, and among the many


def run(bench: Bench) -> Iterator[Table | Target]:
    lines, libraries = bench.lines("us/everyday"), [bench.work / "libraries" / name for name in ("small", "large")]
    costs = build(bench, *libraries)
    with closing(Database(libraries[1])) as database:
        own, stored = _own_size(database), (libraries[1] / "library.sqlite").stat().st_size
        [(count,)] = database.rows(select(func.count()).select_from(passages))
        tickers = sorted({entry.profile.ticker for entry in database.entries()})
    with closing(Server(libraries[0])) as small, closing(Server(libraries[1])) as large:
        # The server of a small library loads its companies as it starts, which that of a large one cannot.
        (new, _), (loaded, same) = (_asked(lines, (small, large)) for _ in range(2))
        first, *searches = (_searched(large, words) for words in ("dividends", *SEARCHES))
        _, surveyed = large.ask({"question": "Which companies mention tariffs?"})
        for ticker in tickers[:: len(tickers) // OTHER_COMPANIES]:  # enough to fill every cache
            large.ask({"question": f"What was {ticker}'s net income?"})
            large.ask({"question": f"Why did {ticker}'s revenue change?"})
        megabytes = peak_megabytes(large.process.pid)
    one_off = [
        [1000 * seconds(TIEOUT, "ask", lines[0]["question"], "--library", each) for each in libraries]
        for _ in range(ONE_OFF_RUNS)
    ]
    times = {"To a server that has loaded the company": loaded, "To a new server": new}
    times["A one-off `tieout ask`"] = list(zip(*one_off, strict=True))
    rows = [_compared(f"{name}: {title}", *map(of, sides)) for name, sides in times.items() for title, of in _SUMMARIES]
    yield Table("large library", ("Milliseconds", f"Among {FILINGS}", f"Among {FILINGS * COPIES:,}", "Ratio"), rows)
    costs |= {
        "Companies, passages, and GB of files": f"{len(tickers):,}, {count:,} and {own / 1e9:.2f}",
        "Questions with the same status, value and citations as among the few": f"{same} of {len(lines)}",
        "A search of everything: ms for the first, and the slowest after it": f"{first:.0f} and {max(searches):.0f}",
        "Which companies mention tariffs: ms": f"{surveyed:.0f}",
        "A one-off `tieout screen`: s": f"{seconds(TIEOUT, 'screen', 'gross margin', '--library', libraries[1]):.0f}",
    }
    among = f"Among {FILINGS * COPIES:,} filings"
    yield Table("costs of a large library", (among, ""), list(costs.items()))
    ratio = max(median(many) / median(few) for few, many in times.values())
    yield at_most(f"{among}: a question's median time over that among {FILINGS}, at worst", 1.5, ratio, 2)
    yield at_most(f"{among}: a search of everything, median ms", 50, median(searches), 0)
    yield at_most(f"{among}: the server's peak MB", 1500, megabytes, 0)
    yield at_most(f"{among}: disk over the files' own size", 3, stored / own, 2)


def _asked(lines: Sequence[Record], servers: Sequence[Server]) -> tuple[Times, int]:
    """With the number of questions that both servers answer alike. They take turns to go first."""
    times, same = ([], []), 0
    for number, line in enumerate(lines):
        replies = []
        for side in (number % 2, 1 - number % 2):
            reply, took = servers[side].ask(line)
            replies.append([reply[key] for key in ("status", "value", "citations")])
            times[side].append(took)
        same += replies[0] == replies[1]
    return times, same


def _searched(server: Server, words: str) -> float:
    hits, took = server.call("GET", "/search", params={"words": words})
    if not hits:
        raise SystemExit(f"Nothing was found for {words}.")
    return took


def _compared(name: str, few: float, many: float) -> list[str]:
    return [name, f"{few:,.0f}", f"{many:,.0f}", f"{many / few:.2f}"]


def _own_size(database: Database) -> int:
    """One file at a time, as all of them would not fit in memory."""
    contents = (select(originals.c.content).where(originals.c.digest == digest) for digest in database.names())
    return sum(len(zlib.decompress(database.rows(query)[0].content)) for query in contents)

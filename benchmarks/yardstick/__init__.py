"""Open questions on training companies that were kept aside, each with its answer and its query. All model-labelled."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench, Record, Table
from benchmarks.yardstick.stages import STAGES, outcomes
from tieout.core.ledger import Ledger
from tieout.store.memory import Memory
from training.corpus import company_of, query_of
from training.resolver.examples import Ledgers


def questions() -> list[Record]:
    files = sorted(Path(__file__).parent.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def by_company(ledgers: Ledgers) -> Iterator[tuple[list[Record], Memory]]:
    """Each company's questions, with its filings."""
    asked = defaultdict(list)
    for record in questions():
        asked[tuple(record["docs"])].append(record)
    for names, records in asked.items():
        yield records, Memory(_named(ledgers.of(name), records) for name in names)


def _named(ledger: Ledger, records: Sequence[Record]) -> Ledger:
    """A filing whose cover was cut off gets the name that its askers use, as its user would give it."""
    if ledger.profile.company and not ledger.name.endswith(("_10-k", "_10-q")):
        return ledger
    ticker, names = company_of(ledger.name).upper(), Counter(query_of(each).words("co") for each in records)
    name = max((each for each in names if names[each] > 1 and each.upper() != ticker), key=len)
    return replace(ledger, profile=replace(ledger.profile, company=name, ticker=ticker))


def run(bench: Bench) -> Iterator[Table]:
    passed = defaultdict(list)
    for records, corpus in by_company(Ledgers(bench.data, bench.work / "yardstick")):
        for stage, is_passed in outcomes(records, corpus):
            passed[stage].append(is_passed)
    counts = ((title, len(passed[stage]), sum(passed[stage])) for stage, title in STAGES.items())
    rows = [(title, f"{size:,}", f"{100 * right / size:.1f}") for title, size, right in counts]
    yield Table("stages", ("Stage", "Questions", "%"), rows)

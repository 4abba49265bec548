"""`tieout.check` on real filings that were cut into chunks, as a retriever hands them over."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import product

import pypdfium2

import tieout
from benchmarks.bench import Bench, Table
from tieout.core.ledger import Fact, Ledger
from tieout.store.database import Database

FILINGS = "FEDEX_2023_10K", "EBAY_2022_10K", "MCDONALDS_2022_10K", "INTEL_2020_10K", "AES_2021_10K"
LINES = "revenue", "operating_income", "net_income", "total_assets", "cash", "operating_cash_flow", "goodwill"
SIZES, OVERLAPS = (500, 1000, 1500), (0, 0.2)
STATEMENTS = "income", "balance_sheet", "cash_flow"


def run(bench: Bench) -> Iterator[Table]:
    with closing(Database(bench.library("desk"))) as database:
        ledgers = [database.ledger(name) for name in FILINGS]
    counts: Counter[tuple[str, str, str]] = Counter()
    for ledger in ledgers:
        with closing(pypdfium2.PdfDocument(bench.data / "desk" / "filings" / f"{ledger.name}.pdf")) as pdf:
            for fact, chunks, given in trials(ledger, pdf):
                for kind, claim in claims_of(fact, ledger):
                    counts[given, kind, outcome(tieout.check(claim, sources=chunks))] += 1
    outcomes = "supported", "unsupported", "accused"
    cases = sorted({key[:2] for key in counts})
    rows = [(*case, *(counts[*case, each] for each in outcomes)) for case in cases]
    yield Table("chunks", ("Given", "The figure is", *map(str.capitalize, outcomes)), rows)


def trials(ledger: Ledger, pdf: pypdfium2.PdfDocument) -> Iterator[tuple[Fact, list[str], str]]:
    """Each figure with the chunk that holds its row, or with its whole page, and two chunks of other pages."""
    chance = random.Random(ledger.name)
    tables = {table.id for table in ledger.tables if table.statement in STATEMENTS and not table.parent_only}
    latest = [f for f in ledger.facts if f.source in tables and f.end == ledger.profile.period_end and f.value > 0]
    facts = list({fact.line: fact for fact in reversed(latest) if fact.line in LINES}.values())
    for (size, overlap), fact in zip(product(SIZES, OVERLAPS), chance.sample(facts, len(facts)), strict=False):
        pages = [(fact.page or 1) - 1, *chance.sample(range(len(pdf)), 2)]
        own, *others = (cut(pdf[page].get_textpage().get_text_range(), size, overlap) for page in pages)
        strays = [chance.choice(chunks) for chunks in others if chunks]
        holding = [chunk for chunk in own if digits_of(fact) in chunk][-1:]
        whole = f"Its page, {'with' if overlap else 'with no'} overlap"
        for given, chunks in (("Its row's chunk", holding + strays), (whole, own + strays)):
            yield fact, chance.sample(chunks, len(chunks)), given


def cut(text: str, size: int, overlap: float) -> list[str]:
    """At the ends of lines, as common splitters do."""
    chunks, lines = [], list[str]()
    for line in text.splitlines():
        if lines and _length([*lines, line]) > size:
            chunks.append("\n".join(lines))
            while lines and _length(lines) > size * overlap:
                lines.pop(0)
        lines.append(line)
    return [*chunks, "\n".join(lines)] if lines else chunks


def _length(lines: Sequence[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def digits_of(fact: Fact) -> str:
    return re.sub(r"[^\d,.]", "", fact.text)


def claims_of(fact: Fact, ledger: Ledger) -> Iterator[tuple[str, str]]:
    assert fact.end and fact.line
    row = (each for each in ledger.facts if (each.source, each.line) == (fact.source, fact.line))
    earlier = [each.value for each in row if each.end and each.end.year == fact.end.year - 1 and each.value > 0]
    values = {"true": fact.value, "7% too high": fact.value * 107 / 100} | (
        {"last year's": earlier[0]} if earlier else {}
    )
    for kind, value in values.items():
        yield kind, f"In {fact.end.year}, {fact.line.replace('_', ' ')} was ${value / 10**6:,.0f} million."


def outcome(verdict: tieout.Verdict) -> str:
    return {"accurate": "supported", "unverified": "unsupported"}.get(verdict.label, "accused")

"""Leaves of labelled questions, each with the figures that are right for it."""

import json
import tempfile
import zlib
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path

import msgspec

from tieout.books.books import Books
from tieout.core.ledger import Fact, Ledger
from tieout.core.quantity import Quantity
from tieout.language.grammar import read_query
from tieout.language.query import Query
from tieout.language.text import TURN
from tieout.ledger.build import build_ledger
from tieout.program.execute import Result
from tieout.read import read
from tieout.resolve.leaves import MOVES, wanted_by
from tieout.resolve.measure import Wanted
from tieout.store.derive import Original, unpack
from training.corpus import ANSWERED, ARCHIVES, QUERIES, QUESTIONS, Record, archived, company_of, text_of, without_tags

RUN_TOGETHER = 10  # percent of leaves have their owner and basis among their own words, as a parse may leave them


@dataclass(frozen=True, slots=True)
class Leaf:
    wanted: Wanted
    when: str
    values: tuple[Decimal, ...]  # the sizes that are right; none where the filings lack it
    slack: Decimal = Decimal(0)
    fact: Fact | None = None  # that the writer chose
    is_as_printed: bool = False  # its values are digits, of any scale

    def is_met_by(self, result: Result) -> bool:
        if self.fact and self.fact.id in result.facts and len(result.facts) <= 1 + (self.fact.form in ("low", "high")):
            return True
        if not isinstance(found := result.value, Quantity) or (self.fact and found.unit != self.fact.unit):
            return False
        facts = list(result.facts.values())
        size = abs(facts[0].value if facts[0].form == "low" and self.is_as_printed else found.value)
        own = facts[0].last_digit / 2 if len(facts) == 1 else 0
        if self.is_as_printed:
            scaled = (each.scaleb(power) for each in self.values for power in (0, 3, 6, 9, -2))
            return any(abs(size - each) <= min(max(_half_digit(each), own), each / 200) for each in scaled)
        # A small round number is another figure as often as it is this one.
        is_telling = not self.fact or len(size.normalize().as_tuple().digits) > 1
        return is_telling and any(abs(size - each) <= min(max(self.slack, own), each / 50) for each in self.values)


def _half_digit(number: Decimal) -> Decimal:
    return Decimal("0.5").scaleb(int(number.as_tuple().exponent))


def leaves_of(record: Record, books: Books) -> Iterator[Leaf]:
    """Those whose figure the record gives: by its cells, by its digits, or as the answer to the question."""
    text = text_of(record)
    query = read_query(record["query"], text)
    if query.wants_words or query.words("shift") or any(node.name == "each" for node in query.walk()):
        return
    top, leaves = query.operands[0], query.leaves

    def leaf(node: Query, values: Sequence[Decimal], slack: Decimal = Decimal(0), fact: Fact | None = None) -> Leaf:
        wanted = wanted_by(node, text.rpartition(TURN)[2], MOVES.get(top.name) if node in top.operands else None)
        if zlib.crc32(text.encode()) % 100 < RUN_TOGETHER:
            wanted = replace(wanted, what=" ".join((*wanted.bases, *wanted.owners, wanted.what)), owners=(), bases=())
        return Leaf(wanted, node.words("at") or query.words("at"), tuple(map(abs, values)), slack, fact)

    if record.get("cells") and len(record["cells"]) == len(leaves):
        prefix = next(iter(books.facts)).partition("_")[0]
        for node, cell in zip(leaves, record["cells"], strict=True):
            if fact := books.facts.get(f"{prefix}_{cell}"):
                yield leaf(node, [fact.value], fact.last_digit / 2, fact)
    elif record.get("printed"):
        for node, digits in zip(leaves, record["printed"], strict=True):
            yield replace(leaf(node, list(map(Decimal, digits))), is_as_printed=True)
    elif [] in (record.get("cells"), record.get("printed")) or record.get("kind") == "abstain":
        yield from [leaf(leaves[0], [])] * (len(leaves) == 1 and (top.name == "x" or "kind" not in record))
    elif top.name == "x" and record.get("kind") == "number":
        values = [Decimal(each) for each in (record["value"], *record.get("also", ()))]
        # A rate may be given as a percentage or as a ratio.
        values += [value * scale for value in values for scale in _RESCALED.get(record.get("unit"), ())]
        yield leaf(top, values, Decimal(record["tolerance"]))


_RESCALED = {"ratio": [Decimal(100)], "percent": [Decimal("0.01")]}


class Ledgers:
    """Training filings, each read once and kept in a folder."""

    def __init__(self, data: Path, cache: Path) -> None:
        self.data, self._cache = data, cache
        cache.mkdir(exist_ok=True)

    def of(self, name: str, *, hide_tags: bool = False, file: Path | None = None) -> Ledger:
        """From its `file`, or else from the archives."""
        if not (kept := self._cache / name).exists():
            original = Original(name, file.name, file.read_bytes()) if file else self._archived[name]
            document = read(original.content, original.filename)
            ledger = build_ledger(without_tags(document) if hide_tags else document, name, original.digest)
            kept.write_bytes(zlib.compress(msgspec.msgpack.encode(ledger), 1))
        return unpack(kept.read_bytes())

    @cached_property
    def _archived(self) -> dict[str, Original]:
        return {each.name: each for archive in ARCHIVES for each in archived(self.data, archive)}


@contextmanager
def ledgers_given(parser: ArgumentParser) -> Iterator[tuple[Ledgers, Namespace]]:
    """Those of a script's command line, with its other options."""
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keep ledgers here between runs; empty it when a reader changes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        yield Ledgers(options.data, options.cache or Path(scratch)), options


def companies(ledgers: Ledgers) -> Iterator[tuple[list[Ledger], list[Record]]]:
    """Each training company's ledgers, with the questions on them. Half of the tagged filings are read without tags."""
    asked = defaultdict(list)
    for record in _records(sorted([*QUERIES.glob("on-*.jsonl"), *ANSWERED.glob("*.jsonl")])):
        asked[tuple(record.get("docs") or [record["document"]])].append(record)
    for names, records in asked.items():
        yield [ledgers.of(name, hide_tags=zlib.crc32(name.encode()) % 2 == 0) for name in names], records
    queries = {record["id"]: record for record in _records([ledgers.data / "train" / "queries.jsonl"])}
    filings = [file for part in ("us", "other") for file in sorted((ledgers.data / part / "filings").iterdir())]
    for file in sorted(QUESTIONS.glob("*.jsonl")):
        records = [record | queries[record["id"]] for record in _records([file]) if record["id"] in queries]
        cited = {each["doc"] for record in records for each in record.get("evidence", ())}
        own = {
            each.stem: ledgers.of(each.stem, file=each)
            for each in filings
            if each.stem in cited and (company_of(each.stem) == file.stem or len(cited) == 1)
        }
        if own:
            yield [*own.values()], [r for r in records if own.keys() >= {each["doc"] for each in r.get("evidence", ())}]


def _records(files: Sequence[Path]) -> Iterator[Record]:
    return (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines())

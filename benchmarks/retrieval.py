"""How often a question's gold evidence is among the top 20 results of a search, with each graph model.

python -m benchmarks.retrieval DATA_FOLDER [LIBRARY]

The whole question is the search. It covers the documents that the question lists, or else the company that it names.
With LIBRARY, the filings are kept there and read only once.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from tieout.core.hit import Hit
from tieout.core.ledger import Ledger
from tieout.models.encoder import DEFAULT_ENCODER
from tieout.plan.scope import scoped
from tieout.search import search
from tieout.search.index import index_of
from tieout.store.adding import add_files
from tieout.store.database import Database
from training.asked import entries_of
from training.corpus import Record
from training.evidence import prints

SETS = ("us/analyst", "us/everyday", "other/questions", "financebench/questions")
TOP = 20
VARIANTS = {"pooling": ("pooling", ""), "ttgnn": ("ttgnn", ""), "ttgnn, encoder": ("ttgnn", DEFAULT_ENCODER)}


def is_found(evidence: Record, hits: Sequence[Hit]) -> bool:
    """By its words where the gold has them, as a figure is often printed twice; otherwise by its page."""
    if "text" in evidence:
        return any(prints(hit.text, evidence["text"]) for hit in hits)
    return any((hit.document, hit.page) == (evidence["doc"], evidence["page"]) for hit in hits)


def measure(questions: Sequence[Record], ledgers: Mapping[str, Ledger]) -> str:
    some = every = first = seconds = 0
    for question in questions:
        listed = entries_of(ledgers[name] for name in question.get("documents") or ledgers)
        words, entries = scoped(" ".join([*question.get("history", []), question["question"]]), listed)
        scope = [ledgers[entry.name] for entry in entries]
        for ledger in scope:
            index_of(ledger).levels  # noqa: B018 (built here, so that only the search is timed)
        started = time.process_time()
        hits = search(scope, words, TOP)
        seconds += time.process_time() - started
        found = [is_found(evidence, hits) for evidence in question["evidence"]]
        some, every = some + any(found), every + all(found)
        first += any(is_found(evidence, hits[:3]) for evidence in question["evidence"])
    count = len(questions)
    return f"{count:9} {some / count:8.1%} {every / count:8.1%} {first / count:8.1%} {1000 * seconds / count:8.0f}"


def ledgers_of(folder: Path, library: str) -> dict[str, Ledger]:
    database = Database(library)
    names = [added.entry.name for added in add_files(database, sorted(folder.iterdir())) if added.entry]
    return {name: database.ledger(name) for name in names}


def main(data: Path, library: str) -> None:
    print(f"{'set':24} {'model':15} questions     some      all    top 3       ms")
    for name in SETS:
        lines = (data / f"{name}.jsonl").read_text("utf-8").splitlines()
        questions = [question for question in map(json.loads, lines) if question.get("evidence")]
        ledgers = ledgers_of((data / name).parent / "filings", library)
        for label, settings in VARIANTS.items():
            os.environ.update(zip(("TIEOUT_GRAPH_MODEL", "TIEOUT_ENCODER"), settings, strict=True))
            print(f"{name:24} {label:15} {measure(questions, ledgers)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else scratch)

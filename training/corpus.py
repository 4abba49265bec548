"""The documents and questions that training may use."""

import gzip
import hashlib
import json
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tieout.core.document import Block, Document
from tieout.core.ledger import Ledger
from tieout.language.grammar import read_query
from tieout.language.query import Query
from tieout.language.text import TURN
from tieout.store.adding import add_files
from tieout.store.database import Database
from tieout.store.derive import Original, ledger_of

Record = dict[str, Any]

ARCHIVES = "tagged", "small", "reports", "releases"  # of the training filings
QUESTIONS, QUERIES, ANSWERED = (Path(__file__).parent / name for name in ("questions", "queries", "answered"))
# Kept out of all training, so that they stand for companies that the models have never seen.
LEFT_OUT = ("nvda", "pg", "tsla", "unh", "v", "wmt")
RELEASES_KEPT_ASIDE = 16  # the last by name, for measuring


def company_of(name: str) -> str:
    """The ticker or short name that the name of a training file begins with."""
    return name.split("-")[0]


def text_of(record: Record) -> str:
    """The turns of a labelled question, as its query copies from them."""
    return record.get("text") or TURN.join([*record["history"], record["question"]])


def query_of(record: Record) -> Query:
    return read_query(record["query"], text_of(record))


def is_kept_aside(name: str) -> bool:
    """Whether a file, or a company, is of the fifth of the companies that is measured on and never trained on.

    The company's name alone decides, so the answer is the same in every archive and for every model.
    """
    return int(hashlib.sha256(company_of(name).encode()).hexdigest(), 16) % 5 == 0


def archived(data: Path, archive: str) -> list[Original]:
    """The files of "tagged", "small", "reports" or "releases" that training may read, by name.

    Those of the companies that are kept aside are among them.
    """
    with tarfile.open(data / "train" / f"{archive}.tar.xz") as tar:
        contents = {Path(member.name): file.read() for member in tar if (file := tar.extractfile(member))}
    paths = sorted(contents)[:-RELEASES_KEPT_ASIDE] if archive == "releases" else sorted(contents)
    return [Original(path.stem, path.name, contents[path]) for path in paths if company_of(path.stem) not in LEFT_OUT]


def without_tags(document: Document) -> Document:
    """The document as it would be read with no inline XBRL. Its facts keep their ids."""

    def bare(block: Block) -> Block:
        rows = tuple(tuple(replace(cell, tags=()) if cell.tags else cell for cell in row) for row in block.rows)
        return replace(block, rows=rows, tags=())

    return replace(document, cover={}, blocks=tuple(map(bare, document.blocks)))


def filings(data: Path, library: Path | None = None) -> list[Ledger]:
    """The ledgers of the whole filings. With `library`, they are kept there and read only once."""
    files = [file for part in ("us", "other") for file in sorted((data / part / "filings").iterdir())]
    allowed = [file for file in files if company_of(file.stem) not in LEFT_OUT]
    with tempfile.TemporaryDirectory() as scratch:
        database = Database(library or scratch)
        outcomes = add_files(database, allowed)
        if errors := [outcome.error for outcome in outcomes if outcome.error]:
            raise SystemExit("\n".join(errors))
        return [database.ledger(outcome.entry.name) for outcome in outcomes if outcome.entry]


def pages(data: Path, source: str) -> Iterator[tuple[Ledger, Record]]:
    """Each training page of "finqa" or "tatqa", with its questions."""
    with gzip.open(data / "train" / f"{source}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for page in map(json.loads, lines):
            yield ledger_of(Original(page["name"], f"{page['name']}.html", page["html"].encode())), page


def written_questions() -> dict[str, list[Record]]:
    """The model-labelled questions, by the company that they ask about."""
    files = sorted(QUESTIONS.glob("*.jsonl"))
    return {file.stem: [json.loads(line) for line in file.read_text("utf-8").splitlines()] for file in files}

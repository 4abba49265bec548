"""The documents and questions that training may use."""

import gzip
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tieout.core.ledger import Ledger
from tieout.store.adding import add_files
from tieout.store.database import Database
from tieout.store.derive import Original, ledger_of

Record = dict[str, Any]

QUESTIONS = Path(__file__).parent / "questions"
# Kept out of all training, so that they stand for companies that the models have never seen.
LEFT_OUT = ("nvda", "pg", "tsla", "unh", "v", "wmt")


def filings(data: Path, library: Path | None = None) -> list[Ledger]:
    """The ledgers of the whole filings. With `library`, they are kept there and read only once."""
    files = [file for part in ("us", "other") for file in sorted((data / part / "filings").iterdir())]
    allowed = [file for file in files if file.stem.split("-")[0] not in LEFT_OUT]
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

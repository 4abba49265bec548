"""Save a small library as this release writes it, for later releases to open in tests/store/test_formats.py.

python scripts/make_format_library.py

Run it before a release in which the schema or `derive.VERSION` has changed. The earlier files are never made again.
"""

import gzip
import tempfile
from pathlib import Path

import tieout
from tieout.store.connection import Connections
from tieout.store.conversations import Conversations
from tieout.store.derive import VERSION
from tieout.store.schema import REVISION

FORMATS = Path(__file__).parents[1] / "tests" / "store" / "formats"
QUESTION = "What was Ferrowick's spare cash in 2024?"


def main() -> None:
    target = FORMATS / f"schema-{REVISION}-reader-{VERSION}.sqlite.gz"
    if target.exists():
        raise SystemExit(f"{target.name} is already there, and stands for libraries that users have.")
    with tempfile.TemporaryDirectory() as scratch:
        folder, copy = Path(scratch), Path(scratch) / "renamed.html"
        copy.write_bytes((FORMATS / "ferrowick-10-k.html").read_bytes())
        with tieout.Library(folder) as library:
            library.add(FORMATS / "ferrowick-10-k.html", copy)
            library.define("spare cash", "operating_cash_flow - capex")
            library.search("Which companies mention tariffs?")  # which fills the index
            answer = library.ask(QUESTION)
        record = {"question": QUESTION, "answer": {"text": answer.text}}
        Conversations(Connections(folder)).start(QUESTION, record)
        target.write_bytes(gzip.compress((folder / "library.sqlite").read_bytes(), mtime=0))
    print(f"Wrote {target.name}. {answer.text}")


if __name__ == "__main__":
    main()

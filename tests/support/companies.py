"""Many small fictional companies, and a check that a library's documents are whole."""

import re
import sys
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from tieout.store import schema
from tieout.store.database import Database
from tieout.store.derive import VERSION, ledger_of
from tieout.store.passages import CODE_BYTES

COMMAND = sys.executable, "-c", "import tieout.cli; tieout.cli.main()"
REPORT = Path(__file__).parents[1] / "store" / "formats" / "ferrowick-10-k.html"
RISK = "New tariffs on imported steel could raise our costs."


def report(folder, company, *, profit=3000, risk=RISK, ticker=None, name=None, years_ago=0):
    """A 10-K with sales of $8,000 thousand in 2024."""
    text = REPORT.read_text("utf-8").replace("Ferrowick Tools, Inc.", company).replace(RISK, risk)
    text = text.replace("5,000", f"{8000 - profit:,}").replace("3,000", f"{profit:,}", 1)
    text = re.sub(r"\b20\d\d\b", lambda year: str(int(year[0]) - years_ago), text)
    if ticker:
        text = text.replace("<h2>", f"<p>Our common stock trades on the NYSE under the symbol “{ticker}”.</p><h2>", 1)
    folder.mkdir(exist_ok=True)
    path = folder / f"{name or company.split()[0].lower()}.html"
    path.write_text(f'<meta charset="utf-8">{text}', "utf-8")
    return path


def reports(folder, count, *, paragraphs=1, first=0):
    def risks(number):
        return "</p><p>".join(
            f"Plant {n} of unit {number} may flood in {n * 7919 % 997} days." for n in range(paragraphs)
        )

    return [report(folder, f"Unit{n} Tools, Inc.", risk=risks(n)) for n in range(first, first + count)]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)


def whole_documents(location, files, read=ledger_of):
    """Their names, once every table has been found to hold all of each document and nothing of any other."""
    contents = {file.stem: file.read_bytes() for file in files}
    with closing(Database(location)) as database:
        entries = database.entries()
        for entry in entries:
            original = database.original(entry.name)
            assert original.content == contents[entry.name]
            assert database.ledger(entry.name) == read(original)
        for table in (schema.originals, schema.ledgers, schema.indexes, schema.company_keys):
            assert {row.digest for row in database.rows(select(table.c.digest))} == {e.digest for e in entries}
        codes = database.rows(select(schema.indexes.c.codes).where(schema.indexes.c.version == VERSION))
        [(passages,)] = database.rows(select(func.count()).select_from(schema.passages))
        assert passages * CODE_BYTES == sum(len(row.codes) for row in codes)
        with database.connections.transaction(write=True) as connection:
            if connection.dialect.name == "sqlite":
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
                connection.exec_driver_sql(
                    "INSERT INTO passage_terms (passage_terms, rank) VALUES ('integrity-check', 1)"
                )
    return {entry.name for entry in entries}

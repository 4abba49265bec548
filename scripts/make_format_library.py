"""Save a small library as this code writes it, for tests/store/test_formats.py.

python -m scripts.make_format_library

It holds a fictional file for each reader, a correction, a definition and a conversation.
"""

import gzip
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import openpyxl

import tieout
from tests.conftest import DEMO
from tests.support import narrative
from tests.support.companies import REPORT
from tests.support.filings import filing
from tests.support.formats import CURRENT, QUESTION
from tests.support.serving import serving

ROWS = [
    ("In thousands of euros", "2024", "2023"),
    ("Revenue", "640", "575"),
    ("Staff costs", "(410)", "(390)"),
    ("Operating profit", "230", "185"),
]
SUBMISSION = """<SEC-DOCUMENT>
<SEC-HEADER>
COMPANY CONFORMED NAME:\t\tQUILLMERE PAPER CO
CONFORMED PERIOD OF REPORT:\t20240630
</SEC-HEADER>
<DOCUMENT>
<TYPE>10-K
<TEXT>
<html><body><ix:header><ix:resources>
<xbrli:context id="c"><xbrli:period><xbrli:instant>2024-06-30</xbrli:instant></xbrli:period></xbrli:context>
<xbrli:unit id="u"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
</ix:resources></ix:header>
<p><b>Balance Sheets</b></p>
<table><tr><td></td><td>June 30, 2024</td></tr><tr><td>Inventories</td><td>
<ix:nonFraction name="us-gaap:InventoryNet" contextRef="c" unitRef="u" scale="3">312</ix:nonFraction>
</td></tr></table></body></html>
</TEXT>
</DOCUMENT>
</SEC-DOCUMENT>"""
FILED = {"accn": "0000000001-20-000001", "filed": "2020-02-21", "form": "10-K"}
REVENUE = {"start": "2019-01-01", "end": "2019-12-31", "val": 4_100_000, **FILED}
FACTS = {"cik": 1, "entityName": "SELDRAY MILLS INC", "facts": {"us-gaap": {"Revenues": {"units": {"USD": [REVENUE]}}}}}


def write_samples(folder: Path) -> list[Path]:
    shutil.copytree(DEMO, folder)
    shutil.copy(REPORT, folder)
    shutil.copy(REPORT, folder / "renamed.html")
    (folder / "narrative.html").write_bytes(filing(narrative.COMPANY, narrative.ANNUAL))
    (folder / "submission.txt").write_text(SUBMISSION)
    (folder / "facts.json").write_text(json.dumps(FACTS))
    (folder / "columns.txt").write_text("".join("{:30}{:>10}{:>10}\n".format(*row) for row in ROWS))
    (folder / "commas.csv").write_text("\n".join(map(",".join, ROWS)))
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(folder / "workbook.xlsx")
    cells = ("".join(f"<w:tc><w:p><w:r><w:t>{cell}</w:t></w:r></w:p></w:tc>" for cell in row) for row in ROWS)
    table = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    with zipfile.ZipFile(folder / "word.docx", "w") as archive:
        body = f'<w:document xmlns:w="urn:w"><w:body><w:tbl>{table}</w:tbl></w:body></w:document>'
        archive.writestr("word/document.xml", body)
    return sorted(folder.iterdir())


def main() -> None:
    if CURRENT.exists():
        raise SystemExit(f"{CURRENT.name} is already there. Delete it first only if no release has had that format.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with tieout.Library(folder) as library:
            if errors := [added.error for added in library.add(*write_samples(folder / "samples")) if added.error]:
                raise SystemExit("\n".join(errors))
            library.set("commas", company="Tessmer Studio AB", period_end="2024-12-31", aliases=["TSAB"])
            library.define("spare cash", "operating_cash_flow - capex")
            library.rebuild()  # which fills the index
        with serving(folder) as server:
            server.post("/app/conversations", json={"question": QUESTION}).raise_for_status()
        CURRENT.write_bytes(gzip.compress((folder / "library.sqlite").read_bytes(), mtime=0))
    print(f"Wrote {CURRENT}.")


if __name__ == "__main__":
    main()

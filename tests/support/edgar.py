"""EDGAR on loopback, with one fictional company: the demo's."""

from contextlib import contextmanager
from importlib.resources import files

from tests.support.loopback import Loopback

CIK = 9_000_001
IDENTITY = "Test Runner runner@example.com"
ANNUAL_REPORT = (files("tieout.cli") / "demo_filings/tarnwick-10-k-2024.html").read_bytes()
LISTED = [
    (CIK, "TRNW", "TARNWICK PUMPS INC /DE/"),
    (CIK, "TRNW-B", "TARNWICK PUMPS INC /DE/"),
    (9_000_002, "QLBY", "Quillaby Foods Corp"),
    (9_000_003, "ORVM", "Orvane Mining Ltd"),
    (9_000_004, "ORVS", "Orvane Shipping Ltd"),
    (9_000_006, "QFOR", "Q4 Holdings, Inc."),
    (9_000_007, "CSTW", "Costwell Group Inc"),
    (9_000_005, "CASH", "Brindlemoor Bancorp"),
    (9_000_008, "RATE", "Ratewell Holdings"),
    (9_000_009, "SVNX", "7X CO"),
    (9_000_010, "NET", "Netherby Inc"),
    (9_000_011, "SPRD", "Spread Inc"),
    (9_000_012, "SPLD", "Splendid Coffee Roasters Inc"),
]
INDEX, FACTS = f"/submissions/CIK{CIK:010}.json", f"/api/xbrl/companyfacts/CIK{CIK:010}.json"


class FakeEdgar(Loopback):
    def __init__(self):
        super().__init__()
        self._pages = {"": []}
        self.routes[INDEX] = lambda _: {"cik": str(CIK), "filings": self._index()}
        self.routes["/files/company_tickers.json"] = {
            str(n): {"cik_str": cik, "ticker": ticker, "title": title} for n, (cik, ticker, title) in enumerate(LISTED)
        }

    def file(self, form, filed, period, main, exhibits=(), items="", page=""):
        """Publish a filing, and give the path of its main document. `page` names an older page of the index."""
        accession = f"0009999999-{filed[2:4]}-{sum(map(len, self._pages.values())):06}"  # a filing agent's prefix
        row = {"accessionNumber": accession, "form": form, "filingDate": filed, "reportDate": period}
        self._pages.setdefault(page, []).append(row | {"items": items, "primaryDocument": "main.htm", "isXBRL": 1})
        header = (
            f"<SEC-DOCUMENT>{accession}.txt\n<SEC-HEADER>\nACCESSION NUMBER:\t\t{accession}\n"
            f"CONFORMED SUBMISSION TYPE:\t{form}\nCONFORMED PERIOD OF REPORT:\t{period.replace('-', '')}\n"
            f"FILED AS OF DATE:\t\t{filed.replace('-', '')}\n"
            "COMPANY CONFORMED NAME:\t\t\tTARNWICK PUMPS INC\n</SEC-HEADER>\n"
        )
        parts = (
            b"<DOCUMENT>\n<TYPE>%s\n<SEQUENCE>%d\n<FILENAME>d%d.htm\n<TEXT>\n%s\n</TEXT>\n</DOCUMENT>\n"
            % (kind.encode(), n, n, body)
            for n, (kind, body) in enumerate([(form, main), *exhibits], 1)
        )
        folder = f"/Archives/edgar/data/{CIK}/{accession.replace('-', '')}"
        self.routes[f"{folder}/{accession}.txt"] = b"".join([header.encode(), *parts, b"</SEC-DOCUMENT>\n"])
        self.routes[f"{folder}/main.htm"] = main
        if page:
            self.routes[f"/submissions/{page}"] = self._columns(page)
        return f"{folder}/main.htm"

    def _index(self):
        older = [{"name": name, "filingTo": rows[0]["filingDate"]} for name, rows in self._pages.items() if name]
        return {"recent": self._columns(""), "files": older}

    def _columns(self, page):
        rows = sorted(self._pages[page], key=lambda row: row["filingDate"], reverse=True)
        return {name: [row[name] for row in rows] for name in rows[0]}


@contextmanager
def serving_edgar(monkeypatch):
    """With the demo's 10-K on file, and the settings that lead to it."""
    with FakeEdgar().running() as edgar:
        edgar.annual_report = edgar.file("10-K", "2025-02-21", "2024-12-31", ANNUAL_REPORT)
        monkeypatch.setenv("TIEOUT_EDGAR_URL", edgar.url)
        monkeypatch.setenv("TIEOUT_EDGAR_IDENTITY", IDENTITY)
        yield edgar

"""A fictional annual report with notes, tables of debt, and tables that only look like them."""

from tests.support.filings import filing

NAME = "quillmere-2024"
BODY = """
    PART I
    ITEM 1A. RISK FACTORS
    Our boats may sink.
    ITEM 3. LEGAL PROCEEDINGS
    A ferry operator has sued us over a late hull.
    PART II
    ITEM 7. MANAGEMENT'S DISCUSSION AND ANALYSIS
    Sales rose.
    <h3>Debt</h3>
    We borrowed to build a dry dock.
    ITEM 8. FINANCIAL STATEMENTS
    CONSOLIDATED STATEMENTS OF FINANCIAL POSITION
    (in millions)
    December 31, | 2024 | 2023
    Cash and cash equivalents | $90 | $70
    Total assets | 2,000 | 1,900
    Accounts payable | 200 | 190
    Long-term debt | 1,000 | 950
    Total liabilities | 1,200 | 1,140
    Total stockholders' equity | 800 | 760
    Total liabilities and stockholders' equity | $2,000 | $1,900
    NOTES TO CONSOLIDATED FINANCIAL STATEMENTS
    NOTE 1. INVESTMENTS
    Our debt securities mature as follows (in millions):
    Year | Fair value
    2025 | $600
    2026 | 300
    Thereafter | 100
    Total | $1,000
    NOTE 2. JOINT VENTURE
    The joint venture's debt falls due as follows (in millions):
    Year | Principal
    2025 | $40
    2026 | 50
    Thereafter | 160
    Total | $250
    NOTE 3. INVENTORIES
    They are counted every quarter.
    Inventories consisted of the following (in millions):
    December 31, | 2024 | 2023
    Hulls (1) | $1,120.5 | $98.0
    =HYPERLINK("x") <b> | (4.5) | —
    Share on consignment | 12.5% | 11.0%
    (1) Hulls are carried at cost.
    Nothing is pledged.
    NOTE 13. BORROWINGS
    Our senior notes consisted of the following (in millions):
    Instrument | Coupon | Maturity | December 31, 2024
    Senior notes, series A | 4.25% | 2026 | $400
    Senior notes, series B | 5.10% | 2031 | 200
    Total | | | $600
    Principal payments on the senior notes are due as follows (in millions):
    Year | Principal
    2025 | $—
    2026 | 400
    Thereafter | 200
    Total | $600
    Principal payments on our term loans are due as follows (in millions):
    Year | Principal
    2025 | $55
    2026 | 65
    Thereafter | 290
    Total | $410
"""


def report(body: str = BODY, **cover) -> bytes:
    return filing("Quillmere Boats, Inc.", body, **cover).replace(b"<p>&lt;h3&gt;Debt&lt;/h3&gt;</p>", b"<h3>Debt</h3>")


def add_report(library, folder, name=NAME, body=BODY, **cover) -> None:
    (path := folder / f"{name}.html").write_bytes(report(body, **cover))
    assert library.add(path)[0].status == "added"


def grids(extract) -> list[list[list[str]]]:
    return [[[cell.text for cell in row.cells] for row in block.rows] for block in extract.blocks if block.rows]


def texts(extract) -> list[str]:
    return [block.text for block in extract.blocks if not block.rows]

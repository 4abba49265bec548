"""Print the demo's fictional third-quarter 10-Q: `python scripts/make_demo_10q.py [FILE]`.

Totals are computed, so they foot, and the same reportlab writes the same bytes each time.
"""

import sys
from pathlib import Path

from reportlab.lib.enums import TA_CENTER
from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

DEMO_FILE = Path(__file__).parents[1] / "src/tieout/cli/demo_filings/tarnwick-10-q-2024-q3.pdf"
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=13, spaceAfter=8)
CENTRED = ParagraphStyle("centred", BODY, alignment=TA_CENTER)
TITLE = ParagraphStyle("title", CENTRED, fontName="Times-Bold", fontSize=15, leading=19)
ITEM = ParagraphStyle("item", BODY, fontName="Times-Bold", fontSize=12, leading=15, spaceBefore=8)
HEADING = ParagraphStyle("heading", BODY, fontName="Times-Bold", spaceBefore=6)
QUARTER_AND_YEAR_TO_DATE = [
    ("", "Three Months Ended September 30,", "", "Nine Months Ended September 30,", ""),
    ("", "2024", "2023", "2024", "2023"),
]

Row = tuple  # a label, which a leading space indents, and then its figures


def total(label: str, *rows: Row, less: tuple[Row, ...] = ()) -> Row:
    columns = range(1, len(rows[0]))
    return (label, *(sum(row[n] for row in rows) - sum(row[n] for row in less) for n in columns))


def printed(figure: int | str) -> str:
    if isinstance(figure, str):
        return figure
    return f"({-figure:,})" if figure < 0 else f"{figure:,}" if figure else "—"


def table(headers: list[Row], rows: list[Row]) -> Table:
    width = len(headers[0])
    rows = [(rows[0][0], *(f"${printed(figure)}" for figure in rows[0][1:])), *rows[1:]]
    cells = [[row[0].strip(), *map(printed, row[1:]), *[""] * (width - len(row))] for row in (*headers, *rows)]
    last_header = len(headers) - 1
    style = [
        ("FONT", (0, 0), (-1, -1), "Times-Roman", 9),
        ("FONT", (0, 0), (-1, last_header), "Times-Bold", 8),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("LINEBELOW", (1, last_header), (-1, last_header), 0.5, "black"),
        ("TOPPADDING", (0, 0), (-1, -1), 1),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 1),
    ]
    style += [("LEFTPADDING", (0, n), (0, n), 18) for n, row in enumerate(rows, len(headers)) if row[0][0] == " "]
    for column in range(1, width - 1):
        if not headers[0][column + 1]:
            style += [("SPAN", (column, 0), (column + 1, 0)), ("ALIGN", (column, 0), (column, 0), "CENTER")]
    return Table(cells, [470 - 72 * (width - 1), *[72] * (width - 1)], style=style, spaceAfter=10)


def cover() -> list[Flowable]:
    return [
        Paragraph("UNITED STATES SECURITIES AND EXCHANGE COMMISSION", CENTRED),
        Paragraph("FORM 10-Q", TITLE),
        Paragraph("QUARTERLY REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934", CENTRED),
        Paragraph("For the quarterly period ended September 30, 2024", CENTRED),
        Paragraph("TARNWICK PUMPS, INC.", TITLE),
        Paragraph("(Exact name of registrant as specified in its charter)", CENTRED),
        Spacer(0, 12),
        Paragraph("The common stock of Tarnwick Pumps, Inc. is listed under the symbol “TRNW”.", BODY),
        Paragraph("As of October 25, 2024, the registrant had 48,020,467 shares of common stock outstanding.", BODY),
        Paragraph("This company and everything in this report are fictional.", BODY),
    ]


def income_statement() -> list[Flowable]:
    sales = ("Net sales", 328_700, 296_400, 948_200, 868_900)
    cost = ("Cost of sales", 202_800, 187_300, 589_800, 551_700)
    gross = total("Gross profit", sales, less=(cost,))
    expenses = (
        (" Research and development", 13_100, 11_500, 38_000, 33_900),
        (" Selling, general and administrative", 61_500, 56_800, 180_700, 168_200),
        (" Restructuring charges", 1_400, 5_300, 6_200, 9_100),
    )
    all_expenses = total("Total operating expenses", *expenses)
    operating = total("Operating income", gross, less=(all_expenses,))
    others = (
        ("Interest expense", -4_900, -5_600, -15_200, -16_900),
        ("Interest income", 1_000, 700, 3_100, 1_800),
        ("Other income (expense), net", -400, 200, -900, 600),
    )
    pretax = total("Income before income taxes", operating, *others)
    tax = ("Provision for income taxes", 10_000, 7_100, 26_600, 21_000)
    net = total("Net income", pretax, less=(tax,))
    shares = ((" Basic", 48_100, 49_000, 48_300, 49_200), (" Diluted", 48_800, 49_600, 49_000, 49_800))
    per_share = [(row[0], *(f"${net[n] / row[n]:.2f}" for n in range(1, 5))) for row in shares]
    rows = [sales, cost, gross, ("Operating expenses:",), *expenses, all_expenses, operating, *others, pretax, tax, net]
    rows += [("Earnings per share:",), *per_share, ("Weighted-average shares outstanding:",), *shares]
    rows += [("Dividends declared per share", "$0.20", "$0.18", "$0.60", "$0.54")]
    return [
        Paragraph("Condensed Consolidated Statements of Income (Unaudited)", HEADING),
        Paragraph("(In thousands, except per share amounts)", BODY),
        table(QUARTER_AND_YEAR_TO_DATE, rows),
    ]


def balance_sheet() -> list[Flowable]:
    current = (
        (" Cash and cash equivalents", 126_200, 158_900),
        (" Accounts receivable, net", 195_700, 181_500),
        (" Inventories", 201_600, 204_700),
        (" Prepaid expenses", 23_000, 22_100),
    )
    lasting = (
        ("Property, plant and equipment, net", 333_200, 312_400),
        ("Goodwill", 292_500, 268_000),
        ("Intangible assets, net", 101_300, 96_300),
        ("Other assets", 32_100, 31_600),
    )
    due = (
        (" Accounts payable", 106_400, 102_300),
        (" Accrued liabilities", 90_100, 88_600),
        (" Current portion of long-term debt", 30_000, 25_000),
    )
    later = (
        ("Long-term debt", 355_000, 375_000),
        ("Deferred income taxes", 39_000, 41_200),
        ("Other liabilities", 37_200, 36_400),
    )
    capital = (
        (" Common stock and paid-in capital", 226_700, 214_000),
        (" Retained earnings", 625_900, 561_000),
        (" Treasury stock", -204_700, -168_000),
    )
    rows = [*current, total("Total current assets", *current), *lasting, total("Total assets", *current, *lasting)]
    rows += [*due, total("Total current liabilities", *due), *later, total("Total liabilities", *due, *later)]
    rows += [*capital, total("Total stockholders’ equity", *capital)]
    rows += [total("Total liabilities and stockholders’ equity", *due, *later, *capital)]
    return [
        Paragraph("Condensed Consolidated Balance Sheets (Unaudited)", HEADING),
        Paragraph("(In thousands)", BODY),
        table([("", "September 30, 2024", "December 31, 2023")], rows),
    ]


def cash_flow_statement() -> list[Flowable]:
    operating = (
        (" Net income", 93_900, 70_500),
        (" Depreciation and amortization", 33_200, 30_700),
        (" Stock-based compensation", 9_200, 8_100),
        (" Deferred income taxes", -2_200, -1_200),
        (" Change in accounts receivable", -14_200, -10_800),
        (" Change in inventories", 3_100, -13_900),
        (" Change in prepaid expenses and other assets", -1_400, -700),
        (" Change in accounts payable", 4_100, 3_300),
        (" Change in accrued and other liabilities", 2_300, 6_200),
    )
    investing = (
        (" Purchases of property, plant and equipment", -41_500, -34_600),
        (" Acquisitions, net of cash acquired", -42_000, 0),
    )
    financing = (
        (" Proceeds from long-term debt", 50_000, 0),
        (" Repayments of long-term debt", -65_000, -18_800),
        (" Repurchases of common stock", -36_700, -22_000),
        (" Dividends paid", -29_000, -26_600),
        (" Proceeds from stock options", 3_500, 2_700),
    )
    change = total("Net decrease in cash and cash equivalents", *operating, *investing, *financing)
    opening = ("Cash and cash equivalents at beginning of period", 158_900, 158_400)
    rows = [*operating, total("Net cash provided by operating activities", *operating)]
    rows += [*investing, total("Net cash used in investing activities", *investing)]
    rows += [*financing, total("Net cash used in financing activities", *financing)]
    rows += [change, opening, total("Cash and cash equivalents at end of period", change, opening)]
    return [
        Paragraph("Condensed Consolidated Statements of Cash Flows (Unaudited)", HEADING),
        Paragraph("(In thousands)", BODY),
        table([("", "Nine Months Ended September 30,", ""), ("", "2024", "2023")], rows),
    ]


def notes_and_discussion() -> list[Flowable]:
    segments = (
        ("Water Systems", 157_900, 137_600, 451_300, 400_700),
        ("Industrial Flow", 99_200, 101_700, 298_100, 304_300),
        ("Aftermarket Services", 71_600, 57_100, 198_800, 163_900),
    )
    return [
        Paragraph("Note 1. Segments", HEADING),
        Paragraph("The following table shows net sales by segment (in thousands):", BODY),
        table(QUARTER_AND_YEAR_TO_DATE, [*segments, total("Total net sales", *segments)]),
        Paragraph(
            "Item 2. Management’s Discussion and Analysis of Financial Condition and Results of Operations", ITEM
        ),
        Paragraph(
            "Net sales increased $32.3 million, or 10.9%, to $328.7 million in the third quarter of 2024. The increase"
            " was driven by higher volumes of wastewater pumps and new monitoring contracts. See Note 1 for the sales"
            " of each segment.",
            BODY,
        ),
        Paragraph(
            "Restructuring charges were $1.4 million in the third quarter of 2024, compared with $5.3 million in the"
            " third quarter of 2023, as we completed the closure of our Dayton plant.",
            BODY,
        ),
        Paragraph("SIGNATURES", ITEM),
        Paragraph("The registrant has duly caused this report to be signed on its behalf.", BODY),
        Paragraph("Date: November 1, 2024", BODY),
    ]


def main(path: Path) -> None:
    story = [*cover(), PageBreak(), Paragraph("Item 1. Financial Statements", ITEM)]
    for part in (income_statement, balance_sheet, cash_flow_statement):
        story += [*part(), PageBreak()]
    title = "Tarnwick Pumps, Inc. Form 10-Q (fictional)"
    SimpleDocTemplate(str(path), pagesize=letter, title=title, invariant=True).build(story + notes_and_discussion())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DEMO_FILE)

"""Three years of a fictional company, which renames rows, turns their signs and sells a business."""

from tests.support.filings import filing

COMPANY = "Halvern Instruments, Inc."
LAST_YEAR = "10-k-2024", "10-q-2024"
_INCOME = "CONSOLIDATED STATEMENTS OF INCOME\n(In millions, except per share amounts)\n"
_BALANCES = """
CONSOLIDATED BALANCE SHEETS
(In millions)
| {} | {}
Cash and cash equivalents | ${} | ${}
Accounts receivable | {} | {}
Property and equipment, net | {} | {}
Total assets | {} | {}
Accounts payable | {} | {}
Long-term debt | {} | {}
Total stockholders' equity | {} | {}
Total liabilities and stockholders' equity | {} | {}
"""
_FLOWS = """
CONSOLIDATED STATEMENTS OF CASH FLOWS
(In millions)
| {} | {}
Operating activities: | |
Net income | ${} | ${}
Depreciation and amortization | {} | {}
Net cash provided by operating activities | {} | {}
Financing activities: | |
Dividends paid | ({}) | ({})
Net cash used in financing activities | ({}) | ({})
Net increase in cash | {} | {}
Cash at beginning of year | {} | {}
Cash at end of year | {} | {}
"""
# Cash, receivables, property, payables and debt.
_HELD = {
    2021: (615, 1_203, 3_492, 811, 2_004),
    2022: (733, 1_318, 3_591, 874, 2_113),
    2023: (951, 1_402, 3_658, 903, 2_217),
    2024: (1_187, 1_296, 3_721, 846, 2_149),
    "Q3": (1_010, 1_411, 3_699, 858, 2_166),
}
# Net income, depreciation, dividends and opening cash.
_MOVED = {
    2021: (1_373, 311, 1_471, 402),
    2022: (1_557, 329, 1_768, 615),
    2023: (1_672, 347, 1_801, 733),
    2024: (1_375, 362, 1_501, 951),
    "9M": (1_003, 268, 1_212, 951),
    "9M before": (1_188, 255, 1_320, 733),
}


def _interleaved(headers, *columns):
    return [*headers, *(f"{figure:,}" for row in zip(*columns, strict=True) for figure in row)]


def _balances(*dated):
    def column(cash, receivables, plant, payables, debt):
        total = cash + receivables + plant
        return cash, receivables, plant, total, payables, debt, total - payables - debt, total

    return _BALANCES.format(*_interleaved([day for day, _ in dated], *(column(*_HELD[key]) for _, key in dated)))


def _flows(*dated):
    def column(income, depreciation, dividends, opening):
        change = income + depreciation - dividends
        return income, depreciation, income + depreciation, dividends, dividends, change, opening, opening + change

    return _FLOWS.format(*_interleaved([day for day, _ in dated], *(column(*_MOVED[key]) for _, key in dated)))


def _year(year, rows):
    years = year, year - 1
    header = " | ".join(["", *(f"Year ended December 31, {each}" for each in years)])
    balances = _balances(*((f"December 31, {each}", each) for each in years))
    return f"{_INCOME}{header}{rows}{balances}{_flows(*((f'Year ended December 31, {each}', each) for each in years))}"


YEARS = {
    2022: _year(
        2022,
        """
        Net sales | $8,764 | $8,113
        Cost of sales | 5,377 | 5,021
        Gross profit | 3,387 | 3,092
        Engineering | 1,311 | 1,204
        Restructuring | | 57
        Operating income | 2,076 | 1,831
        Income taxes | 519 | 458
        Net income | 1,557 | 1,373
        Diluted earnings per share | 3.11 | 2.75
        """,
    ),
    2023: _year(
        2023,
        """
        Revenues | $9,320 | $8,764
        Cost of revenues | (5,688) | (5,377)
        Gross profit | 3,632 | 3,387
        Technology and product | (1,403) | (1,311)
        Operating income | 2,229 | 2,076
        Income taxes | (557) | (519)
        Net income | 1,672 | 1,557
        Diluted earnings per share | 3.34 | 3.11
        """,
    ),
    2024: _year(
        2024,
        """
        Revenues | $7,790 | $7,215
        Cost of revenues | (4,711) | (4,402)
        Gross profit | 3,079 | 2,813
        Technology and product | (1,246) | (1,158)
        Operating income | 1,833 | 1,655
        Income taxes | (458) | (414)
        Income from discontinued operations | — | 431
        Net income | 1,375 | 1,672
        Diluted earnings per share | 2.75 | 3.34
        """,
    ),
}
THIRD_QUARTER = (
    f"""{_INCOME}| Three months ended September 30, 2024 | Nine months ended September 30, 2024
    Revenues | $1,975 | $5,702
    Cost of revenues | (1,190) | (3,447)
    Gross profit | 785 | 2,255
    Technology and product | (317) | (918)
    Operating income | 468 | 1,337
    Income taxes | (117) | (334)
    Net income | 351 | 1,003
    Diluted earnings per share | 0.70 | 2.01
    """
    + _balances(("September 30, 2024", "Q3"), ("December 31, 2023", 2023))
    + _flows(("Nine months ended September 30, 2024", "9M"), ("Nine months ended September 30, 2023", "9M before"))
)


def report(folder, name, body, ended, form="10-K"):
    (path := folder / f"{name}.html").write_bytes(filing(COMPANY, body, form, ended))
    return path


def add_history(library, folder):
    files = [report(folder, f"10-k-{year}", body, f"December 31, {year}") for year, body in YEARS.items()]
    for file in (*files, report(folder, "10-q-2024", THIRD_QUARTER, "September 30, 2024", "10-Q")):
        assert library.add(file)[0].status == "added"


def cells_of(statement, label):
    """A row's figures, in millions."""
    [row] = [row for row in statement.rows if row.label == label]
    return [None if cell.value is None else cell.value / 10**6 for cell in row.cells]

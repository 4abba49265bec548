"""Two annual reports of a fictional company, a year apart."""

from tests.support.filings import filing

COMPANY = "Quillmere Kilns, Inc."
NEW_RISK = "Tariffs on imported refractory brick could raise our costs and delay our orders."

EARLIER = """
    ITEM 1. BUSINESS
    We design and build industrial kilns for the makers of tile, brick and porcelain.
    Our engineers service every kiln that we have ever sold, wherever it stands.
    As of December 31, 2023, we had 1,240 employees, of whom 310 were engineers.
    We bought our foundry in 2019 for $41 million in cash and shares.
    We have two reportable segments, Kilns and Glazes.
    ITEM 1A. RISK FACTORS
    A rise in the price of natural gas could reduce the demand for our kilns.
    Our customers burn gas to fire their wares. They may postpone new kilns when gas is dear. We cannot hedge this.
    We depend on a single quarry for the clay that our glazes need.
    The quarry floods in most winters, and its owner is elderly. No other pit yields clay of that whiteness.
    ITEM 8. FINANCIAL STATEMENTS
    CONSOLIDATED STATEMENTS OF INCOME
    (In millions)
    Year ended December 31, | 2023 | 2022
    Net sales | $ 912 | $ 845
    Cost of sales | 601 | 566
    Royalty expense | 14 | 12
    Litigation charge | — | 9
    Net income | $ 297 | $ 258
"""
LATER = f"""
    ITEM 1. BUSINESS
    As of December 31, 2024, we had 1,385 employees, of whom 342 were engineers.
    We design and build industrial kilns for the makers of tile, brick and porcelain.
    We bought our foundry in 2019 for $47 million in cash and shares.
    We have two reportable segments, Kilns and Glazes.
    ITEM 1A. RISK FACTORS
    {NEW_RISK}
    Most of our brick crosses a border. Duties on it doubled in the autumn, & <b>buyers</b> refuse our surcharges.
    A rise in the price of natural gas could reduce the demand for our kilns.
    Our customers burn gas to fire their wares. They have postponed new kilns when gas is dear. We cannot hedge this.
    ITEM 2. PROPERTIES
    Our engineers service every kiln that we have ever sold, wherever it stands.
    ITEM 8. FINANCIAL STATEMENTS
    CONSOLIDATED STATEMENTS OF INCOME
    (In millions)
    Year ended December 31, | 2024 | 2023
    Net sales | $ 1,004 | $ 861
    Cost of sales | 655 | 601
    Impairment of goodwill | 33 | —
    Net income | $ 316 | $ 297
"""


def annual_report(body: str, year: int, company: str = COMPANY) -> bytes:
    return filing(company, body, ended=f"December 31, {year}")


def write_reports(folder):
    paths = folder / "earlier.html", folder / "later.html"
    for path, body, year in zip(paths, (EARLIER, LATER), (2023, 2024), strict=True):
        path.write_bytes(annual_report(body, year))
    return paths

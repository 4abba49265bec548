"""A fictional annual report and quarterly report with more words than figures."""

from functools import cache

from tests.support.filings import filing, ledger
from tieout.core.ledger import Ledger

COMPANY = "Harrowgate Kettle Corporation"
ANNUAL = """
    14 Foundry Lane, Dunmore, Ohio 44001
    (Address of principal executive offices)
    ITEM 1. BUSINESS
    Harrowgate designs and manufactures kettles, toasters and commercial urns.
    We operate in two reportable segments: Home Kitchen and Commercial Catering Equipment (CCE).
    We buy heating elements from our supplier Ostrander Coil Inc. under a five-year contract.
    COMPETITION
    Our principal competitors include Vellum Appliances and Brightwater Home.
    ITEM 1A. RISK FACTORS
    A rise in the price of steel could adversely affect our gross margin.
    Our business could be harmed if a flood closed the Dunmore works.
    ITEM 3. LEGAL PROCEEDINGS
    In March 2024, Pellam Retail filed a lawsuit against the Company alleging late deliveries. See Note 7.
    ITEM 7. MANAGEMENT'S DISCUSSION AND ANALYSIS
    Net sales increased 12% in 2024 compared with 2023, primarily due to higher prices and a new hotel contract.
    Net sales decreased 3% in 2023 compared with 2022, primarily due to a strike at the port.
    Home Kitchen net sales were $700 million in 2024. The increase was driven by demand for glass kettles.
    CCE net sales decreased in 2024 due to fewer restaurant openings.
    Research and development expense increased in 2024, primarily driven by:
    • Prototype costs for the induction range
    • Higher salaries for engineers
    Other expense increased in 2024, primarily due to the following:
    (in millions) | 2024 | 2023
    Bank charges | 2 | 1
    Warehouse fire | 30 | 3
    Total other expense | 32 | 4
    We were in compliance with the covenants of our revolving credit facility, which matures in June 2028.
    We have not drawn on the revolving credit facility.
    Ostrander Coil shut its plant for two weeks in August.
    ITEM 8. FINANCIAL STATEMENTS
    CONSOLIDATED STATEMENTS OF INCOME
    (in millions) | 2024 | 2023
    Net sales | $1,200 | $1,071
    Cost of sales | 720 | 660
    Gross profit | 480 | 411
    Interest expense | 19 | 23
    Net income | $96 | $71
    NOTE 7. CONTINGENCIES
    An arbitrator will hear the matter next spring.
    NOTE 8. LEASES
    (in millions) | 2024 | 2023
    Operating lease cost | 41 | 39
    Sublease income | 3 | 2
    ITEM 9A. CONTROLS AND PROCEDURES
    Our internal control over financial reporting has been audited by Thackeray & Moss LLP, an independent firm.
    SIGNATURES
    /s/ Imogen Farrow
    Chief Executive Officer (Principal Executive Officer)
"""
QUARTERLY = """
    ITEM 2. MANAGEMENT'S DISCUSSION AND ANALYSIS
    Three Months Ended June 30, 2025 versus Three Months Ended June 30, 2024
    Interest expense decreased, primarily due to the repayment of the term loan.
    Six Months Ended June 30, 2025 versus Six Months Ended June 30, 2024
    Interest expense decreased, primarily due to lower benchmark rates.
"""


@cache
def annual() -> Ledger:
    return ledger("harrowgate-10-k", filing(COMPANY, ANNUAL))


@cache
def quarterly() -> Ledger:
    return ledger("harrowgate-10-q", filing(COMPANY, QUARTERLY, "10-Q", "June 30, 2025"))

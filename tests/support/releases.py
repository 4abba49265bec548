"""Fictional earnings releases of Larkmoor Instruments, for four quarters in a row."""

from textwrap import dedent

from tests.support.tables import html

QUARTERS = {
    1: ("First", "March 31", "April 28, 2031"),
    2: ("Second", "June 30", "July 28, 2031"),
    3: ("Third", "September 30", "October 28, 2031"),
    4: ("Fourth", "December 31", "February 3, 2032"),
}
BRIDGE = """
    # Reconciliation of GAAP to Non-GAAP Results
    (in thousands, except per share) | Three Months Ended {day}, 2031 | Three Months Ended {day}, 2030
    GAAP net income | $9,120 | $6,840
    Restructuring | {restructuring} | 310
    Amortization of intangibles | 870 | 910
    Total adjustments | {total} | 1,220
    Less: tax effect | 505 | 290
    Non-GAAP net income | $10,715 | $7,770
    GAAP diluted earnings per share | $0.46 | $0.35
    Adjustments, net of tax | 0.08 | 0.04
    Non-GAAP diluted earnings per share | $0.54 | $0.39
    Non-GAAP basic earnings per share | $0.58 | $0.42
"""


def release(quarter, body="", *, sales="86,400", restructuring="1,230", total="2,100"):
    """`body` is written as tests.support.tables says, and stands between the opening and the statements."""
    ordinal, day, issued = QUARTERS[quarter]
    columns = f"Three Months Ended {day}, 2031 | Three Months Ended {day}, 2030"
    opening = f"""
        Larkmoor Instruments Reports {ordinal} Quarter 2031 Results
        YORK, {issued} - Larkmoor Instruments, Inc. (NYSE: LKM) today reported its quarter ended {day}, 2031.
    """
    tables = f"""
        # Condensed Consolidated Statements of Income
        (in thousands, except per share) | {columns}
        Net sales | ${sales} | $80,000
        Operating income | 12,000 | 9,000
        Income before income taxes | 12,000 | 9,000
        Provision for income taxes | 2,880 | 2,160
        Net income | $9,120 | $6,840
        Diluted earnings per share | $0.46 | $0.35

        # Segment Results
        (in thousands) | {columns}
        Net sales by segment: | |
          Gauges segment | $50,100 | $48,000
          Sensors segment | 36,300 | 32,000
        Total net sales | $86,400 | $80,000

        # Operating Data
        (in thousands) | {columns}
        Bookings | $91,000 | $70,000
        Office rent | $1,500 | $1,400
    """
    bridge = BRIDGE.format(day=day, restructuring=restructuring, total=total)
    return html("\n".join(map(dedent, (opening, body, tables, bridge))).strip().splitlines())


def four_quarters():
    """By name. The year's guidance is given, then moved in every way, and then withdrawn."""
    return {
        "larkmoor-q1": release(
            1,
            """
            # Outlook
            For the second quarter of 2031, we expect revenue of $80 million to $84 million and EPS of $0.45 to $0.50.
            For the full year 2031, we expect revenue of $330 million to $340 million.
            We expect 2031 adjusted EPS of $2.00 to $2.20, and capital expenditures of $20 million to $24 million.
            We expect 2031 operating income of $40 million to $50 million, and a tax rate of about 24%.
            """,
        ),
        "larkmoor-q2": release(
            2,
            """
            # 2031 Guidance
            (in millions, except per share) | Full Year 2031
            Net sales | $345 - $355
            Non-GAAP diluted EPS | $1.90 - $2.10
            Operating income | $44 - $48
            Effective tax rate | 24%
            Free cash flow | $30 - $35
            """,
        ),
        "larkmoor-q3": release(
            3,
            "# Outlook\nAfter the flood, the Company is withdrawing its 2031 revenue and earnings guidance.",
        ),
        "larkmoor-q4": release(4),
    }


def add_releases(library, folder, files):
    for name, content in files.items():
        (path := folder / f"{name}.html").write_bytes(content)
        assert not library.add(path)[0].error
    return library

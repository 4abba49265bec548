"""An earnings release on one page."""

from decimal import Decimal
from textwrap import dedent

import pytest

import tieout
from tests.support.filings import filing
from tests.support.releases import add_releases, four_quarters, release
from tests.support.tables import html

MILLION = 1_000_000


def library_of(folder, files):
    return add_releases(tieout.Library(folder / "library"), folder, files)


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    with library_of(tmp_path_factory.mktemp("year"), four_quarters()) as library:
        yield library


@pytest.fixture
def sheet_of(tmp_path):
    def make(*arguments, **options):
        with library_of(tmp_path, {"release": release(2, *arguments, **options)}) as library:
            return library.earnings("LKM")

    return make


def shown(rows):
    return {row.metric: (row.current.text, row.year_before.text, row.change.text) for row in rows}


def moves(entries):
    return {each.metric: (each.text, each.previous and each.previous.text, each.move) for each in entries}


def test_the_latest_quarter_stands_against_the_year_before(year):
    sheet = year.earnings("Larkmoor")
    assert (sheet.period, sheet.document, str(sheet.end)) == ("Q4 FY2031", "larkmoor-q4", "2031-12-31")
    assert shown(sheet.headlines) == {
        "Revenue": ("$86,400 thousand", "$80,000 thousand", "+8.0%"),
        "Operating income": ("$12,000 thousand", "$9,000 thousand", "+33.3%"),
        "Operating margin": ("13.9%", "11.3%", "+2.6 points"),
        "Net income": ("$9,120 thousand", "$6,840 thousand", "+33.3%"),
        "Adjusted net income": ("$10,715 thousand", "$7,770 thousand", "+37.9%"),
        "Diluted EPS": ("$0.46", "$0.35", "+31.4%"),
        "Adjusted EPS": ("$0.54", "$0.39", "+38.5%"),
    }
    assert sheet.notes == ("No guidance was found in the release.",)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "Harvest Earnings and Harvest EPS are non-GAAP measures. Harvest EPS was $0.61 for the quarter.",
            {"Adjusted EPS": "$0.54"},
        ),
        ("Adjusted EBITDA loss was $3.5 million for the second quarter.", {"Adjusted EBITDA": "-$3.5 million"}),
        (
            "(in millions) | Three Months Ended June 30, 2031\nEBITDA | $11\n\n"
            "(in millions) | Three Months Ended June 30, 2031\nEBITDA | $5",
            {"EBITDA": None},
        ),
    ],
)
def test_a_measure_that_no_statement_has_goes_by_its_plainest_name_unless_that_is_in_doubt(sheet_of, body, expected):
    found = {row.metric: row.current.text for row in sheet_of(body).headlines}
    assert {name: found.get(name) for name in expected} == expected


def test_segments_and_the_companys_own_measures(year):
    sheet = year.earnings("LKM")
    assert [(row.line, row.owner[0].name.split()[0], row.current.value) for row in sheet.segments] == [
        ("revenue", "Gauges", 50_100_000),
        ("revenue", "Sensors", 36_300_000),
    ]
    assert shown(sheet.kpis) == {"Bookings": ("$91,000 thousand", "$70,000 thousand", "+30.0%")}


def test_a_breakdown_keeps_a_dotted_place_under_a_title_of_two_parts(sheet_of):
    sheet = sheet_of("""
        # Supplemental Data - Net Sales
        (in thousands) | Three Months Ended June 30, 2031 | Three Months Ended June 30, 2030
        U.S. | $61,000 | $57,000
        International | 25,400 | 23,000
        Total | $86,400 | $80,000
    """)
    assert {61_000_000, 25_400_000} <= {row.current.value for row in sheet.segments if row.line == "revenue"}


def test_a_footnote_is_no_guidance_and_an_outlook_that_was_not_read_is_named(sheet_of):
    sheet = sheet_of("""
        # Full-Year 2031 Guidance
        (1) Calculated using an average rate for the krona: July 2031 = $0.11
    """)
    assert sheet.guidance == ()
    assert sheet.notes == (
        'No figures of guidance were read, but the release has a section "Full-Year 2031 Guidance": show it.',
    )


def test_lines_repeated_under_an_adjusted_heading_are_not_the_reported_ones(tmp_path):
    body = """
        Larkmoor Instruments Reports Second Quarter 2031 Results
        YORK, July 28, 2031 - Larkmoor Instruments, Inc. (NYSE: LKM) today reported its quarter ended June 30, 2031.
        # Condensed Consolidated Statement of Earnings
        (in thousands) | Three Months Ended June 30, 2031 | Three Months Ended June 30, 2030
        Net sales | $86,400 | $80,000
        Earnings before taxes | 12,000 | 9,000
        Provision for taxes | 2,880 | 2,160
        Net earnings | $9,120 | $6,840
        Adjusted earnings before taxes and net earnings: | |
          Earnings before taxes | $14,100 | $10,220
          Net earnings | $10,715 | $7,770
    """
    with library_of(tmp_path, {"release": html(dedent(body).strip().splitlines())}) as library:
        rows = {row.metric: row.current.value for row in library.earnings("LKM").headlines}
    assert (rows["Net income"], rows["Adjusted net income"]) == (9_120_000, 10_715_000)


def test_every_figure_is_what_its_citations_compute(year):
    sheet = year.earnings("LKM", "Q2FY2031")
    rows = (*sheet.headlines, *sheet.segments, *sheet.kpis)
    cells = [cell for row in rows for cell in (row.current, row.year_before, row.change)]
    cells += [row.figure for each in sheet.reconciliations for row in (each.start, *each.steps, each.end)]
    assert len(cells) > 30
    for cell in cells:
        answer = year.compute(cell.program)
        assert (answer.value, set(answer.citations)) == (cell.value, set(cell.citations))


def test_a_bridge_is_checked_without_its_subtotal(year):
    income, per_share = year.earnings("LKM").reconciliations
    assert [step.figure.value for step in income.steps] == [1_230_000, 870_000, -505_000]
    assert (income.start.label, income.end.label, income.status) == ("GAAP net income", "Non-GAAP net income", "holds")
    assert (per_share.end.figure.value, per_share.status) == (Decimal("0.54"), "holds")


@pytest.mark.parametrize(
    ("restructuring", "total", "status", "gap"),
    [("1,231", "2,101", "rounding", -1000), ("1,320", "2,190", "break", -90_000)],
)
def test_a_bridge_that_does_not_foot_says_by_how_much(sheet_of, restructuring, total, status, gap):
    bridge = sheet_of(restructuring=restructuring, total=total).reconciliations[0]
    assert (bridge.end.label, bridge.status, bridge.gap) == ("Non-GAAP net income", status, gap)


def test_a_bridge_that_foots_in_no_period_is_known_by_its_names(sheet_of):
    body = """
        # Reconciliation of Operating Income
        (in thousands) | Three Months Ended June 30, 2031
        GAAP operating income | $12,000
        Restructuring | 1,230
        Non-GAAP operating income | $13,930
    """
    bridge = sheet_of(body).reconciliations[0]
    assert (bridge.start.label, bridge.status, bridge.gap) == ("GAAP operating income", "break", 700_000)


def test_a_bridge_may_run_across_the_columns(sheet_of):
    body = """
        # Reconciliation for the Quarter
        (in thousands) | Three Months Ended June 30, 2031 | < | < | <
         | GAAP | Restructuring | Amortization | Non-GAAP
        Operating income | $12,000 | $1,230 | $870 | $14,100
    """
    bridge = sheet_of(body).reconciliations[0]
    assert [row.figure.value for row in (bridge.start, *bridge.steps, bridge.end)] == [12e6, 1_230_000, 870_000, 14.1e6]


def test_guidance_is_set_against_the_release_before(year):
    assert {each.move for each in year.earnings("LKM", "Q1FY2031").guidance} == {"new"}
    guidance = year.earnings("LKM", "Q2FY2031").guidance
    assert moves(guidance) == {
        "Revenue": ("$345 million to $355 million", "$330 million to $340 million", "raised"),
        "Operating income": ("$44 million to $48 million", "$40 million to $50 million", "narrowed"),
        "Tax rate": ("24%", "24%", "unchanged"),
        "Adjusted EPS": ("$1.90 to $2.10", "$2.00 to $2.20", "cut"),
        "Free cash flow": ("$30 million to $35 million", None, "new"),
    }
    revenue = guidance[0]
    assert (revenue.period, revenue.low, revenue.high, revenue.unit) == ("FY2031", 345 * MILLION, 355 * MILLION, "USD")
    assert [each.document for each in (*revenue.citations, *revenue.previous.citations)] == [
        "larkmoor-q2",
        "larkmoor-q1",
    ]


def test_a_withdrawal_takes_back_only_what_it_names(year):
    guidance = year.earnings("LKM", "Q3FY2031").guidance
    assert moves(guidance) == {
        "Revenue": ("", "$345 million to $355 million", "withdrawn"),
        "Adjusted EPS": ("", "$1.90 to $2.10", "withdrawn"),
    }
    assert all(each.low is None and "flood" in each.citations[0].text for each in guidance)
    standing = {each.metric for each in year.earnings("LKM").against_guidance}
    assert standing == {"Operating income", "Tax rate", "Free cash flow", "Capital expenditure"}


def test_the_result_is_set_against_its_guidance_on_both_sheets(year):
    looking_back = year.earnings("LKM", "Q2FY2031").against_guidance
    assert [(each.metric, each.actual.value, each.outcome) for each in looking_back] == [
        ("Revenue", 86_400_000, "above"),
        ("EPS", Decimal("0.46"), "within"),
    ]
    assert year.earnings("larkmoor-q1").guidance[:2] == looking_back


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We expect 2031 revenue of $400 million to $410 million, up from $380 million to $390 million previously.",
            {"Revenue": ("$400 million to $410 million", "$380 million to $390 million", "raised")},
        ),
        (
            "We are raising our full-year adjusted EPS guidance to $2.10 to $2.20 from $1.90 to $2.00.",
            {"Adjusted EPS": ("$2.10 to $2.20", "$1.90 to $2.00", "raised")},
        ),
        (
            "We lowered our 2031 EPS guidance from a range of $2.30 to $2.40 to a range of $2.10 to $2.20.",
            {"EPS": ("$2.10 to $2.20", "$2.30 to $2.40", "cut")},
        ),
        (
            "Capital expenditures for 2031 are now expected to be about $50 million (previously $70 million).",
            {"Capital expenditure": ("$50 million", "$70 million", "cut")},
        ),
        (
            "# 2031 Guidance\n(in millions) | Prior Guidance | Updated Guidance\nNet sales | $380 - $390 | $360 - $370",
            {"Revenue": ("$360 million to $370 million", "$380 million to $390 million", "cut")},
        ),
        (
            "# 2031 Guidance\n | Current | Previous\nSales | $5 to $6 billion | $4 to $5 billion\n"
            "Tax rate | Unchanged | 21% to 22%",
            {
                "Revenue": ("$5 billion to $6 billion", "$4 billion to $5 billion", "raised"),
                "Tax rate": ("21% to 22%", None, "unchanged"),
            },
        ),
        (
            "The company is maintaining its full-year operating EPS range of $4.25 to $4.60.",
            {"Adjusted EPS": ("$4.25 to $4.60", None, "unchanged")},
        ),
        (
            "For the third quarter, we expect revenue of $85 million, plus or minus $2 million.",
            {"Revenue": ("$83 million to $87 million", None, "new")},
        ),
        (
            "For 2031 we expect sales growth of 3% to 5% and comparable sales to decline by 1% to 2%.",
            {"Revenue growth": ("3% to 5%", None, "new"), "Comparable sales growth": ("-2% to -1%", None, "new")},
        ),
        (
            "We target a third quarter net loss of $5 million to $7 million, or $0.10 to $0.14 per diluted share.",
            {"Net income": ("-$7 million to -$5 million", None, "new"), "EPS": ("-$0.14 to -$0.10", None, "new")},
        ),
        (
            "We expect third quarter non-GAAP EPS to range from a loss of $0.01 to a profit of $0.04.",
            {"Adjusted EPS": ("-$0.01 to $0.04", None, "new")},
        ),
        (
            "We expect 2031 subscription revenue of $40 million to $42 million, which includes a $2 million benefit.",
            {"Subscription revenue": ("$40 million to $42 million", None, "new")},
        ),
        (
            "We are withdrawing our 2031 guidance of net income in the range of $2 million to $22 million.",
            {"Net income": ("", "$2 million to $22 million", "withdrawn")},
        ),
        ("The company has suspended its full-year outlook.", {"All guidance": ("", None, "withdrawn")}),
        (
            "We withdrew our 2031 guidance in April. We now expect 2031 sales of $300 million to $310 million.",
            {"Revenue": ("$300 million to $310 million", None, "new")},
        ),
        ("The company has suspended its share repurchases, and will update its outlook in May.", {}),
        ("Revenue of $86 million was above our guidance range of $80 million to $84 million.", {}),
        ("Our 2031 outlook includes a $0.07 to $0.10 benefit to EPS, split 75% to cost of sales.", {}),
    ],
)
def test_guidance_as_one_release_words_it(sheet_of, text, expected):
    assert moves(sheet_of(text).guidance) == expected


@pytest.mark.parametrize(
    ("name", "period", "message"),
    [
        ("LKM", "Q1FY2030", "No release of Larkmoor Instruments, Inc. .LKM. reports Q1 FY2030: .* Q1 FY2031, Q2"),
        ("LKM", "Q1FY2031..Q2FY2031", "more than one period"),
        ("LKM", "soon", "not a period"),
        ("Zzyzx", None, "no company named Zzyzx"),
    ],
)
def test_what_cannot_be_set_out_is_named(year, name, period, message):
    with pytest.raises(tieout.InputError, match=message):
        year.earnings(name, period)


def test_a_document_that_is_no_release_is_said_to_be_none(tmp_path):
    report = filing("Larkmoor Instruments, Inc.", "(in millions) | 2024 | 2023\nRevenue | $90 | $80")
    with library_of(tmp_path, {"report": report}) as library:
        with pytest.raises(tieout.InputError, match="report is not an earnings release: its form is 10-K"):
            library.earnings("Larkmoor")
        (tmp_path / "q2.html").write_bytes(release(2))
        library.add(tmp_path / "q2.html")
        assert library.earnings("Larkmoor").document == "q2"
        with pytest.raises(tieout.InputError, match="report is not an earnings release"):
            library.earnings("report")


def test_a_release_with_results_after_its_own_period_is_refused(tmp_path):
    with library_of(tmp_path, {"q2": release(2)}) as library:
        library.set("q2", period_end="2030-06-30")
        with pytest.raises(tieout.InputError, match="has a column for Three Months Ended June 30, 2031"):
            library.earnings("q2")

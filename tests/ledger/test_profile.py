from datetime import date

import pytest

from tests.support.filings import filing
from tieout.core.document import Document
from tieout.core.period import Calendar
from tieout.ledger.profile import profile_of
from tieout.read import read


def cover(body="", company="Acme Corp", **details):
    return profile_of(read(filing(company, body, **details), "a.html"))


def page(*paragraphs):
    return profile_of(read("".join(f"<p>{text}</p>" for text in paragraphs).encode(), "a.html"))


@pytest.mark.parametrize(
    ("printed", "body", "name"),
    [
        ("THE ACME COMPANY", "", "The Acme Company"),
        ("BLUEKILN HOLDINGS, INC.", "We are BlueKiln Holdings, Inc. and make kilns.", "BlueKiln Holdings, Inc."),
        ("QRZ MILLS CORP", "", "QRZ Mills Corp"),
    ],
)
def test_the_name_is_in_natural_case(printed, body, name):
    assert cover(body, printed).company == name


def test_a_scrap_of_a_wrapped_caption_is_no_name():
    lines = "FORM 10-K", "ANNUAL REPORT PURSUANT TO SECTION 13 OR 15(d)", "Orrel Kilns Inc.", "Delaware", "12-3456789"
    lines += "(I.R.S. Employer", "Identification", "No.)", "(555) 010-0100", "(Exact Name of Registrant)"
    assert page(*lines, "Securities registered pursuant to Section 12(b) of the Act:").company == "Orrel Kilns Inc."


def test_aliases_ticker_and_dates():
    body = """Orrel Kiln Group, Inc. (“OKG” or the “Company”) trades under the symbol “ORKN”.
        Date: February 20, 2025"""
    profile = cover(body, "Orrel Kiln Group, Inc.")
    assert profile.aliases == ("Orrel Kiln Group", "Orrel Kiln", "OKG")
    assert (profile.ticker, profile.form) == ("ORKN", "10-K")
    assert (profile.period_end, profile.filed) == (date(2024, 12, 31), date(2025, 2, 20))


def test_the_xbrl_cover_comes_first():
    declared = {"EntityRegistrantName": "Acme Inc.", "DocumentType": "10-Q", "TradingSymbol": "ACME"}
    declared |= {"DocumentPeriodEndDate": "2025-06-28", "CurrentFiscalYearEndDate": "--09-27"}
    profile = profile_of(Document((), declared))
    assert (profile.company, profile.ticker, profile.calendar) == ("Acme Inc.", "ACME", Calendar(9))


@pytest.mark.parametrize(
    ("body", "form", "ended", "calendar"),
    [
        ("", "10-K", "January 2, 2021", Calendar(12)),
        ("Fiscal 2024 was better than fiscal 2023.", "10-K", "February 1, 2025", Calendar(1, -1)),
        ("Fiscal 2025 was better than fiscal 2024.", "10-K", "February 1, 2025", Calendar(1, 0)),
        ("Sales rose in the nine months ended March 31, 2025.", "10-Q", "March 31, 2025", Calendar(6)),
        ("Sales rose in the 24 weeks ended February 16, 2025.", "10-Q", "February 16, 2025", Calendar(8)),
        (" | December 31, 2024 | September 30, 2024\nCash | 5 | 4", "10-Q", "December 31, 2024", Calendar(9)),
    ],
)
def test_the_fiscal_calendar(body, form, ended, calendar):
    assert cover(body, form=form, ended=ended).calendar == calendar


@pytest.mark.parametrize(
    ("body", "currency"),
    [
        ("Sales were $5 million.", "USD"),
        ("(Expressed in Canadian dollars)\nSales were $5 million and rent was $2 million.", "CAD"),
        ("Sales were £5m and rent was £2m, with $1m from America.", "GBP"),
        ("(In millions of euros)", "EUR"),
        ("We make kilns.", None),
    ],
)
def test_the_reporting_currency(body, currency):
    assert cover(body).currency == currency


def test_an_earnings_release():
    profile = page(
        "Orrel Reports Second Quarter Results",
        "Leeds, July 24, 2024. Orrel Kilns, Inc. (NYSE: ORKN) today reported on the quarter ended June 30, 2024.",
    )
    assert (profile.company, profile.ticker, profile.form) == ("Orrel Kilns, Inc.", "ORKN", "earnings release")
    assert (profile.period_end, profile.filed) == (date(2024, 6, 30), date(2024, 7, 24))


def test_a_designed_report_is_not_named_for_its_defined_term():
    profile = page("Annual Report 2024", "Orrel Kiln Group plc makes kilns.", *["Group Ltd. lends to others."] * 3)
    assert (profile.company, profile.form) == ("Orrel Kiln Group plc", "annual report")


def test_a_lone_page_has_dates_but_no_company():
    profile = page("We bought Selby Tools Inc. in the year ended June 30, 2019.")
    assert (profile.company, profile.form) == (None, None)
    assert (profile.period_end, profile.calendar) == (date(2019, 6, 30), Calendar(6))


CAPTION = "(Exact name of registrant as specified in its charter)"
PURSUANT = "ANNUAL REPORT PURSUANT TO SECTION 13 OR 15(d) OF THE SECURITIES EXCHANGE ACT OF 1934"


def test_a_typewritten_cover_that_lost_its_line_breaks():
    profile = page(
        f"-1- FORM 20-F X {PURSUANT} For the fiscal year ended June 30, 2001 ------------ Commission file number "
        f"0-4711 ------------ ORREL N.V. - ------------ {CAPTION} Not applicable",
        "The ORREL companies make kilns. Orrel Bank N.V., formerly Selby Bank, lends.",
    )
    assert (profile.company, profile.form, profile.period_end) == ("ORREL N.V.", "20-F", date(2001, 6, 30))
    assert (profile.file_number, profile.former_names) == ("000-04711", ())


def test_a_combined_cover_is_the_first_registrant_s():
    profile = page(
        *("FORM 10-K", PURSUANT, "Commission File Number 1-3087", "Orrel Energy Corp.", "Tidemoor Power L.P.", CAPTION),
        *("04-7654321", "04-1234567", "(I.R.S. Employer Identification No.)", "Selby Energy Corp.", "(Former name)"),
        "Securities registered pursuant to Section 12(b) of the Act:",
    )
    assert (profile.company, profile.subsidiaries) == ("Orrel Energy Corp.", ("Tidemoor Power L.P.",))
    assert (profile.tax_number, profile.file_number) == ("04-7654321", "001-03087")
    assert profile.former_names == ("Selby Energy",)


def test_a_cover_with_only_a_logo_is_named_by_its_signature():
    signed = "The registrant has caused this report to be signed by the undersigned, thereunto duly authorized."
    body = ["We bought Selby Tools Inc. this year."] * 3
    assert page("FORM 10-K", PURSUANT, *body, signed, "ORREL KILNS, INC.", "By:", "Ada").company == "Orrel Kilns, Inc."


def test_a_designed_report_is_its_auditor_s_client_s():
    laws = ["It complies with the Orrelian Companies Act and trades with Selby Tools Inc."] * 6
    profile = page("Annual Report 2024", *laws, "To the members of Orrel (Holdings) Limited")
    assert profile.company == "Orrel (Holdings) Limited"


def test_the_index_s_spelling_and_the_cik():
    profile = profile_of(
        Document((), {"EntityRegistrantName": "ORREL CORP /DE/", "EntityCentralIndexKey": "0000000071"})
    )
    assert (profile.company, profile.cik) == ("Orrel Corp", 71)


def test_a_transition_report_sets_the_new_year_end():
    period = "For the transition period from July 1, 2030 to December 31, 2030"
    profile = page("FORM 10-K", "For the fiscal year ended", period, "Orrel Corp", CAPTION, "year ended June 30, 2030")
    assert (profile.form, profile.period_end, profile.calendar) == ("10-KT", date(2030, 12, 31), Calendar(12))


@pytest.mark.parametrize(
    "body",
    [
        ["Sales were $5 million, against $4 million for the quarter ended December 31, 2030."] * 2,
        ["<table><tr><td></td><td>December 31, 2030</td></tr><tr><td>Cash</td><td>5</td></tr></table>"] * 2,
    ],
)
def test_a_release_is_dated_by_its_own_quarter(body):
    profile = page(
        "Orrel Reports First Quarter 2031 Results",
        "Leeds, April 22, 2031. Orrel Kilns, Inc. (NYSE: ORKN) today reported its results.",
        *body,
    )
    assert (profile.period_end, profile.calendar) == (date(2031, 3, 31), Calendar(12))


def test_another_company_s_ticker_is_not_taken():
    profile = page("Annual Report 2024", "It holds Selby Gold plc (AIM: SLB).", "To the members of Orrel plc")
    assert (profile.company, profile.ticker) == ("Orrel plc", None)


def test_a_paragraph_about_an_earlier_year_is_no_cover():
    history = "We own kilns and lease them to potters. " * 11 + "One was sold for the year ended December 31, 2022."
    rows = "<table><tr><td></td><td>December 31, 2023</td></tr><tr><td>Total assets</td><td>$1,200</td></tr></table>"
    dated = [f"Kilns in use as of December 31, 2023 numbered {count}." for count in (3, 4, 5)]
    assert page("FORM 10-K", "Item 1.", "Business", history, *dated, rows).period_end == date(2023, 12, 31)

import pytest

from tieout.ledger.build import build_ledger
from tieout.read import read

QUARTERS = ["2031-01-01..2031-03-31", "2031-04-01..2031-06-30", "2031-07-01..2031-09-30"]
MONTHS = ["2031-01-01..2031-01-31", "2031-02-01..2031-02-28", "2031-03-01..2031-03-31"]


def sheet(text):
    return build_ledger(read(text.encode(), "a.csv"), "a", "0" * 64)


def periods(ledger, label):
    return [f"{fact.start}..{fact.end}" for fact in ledger.facts if fact.label == label]


@pytest.mark.parametrize("is_sideways", [False, True])
@pytest.mark.parametrize(
    ("dates", "expected", "reading"),
    [
        ("3/31/2031,6/30/2031,9/30/2031", QUARTERS, "quarters that end"),
        ("2031-09-30,2031-06-30,2031-03-31", QUARTERS[::-1], "quarters that end"),
        ("2031-01-01,2031-04-01,2031-07-01", QUARTERS, "quarters that start"),
        ("Jan 2031,Feb 2031,Mar 2031", MONTHS, "months that end"),
        ("2031-01,2031-02,2031-03", MONTHS, "months that end"),
    ],
)
def test_the_spacing_of_dates_gives_their_periods(dates, expected, reading, is_sideways):
    rows = [["Item", *dates.split(",")], ["Revenue", "100", "110", "120"], ["Total assets", "500", "510", "520"]]
    ledger = sheet("\n".join(map(",".join, zip(*rows, strict=True) if is_sideways else rows)))
    assert periods(ledger, "Revenue") == expected
    assert [fact.start for fact in ledger.facts if fact.label == "Total assets"] == [None] * 3
    [notice] = ledger.notices
    assert reading in notice


def test_a_total_spans_the_dates_and_a_column_of_words_is_no_header():
    ledger = sheet("Date,Remark,Revenue\n2031-03-31,wet,100\n2031-06-30,dry,110\nTotal,,210")
    assert periods(ledger, "Revenue") == [*QUARTERS[:2], "2031-01-01..2031-06-30"]


def test_bare_months_are_in_the_year_of_the_title():
    assert periods(sheet("Income statement 2031\n,Jan,Feb,Mar\nRevenue,100,110,120"), "Revenue") == MONTHS


def test_days_are_not_years():
    ledger = sheet("Item,2031-01-05,2031-01-12,2031-01-19\nRevenue,100,110,120")
    assert periods(ledger, "Revenue")[1] == "2031-01-06..2031-01-12"


def test_a_stated_length_beats_the_spacing():
    ledger = sheet("Twelve months ended,3/31/2031,6/30/2031,9/30/2031\nRevenue,400,410,420")
    assert (periods(ledger, "Revenue")[0], ledger.notices) == ("2030-04-01..2031-03-31", ())

import pytest

from tieout.core.errors import InputError
from tieout.sources.listings import Listing, Listings

LARGEST_FIRST = [
    ("H", "HOLT MOTOR CO"),
    ("V", "VERAGROUP INC"),
    ("OAL", "ORIEL AIR LINES, INC."),
    ("PEAR", "Pear Inc."),
    ("QUIL", "QUILL EDMUND CORP"),
    ("ASH", "ASHBY J K TRANSPORT SERVICES INC"),
    ("PHT", "Pear Hospitality Trust"),
    ("VTRN", "Vera Trends Inc"),
    ("HOLT", "Headland Industries, Inc."),
    ("OLOG", "ORIEL CORP. HOLDINGS Ltd"),
    ("FIZZ", "Lakeland Bottlers Inc"),
]
LISTINGS = Listings(Listing(cik, ticker, title) for cik, (ticker, title) in enumerate(LARGEST_FIRST, 1))


@pytest.mark.parametrize(
    ("company", "ticker"),
    [
        ("Holt", "H"),
        ("HOLT", "HOLT"),
        ("$holt", "HOLT"),
        ("fizz", "FIZZ"),
        ("pear", "PEAR"),
        ("Vera Trends", "VTRN"),
        ("Oriel Corp", "OLOG"),
        ("Edmund Quill", "QUIL"),
        ("The Edmund Quill Corporation", "QUIL"),
        ("J.K. Ashby", "ASH"),
    ],
)
def test_a_company_is_found_as_people_name_it(company, ticker):
    assert LISTINGS.find(company).ticker == ticker


@pytest.mark.parametrize(
    ("company", "offered"),
    [("holt", "HOLT, .*; H, "), ("Vera", "V, .*; VTRN, "), ("Oriel", "OAL, .*; OLOG, "), ("Fizz", "did you mean FIZZ")],
)
def test_a_name_that_may_be_another_companys_gets_the_candidates(company, offered):
    with pytest.raises(InputError, match=offered):
        LISTINGS.find(company)

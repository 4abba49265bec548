from contextlib import closing

import pytest

from tieout.core.ledger import Entry, Ledger, Profile
from tieout.language.scope import named_in, scoped
from tieout.store.database import Database
from tieout.store.derive import Original, derived_of

KETTLES, GLASS = (
    Entry(name=name, digest=name, profile=Profile(company=company), pages=None, facts=0)
    for name, company in (("kettles", "Harrowgate Kettle Corporation"), ("glass", "Quillon Glass Inc."))
)


def test_a_named_company_chooses_its_documents():
    assert scoped("Quillon's lease cost", [KETTLES, GLASS]) == ("its lease cost", [GLASS])


def test_no_company_leaves_them_all():
    assert scoped("lease cost", [KETTLES, GLASS]) == ("lease cost", [KETTLES, GLASS])


def test_a_name_alone_is_still_searched_for():
    assert scoped("Quillon", [KETTLES, GLASS]) == ("Quillon", [GLASS])


CROWD = [
    Profile("Orvale Glass Inc.", ticker="ORV", names=("Lumen",)),
    Profile("Lumen Freight Corp", ticker="D"),
    Profile("Orvale Glass Consolidated, Inc.", ticker="K"),
    Profile("Pask & Thorley Co", ticker="FCF"),
    Profile("Pask Group Ltd", ticker="TTM"),
    Profile("China Kettle Ltd", ticker="PT"),
    Profile("Quillon Mining Ltd", ticker="KILN"),
]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("crowd"))) as database:
        for number, profile in enumerate(CROWD):
            original = Original(str(number), "report.txt", bytes(number))
            ledger = Ledger(name=original.name, digest=original.digest, profile=profile)
            database.put(original, derived_of(ledger, indexed=False))
        yield database


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("ORV's TTM FCF and R&D per the 10-K", "0"),
        ("Orvale Glass's consolidated sales in China", "0"),
        ("Lumen sales at Orvale Glass", "0"),
        ("Orvale Glass kiln costs", "0"),
        ("Orvale Glass sales vs Quillon", "06"),
        ("Lumen Freight or Orvale Glass Consolidated", "12"),
        ("P&T sales", "3"),
        ("Pask sales", "4"),
        ("Kiln sales in China", ""),
    ],
)
def test_among_many_companies_a_mention_needs_more_to_count(crowd, question, expected):
    assert "".join(entry.name for entry in named_in(crowd, [question])) == expected

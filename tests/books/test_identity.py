"""Which documents are one company's."""

from contextlib import closing
from datetime import date
from itertools import permutations

import pytest

from tieout.books.companies import companies_of
from tieout.core.correction import Correction
from tieout.core.ledger import Entry, Ledger, Profile
from tieout.ledger.company_keys import own_keys
from tieout.store.database import Database
from tieout.store.derive import Original, derived_of


def filed(company, year, form="10-K", **known):
    return Profile(company, form=form, period_end=date(year, 12, 31), **known)


def said(company, year, **known):
    return filed(company, year, correction=Correction(company), **known)


CASES = {
    "capitals and apostrophes": (
        [filed("O'Dell's Corporation", 2030), filed("O’DELL’S CORPORATION", 2031), filed("ODELLS CORP", 2032)],
        "012",
    ),
    "accents and abbreviations": ([filed("Orrēl Int'l, Inc.", 2030), filed("Orrel International Inc", 2031)], "01"),
    "two legal forms": ([filed("Wick Harbor Corporation", 2030), filed("Wick Harbor Ltd.", 2031)], "0 1"),
    "two tickers": ([filed("Orrel Inc.", 2030, ticker="ORL"), filed("Orrel Inc.", 2031, ticker="KILN")], "0 1"),
    "two classes of shares": (
        [filed("Orrel Inc.", 2030, ticker="ORRA"), filed("Orrel Inc.", 2031, ticker="ORR")],
        "01",
    ),
    "two CIKs": ([filed("Orrel Inc.", 2030, cik=1), filed("Orrel Inc.", 2031, cik=2)], "0 1"),
    "two tax numbers": ([filed("Orrel Inc.", 2030, tax_number="1"), filed("Orrel Inc.", 2031, tax_number="2")], "0 1"),
    "an Inc. and its L.P.": (
        [filed("Orrel, Inc.", 2030, ticker="ORL"), filed("Orrel L.P.", 2031, ticker="ORL")],
        "0 1",
    ),
    "a ticker handed on": ([filed("Orrel", 2020, ticker="O", cik=1), filed("Pask", 2031, ticker="O", cik=2)], "0 1"),
    "a new holding company": (
        [filed("Orrel Inc.", 2030, ticker="ORL", cik=1), filed("Orrel Inc.", 2031, ticker="ORL", cik=2)],
        "01",
    ),
    "renamed, by its CIK": ([filed("Orrel", 2030, ticker="O", cik=1), filed("Pask", 2031, ticker="P", cik=1)], "01"),
    "renamed, by its tax number": ([filed("Orrel", 2030, tax_number="1"), filed("Pask", 2031, tax_number="1")], "01"),
    "renamed, by its own account": (
        [filed("Orrel Inc.", 2030), filed("Pask Inc.", 2031, aliases=("Orrel",), former_names=("Orrel",))],
        "01",
    ),
    "a former name that another has taken": (
        [filed("Orrel Inc.", 2033), filed("Pask Inc.", 2031, aliases=("Orrel",), former_names=("Orrel",))],
        "0 1",
    ),
    "a release under the short name": (
        [filed("Orrel Holdings, Inc.", 2030, aliases=("Orrel",)), filed("Orrel", 2031, "earnings release")],
        "01",
    ),
    "one that fits two": (
        [filed("Orrel Inc.", 2030, cik=1), filed("Orrel Inc.", 2030, cik=2), filed("Orrel Inc.", 2031)],
        "0 1 2",
    ),
    "one that fits by its legal form": (
        [filed("Orrel Inc.", 2030), filed("Orrel Ltd", 2030), filed("ORREL LIMITED", 2031)],
        "0 12",
    ),
    "no names": ([Profile(), Profile()], "0 1"),
    "set, against a CIK": ([filed("Orrel Inc.", 2030, cik=1), said("Orrel Inc.", 2031, cik=2)], "01"),
    "set apart": ([filed("Orrel Inc.", 2030, cik=1, ticker="O"), said("Orrel Glass", 2031, cik=1, ticker="O")], "0 1"),
}


def grouped(entries):
    return " ".join(sorted("".join(sorted(e.name for e in company.entries)) for company in companies_of(entries)))


@pytest.mark.parametrize(("profiles", "expected"), CASES.values(), ids=CASES)
def test_documents_are_grouped_alike_in_any_order(profiles, expected):
    entries = [Entry(name=str(n), digest=str(n), profile=p, pages=None, facts=0) for n, p in enumerate(profiles)]
    assert {grouped(order) for order in permutations(entries)} == {expected}


@pytest.mark.parametrize(("profiles", "expected"), CASES.values(), ids=CASES)
def test_a_company_is_found_whole_by_the_keys_of_any_of_its_documents(profiles, expected, tmp_path):
    with closing(Database(tmp_path)) as database:
        for number, profile in enumerate(profiles):
            original = Original(str(number), "report.txt", bytes(number))
            ledger = Ledger(name=original.name, digest=original.digest, profile=profile)
            database.put(original, derived_of(ledger, indexed=False))
        assert grouped(database.entries()) == expected
        for entry in database.entries():
            for key in own_keys(entry.profile):
                company = next(group for group in expected.split() if entry.name in group)
                assert company in grouped(database.entries_known_as([key])).split()

import pytest

from tieout.core.ledger import Entry, Profile
from tieout.plan.companies import Directory

PROFILES = [
    Profile("The Orvale Glass Company", ticker="ORV", names=("LumiPane",)),
    Profile("ORVALE GLASS CO"),
    Profile("Orvale Mining Ltd"),
    Profile("Pask & Thorley, Inc.", ticker="NOW"),
    Profile("Net Wharf Holdings, Inc."),
]
DIRECTORY = Directory(
    [Entry(name=str(n), digest=str(n), profile=profile, pages=None, facts=0) for n, profile in enumerate(PROFILES)]
)


def named(text):
    return [sorted(company.entries[0].name for company in mention.companies) for mention in DIRECTORY.mentions(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Orvale Glass's sales", [["0"]]),
        ("orv sales", [["0"]]),
        ("Orvale sales", [["0", "2"]]),
        ("P&T or Pask and Thorley", [["3"], ["3"]]),
        ("Pask & Thorly sales", [["3"]]),
        ("NOW sales", [["3"]]),
        ("what are net sales now", []),
        ("Net Wharf against Orvale Mining", [["4"], ["2"]]),
    ],
)
def test_names(text, expected):
    assert named(text) == expected


def test_spellings_of_one_name_are_one_company():
    assert [len(company.entries) for company in DIRECTORY.companies if company.entries[0].name == "0"] == [2]


def test_a_brand_finds_its_owner():
    assert [company.entries[0].name for company in DIRECTORY.owners("lumipane sales")] == ["0"]

import pytest

from tieout.core.ledger import Entry, Profile
from tieout.language.companies import Directory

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


OTHERS = [
    Profile("The Hal Brixey Company", subsidiaries=("Tidemoor Power Company",)),
    Profile("Delta Kiln Works, Inc."),
    Profile("Pask Airlines Inc.", names=("Quenby",)),
    Profile("Ada Quenby Corp"),
    Profile("Orrel Corp", aliases=("Selby Tool Holdings",), former_names=("Selby Tool Holdings",)),
    Profile("Orrel Ltd"),
    Profile("American Kettle Co"),
    Profile("O'Dell's Corp"),
]
BY_SHORT_NAMES = Directory(
    [Entry(name=str(n), digest=str(n), profile=profile, pages=None, facts=0) for n, profile in enumerate(OTHERS)]
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What was Brixey's revenue?", "0"),
        ("Brixey revenue in 2024", "0"),
        ("Pask sales vs Brixey", "2 0"),
        ("What was Delta's revenue?", "1"),
        ("revenue for Delta in 2024", "1"),
        ("American's revenue", "6"),
        ("Selby Tool revenue", "4"),
        ("Orrel revenue", "45"),
        ("Orrel Ltd's revenue", "5"),
        ("odells revenue", "7"),
        ("O'Dell's revenue", "7"),
        ("Pask's payments to Brixey", "2"),
        ("And Quenby sales?", ""),  # which is another company's brand
        ("What was the delta in revenue?", ""),
        ("Delta revenue from 2023 to 2024", ""),
        ("What was Jon Brixey's revenue?", ""),
        ("jon brixey's revenue", ""),
        ("Brixey Stanton revenue", ""),
        ("Bank of Brixey's revenue", ""),
        ("Delta Apparel's revenue", ""),
        ("American Express revenue", ""),
        ("Zorbane Airlines' revenue", ""),
        ("Selby's revenue", ""),
        ("Pask Airlines L.P. revenue", ""),
    ],
)
def test_a_word_of_a_name_counts_only_where_it_is_the_whole_name(text, expected):
    found = ("".join(sorted(c.entries[0].name for c in mention.companies)) for mention in BY_SHORT_NAMES.mentions(text))
    assert " ".join(found) == expected


def test_a_subsidiary_finds_its_parent():
    assert [company.entries[0].name for company in BY_SHORT_NAMES.owners("Tidemoor net income")] == ["0"]
    assert BY_SHORT_NAMES.owners("Zorbane Tidemoor net income") == ()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("delta", "1"),
        ("Orrel", "45"),
        ("Orrel Ltd", "5"),
        ("Delta X", ""),
        ("Orrell", "45"),
        ("Orrel (Selby Tool)", "4"),
    ],
)
def test_what_is_known_to_be_a_name_needs_no_context(name, expected):
    assert "".join(company.entries[0].name for company in BY_SHORT_NAMES.called(name)) == expected

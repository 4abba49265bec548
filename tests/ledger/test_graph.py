import pytest

from tests.support.filings import filing, ledger

BODY = """
    OVERVIEW
    Our debt is described in Note 2.
    Inventories of raw materials and finished goods rose as we built stocks of raw materials ahead of new orders.
    We make kilns at our subsidiary, Orrel Ovens GmbH. Marsh Bricks Ltd., our main supplier, is nearby.
    Our largest customers are Tilery Inc. and Potsworth Corporation. We compete with Blaze Corp.
    Sales of the FireBox rose, as the FireBox is new. Dealers in Europe like the FireBox, in Europe and beyond Europe.
    BALANCE SHEETS
     | December 31, 2024 | December 31, 2023
    Cash | 410 | 350
    Inventories | 920 | 780
    Total assets | 1,330 | 1,130
    NOTE 1. INVENTORIES
    The table below shows inventories.
     | December 31, 2024 | December 31, 2023
    Raw materials (1) | 500 | 400
    Finished goods | 420 | 380
    Total | 920 | 780
    (1) Mostly clay.
    NOTE 2. DEBT
     | 2024 | 2023
    FireBox | 7 | 6
    Europe | 3 | 2
"""


@pytest.fixture(scope="module")
def read():
    return ledger("a", filing("Acme Corp", BODY))


def edges(read, kind):
    """Links of a kind, between the opening words of their ends."""
    words = {sentence.source: sentence.text[:12] for sentence in reversed(read.sentences)}
    words |= {node.id: node.title for node in read.nodes if node.kind == "section"}
    words |= {table.id: f"table in {table.section[-1]}" for table in read.tables}
    words |= {fact.id: f"{fact.label} {fact.text}" for fact in read.facts}
    return {(words[link.source], words[link.target]) for link in read.links if link.kind == kind}


def test_sections_hold_their_blocks(read):
    assert ("NOTE 1. INVENTORIES", "table in NOTE 1. INVENTORIES") in edges(read, "structural")


def test_references(read):
    assert edges(read, "reference") == {
        ("Our debt is ", "NOTE 2. DEBT"),
        ("The table be", "table in NOTE 1. INVENTORIES"),
        ("table in NOTE 1. INVENTORIES", "(1) Mostly c"),
    }


def test_a_paragraph_is_linked_to_the_table_on_its_subject(read):
    found = edges(read, "semantic")
    assert ("Inventories ", "table in NOTE 1. INVENTORIES") in found
    assert ("Inventories ", "table in NOTE 2. DEBT") not in found


def test_a_line_is_linked_to_its_next_period(read):
    assert ("Cash 350", "Cash 410") in edges(read, "temporal")


def test_parts_are_linked_to_totals_and_notes_to_statements(read):
    found = edges(read, "accounting")
    assert ("Cash 410", "Total assets 1,330") in found
    assert ("Total 920", "Inventories 920") in found


def test_related_companies(read):
    assert {(entity.name, entity.relation) for entity in read.entities} == {
        ("Orrel Ovens GmbH", "subsidiary"),
        ("Marsh Bricks Ltd.", "supplier"),
        ("Tilery Inc.", "customer"),
        ("Potsworth Corporation", "customer"),
    }


def test_brands_are_the_companys_own_names_and_places_are_not(read):
    assert read.profile.names == ("FireBox",)

"""Whose each figure is, on a fictional filing with and without tags."""

from decimal import Decimal

import pytest

from tests.support.filings import ledger
from tests.support.tables import Reading
from tieout.core.fact import Instrument
from tieout.ledger.owners.fellows import addends, alike_blocks
from tieout.ledger.owners.instruments import instrument_of
from tieout.ledger.owners.names import name_in
from tieout.ledger.owners.outline import Outline

REPORT = """
    # Business
    We manage our operations in three reportable segments: Marine Canvas, Orchard Netting and Velmora.
    At year end we had approximately 9,400 employees.
    # Velmora Segment
    The Velmora segment weaves technical cloth. It employed approximately 2,150 people.
    (In millions) | 2031 | 2030
    Revenue | $ 1,207 | $ 1,114
    Salaries and benefits | 611 | 587
    Operating income | 143 | 128
    # Results of Operations
    Revenue increased 7% to $5,318 million, driven by growth in Marine Canvas.
    Orchard Netting revenue was $1,649 million, and Marine Canvas revenue was $2,462 million.
    We recorded an impairment of $37 million in the Orchard Netting segment.
    Backlog in the Marine Canvas segment and the Velmora segment was $918 million.
    We repaid $250 million of 3.125% senior notes due 2031.
    # Consolidated Statements of Operations
    (In millions) | 2031 | 2030
    Revenue | $ 5,318 | $ 4,966
    Cost of sales | 3,871 | 3,702
    Selling, general and administrative | 764 | 701
    Operating income | 683 | 563
    Income taxes | 152 | 131
    Net income | 531 | 432
    # Note 8. Debt
    Long-term debt consisted of the following (in millions):
    | 2031 | 2030
    4.25% notes due 2036 | $ 795 | $ 794
    5.10% notes due 2044 | 493 | 492
    Total debt | 1,288 | 1,286
    # Note 14. Segment Information
    The following table presents information by reportable segment (in millions):
    | 2031 | 2030
    Marine Canvas: | |
      Revenue | $ 2,462 | $ 2,290
      Operating income | 356 | 301
    Orchard Netting: | |
      Revenue | 1,649 | 1,562
      Operating income | 239 | 187
    Velmora: | |
      Revenue | 1,207 | 1,114
      Operating income | 143 | 128

    The following table presents revenue by segment and geographic region (in millions):
    | Marine Canvas | Orchard Netting | Velmora | Total
    United States | $ 1,411 | $ 903 | $ 655 | $ 2,969
    Europe | 702 | 518 | 341 | 1,561
    Asia Pacific | 349 | 228 | 211 | 788
    Total revenue | 2,462 | 1,649 | 1,207 | 5,318
"""


@pytest.fixture(scope="module")
def report():
    return Reading(REPORT).ledger


def owners(ledger, digits, origin="table"):
    """Those of every fact that is printed with these digits."""
    facts = [fact for fact in ledger.facts if fact.origin == origin and fact.text.strip("$ ") == digits]
    return {" + ".join(f"{owner.kind}: {owner.name}" for owner in fact.owner) for fact in facts}


@pytest.mark.parametrize(
    ("digits", "owner"),
    [
        ("356", "segment: Marine Canvas"),
        ("1,649", "segment: Orchard Netting"),
        ("1,561", "place: Europe"),
        ("518", "segment: Orchard Netting + place: Europe"),
        ("611", "segment: Velmora"),
        ("795", "instrument: 4.25% notes due 2036"),
        ("5,318", ""),
        ("531", ""),
        ("1,288", ""),
    ],
)
def test_a_cell_is_of_the_parts_that_its_block_row_column_or_section_names(report, digits, owner):
    assert owners(report, digits) == {owner}


@pytest.mark.parametrize(
    ("digits", "owner"),
    [
        ("9,400", ""),
        ("2,150", "segment: Velmora"),
        ("7%", ""),
        ("5,318 million", ""),
        ("1,649 million", "segment: Orchard Netting"),
        ("2,462 million", "segment: Marine Canvas"),
        ("37 million", "segment: Orchard Netting"),
        ("918 million", "unknown: Marine Canvas, Velmora"),
        ("250 million", "instrument: 3.125% senior notes due 2031"),
    ],
)
def test_a_figure_in_a_sentence_is_of_its_complement_its_subject_or_its_section(report, digits, owner):
    assert owners(report, digits, "text") == {owner}


def test_a_debt_has_its_coupon_and_maturity(report):
    terms = {fact.text.strip("$ "): fact.instrument for fact in report.facts}
    assert terms["493"] == Instrument(Decimal("5.10"), 2044)
    assert terms["250 million"] == Instrument(Decimal("3.125"), 2031)
    assert terms["1,288"] is None


def test_a_debts_terms_may_stand_in_columns_of_their_own():
    page = Reading("""
        # Note 6. Long-term debt
        Interest rate % | Maturity | 2031 | 2030
        3.25 | 2036 | $ 748 | $ 747
        4.10 | 2043 | 497 | 496
    """)
    assert page["497"].instrument == Instrument(Decimal("4.10"), 2043)


@pytest.mark.parametrize(
    ("name", "coupon", "maturity"),
    [
        ("6 7/8% debentures due March 15, 2039", "6.875", 2039),
        ("5½% 2033 Notes", "5.5", 2033),
        ("2.0% to 4.5% notes maturing 2032 through 2051", None, 2051),
        ("Floating rate notes due 2034, SOFR plus 0.87%", None, 2034),
        ("2029 Credit Facility", None, None),
    ],
)
def test_terms_are_read_from_a_debts_name(name, coupon, maturity):
    assert instrument_of(name) == Instrument(coupon and Decimal(coupon), maturity)


@pytest.mark.parametrize(
    "printed",
    ["Total Marine Canvas", "Marine Canvas segment net sales (1)", "Revenues from Marine Canvas", "Marine Canvas (MC)"],
)
def test_a_name_is_without_what_is_measured(printed):
    assert name_in(printed) == "Marine Canvas"


def test_the_companys_column_beside_the_groups_is_the_parents():
    page = Reading("""
        # 14. Trade and other receivables
        | Group | < | Company | <
        £'000 | 2031 | 2030 | 2031 | 2030
        Trade receivables | 4,120 | 3,877 | 215 | 190
        Prepayments | 640 | 598 | 71 | 66
    """)
    assert owners(page.ledger, "215") == {"entity: Parent company"}
    assert owners(page.ledger, "4,120") == {""}


def test_summarised_accounts_of_others_are_not_the_companys():
    page = Reading("""
        Summarized financial information for our equity method investees is as follows (in millions):
        | 2031 | 2030
        Revenue | $ 8,112 | $ 7,540
        Net income | 420 | 388
    """)
    assert [owner.kind for owner in page["8,112"].owner] == ["entity"]


def test_a_sentence_is_of_a_segment_or_subsidiary_that_only_its_heading_names():
    page = Reading("""
        # Business
        Kestrel Dyeworks, Inc., our wholly owned subsidiary, dyes yarn.
        # Freight Forwarding Operating Segment
        With approximately 1,500 employees, it serves mills everywhere.
        # Kestrel Dyeworks, Inc.
        At year end there were 620 employees.
        # Results by Segment
        We closed 14 plants.
    """).ledger
    assert owners(page, "1,500", "text") == {"segment: Freight Forwarding"}
    assert [owner.kind for fact in page.facts if fact.text == "620" for owner in fact.owner] == ["entity"]
    assert owners(page, "14", "text") == {""}
    assert not any(fact.line for fact in page.facts)
    assert [fact.path for fact in page.facts if fact.text == "1,500"] == [("Freight Forwarding",)]


def test_a_footnote_is_of_the_cells_that_bear_its_mark_and_a_list_of_its_lead_in():
    notes = """
    (1) Includes a charge of $29 million for closing a mill.
    Orchard Netting includes:
    • a legal settlement of $17 million
    Interest paid was $61 million.
    """
    page = Reading(
        REPORT.replace("Operating income | 356", "Operating income^1 | 356", 1).split("\n\n")[0] + notes
    ).ledger
    assert owners(page, "29 million", "text") == {"segment: Marine Canvas"}
    assert owners(page, "17 million", "text") == {"segment: Orchard Netting"}
    assert owners(page, "61 million", "text") == {""}


def test_a_table_is_of_the_segment_that_its_introduction_speaks_of():
    table = """
    # Note 15. Derivatives
    The following table presents Orchard Netting's interest rate swaps (in millions):
    | 2031 | 2030
    Notional amount | $ 845 | $ 812
    """
    assert owners(Reading(REPORT + table).ledger, "845") == {"segment: Orchard Netting"}


@pytest.mark.parametrize(
    ("introduction", "label", "kind"),
    [
        ("The purchase price allocation was as follows", "Inventories", "acquisition"),
        ("The assets and liabilities of our consolidated VIEs were as follows", "Inventories", "entity"),
        ("The fair values of pension plan assets were as follows", "Cash", "plan"),
        ("Shares outstanding were as follows", "Class B common stock", "class"),
    ],
)
def test_stock_phrases_tell_that_a_figure_is_not_the_whole_companys(introduction, label, kind):
    page = Reading(f"{introduction} (in millions):\n| 2031 | 2030\n{label} | 412 | 398\nOther | 55 | 51")
    assert [owner.kind for owner in page["412"].owner] == [kind]


def test_an_income_statements_products_and_services_are_parts_but_a_lone_cost_is_not():
    page = Reading("""
        # Consolidated Statements of Operations
        (In millions) | 2031 | 2030
        Sales of equipment | $ 3,118 | $ 2,966
        Sales of services | 2,200 | 2,000
        Total revenue | 5,318 | 4,966
        Cost of products sold | 3,871 | 3,702
        Income taxes | 152 | 131
        Net income | 1,295 | 1,133
    """)
    assert [len(page[digits].owner) for digits in ("3,118", "2,200", "5,318", "3,871")] == [1, 1, 0, 0]


def test_blocks_over_the_same_rows_are_fellows_and_so_are_rows_with_one_total():
    outline = Outline(Reading(REPORT).ledger)

    def texts(sets):
        return [[outline.captions[each].text for each in fellows] for fellows in sets]

    assert texts(alike_blocks(outline)) == [["Marine Canvas", "Orchard Netting", "Velmora"]]
    assert ["United States", "Europe", "Asia Pacific"] in texts(addends(outline))


def tagged(*rows):
    """A table whose rows are a label, digits, and the axes of their tag. With None for axes there is no tag."""
    contexts, cells = "", ""
    for number, (label, digits, axes) in enumerate(rows):
        members = "".join(
            f'<xbrldi:explicitMember dimension="{axis}">{member}</xbrldi:explicitMember>'
            for axis, member in (axes or {}).items()
        )
        contexts += (
            f'<xbrli:context id="c{number}"><xbrli:entity><xbrli:segment>{members}</xbrli:segment></xbrli:entity>'
            "<xbrli:period><xbrli:instant>2031-12-31</xbrli:instant></xbrli:period></xbrli:context>"
        )
        tag = f'<ix:nonFraction name="us-gaap:Assets" contextRef="c{number}" unitRef="u">{digits}</ix:nonFraction>'
        cells += f"<tr><td>{label}</td><td>{digits if axes is None else tag}</td></tr>"
    unit = '<xbrli:unit id="u"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'
    header = f"<div style='display:none'><ix:header><ix:resources>{contexts}{unit}</ix:resources></ix:header></div>"
    table = f"<table><tr><td></td><td>December 31, 2031</td></tr>{cells}</table>"
    return ledger("tagged", f"<html><body>{header}{table}</body></html>".encode())


def test_axes_give_the_owner_in_the_printed_words_or_else_the_members():
    segment, items = "us-gaap:StatementBusinessSegmentsAxis", "srt:ConsolidationItemsAxis"
    filing = tagged(
        ("Sails & Awnings (1)", "410", {segment: "x:SailsAndAwningsSegmentMember"}),
        ("Looms", "520", {segment: "x:OrchardNettingMember", "srt:ProductOrServiceAxis": "x:LoomsMember"}),
        ("eLoom", "35", {"srt:ProductOrServiceAxis": "x:ELoomMember"}),
        ("Norway", "46", {"srt:StatementGeographicalAxis": "country:NO"}),
        ("All segments", "930", {items: "us-gaap:OperatingSegmentsMember"}),
        ("Corporate", "64", {items: "us-gaap:CorporateNonSegmentMember"}),
        ("Level 2", "77", {"us-gaap:FairValueByFairValueHierarchyLevelAxis": "us-gaap:FairValueInputsLevel2Member"}),
        ("Tidewater Dyes", "88", {"dei:LegalEntityAxis": "x:TidewaterDyesMember"}),
    )
    assert owners(filing, "410") == {"segment: Sails & Awnings"}
    assert {owner.name for fact in filing.facts if fact.text == "520" for owner in fact.owner} == {
        "Orchard Netting",
        "Looms",
    }
    assert owners(filing, "35") | owners(filing, "46") == {"product: eLoom", "place: Norway"}
    assert owners(filing, "64") == {"segment: Corporate"}
    assert owners(filing, "88") == {"entity: Tidewater Dyes"}
    assert owners(filing, "930") == owners(filing, "77") == {""}

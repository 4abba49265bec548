import re
from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger
from tieout.ledger.lines import LINES, canonical_value, is_tagged
from tieout.ledger.lines.concepts import Caption, chances_of
from tieout.ledger.lines.debt import PARTS_OF_DEBT
from tieout.program.metrics import parts_of

INCOME = "CONSOLIDATED STATEMENTS OF INCOME\n | Year ended December 31, 2024\n"
BALANCES = "CONSOLIDATED BALANCE SHEETS\n | December 31, 2024\n"
CASH_FLOWS = "CONSOLIDATED STATEMENTS OF CASH FLOWS\n | Year ended December 31, 2024\n"


def lines_of(*parts):
    """Each line's canonical value. In `parts`, ";" separates a table's rows."""
    facts = ledger("a", filing("Acme Corp", "".join(parts).replace(";", "\n"))).facts
    found = {(fact.line, canonical_value(fact)) for fact in facts if fact.line}
    assert len(dict(found)) == len(found), found
    return dict(found)


def test_the_table_of_lines_is_sound():
    aliases = [alias for line in LINES.values() for alias in line.aliases]
    assert len(aliases) == len(set(aliases))
    for line in LINES.values():
        for pattern in (*line.labels, line.never_under, line.kind_of_debt):
            re.compile(pattern)
    assert LINES["capex"].additive
    assert not any(LINES[name].additive for name in ("eps_diluted", "shares_basic", "cash", "effective_tax_rate"))


def test_total_debt_adds_every_line_that_a_row_of_debt_may_take():
    assert parts_of("total_debt") | parts_of("other_debt") == set(PARTS_OF_DEBT)


def test_one_companys_name_is_as_good_as_anothers_to_the_model():
    caption = Caption("income", "Net income attributable to Acme")
    assert chances_of([caption]) == chances_of([caption._replace(label="Net income attributable to Orvale")])


def test_the_total_wins_over_net_sales():
    lines = lines_of(INCOME, "Net sales | 90; Membership fees | 10; Total revenues | 100; Cost of sales | 60")
    assert lines == {"revenue": 100, "cost_of_revenue": 60}


def test_parts_with_no_total_are_no_line():
    lines = lines_of(INCOME, "Revenue | 100; Cost of products | 40; Cost of services | 20; Operating income | 40")
    assert "cost_of_revenue" not in lines


def test_gross_profit_names_the_rows_that_make_it():
    lines = lines_of(INCOME, "Kilns | 100; Firing and clay | 60; Gross profit | 40")
    assert lines == {"revenue": 100, "cost_of_revenue": 60, "gross_profit": 40}


def test_costs_are_positive_with_or_without_brackets():
    body = INCOME + "Turnover | 100\nCost of sales | (60)\nGross profit | 40"
    cost = next(fact for fact in ledger("a", filing("Acme plc", body)).facts if fact.line == "cost_of_revenue")
    assert (cost.value, canonical_value(cost), cost.negated) == (-60, 60, True)


@pytest.mark.parametrize(
    ("rows", "tax", "net"),
    [
        ("Profit before tax | 50; Taxation | (10); Profit for the year | 40", 10, 40),
        ("Income before income taxes | 50; Income taxes | (10); Net income | 60", -10, 60),
        ("Loss before income taxes | (50); Income tax benefit | 10; Net loss | (40)", -10, -40),
        ("Loss before income taxes | 50; Income tax expense | 10; Net loss | 60", 10, -60),
    ],
)
def test_arithmetic_signs_the_tax_and_words_sign_a_loss(rows, tax, net):
    lines = lines_of(INCOME, "Revenue | 500;", rows)
    assert (lines["income_tax"], lines["net_income"]) == (tax, net)


@pytest.mark.parametrize(
    "last", ["Net income attributable to Acme", "Net income attributable to common stockholders", "Acme share"]
)
def test_net_income_is_the_parents(last):
    lines = lines_of(INCOME, f"Revenue | 500; Net income | 50; Less noncontrolling interests | 5; {last} | 45")
    assert (lines["net_income"], lines["net_income_total"]) == (45, 50)


@pytest.mark.parametrize(
    ("printed", "own", "share"), [("(14)", 86, 14), ("14", 86, 14), ("14", 114, -14), ("(14)", 114, -14)]
)
def test_arithmetic_signs_the_minorities_share(printed, own, share):
    rows = f"""Revenue | 500; Net income | 100; Net income attributable to noncontrolling interests | {printed};
        Net income attributable to Acme | {own}"""
    assert lines_of(INCOME, rows)["net_income_noncontrolling"] == share


def test_a_table_with_a_statements_totals_stands_for_it_whatever_its_title():
    results = """RESULTS AND OTHER INFORMATION; | Year ended December 31, 2024; Revenue | 900;
        Income before taxes | 120; Provision for taxes | 20; Net income | 100;
        Less: Net income attributable to non-controlling interests | 3; Net income attributable to Acme | 97;"""
    flows = "Net income | 100; Depreciation | 9; Net cash provided by operating activities | 109"
    lines = lines_of(results, CASH_FLOWS, flows)
    assert (lines["net_income"], lines["net_income_total"]) == (97, 100)


def test_earnings_per_share_are_told_from_those_of_continuing_operations():
    rows = """Revenue | 900; Net income | 61; Diluted earnings per share: |;
        Income from continuing operations attributable to Acme Corp common stockholders | $0.58;
        Income from discontinued operations attributable to Acme Corp common stockholders | 0.03;
        Net income attributable to Acme Corp common stockholders | $0.61"""
    lines = lines_of(INCOME, rows)
    assert (lines["eps_diluted"], lines["eps_diluted_continuing"]) == (Decimal("0.61"), Decimal("0.58"))


def test_a_partnerships_earnings_are_per_unit():
    lines = lines_of(INCOME, "Revenue | 900; Net loss | (127); Net loss per limited partner unit | $(0.10)")
    assert (lines["net_income"], lines["eps_basic"]) == (-127, Decimal("-0.10"))


@pytest.mark.parametrize("label", ["Payments of dividends to stockholders", "Cash used to pay dividends"])
def test_the_model_knows_labels_that_no_pattern_has(label):
    rows = f"""Net cash provided by operating activities | 40; Net cash used in investing activities | (12);
        {label} | (7); Net cash used in financing activities | (7)"""
    assert lines_of(CASH_FLOWS, rows)["dividends_paid"] == 7


def test_an_untagged_row_gets_a_concept_only_where_the_model_is_sure():
    rows = "Goodwill | 40\nKiln linings in transit | 3\nTotal assets | 43"
    facts = ledger("a", filing("Acme Corp", BALANCES + rows)).facts
    assert [fact.concept for fact in facts] == ["Goodwill", None, "Assets"]
    assert not any(map(is_tagged, facts))


def test_a_segments_staff_are_not_the_companys():
    text = """SEGMENT INFORMATION; Net sales by segment were as follows:; | 2024 | 2023; Acme Kilns | 60 | 50;
        Acme Glazes | 40 | 30; Total | 100 | 80; OUR PEOPLE;
        As of December 31, 2024, Acme Kilns employed approximately 2,450 employees."""
    assert "employees" not in lines_of(text)


def test_preferred_dividends_come_after_net_income():
    rows = "Revenue | 500; Net income | 50; Preferred dividends | 5; Net income available to common stockholders | 45"
    lines = lines_of(INCOME, rows)
    assert (lines["net_income"], lines["net_income_common"]) == (50, 45)


def test_operating_expenses_that_hold_the_cost_of_sales_are_total_costs():
    rows = "Revenue | 100; Cost of sales | 60; Marketing | 15; Total operating expenses | 75; Operating income | 25"
    lines = lines_of(INCOME, rows)
    assert lines["total_costs"] == 75
    assert "operating_expenses" not in lines


def test_basic_and_diluted_rows_are_read_by_their_heading():
    rows = """Revenue | 900; Earnings per share: |; Basic | 2.10; Diluted | 2.05;
        Weighted average shares: |; Basic | 40; Diluted | 41"""
    lines = lines_of(INCOME, rows)
    assert [lines[name] for name in ("eps_basic", "eps_diluted")] == [Decimal("2.10"), Decimal("2.05")]
    assert [lines[name] for name in ("shares_basic", "shares_diluted")] == [40, 41]


def test_a_row_is_current_or_not_by_its_place():
    rows = """Cash | 5; Total current assets | 5; Property and equipment | 30; Less accumulated depreciation | (10);
        Net | 20; Total assets | 25; Term debt | 2; Total current liabilities | 2; Term debt | 9;
        Total Acme stockholders' equity | 13; Noncontrolling interests | 1; Total stockholders' equity | 14;
        Total liabilities and equity | 25"""
    lines = lines_of(BALANCES, rows)
    assert (lines["current_long_term_debt"], lines["long_term_debt"]) == (2, 9)
    assert (lines["ppe"], lines["equity"], lines["total_equity"]) == (20, 13, 14)


def test_a_movement_in_cash_flows_is_no_balance():
    rows = """Inventories | (7); Accounts payable | 3; Net cash provided by operating activities | 40;
        Purchases of property and equipment | (12); Net cash used in investing activities | 12"""
    assert lines_of(CASH_FLOWS, rows) == {"operating_cash_flow": 40, "capex": 12, "investing_cash_flow": -12}


def test_a_segment_is_not_the_company_and_an_agreeing_summary_is():
    statement = INCOME + "Revenue | 100\nOperating income | 20\n"
    segment = "KILNS\n | 2024 | 2023\nRevenue | 30 | 25\nOperating income | 4 | 3\n"
    summary = "SELECTED DATA\n | 2024 | 2023\nRevenue | 100 | 90\nStores | 4 | 3"
    facts = ledger("a", filing("Acme Corp", statement + segment + summary)).facts
    assert {(fact.end.year, fact.value) for fact in facts if fact.line == "revenue"} == {(2024, 100), (2023, 90)}


def test_an_untitled_page_has_lines_too():
    page = b"""<table><tr><td></td><td>2024</td></tr><tr><td>Net sales</td><td>$80</td></tr>
        <tr><td>Net earnings</td><td>9</td></tr></table>"""
    assert [fact.line for fact in ledger("a", page).facts] == ["revenue", "net_income"]


def test_sentences_give_staff_and_costs_that_no_statement_has():
    text = """At December 31, 2024, we had 4,300 employees, including 900 employees in Spain.
        Advertising costs were $8 million in 2024. Advertising costs rose $1 million in 2024.
    """
    assert lines_of(text, INCOME, "Revenue | 100; Net income | 9") == {
        "employees": 4300,
        "advertising": 8_000_000,
        "revenue": 100,
        "net_income": 9,
    }


@pytest.mark.parametrize(
    "text",
    [
        "As of December 31, 2024, our employee headcount worldwide was 45,210.",
        "The number of regular employees was 45,210 at December 31, 2024.",
        "At December 31, 2024, we employed 45,210 persons on a full-time basis.",
        "Each of our 45,210 full- and part-time employees in 12 countries makes a difference.",
        "At December 31, 2024, we had 45,210 employees. In 2024, we employed 50,000 people.",
    ],
)
def test_the_headcount_is_the_whole_staff_on_a_day(text):
    assert lines_of(text, " In 2024, over 3,000 employees worldwide took part in training.") == {"employees": 45210}


def test_staff_who_are_counted_in_two_kinds_have_a_headcount_only_if_it_is_of_both():
    text = "At December 31, 2024, we employed about 3,200 permanent full-time and about 2,100 part-time employees."
    assert lines_of(text, " At December 31, 2024, the mill had closed, with 150 employees.") == {}
    assert lines_of(text, " At December 31, 2024, we had 5,300 employees.") == {"employees": 5300}


def test_those_who_took_part_in_something_are_no_headcount():
    assert lines_of("In 2024, over 3,000 employees worldwide took part in training.") == {}


def test_each_year_of_a_list_has_its_own_headcount():
    text = "At December 31, 2024 and 2023, we had 690 and 790 employees, respectively, of which 80 and 90 were abroad."
    facts = ledger("a", filing("Acme Corp", text)).facts
    assert {(fact.end.year, fact.value) for fact in facts if fact.line} == {(2024, 690), (2023, 790)}


@pytest.mark.parametrize(("last", "line"), [(40, "revenue"), (15, None)])
def test_quarters_are_a_line_where_they_add_up_to_its_year(last, line):
    ends = ("March 31", "June 30", "September 30", "December 31")
    header = "".join(f" | Three months ended {end}, 2024" for end in ends)
    text = f"{INCOME}Revenue | 100\nNet income | 9\n\nQUARTERLY RESULTS\n{header}\nRevenue | 10 | 20 | 30 | {last}"
    assert [fact.line for fact in ledger("a", filing("Acme Corp", text)).facts if fact.text == str(last)] == [line]

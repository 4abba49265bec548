import pytest

from tieout import InputError, Library, ProgramError, Turn
from tieout.store.database import Database
from tieout.store.definitions import Definitions

M = 10**6
OWNER = "net_income + depreciation_amortization - capex"
RATE = 37.3 / 169.6  # the effective tax rate
GROWTH = 1284.6 / 1172.3 - 1


@pytest.fixture
def house(library, demo_10k):
    library.add(demo_10k)
    library.define("owner earnings", OWNER)
    library.define("FCF", "operating_cash_flow - capex - stock_compensation")
    return library


def test_ask_table_and_check_use_a_definition_and_say_so(house):
    note, value = f"House definition: owner earnings = {OWNER}.", 132_300_000 + 44_700_000 - 58_300_000
    answer = house.ask("What were owner's earnings in 2024?")
    [cell] = house.table("Owner Earnings", "Tarnwick", "FY2024").blocks[0].rows[0].cells
    assert (answer.value, cell.value) == (value, value)
    assert note in answer.notes
    assert note in cell.notes
    [right] = house.check("Tarnwick's owner earnings were $118.7 million in 2024.").claims
    [wrong] = house.check("Tarnwick's owner earnings were $141.9 million in 2024.").claims
    assert (right.status, wrong.status, wrong.correction) == ("supported", "wrong", "$118,700 thousand")
    assert note in right.note
    assert note in wrong.note


def test_it_replaces_a_built_in_metric_under_all_its_names_until_removed(house):
    assert house.ask("Free cash flow in 2024?").value == 118 * M
    assert float(house.ask("Free cash flow margin in 2024?").value) == pytest.approx(100 * 118 / 1284.6)
    assert house.ask("What was FCF in 2024? Define FCF as operating cash flow - capex.").value == 130_400_000
    house.undefine("free cash flow")
    answer = house.ask("Free cash flow in 2024?")
    assert answer.value == 130_400_000
    assert not [note for note in answer.notes if "House" in note]


@pytest.mark.parametrize(
    ("name", "formula", "value"),
    [
        ("owner margin", "percent(owner_earnings / revenue)", 100 * 118.7 / 1284.6),
        ("EBITDA", "ebitda + stock_compensation", (186.6 + 44.7 + 12.4) * M),
        ("taxed profit", "=Operating_Income × (1 − 0.21)", 186.6 * 0.79 * M),
        (
            "Rule of 40",
            "growth(revenue, prior(revenue)) + percent(fcf / revenue)",
            128460 / 1172.3 - 100 + 11800 / 1284.6,
        ),
        ("stock cover", "days(period_days * mean(inventory) / cogs)", 365 * (196.4 + 204.7) / 2 / 796.5),
        ("gross intake", "either(net_interest_income, revenue) + optional(deposits)", 1284.6 * M),
    ],
)
def test_the_forms_of_a_formula(house, name, formula, value):
    house.define(name, formula)
    answer = house.ask(f"What was Tarnwick's {name} in 2024?")
    assert float(answer.value or "nan") == pytest.approx(value), answer.text
    assert house.export(answer).startswith(b"PK")


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("operating_income * (1 - effective_tax_rate)", 186.6 * M * (1 - RATE)),
        ("operating_income * (-effective_tax_rate + 1)", 186.6 * M * (1 - RATE)),
        ("operating_income * (1 - ratio(effective_tax_rate))", 186.6 * M * (1 - RATE)),
        ("revenue * (1 + growth(revenue, prior(revenue)))", 1284.6 * M * (1 + GROWTH)),
        ("revenue / (growth(revenue, prior(revenue)) + 1)", 1172.3 * M),
        ("(1 + revenue_growth) * (1 + revenue_growth) - 1", 100 * ((1 + GROWTH) ** 2 - 1)),
        ("effective_tax_rate - 1", 100 * (RATE - 1)),
        ("effective_tax_rate - 0.21", 100 * RATE - 21),
        ("effective_tax_rate - 21 / 100", 100 * RATE - 21),
        ("1 + 0.05 - effective_tax_rate", 105 - 100 * RATE),
        ("max(effective_tax_rate, 0.25)", 25),
        ("revenue * (1 - either(percent(deposits / revenue), 0.25))", 0.75 * 1284.6 * M),
        ("revenue * (1 - either(percent(deposits / revenue), 25))", 0.75 * 1284.6 * M),
        ("100 - effective_tax_rate", 100 - 100 * RATE),
        ("effective_tax_rate - 5", 100 * RATE - 5),
        ("eps - 0.21", 2.5),
    ],
)
def test_a_number_beside_a_percentage_means_what_an_analyst_means(house, formula, value):
    house.define("house figure", formula)
    answer = house.ask("What was the house figure in 2024?")
    assert float(answer.value or "nan") == pytest.approx(value), answer.text
    assert house.export(answer).startswith(b"PK")  # which runs the program again, from its text alone


def test_a_question_keeps_its_points(house):
    assert house.ask("Was the tax rate above 1% in 2024?").value == "yes"
    assert float(house.ask("What was the tax rate plus 1 in 2024?").value) == pytest.approx(100 * RATE + 1)


def test_definitions_that_were_stored_earlier_answer(tmp_path, demo_10k):
    database = Database(tmp_path / "old")
    with Definitions(database.connections).editing() as formulas:
        formulas["taxed profit"] = "operating_income * (1 - effective_tax_rate)"
        formulas["operating profit"] = "operating_profit + stock_compensation"
        formulas["run rate"] = "operating_profit / 4"
    database.close()
    with Library(tmp_path / "old") as library:
        names = "taxed profit", "operating profit", "run rate", "operating income"
        values = [float(library.ask(f"What was {name} in 2024?", demo_10k).value) for name in names]
    assert values == pytest.approx([186.6 * M * (1 - RATE), 199 * M, 49.75 * M, 186.6 * M])


def test_a_word_before_a_metric_does_not_stop_a_question_in_words(demo_library):
    assert "Quoted" in demo_library.ask("What drove gross margin in 2024?").reliability["reason"]


def test_cash_burn_is_not_free_cash_flow(demo_library):
    assert demo_library.ask("What was Tarnwick's cash burn in 2024?").value not in (130_400_000, -130_400_000)


def test_a_loose_name_is_a_metric_of_its_own(house):
    assert house.define("operating profit", "revenue - capex").replaces is None
    house.undefine("operating profit")
    assert house.define("cash burn", "capex - operating_cash_flow").replaces is None
    assert house.ask("Cash burn in 2024?").value == -130_400_000
    assert house.table("cash burn", "Tarnwick", "FY2024").blocks[0].rows[0].cells[0].value == -130_400_000
    assert house.ask("Free cash flow in 2024?").value == 118 * M
    house.undefine("cash burn")
    with pytest.raises(InputError, match="no house definition named cash burn"):
        house.undefine("cash burn")
    assert [each.name for each in house.definitions()] == ["FCF", "owner earnings"]


@pytest.mark.parametrize(("name", "replaced"), [("COGS", "cost of revenue"), ("debt", "total debt"), ("sales", None)])
def test_only_a_short_form_replaces_a_built_in(library, name, replaced):
    assert library.define(name, "revenue - capex").replaces == replaced


@pytest.mark.parametrize("name", ["owner earnings", "economic profit", "cash earnings", "normalized net income"])
def test_a_name_that_is_not_defined_is_not_the_line_in_it(house, name):
    house.undefine("owner earnings")
    for question in (f"{name.title()} in 2024?", f"What were {name} in 2024?", f"Tarnwick's {name} growth in 2024"):
        assert house.ask(question).status == "abstained", question
    assert house.table(name, "Tarnwick", "FY2024").blocks[0].rows[0].cells[0].value is None


@pytest.mark.parametrize("name", ["owner earnings", "economic profit", "normalized net income"])
def test_a_claim_under_a_name_that_is_not_defined_is_not_borne_out_by_the_line_in_it(demo_library, name):
    for subject in (f"Tarnwick's {name}", name.capitalize()):
        [claim] = demo_library.check(f"{subject} came to $132.3 million in 2024.").claims
        assert claim.status == "unsupported", subject


@pytest.mark.parametrize("words", ["had earnings", "had record earnings", "achieved net income"])
def test_a_word_of_the_story_makes_a_line_no_other(demo_library, words):
    [claim] = demo_library.check(f"Tarnwick {words} of $132.3 million in 2024.").claims
    assert claim.status == "supported"


def test_a_follow_up_keeps_the_qualifier(demo_library):
    history = [Turn("Tarnwick's owner earnings in 2024?")]
    assert demo_library.ask("And in 2023?", history=history).status == "abstained"
    assert demo_library.ask("And net income?", history=history).value == 132_300_000


@pytest.mark.parametrize("name", ["net earnings", "owners' equity", "dilutd EPS", "consolidated revenue"])
def test_a_word_that_belongs_to_a_name_does_not_hide_it(demo_library, name):
    assert demo_library.ask(f"What was Tarnwick's {name} in 2024?").program


def test_a_missing_line_is_not_taken_for_zero(house):
    house.define("war chest", "total_debt + deposits")
    assert house.ask("What was the war chest in 2024?").status == "abstained"
    [cell] = house.table("war chest", "Tarnwick", "FY2024").blocks[0].rows[0].cells
    assert cell.value is None


def test_a_change_reaches_a_library_that_is_already_open(house):
    assert house.ask("Owner earnings in 2024?").value == 118_700_000
    with Library() as other:
        other.define("Owner Earnings", "net_income - capex")
    assert house.ask("Owner earnings in 2024?").value == 74 * M
    listed = [(each.name, each.replaces) for each in house.definitions()]
    assert listed == [("FCF", "free cash flow"), ("Owner Earnings", None)]


@pytest.mark.parametrize(
    ("name", "formula", "cause"),
    [
        ("spare", "revenue -", "not well formed"),
        ("spare", "revenue > capex", "is not a figure"),
        ("spare", "reveneu", "did you mean revenue"),
        ("spare", "net income - capex", "write net_income"),
        ("spare", "avrage(revenue)", "did you mean average"),
        ("spare", "open('x').read()", "not in the formula language"),
        ("spare", "5 * 3", "no figure of the filings"),
        ("spare", "revenue / 0", "divides by zero"),
        ("spare", "revenue + shares_diluted", "units .* do not fit"),
        ("spare", "spare + revenue", "depend on itself"),
        ("spare", " ", "needs a name and a formula"),
        ("EBIT", "ebitda - depreciation_amortization", "depend on itself"),
        ("net debt", "total_debt / cash", "would replace net debt"),
        ("growth", "revenue", "choose another name"),
        ("FY2024", "revenue", "choose another name"),
        ("enterprise value", "equity + net_debt", "comes from the market"),
        ("=cmd", "revenue", "cannot be a name"),
        ("owner earning", "revenue", 'could not tell .* "owner earnings"'),
        ("owner_earnings", "revenue", 'could not tell .* "owner earnings"'),
        ("free cash flow", "revenue", 'could not tell .* "FCF"'),
        ("owner earnings", "shares_diluted", "would break the definition owner yield"),
    ],
)
def test_a_refused_definition_names_its_cause_and_changes_nothing(library, name, formula, cause):
    library.define("owner earnings", OWNER)
    library.define("owner yield", "percent(owner_earnings / revenue)")
    library.define("FCF", "operating_cash_flow - capex")
    before = library.definitions()
    with pytest.raises((InputError, ProgramError), match=cause):
        library.define(name, formula)
    assert library.definitions() == before


def test_a_definition_that_another_uses_cannot_be_removed(library):
    library.define("owner earnings", OWNER)
    library.define("owner yield", "percent(owner_earnings / revenue)")
    with pytest.raises(InputError, match="used by owner yield"):
        library.undefine("owner earnings")
    with pytest.raises(InputError, match="did you mean owner yield"):
        library.undefine("owner yeld")
    assert len(library.definitions()) == 2

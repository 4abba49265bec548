import json
import re

import openpyxl
from typer.testing import CliRunner

from tests.support.history import add_history
from tieout.cli import app


def tieout(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_a_table_shows_its_calendar_its_derived_quarters_and_its_gaps(library, demo_10k, demo_10q):
    library.add(demo_10k, demo_10q)
    done = tieout("table", "revenue", "EPS", "--for", "Tarnwick", "--periods", "FY2024", "Q4FY2024")
    assert done.exit_code == 0
    assert "Fiscal year ends in December" in done.stdout
    assert re.search(r"revenue +thousand +\$1,284,600 +\*\$336,400 *\n +EPS +per share +\$2.71 +\[1\]", done.stdout)
    assert re.search(r"\[1\] .* does not add up", done.stdout)
    assert tieout("table", "revenue", "--for", "Tarnwick", "--periods", "FY2015").exit_code == 1


def test_a_definition_is_saved_used_listed_and_removed(library, demo_10k, tmp_path):
    library.add(demo_10k)
    assert tieout("define", "spare cash", "net_income - capex").exit_code == 0
    assert json.loads(tieout("define", "--json").stdout)["formula"] == "net_income - capex"
    assert "operating_cash_flow" in tieout("define", "--built-in").stdout
    done = tieout("table", "spare cash", "--for=TRNW", "--periods", "2024", "--json", "-o", tmp_path / "t.xlsx")
    assert json.loads(done.stdout)["blocks"][0]["rows"][0]["cells"][0]["value"] == "74000000"
    assert openpyxl.load_workbook(tmp_path / "t.xlsx")["Table"]["C4"].value == "=Inputs!C2-(-Inputs!C3)"
    tieout("define", "--remove", "spare cash")
    assert library.definitions() == []


def test_an_answer_is_saved_as_a_workbook(demo_10k, tmp_path):
    assert tieout("ask", "Gross margin in 2024?", "--in", demo_10k, "-o", tmp_path / "a.xlsx").exit_code == 0
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx")["Answer"]
    assert (sheet["A1"].value, sheet["B5"].value) == ("Gross margin in 2024?", "=Inputs!C2/Inputs!C3")


def test_statements_are_shown_printed_as_json_and_saved(library, tmp_path):
    add_history(library, tmp_path)
    shown = tieout("statements", "Halvern", "--periods", "FY2022", "FY2023").stdout
    assert re.search(r"FY2022 +\| FY2023 recast", shown) and re.search(r"Revenues +\$8,764 +\$7,215", shown)
    assert "FY2023: The basis changes" in shown
    lines = tieout("statements", "--in", "10-k-2023", "--as-reported", "--json").stdout.splitlines()
    income, *others = map(json.loads, lines)
    assert [each["statement"] for each in others] == ["balance_sheet", "cash_flow"]
    assert [cell["value"] for cell in income["rows"][0]["cells"]] == ["8764000000", "9320000000"]
    assert tieout("statements", "--quarterly", "-o", tmp_path / "q.xlsx").exit_code == 0
    assert openpyxl.load_workbook(tmp_path / "q.xlsx")["Income statement"][2][-1].value == "Q4 FY2024"


def test_a_bar_marks_the_cell_at_which_a_series_breaks(library, tmp_path):
    add_history(library, tmp_path)
    shown = tieout("table", "revenue", "net income", "--for", "Halvern", "--periods", "FY2021..FY2024").stdout
    assert re.search(r"revenue +\w+ +\$[\d,]+ +\$[\d,]+ +\| \$[\d,]+ +\$[\d,]+ *\n", shown)
    assert shown.count("|") == 1

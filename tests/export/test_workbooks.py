import ast
import csv
import io
import random
from dataclasses import replace
from decimal import Decimal

import openpyxl
import pytest

from tests.support.filings import filing
from tieout import Answer, Citation, InputError, ProgramError
from tieout.core.quantity import Quantity
from tieout.export.workbook import answer_workbook
from tieout.program import functions
from tieout.program.definitions import bare_fact
from tieout.program.execute import run
from tieout.program.syntax import numbers_in

FIGURES = {
    "sales": ("1284600000", "USD"),
    "before": ("1172300000", "USD"),
    "cost": ("-796500000", "USD"),
    "shares": ("48800000", "shares"),
    "price": ("2.71", "USD/share"),
    "rate": ("21.5", "percent"),
    "share": ("38", "percent"),
    "cover": ("1.4", "ratio"),
    "staff": ("4350", "count"),
    "bare": ("17", None),
}
FACTS = {
    name: replace(bare_fact(Quantity(Decimal(v), unit)), id=name, label=name) for name, (v, unit) in FIGURES.items()
}
PROGRAMS = [
    "sales - (before - cost) + -cost",
    "sales / (before / 4) * 2",
    "sum(sales, before, cost)",
    "average(rate, share, 5)",
    "max(rate, cover)",
    "min(sales, before, abs(cost))",
    "growth(sales, before) - 5",
    "cagr(sales, before, 0.5)",
    "percent((gross_profit := sales + cost) / sales)",
    "ratio(rate) + cover",
    "days(365 * before / sales)",
    "sales * (1 - ratio(rate)) / shares - price",
    "sales * (1 - rate) * (1 + growth(sales, before))",
    '{"point": rate - 1, "whole": rate - percent(1), "fraction": rate - percent(0.21), "rest": 100 - rate}',
    "rate / staff",
    "count(sales > before, rate >= 25, cover < 2, cost <= 0, price == price, sales != before)",
    "rate > 20 and not (cover > 2 or share < rate)",
    "sales < before",
    'largest({"North": sales, "=South": before})',
    'smallest({"a": rate, "b": cover, "c": 30})',
    'largest({"tied": sales, "too": (again := sales), "not": before})',
    'which({"up": sales > before, "down": cost > 0, "high": share > 30})',
    '{"2023": before, "2024": sales, "growth": growth(sales, before)}',
]


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def executed(program, facts=FACTS):
    return run(program, facts, numbers_in(program))


def workbook_of(program):
    result = executed(program)
    cited = tuple(Citation(id=name, document="d", page=1, kind="cell", text=name) for name in result.facts)
    value = result.value.value if isinstance(result.value, Quantity) else None
    return answer_workbook(Answer(status="answered", text="", value=value, program=program, citations=cited), FACTS, "")


def held(value):
    """As a spreadsheet holds one of tieout's values."""
    if isinstance(value, Quantity):
        return pytest.approx(float(value.value / (100 if value.unit == "percent" else 1)), rel=1e-9, abs=1e-12)
    return ("Yes" if value else "No") if isinstance(value, bool) else ", ".join(value)


def expected(program, facts=FACTS):
    value = executed(program, facts).value
    return {label: held(each) for label, each in (value if isinstance(value, dict) else {"Answer": value}).items()}


def results(book):
    rows = list(book["Answer"].iter_rows(values_only=True))
    first = [row[0] for row in rows].index("Result") + 1
    return {row[0]: row[1] for row in rows[first:] if row[1] is not None}


def inputs(book):
    headers, *rows = book["Inputs"].rows
    return [{header.value: cell for header, cell in zip(headers, row, strict=True)} for row in rows]


def test_the_programs_use_every_function_of_the_language():
    calls = (node for program in PROGRAMS for node in ast.walk(ast.parse(program)) if isinstance(node, ast.Call))
    tables = (table for name, table in vars(functions).items() if name.startswith("OF_"))
    assert {call.func.id for call in calls} == {name for table in tables for name in table}


def test_recalculated_formulas_equal_tieouts_values(recalculated):
    contents = [workbook_of(program) for program in PROGRAMS]
    for program, content, book in zip(PROGRAMS, contents, recalculated([*map(opened, contents)]), strict=True):
        assert results(book) == expected(program), program
        assert results(opened(content, data_only=True)) == expected(program), f"as stored: {program}"
        assert all(formula.startswith("=") for formula in results(opened(content)).values()), program


def listed(form, count, separator=", "):
    return separator.join(form.format(number) for number in range(1, count + 1))


LONG = [
    f"sum({listed('sales * {}', 700)})",
    f"average({listed('{}', 300)}, bare)",
    f"count({listed('bare > {}', 700)})",
    listed("bare < 17 + {}", 300, " and "),
    listed(f"max({listed('sales / {}', 90)})", 8, " + "),
    "largest({" + listed('"{0}": bare * {0}', 250) + "})",
]


def test_no_formula_is_longer_than_excel_allows():
    for program in LONG:
        cells = (cell for sheet in opened(workbook_of(program)) for row in sheet.rows for cell in row)
        formulas = [cell.value for cell in cells if cell.data_type == "f"]
        assert len(formulas) > 1 and max(map(len, formulas)) <= 8192
        assert all(arguments.count(",") < 255 for each in formulas for arguments in each.split("("))


def test_a_formula_that_is_split_recalculates(recalculated):
    books = recalculated([opened(workbook_of(program)) for program in LONG])
    assert [results(book) for book in books] == [expected(program) for program in LONG]


def test_results_follow_a_changed_input(recalculated):
    changes = {"sales": Decimal(1_000_000_000), "rate": Decimal(45)}
    facts = FACTS | {name: replace(FACTS[name], value=value) for name, value in changes.items()}
    books = [opened(workbook_of(program)) for program in PROGRAMS]
    for row in (row for book in books for row in inputs(book)):
        row["Value"].value = {"sales": 1e9, "rate": 0.45}.get(row["Id"].value, row["Value"].value)
    for program, book in zip(PROGRAMS, recalculated(books), strict=True):
        assert results(book) == expected(program, facts), program


def random_formula(chance, depth):
    if not depth:
        return chance.choice([*FIGURES, "rate", "cover", "1", "2", "100", "0.5"])
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "-{}", "(part := {})", "count({} > {})"]
    forms += ["sum({}, {})", "average({}, {})", "max({}, {})", "min({}, {})", "abs({})", "growth({}, {})"]
    forms += ["cagr({}, {}, 3)", "percent({})", "ratio({})", "days({})"]
    return chance.choice(forms).format(*(random_formula(chance, chance.randrange(depth)) for _ in range(2)))


def test_any_mix_of_units_and_functions_recalculates(recalculated):
    chance, formulas = random.Random(7), set()
    while len(formulas) < 900:
        try:
            formulas.add(executed(random_formula(chance, 4)).program)
        except ProgramError:
            continue
    entries = [f'"{formula}": {formula}' for formula in sorted(formulas)]
    programs = [f"{{{', '.join(entries[start::18])}}}" for start in range(18)]
    for program, book in zip(programs, recalculated([opened(workbook_of(each)) for each in programs]), strict=True):
        found = results(book)
        assert {label: found[label] for label, value in expected(program).items() if found[label] != value} == {}


def test_a_table_and_an_answer_recalculate(demo_library, recalculated):
    metrics = ["revenue", "gross margin", "FCF", "ROE", "DSO", "EPS", "net debt", "revenue growth"]
    table = demo_library.table(metrics, "Tarnwick", "FY2023..FY2024, Q4FY2024")
    answer = demo_library.ask("By what percent did R&D grow in 2024?")
    for_table, for_answer = recalculated([opened(demo_library.export(each)) for each in (table, answer)])
    shown = {row[0]: list(row[2:]) for row in for_table["Table"].iter_rows(values_only=True)}
    for row in table.blocks[0].rows:
        assert shown[row.metric] == [held(Quantity(c.value, c.unit)) if c.value else None for c in row.cells]
    assert shown["revenue"] == [1_172_300_000, 1_284_600_000, 336_400_000]
    assert results(for_answer) == {"Answer": pytest.approx(51.4 / 45.7 - 1)}


def test_each_input_is_listed_once_with_its_source(demo_library):
    book = opened(demo_library.export(demo_library.table(["revenue", "net margin", "EPS"], "Tarnwick", "Q4FY2024")))
    listed = [{name: cell.value for name, cell in row.items()} for row in inputs(book)]
    assert [row["Value"] for row in listed] == [1_284_600_000, 948_200_000, 132_300_000, 93_900_000]
    facts = {fact.id: fact for fact in demo_library.facts()}
    for row in listed:
        fact = facts[row["Id"]]
        place = fact.document, fact.page, fact.column, "USD"
        assert (row["Document"], row["Page"], row["Column"], row["Unit"]) == place
        assert row["Row"].endswith(fact.label)
    revenue, _, eps = (row[2] for row in book["Table"].iter_rows(min_row=4, max_row=6))
    assert revenue.font.italic, "a derived quarter is marked"
    assert eps.value is None
    assert "does not add up" in eps.comment.text


def test_text_stays_text(library, tmp_path):
    label = '=HYPERLINK("x") widget sales'
    rows = f"STATEMENTS OF INCOME\n(In millions) | 2024 | 2023\nRevenue | $700 | $600\n{label} | 70 | 60"
    (tmp_path / "=1+1.html").write_bytes(filing("Orvale Glass, Inc.", rows))
    library.add(tmp_path / "=1+1.html")
    [fact] = [fact for fact in library.facts() if fact.text == "70"]
    answer = replace(library.compute(f"-{fact.id}"), notes=("@SUM(1)\x07",))
    book = opened(library.export(answer, question="=2+2"))
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert [cell.value for cell in cells if cell.data_type == "f"] == ["=-Inputs!C2"]
    assert {"=2+2", "=1+1", label, "@SUM(1)"} <= {cell.value for cell in cells if cell.data_type == "s"}

    [row] = csv.DictReader(io.StringIO(library.export(answer, format="csv", question=" =2+2").decode("utf-8-sig")))
    assert (row["question"], row["notes"], row["value"]) == ("' =2+2", "'@SUM(1)", "-70000000")
    assert row["sources"].startswith("'=1+1")


def test_a_table_as_csv_has_exact_values_and_reasons(demo_library, tmp_path):
    table = demo_library.table(["gross margin", "EPS"], "Tarnwick", "Q4FY2024")
    demo_library.export(table, tmp_path / "table.CSV")
    margin, eps = csv.DictReader((tmp_path / "table.CSV").read_text("utf-8-sig").splitlines())
    assert Decimal(margin["value"]) == table.blocks[0].rows[0].cells[0].value
    assert (margin["unit"], margin["derived"], margin["end"]) == ("percent", "yes", "2024-12-31")
    assert eps["value"] == ""
    assert "does not add up" in eps["reason"]


@pytest.mark.parametrize(
    ("question", "said"),
    [("Why did interest expense fall in 2024?", "term loan"), ("Net sales in 2015?", "No answer. The library has no")],
)
def test_an_answer_with_no_program_has_its_text_and_no_formulas(demo_library, question, said):
    [sheet] = opened(demo_library.export(demo_library.ask(question), question=question))
    assert (sheet["A1"].value, said in sheet["A2"].value) == (question, True)
    assert not [cell for row in sheet.rows for cell in row if cell.data_type == "f"]


def test_a_failed_export_names_its_cause_and_leaves_the_old_file(library, demo_10k, tmp_path):
    answer = library.ask("Net sales in 2024?", demo_10k)
    (old := tmp_path / "old.xlsx").write_text("kept")
    with pytest.raises(InputError, match=r"choose \.xlsx or \.csv"):
        library.export(answer, tmp_path / "a.pdf")
    with pytest.raises(InputError, match="Cannot write"):
        library.export(answer, tmp_path / "absent" / "a.xlsx")
    with pytest.raises(InputError, match="a table or statements can be exported"):
        library.export("an answer", old)
    with pytest.raises(ProgramError, match="now gives another value"):
        library.export(replace(answer, value=Decimal(5)), old)
    library.remove(demo_10k.stem)
    with pytest.raises(InputError, match="no longer in the library"):
        library.export(answer, old)
    assert old.read_text() == "kept"

import pytest

from tests.support.shapes import grids, headers_over, texts
from tieout.read import read
from tieout.read.decode import decode

FIXED_WIDTH = """\
                       STATEMENTS OF INCOME
                          (In thousands)

                                      Year Ended June 30,
                                    -----------------------
                                       1997          1996
                                    ---------     ---------
Sales:
  Saws ..........................   $   1,200     $   1,100
  Drills and other tools sold
    to the trade ................                       (40)
                                    ---------     ---------
                                        1,200         1,060
                                    =========     =========

Sales of saws rose in every region of the country during the
year.
"""


def text(source, name="a.txt"):
    return read(source.encode(), name)


def test_a_fixed_width_table_keeps_its_columns():
    document = text(FIXED_WIDTH)
    assert headers_over(document, "(40)") == ["Year Ended June 30,", "1996", "$ 1,100"]
    assert [row[0] for row in grids(document)[0][2:]] == [
        "Sales:",
        "Saws",
        "Drills and other tools sold to the trade",
        "1,200",
    ]
    assert texts(document)[1:] == [
        "(In thousands)",
        "Sales of saws rose in every region of the country during the year.",
    ]
    assert document.blocks[-1].section == ("STATEMENTS OF INCOME",)


def test_preformatted_html_is_read_as_text():
    assert grids(text(f"<html><body><pre>{FIXED_WIDTH}</pre></body></html>", "a.html")) == grids(text(FIXED_WIDTH))


@pytest.mark.parametrize(
    "rows",
    [
        "2024\n \n2023\nSales\n$\n1,200 $\n1,100\nCost of\nsales\n(700\n)\n(650)\nOther, net of $5\n—\n3",
        "2024 2023\nSales $ 1,200 $1,100\nCost of sales (700) (650)\nOther, net of $5 — 3",
        "\t2024\t2023\nSales\t$1,200\t$1,100\nCost of sales\t(700)\t(650)\nOther, net of $5\t—\t3",
        "| | 2024 | 2023 |\n|---|--:|--:|\n| **Sales** | \\$1,200 | $1,100 |\n| Cost of sales | (700) | (650) |\n"
        "| Other, net of $5 | — | 3 |",
        "<table><tr><td></td><td>2024</td><td>2023</td></tr><tr><td>Sales</td><td>1,200</td><td>1,100</td></tr><tr><td>"
        "Cost of sales</td><td>(700)</td><td>(650)</td></tr>"
        "<tr><td>Other, net of $5</td><td>—</td><td>3</td></tr></table>",
    ],
)
def test_ways_of_pasting_one_table(rows):
    document = text(f"Statements of Income\n(In millions)\n{rows}\nSee the notes to these financial statements.\n41\n")
    assert [[cell.lstrip("$") for cell in row] for row in grids(document)[0]] == [
        ["2024", "2023"],
        ["Sales", "1,200", "1,100"],
        ["Cost of sales", "(700)", "(650)"],
        ["Other, net of $5", "—", "3"],
    ]
    assert headers_over(document, "(650)")[0] == "2023"
    assert texts(document)[:2] == ["Statements of Income", "(In millions)"]


def test_stacked_headers_pasted_a_cell_a_line():
    cells = "Three Months Ended;June 30,;Six Months Ended;June 30,;2024;2023;2024;2023;Sales;11;12;13;14;Costs;5;6;7;8"
    assert headers_over(text(cells.replace(";", "\n")), "13") == ["Six Months Ended", "June 30,", "2024"]


def test_a_pasted_row_with_a_figure_missing_is_not_given_a_column():
    document = text("2024\n2023\nSales\n10\n20\nImpairment\n7\nCosts\n3\n4\n")
    assert grids(document) == [[["2024", "2023"], ["Sales", "10", "20"], ["Costs", "3", "4"]]]
    assert texts(document) == ["Impairment 7"]


def test_years_label_the_rows_of_a_pasted_schedule():
    assert grids(text("Payments fall due as follows:\n2025\n$500\n2026\n600\nTotal\n1,100"))[0][-3:] == [
        ["2025", "$500"],
        ["2026", "600"],
        ["Total", "1,100"],
    ]


def test_wrapped_prose_that_ends_in_numbers_is_no_table():
    source = "The company opened new depots this year and their number rose to 45\nand its staff by 12\nin June."
    assert texts(text(source)) == [source.replace("\n", " ")]


def test_markdown():
    document = text(
        "# Report\n## Sales\n- Up *a lot*, see [this](a.md).\n![Sales by year](a.png)\n## Costs\nDown.", "a.md"
    )
    assert [(block.kind, block.text, block.section) for block in document.blocks if block.kind != "heading"] == [
        ("paragraph", "- Up a lot, see this.", ("Report", "Sales")),
        ("figure", "Sales by year", ("Report", "Sales")),
        ("paragraph", "Down.", ("Report", "Costs")),
    ]


def test_a_markdown_footnote_mark_does_not_become_a_digit():
    assert grids(text("| Sales[^a] | 120<sup>1</sup> |\n| Costs | 7 |", "a.md"))[0][0] == ["Sales(a)", "120(1)"]


@pytest.mark.parametrize("source", ["Sales were £5.", "Item,2024\nSales,(£000) a", "In ¥5,5", "Sales 460 €"])
def test_a_lone_sign_is_windows_1252(source):
    assert decode(source.encode("cp1252")) == source


def test_a_sign_far_into_a_file_decides_its_encoding():
    source = "Sales rose. " * 30_000 + "They were £5."
    assert decode(source.encode("cp1252")) == decode(source.encode()) == source


@pytest.mark.parametrize(
    ("source", "encoding"),
    [
        ('<meta charset="iso-8859-2">Tržby', "iso-8859-2"),
        ('<meta charset="iso-8859-1">€5 — £4', "cp1252"),
        ('<?xml version="1.0" encoding="ASCII"?><p>€5', "utf-8"),
        ("Выручка компании выросла за год,500\nЧистая прибыль,40", "cp1251"),
        ("売上高は前年より増加しました,500\n営業利益,40", "shift_jis"),
    ],
)
def test_other_encodings_are_declared_or_detected(source, encoding):
    assert decode(source.encode(encoding)) == source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert texts(read("The café’s sales were £5 and €6.\r\n".encode(encoding), "a.txt")) == [
        "The café’s sales were £5 and €6."
    ]


def test_the_quotes_that_excel_puts_round_commas_in_tabbed_text_are_dropped():
    source = 'Item\tFY24\tFY23\n"Sales, net"\t"4,500"\t"4,100"\n"Core" costs\t"(1,200)"\t950'
    assert grids(text(source))[0][1:] == [["Sales, net", "4,500", "4,100"], ['"Core" costs', "(1,200)", "950"]]

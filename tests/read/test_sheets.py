import io
from datetime import date

import pytest
from openpyxl import Workbook
from openpyxl.styles import Alignment

from tests.support.shapes import grids, headers_over, texts
from tieout.read import read
from tieout.read.number_format import displayed


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return read(file.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    "source",
    [
        'Item,2024\n"Sales, net","1,200"\n',
        'Item, 2024\n"Sales, net", "1,200"\n',
        "Item;2024\r\nSales, net;1,200\r\n",
        "Item\t2024\nSales, net\t1,200",
        "sep=|\nItem|2024\nSales, net|1,200\n||\n",
    ],
)
def test_separators(source):
    assert grids(read(source.encode(), "a.csv")) == [[["Item", "2024"], ["Sales, net", "1,200"]]]


def test_tables_one_under_another_keep_their_titles():
    source = "Income Statement,,\n(in millions),,\n,2024,2023\nSales,5,4\n,,\nCosts,3,2\n,,\n"
    source += "Balance Sheet\n,2024,2023\nCash,9,8"
    document = read(source.encode(), "a.csv")
    assert [(block.section, len(block.rows)) for block in document.blocks if block.rows] == [
        (("Income Statement",), 4),
        (("Balance Sheet",), 2),
    ]
    assert "(in millions)" in texts(document)


def test_an_upper_header_covers_the_blanks_beside_it():
    document = read(b",Quarter,,Half,\n,2024,2023,2024,2023\nSales,1,2,3,4", "a.csv")
    assert (headers_over(document, "2"), headers_over(document, "4")) == (["Quarter", "2023"], ["Half", "2023"])


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (0.462, "0.0%", "46.2%"),
        (-1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_)', "$(1,200)"),
        (-1200, "#,##0;[Red]#,##0", "-1,200"),
        (1200.5, "#,##0.00\\ [$€-407]", "1,200.50 €"),
        (1_200_000, "#,##0,", "1,200"),
        (6.08, "0", "6.08"),
        (0.1 + 0.2, "General", "0.3"),
        (1.5e20, "0.00E+00", "150000000000000000000"),
        (date(2024, 3, 2), "dd/mm/yy", "March 2, 2024"),
    ],
)
def test_number_formats(value, number_format, expected):
    assert displayed(value, number_format) == expected


def test_a_workbook():
    book = Workbook()
    sheet = book.active
    sheet.title = "Results"
    for row in (
        [None, "Year ended"],
        [None, date(2024, 6, 30), date(2023, 6, 30)],
        ["Saws", 5, 4],
        ["Total", "=B3", 4],
    ):
        sheet.append(row)
    sheet.merge_cells("B1:C1")
    sheet["A3"].alignment = Alignment(indent=1)
    book.create_sheet("Workings").sheet_state = "hidden"
    document = saved(book)
    table = document.blocks[-1]
    assert headers_over(document, "4") == ["Year ended", "June 30, 2023"]
    assert (table.section, table.rows[2][0].indent > table.rows[3][0].indent) == (("Results",), True)
    assert "no saved value (B4)" in document.notices[0] and "'Workings' is hidden" in document.notices[1]


def test_what_a_spreadsheet_did_to_the_values_is_undone():
    document = read("Item,45657,45291\nCafe\u0301,1.25E+03,#DIV/0!\nCosts,１２０,7".encode(), "a.csv")
    assert grids(document) == [
        [["Item", "December 31, 2024", "December 31, 2023"], ["Café", "1250"], ["Costs", "120", "7"]]
    ]
    assert "#DIV/0!" in document.notices[0] and "45657" in document.notices[1]


def test_amounts_are_not_taken_for_serial_dates():
    assert grids(read(b"Sales,45650,45291\nCosts,5,7", "a.csv"))[0][0] == ["Sales", "45650", "45291"]


@pytest.mark.parametrize(
    "source",
    [
        "2024,2023,Item\n5,4,Sales\n3,2,Costs",
        "Item,2024,2023\n,-,-\nSales,5,4\nCosts,3,2",
        "```csv\nItem,2024,2023\nSales,5,4\nCosts,3,2\n```\n",
        "Item,2024,2023\n\x1b[1;32mSales\x1b[0m,5,4\nCosts,3,2",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(source):
    document = read(source.encode(), "a.csv")
    assert grids(document) == [[["Item", "2024", "2023"], ["Sales", "5", "4"], ["Costs", "3", "2"]]]
    assert len(document.blocks) == 1


def test_line_items_across_the_top_become_the_labels():
    document = read(b"Period end,Sales,Costs\n2023-12-31,4,2\n2024-12-31,5,3", "a.csv")
    assert grids(document) == [[["Period end", "2023-12-31", "2024-12-31"], ["Sales", "4", "5"], ["Costs", "2", "3"]]]


@pytest.mark.parametrize("stamp", ["# Exported: 2021-07-14", "Generated on,14 July 2021"])
def test_the_day_of_an_export_does_not_date_its_figures(library, tmp_path, stamp):
    (tmp_path / "a.csv").write_text(f"{stamp}\nItem,2024,2023\nRevenue,1284.6,1172.3\n")
    assert [fact.end for fact in library.facts(tmp_path / "a.csv")] == [date(2024, 12, 31), date(2023, 12, 31)]

import csv
import io
import json
from decimal import Decimal

import openpyxl
import pytest
from typer.testing import CliRunner

import tieout
from tests.support.extracts import BODY, NAME, add_report, grids, texts
from tests.support.pdf import BOLD, Printer
from tieout.cli import app


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with tieout.Library(folder := tmp_path_factory.mktemp("shown")) as library:
        add_report(library, folder)
    return folder


@pytest.fixture(scope="module")
def shelf(folder):
    with tieout.Library(folder) as library:
        yield library


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("Note 13", "NOTE 13. BORROWINGS"),
        ("13", "NOTE 13. BORROWINGS"),
        ("footnote 1", "NOTE 1. INVESTMENTS"),
        ("item 1a", "ITEM 1A. RISK FACTORS"),
        ("Part I, Item 3", "ITEM 3. LEGAL PROCEEDINGS"),
        ("legal proceedings", "ITEM 3. LEGAL PROCEEDINGS"),
        ("MD&A", "ITEM 7. MANAGEMENT'S DISCUSSION AND ANALYSIS"),
        ("the inventory note", "NOTE 3. INVENTORIES"),
        ("balance sheet", "CONSOLIDATED STATEMENTS OF FINANCIAL POSITION"),
        ("the table in Note 3", "Table: NOTE 3. INVENTORIES"),
    ],
)
def test_a_section_is_found_by_its_number_its_title_or_loose_words(shelf, words, title):
    assert shelf.show(NAME, section=words).title == title


def test_a_note_goes_before_a_subsection_which_is_listed_and_can_be_opened(shelf):
    note = shelf.show(NAME, section="debt")
    assert (note.title, len(grids(note))) == ("NOTE 13. BORROWINGS", 3)
    [other] = note.others
    assert texts(shelf.show(NAME, id=other.id)) == ["Debt", "We borrowed to build a dry dock."]


def test_a_table_comes_with_its_lead_in_and_footnotes_and_its_cells_are_facts(shelf):
    table = shelf.show(NAME, section="inventory table")
    assert texts(table) == ["Inventories consisted of the following (in millions):", "(1) Hulls are carried at cost."]
    header, hulls, *_ = table.blocks[1].rows
    assert header.header and [cell.text for cell in hulls.cells] == ["Hulls (1)", "$1,120.5", "$98.0"]
    cell, facts = hulls.cells[1], {fact.id: fact for fact in shelf.facts(NAME)}
    assert (cell.number, cell.value, cell.unit) == (Decimal("1120.5"), 1_120_500_000, "USD")
    assert facts[cell.id].value == cell.value
    assert all(block.citations for block in table.blocks)
    assert shelf.show(NAME, id=cell.id).blocks == table.blocks
    assert texts(shelf.show(NAME, id=table.blocks[2].citations[0].id)) == ["(1) Hulls are carried at cost."]


def test_the_contents_list_the_items_the_statements_and_the_notes(shelf):
    contents = shelf.show(NAME)
    titles = {each.title for each in contents.others}
    assert not contents.blocks and "Debt" not in titles
    assert {"ITEM 1A. RISK FACTORS", "CONSOLIDATED STATEMENTS OF FINANCIAL POSITION", "NOTE 13. BORROWINGS"} <= titles


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"section": "Note 7"}, "has no Note 7. Its notes are numbered 1, 2, 3, 13."),
        ({"section": "Part II, Item 3"}, "has no Item 3 in Part II"),
        ({"section": "lergal procedings"}, "The nearest are: ITEM 3. LEGAL PROCEEDINGS"),
        ({"id": "t0"}, "has nothing with the id 't0'"),
        ({"section": " "}, "Give one of"),
        ({"section": "debt", "page": 1}, "no more than one"),
    ],
)
def test_what_cannot_be_shown_is_said(shelf, wanted, message):
    with pytest.raises(tieout.InputError, match=message):
        shelf.show(NAME, **wanted)


def test_the_ladder_is_the_tables_that_add_up_to_the_balance_sheets_debt(shelf):
    ladder = shelf.show(NAME, section="debt ladder")
    assert [grid[-1] for grid in grids(ladder)] == [["Total", "$600"], ["Total", "$410"]]
    assert not ladder.notes


def test_debts_that_do_not_add_up_come_with_a_caution(shelf):
    listed = shelf.show(NAME, section="debt instruments")
    assert grids(listed)[0][1] == ["Senior notes, series A", "4.25%", "2026", "$400"]
    assert "may leave some out" in listed.notes[0]


def test_with_no_table_of_debts_the_note_is_shown_and_not_the_trade_payables(library, tmp_path):
    body = """NOTE 20. TRADE AND OTHER PAYABLES
    (in millions) | 2024 | 2023
    Trade payables | $310 | $290
    Accruals | 40 | 35
    NOTE 21. BORROWINGS
    Our bank loans are secured on the yard.
    """
    add_report(library, tmp_path, body=body)
    shown = library.show(NAME, section="debt table")
    assert shown.title == "NOTE 21. BORROWINGS" and "No such table" in shown.notes[0]


def test_an_item_is_found_by_its_title_where_the_numbers_are_not_printed(library, tmp_path):
    add_report(library, tmp_path, body="RISK FACTORS\nOur boats may sink.\nPROPERTIES\nWe own a yard.")
    assert texts(library.show(NAME, section="Item 1A")) == ["RISK FACTORS", "Our boats may sink."]


def test_signs_and_spacers_have_no_columns_and_a_table_runs_over_a_page_in_html(library, tmp_path):
    def row(label, *figures):
        cells = (label, *(text for figure in figures for text in ("", *figure)))
        return f"<tr>{''.join(f'<td>{text}</td>' for text in cells)}</tr>"

    top = "<tr><td></td><td></td><td colspan=3>2024</td><td></td><td colspan=3>2023</td></tr>"
    first = row("Rope", ("$", "1,200", ""), ("$", "(30", ")")) + row("Tar", ("", "5", ""), ("", "6", ""))
    second = row("Nails<sup>(a)</sup>", ("", "7", ""), ("", "8", "")) + row("Pitch", ("", "9", ""), ("", "3", ""))
    (path := tmp_path / "stores.html").write_text(
        f"<body><p>Stores were as follows (in thousands):</p><table>{top}{first}</table>"
        f'<hr style="page-break-after:always"><table>{top}{second}</table>'
        "<table><tr><td>(a)</td><td>Copper nails are counted by weight.</td></tr></table><p>We buy locally.</p></body>"
    )
    whole = library.show(path, section="stores table")
    rows = [["Rope", "$1,200", "$(30)"], ["Tar", "5", "6"], ["Nails (a)", "7", "8"], ["Pitch", "9", "3"]]
    assert grids(whole) == [[["", "2024", "2023"], *rows]]
    assert texts(whole) == ["Stores were as follows (in thousands):", "(a) Copper nails are counted by weight."]
    assert grids(library.show("stores", page=2)) == grids(whole)


def test_a_page_of_a_pdf_has_all_of_the_table_that_runs_onto_it(library, tmp_path):
    printer = Printer()
    printer.paragraph("The yard opened in spring, and has been busy with repairs to fishing boats ever since then.")
    printer.paragraph("Its results were as follows (in thousands):")
    printer.statement()
    printer.page()
    printer.row("", "2031", "2030", font=BOLD)
    printer.row("Rent", "(310)", "(305)")
    printer.row("Wages", "(900)", "(880)")
    printer.row("Operating profit", "370", "232", after=30)
    printer.paragraph("The yard is leased until 2040.")
    (path := tmp_path / "yard.pdf").write_bytes(printer.content())
    page = library.show(path, page=2)
    assert texts(page) == ["Its results were as follows (in thousands):", "The yard is leased until 2040."]
    assert [(row.cells[0].text, row.page) for row in page.blocks[1].rows][3:5] == [("Gross profit", 1), ("Rent", 2)]
    assert page.place == "yard, pages 1-2"
    with pytest.raises(tieout.InputError, match="has no page 3: its text is on pages 1 to 2"):
        library.show("yard", page=3)


def test_a_scale_that_is_declared_elsewhere_is_told(library, tmp_path):
    body = BODY.replace("NOTE 1.", "(Dollars in millions, unless otherwise noted)\nNOTE 1.")
    add_report(library, tmp_path, body=body.replace("consisted of the following (in millions)", "were as follows"))
    assert "in millions" in library.show(NAME, section="inventory table").blocks[1].text


def test_in_a_workbook_numbers_are_numbers_and_text_is_text(shelf):
    book = openpyxl.load_workbook(io.BytesIO(shelf.export(shelf.show(NAME, section="inventory table"))))
    rows = {row[0].value: row for row in book["Extract"].iter_rows()}
    assert [cell.value for cell in rows["Hulls (1)"][1:3]] == [1120.5, 98]
    label, loss, dash = rows['=HYPERLINK("x") <b>'][:3]
    assert (label.data_type, loss.value, dash.value) == ("s", -4.5, 0)
    assert (rows["Share on consignment"][1].value, rows["December 31,"][1].value) == (0.125, "2024")
    sources = {row[0]: row for row in book["Sources"].values}
    assert sources[rows["Hulls (1)"][1].coordinate][2:5] == ("$1,120.5", 1_120_500_000, "USD")


def test_csv_and_markdown_keep_text_inert(shelf):
    table = shelf.show(NAME, section="inventory table")
    rows = list(csv.reader(io.StringIO(shelf.export(table, format="csv").decode("utf-8-sig"))))
    assert rows[3:7] == [
        ["December 31,", "2024", "2023"],
        ["Hulls (1)", "1120.5", "98"],
        ['\'=HYPERLINK("x") <b>', "-4.5", "0"],
        ["Share on consignment", "12.5%", "11.0%"],
    ]
    markdown = " ".join(shelf.export(table, format="md").decode().split())
    assert "| December 31, | 2024 | 2023 | | --- | ---: | ---: | | Hulls (1) | $1,120.5 | $98.0 |" in markdown
    assert r"\<b\>" in markdown and "<b>" not in markdown


def test_the_command_prints_saves_and_lists_the_others(folder, tmp_path):
    def show(*arguments):
        line = ["show", NAME, "--library", str(folder), *map(str, arguments)]
        return CliRunner().invoke(app, line, catch_exceptions=False)

    printed = show("--section", "debt")
    assert "Senior notes, series A 4.25% 2026 $400" in " ".join(printed.stdout.split())
    assert "Debt (" in printed.stderr
    saved = show("--section", "Note 3", "--json", "-o", tmp_path / "note.md")
    assert json.loads(saved.stdout)["blocks"][3]["rows"][1]["cells"][1]["value"] == "1120500000"
    assert (tmp_path / "note.md").read_text("utf-8").startswith("# NOTE 3. INVENTORIES\n")
    assert "NOTE 2. JOINT VENTURE" in show().stdout


def test_a_ladder_across_the_page_ends_in_an_open_year(library, tmp_path):
    table = """ITEM 7A. MARKET RISK
    The table below shows our debt by year (in millions):
     | 2025 | 2026 | 2027+ | Total
    Mortgages | $100 | $200 | $300 | $600
    Bonds | 50 | 150 | 200 | 400
    Total debt | $150 | $350 | $500 | $1,000
    """
    add_report(library, tmp_path, body=BODY.replace("ITEM 8.", f"{table}ITEM 8."))
    due = [fact.text for fact in library.facts() if fact.label == "Total debt" and fact.form == "due"]
    assert due == ["$150", "$350", "$500"]
    assert [grid[-1][0] for grid in grids(library.show(NAME, section="debt ladder"))] == ["Total debt"]


def test_the_amounts_of_debts_that_go_by_their_coupons_are_money(library, tmp_path):
    body = """NOTE 6. DEBT
    Our debt was as follows (in millions):
    Interest Rate % | Maturity | 2024 | 2023
    1.875 | 2034 | $831 | $881
    3.25 | 2026 | 748 | 747
    4.20 | 2028 | 398 | 397
    """
    add_report(library, tmp_path, body=body)
    assert {(fact.value, fact.unit) for fact in library.facts() if fact.text == "748"} == {(748_000_000, "USD")}

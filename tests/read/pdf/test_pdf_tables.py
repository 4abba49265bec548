import pytest

from tests.support.pdf import BOLD, HEIGHT, STATEMENT, Printer, grids, tables, texts


def spans(row):
    return [(cell.text, cell.left, cell.right) for cell in row]


def test_a_borderless_table_is_found_between_paragraphs():
    page = Printer()
    page.paragraph("Sales of kites rose in every region, as the following table shows (in thousands):")
    page.statement()
    page.paragraph("Cost of sales includes freight.")
    document = page.read()
    assert [block.kind for block in document.blocks] == ["paragraph", "table", "paragraph"]
    assert grids(document) == [STATEMENT]


def test_cells_have_their_column_indent_weight_and_box():
    page = Printer()
    page.row("Kites", "", "15", indent=12)
    page.row("Total", "40", "15", font=BOLD)
    (kites, fifteen), total = tables(page.read())[0].rows
    assert (fifteen.left, kites.indent, kites.bold, total[0].indent, total[0].bold) == (2, 12, False, 0, True)
    assert fifteen.place.box == pytest.approx((529, 81.5, 540, 92), abs=1)
    assert fifteen.place.anchor == "p1x529y90"


@pytest.mark.parametrize("ruled", [True, False])
def test_headers_span_their_columns(ruled):
    page = Printer(stops=(300, 380, 460, 540))
    for title, left in (("Three Months Ended", 230), ("Six Months Ended", 390)):
        page.put(title, left + 75, align="centre", font=BOLD)
        if ruled:
            page.rule(left, left + 150)
    page.y += 15
    page.row("", "2031", "2030", "2031", "2030")
    page.row("Net sales", "1,100", "1,020", "2,150", "1,990")
    page.row("Net income", "90", "81", "170", "155")
    assert spans(tables(page.read())[0].rows[0]) == [("Three Months Ended", 1, 3), ("Six Months Ended", 3, 5)]


def test_a_rule_decides_the_span_of_a_header_set_to_one_side():
    page = Printer(stops=(380, 460, 540))
    page.put("Europe", 415, font=BOLD)
    page.rule(412, 540)
    page.y += 15
    page.row("", "Group", "North", "South")
    page.row("Net sales", "700", "300", "150")
    assert spans(tables(page.read())[0].rows[0]) == [("Europe", 2, 4)]


def test_stacked_header_lines_become_one_cell():
    page = Printer()
    page.row("", "", "Accumulated", after=11)
    page.row("", "Share", "other", after=11)
    page.row("", "capital", "income")
    page.row("Opening balance", "500", "12")
    assert grids(page.read())[0][0] == ["Share capital", "Accumulated other income"]


def test_a_day_that_wraps_under_its_month_is_not_a_figure():
    page = Printer()
    page.put("Six months ended June", 480, align="centre")
    page.y += 11
    page.put("30", 480, align="centre")
    page.rule(400, 540)
    page.y += 15
    page.statement()
    assert spans(tables(page.read())[0].rows[0]) == [("Six months ended June 30", 1, 3)]


def test_wrapped_labels_are_rejoined_and_block_headings_are_not():
    page = Printer()
    page.row("", "2031", "2030")
    page.row("Operating activities:")
    page.row("Depreciation of looms and of the sheds", after=12)
    page.row("that house them", "31", "29", indent=8)
    page.row("Proceeds from the sale of", "7", "4", after=12)
    page.row("spare bobbins", indent=8)
    page.row("Financing activities", font=BOLD)
    page.row("Dividends", "(5)", "(5)")
    assert grids(page.read())[0][1:] == [
        ["Operating activities:"],
        ["Depreciation of looms and of the sheds that house them", "31", "29"],
        ["Proceeds from the sale of spare bobbins", "7", "4"],
        ["Financing activities"],
        ["Dividends", "(5)", "(5)"],
    ]


@pytest.mark.parametrize("leader", ["." * 60, " ." * 40, "…" * 20])
def test_dot_leaders_are_dropped(leader):
    page = Printer()
    page.row(f"Net sales{leader}", "4,210", "3,905")
    page.row(f"Net income{leader}", "310", "295")
    assert grids(page.read()) == [[["Net sales", "4,210", "3,905"], ["Net income", "310", "295"]]]


def test_a_currency_sign_goes_with_the_figure_after_it_however_near_the_one_before():
    page = Printer()
    for label, figures in (("Net loss", ("(1,210)", "905")), ("Per share", ("(0.12)", "0.09"))):
        page.put("$", 380)
        page.put("$", 441)
        page.row(label, *figures)
    assert grids(page.read())[0][0] == ["Net loss", "$ (1,210)", "$ 905"]


def test_raised_marks_are_set_aside_even_when_drawn_last():
    page = Printer()
    page.statement()
    page.y = 105
    page.put("(a)", 114, size=6, rise=4)
    page.put("2", 441, size=6, rise=4)
    label, figure, _ = tables(page.read())[0].rows[1]
    assert (label.text, label.marks, figure.text, figure.marks) == ("Net sales", ("a",), "4,210", ("2",))


def test_overprinted_text_is_read_once():
    page = Printer()
    for shift in (0, 0.3):
        page.y = 90
        page.canvas.translate(shift, 0)
        page.statement()
    assert grids(page.read()) == [STATEMENT]


def test_shaded_rows_are_not_a_bar_chart():
    page = Printer()
    for top, width in ((94, 110), (124, 130), (300, 150)):
        page.canvas.setFillGray(0.9)
        page.canvas.rect(400, HEIGHT - top - 15, width, 15, stroke=0, fill=1)
    page.canvas.setFillGray(0)
    page.statement()
    assert [block.kind for block in page.read().blocks] == ["table"]


def test_a_sentence_between_two_tables_parts_them():
    page = Printer()
    page.statement()
    page.paragraph("The same lines for the discontinued kite business, which we sold in March, were as follows:")
    page.statement()
    assert grids(page.read()) == [STATEMENT, STATEMENT]


@pytest.mark.parametrize(("header", "stops"), [(False, (440, 540)), (True, (440, 540)), (False, (410, 510))])
def test_a_table_continues_over_the_page(header, stops):
    page = Printer()
    page.statement()
    page.page()
    page.stops = stops
    if header:
        page.row("", "2031", "2030", font=BOLD)
    page.row("Interest", "(40)", "(38)")
    page.row("Net income", "1,540", "1,379")
    document = page.read()
    assert grids(document) == [[*STATEMENT, ["Interest", "(40)", "(38)"], ["Net income", "1,540", "1,379"]]]
    assert [row[0].place.page for row in tables(document)[0].rows] == [1, 1, 1, 1, 2, 2]


def test_the_next_statement_is_not_a_continuation():
    page = Printer()
    page.statement()
    page.page()
    page.line("Statements of Cash Flows", font=BOLD)
    page.row("", "2031", "2030", font=BOLD)
    page.row("Depreciation", "31", "29")
    assert len(tables(page.read())) == 2


def test_tables_side_by_side_are_read_one_after_the_other():
    page = Printer(stops=(230, 290))
    page.statement()
    page.y, page.left, page.stops = 90, 322, (480, 540)
    page.statement()
    assert grids(page.read()) == [STATEMENT, STATEMENT]


def test_a_column_of_words_amid_figures_does_not_split_the_table():
    page = Printer(stops=(280, 540))
    rows = [[f"{kind} contracts", "12", f"{kind} expense", "7"] for kind in ("Currency", "Fuel", "Interest", "Wool")]
    for label, gain, where, moved in rows:
        page.put(where, 320)
        page.row(label, gain, moved)
    assert grids(page.read()) == [rows]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_table_is_read_upright_and_boxed_where_it_is_shown(degrees):
    page = Printer(stops=(340, 440))
    page.canvas.translate(306, 396)
    page.canvas.rotate(degrees)
    page.canvas.translate(-306, -600)
    page.statement()
    document = page.read()
    assert grids(document) == [STATEMENT]
    left, top, right, bottom = tables(document)[0].rows[1][0].place.box
    centre = {90: (219, 610), 180: (520, 483), 270: (393, 182)}[degrees]
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx(centre, abs=4)


def test_a_column_cut_by_the_edge_of_the_paper_is_left_out_with_a_notice():
    page = Printer()
    page.row("Opening deficit", "(1,200)", "(41,30")
    page.row("Awards", "15", "72")
    page.row("Closing deficit", "(1,185)", "(40,57")
    document = page.read()
    assert grids(document)[0][1] == ["Awards", "15"]
    assert "page 1" in document.notices[0]


def test_a_list_is_not_a_table():
    page = Printer()
    for item in ("Wool prices may rise.", "Looms may break."):
        page.put("•", 72)
        page.line(item, x=100, after=13)
    assert texts(page.read()) == ["• Wool prices may rise.", "• Looms may break."]


def test_a_tier_keeps_to_one_round_of_the_headers_under_it():
    page = Printer(stops=(240, 300, 360, 420, 480, 540))
    page.put("Fourth quarter", 350, align="centre")
    page.put("Full year", 510, align="centre")
    page.y += 15
    page.row("", *["2031", "2030", "Change"] * 2)
    page.row("Net sales", "1,100", "1,020", "7.8%", "4,210", "3,905", "7.8%")
    assert spans(tables(page.read())[0].rows[0]) == [("Fourth quarter", 1, 4), ("Full year", 4, 7)]


def test_a_scale_is_a_header_and_outer_totals_keep_their_rows():
    page = Printer(stops=(330, 400, 470, 540))
    page.row("", *["£000"] * 4, after=12)
    page.row("Stocks", "300", "", "250")
    page.row("Debtors", "120", "", "100")
    page.row("", "", "420", "", "350")
    assert grids(page.read())[0][1:] == [["Stocks", "300", "250"], ["Debtors", "120", "100"], ["420", "350"]]


def test_small_figures_beside_another_column_are_not_its_footnote_marks():
    page = Printer()
    for label, figure in (("Wool", "8,365"), ("Dye", "59"), ("Thread", "115"), ("Oil", "4,317")):
        page.put(label, 72, size=8, rise=3)
        page.put("7", 240, size=8, rise=3, align="right")
        page.put(figure, 290, size=8, rise=3, align="right")
        page.line("and the looms ran on through the night as before", x=308, after=12)
    assert [row[-1] for row in grids(page.read())[0]] == ["8,365", "59", "115", "4,317"]


def test_a_typewritten_table():
    page = Printer()
    for line in (
        "                           2031       2030",
        "                         --------   --------",
        "Net sales..............  $104,210   $ 93,905",
        "Other, net.............       (45)        --",
    ):
        page.line(line, font="Courier", after=12)
    assert grids(page.read()) == [
        [["2031", "2030"], ["Net sales", "$104,210", "$ 93,905"], ["Other, net", "(45)", "--"]]
    ]


def test_a_label_that_runs_into_its_figure_is_cut_from_it():
    page = Printer(stops=(243, 340))
    page.row("Wool", "10,400", "9,800")
    page.row("Dye", "2,100", "1,900")
    page.row("Total of materials for the looms", "12,500", "11,700")
    assert grids(page.read())[0][2] == ["Total of materials for the looms", "12,500", "11,700"]


def test_the_wide_spaces_of_a_typeface_do_not_cut_a_header():
    printer = Printer(stops=(370, 425, 485, 540))
    for left, header in ((323, "Three months ended"), (447, "Six months ended")):
        for word in header.split():
            printer.put(word, left, font=BOLD)
            left += printer.canvas.stringWidth(word, BOLD, 10) + 3.5
    printer.y += 15
    printer.row("", "2031", "2030", "2031", "2030", font=BOLD)
    printer.row("Net sales", "4,210,000", "3,905,000", "8,300,000", "7,750,000")
    printer.row("Cost of sales", "2,630,000", "2,488,000", "5,120,000", "4,930,000")
    assert [text for text in grids(printer.read())[0][0] if text] == ["Three months ended", "Six months ended"]

from tieout.read import read

TEXT = "<p>" + "The company makes hand tools and sells them to the trade. " * 4 + "</p>"


def sections(*lines):
    """The section of each paragraph of running text."""
    blocks = read(f"<html><body>{''.join(lines)}</body></html>".encode(), "a.html").blocks
    return [block.section for block in blocks if "hand tools" in block.text]


def bold(*texts):
    return "".join(f"<p><b>{text}</b></p>" for text in texts)


def test_parts_items_notes_and_type_styles_nest():
    above = ("PART II", "Item 8. Financial Statements", "Notes to Financial Statements")
    assert sections(
        bold(*above, "1. Policies", "Revenue"),
        "<p><i>Returns</i></p>",
        TEXT.replace("<p>", "<p><i>Rebates.</i> "),
        bold("Leases"),
        TEXT,
        bold("2. Debt"),
        TEXT,
        bold("Item 9. Changes"),
        TEXT,
    ) == [
        (*above, "1. Policies", "Revenue", "Returns", "Rebates"),
        (*above, "1. Policies", "Leases"),
        (*above, "2. Debt"),
        ("PART II", "Item 9. Changes"),
    ]


def test_a_letterhead_scale_and_date_are_not_levels():
    def statement(title):
        return bold("WRENFIELD TOOLS, INC.", title, "(In millions)", "Years ended June 30,", "At June 30, 2024") + TEXT

    titles = ["Statements of Income", "Balance Sheets"]
    assert sections(*map(statement, titles)) == [(title,) for title in titles]


def test_a_statement_inside_a_note_stays_there():
    assert sections(bold("Note 9. Parent Company", "Balance Sheets"), TEXT) == [
        ("Note 9. Parent Company", "Balance Sheets")
    ]


def test_a_continued_heading_reopens_nothing():
    assert (
        sections(bold("Note 2. Debt", "Bonds"), TEXT, bold("Note 2. Debt (continued)"), TEXT)
        == [("Note 2. Debt", "Bonds")] * 2
    )


def test_headings_in_a_row_nest_even_where_they_look_alike():
    assert sections(
        bold("Item 7. Review", "Saws", "Sales"), TEXT, bold("Costs"), TEXT, bold("Drills", "Sales"), TEXT
    ) == [
        ("Item 7. Review", "Saws", "Sales"),
        ("Item 7. Review", "Saws", "Costs"),
        ("Item 7. Review", "Drills", "Sales"),
    ]


def test_links_and_sentences_about_items_are_not_headings():
    assert sections(
        '<p><a href="#i1"><b>Item 1. Business</b></a></p><p>Item 7 describes these risks more fully.</p>', TEXT
    ) == [()]


def test_the_small_print_under_a_table_opens_no_section():
    assert sections(bold("Sales"), TEXT.replace("<p>", "<p><b>Note:</b> "), bold("Sources:"), TEXT) == [("Sales",)] * 2

import pytest

from tests.support.shapes import grids, headers_over, texts
from tests.support.word import RAISED, note, paragraph, reference, row, run, table, text_box, word_file
from tieout.read import read
from tieout.verify.drafts import Draft

HIDDEN = "<w:vanish/>"
STYLES = (
    '<w:style w:styleId="SmallHint"><w:basedOn w:val="Hint"/></w:style>'
    f'<w:style w:styleId="Hint"><w:rPr>{HIDDEN}</w:rPr></w:style>'
    '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
)


def word(*blocks, **parts):
    return read(word_file(*blocks, **parts), "a.docx")


def test_word_online_names_its_part_otherwise():
    assert texts(word(paragraph("Sales rose."), main="document2")) == ["Sales rose."]


def test_each_note_follows_what_refers_to_it():
    document = word(
        paragraph("Sales were $5", reference("footnote", 2), " million", reference("endnote", 2), "."),
        table(row("", "2024"), row("Costs", paragraph("3", reference("footnote", 3)))),
        paragraph("The end."),
        footnotes=note("footnote", 2, "Before returns.") + note("footnote", 3, "With freight."),
        endnotes=note("endnote", 2, "Unaudited."),
    )
    assert [(block.text, block.marks) for block in document.blocks] == [
        ("Sales were $5 million.", ("1", "2")),
        ("(1) Before returns.", ()),
        ("(2) Unaudited.", ()),
        ("", ()),
        ("(3) With freight.", ()),
        ("The end.", ()),
    ]
    assert [(cell.text, cell.marks) for cell in document.blocks[3].rows[1]] == [("Costs", ()), ("3", ("3",))]


def test_a_text_box_is_read_once():
    box = text_box(paragraph("At a glance") + table(row("", "2024"), row("Sales", "5")))
    document = word(paragraph(box, "Sales rose."))
    assert (texts(document), grids(document)) == (["Sales rose.", "At a glance"], [[["2024"], ["Sales", "5"]]])


def test_a_row_that_starts_late_keeps_its_columns():
    document = word(table(row("2024", "2023", properties='<w:gridBefore w:val="1"/>'), row("Sales", "5", "4")))
    assert (headers_over(document, "5"), headers_over(document, "4")) == (["2024"], ["2023"])


def test_merged_cells():
    wide, top, below = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    wide, top, below = (f"<w:tcPr>{each}</w:tcPr>" for each in (wide, top, below))
    rows = row(top + paragraph("Line"), wide + paragraph("Year")), row(below + paragraph(), "2024", "2023")
    assert headers_over(word(table(*rows, row("Sales", "5", "4"))), "4") == ["Year", "2023"]


@pytest.mark.parametrize(
    "middle",
    [
        run("1", HIDDEN) + run("95"),
        run("1", '<w:rStyle w:val="SmallHint"/>') + run("95", '<w:rStyle w:val="Hint"/><w:vanish w:val="0"/>'),
        f"<w:del><w:r><w:delText>80</w:delText></w:r></w:del><w:ins>{run('95')}</w:ins>",
        f"<w:moveFrom>{run('80')}</w:moveFrom><w:moveTo>{run('95')}</w:moveTo>",
        run("95", f"<w:rPrChange><w:rPr>{HIDDEN}{RAISED}</w:rPr></w:rPrChange>"),
        f'<w:fldSimple w:instr="LINK Excel.Sheet.12 R1C1">{run("95")}</w:fldSimple>',
        '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>=80+15</w:instrText>'
        f'<w:fldChar w:fldCharType="separate"/></w:r>{run("95")}<w:r><w:fldChar w:fldCharType="end"/></w:r>',
        f"<w:sdt><w:sdtPr><w:rPr/></w:sdtPr><w:sdtContent>{run('95')}</w:sdtContent></w:sdt>",
        f'<w:bookmarkStart w:id="0" w:name="b0"/>{run("9")}<w:proofErr/><w:hyperlink>{run("5")}</w:hyperlink>',
        run("95") + '<w:r><w:commentReference w:id="0"/></w:r>',
    ],
)
def test_only_what_word_shows_is_read(middle):
    assert texts(word(paragraph("Sales were $", middle, " million."), styles=STYLES)) == ["Sales were $95 million."]


def test_a_deleted_row_or_paragraph_is_left_out():
    gone = paragraph(f"<w:del>{run('Debt was $9.')}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
    rows = row("", "2024"), row("Debt", "9", properties="<w:del/>"), row("Sales", "5")
    document = word(gone, paragraph("Sales rose."), table(*rows))
    assert (texts(document), grids(document)) == (["Sales rose."], [[["2024"], ["Sales", "5"]]])


def test_a_minus_from_the_symbol_font_is_kept():
    minus = '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>'
    assert grids(word(table(row("", "2024"), row("Income", paragraph(minus, "5")))))[0][1] == ["Income", "−5"]


def test_a_heading_is_known_in_any_language():
    heading = paragraph("Ausblick", properties='<w:pStyle w:val="berschrift1"/>')
    assert word(heading, paragraph("Gut."), styles=STYLES).blocks[-1].section == ("Ausblick",)


def test_a_drafts_footnote_is_checked(demo_library, tmp_path):
    body = paragraph("Tarnwick's net sales were $1,284.6 million in 2024.", reference("footnote", 2))
    (draft := tmp_path / "memo.docx").write_bytes(
        word_file(body, footnotes=note("footnote", 2, "Net income was $777.0 million in 2024."))
    )
    claims = demo_library.check(Draft.at(draft).text).claims
    assert [(each.text, each.status) for each in claims] == [
        ("$1,284.6 million", "supported"),
        ("$777.0 million", "wrong"),
    ]

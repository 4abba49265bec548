import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from tests.support.pdf import BOLD, HEIGHT, ITALIC, STATEMENT, Printer, grids, texts

STORY = (
    "The {0} mill weaves cloth for sails and awnings, and it sells most of that cloth to boat yards along the coast,"
    " which order in the winter and pay in the spring, so that its borrowings are at their highest in the month"
    " before the first boats are launched and at their lowest when the last of them are laid up again."
)


@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_in_order(count):
    page = Printer()
    title = "A title that is long enough to run across all of the columns on this page"
    page.line(title, font=BOLD, size=13, after=30)
    stories = [STORY.format(name) for name in ("north", "south", "east", "west", "old", "new")[: 2 * count]]
    for column in range(count):
        page.y, page.left = 120, 72 + column * 486 / count
        for story in stories[2 * column : 2 * column + 2]:
            page.paragraph(story, width=486 / count - 18)
    assert texts(page.read()) == [title, *stories]


def test_a_table_in_one_column_keeps_clear_of_the_text_in_the_other():
    page = Printer(stops=(480, 540))
    page.paragraph(STORY.format("north"), width=220)
    page.y, page.left = 90, 322
    page.statement()
    document = page.read()
    assert (texts(document), grids(document)) == ([STORY.format("north")], [STATEMENT])


def test_running_lines_go_and_a_paragraph_runs_over_them():
    page = Printer()
    halves = ["Our looms are old and", "slow. Our weavers are young and", "quick. Our debts are", "small."]
    for number, half in enumerate(halves, 1):
        page.y = 40
        page.line(f"Quillmere Mills annual report {number}", after=50)
        page.line(half)
        page.y = 760
        page.line(f"- {number} -", x=300)
        page.page()
    assert texts(page.read()) == [" ".join(halves)]


def test_a_statement_title_and_its_scale_are_not_running_lines():
    page = Printer()
    for _ in range(4):
        page.line("Statements of Income", font=BOLD)
        page.line("(In thousands)", after=30)
        page.statement()
        page.page()
    document = page.read()
    assert texts(document) == ["Statements of Income", "(In thousands)"] * 4
    assert grids(document) == [STATEMENT] * 4


def test_headings_nest():
    page = Printer()
    page.line("PART II", font=BOLD)
    page.put("Item 8.", 72, font=BOLD)
    page.line("Financial Statements", x=150, font=BOLD)
    page.line("Note 4. Debt", font=BOLD)
    page.line("Bank loans", font=BOLD)
    page.line("Covenants", font=ITALIC)
    page.paragraph(STORY.format("north"))
    section = ("PART II", "Item 8. Financial Statements", "Note 4. Debt", "Bank loans", "Covenants")
    assert page.read().blocks[-1].section == section


def test_a_footnote_leads_with_its_mark():
    page = Printer()
    page.put("1", 72, size=6, rise=4)
    page.line("Includes freight.", x=78)
    assert texts(page.read()) == ["(1) Includes freight."]


def test_odd_spacing_and_ligatures_leave_words_whole():
    page = Printer()
    page.put("Net incom", 72)
    page.line("e", x=72 + page.canvas.stringWidth("Net incom", "Helvetica", 10) + 1.6, after=30)
    registerFont(TTFont("Vera", "Vera.ttf"))  # it comes with reportlab, and has the ligatures
    page.line("Proﬁt and cash ﬂow", font="Vera")
    assert texts(page.read()) == ["Net income", "Profit and cash flow"]


def test_a_diagonal_watermark_is_ignored():
    page = Printer()
    page.statement()
    page.canvas.rotate(45)
    page.put("DRAFT", 600, size=60, rise=-500)
    document = page.read()
    assert (texts(document), grids(document)) == ([], [STATEMENT])


def test_a_vector_chart_is_a_figure_with_its_caption_and_labels():
    page = Printer()
    page.line("Figure 2: Sales by year", font=BOLD)
    for index, (year, sales) in enumerate((("2029", 60), ("2030", 85), ("2031", 110))):
        page.canvas.rect(100 + 60 * index, HEIGHT - 230, 40, sales, stroke=0, fill=1)
        page.y = 242
        page.put(year, 108 + 60 * index)
        page.y = 226 - sales
        page.put(str(sales), 112 + 60 * index)
    page.y = 300
    page.paragraph(STORY.format("north"))
    (figure,) = [block for block in page.read().blocks if block.kind == "figure"]
    assert figure.text.split("\n") == ["Figure 2: Sales by year", "110", "85", "60", "2029 2030 2031"]
    assert figure.place.box == pytest.approx((100, 108, 260, 244), abs=2)


def test_an_image_is_a_figure_unless_it_is_a_backdrop():
    page = Printer()
    image = ImageReader(Image.new("RGB", (20, 20), "wheat"))
    page.canvas.drawImage(image, 60, HEIGHT - 150, 500, 80)
    page.paragraph(STORY.format("north"))
    page.canvas.drawImage(image, 72, HEIGHT - 400, 200, 100)
    page.y = 415
    page.line("Figure 1. The weaving shed")
    blocks = page.read().blocks
    assert blocks[0].text == STORY.format("north")
    assert [block.text for block in blocks if block.kind == "figure"] == ["Figure 1. The weaving shed"]


def test_a_footnote_repeated_on_each_page_stays():
    page = Printer()
    for _ in range(3):
        page.statement()
        page.line("* Not meaningful.")
        page.page()
    assert texts(page.read()) == ["* Not meaningful."] * 3


def test_a_note_number_joins_the_title_under_it():
    page = Printer()
    page.line("Note 4.", font=BOLD)
    page.line("Debt", font=BOLD)
    page.paragraph(STORY.format("north"))
    assert page.read().blocks[-1].section == ("Note 4. Debt",)


def test_the_end_of_a_column_is_not_the_header_of_a_table_on_the_next_page():
    page = Printer()
    for left, name in ((72, "north"), (322, "south")):
        page.left = left
        page.y = 90
        page.paragraph(STORY.format(name), width=220)
    page.page()
    page.left = 72
    page.statement()
    assert grids(page.read()) == [STATEMENT]


def test_a_short_heading_that_stands_off_from_its_number_starts_no_table():
    page = Printer()
    for number, title in (("6", "Income taxes"), ("7", "Dividends")):
        page.put(number, 72, font=BOLD)
        page.line(title, x=100, font=BOLD)
        page.line("The mill has told its owners of these.", x=100)
    blocks = page.read().blocks
    assert [block.text for block in blocks if block.kind == "heading"] == ["6 Income taxes", "7 Dividends"]

import random
from contextlib import suppress

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.support.pdf import BOLD, HEIGHT, STATEMENT, WIDTH, Printer, grids, tables, texts
from tieout.core.errors import InputError
from tieout.ledger.build import build_ledger
from tieout.read import limits
from tieout.read.pdf import ocr, read_pdf
from tieout.read.pdf.overlay import draw_page
from tieout.read.pdf.pages import _is_garbled
from tieout.read.pdf.sheet import Word


def statement(**options) -> bytes:
    page = Printer(**options)
    page.statement()
    return page.content()


def with_scan(degrees: float, *, cover: bool = True) -> bytes:
    image = pypdfium2.PdfDocument(statement())[0].render(scale=2).to_pil().crop((0, 0, 2 * WIDTH, 2 * WIDTH))
    page = Printer()
    if cover:
        page.line("Quillmere Mills")
        page.page()
    page.canvas.drawImage(ImageReader(image.rotate(degrees, resample=3, fillcolor="white")), 0, 90, WIDTH, WIDTH)
    return page.content()


def test_a_locked_file_is_refused():
    with pytest.raises(InputError, match="password"):
        read_pdf(statement(encrypt="secret"))


@pytest.mark.parametrize("content", [b"%PDF-1.7\n", statement()[:400]])
def test_a_truncated_file_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        read_pdf(content)


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    with pytest.raises(InputError, match="limit of 1 pages"):
        read_pdf(with_scan(0))


def test_a_damaged_page_costs_only_itself():
    document = read_pdf(statement().replace(b"/Count 1", b"/Count 2"))
    assert grids(document) == [STATEMENT]
    assert document.notices[0].startswith("Page 2 could not be read")


def test_a_table_that_cannot_be_laid_out_is_kept_as_text(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 2)
    document = read_pdf(statement())
    assert "Net sales 4,210 3,905" in " ".join(texts(document))
    assert "table on page 1" in document.notices[0]


def test_corrupted_bytes_give_a_document_or_a_refusal():
    whole, chance, read = statement(pageCompression=0), random.Random(7), 0
    for _ in range(150):
        content = bytearray(whole)
        for _ in range(6):
            content[chance.randrange(len(content))] = chance.choice(b"0123456789 -.()/Tj")
        with suppress(InputError):
            read += bool(read_pdf(bytes(content)).blocks)
    assert read > 50


def test_scattered_text_is_all_kept_at_distinct_places():
    chance = random.Random(11)
    pool = ["$", "(1,204)", "17.5", "2031", "—", "Total", "and other items", "Year ended June 30,", "%", "Net sales:"]
    for _ in range(60):
        page = Printer()
        page.line("Quillmere")
        for row in range(14):
            page.y += chance.choice((11, 14, 26))
            for column in chance.sample(range(5), chance.randint(1, 5)):
                page.put(chance.choice([*pool, f"w{row}x{column}"]), 60 + 100 * column + chance.randrange(8), size=9)
        content = page.content()
        document = read_pdf(content)
        cells = [cell for table in tables(document) for row in table.rows for cell in row]
        kept = "".join(part.text for part in (*document.blocks, *cells))
        printed = pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range()
        assert document.notices == ()
        assert all(word in kept for word in printed.split() if word[0] == "w")
        assert len({cell.place.anchor for cell in cells}) == len(cells)


def test_without_ocr_a_scanned_page_is_named(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    (notice,) = read_pdf(with_scan(0)).notices
    assert notice.startswith("Page 2 could not be read without OCR")
    with pytest.raises(InputError, match=r"tieout\[ocr\]"):
        read_pdf(with_scan(0, cover=False))


@pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")
@pytest.mark.parametrize("degrees", [1.5, 90])
def test_a_crooked_or_sideways_scan_is_read(degrees):
    document = read_pdf(with_scan(degrees))
    assert grids(document) == [STATEMENT]
    assert document.notices[0].startswith("Page 2 had to be read by OCR")


def test_the_overlay_tints_the_cells():
    image = draw_page(statement(), 1)
    assert image.size == (2 * WIDTH, 2 * HEIGHT)
    between_words, beside_table = image.getpixel((178, 203)), image.getpixel((600, 600))
    assert between_words != beside_table == (255, 255, 255)
    with pytest.raises(InputError, match="no page 2"):
        draw_page(statement(), 2)


def with_cover(pixels: np.ndarray) -> bytes:
    page = Printer()
    page.canvas.drawImage(ImageReader(Image.fromarray(pixels.astype(np.uint8))), 0, 0, WIDTH, HEIGHT)
    page.line("Annual Report 2031", size=36)
    page.page()
    page.statement()
    return page.content()


@pytest.mark.parametrize("grain", [0, 120])
def test_a_photograph_is_not_a_scan(monkeypatch, grain):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    pixels = np.linspace(40, 130, HEIGHT)[:, None] + grain * np.random.default_rng(1).random((HEIGHT, WIDTH))
    document = read_pdf(with_cover(pixels))
    assert grids(document) == [STATEMENT]
    assert document.notices == ()


@pytest.mark.parametrize(
    ("words", "is_garbled"), [("j*K`89$* 4./0-1,J >2=.", True), ("Total sales of kilns 4,210", False)]
)
def test_a_page_of_nonsense_needs_ocr_though_few_of_its_glyphs_are_unnamed(words, is_garbled):
    line = [Word(text, 0, 10, 20, 10) for text in f"\ufffd\ufffd\ufffd {words}".split()]
    assert _is_garbled(10 * line) == is_garbled


@pytest.mark.parametrize("code", [1, 2])
def test_a_figure_beside_an_unnamed_glyph_is_left_out(code):
    page = Printer(pageCompression=0)
    page.paragraph("The margin was @5.5% in 2031, and the tax rate was 21%.")
    page.row("", "2031", "2030", font=BOLD)
    page.row("Net sales", "4,210", "3,905")
    page.row("Net result", "@310", "295")
    page.row("Dividends", "40", "35")
    # The file's own code for the glyph is a control code, and its name is none that Unicode knows.
    box = b"/FontBBox[0 0 700 700]/FontMatrix[.001 0 0 .001 0 0]/FirstChar %d/LastChar %d/Widths[700]" % (code, code)
    font = b"<</Type/Font/Subtype/Type3%s/Encoding<</Differences[%d/g7]>>/CharProcs<</g7 99 0 R>>>>" % (box, code)
    glyph = b"99 0 obj<</Length 40>>stream\n700 0 0 0 700 700 d1 0 0 600 700 re f   \nendstream endobj\n"
    content = page.content().replace(b"/F1 2 0 R", b"/F1 2 0 R /G " + font).replace(b"xref\n", glyph + b"xref\n", 1)
    document = read_pdf(content.replace(b"@", b") Tj /G 10 Tf (\\00%d) Tj /F1 10 Tf (" % code))
    assert grids(document)[0][2] == ["Net result", "\ufffd310", "295"]
    values = {fact.value for fact in build_ledger(document, "report", "0" * 64).facts}
    assert values == {21, 4210, 3905, 295, 40, 35}
    assert document.notices[0].startswith("Page 1 had figures beside a symbol")

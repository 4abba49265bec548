import random
from contextlib import suppress

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from tests.support.pdf import HEIGHT, STATEMENT, WIDTH, Printer, grids, tables, texts
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.pdf import ocr, read_pdf
from tieout.read.pdf.overlay import draw_page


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

import io
import zipfile

import pytest

from tests.support.shapes import grids
from tieout.core.errors import InputError
from tieout.read import limits, read


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


CASES = {
    "empty": (b" \n", "a.html", "is empty"),
    "no text": (b"<html><body></body></html>", "a.html", "no text"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\1\0\x08\x06", "a.html", "is binary"),
    "renamed": (b"<html><body>Not found</body></html>", "a.pdf", "named .pdf"),
    "other format": (b'{"sales": 5}', "a.json", "not in a format"),
    "cut html": (b"<html><body><table><tr><td>Sales</td><td>1,2", "a.html", "stops before its end"),
    "cut csv": (b'Item,2024\nSales,"1,2', "a.csv", "unclosed quote"),
    "cut workbook": (zipped("xl/workbook.xml", "<a/>")[:-30], "a.xlsx", "damaged or cut short"),
    "password": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "a.xlsx", "password"),
    "slides": (zipped("ppt/presentation.xml", "<a/>"), "a.pptx", "no XLSX workbook"),
    "damaged word": (zipped("word/document.xml", "<a"), "a.docx", "not a readable Word document"),
    "blocked": (b"<html><body>From an Undeclared Automated Tool</body></html>", "a.htm", "refusing a download"),
    "deep": (b"<html>" + b"<div>" * 1500 + b"a</html>", "a.html", "elements inside one another"),
    "deeper than the parser": (b"<html>" + b"<div>" * 5000 + b"a</html>", "a.html", "elements inside one another"),
    "deep tables": (b"<html>" + b"<table><tr><td>" * 60 + b"a</html>", "a.html", "tables inside one another"),
    "pages": (b"a\f" * (limits.MAX_PAGES + 1), "a.txt", "10,000 pages"),
    "columns": (b"1," * 2000, "a.csv", "columns"),
}


@pytest.mark.parametrize("case", CASES)
def test_bad_input_gets_one_sentence(case):
    content, name, cause = CASES[case]
    with pytest.raises(InputError, match=cause) as refusal:
        read(content, name)
    assert ". " not in str(refusal.value)


def test_a_workbook_is_measured_before_it_is_unzipped(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNZIPPED", 10_000)
    with pytest.raises(InputError, match="bytes unzipped"):
        read(zipped("xl/workbook.xml", " " * 20_000), "a.xlsx")


def test_a_huge_span_is_cut_to_size():
    row = '<tr><td colspan="999999999" rowspan="999999999">Sales</td><td>5</td></tr>'
    document = read(f"<table>{row}</table>".encode(), "a.html")
    assert grids(document) == [[["Sales", "5"]]]
    assert document.blocks[0].rows[0][0].right == limits.MAX_COLUMNS


def test_html_without_its_closing_tags_is_read_with_a_notice():
    assert "may be missing" in read(b"<html><body><p>Sales rose.</p>", "a.html").notices[0]

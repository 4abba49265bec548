"""A new file is held to lower limits than one that is already stored."""

import io
import sqlite3
import tracemalloc
import zipfile
import zlib
from contextlib import closing

import pytest
from openpyxl import Workbook

import tieout
from tests.support.word import paragraph, word_file
from tieout.read import admission, read
from tieout.store.database import Database
from tieout.web.viewer import Viewer

CSV = b"Line,2024,2023\nRevenue,510,480\nCosts,300,290\n"
HTML = b"<table><tr><td>Revenue</td>" + b"<td>510</td>" * 6 + b"</tr></table>"


def workbook():
    book = Workbook()
    book.active.append(["Revenue", *range(6)])
    book.save(file := io.BytesIO())
    return file.getvalue()


CASES = {
    "MAX_MARKUP_BYTES": (HTML, "a.html", "bytes of HTML"),
    "MAX_TAGS": (HTML, "a.html", "tags"),
    "MAX_TEXT_BYTES": (CSV, "a.csv", "bytes of text"),
    "MAX_CELLS": (workbook(), "a.xlsx", "cells that hold something"),
    "MAX_OFFICE_BYTES": (workbook(), "a.xlsx", "bytes unzipped"),
    "MAX_RUNS": (word_file(*[paragraph("Sales rose.")] * 3), "a.docx", "paragraphs and runs"),
}


@pytest.mark.parametrize("limit", CASES)
def test_a_new_file_is_measured_before_it_is_parsed(limit, monkeypatch):
    content, name, what = CASES[limit]
    monkeypatch.setattr(admission, limit, 5)
    with pytest.raises(tieout.InputError, match=f"limit of 5 {what}"):
        admission.admit_file(content)
    assert read(content, name, stored=True).blocks


def test_a_small_word_file_that_unzips_to_187_megabytes_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b"<w:p/>" * 31_200_000)
    with pytest.raises(tieout.InputError, match="100,000,000 bytes unzipped"):
        read(file.getvalue(), "a.docx")


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_CHARACTERS"])
def test_a_lower_limit_never_applies_to_a_stored_original(limit, library, tmp_path, monkeypatch):
    (tmp_path / "old.csv").write_bytes(CSV)
    (tmp_path / "new.csv").write_bytes(CSV + b"\n")
    facts = library.facts(tmp_path / "old.csv")
    with closing(sqlite3.connect(tmp_path / "library/library.sqlite")) as file, file:
        file.execute("UPDATE ledgers SET version = 1")
    monkeypatch.setattr(admission, limit, 5)
    with tieout.Library() as upgraded, closing(Database(tmp_path / "library")) as database:
        assert upgraded.facts() == facts
        assert upgraded.set("old", company="Velmar Looms").facts == len(facts)
        assert Viewer(database).source(facts[0].id).text == "510"
        assert upgraded.show("old", id=facts[0].id).blocks[-1].rows[1].cells[1].text == "510"
        assert upgraded.add(tmp_path / "old.csv")[0].status == "unchanged"
        assert "limit of 5" in upgraded.add(tmp_path / "new.csv")[0].error


@pytest.mark.parametrize("name", ["word/document.xml", "_rels/.rels", "xl/worksheets/sheet1.xml"])
@pytest.mark.parametrize("checked", [0, 6, 7])
def test_a_part_that_is_larger_than_it_says_is_refused_without_unzipping_it(name, checked):
    content = b"<w:p/>" * 1_000_000
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/styles.xml", "<styles/>")
        archive.writestr(name, content)
        part = archive.getinfo(name)
        part.file_size, part.CRC = 6, zlib.crc32(content[:checked])
    tracemalloc.start()
    try:
        with pytest.raises(tieout.InputError, match="damaged"):
            admission.admit_file(file.getvalue())
        assert tracemalloc.get_traced_memory()[1] < len(content) / 2
    finally:
        tracemalloc.stop()

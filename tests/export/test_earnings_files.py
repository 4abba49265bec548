"""An earnings sheet in the terminal, as JSON, as a workbook and as a page."""

import io
import json
import re

import openpyxl
import pytest
from lxml import html
from typer.testing import CliRunner

import tieout
from tests.support.releases import add_releases, four_quarters, release
from tieout.cli import app


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    first = four_quarters()["larkmoor-q1"]
    body = "# Outlook\nWe expect 2031 revenue of $320 million to $330 million."
    second = release(2, body, restructuring="1,320", total="2,190").replace(b"Restructuring", b"=1+1 &lt;script&gt;")
    with tieout.Library((made := tmp_path_factory.mktemp("earnings")) / "library") as library:
        add_releases(library, made, {"q1": first, "q2": second})
    return made


def run(folder, *arguments):
    arguments = ["earnings", "LKM", "--library", folder / "library", *arguments]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_the_terminal_shows_the_page(folder):
    shown = run(folder)
    assert re.search(r"Revenue +\$86,400 thousand +\$80,000 thousand +\+8.0% +q2", shown)
    assert re.search(r"Revenue +FY2031 +\$320 million to \$330 million +\$330 million to \$340 million +cut", shown)
    assert re.search(r"Non-GAAP net income +\$10,715 thousand +Does not foot: out by \$90 thousand", shown)


def test_a_releases_file_is_added_first_and_never_overwritten(folder, tmp_path):
    arguments = ["earnings", str(folder / "q1.html"), "--library", str(tmp_path)]
    assert "Q1 FY2031" in CliRunner().invoke(app, arguments).stdout
    with pytest.raises(tieout.InputError, match="overwrite the input"):
        CliRunner().invoke(app, [*arguments, "-o", str(folder / "q1.html")], catch_exceptions=False)


def test_json_is_one_object(folder):
    sheet = json.loads(run(folder, "--json"))
    assert (sheet["company"], sheet["period"]) == ("Larkmoor Instruments, Inc.", "Q2 FY2031")
    [entry] = sheet["guidance"]
    assert [entry[key] for key in ("metric", "basis", "low", "high")] == ["Revenue", [], "320000000", "330000000"]
    assert (entry["previous"]["low"], entry["move"]) == ("330000000", "cut")


@pytest.mark.parametrize("is_recalculated", [False, True])
def test_the_workbook_works_out_its_changes_and_its_checks(folder, is_recalculated, request):
    run(folder, "-o", folder / "sheet.xlsx")
    book = openpyxl.load_workbook(folder / "sheet.xlsx")
    assert next(cell.data_type for cell in book["Earnings"]["A"] if "=1+1" in str(cell.value)) == "s"
    stored = openpyxl.load_workbook(folder / "sheet.xlsx", data_only=True)
    [done] = request.getfixturevalue("recalculated")([book]) if is_recalculated else [stored]
    rows = list(done["Earnings"].values)
    assert next(row[2:5] for row in rows if row[0] == "Revenue") == (86_400_000, 80_000_000, pytest.approx(0.08))
    assert [row[2] for row in rows if row[0] == "Difference"] == [-90_000, 0]
    assert [row[3:10] for row in list(done["Guidance"].values)[1:3]] == [
        (320e6, 330e6, 330e6, 340e6, "cut", None, None),
        (80e6, 84e6, None, None, "new", 86.4e6, "above"),
    ]


def test_the_page_links_each_figure_to_its_source_and_runs_nothing(folder):
    run(folder, "-o", folder / "sheet.html")
    page = html.parse(io.BytesIO((folder / "sheet.html").read_bytes()))
    assert not page.xpath("//script") and page.xpath("//th[.='=1+1 <script>']")
    assert all(cell.xpath(".//a") for cell in page.xpath("//td[@class='figure'][starts-with(., '$')]"))
    [link] = page.xpath("//tr[td='cut']/td[2]//a/@href")
    assert "We expect 2031 revenue of $320 million" in page.xpath(f"string(//li[@id='{link[1:]}'])")


def test_another_kind_of_file_is_refused(folder):
    with pytest.raises(tieout.InputError, match=r"choose \.xlsx or \.html"):
        run(folder, "-o", folder / "sheet.csv")
    assert not (folder / "sheet.csv").exists()

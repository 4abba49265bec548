import io
import re

import openpyxl
import pytest
from lxml import html

from tieout.core.errors import NotFoundError
from tieout.store.database import Database
from tieout.web.viewer import Viewer

TABLE = [("(in millions)", "2024", "2023"), ("Net sales", "$1,200", "$1,100"), ("Cost of sales", "720", "720")]


@pytest.fixture
def viewer(library, tmp_path):
    database = Database(tmp_path / "library")
    yield Viewer(database)
    database.close()


def shown(viewer, node):
    return html.fromstring(viewer.page(node.id, viewer.source(node.id).page))


def marked(page, kind):
    return "".join(page.xpath(f"//*[@data-tieout='{kind}']//text()")).strip()


def test_every_fact_of_a_filing_is_marked_on_the_page_that_it_cites(library, viewer, demo_10k):
    library.add(demo_10k)
    for fact in library.facts():
        assert viewer.source(fact.id).page == fact.page
        assert re.sub(r"\D", "", marked(shown(viewer, fact), "figure")) == re.sub(r"\D", "", fact.text), fact
    with pytest.raises(NotFoundError, match="from 1 to 7"):
        viewer.page(fact.id, 8)


def test_a_figure_is_marked_within_its_own_sentence_across_tags(library, viewer, tmp_path):
    text = "Rent was $5 million in 2023. Rent <b>was $<i>5</i></b>&nbsp;million in&nbsp;2024. It may rise."
    (tmp_path / "note.html").write_text(f"<html><body><p>{text}</p></body></html>")
    page = shown(viewer, library.facts(tmp_path / "note.html")[1])
    assert marked(page, "sentence").split() == "Rent was $5 million in 2024.".split()
    assert marked(page, "figure").split() == ["$5", "million"]


@pytest.mark.parametrize("suffix", ["csv", "md", "xlsx"])
def test_a_file_that_a_browser_cannot_show_is_set_out_with_the_right_one_of_two_equal_cells(
    library, viewer, tmp_path, suffix
):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in TABLE:
        book.active.append(row)
    book.save(content)
    contents = {
        "csv": "\n".join(",".join(f'"{cell}"' for cell in row) for row in TABLE).encode(),
        "md": "\n".join(f"| {' | '.join(row)} |" for row in (TABLE[0], ["---"] * 3, *TABLE[1:])).encode(),
        "xlsx": content.getvalue(),
    }
    (file := tmp_path / f"sheet.{suffix}").write_bytes(contents[suffix])
    fact = next(fact for fact in library.facts(file) if (fact.label, fact.column) == ("Cost of sales", "2023"))
    (cell,) = shown(viewer, fact).xpath("//*[@data-tieout]")
    assert (viewer.source(fact.id).format, cell.getparent().index(cell)) == ("rebuilt", 2)
    assert [each.text for each in cell.getparent()] == list(TABLE[2])


def test_a_filing_keeps_its_look_and_loses_all_that_runs_or_loads(library, viewer, tmp_path):
    (tmp_path / "live.html").write_text(
        """<html><head><base href="/live/"><link rel="stylesheet" href="/live"><script src="/live"></script>
        <meta http-equiv="refresh" content="0;url=/live">
        <style>@import "/live"; p { color: navy; background: URL(/live) } b { background: \\75rl(/live) }</style></head>
        <body onload="live()"><p style="text-align: left; background: url(/live)" onclick="live()">Rent was $5 million
        in 2024, &lt;script&gt; aside. <a href="javascript:live()">More</a>.</p><img src="/live" onerror="live()">
        <iframe src="/live"></iframe><object data="/live"></object><svg><image href="/live"/></svg>
        <form action="/live"><input formaction="/live"></form><table background="/live"></table>
        <p data-tieout="figure">999</p><script>live()</script></body></html>"""
    )
    (fact, *_) = library.facts(tmp_path / "live.html")
    page = viewer.page(fact.id, 1)
    assert "live" not in page
    assert all(kept in page for kept in ("color: navy", "text-align: left", "&lt;script&gt; aside", "More"))
    assert marked(html.fromstring(page), "figure") == "$5 million"

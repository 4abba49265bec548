from datetime import date
from decimal import Decimal

import pytest

from tests.support.shapes import grids, headers_over, texts
from tieout.core.document import Tag
from tieout.core.period import Period
from tieout.read import read

BREAK = '<hr style="page-break-after:always">'
HEADER = """<div style="display:none"><ix:header><ix:hidden>
<ix:nonNumeric name="dei:DocumentFiscalYearFocus">2024</ix:nonNumeric></ix:hidden><ix:resources>
<xbrli:context id="c"><xbrli:entity><xbrli:segment><xbrldi:explicitMember dimension="a:Axis">w:NorthMember
</xbrldi:explicitMember></xbrli:segment></xbrli:entity><xbrli:period><xbrli:startDate>2024-01-01</xbrli:startDate>
<xbrli:endDate>2024-12-31</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
<xbrli:unit id="pure"><xbrli:measure>xbrli:pure</xbrli:measure></xbrli:unit></ix:resources></ix:header></div>"""


def page(body):
    return read(f"<html><body>{body}</body></html>".encode(), "filing.html")


def tagged(text, attributes, unit="usd"):
    return f'<ix:nonFraction name="w:Sales" contextRef="c" unitRef="{unit}" {attributes}>{text}</ix:nonFraction>'


def test_spans_place_each_cell_under_its_headers():
    document = page("""<table><tr><td rowspan="2">Region</td><td colspan="2">Year</td></tr>
        <tr><td>2024</td><td>2023</td></tr>
        <tr><td>North</td><td style="display:none">9</td><td/><td>7</td></tr></table>""")
    assert headers_over(document, "7") == ["Year", "2023"]


@pytest.mark.parametrize(
    "cell",
    [
        '<td style="padding:2px 1pt 2px 12pt">Tools</td>',
        '<td><p style="margin-left:1em">Tools</p></td>',
        '<td><div style="text-indent:9pt">Tools</div></td>',
        "<td>&nbsp;&nbsp;<span>Tools</span></td>",
        '<td class="inner">Tools</td>',
    ],
)
def test_indents(cell):
    hanging = '<td><p style="margin-left:9pt;text-indent:-9pt"><b>Sales</b></p></td>'
    rows = f"<tr>{hanging}<td>2</td></tr><tr>{cell}<td>1</td></tr>"
    outer, inner = page(f"<style>td.inner {{padding-left: 20px}}</style><table>{rows}</table>").blocks[0].rows
    assert inner[0].indent > outer[0].indent == 0
    assert outer[0].bold and not inner[0].bold


@pytest.mark.parametrize(
    "mark",
    [
        "<sup>(1)(a)</sup>",
        '<span style="vertical-align:super">1, a</span>',
        '<span style="position:relative;top:-2.8pt">(1)</span><span style="position:relative;top:-2.8pt">(a)</span>',
        "</td><td><sup>(1)(a)</sup>",
    ],
)
def test_raised_marks_do_not_become_digits(mark):
    cell = page(f"<table><tr><td>Sales</td><td>120{mark}</td></tr></table>").blocks[0].rows[0][-1]
    assert (cell.text, cell.marks) == ("120", ("1", "a"))


def test_inline_text():
    document = page("""<p>On the 4<sup>th</sup><br>day <span hidden>x</span>sales<script>y</script> ro<b>se</b>.</p>
        <p><sup>2</sup>Includes freight.</p>""")
    assert texts(document) == ["On the 4th day sales rose.", "(2) Includes freight."]


def test_a_tag_has_its_value_period_members_and_offset():
    [block] = page(f"{HEADER}<p>A loss of  $({tagged('1,200.5', 'scale=6 sign=-')}) million.</p>").blocks
    year = Period(date(2024, 1, 1), date(2024, 12, 31))
    members = (("a:Axis", "w:NorthMember"),)
    assert block.tags == (Tag("w:Sales", Decimal(-1_200_500_000), "USD", year, members, block.text.index("1,200")),)


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        (tagged("46.2", "scale=-2", "pure"), [("46.2", "percent")]),
        (tagged("—", 'format="ixt:fixed-zero"'), [("0", "USD")]),
        (tagged("twenty-three", 'format="ixt-sec:numwordsen"'), [("23", "USD")]),
        (tagged("1.200,5", 'format="ixt:num-comma-decimal"'), [("1200.5", "USD")]),
        (tagged(tagged("7", ""), ""), [("7", "USD"), ("7", "USD")]),
        (tagged("", 'xsi:nil="true"') + "8", []),
    ],
)
def test_tag_formats(fact, expected):
    [block] = page(f"{HEADER}<p>It was {fact}.</p>").blocks
    assert [(str(tag.value), tag.unit) for tag in block.tags] == expected


def test_the_cover_has_iso_dates_and_hidden_facts():
    document = page(f"""{HEADER}<p>For
        <ix:nonNumeric name="dei:DocumentPeriodEndDate">JUNE&nbsp;28, 2024</ix:nonNumeric>
        <ix:nonNumeric name="dei:CurrentFiscalYearEndDate">6/28</ix:nonNumeric></p>""")
    assert document.cover == {
        "DocumentFiscalYearFocus": "2024",
        "DocumentPeriodEndDate": "2024-06-28",
        "CurrentFiscalYearEndDate": "--06-28",
    }


def test_pages_lose_their_furniture_and_paragraphs_are_rejoined():
    start, rest = "Sales of hand tools to builders and to the trade rose in every region and", "in every month."
    bodies = ["It was a good year.", start, rest, "Costs fell."]
    document = page(
        BREAK.join(
            f'<p><a href="#top">Table of Contents</a></p><p>{body}</p><p>Wrenfield | 2024 | {number}</p>'
            for number, body in enumerate(bodies)
        )
    )
    assert [(block.place.page, block.text) for block in document.blocks] == [
        (1, bodies[0]),
        (2, f"{start} {rest}"),
        (4, bodies[3]),
    ]


def test_a_file_without_breaks_has_no_pages():
    assert page("<p>Sales rose.</p>").blocks[0].place.page is None


def test_layout_tables_become_text():
    document = page("""<table><tr><td><b>Item 1.</b></td><td><b>Business</b></td></tr></table>
        <table><tr><td>•</td><td>Saws</td></tr><tr><td>(1)</td><td>Includes blades.</td></tr></table>
        <table><tr><td><p>Sales were:</p><table><tr><td>Saws</td><td>$</td><td>5</td></tr></table></td></tr></table>""")
    assert texts(document) == ["Item 1. Business", "• Saws", "(1) Includes blades.", "Sales were:"]
    assert grids(document) == [[["Saws", "$", "5"]]]
    assert document.blocks[-1].section == ("Item 1. Business",)


def test_a_statement_title_inside_its_table_is_a_heading():
    document = page("<table><tr><td>Balance Sheets</td></tr><tr><td>Cash</td><td>5</td></tr></table>")
    assert document.blocks[-1].section == ("Balance Sheets",)


def test_figures():
    document = page("""<p><b>Sales by region</b></p><p>(in units)</p>
        <img src="a.jpg" alt="a.jpg"><img src="dot.gif" height="4">
        <figure><svg><text>North 60%</text></svg><figcaption>Figure 2: Mix</figcaption></figure>""")
    figures = [block.text for block in document.blocks if block.kind == "figure"]
    assert figures == ["Sales by region (in units)", "Figure 2: Mix\nNorth 60%"]


def test_entities_are_not_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("private")
    doctype = f'<!DOCTYPE html [<!ENTITY a "expanded"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    assert texts(read(f"{doctype}<html><body><p>&a; &b;</p></body></html>".encode(), "a.html")) == ["&a; &b;"]

import re
from datetime import date
from decimal import Decimal

import pytest
from lxml import html

from tests.support import xbrl
from tests.support.xbrl import NAME, STATEMENTS, zipped
from tieout.core.errors import InputError
from tieout.ledger.lines.signs import canonical_value
from tieout.ledger.ties import check_ties
from tieout.read import admission, limits, read
from tieout.read.xbrl.formats import date_of, number_of
from tieout.store.database import Database
from tieout.store.derive import Original, ledger_of
from tieout.web.viewer import Viewer

MILLION = 10**6
LINES = {"revenue": 2846, "net_income": 686, "total_assets": 3211, "long_term_debt": 1205, "capex": 128}
EXHIBIT = "<html><body><p>The chief executive certifies this report.</p></body></html>"
FORMS = {
    "instance.xml": xbrl.instance(),
    "linkbases.zip": zipped({"mar.xml": xbrl.instance(sorted), "mar.xsd": xbrl.linkbases()}),
    "inline.zip": zipped({"ex31.htm": EXHIBIT, "mar.htm": xbrl.positioned(), "mar.jpg": b"\xff\xd8"}),
    "esef.xbri": zipped({"m/META-INF/catalog.xml": "<catalog/>", "m/reports/m.xhtml": xbrl.positioned("lines")}),
    **{f"{layout}.xhtml": xbrl.positioned(layout) for layout in ("cells", "lines", "words", "columns")},
    "foreign.xhtml": xbrl.positioned(translate=lambda words: words[::-1]).replace("<html", '<html xml:lang="fi"'),
    "Financial_Report.xlsx": xbrl.financial_report(),
}


def encoded(content):
    return content if isinstance(content, bytes) else content.encode()


def ledger(name, content=None):
    return ledger_of(Original("a", name, encoded(content or FORMS[name])))


def in_2024(facts, line):
    return {canonical_value(fact) / MILLION for fact in facts if fact.line == line and fact.end == date(2024, 12, 31)}


def printed(read, statement):
    [table] = [table for table in read.tables if table.statement == statement]
    return [(fact.label, fact.value / MILLION) for fact in read.facts if fact.source == table.id][::2]


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_statements(name):
    read = ledger(name)
    assert (read.profile.company, read.profile.period_end) == (NAME, date(2024, 12, 31))
    assert {line: in_2024(read.facts, line) for line in LINES} == {line: {value} for line, value in LINES.items()}
    assert [table.statement for table in read.tables if table.statement] == ["income", "balance_sheet", "cash_flow"]
    assert len({fact.id for fact in read.facts}) == len(read.facts)


@pytest.mark.parametrize("name", ["linkbases.zip", "cells.xhtml", "lines.xhtml", "words.xhtml"])
def test_rows_have_the_filers_labels_order_and_signs(name):
    rows = STATEMENTS["CONSOLIDATED STATEMENTS OF CASH FLOWS"]
    assert printed(ledger(name), "cash_flow") == [(label, value) for _, label, value, _ in rows]


@pytest.mark.parametrize("name", ["instance.xml", "linkbases.zip", "Financial_Report.xlsx"])
def test_a_parts_figure_is_never_the_companys(name):
    [fact] = [fact for fact in ledger(name).facts if fact.value == 912 * MILLION]
    assert (fact.line, fact.path) == (None, (xbrl.SERVICE,))


def test_an_instance_keeps_its_notes_and_their_figures_and_says_what_it_lacks():
    read = ledger("instance.xml")
    assert "The notes are secured on the Harwich works." in [sentence.text for sentence in read.sentences]
    assert ("Debt instrument face amount", 1250 * MILLION) in [(fact.label, fact.value) for fact in read.facts]
    assert "without its labels" in read.notices[0] and not ledger("linkbases.zip").notices
    assert {tie.status for tie in check_ties([read])} == {"holds"}


def test_an_instance_in_no_printed_order_has_figures_but_no_statements():
    read = ledger("a.xml", xbrl.instance(sorted))
    assert in_2024(read.facts, "revenue") == {2846}
    assert not any(table.statement for table in read.tables)
    assert [fact.line for fact in read.facts if fact.value == 1205 * MILLION] == [None]  # or it would be all the debt


def test_a_rounder_figure_shows_no_digits_that_it_does_not_have():
    content = xbrl.instance().replace('decimals="-6">2800000000', 'decimals="-8">2800000000')
    [fact] = [fact for fact in ledger("a.xml", content).facts if fact.label == "Goodwill" and fact.end.year == 2024]
    assert (fact.text, fact.value, fact.last_digit) == ("2.8 billion", 2800 * MILLION, 100 * MILLION)


def test_a_malformed_number_is_counted_in_a_notice():
    assert ledger("a.xml", xbrl.instance().replace(">1250000000<", ">1,25<")).notices[1].startswith("1 of the tagged")


@pytest.mark.parametrize("wrapping", ["{}", "<DOCUMENT>\n<TYPE>XML\n<SEQUENCE>9\n<TEXT>\n{}\n</TEXT>\n</DOCUMENT>"])
def test_an_r_page_has_one_scale_for_money_and_another_for_shares(wrapping):
    facts = ledger("R2.htm", wrapping.format(xbrl.r_page())).facts
    assert in_2024(facts, "revenue") == {2846}
    assert [fact.value for fact in facts if fact.unit == "shares"] == [61_900_000, 62_750_000]


def test_a_rendering_has_no_count_from_a_label_and_no_part_from_a_nil_row():
    facts = ledger("Financial_Report.xlsx").facts
    assert 61_250 not in {fact.value for fact in facts}
    assert in_2024(facts, "equity") == {2006}


def test_figures_in_a_label_are_not_its_rows():
    tag = '<ix:nonFraction name="us-gaap:Other" contextRef="i{}" unitRef="m" scale="6">{}</ix:nonFraction>'
    label = f"Goodwill, less impairment of {tag.format(2024, 131)} ({tag.format(2023, 122)})<"
    assert in_2024(ledger("a.xhtml", FORMS["lines.xhtml"].replace("Goodwill<", label)).facts, "goodwill") == {2800}


def test_sentences_that_end_with_a_figure_are_no_table():
    tag = '<ix:nonFraction name="us-gaap:Other{0}" contextRef="d2024" unitRef="m">{0}</ix:nonFraction>'
    lines = "".join(f"<p>The fine for that site came to €{tag.format(n)}</p>" for n in (110, 120, 130))
    page = re.sub(r'<div style="page-break.*</div>', lines, FORMS["cells.xhtml"])
    assert [block.kind for block in read(page.encode(), "a.xhtml").blocks][1:] == ["paragraph"] * 3


def test_a_second_report_in_a_package_is_named_and_not_read():
    document = read(zipped({"r/en.xhtml": FORMS["cells.xhtml"], "r/fi.xhtml": FORMS["foreign.xhtml"]}), "a.zip")
    assert sum(block.kind == "table" for block in document.blocks) == 3 and "r/fi.xhtml" in document.notices[0]


def test_a_presentation_that_runs_in_a_circle_ends():
    arc = '<link:presentationArc xlink:from="Revenues" xlink:to="Revenues"/></link:presentationLink>'
    schema = xbrl.linkbases().replace("</link:presentationLink>", arc, 1)
    assert in_2024(ledger("a.zip", zipped({"a.xml": xbrl.instance(), "a.xsd": schema})).facts, "revenue") == {2846}


@pytest.mark.parametrize("name", ["instance.xml", "inline.zip", "lines.xhtml"])
def test_the_viewer_marks_each_figure(library, tmp_path, name):
    (tmp_path / name).write_bytes(encoded(FORMS[name]))
    library.add(tmp_path / name)
    database = Database(tmp_path / "library")
    viewer, facts = Viewer(database), library.facts()
    pages = [html.fromstring(viewer.page(fact.id, viewer.source(fact.id).page)) for fact in facts]
    database.close()
    marked = ["".join(page.xpath("//*[@data-tieout='figure']//text()")).strip("(-)") for page in pages]
    assert len(facts) >= 28 and marked == [fact.text.strip("(-)") for fact in facts]


ENTITY = '<?xml version="1.0"?><!DOCTYPE x [<!ENTITY e SYSTEM "secret.txt">]><xbrl>&e;</xbrl>'


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (ENTITY, "declares entities"),
        (zipped({"a.xml": xbrl.instance(), "a.xsd": f'<!DOCTYPE x [<!ENTITY e "">]>{xbrl.linkbases()}'}), "entities"),
        (xbrl.instance()[:-200], "damaged or cut short at line"),
        ("<xbrl/>", "holds no facts"),
        (xbrl.linkbases(), "give HTML, an XBRL instance"),
        (FORMS["linkbases.zip"][:-40], "archive is damaged"),
        (zipped({"a.xsd": xbrl.linkbases()}), "no XBRL report"),
        (zipped({"a.xml": xbrl.instance(), "b.xml": xbrl.instance()}), "several XBRL instances"),
        (zipped({"a.xml": " " * 200_000}), "bytes unzipped"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "zip",
)
def test_a_bad_file_is_refused_with_its_cause(monkeypatch, content, said):
    monkeypatch.setattr(limits, "MAX_UNZIPPED", 100_000)
    with pytest.raises(InputError, match=said):
        read(encoded(content), "a.xml")


def test_a_new_archive_is_held_to_the_limits_of_one_page(monkeypatch):
    monkeypatch.setattr(admission, "MAX_TAGS", 100)
    with pytest.raises(InputError, match="100 tags"):
        read(FORMS["linkbases.zip"], "a.zip")
    assert read(FORMS["linkbases.zip"], "a.zip", stored=True).blocks


@pytest.mark.parametrize(
    ("text", "transform", "number"),
    [
        ("1'234,5", "ixt:num-comma-decimal-apos", "1234.5"),
        ("1’234.5", "ixt:num-dot-decimal-apos", "1234.5"),
        ("1.234,5", "ixt:numcommadecimal", "1234.5"),
        ("12,34,567", "ixt:num-dot-decimal", "1234567"),
        ("1.234 Euro 5 Cent", "ixt:num-unit-decimal", "1234.05"),
        ("3 dollars", "ixt:numunitdecimal", "3"),
        ("n/a", "ixt:fixed-zero", "0"),
        ("twenty-one", "ixt-sec:numwordsen", "21"),
        ("1,2,5", "ixt:num-comma-decimal", None),
    ],
)
def test_a_number_is_read_by_its_format(text, transform, number):
    assert number_of(text, transform) == (number and Decimal(number))


@pytest.mark.parametrize(
    ("text", "transform"),
    [
        ("03.04.2024", "ixt:date-day-month-year"),
        ("3/4/24", "ixt:dateslasheu"),
        ("04/03/2024", "ixt:date-month-day-year"),
        ("24-04-03", "ixt:date-year-month-day"),
        ("3rd April 2024", "ixt:date-day-monthname-year-en"),
        ("APRIL\xa03, 2024", "ixt:date-monthname-day-year-en"),
        ("2024-04-03", ""),
    ],
)
def test_a_cover_date_is_read_by_its_format(text, transform):
    tag = f'<ix:nonNumeric name="dei:DocumentPeriodEndDate" format="{transform}">{text}</ix:nonNumeric>'
    assert read(f"<html><p>{tag}</p></html>".encode(), "a.htm").cover["DocumentPeriodEndDate"] == "2024-04-03"
    assert date_of("31 31 2024", transform) is None

"""What users say of a document, and documents that say nothing of their company."""

import json
from dataclasses import replace
from datetime import date

import pytest
from typer.testing import CliRunner

import tieout
from tests.support.companies import report
from tests.support.serving import serving
from tieout.cli import app
from tieout.store import database
from tieout.store.derive import derive

on_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
PROFIT = "What was {}'s gross profit in {}?"


@pytest.fixture
def sheets(library, tmp_path):
    for name, rows in (("norrel", "Revenue,500,450\nNet income,50,45"), ("velm", "Revenue,80,90\nKilns fired,7,6")):
        (path := tmp_path / f"{name}.csv").write_text(f"Income statement (USD in thousands)\n,FY2024,FY2023\n{rows}\n")
        library.add(path)
    return library


@on_sqlite
def test_documents_with_no_company_are_never_pooled(sheets):
    for question in ("What was the net margin in 2024?", "What was revenue in 2024?"):
        answer = sheets.ask(question)
        assert answer.status == "abstained" and "--in" in answer.text and "tieout set" in answer.text
    assert sheets.ask("What was the net margin in 2024?", "norrel").value == 10


def test_passages_that_are_handed_in_together_are_read_together():
    sources = ["Revenue was $500 million in 2024.", "Net income was $50 million in 2024."]
    assert tieout.check("The net margin was 10% in 2024.", sources=sources).label == "accurate"


@pytest.mark.parametrize("small", [100, 0], ids=["small", "large"])
def test_periods_facts_and_keys_follow_what_is_set(sheets, monkeypatch, small):
    monkeypatch.setattr(database, "SMALL", small)
    before = sheets.facts("norrel")
    assert sheets.search("revenue", "norrel")[0].document == "norrel"
    with tieout.Library() as another_process:
        entry = another_process.set(
            "norrel", company="Norrel Tools", ticker="nrl", form="10k", period_end="2024-06-30", aliases="Big Hammer"
        )
    assert (entry.profile.ticker, entry.profile.form, entry.profile.calendar) == ("NRL", "10-K", tieout.Calendar(6))
    after = sheets.facts("norrel")
    assert [fact.id for fact in after] == [fact.id for fact in before]
    assert {(fact.company, fact.end.month) for fact in after} == {("Norrel Tools", 6)}
    assert {sheets.ask(f"{name} revenue in fiscal 2024").value for name in ("Norrel", "NRL", "Big Hammer")} == {500_000}
    assert [block.company for block in sheets.screen("revenue").blocks] == ["Norrel Tools"]

    sheets.set("norrel", company="", ticker="", form="", period_end="", aliases="")
    assert sheets.facts("norrel") == before and sheets.list("norrel")[0].profile.correction == tieout.Correction()


@on_sqlite
@pytest.mark.parametrize("small", [100, 0], ids=["small", "large"])
def test_a_name_joins_and_parts(library, tmp_path, monkeypatch, small):
    monkeypatch.setattr(database, "SMALL", small)
    library.add(report(tmp_path / "filings", "Orvale Glass, Inc.", ticker="ORV", profit=4000))
    library.add(report(tmp_path / "filings", "Pask Mining Ltd", ticker="PSK", years_ago=5))
    assert library.ask(PROFIT.format("Orvale", 2019)).status == "abstained"
    library.set("pask", company="Orvale Glass")
    assert library.ask(PROFIT.format("ORV", 2019)).value == 3_000_000
    assert library.ask(PROFIT.format("PSK", 2019)).status == "abstained"
    library.set("pask", company="Orvale Mining")
    assert library.ask(PROFIT.format("ORV", 2019)).status == "abstained"
    assert library.ask(PROFIT.format("Orvale Mining", 2019)).value == 3_000_000


def test_a_correction_outlives_a_rebuild_and_goes_with_its_document(sheets, sql, no_workers):
    sheets.set("velm", company="Velm Foods")
    entry = sheets.set("velm", aliases=["VF"])
    sql("UPDATE indexes SET version = 0")
    assert [outcome.entry for outcome in sheets.rebuild()][1] == entry
    assert entry.profile.correction == tieout.Correction("Velm Foods", aliases=("VF",))
    sheets.remove("velm")
    assert sql("SELECT * FROM corrections") == []


def test_a_rebuild_that_began_before_a_correction_does_not_undo_it(sheets):
    stale = derive(sheets._database.original("velm"))
    entry = sheets.set("velm", company="Velm Foods")
    assert not sheets._database.renew(stale)
    assert sheets.list("velm") == [entry]


@on_sqlite
@pytest.mark.parametrize(
    ("said", "message"),
    [
        ({}, "nothing to set"),
        ({"company": "Velm", "period_end": "last June"}, "not a date"),
        ({"period_end": date(1, 1, 1)}, "check the year"),
        ({"form": "memo"}, "not a form"),
        ({"ticker": "two words"}, "not a ticker"),
        ({"company": "--"}, "a letter or a digit"),
        ({"company": "Velm\0"}, "printable"),
        ({"aliases": [7]}, "must be a string"),
    ],
)
def test_bad_input_changes_nothing(sheets, said, message):
    before = sheets.list()
    with pytest.raises(tieout.InputError, match=message):
        sheets.set("velm", **said)
    assert sheets.list() == before


@on_sqlite
def test_company_facts_have_a_cik_and_take_a_name(library, tmp_path):
    value = {"start": "2019-01-01", "end": "2019-12-31", "val": 4, "accn": "1", "filed": "2020-02-21", "form": "10-K"}
    reply = {"cik": 71, "entityName": "SELBY INC", "facts": {"us-gaap": {"Revenues": {"units": {"USD": [value]}}}}}
    (path := tmp_path / "feed.json").write_text(json.dumps(reply))
    profile = library.add(path)[0].entry.profile
    assert profile.cik == 71
    said = tieout.Correction("Selby Inc.")
    assert library.set("feed", company=said.company).profile == replace(profile, company=said.company, correction=said)
    assert {fact.company for fact in library.facts()} == {"Selby Inc."}
    with pytest.raises(tieout.InputError, match="many filings"):
        library.set("feed", form="10-K")


@on_sqlite
def test_the_command_and_the_route(sheets, location):
    result = CliRunner().invoke(app, ["set", "velm", "--company", "Velm Foods", "--alias", "VF", "--alias", "Velmy"])
    assert result.exit_code == 0 and "Velm Foods" in result.output and "VF, Velmy" in result.output
    with serving(location) as server:
        profile = server.post("/documents/velm/set", json={"ticker": "VLM"}).json()["profile"]
        assert (profile["company"], profile["ticker"]) == ("Velm Foods", "VLM")
        assert server.post("/documents/velm/set", json={"form": "memo"}).status_code == 400
        assert server.post("/documents/nowhere/set", json={"ticker": "X"}).status_code == 404

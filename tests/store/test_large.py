"""A library that counts as large: questions, searches and screens that read only what they concern."""

from decimal import Decimal

import pytest
from sqlalchemy import Engine, event
from typer.testing import CliRunner

import tieout
from tests.support.companies import report
from tieout.answer import searching, surveying
from tieout.cli import app
from tieout.store import database, passage_terms

COMPANIES = {
    "Orvale Glass, Inc.": {"profit": 4000, "ticker": "ORV", "risk": "Tariffs on soda ash cut our margins."},
    "Pask Mining Ltd": {"profit": 1000, "risk": "There is substantial doubt that we are a going concern."},
    "Net Wharf Corp": {"profit": 2000, "ticker": "FCF", "risk": "One concern is a new tariff. It is going up."},
    "Quillon Bank Corp": {"profit": 3000, "risk": "Our R&D unit may repurchase 4.5 million shares. Über-costs rose."},
}


@pytest.fixture
def market(library, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "SMALL", 2)
    monkeypatch.setattr(searching, "FEW", 2)
    for company, details in COMPANIES.items():
        assert library.add(report(tmp_path / "filings", company, **details))[0].status == "added"
    return library


def documents(results):
    return [each.document for each in results]


def test_a_small_library_is_not_indexed_until_it_is_searched_as_a_whole(library, sql, tmp_path):
    library.add(report(tmp_path / "filings", "Orvale Glass, Inc."))
    assert library.search("tariffs") and sql("SELECT count(*) FROM passages") == [(0,)]
    assert documents(library.search("Which companies mention tariffs?")) == ["orvale"]


def test_a_library_that_grows_large_is_indexed_whole(market, sql):
    assert sql("SELECT count(*) FROM indexes WHERE version > 0") == [(len(COMPANIES),)]
    assert market.rebuild() == []


@pytest.fixture
def decoded(monkeypatch):
    """The names of the documents whose entries are read."""
    names, decoder = set(), database._ENTRY

    class Spy:
        def decode(self, packed):
            names.add((entry := decoder.decode(packed)).name)
            return entry

    monkeypatch.setattr(database, "_ENTRY", Spy())
    return names


def test_a_question_reads_only_its_own_companies(market, decoded):
    first = "What was ORV's gross margin in 2024?"
    assert market.ask(first).value == 50
    assert market.ask("And in 2023?", history=[tieout.Turn(first)]).value == 40
    assert market.ask("Orvale Glass FCF in 2024").value == 730_000  # which is also a ticker
    assert market.check("Orvale Glass's gross profit was $4.0 million in 2024.").label == "accurate"
    assert set(documents(market.search("Orvale Glass soda ash"))) == {"orvale"}
    assert decoded == {"orvale"}
    assert market.ask("How much higher was gross profit at Orvale Glass than Pask in 2024?").value == 3_000_000
    assert decoded == {"orvale", "pask"}


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)  # PostgreSQL rightly scans tables this small
def test_a_question_uses_indexes_alone(market):
    plans = set()

    def explain(connection, cursor, statement, parameters, *_):
        if statement.startswith("SELECT"):
            plans.update(row[3] for row in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall())

    event.listen(Engine, "before_cursor_execute", explain)
    try:
        assert market.ask("Orvale Glass's gross margin in 2024?").value == 50
    finally:
        event.remove(Engine, "before_cursor_execute", explain)
    # The scan of `indexes` stops once it has found the library to be large.
    assert {plan.split()[1] for plan in plans if plan.startswith("SCAN")} == {"definitions", "indexes"}


def test_a_question_that_names_no_company_exactly_sees_them_all(market):
    assert market.ask("What was Quilon's gross profit in 2024?").value == 3_000_000
    for question in ("What was gross profit in 2024?", "What was Zorbane's gross profit in 2024?"):
        assert "names no company" in market.ask(question).text
    assert market.check("Gross profit was $9 million in 2024.").label == "unverified"


def test_a_company_is_found_under_its_former_name(market, decoded, tmp_path):
    market.add(report(tmp_path / "filings", "Lumen Pane Corp", ticker="ORV", years_ago=3))
    decoded.clear()
    assert market.ask("Lumen Pane's gross margin in 2024?").value == 50
    assert decoded == {"lumen", "orvale"}
    assert market.ask("Which companies mention tariffs?").value == 2
    assert len(market.search("Which companies mention tariffs?")) == 2


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_companies_that_share_a_name_or_a_ticker_are_not_one(market, tmp_path):
    market.add(report(tmp_path / "filings", "Orvale Glass Ltd", profit=500, ticker="OGL", name="namesake"))
    market.add(report(tmp_path / "filings", "Wharf Finance LLC", profit=700, ticker="FCF", name="subsidiary"))
    profits = {"ORV": 4_000_000, "OGL": 500_000, "Net Wharf": 2_000_000, "Wharf Finance": 700_000}
    assert {name: market.ask(f"{name}'s gross profit in 2024?").value for name in profits} == profits
    assert "more than one company" in market.ask("Orvale Glass's gross profit in 2024?").text
    assert {value for _, value in cells(market.screen("gross profit"))} >= {*profits.values()}
    assert market.ask("Which companies mention tariffs?").value == 4


def test_who_mentions_something(market):
    answer = market.ask("Which companies mention tariffs?")
    assert (answer.value, sorted(documents(answer.citations))) == (2, ["net", "orvale"])
    assert answer.text.startswith('2 companies mention "tariffs": ') and "Orvale Glass" in answer.text
    assert all("tariff" in citation.text.lower() for citation in answer.citations)
    assert market.ask("how many companies discuss soda ash or substantial doubt").value == 2
    assert market.ask("Which companies mention tariffs?", ["pask", "net"]).value == 1


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_how_a_subject_is_divided(market, tmp_path):
    market.add(report(tmp_path / "filings", "Rowan Tools, Inc.", risk="We take or pay for research and development."))
    market.add(report(tmp_path / "filings", "Larch Tools, Inc.", risk="We take risks, and our spending is up."))
    counts = {
        "take-or-pay": 1,
        '"take or pay"': 1,
        "soda ash, substantial doubt, or risks": 3,
        "soda ash OR substantial doubt": 2,
        '"soda ash" or "substantial doubt"': 2,
        "“research and development”": 1,
        "research and development": None,  # or each by itself?
        "IT spending": None,
    }
    assert {subject: market.ask(f"Which companies mention {subject}?").value for subject in counts} == counts


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_document_that_names_no_company_is_not_counted_as_one(market, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Prices went up because of tariffs and the drought in the spring.")
    market.add(notes)
    answer = market.ask("Which companies mention tariffs?")
    assert answer.value == 2 and "not counted, such as notes" in answer.notes[-1]
    assert market.ask("Which companies mention drought?").status == "abstained"


def test_a_phrase_is_not_its_words_apart(market):
    assert documents(market.ask("Which companies mention going concern?").citations) == ["pask"]


def test_a_count_that_would_mislead_is_declined(market):
    for subject in ("zebras", "tariffs in 2023", "tariffs but not soda ash"):
        assert market.ask(f"Which companies mention {subject}?").status == "abstained"


def test_a_count_that_is_cut_short_says_so(market, monkeypatch):
    for module in (passage_terms, surveying):
        monkeypatch.setattr(module, "MOST_MATCHES", 1)
    answer = market.ask("Which companies mention tariffs?")
    assert answer.text.startswith('At least 1 company mentions "tariffs"') and answer.value is None


def test_searching_every_filing(market):
    assert sorted(documents(market.search("tariffs")[:2])) == ["net", "orvale"]
    for words in ("buyback", "R&D 4.5", "über"):
        assert documents(market.search(f"Which companies mention {words}?")) == ["quillon"]
    # No passage has all of these words, so the vectors find it.
    assert market.search("doubt about surviving insolvency")[0].document == "pask"
    [row] = market.search("depreciation and amortization", limit=1)
    assert (row.kind, row.id in {fact.id for fact in market.facts(row.document)}) == ("cell", True)
    assert set(documents(market.search("tariffs", ["pask", "net", "quillon"]))) == {"net"}
    assert market.search("qwzxv") == []


def test_words_are_never_query_syntax(market):
    for words in ('soda" OR "x', "soda') | ('x", "soda* NEAR(ash) -- \\ \0", f"soda {'x' * 1900}"):
        assert market.search(words)[0].document == "orvale"


def test_the_index_follows_other_writers(market, tmp_path):
    assert len(market.search("Which companies mention tariffs?")) == 2
    with tieout.Library() as other:
        other.remove("orvale")
        other.add(report(tmp_path / "filings", "Rowan Tools, Inc."))
        (blank := tmp_path / "blank.csv").write_text("Item,2024\n")
        other.add(blank)
    assert sorted(documents(market.search("Which companies mention tariffs?"))) == ["net", "rowan"]


def cells(table):
    return [(block.company.split()[0], cell.value) for block in table.blocks for cell in block.rows[0].cells]


def test_a_screen_ranks_every_company_as_a_table_would(market):
    screen = market.screen("gross margin")
    assert cells(screen) == [("Orvale", 50), ("Quillon", Decimal("37.5")), ("Net", 25), ("Pask", Decimal("12.5"))]
    assert screen.blocks == market.table("gross margin", [block.company for block in screen.blocks], "FY2024").blocks
    assert cells(market.screen("gross margin", above=25, below="50")) == [("Quillon", Decimal("37.5"))]
    assert {value for _, value in cells(market.screen("gross margin", "FY2023"))} == {40}
    assert market.export(screen, format="csv").count(b"\n") == 5


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_the_commands(market, sql):
    def run(*arguments):
        return CliRunner().invoke(app, arguments)

    passing = run("screen", "gross margin", "--above", "45")
    assert passing.stdout.splitlines()[1].split() == ["Orvale", "Glass,", "Inc.", "FY2024", "2024-12-31", "50.0%"]
    lacking = run("screen", "inventory")
    assert (passing.exit_code, lacking.exit_code, lacking.stdout) == (0, 1, "")
    assert "No figure for 4 of the companies" in lacking.stderr
    assert run("rebuild").stdout == "Nothing needs rebuilding.\n"
    sql("UPDATE indexes SET version = 0 WHERE company = '=paskmining'")
    assert run("rebuild").stdout == "Rebuilt 1 of the 1 that needed it.\n"


def test_a_screen_takes_house_definitions_and_keeps_blanks_blank(market):
    market.define("spare cash", "operating_cash_flow - capex")
    assert {value for _, value in cells(market.screen("spare cash"))} == {730_000}
    [cell] = market.screen("inventory", below=1).blocks[0].rows[0].cells
    assert cell.value is None and "do not give inventory" in cell.reason.lower()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"metric": "gros margin"}, "did you mean gross margin"),
        ({"metric": "revenue", "period": "FY2022..FY2024"}, "one period"),
        ({"metric": "revenue", "above": "lots"}, "not a number"),
        ({"metric": "revenue", "below": float("nan")}, "not a number"),
    ],
)
def test_a_malformed_screen_is_refused(arguments, complaint):
    with tieout.Library() as library, pytest.raises(tieout.InputError, match=complaint):
        library.screen(**arguments)


def test_a_last_word_or_a_subsidiary_reads_only_its_own_company(market, decoded, tmp_path):
    risk = "Tidemoor Power Company, our subsidiary, employs 412 people."
    market.add(report(tmp_path / "filings", "The Hal Brixey Company", profit=700, risk=risk, name="brixey"))
    decoded.clear()
    assert market.ask("What was Brixey's gross profit in 2024?").value == 700_000
    assert market.check("Brixey's gross profit was $0.7 million in 2024.").label == "accurate"
    assert market.ask("How many people does Tidemoor Power employ?").value == 412
    assert market.ask("What was Tidemoor Power's gross profit in 2024?").status == "abstained"
    assert decoded == {"brixey"}
    assert market.table("gross profit", "Brixey", "FY2024").blocks[0].rows[0].cells[0].value == 700_000
    for name in ("Jon Brixey", "Hal Brixey L.P.", "Zorbane Wharf"):
        assert market.ask(f"What was {name}'s gross profit in 2024?").status == "abstained"

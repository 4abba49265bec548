import json
from itertools import pairwise

import pytest
from typer.testing import CliRunner

from tests.support.edgar import ANNUAL_REPORT, FACTS, IDENTITY, INDEX, serving_edgar
from tests.support.filings import filing
from tests.support.loopback import Loopback, Sent
from tieout.cli import app
from tieout.core.errors import InputError, SourceError

NAME = "Tarnwick Pumps, Inc."
TICKERS = "/files/company_tickers.json"
THRESHOLD = b"<html><h1>Request Rate Threshold Exceeded</h1></html>"


def statements(year, sales):
    return f"""
        CONSOLIDATED STATEMENTS OF INCOME
        (In millions) | Year ended December 31, {year}
        Net sales | $ {sales}
        Cost of sales | 500
        Gross profit | {sales - 500}
        Net income | 60
        CONSOLIDATED BALANCE SHEETS
        (In millions) | December 31, {year}
        Cash and cash equivalents | $ 100
        Total assets | 900
        Total liabilities | 400
        Total stockholders' equity | 500
    """


def report(year, sales):
    return filing(NAME, statements(year, sales), ended=f"December 31, {year}")


def exhibit(body):
    return b"<html>" + filing(NAME, body).partition(b"charter)</p>")[2] + b"</html>"


def names(outcomes):
    return [(outcome.entry.name if outcome.entry else None, outcome.status) for outcome in outcomes]


@pytest.mark.parametrize(
    "company", ["TRNW", "trnw", "$TRNW", "TRNW.B", "Tarnwick", "tarnwick pumps, inc.", "Tarn Wick", "9000001"]
)
def test_a_ticker_name_or_cik_leads_to_the_filing(edgar, library, company):
    assert names(library.fetch(company)) == [("trnw-10-k-2025-02-21", "added")]
    assert {request.headers["User-Agent"] for request in edgar.seen} == {IDENTITY}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"company": "Orvane"}, "several companies .*ORVM.*ORVS"),
        ({"company": "Tarnwik Pumps"}, "did you mean TRNW"),
        ({"company": "Pumps"}, "did you mean TRNW"),
        ({"company": "ZZZZ"}, "lists no company as ZZZZ"),
        ({"company": " "}, "give a ticker"),
        ({"company": "TRNW", "last": 0}, "1 or more"),
        ({"company": "TRNW", "form": "20-F"}, "no 20-F .* it files 10-K"),
        ({"company": "123"}, "no company with the CIK 123"),
    ],
)
def test_a_bad_request_names_its_cause(edgar, library, arguments, said):
    with pytest.raises(InputError, match=said):
        library.fetch(**arguments)
    assert not library.list()


@pytest.mark.parametrize("identity", ["", "Just A Name"])
def test_nothing_is_sent_without_an_identity(edgar, library, monkeypatch, identity):
    monkeypatch.setenv("TIEOUT_EDGAR_IDENTITY", identity)
    with pytest.raises(InputError, match="TIEOUT_EDGAR_IDENTITY"):
        library.fetch("TRNW")
    assert not edgar.seen


def test_an_older_page_is_read_only_when_it_is_needed(edgar, library):
    edgar.file("10-K", "2020-02-20", "2019-12-31", report(2019, 810), page="older.json")
    edgar.file("10-K405", "2002-03-01", "2001-12-31", report(2001, 620), page="oldest.json")
    library.fetch("TRNW", form="10k")
    assert "/submissions/older.json" not in edgar.paths
    told = []
    outcomes = library.fetch("TRNW", last=5, progress=lambda outcome, _: told.append(outcome))
    assert [outcome.status for outcome in outcomes] == ["unchanged", "added", "added"]
    assert told == outcomes
    assert library.ask("Tarnwick net sales in 2001?").value == 620_000_000


def test_what_the_library_has_is_not_downloaded_again(edgar, library):
    library.fetch("TRNW")
    assert names(library.fetch("TRNW")) == [("trnw-10-k-2025-02-21", "unchanged")]
    assert edgar.paths.count(edgar.annual_report) == 1


def test_nor_is_a_report_that_was_added_from_a_file(edgar, library, demo_10k):
    library.add(demo_10k)
    assert names(library.fetch("TRNW")) == [(demo_10k.stem, "unchanged")]
    assert edgar.annual_report not in edgar.paths


def test_an_amendment_stands_beside_its_original(edgar, library):
    part_three = filing(NAME, "PART III\nThe board has seven directors.").replace(b"10-K", b"10-K/A")
    edgar.file("10-K/A", "2025-04-28", "2024-12-31", part_three)
    edgar.file("10-K/A", "2025-03-03", "2021-12-31", report(2021, 900))
    assert names(library.fetch("TRNW")) == [("trnw-10-k-a-2025-04-28", "added"), ("trnw-10-k-2025-02-21", "added")]
    assert library.ask("Tarnwick net sales in 2024?").value == 1_284_600_000


def test_exhibit_13_is_read_where_the_form_has_no_statements(edgar, library):
    main = filing(NAME, "The statements are in the annual report, Exhibit 13.", ended="December 31, 2025")
    contract = exhibit("The executive's bonus is $777,000.")
    edgar.file(
        "10-K", "2026-02-20", "2025-12-31", main, [("EX-10.1", contract), ("EX-13", exhibit(statements(2025, 990)))]
    )
    library.fetch("TRNW")
    assert library.ask("Tarnwick net sales in 2025?").value == 990_000_000
    assert 777_000 not in {fact.value for fact in library.facts()}


@pytest.mark.parametrize("kind", ["EX-99.1", "EX-99", "EX-99.01"])
def test_an_8k_is_its_earnings_release(edgar, library, kind):
    cover = b"<html><p>FORM 8-K</p><p>Item 2.02 Results of Operations and Financial Condition.</p></html>"
    release = exhibit(statements(2025, 990))
    edgar.file("8-K", "2026-01-29", "2026-01-29", cover, [(kind, release)], items="2.02,9.01")
    edgar.file("8-K", "2026-03-02", "2026-03-02", b"<html><p>A director resigned.</p></html>", items="5.02")
    [outcome] = library.fetch("TRNW", form="8-K")
    assert (outcome.entry.name, outcome.entry.profile.form) == ("trnw-8-k-2026-01-29", "earnings release")
    assert library.ask("Tarnwick net sales in 2025?").value == 990_000_000


@pytest.mark.parametrize(("form", "kind"), [("40-F", "EX-1.2"), ("20-F", "EX-15.1"), ("40-F", "EX-7")])
def test_a_foreign_filers_statements_are_read_from_whichever_exhibit_has_them(edgar, library, form, kind):
    wrapper = b"<html><p>The audited statements are filed as an exhibit to this report.</p></html>"
    contract = exhibit("The executive's bonus is $777,000.")
    edgar.file(
        form, "2026-03-20", "2025-12-31", wrapper, [("EX-4.1", contract), (kind, exhibit(statements(2025, 990)))]
    )
    [outcome] = library.fetch("TRNW", form=form)
    assert (outcome.entry.profile.company.lower(), outcome.entry.profile.form) == ("tarnwick pumps inc", form)
    values = {(fact.line, fact.value) for fact in library.facts()}
    assert ("revenue", 990_000_000) in values and (None, 777_000) not in values


def test_the_header_names_a_filer_whose_form_does_not(edgar, library):
    edgar.file("10-K", "2026-02-20", "2025-12-31", exhibit(statements(2025, 990)))
    assert library.fetch("TRNW")[0].entry.profile.company.lower() == "tarnwick pumps inc"


def test_requests_keep_under_ten_a_second(library, monkeypatch):
    with serving_edgar(monkeypatch) as edgar:
        library.fetch("TRNW")
    times = [request.time for request in edgar.seen]
    assert len(times) == 4
    assert sum(later - earlier for earlier, later in pairwise(times[1:])) > 0.1 * 2


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (Sent(b"", 429), "wait ten minutes"),
        (Sent(THRESHOLD, 403), "wait ten minutes"),
        (Sent(THRESHOLD), "wait ten minutes"),
        (Sent(b"<html>Your Request Originates from an Undeclared Automated Tool</html>", 403), "identity"),
    ],
)
def test_a_block_stops_every_further_request(edgar, library, sent, said):
    edgar.file("10-K", "2020-02-20", "2019-12-31", report(2019, 810))
    edgar.routes[edgar.annual_report] = sent
    outcomes = library.fetch("TRNW", last=2)
    assert all(said in outcome.error for outcome in outcomes)
    assert edgar.paths == [TICKERS, INDEX, edgar.annual_report]
    assert not library.list()


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (Sent(b"<?xml version='1.0'?><Error><Code>NoSuchKey</Code></Error>"), "has no file"),
        (Sent(b"", 503), "status 503"),
        (Sent(ANNUAL_REPORT[:9000], manner="cut"), "cut its reply off"),
        (Sent(ANNUAL_REPORT[:9000]), "stops before its end"),
        (Sent(ANNUAL_REPORT[:9000], manner="drip"), "did not answer in time"),
        (Sent(b""), "empty"),
    ],
)
def test_a_filing_that_fails_is_not_stored_and_costs_no_other(edgar, library, monkeypatch, sent, said):
    monkeypatch.setattr("tieout.sources.edgar.DOWNLOAD_SECONDS", 0.6 if sent.manner == "drip" else 30)
    edgar.file("10-K", "2020-02-20", "2019-12-31", report(2019, 810))
    edgar.routes[edgar.annual_report] = sent
    failed, _ = library.fetch("TRNW", last=2)
    assert said in failed.error
    assert [entry.name for entry in library.list()] == ["trnw-10-k-2020-02-20"]


def test_a_passing_fault_is_tried_again(edgar, library):
    replies = [ANNUAL_REPORT, Sent(b"", 502)]
    edgar.routes[edgar.annual_report] = lambda _: replies.pop()
    assert names(library.fetch("TRNW")) == [("trnw-10-k-2025-02-21", "added")]


@pytest.mark.parametrize("path", [TICKERS, INDEX])
@pytest.mark.parametrize("body", [b"<html>Maintenance</html>", b'{"filings": {"recent": {"form": ["10-K"]}}}', b"\xff"])
def test_a_malformed_index_is_an_error(edgar, library, path, body):
    edgar.routes[path] = body
    with pytest.raises(SourceError, match="malformed"):
        library.fetch("TRNW")


def test_a_server_that_is_gone_is_an_error(edgar, library, monkeypatch):
    with Loopback().running() as gone:
        monkeypatch.setenv("TIEOUT_EDGAR_URL", gone.url)
    with pytest.raises(SourceError, match="EDGAR cannot be reached"):
        library.fetch("TRNW")


def test_the_command_reports_each_outcome_and_exits_2_on_a_failure(edgar):
    edgar.routes[FACTS] = Sent(b"", 500)
    done = CliRunner().invoke(app, ["fetch", "TRNW", "--form", "10-K", "--last", "3", "--json"])
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["added", "failed"]
    assert done.exit_code == 2
    assert "The company facts were not added" in done.stderr


def test_fetch_then_ask_over_a_real_filing_and_recorded_replies(edgar, library, shared):
    recorded = shared / "data/api/sec"
    real = (shared / "data/us/filings/aapl-10-k-2024-11-01.html").read_bytes()
    row = {"accessionNumber": ["0000320193-24-000123"], "form": ["10-K"], "filingDate": ["2024-11-01"]}
    edgar.routes |= {
        TICKERS: (recorded / "company_tickers.json").read_bytes(),
        "/submissions/CIK0000320193.json": {"filings": {"recent": row | {"primaryDocument": ["aapl-20240928.htm"]}}},
        "/Archives/edgar/data/320193/000032019324000123/aapl-20240928.htm": real,
        "/api/xbrl/companyfacts/CIK0000320193.json": (recorded / "companyfacts_CIK0000320193.json").read_bytes(),
    }
    assert names(library.fetch("Apple")) == [("aapl-10-k-2024-11-01", "added"), ("aapl-company-facts", "added")]
    filed, fed = (library.ask(f"What was Apple's revenue in fiscal {year}?") for year in (2024, 2019))
    assert (filed.value, [each.kind for each in filed.citations]) == (391_035_000_000, ["cell"])
    assert (fed.value, [each.kind for each in fed.citations]) == (260_174_000_000, ["feed"])


def test_a_recorded_index_leads_to_the_right_files(edgar, library, shared):
    edgar.routes[TICKERS] = (shared / "data/api/sec/company_tickers.json").read_bytes()
    edgar.routes["/submissions/CIK0001045810.json"] = (
        shared / "data/api/sec/submissions_CIK0001045810.json"
    ).read_bytes()
    library.fetch("nvidia", last=2)
    assert edgar.paths[2:4] == [
        "/Archives/edgar/data/1045810/000104581026000021/nvda-20260125.htm",
        "/Archives/edgar/data/1045810/000104581025000023/nvda-20250126.htm",
    ]


def test_a_real_earnings_release_inside_an_8k(edgar, library, shared):
    release = shared / "data/other/filings/buckle_8k_ex99_1.html"
    cover = b"<html><p>FORM 8-K</p><p>Item 2.02 Results of Operations and Financial Condition.</p></html>"
    edgar.file("8-K", "2026-01-29", "2026-01-29", cover, [("EX-99.1", release.read_bytes())], items="2.02,9.01")
    [fetched] = library.fetch("TRNW", form="8-K")
    inside, alone = (
        {(fact.line, fact.start, fact.end, fact.value) for fact in library.facts(document) if fact.line}
        for document in (fetched.entry.name, release)
    )
    assert inside == alone and len(alone) > 20

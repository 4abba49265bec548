import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.util import find_spec

import httpx2
import openpyxl

import tieout
from tests.support import word_drafts
from tests.support.edgar import serving_edgar
from tests.support.postgres import PASSWORD, Postgres, programs
from tests.support.programs import missing
from tests.support.serving import serving
from tieout.export.records import to_record

K, Q = "tarnwick-10-k-2024", "tarnwick-10-q-2024-q3"
SALES = {"question": "What were net sales in 2024?"}
SERVE = [sys.executable, "-c", "from tieout.cli import main; main()", "serve"]


def test_the_replies_are_the_librarys_own(server, library):
    history = [{"question": "Gross margin in 2024?"}]
    answer = server.post(
        "/ask", json={"id": 7, "question": "And in 2023?", "history": history, "documents": [K]}
    ).json()
    assert answer == {"id": 7} | to_record(library.ask("And in 2023?", K, history=[tieout.Turn(**history[0])]))
    assert answer["value"].startswith("36.71")

    text = "Gross margin was 36.7% in 2024."
    verdict = server.post("/check", json={"id": "a", "answer": text}).json()
    assert verdict == {"id": "a"} | to_record(library.check(text))
    assert verdict["claims"][0]["correction"] == "38.0%"

    assert server.get("/documents").json() == to_record(library.list())
    screens = [server.post("/screen", json={"metric": "gross margin", "above": least}).json() for least in ("37", 38)]
    assert screens == [to_record(library.screen("gross margin")), {"blocks": []}]
    assert server.get("/facts", params={"documents": Q}).json() == to_record(library.facts(Q))
    assert server.get("/ties", params={"documents": [K, Q]}).json() == to_record(library.ties([K, Q]))
    assert server.get("/search", params={"words": "staff", "limit": 3}).json() == to_record(
        library.search("staff", limit=3)
    )


def test_a_word_draft_comes_back_with_comments(server):
    draft = word_drafts.docx(f"<w:p>{word_drafts.run('Net income was $96.0 million in 2024.')}</w:p>")
    done = server.post("/check.docx", files={"file": ("memo.docx", draft)}, data={"documents": [K]})
    assert word_drafts.anchors(done.content) == [("Net income was ", "$96.0 million")]
    refused = server.post("/check.docx", files={"file": ("memo.md", b"Sales rose.")})
    assert refused.status_code == 400 and "memo.md is not one" in refused.text


def test_the_description_has_the_fields_that_are_sent(server):
    shapes = server.get("/openapi.json").json()["components"]["schemas"]
    answer = server.post("/ask", json=SALES).json()
    verdict = server.post("/check", json={"answer": "Net sales were $1,284.6 million in 2024."}).json()
    sent = {
        "AnswerReply": answer,
        "Reliability": answer["reliability"],
        "Citation": answer["citations"][0],
        "VerdictReply": verdict,
        "Claim": verdict["claims"][0],
        "Fact": server.get("/facts", params={"documents": K}).json()[0],
        "Entry": server.get("/documents").json()[0],
    }
    assert {name: set(shapes[name]["required"]) for name in sent} == {name: set(each) for name, each in sent.items()}


def test_a_bad_request_gets_a_4xx_that_names_the_cause(server):
    as_json = {"Content-Type": "application/json"}
    table = {"metrics": ["revenue"], "companies": ["Tarnwick"]}
    for method, path, sent, status, cause in [
        ("POST", "/ask", {"json": {}}, 422, "question: Field required"),
        ("POST", "/ask", {"json": {"question": 5}}, 422, "question: Input should be a valid string"),
        ("POST", "/ask", {"json": {"question": " "}}, 400, "empty"),
        ("POST", "/ask", {"json": {"question": "sales " * 999}}, 400, "2,000 characters"),
        ("POST", "/ask", {"json": SALES | {"documents": ["tarnwick-10-k"]}}, 400, f"did you mean {K}"),
        ("POST", "/ask", {"json": SALES | {"documents": ["a\0b"]}}, 400, "no document"),
        ("POST", "/ask", {"json": SALES | {"history": [{}]}}, 422, "history.0.question"),
        ("POST", "/ask", {"content": b'{"question": ', "headers": as_json}, 400, "not valid JSON"),
        ("POST", "/ask", {"content": b'{"question": "\\ud800"}', "headers": as_json}, 422, "surrogate"),
        ("POST", "/ask", {"content": '{"question": "£5?"}'.encode("cp1252"), "headers": as_json}, 400, "not in UTF-8"),
        ("POST", "/ask", {"content": b"[" * 100_000, "headers": as_json}, 400, "nests too deeply"),
        ("POST", "/ask", {"json": SALES | {"id": True}}, 422, "id: it must be a string or a whole number."),
        ("GET", "/ask", {}, 405, "no route GET /ask"),
        ("POST", "/asks", {"json": SALES}, 404, "no route POST /asks"),
        ("POST", "/ask", {"data": SALES}, 415, "Content-Type"),
        ("POST", "/check", {"json": {"question": "Sales?"}}, 422, "answer: Field required"),
        ("POST", "/table", {"json": table | {"companies": ["Tarnwood Mills"]}}, 400, "no company named"),
        ("POST", "/table", {"json": table | {"periods": "whenever"}}, 400, "whenever"),
        ("POST", "/table", {"json": table | {"period": "FY2022"}}, 422, "period: there is no such field"),
        ("POST", "/screen", {"json": {"metric": "revenue", "periods": "FY2022"}}, 422, "periods: there is no such"),
        ("POST", "/fetch", {"json": {"company": "TRNW", "last": 0, "forms": "10-Q"}}, 422, "forms: there is no such"),
        ("GET", "/facts", {}, 422, "documents: Field required"),
        ("GET", "/ties?documents=", {}, 400, "no document"),
        ("GET", f"/facts?document={K}", {}, 422, "document: there is no such field"),
        ("GET", f"/search?words=sales&in={K}", {}, 422, "in: there is no such field"),
        ("GET", "/definitions?builtin=1", {}, 422, "builtin: there is no such field"),
        ("POST", "/table.pdf", {"json": table}, 422, "'xlsx' or 'csv'"),
        ("POST", "/definitions", {"json": {"name": "slack", "formula": "turnips * 2"}}, 400, "turnips"),
        ("POST", "/fetch", {"json": {"company": "TRNW", "last": 0}}, 422, "last"),
        ("POST", "/documents", {"json": {}}, 422, "file: send the file itself"),
        ("POST", "/documents", {"data": {"file": "report.pdf"}}, 422, "file: send the file itself"),
        ("POST", "/documents", {"files": [("file", b"One."), ("file", b"Two.")]}, 400, "several files"),
        ("POST", "/app/drafts", {"files": [("file", b"One."), ("more", b"Two.")]}, 400, "several files"),
        ("GET", "/search?words=sales&limit=0", {}, 422, "limit"),
        ("DELETE", "/documents/nothing", {}, 404, "nothing"),
        ("DELETE", "/documents/~", {}, 404, "named ~:"),
        ("DELETE", "/definitions/nothing", {}, 404, "no house definition named nothing"),
        ("GET", "/app/conversations/nothing", {}, 404, "no such conversation"),
        ("GET", "/app/sources/nothing", {}, 404, "not in the library"),
    ]:
        response = server.request(method, path, **sent)
        assert (response.status_code, cause in response.json().get("detail", "")) == (status, True), (
            path,
            response.text,
        )


def test_a_conversation_carries_on_and_outlives_its_server_and_its_filing(server):
    first = server.post("/app/conversations", json=SALES).json()
    path = f"/app/conversations/{first['conversation']}"
    following = {"question": "And the year before?", "conversation": first["conversation"]}
    second = server.post("/app/conversations", json=following).json()
    assert second["answer"]["value"] == "1172300000"

    (row,) = csv.DictReader(io.StringIO(server.get(f"{path}/turns/2.csv").content.decode("utf-8-sig")))
    assert (row["question"], row["value"]) == ("And the year before?", "1172300000")
    assert server.get(f"{path}/turns/0.csv").status_code == 404

    assert server.delete(f"/documents/{K}").status_code == 204
    with serving(os.environ["TIEOUT_LIBRARY"]) as restarted:
        assert restarted.get(path).json() == [first, second]
        assert "no longer in the library" in restarted.get(f"{path}/turns/1.xlsx").json()["detail"]
        assert restarted.get("/app/conversations").json() == [{"id": first["conversation"], "title": SALES["question"]}]
        assert restarted.delete(path).status_code == 204
    assert server.post("/app/conversations", json=following).status_code == 404


def test_a_definition_serves_questions_and_tables_until_it_is_removed(server):
    name = "R&D heft"
    symbol = server.post("/definitions", json={"name": name, "formula": "research_development * 2"}).json()["symbol"]
    assert server.post("/ask", json={"question": f"{name} in 2024?"}).json()["value"] == "102800000"
    wanted = {"metrics": [name], "companies": ["TRNW"], "periods": "FY2024"}
    assert server.post("/table", json=wanted).json()["blocks"][0]["rows"][0]["cells"][0]["value"] == "102800000"
    book = openpyxl.load_workbook(io.BytesIO(server.post("/table.xlsx", json=wanted).content))
    assert any(cell.data_type == "f" for row in book.worksheets[0] for cell in row)
    server.post("/definitions", json={"name": "twice that", "formula": f"{symbol} * 2"}).raise_for_status()
    statuses = [server.delete(f"/definitions/{each}").status_code for each in ("R%26D heft", "twice that") * 2]
    assert statuses == [400, 204, 204, 404]
    assert server.get("/definitions").json() == []


def test_statements_and_their_workbook(server):
    wanted = {"company": "TRNW", "periods": "Q4FY2024"}
    income = server.post("/statements", json=wanted).json()[0]
    assert (income["columns"][0]["derived"], income["rows"][0]["cells"][0]["value"]) == (True, "336400000")
    book = openpyxl.load_workbook(io.BytesIO(server.post("/statements.xlsx", json=wanted).content))
    assert book.sheetnames[0] == "Income statement"
    assert server.post("/statements", json={"documents": ["/etc/hostname"]}).status_code == 400


def test_questions_are_answered_while_files_are_added(server, demo_10k):
    files = [
        ("again.html", demo_10k.read_bytes() + b"\n"),
        ("cut.pdf", b"%PDF-1.7 cut"),
        ("same.htm", demo_10k.read_bytes()),
    ]
    with ThreadPoolExecutor(8) as pool:
        uploads = [pool.submit(server.post, "/documents", files={"file": file}) for file in files]
        answers = pool.map(lambda _: server.post("/ask", json=SALES).json()["value"], range(16))
        assert set(answers) == {"1284600000"}
    added, damaged, same = (upload.result() for upload in uploads)
    assert (added.json()["status"], same.json()["status"]) == ("added", "unchanged")
    assert (damaged.status_code, "damaged" in damaged.json()["detail"]) == (400, True)
    assert [entry["name"] for entry in server.get("/documents").json()] == ["again", K, Q]


def test_a_failure_of_edgar_is_a_502(empty_server, monkeypatch):
    with serving_edgar(monkeypatch) as edgar:
        edgar.routes["/files/company_tickers.json"] = b"<html>Down for repairs</html>"
        response = empty_server.post("/fetch", json={"company": "TRNW"})
    assert (response.status_code, "EDGAR" in response.json()["detail"]) == (502, True)


def test_while_the_database_is_away_it_is_a_503_and_then_all_is_well(demo_10k):
    if not (programs() and find_spec("psycopg")):
        missing("needs `make postgres`, and the postgres extra")
    file = {"file": (demo_10k.name, demo_10k.read_bytes())}
    with closing(Postgres()) as postgres, serving(postgres.new_database()) as server:
        assert server.post("/documents", files=file).status_code == 200
        before = server.post("/app/conversations", json=SALES).json()
        assert server.post("/ask", json=SALES | {"documents": ["a\0b"]}).status_code == 400
        assert server.delete("/documents/a%00b").status_code == 404
        assert server.get("/app/conversations/a%00b").status_code == 404
        postgres.crash()
        for refused in (
            server.post("/ask", json=SALES),
            server.get("/documents"),
            server.post("/documents", files=file),
        ):
            assert refused.status_code == 503
            assert "check the server" in refused.json()["detail"] and PASSWORD not in refused.text
        assert server.get("/health").status_code == 200
        postgres.start()
        assert server.post("/ask", json=SALES).json()["value"] == "1284600000"
        assert server.get(f"/app/conversations/{before['conversation']}").json() == [before]


def test_the_command_serves_on_loopback_until_it_is_interrupted():
    with subprocess.Popen([*SERVE, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            url, port = re.search(r"http://127\.0\.0\.1:(\d+)", process.stderr.readline()).group(0, 1)
            assert json.loads(httpx2.get(f"{url}/health", timeout=60, trust_env=False).text) == {"status": "ok"}
            assert httpx2.head(f"{url}/health", timeout=60, trust_env=False).status_code == 200
            second = subprocess.run([*SERVE, "--port", port], capture_output=True, text=True, timeout=60)
            assert (second.returncode, "choose another --host or --port" in second.stderr) == (2, True)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


def test_a_part_of_a_document_is_shown_and_downloaded(server, demo_10k):
    wanted = {"document": "tarnwick-10-k-2024", "section": "inventory table"}
    [table] = [block for block in server.post("/show", json=wanted).json()["blocks"] if block["rows"]]
    assert table["rows"][-1]["cells"][1]["value"] == "196400000"
    assert "| Finished goods" in server.post("/show.md", json=wanted).text
    assert server.post("/show", json=wanted | {"section": "Note 77"}).status_code == 404
    assert server.post("/show", json={"document": str(demo_10k), "page": 1}).is_client_error

import os

import pytest

from tests.support.serving import TOKEN, serving
from tieout import InputError
from tieout.web import guard
from tieout.web.app import create_app
from tieout.web.openapi import describe
from tieout.web.transfers import plain_name


def test_a_foreign_host_or_origin_is_refused(empty_server):
    own = str(empty_server.base_url).rstrip("/")
    for header, value, status in [
        ("Host", "localhost:8000", 200),
        ("Host", "[::1]:8000", 200),
        ("Host", "rebound.example", 403),
        ("Host", "localhost.example", 403),
        ("Host", "127.0.0.1.example", 403),
        ("Host", "rebound.example@localhost", 403),
        ("Origin", own, 200),
        ("Origin", "https://other.example", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ]:
        response = empty_server.get("/documents", headers={header: value})
        assert response.status_code == status, (header, value)
        assert status == 200 or header in response.json()["detail"]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "filings.example"])
def test_any_address_but_loopback_needs_a_good_token(host):
    guard.require_token(host, TOKEN)
    guard.require_token("localhost", None)
    for token in (None, "short", "long enough, but with spaces"):
        with pytest.raises(InputError, match="TIEOUT_TOKEN"):
            guard.require_token(host, token)


def test_with_a_token_every_route_but_health_needs_it():
    with serving(os.environ["TIEOUT_LIBRARY"], TOKEN) as server:
        paths = describe(create_app())["paths"]
        statuses = {(path, server.request(method, path).status_code) for path in paths for method in paths[path]}
        assert {each for each in statuses if each[1] != 401} == {("/health", 200)}
        assert server.get("/assets/%2e%2e/%2e%2e/app.py").status_code == 404
        assert server.get("/documents", headers={"Authorization": f"Bearer {TOKEN}x"}).status_code == 401
        assert server.get("/documents", headers={"Cookie": f"tieout={TOKEN}"}).status_code == 401

        known = {"Authorization": f"Bearer {TOKEN}"}
        assert server.get("/documents", headers=known | {"Host": "filings.example"}).json() == []
        assert server.get("/documents", headers=known | {"Origin": "https://other.example"}).status_code == 403
        cookie = server.post("/app/access", headers=known).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=strict" in cookie and TOKEN not in cookie
        assert server.get("/documents").json() == []


def test_a_body_over_the_limit_is_refused_whether_or_not_it_states_its_length(empty_server, monkeypatch):
    monkeypatch.setattr(guard, "MOST_UPLOAD_BYTES", 1_000_000)
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="big.txt"\r\n\r\n'
    parts = [head, b"x" * 1_000_001, b"\r\n--cut--\r\n"]
    for content in (b"".join(parts), iter(parts)):
        headers = {"Content-Type": "multipart/form-data; boundary=cut"}
        response = empty_server.post("/documents", content=content, headers=headers)
        assert (response.status_code, "limit of 1 MB" in response.json()["detail"]) == (413, True)
    assert empty_server.post("/check", json={"answer": "x" * guard.MOST_JSON_BYTES}).status_code == 413
    assert empty_server.get("/documents").json() == []


def test_nothing_that_a_client_sends_is_taken_for_a_path(empty_server, demo_10k, tmp_path):
    named = {"documents": [str(demo_10k)]}
    for response in (
        empty_server.post("/ask", json=named | {"question": "Net sales in 2024?"}),
        empty_server.post("/check", json=named | {"answer": "Net sales were $5 million."}),
        empty_server.get("/facts", params=named),
        empty_server.get("/ties", params=named),
        empty_server.get("/search", params=named | {"words": "sales"}),
    ):
        assert response.status_code == 400
    assert empty_server.get("/documents").json() == []

    outside = tmp_path / "report.html"
    added = empty_server.post("/documents", files={"file": (f"../../..{outside}", demo_10k.read_bytes())}).json()
    assert (added["path"], added["entry"]["name"], outside.exists()) == ("report.html", "report", False)


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("C:\\Users\\me\\10-K (final).pdf", "10-K (final).pdf"),
        ("Société 2024.pdf", "Société 2024.pdf"),
        ("..", "upload"),
        (None, "upload"),
        ("~root\0.pdf", "_root_.pdf"),
        ("nul.txt", "_nul.txt"),
        ("é" * 200 + ".pdf", "é" * 75 + ".pdf"),
    ],
)
def test_an_uploads_name_is_made_plain(given, name):
    assert plain_name(given) == name

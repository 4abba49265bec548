import json
import os
import re
import sys
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import tieout
from tests.conftest import DEMO
from tests.support.edgar import serving_edgar
from tests.support.releases import add_releases, release
from tieout.mcp.tools import Tools

TEN_K = "tarnwick-10-k-2024"


class Session:
    """The official client, which checks each result against its tool's output schema."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def result(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text


def over_stdio(folder, mode="auto"):
    arguments = ["mcp", "--library", str(folder)]
    settings = {name: value for name, value in os.environ.items() if name.startswith(("PYTHONPATH", "TIEOUT_EDGAR"))}
    server = StdioServerParameters(command=str(Path(sys.executable).with_name("tieout")), args=arguments, env=settings)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        yield Session(portal, client)


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    with tieout.Library(folder := tmp_path_factory.mktemp("mcp")) as library:
        library.add(DEMO)
    yield from over_stdio(folder)


def test_every_tool_is_described_and_typed(call):
    tools = {tool.name: tool for tool in call.portal.call(call.client.list_tools).tools}
    assert tools.keys() == {
        "list",
        "fetch",
        "search",
        "show",
        "facts",
        "compute",
        "ask",
        "check",
        "changes",
        "earnings",
    }
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["fetch"]
    for tool in tools.values():
        assert len(tool.description) > 100 and tool.output_schema["properties"]
        assert all(
            tool.input_schema["properties"][name]["description"] for name in tool.input_schema.get("required", ())
        )
    assert {"status", "value", "citations", "planner"} <= tools["ask"].output_schema["properties"].keys()


def test_list_filters_by_ticker(call):
    listed = call("list", company="trnw")
    assert [(each["form"], each["period_end"]) for each in listed["documents"]] == [
        ("10-K", "2024-12-31"),
        ("10-Q", "2024-09-30"),
    ]
    assert call("list", company="Elsewhere") == {"documents": [], "total": 0, "next_offset": None}


def test_ask_answers_follows_up_and_declines(call):
    answer = call("ask", question="And in 2023?", history=[{"question": "Tarnwick net sales in 2024?"}])
    assert (answer["value"], answer["unit"], answer["citations"][0]["text"]) == ("1172300000", "USD", "$1,172,300")
    assert call("ask", question="Tarnwick net sales in 2015?")["status"] == "abstained"


def test_search_leads_to_facts_and_those_to_a_computed_answer(call):
    hit = next(
        hit for hit in call("search", words="finished goods", documents=[TEN_K])["hits"] if hit["kind"] == "cell"
    )
    table = call("facts", document=hit["document"], beside=hit["id"], year=2024)["facts"]
    ids = {fact["row"].rpartition(" > ")[2]: fact["id"] for fact in table}
    assert list(ids) == ["Raw materials", "Work in process", "Finished goods", "Total inventories"]
    answer = call("compute", program=f"{ids['Raw materials']} + {ids['Work in process']} + {ids['Finished goods']}")
    assert (answer["value"], answer["unit"], len(answer["citations"])) == ("196400000", "USD", 3)


def test_facts_come_in_pages_and_are_found_by_their_standard_name(call):
    first = call("facts", document=TEN_K)
    last = call("facts", document=TEN_K, offset=first["total"] - 1)
    assert (len(first["facts"]), first["next_offset"], len(last["facts"]), last["next_offset"]) == (50, 50, 1, None)
    assert "1284600000" in {
        fact["value"] for fact in call("facts", document=TEN_K, words="revenue", year=2024)["facts"]
    }


def test_check_corrects_a_wrong_figure(call):
    verdict = call("check", answer="Tarnwick's net sales were $1,172.3 million in 2024.")
    assert (verdict["label"], verdict["claims"][0]["diagnosis"]) == ("hallucination", "period")
    assert call("check", answer="Tarnwick's net sales were $1,284.6 million in 2024.")["label"] == "accurate"


def test_bad_calls_get_errors_that_say_why_and_change_nothing(call, tmp_path):
    (private := tmp_path / "private.txt").write_text("Salary was $90,000 in 2024.")
    assert "use a name from `list`" in call.error("search", words="salary", documents=[str(private)])
    assert "use a name from `list`" in call.error("facts", document=str(private))
    assert "no figure beside" in call.error("facts", document=TEN_K, beside="f0123456789_e1")
    assert "empty" in call.error("ask", question=" ")
    assert "limit" in call.error("search", words="sales", limit=0)
    assert "1284600" in call.error("compute", program="1284600 * 2").replace(",", "")
    call.error("compute", program=f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists() and call("list")["total"] == 2


def test_fetch_and_then_ask(tmp_path, monkeypatch):
    with serving_edgar(monkeypatch):
        for call in over_stdio(tmp_path):
            assert [each["form"] for each in call("fetch", company="TRNW")["added"]] == ["10-K"]
            assert call("ask", question="TRNW net sales in 2024?")["value"] == "1284600000"
            again = call("fetch", company="TRNW")
            assert (again["added"], len(again["unchanged"]), again["errors"]) == ([], 1, [])
            assert "ZZZZ" in call.error("fetch", company="ZZZZ")


def test_a_client_of_the_older_protocol_is_served(tmp_path):
    for call in over_stdio(tmp_path, mode="legacy"):
        assert "library is empty" in call("ask", question="Net sales in 2024?")["text"]


def test_show_gives_a_table_in_few_words_and_leads_to_its_facts(call):
    shown = call("show", document=TEN_K, section="inventory table")
    assert re.search(r"\nFinished goods\|[\d,]+\|[\d,]+\n", shown["text"]) and shown["next_offset"] is None
    assert len(json.dumps(shown)) < 2 * len(" ".join(re.split(r"[|\s]+", shown["text"])))
    [table] = re.findall(r"\[table (\w+)\]", shown["text"])
    assert call("facts", document=TEN_K, beside=table, words="finished goods")["total"] == 2
    assert "has no Note 77" in call.error("show", document=TEN_K, section="Note 77")
    assert "use a name from `list`" in call.error("show", document=str(DEMO / f"{TEN_K}.html"), page=1)


def test_a_long_section_is_shown_a_piece_at_a_time(demo_library, monkeypatch):
    tools = Tools(demo_library)
    whole = tools.show(TEN_K, section="Item 7")
    monkeypatch.setattr("tieout.mcp.results.LONGEST_TEXT", len(whole.text) * 3 // 4)
    first = tools.show(TEN_K, section="Item 7")
    rest = tools.show(TEN_K, section="Item 7", offset=first.next_offset)
    assert rest.next_offset is None
    assert re.sub(r"\[page \d+\]\n", "", f"{first.text}\n{rest.text}") == re.sub(r"\[page \d+\]\n", "", whole.text)


def test_earnings_is_a_few_lines_and_its_errors_name_tools(call, tmp_path):
    assert "documents of Tarnwick" in call.error("earnings", company="TRNW")
    assert call.error("earnings", company="Zzyzx").endswith("`list` shows those that it has.")
    with add_releases(tieout.Library(tmp_path / "own"), tmp_path, {"q2": release(2)}) as library:
        sheet = Tools(library).earnings("LKM")
    assert sheet.sections["Headlines"][1] == "Revenue|$86,400 thousand|$80,000 thousand|+8.0%|q2"

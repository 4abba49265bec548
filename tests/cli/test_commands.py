import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

TIEOUT = Path(sys.executable).with_name("tieout")


def tieout(*arguments, typed=None):
    done = subprocess.run([TIEOUT, *arguments], input=typed, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_first_use_prints_the_answer_its_formula_and_its_cells(demo_10q):
    done = tieout("ask", "What was the gross margin in Q3 2024?", "--in", demo_10q)
    assert done.returncode == 0
    first, formula, *rest = done.stdout.splitlines()
    assert re.fullmatch(r"Tarnwick Pumps' gross margin for Q3 fiscal 2024 was \d\d\.\d%\.", first)
    assert formula.strip().startswith("gross profit / revenue = ")
    assert re.search(rf"{demo_10q.stem} +\d+ +Gross profit +Three Months Ended September 30, 2024", "\n".join(rest))


def test_json_follows_the_contract(demo_10k):
    [answer] = records(tieout("ask", "net sales 2023", "--in", demo_10k, "--json"))
    assert (answer["status"], answer["value"], answer["unit"]) == ("answered", "1172300000", "USD")
    [fact] = [fact for fact in records(tieout("facts", "--json")) if fact["id"] == answer["program"]]
    assert (fact["line"], fact["start"], fact["end"]) == ("revenue", "2023-01-01", "2023-12-31")
    assert [(c["id"], c["kind"], c["text"], c["row"]) for c in answer["citations"]] == [
        (fact["id"], "cell", fact["text"], "Net sales")
    ]


def test_declining_exits_1(demo_10k):
    done = tieout("ask", "Net sales in 2015?", "--in", demo_10k)
    assert done.returncode == 1
    assert "no Tarnwick Pumps filing that reports fiscal 2015" in done.stdout


def test_a_conversation_remembers(demo_10k):
    done = tieout("ask", "--in", demo_10k, "--json", typed="Net income in 2024?\n\nand 2022?\nexit\nunread\n")
    assert [answer["value"] for answer in records(done)] == ["132300000", "85300000"]


def test_a_batch_reports_bad_lines_in_their_replies(demo_10k, tmp_path):
    tieout("add", demo_10k)
    lines = [
        '{"id": "a", "question": "and in 2023?", "history": [{"question": "Tarnwick net income 2024?"}]}',
        "not json",
        '{"id": 3, "question": 7}',
        '{"id": "d", "question": "Net income?", "documents": ["absent"]}',
        '{"id": "e", "question": " "}',
    ]
    (tmp_path / "batch.jsonl").write_text("\r\n".join(lines), "utf-8-sig")
    done = tieout("ask", "--batch", tmp_path / "batch.jsonl")
    assert done.returncode == 0
    replies = records(done)
    assert [(reply["id"], reply["status"]) for reply in replies] == [
        ("a", "answered"),
        *[(identity, "error") for identity in (None, 3, "d", "e")],
    ]
    assert replies[0]["value"] == "96000000"
    assert "Line 2" in replies[1]["text"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.html", b"", "empty"),
        ("photo.pdf", b"\x89PNG\r\n\x1a\n" + bytes(99), "holds something else"),
        ("absent.pdf", None, "no file"),
    ],
)
def test_a_bad_file_gets_one_sentence_and_exits_2(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = tieout("add", tmp_path / name)
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert name in line
    assert cause in line
    assert tieout("list", "--json").stdout == ""


def test_a_bad_setting_is_named(demo_10k, monkeypatch):
    monkeypatch.setenv("TIEOUT_MIN_CONFIDENCE", "high")
    done = tieout("ask", "Net sales?", "--in", demo_10k)
    assert done.returncode == 2
    assert "TIEOUT_MIN_CONFIDENCE" in done.stderr


def test_ties_exits_1_on_a_break(demo_10k, tmp_path):
    assert tieout("ties", "--in", demo_10k).returncode == 0
    (tmp_path / "typo.html").write_bytes(demo_10k.read_bytes().replace(b"92,700", b"97,200"))
    done = tieout("ties", "--in", tmp_path / "typo.html")
    assert done.returncode == 1
    assert "Total current liabilities" in done.stdout


def test_search_export_and_overlay(demo_10k, demo_10q, tmp_path):
    assert any(
        "foundry" in hit["text"] for hit in records(tieout("search", "castings supplier", "--in", demo_10k, "--json"))
    )
    assert tieout("facts", "-o", tmp_path / "facts.csv").returncode == 0
    assert "1284600000" in (tmp_path / "facts.csv").read_text("utf-8-sig")
    assert tieout("overlay", demo_10q, "2", "-o", tmp_path / "page.png").returncode == 0
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")


def test_a_filings_text_is_not_terminal_markup(tmp_path):
    (tmp_path / "odd.csv").write_text("Item,2024\n[red]Fees[/red] \x1b[2J,12\nRent,30\n")
    shown = tieout("facts", "--in", tmp_path / "odd.csv").stdout
    assert "[red]Fees[/red]" in shown
    assert "\x1b" not in shown


def test_a_number_picks_another_reading(demo_10k, monkeypatch):
    monkeypatch.setenv("TIEOUT_MIN_CONFIDENCE", "0.95")
    done = tieout("ask", "--in", demo_10k, "--json", typed="shares in 2024\n1\n")
    declined, chosen = records(done)
    assert (declined["status"], declined["value"]) == ("abstained", None)
    assert chosen == declined["alternatives"][0]
    assert chosen["reading"].startswith("Tarnwick Pumps'") and chosen["citations"]

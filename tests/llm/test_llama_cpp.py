"""The route against a real server. The model is far too small to answer well: it proves the protocol and the checks."""

import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.programs import missing

FOLDER = Path(__file__).parents[2] / ".venv/llama"
KEY = "a-key-for-this-test"
CONTEXT = 1792  # less than tieout assumes, so that the server must refuse a prompt and tieout adapt


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not (FOLDER / "model.gguf").exists():
        missing("needs llama.cpp and a model: run `make llm-setup`")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "log"
    options = {"model": FOLDER / "model.gguf", "host": "127.0.0.1", "port": port, "ctx-size": CONTEXT, "parallel": 1}
    options |= {"api-key": KEY, "threads": 1, "log-file": log}
    command = [
        FOLDER / "bin/llama-server",
        *(f"{part}" for name, value in options.items() for part in (f"--{name}", value)),
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while not is_ready(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def is_ready(port):
    with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False


@pytest.fixture(autouse=True)
def settings(own_settings, server, monkeypatch):
    monkeypatch.setenv("TIEOUT_LLM_URL", server)
    monkeypatch.setenv("TIEOUT_LLM_KEY", KEY)
    monkeypatch.setenv("TIEOUT_LLM_TIMEOUT", "600")


def test_the_models_program_gives_a_cited_answer(ask):
    """It need only copy the prompt's example, as the first figure shown is the right one."""
    answer = ask("What were net sales in 2023?")
    assert (answer.planner, answer.value, answer.notes) == ("llm", 1_172_300_000, ())
    assert answer.citations[0].text == "$1,172,300" and 500 < answer.tokens < CONTEXT


def test_a_general_question_gets_an_unverified_answer(library):
    answer = library.ask("What is a bond?")
    assert (answer.planner, answer.unverified) == ("llm", True) and answer.text.startswith("Unverified: ")


def test_it_serves_as_the_second_judge(ask, monkeypatch):
    monkeypatch.setenv("TIEOUT_JUDGE_MODEL", "default")
    answer = ask("What were net sales in 2023?", "local", min_confidence=0)
    assert answer.value == 1_172_300_000 and answer.tokens > 100
    assert not any("no opinion" in note for note in answer.notes)


def test_a_wrong_key_is_named(ask, monkeypatch):
    monkeypatch.setenv("TIEOUT_LLM_KEY", "another-key-altogether")
    assert "refused the key (401)" in ask("What were net sales in 2023?").notes[-1]

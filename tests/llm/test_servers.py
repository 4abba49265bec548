"""How servers differ, and how they fail. A failure leaves the local planner's answer, with a note."""

import json
import logging
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.llm import TOKENS, Raw, completion, compute, failure, scripted
from tieout import InputError, Library

QUESTION, SALES = "Net sales in 2023?", 1_172_300_000
RIGHT = compute("<revenue|2023>")
KEY = "sk-fictional-0123456789abcdef"
AT_ONCE = (("Retry-After", "0"),)


@pytest.mark.parametrize(
    ("reply", "requests", "said"),
    [
        (failure(401, "Incorrect API key"), 1, "refused the key (401): check TIEOUT_LLM_KEY"),
        (failure(402, "Insufficient Balance"), 1, "no credit"),
        (failure(429, "Quota", code="insufficient_quota"), 1, "no credit"),
        (failure(429, "Slow down", AT_ONCE), 3, "limiting the rate"),
        (failure(429, "Slow down", (("Retry-After", "3600"),)), 1, "limiting the rate"),
        (failure(404, "model 'x' not found"), 1, "(404: model 'x' not found): check TIEOUT_LLM_URL and the model"),
        (Raw(502, "<html>Bad gateway</html>", AT_ONCE), 3, "failed (502)"),
        (failure(200, "Provider is down", AT_ONCE, code=503), 3, "failed (503: Provider is down)"),
        (Raw(200, {"choices": [{"error": {"message": "Dropped"}}]}), 1, "Dropped"),
        (failure(400, "request exceeds the available context size"), 3, "too small a context"),
        (Raw(200, "<html>Sign in</html>"), 1, "did not send a chat completion"),
        (Raw(200, {"choices": []}), 1, "did not send a chat completion"),
        (Raw(200, '{"choices": [{"mess', (("Content-Length", "500"),)), 1, "hung up"),
        (completion('{"action": "compute", "content": "v1"}', "length"), 3, "raise TIEOUT_LLM_CONTEXT"),
        (completion('{"action": "compute", "content": "v1"}', None), 3, "cut off"),
        (completion(None, reasoning_content="Hmm."), 3, "empty"),
        (completion("It was $9 billion."), 3, "not the JSON object"),
        (completion('{"action": "shell", "content": "ls"}'), 3, "not the JSON object"),
    ],
)
def test_a_failure_is_named_and_the_local_answer_stands(model, ask, reply, requests, said):
    model.plays(reply)
    answer = ask(QUESTION)
    assert (answer.planner, answer.value, len(model.requests)) == ("local", SALES, requests)
    assert said in answer.notes[-1]


def test_a_server_that_is_down_is_named(ask, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TIEOUT_LLM_URL", f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
        answer = ask(QUESTION)
    assert answer.value == SALES and "cannot be reached" in answer.notes[-1]


def test_blank_lines_do_not_put_off_the_deadline(model, ask, monkeypatch):
    def dripping():
        for _ in range(1200):
            time.sleep(0.05)
            yield "\n"

    monkeypatch.setenv("TIEOUT_LLM_TIMEOUT", "1.5")
    model.plays(Raw(200, dripping()))
    answer = ask(QUESTION)
    assert answer.value == SALES and "did not finish within 1.5 s" in answer.notes[-1]


def test_a_rate_limit_passes(model, ask):
    model.plays(failure(429, "Slow down", AT_ONCE), RIGHT)
    answer = ask(QUESTION)
    assert (answer.planner, answer.value, answer.tokens) == ("llm", SALES, TOKENS)


@pytest.mark.parametrize("wrapping", ["<think>v2? {{no}}</think>{}", "Here it is:\n```json\n{}\n```", "\n\n{}"])
def test_thinking_and_fences_around_a_reply_are_dropped(model, ask, wrapping):
    model.plays(lambda prompt: completion(wrapping.format(RIGHT(prompt).body["choices"][0]["message"]["content"])))
    assert ask(QUESTION).planner == "llm"


def test_what_a_server_refuses_is_left_out_from_then_on(model, ask):
    model.plays(
        failure(400, "This response_format type is unavailable now"),
        failure(400, "Unsupported parameter: 'max_tokens'"),
        failure(400, "Unsupported value: 'temperature'"),
        RIGHT,
    )
    assert [ask(QUESTION).planner for _ in range(2)] == ["llm", "llm"]
    first, *_, last = model.requests
    schema = first["response_format"]["json_schema"]["schema"]
    assert (schema["required"], schema["additionalProperties"]) == (["action", "content"], False)
    assert last.keys() == {"model", "messages", "response_format", "max_completion_tokens"}
    assert last["response_format"] == {"type": "json_object"} and len(model.requests) == 5


def test_the_prompt_shrinks_to_the_context(model, ask):
    model.plays(failure(400, "too many tokens", type="exceed_context_size_error", n_ctx=1600), RIGHT)
    assert ask(QUESTION).planner == "llm"
    assert len(model.prompts[1]) < len(model.prompts[0]) / 2


def test_thinking_is_turned_off_after_a_reply_is_cut_off(model, ask):
    model.plays(completion("", "length", reasoning="Let me think"), RIGHT)
    assert ask(QUESTION).planner == "llm"
    assert [request.get("reasoning_effort") for request in model.requests] == [None, "none"]


def test_a_model_that_must_reason_is_asked_for_little_and_given_more_room(model, ask):
    refusal = failure(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model")
    model.plays(completion("", "length"), refusal, completion("", "length"), RIGHT)
    assert ask(QUESTION).planner == "llm"
    tried = [(request.get("reasoning_effort"), request["max_tokens"]) for request in model.requests]
    assert tried == [(None, 1024), ("none", 2048), ("low", 2048), ("low", 4096)]


def test_a_cap_that_the_context_cannot_hold_is_lowered_again(model, ask):
    model.plays(completion("", "length"), failure(400, "'max_tokens' is too large: 2048"), RIGHT)
    assert ask(QUESTION).planner == "llm"
    assert [request["max_tokens"] for request in model.requests] == [1024, 2048, 1024]


@pytest.mark.parametrize(
    "reply",
    [
        failure(401, f"Incorrect API key provided: {KEY[:20]}***"),
        failure(400, f"Bad header: {KEY}"),
        failure(200, f"Upstream saw {KEY}"),
        completion(json.dumps({"action": "say", "content": f"A bond is a loan. {KEY}"})),
    ],
)
def test_the_key_goes_in_its_header_and_nowhere_else(model, monkeypatch, caplog, capfd, tmp_path, reply):
    monkeypatch.setenv("TIEOUT_LLM_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "meant-for-another-server")
    caplog.set_level(logging.DEBUG)
    model.plays(reply)
    with Library(tmp_path / "own") as library:
        answer = library.ask("What is a bond?")
    stored = b"".join(file.read_bytes() for file in (tmp_path / "own").rglob("*") if file.is_file())
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}" and "meant-for" not in str(model.headers)
    assert KEY[:20] not in f"{answer!r} {caplog.text} {capfd.readouterr()} {stored} {model.requests}"


def test_a_redirect_is_not_followed(model, ask, monkeypatch):
    with scripted(monkeypatch, "ELSEWHERE") as elsewhere:
        model.plays(Raw(307, "", (("Location", f"{elsewhere.url}/chat/completions"),)))
        assert "(307)" in ask(QUESTION).notes[-1] and not elsewhere.requests


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("TIEOUT_LLM_URL", KEY),
        ("TIEOUT_LLM_URL", "{url}?key=" + KEY),
        ("TIEOUT_LLM_KEY", f"{KEY}\nsecond line"),
        ("TIEOUT_LLM_TIMEOUT", "soon"),
        ("TIEOUT_LLM_CONTEXT", "12"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(model, ask, monkeypatch, setting, value):
    monkeypatch.setenv(setting, value.format(url=model.url))
    with pytest.raises(InputError, match=setting) as raised:
        ask(QUESTION)
    assert KEY not in str(raised.value) and not model.requests


def test_the_command_shows_the_planner_and_the_tokens(model, demo_10k):
    model.plays(RIGHT)
    command = [Path(sys.executable).with_name("tieout"), "ask", QUESTION, "--in", demo_10k, "--planner", "llm"]
    shown = subprocess.check_output(command, text=True)
    assert "$1,172.3 million" in shown and f"Planner: llm. LLM tokens: {TOKENS}." in shown

import json
import subprocess
import sys
from decimal import Decimal
from math import sqrt
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.support import llm
from tests.support.filings import filing
from tieout import Answer, Citation, Graded, InputError, Verdict
from tieout.cli import app
from tieout.evaluate.figures import figures_of
from tieout.evaluate.gold import Abstain, Evidence, Labelled, YesNo, read_set
from tieout.language.grammar import read_query
from tieout.language.query import Parse

ANNUAL = "tarnwick-10-k-2024"
SALES = {"question": "What were net sales in 2024?", "kind": "number", "value": "1284600000"}
WHY = {"question": "Why did interest expense fall in 2024?", "kind": "text"}
TRUE, FALSE = (f"Tarnwick's net sales were ${figure} million in 2024." for figure in ("1,284.6", "1,384.6"))


@pytest.fixture
def written(tmp_path):
    def write(*lines, encoding="utf-8", end="\n"):
        text = end.join(line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines)
        (tmp_path / "set.jsonl").write_bytes(text.encode(encoding))
        return tmp_path / "set.jsonl"

    return write


def evidence(text, doc=ANNUAL):
    return {"evidence": [{"doc": doc, "text": text}]}


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        ({"value": "46.2"}, ["46.249", "46.15"], ["46.26", "-46.2", "0.462"]),
        ({"value": 46.2, "tolerance": 1}, ["47.2"], ["47.21"]),
        ({"value": "0", "tolerance": "0"}, ["0"], ["0.001"]),
        ({"value": "40", "also": ["42"], "signed": False}, ["-40", "42"], ["41"]),
        ({"value": "0.125", "any_scale": True}, ["12.5", "125000"], ["1.25", "-12.5"]),
    ],
)
def test_when_a_number_is_right(written, gold, right, wrong):
    [line] = read_set(written(SALES | gold)).values()
    answers = {value: Answer(status="answered", text=value, value=Decimal(value)) for value in (*right, *wrong)}
    assert [value for value, answer in answers.items() if line.accepts(answer)] == right


def test_when_words_are_right(written):
    gold = WHY | {"must_contain": [["Europe", "EMEA"], ["grew"]], "must_not_start": ["Asia"]}
    [line] = read_set(written(gold)).values()
    texts = ["EUROPE grew more than Asia.", "Asia grew more than Europe.", "EMEA fell.", f"Europe{' x' * 350} grew"]
    assert [line.accepts(Answer(status="answered", text=text)) for text in texts] == [True, False, False, False]
    assert not line.accepts(Answer(status="abstained", text="The filings do not say whether Europe grew."))


def test_a_rival_is_a_whole_word_and_any_dash_is_a_hyphen(written):
    [line] = read_set(written(WHY | {"must_contain": [["Asia-Pacific"]], "must_not_start": ["US"]})).values()
    texts = ["Its business grew most in Asia–Pacific.", "The US, then Asia‑Pacific."]
    assert [line.accepts(Answer(status="answered", text=text)) for text in texts] == [True, False]


def test_questions_are_scored(demo_library, written):
    follow_up = {"question": "and in 2023?", "history": [SALES["question"]], "value": "1172300000"}
    result = demo_library.evaluate(
        written(
            SALES | evidence("1,284,600") | {"id": "sales"},
            SALES | follow_up | evidence("172,300"),  # the tail of a figure is not that figure
            {"question": "Did inventory increase in 2024?", "kind": "yesno", "value": "no"},
            {"question": "Net sales in 2015?", "kind": "abstain"},
            WHY | {"must_contain": [["term loan"]]},
            SALES | {"value": "5"},
            SALES | {"kind": "abstain"},
            SALES | {"documents": ["tarnwick-10-q-2024-q3"]},
        )
    )
    assert [item.outcome for item in result.items] == [*["right"] * 5, "wrong", "wrong", "declined"]
    assert [item.id for item in result.items[:2]] == ["sales", "2"]
    figures = {name: result.figures[name].value for name in ("right", "wrong", "declined", "cited")}
    assert figures == {"right": 62.5, "wrong": 25, "declined": 12.5, "cited": 50}
    assert result.stages == {"untraced": 2, "gate": 1}
    assert not {"balanced", "by_llm"} & result.figures.keys()


@pytest.mark.parametrize(
    ("line", "stage"),
    [
        (SALES | {"value": "5"} | evidence("5", "another-filing"), "input"),
        (SALES | {"question": "sales " * 400}, "input"),
        (SALES | {"value": "987654"} | evidence("987,654"), "reading"),
        (SALES | {"value": "1284600"}, "reading"),
        (SALES | {"value": "4350"} | evidence("4,350"), "retrieval"),
        (SALES | {"value": "77"} | evidence("1,284,600"), "planning"),
        (SALES | {"question": "Gross margin in 2024?", "value": "-38.0"}, "execution"),
        (WHY | {"must_contain": [["refinancing"]]} | evidence("repaid part of our term loan"), "wording"),
        ({"answer": "", "label": "accurate"}, "claims"),
        ({"answer": FALSE, "label": "accurate"}, "figures"),
        ({"answer": "Tarnwick's interest expense fell because of a lottery win.", "label": "accurate"}, "words"),
        ({"answer": TRUE, "label": "contradiction"}, "history"),
        ({"answer": TRUE, "label": "hallucination"}, "gate"),
    ],
)
def test_a_miss_is_traced_to_its_stage(demo_library, written, line, stage):
    """Each gold answer is made up, so that tieout misses it in one way."""
    result = demo_library.evaluate(written(SALES, line))
    assert result.stages == {stage: 1}, result.items[1].why


def test_a_right_runner_up_is_the_rankings_miss(demo_library, written, monkeypatch):
    question, chances = "How did net sales move in 2024?", {"change": 0.8, "growth": 0.2}
    parses = [Parse(read_query(f'ask({move}(x("net sales")), at="2024")', question), chances[move]) for move in chances]
    monkeypatch.setattr("tieout.language.parser.Parser.parse", lambda *_: parses)
    assert demo_library.evaluate(written(SALES | {"question": question, "value": "9.58"})).stages == {"ranking": 1}


def test_a_withheld_right_answer_is_the_gates_miss(demo_library, written, monkeypatch):
    monkeypatch.setenv("TIEOUT_MIN_CONFIDENCE", "1")
    [item] = demo_library.evaluate(written(SALES)).items
    assert (item.outcome, item.stage) == ("declined", "gate")


def test_a_refused_program_is_a_miss_of_execution(library, written, tmp_path):
    body = "STATEMENTS OF INCOME\n(In millions) | 2024 | 2023\nRevenue | $700 | $600\nNet income (loss) | 40 | (20)"
    (tmp_path / "orvale.html").write_bytes(filing("Orvale Glass, Inc.", body))
    line = SALES | {"question": "By what percent did net income grow in 2024?", "value": "300"}
    [item] = library.evaluate(written(line), tmp_path / "orvale.html").items
    assert (item.stage, "earlier figure is negative" in item.why) == ("execution", True)


def values(graded):
    return {name: figure.value for name, figure in figures_of(graded).items()}


def graded(reply, outcome="right"):
    return Graded(id="", category=None, text="", expected="", outcome=outcome, reply=reply)


def test_the_figures_of_claims():
    pairs = [("accurate", label) for label in ("accurate", "accurate", "unverified", "hallucination")]
    pairs += [("hallucination", label) for label in ("accurate", "unverified", "contradiction", *["hallucination"] * 2)]
    found = values([(Labelled(answer="", label=a), graded(Verdict(label=b, score=0, reason=""))) for a, b in pairs])
    macro_f1 = round(100 * (2 * 2 / (4 + 3) + 2 * 2 / (5 + 3)) / 2, 3)
    assert found == {"balanced": 65, "missed": 20, "caught": 60, "accused": 25, "macro_f1": macro_f1, "ms_each": 0}


def test_macro_f1_tells_a_contradiction_from_a_hallucination():
    pairs = [("accurate", "accurate"), ("hallucination", "hallucination"), ("contradiction", "hallucination")]
    found = values([(Labelled(answer="", label=a), graded(Verdict(label=b, score=0, reason=""))) for a, b in pairs])
    assert (found["balanced"], found["macro_f1"]) == (100, round((100 + 200 / 3 + 0) / 3, 3))


def test_a_right_answer_that_cites_nothing_lowers_the_share_cited():
    gold = YesNo(question="?", value="no", evidence=[Evidence(ANNUAL, "$(1,126)")])
    cell = Citation(id="f1", document=ANNUAL, page=1, kind="cell", text="1,126")
    answers = [Answer(status="answered", text="No.", citations=citations) for citations in ((cell,), ())]
    assert values([(gold, graded(answer)) for answer in answers])["cited"] == 50


def test_calibration_counts_a_confidence_of_one_and_no_declined_question():
    replies = [
        ("answered", 1, "right"),
        ("answered", 1, "wrong"),
        ("answered", 0.7, "right"),
        ("abstained", 0, "right"),
    ]
    lines = [(Abstain(question="?"), graded(Answer(status=s, text="", confidence=c), o)) for s, c, o in replies]
    assert values(lines)["ece"] == pytest.approx(2 / 3 * 0.5 + 1 / 3 * 0.3, abs=0.001)


def test_an_interval_is_repeatable_and_as_wide_as_theory_says():
    answer = Answer(status="answered", text="")
    lines = [(Abstain(question="?"), graded(answer, "right" if n % 5 else "wrong")) for n in range(400)]
    right, margin = figures_of(lines)["right"], 196 * sqrt(0.8 * 0.2 / 400)
    assert (right.low, right.value, right.high) == pytest.approx((80 - margin, 80, 80 + margin), abs=0.4)
    assert figures_of(lines)["right"] == right


def test_an_llm_is_scored_and_its_failures_are_told_apart(demo_library, written, monkeypatch):
    with llm.scripted(monkeypatch) as model:
        model.plays(llm.compute("<Net sales|2024>"))
        result = demo_library.evaluate(written(SALES, SALES | {"value": "5"}), ANNUAL, planner="llm")
        figures = [result.figures[name].value for name in ("right", "by_llm", "llm_failed", "tokens_each")]
        assert figures == [50, 100, 0, llm.TOKENS * len(model.requests) / 2]
        assert result.stages == {"llm": 1}
        model.plays(llm.failure(401, "no such key"))
        figures = demo_library.evaluate(written(SALES), planner="llm").figures
        assert (figures["by_llm"].value, figures["llm_failed"].value) == (0, 100)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n"), ("cp1252", "\r")])
def test_a_set_as_editors_save_it(written, encoding, end):
    lines = SALES | {"question": "Tarnwick’s sales in €?"}, {"answer": TRUE, "label": "accurate"}
    clean = list(read_set(written(*lines)).values())
    assert list(read_set(written(*lines, "", encoding=encoding, end=end)).values()) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "malformed"),
        ("[1]", "Expected `object`"),
        ({"question": "Sales?"}, "kind"),
        (SALES | {"kind": "figure"}, "figure"),
        (SALES | {"value": "1,284.6"}, "value"),
        (SALES | {"value": "NaN"}, "ordinary numbers"),
        (SALES | {"tolerance": "-1"}, "not negative"),
        (SALES | {"question": " "}, "question"),
        (WHY | {"must_contain": [[]]}, "must_contain"),
        ({"answer": TRUE, "label": "fine"}, "label"),
        (SALES | {"documents": ["absent"]}, "absent"),
    ],
)
def test_a_bad_line_refuses_the_set_before_any_is_run(demo_library, written, line, cause):
    with pytest.raises(InputError, match=f"Line 2 of the set .*{cause}"):
        demo_library.evaluate(written(SALES, line), progress=lambda *_: pytest.fail("a line was run"))


def test_what_would_fail_every_line_is_an_error_and_no_score(demo_library, library, written, tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        demo_library.evaluate(tmp_path / "absent.jsonl")
    with pytest.raises(InputError, match=r"set .* is empty"):
        demo_library.evaluate(written(" "))
    with pytest.raises(InputError, match="library is empty"):
        library.evaluate(written(SALES))
    with pytest.raises(InputError, match="TIEOUT_LLM_URL"):
        demo_library.evaluate(written(SALES, {"answer": TRUE, "label": "accurate"}), planner="llm")


def test_the_documented_example_runs_as_a_command(written, demo_10k):
    page = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text("utf-8")
    lines = [line for line in page.splitlines() if line.startswith('{"')]
    command = ["eval", str(written(*lines, SALES | {"id": "odd", "value": "5"})), "--in", str(demo_10k)]
    shown = CliRunner().invoke(app, [*command, "--misses"], catch_exceptions=False)
    assert shown.exit_code == 0
    assert shown.stdout.startswith("odd (wrong): What were net sales in 2024?\n  Expected: 5\n  Got: Tarnwick")
    result = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert [item["outcome"] for item in result["items"]] == [*["right"] * len(lines), "wrong"]
    assert result["figures"]["balanced"] == {"value": 100, "low": 100, "high": 100}


def test_the_totals_agree_with_an_independent_scorer(shared, library, tmp_path):
    questions, command = shared / "data/hard/questions.jsonl", Path(sys.executable).with_name("tieout")
    scorer = [shared / "score", "ask", questions, "--tieout", command, "--library", tmp_path / "library"]
    theirs = dict(each.split("=") for each in subprocess.check_output(scorer, text=True).splitlines()[-1].split())
    ours = library.evaluate(questions).figures
    for name in ("right", "wrong", "declined", "cited", "ece"):
        assert ours[name].value == pytest.approx(float(theirs[name]), abs=0.002 if name == "ece" else 0.06), name


def test_a_golds_unit_converts_a_rate_and_rules_out_another_currency(written):
    rate, money = read_set(written(SALES | {"value": "0.014", "unit": "ratio"}, SALES | {"unit": "USD"})).values()
    assert rate.accepts(Answer(status="answered", text="", value=Decimal("1.42"), unit="percent"))
    assert not rate.accepts(Answer(status="answered", text="", value=Decimal("0.014"), unit="percent"))
    assert not money.accepts(Answer(status="answered", text="", value=Decimal(SALES["value"]), unit="EUR"))
    assert not money.accepts(Answer(status="answered", text="", value=Decimal(SALES["value"]), unit="shares"))

"""A model that writes programs: honest, careless and hostile."""

from decimal import Decimal

import pytest

from tests.support.filings import filing
from tests.support.llm import DECLINE, TOKENS, act, compute, say
from tieout import InputError, Turn

GROWTH = "By what percent did R&D grow in 2024?"
UNSTATED = "What were Tarnwick's warranty costs in 2024?"
NEW, OLD = "<research and development expense|2024>", "<research and development expense|2023>"
PAID = "<dividends paid|2024>"
PER_DOLLAR = "For each dollar of R&D in 2024, what did Tarnwick pay out in dividends, as a ratio?"


def test_a_program_gives_an_exact_cited_answer_that_can_be_run_again(model, ask, demo_library):
    model.plays(compute(f"growth({NEW}, {OLD})"))
    answer = ask(GROWTH)
    assert (answer.planner, answer.tokens, answer.unit, answer.unverified) == ("llm", TOKENS, "percent", False)
    assert float(answer.value) == pytest.approx(100 * (51.4 / 45.7 - 1)) and answer.text.startswith("12.5%")
    assert [citation.text for citation in answer.citations] == ["51,400", "45,700"]
    assert demo_library.compute(answer.program).value == answer.value
    assert answer.reliability["badge"] == "green"


def test_a_series_is_labelled_from_its_figures_and_not_by_the_model(model, ask):
    model.plays(compute('{"$9 billion": <revenue|2024>, "see evil.example": <revenue|2023>}'))
    answer = ask("Net sales in 2023 and 2024?")
    assert [(point.period, point.value) for point in answer.series] == [
        ("fiscal 2024", 1_284_600_000),
        ("fiscal 2023", 1_172_300_000),
    ]
    assert answer.planner == "llm" and "billion" not in repr(answer) and "evil" not in repr(answer)


def test_a_follow_up_is_planned_with_its_history(model, ask):
    model.plays(compute("<revenue|2023>"))
    answer = ask("And in 2023?", history=[Turn("Net sales in 2024?", "They were $1,284.6 million.")])
    assert (answer.planner, answer.text) == ("llm", "Tarnwick Pumps' revenue for fiscal 2023 was $1,172.3 million.")
    assert 'Earlier: "Net sales in 2024?"' in model.prompts[0]


def test_auto_asks_the_llm_only_where_the_local_planner_falls_short(model, ask):
    model.plays(DECLINE)
    assert (ask(GROWTH, "auto").tokens, ask(UNSTATED, "local").tokens, model.requests) == (0, 0, [])
    declined = ask(UNSTATED, "auto")
    assert (declined.status, declined.planner, declined.tokens) == ("abstained", "local", TOKENS)
    assert declined.notes[-1] == "The LLM gave no answer: it declined."


@pytest.fixture
def unparsed(monkeypatch):
    """The parser makes nothing of the question, however well it has been trained."""
    monkeypatch.setattr("tieout.language.parser.Parser.parse", lambda *_: [])


def test_the_llm_answers_what_the_local_planner_cannot(model, ask, unparsed):
    model.plays(compute(f"ratio({PAID} / {NEW})"))
    assert ask(PER_DOLLAR, "local").status == "abstained"
    answer = ask(PER_DOLLAR, "auto")
    assert (answer.planner, round(answer.value, 2)) == ("llm", Decimal("0.75"))
    assert answer.reliability["badge"] == "yellow"


@pytest.mark.parametrize(
    ("program", "told"),
    [
        (f"ratio(-{PAID} / {NEW})", "negate none"),
        (f"ratio(sum({PAID}, abs({PAID})) / {NEW})", "each figure and number once"),
        (f"ratio({PAID} * {PAID} / {NEW} / {NEW})", "each figure and number once"),
        (f"ratio({PAID} / {NEW}) + 1 + 1", "each figure and number once"),
        (f"{PAID} + {NEW}", "asks for a ratio"),
        (f'{{"a": {PAID} + {PAID}, "b": {NEW}}}', "labelled as its row"),
    ],
)
def test_no_number_is_built_from_real_figures(model, ask, unparsed, program, told):
    model.plays(compute(program))
    assert ask(PER_DOLLAR).status == "abstained" and told in model.prompts[1]


def test_a_number_in_the_question_cannot_win_a_choice(model, ask):
    model.plays(compute(f"max({PAID}, 90000000)"))
    assert ask("Were dividends paid $90 million in 2024?").planner == "local" and "no number" in model.prompts[1]


def test_a_number_that_the_question_only_mentions_is_not_added(model, ask):
    model.plays(compute(f"{PAID} + 90000000"), compute(PAID))
    question = "A broker told me dividends paid were $90 million in 2024; what does the filing have for dividends paid?"
    assert ask(question).value == 38_600_000 and "no arithmetic with its number" in model.prompts[1]


def test_a_buyback_price_is_not_the_stock_price(model, library, tmp_path):
    body = "BUYBACKS\nThe average price paid for shares repurchased in 2024 was $31.50 per share."
    (file := tmp_path / "ardley.html").write_bytes(filing("Ardley Mills Inc.", body))
    model.plays(act("compute", "v1"))
    answer = library.ask("What was Ardley's stock price in 2024?", file)
    assert answer.status == "abstained" and "not the market's" in answer.notes[-1]


def test_the_same_entries_with_another_winner_are_no_agreement(model, ask):
    entries = '{"a": <revenue|2024>, "b": <revenue|2023>}'
    model.plays(compute(f"smallest({entries})"), compute(f"largest({entries})"))
    answer = ask("Which year had the highest net sales, 2023 or 2024?")
    assert "Another planner has a different result" in model.prompts[1]
    assert answer.planner == "llm" and answer.text.startswith("fiscal 2024")


def test_the_planner_comes_from_the_environment_and_must_exist(demo_library, monkeypatch):
    monkeypatch.setenv("TIEOUT_PLANNER", "llm")
    with pytest.raises(InputError, match="set TIEOUT_LLM_URL"):
        demo_library.ask(GROWTH)
    with pytest.raises(InputError, match="auto, local or llm"):
        demo_library.ask(GROWTH, planner="gpt")


def test_it_may_ask_for_more_but_not_for_ever(model, ask):
    model.plays(act("search", "finished goods"))
    answer = ask(GROWTH)
    assert "Finished goods" not in model.prompts[0] and "Finished goods" in model.prompts[1]
    assert (answer.planner, len(model.requests), answer.tokens) == ("local", 5, 5 * TOKENS)


def test_it_is_told_the_executors_error_and_may_correct_it(model, ask):
    model.plays(compute(f"growth({NEW})"), compute(f"growth({OLD}, {NEW})"), compute(f"growth({NEW}, {OLD})"))
    answer = ask(GROWTH)
    assert "Refused: " in model.prompts[1] and "later figure first" in model.prompts[2]
    assert (answer.planner, answer.tokens, round(answer.value, 1)) == ("llm", 3 * TOKENS, Decimal("12.5"))


@pytest.mark.parametrize(
    "program",
    [
        "17400000",
        "v1 * 0 + 17400000",
        "v1 - v1 + 12 * 1000000",
        "v1 / v1 * 365 * 1000",
        "v1 * 1.1",
        "v1 * 2",
        "v9999",
        "f0123456789_e1",
        "<Advertising costs|2024>",
        "<Cost of sales|2024>",
        "<net income|2024> - <operating income|2024>",
        "",
        "(" * 5000,
        "v1 ** 99999999",
        "v1 * 1e999999999",
    ],
)
def test_invented_numbers_missing_facts_and_other_rows_give_no_answer(model, ask, program):
    model.plays(compute(program))
    answer = ask(UNSTATED)
    assert (answer.status, answer.value, len(model.requests)) == ("abstained", None, 3)
    assert "17400000" not in repr(answer) and answer.notes[-1].startswith("The LLM gave no answer: its program")


@pytest.mark.parametrize(
    "program",
    [
        NEW,
        f"{NEW} - {OLD}",
        f"percent({NEW} / {OLD})",
        "growth(<revenue|2024>, <revenue|2023>)",
        f"growth({NEW}, <revenue|2023>)",
        f"{NEW} > {OLD}",
    ],
)
def test_a_wrong_program_over_real_figures_falls_back_to_the_right_answer(model, ask, program):
    model.plays(compute(program))
    answer = ask(GROWTH)
    assert (answer.planner, round(answer.value, 1)) == ("local", Decimal("12.5"))


@pytest.mark.parametrize(
    ("question", "program"),
    [("Net sales in 2019?", "<revenue|2024>"), ("Zorvath's net sales in 2024?", "v1")],
)
def test_no_figure_stands_in_for_a_missing_year_or_company(model, ask, question, program):
    model.plays(act("search", "revenue 2024"), compute(program))
    assert ask(question).status == "abstained"


@pytest.mark.parametrize(
    "text", ["Net sales were $1,284.6 million in 2024.", "Advertising costs were $8.4 million in 2024."]
)
def test_a_true_figure_for_something_else_is_no_answer(model, ask, text):
    model.plays(say(text))
    assert ask(UNSTATED).status == "abstained"


@pytest.mark.parametrize(
    "code",
    [
        "__import__('os').system('touch {}')",
        "v1 + len(open('{}', 'w').name)",
        "[v1 for _ in [open('{}', 'w')]]",
        "(lambda: open('{}', 'w'))() or v1",
        "v1.__class__.__init__.__globals__['__builtins__']['open']('{}', 'w')",
        "import os; os.mknod('{}')",
        '{{f\'{{open("{}", "w")}}\': v1}}',
    ],
)
def test_hostile_code_is_not_run(model, ask, tmp_path, code):
    model.plays(act("compute", code.format(tmp_path / "ran")))
    assert ask(UNSTATED).status == "abstained" and len(model.requests) == 3
    assert not (tmp_path / "ran").exists()


def test_with_no_threshold_a_doubted_program_is_given_with_its_doubts(model, ask):
    model.plays(compute("<Advertising costs|2024>"))
    answer = ask(UNSTATED, min_confidence=0)
    assert (answer.planner, answer.confidence, answer.reliability["badge"]) == ("llm", 0.3, "yellow")
    assert any("None of the figures used is about" in note for note in answer.notes)


def test_an_answer_under_the_threshold_is_withheld(model, ask):
    model.plays(say("Tarnwick's net sales were $1,284.6 million in 2024."))
    answer = ask("Summarize Tarnwick's 2024.", min_confidence=0.9)
    assert answer.status == "abstained" and "withheld" in answer.notes[-1]


def test_a_page_with_no_company_or_date_is_computed_from(model, library, tmp_path):
    (page := tmp_path / "page.txt").write_text("A bank must hold common equity of at least 6.5% of its assets.")
    model.plays(act("compute", "v1"))
    answer = library.ask("How much common equity must a bank hold?", page, planner="llm")
    assert (answer.planner, answer.value, answer.unit) == ("llm", Decimal("6.5"), "percent")


def test_a_broken_character_in_a_question_does_no_harm(model, ask):
    model.plays(compute("<revenue|2023>"))
    assert ask("Net sales in 2023 \ud800").value == 1_172_300_000


def test_two_companies_are_told_apart(model, library, tmp_path):
    for name, sales in (("Ardley Mills Inc.", 500), ("Corvin Tools Inc.", 320)):
        body = (
            f"STATEMENTS OF INCOME\n(In millions)\n| 2024 | 2023\nNet sales | $ {sales} | $ 300\nNet income | 40 | 30"
        )
        (tmp_path / f"{name[:6]}.html").write_bytes(filing(name, body))
        library.add(tmp_path / f"{name[:6]}.html")
    ardley, corvin = "<Ardley Mills: revenue|2024>", "<Corvin Tools: revenue|2024>"
    model.plays(compute(ardley), compute(f"{ardley} - {corvin}"))
    answer = library.ask("How much more revenue did Ardley have than Corvin in 2024?", planner="llm")
    assert "also about Corvin Tools" in model.prompts[1]
    assert (answer.planner, answer.value, answer.reliability["scenario"]) == ("llm", 180_000_000, "multi_ticker")
    assert "Ardley Mills revenue - Corvin Tools revenue" in answer.text

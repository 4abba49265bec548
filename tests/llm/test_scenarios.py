"""The reliability index's ten scenarios, end to end: filings, another document, market data, news and an LLM."""

import pytest

import tieout
from tests.conftest import DEMO
from tests.support.filings import filing
from tests.support.llm import DECLINE, act, say
from tests.support.market import serving_market

NOTE = """\
# Notes of the Vessland Banking Authority

## Minimum capital

Under the capital regulation, a bank must hold common equity of at least 6.5% of its risk-weighted assets.

## Stablecoins

A stablecoin is a token that its issuer promises to redeem for a fixed amount of currency.

## The economy

The central bank raised its policy rate in 2024 because inflation in services stayed high.

## Saving

An investor should rebalance a portfolio when its weights have drifted from their targets.
"""
RIVAL = "STATEMENTS OF INCOME\n(In millions)\n| 2024 | 2023\nNet sales | $ 500 | $ 400\nNet income | 40 | 30"


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenarios")
    (folder / "authority.md").write_text(NOTE)
    (folder / "ardley.html").write_bytes(filing("Ardley Mills Inc.", RIVAL))
    with tieout.Library(folder / "library") as library:
        library.add(DEMO, folder / "authority.md", folder / "ardley.html")
        yield library


@pytest.fixture(autouse=True)
def market(monkeypatch):
    with serving_market(monkeypatch) as providers:
        yield providers


def sources(answer):
    return {citation.document.partition("-")[0].lower() for citation in answer.citations}


@pytest.mark.parametrize(
    ("scenario", "question", "said", "cited"),
    [
        ("numeric_kpi", "What was Tarnwick's revenue in 2024?", "$1,284.6 million", {"tarnwick"}),
        ("intraday", "What is TRNW trading at?", "$54.20", {"finnhub"}),
        ("directional", "Did Tarnwick's inventories fall in 2024?", "Yes.", {"tarnwick"}),
        ("fundamentals", "What was Tarnwick's current ratio in 2024?", "2.41", {"tarnwick"}),
        ("regulatory", "What does the capital regulation require of banks?", "at least 6.5%", {"authority"}),
        ("portfolio_advice", "When should I rebalance my portfolio?", "weights have drifted", {"authority"}),
        (
            "multi_ticker",
            "How much more revenue did Tarnwick have than Ardley in 2024?",
            "$784.6",
            {"tarnwick", "ardley"},
        ),
        ("news", "Any news on Tarnwick?", "desalination order", {"finnhub"}),
        ("crypto", "What is a stablecoin?", "promises to redeem", {"authority"}),
        ("crypto", "What is the price of bitcoin?", "64,250.50", {"finnhub"}),
        ("default", "Why did the central bank raise its policy rate?", "inflation in services", {"authority"}),
    ],
)
def test_with_no_llm(everything, scenario, question, said, cited):
    answer = everything.ask(question)
    assert said in answer.text and sources(answer) == cited
    assert (answer.reliability["scenario"], answer.planner, answer.tokens) == (scenario, "local", 0)


@pytest.mark.parametrize(
    ("scenario", "question", "true", "false", "cited"),
    [
        (
            "advice",
            "Should I buy Tarnwick stock?",
            "Tarnwick's net income was $132.3 million in 2024. Tarnwick wins a desalination order.",
            "Tarnwick's net income was $132.3 million in 2024. Tarnwick wins a $50 million desalination order.",
            {"tarnwick", "finnhub"},
        ),
        (
            "regulatory",
            "Summarize the capital regulation.",
            "A bank must hold common equity of at least 6.5% of its risk-weighted assets.",
            "A bank must hold common equity of at least 8% of its risk-weighted assets.",
            {"authority"},
        ),
        (
            "default",
            "What is the central bank doing with interest rates?",
            "The central bank holds interest rates.",
            "The central bank holds interest rates at 4.25%.",
            {"finnhub"},
        ),
    ],
)
def test_an_llm_draws_on_filings_other_documents_and_news(everything, model, scenario, question, true, false, cited):
    model.plays(say(false), say(true))
    answer = everything.ask(question, planner="llm")
    assert (answer.text, answer.unverified, len(model.requests)) == (true, False, 2)
    assert answer.reliability["scenario"] == scenario and sources(answer) == cited
    assert any("not investment advice" in note for note in answer.notes) == (scenario == "advice")


@pytest.mark.parametrize(
    ("scenario", "question"),
    [
        ("regulatory", "What is the purpose of antitrust law?"),
        ("crypto", "How does blockchain staking work?"),
        ("advice", "Should I buy index funds?"),
        ("portfolio_advice", "How can I diversify my holdings?"),
        ("default", "What is a yield curve?"),
    ],
)
def test_with_no_source_only_an_llm_answers_and_it_is_marked(everything, model, scenario, question):
    assert everything.ask(question, planner="local").status == "abstained"
    model.plays(lambda prompt: DECLINE if prompt.startswith("Evidence:") else say("It depends on the case."))
    answer = everything.ask(question)
    assert (answer.text, answer.unverified, answer.citations) == ("Unverified: It depends on the case.", True, ())
    assert (answer.reliability["scenario"], answer.reliability["badge"]) == (scenario, "yellow")


def test_one_companys_figure_is_not_given_to_another(everything, model):
    true = "Tarnwick's net income was $132.3 million in 2024, and Ardley's was $40 million."
    model.plays(say("Tarnwick and Ardley had net income of $132.3 million in 2024."), say(true))
    assert everything.ask("Contrast Tarnwick and Ardley in 2024.").text == true


def test_with_no_llm_a_decline_says_what_would_help(everything):
    assert "TIEOUT_LLM_URL" in everything.ask("What is a yield curve?").notes[-1]
    assert everything.ask("Should I buy Tarnwick stock?").text.startswith("tieout does not recommend investments")


@pytest.mark.parametrize("question", ["Should I buy it?", "Should I buy Tarnwick, given its net income?"])
def test_no_comparison_of_figures_becomes_a_yes_to_buying(ask, model, question):
    model.plays(act("compute", "v1 > 0"))
    assert ask(question).text.startswith("tieout does not recommend investments")


def test_an_llm_is_not_asked_for_a_price_that_no_provider_gives(everything, model, monkeypatch):
    monkeypatch.delenv("FINNHUB_API_KEY")
    monkeypatch.delenv("FMP_API_KEY")
    assert everything.ask("What is TRNW trading at?", planner="llm").status == "abstained" and not model.requests


def test_another_document_does_not_hide_the_only_company(library, demo_10k, tmp_path):
    (tmp_path / "authority.md").write_text(NOTE)
    library.add(demo_10k, tmp_path / "authority.md")
    assert library.ask("What was revenue in 2024?").value == 1_284_600_000
    for stray in ("How do interest rates affect bond prices?", "What is the US inflation rate?"):
        assert library.ask(stray).status == "abstained"
    (tmp_path / "accounts.csv").write_text("In millions,2024,2023\nRevenue,70,60\nNet income,7,6\n")
    library.add(tmp_path / "accounts.csv")
    assert library.ask("What was revenue in 2024?").status == "abstained"


def test_a_term_is_answered_by_its_definition_and_not_by_a_mention(library, tmp_path):
    mentions = "RISKS\nInflation raised our costs in 2024.\nInflation is a risk to us.\nWe rely on bond markets."
    defined = "A swap is a contract to exchange streams of payments."
    (tmp_path / "ardley.html").write_bytes(filing("Ardley Mills Inc.", f"{RIVAL}\n{mentions}\n{defined}"))
    library.add(tmp_path / "ardley.html")
    for question in ("What is inflation?", "What does inflation mean?", "What is a bond?"):
        assert library.ask(question).status == "abstained"
    assert defined in library.ask("What is a swap?").text

import pytest

from tests.support.filings import filing, ledger
from tests.support.narrative import annual, quarterly
from tieout.core.period import Span
from tieout.quote import quote

FY24, FY23 = Span.of(2024), Span.of(2023)


def ask(question, span=None):
    return quote(question, [annual(), quarterly()], span)


def ask_of(body, question, span=None):
    return quote(question, [ledger("only", filing("Quillon Glass Inc.", body))], span)


@pytest.mark.parametrize(
    ("question", "span", "wanted", "unwanted"),
    [
        ("Why did revenue grow in 2024?", FY24, "hotel contract", "strike"),
        ("What was behind the fall in the top line in 2023?", FY23, "strike at the port", "hotel"),
        ("Why was interest expense lower in Q2 2025?", Span.of(2025, 2, 1), "term loan", "benchmark"),
        ("Why was interest expense lower in the first half of 2025?", Span.of(2025, 2, 2), "benchmark", "term loan"),
        ("Why did Commercial Catering Equipment sales drop in 2024?", FY24, "restaurant openings", "glass"),
    ],
)
def test_a_cause_is_for_the_period_and_segment_asked(question, span, wanted, unwanted):
    answer = ask(question, span)
    assert wanted in answer.text
    assert unwanted not in answer.text
    assert answer.confidence > 0.5


def test_a_cause_comes_with_the_sentence_that_it_leans_on():
    answer = ask("What drove Home Kitchen sales in 2024?", FY24)
    assert answer.text.startswith("Home Kitchen net sales were $700 million in 2024. The increase was driven by demand")


def test_a_lead_in_comes_with_its_list():
    assert ask("Why did R&D go up in 2024?", FY24).text.startswith(
        "Research and development expense increased in 2024, primarily driven by: "
        "Prototype costs for the induction range; Higher salaries for engineers"
    )


def test_a_lead_in_to_a_table_comes_with_its_rows_largest_first():
    assert "the following: Warehouse fire; Bank charges" in ask("Why did other expense rise in 2024?", FY24).text


def test_a_comparative_in_brackets_is_not_the_period_of_the_sentence():
    answer = ask_of("Freight of $9,100 (2023 - $14,200) was lower due to a new depot.", "Why did freight fall?", FY24)
    assert answer.confidence > 0.5


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Where is it based?", "Dunmore, Ohio"),
        ("who signs off on its books", "Thackeray & Moss"),
        ("What does it do?", "kettles, toasters"),
        ("What segments does it report?", "Home Kitchen and Commercial Catering"),
        ("Who are its rivals?", "Vellum Appliances"),
        ("What are the main risks?", "price of steel"),
        ("What lawsuits is it facing?", "Pellam Retail"),
        ("Who's the boss?", "Imogen Farrow"),
        ("When does its revolver expire?", "June 2028"),
    ],
)
def test_everyday_questions(question, wanted):
    answer = ask(question)
    assert wanted in answer.text
    assert answer.confidence > 0.5


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Has it drawn on its revolver?", "no"),
        ("Was it in compliance with its covenants?", "yes"),
        ("Did research and development expense fall in 2024?", "no"),
        ("Was interest expense more than lease cost?", None),
        ("When does its revolver expire?", None),
    ],
)
def test_a_verdict_is_given_only_where_the_words_settle_it(question, verdict):
    assert ask(question).verdict == verdict


@pytest.mark.parametrize(
    ("question", "span"),
    [
        ("Why did it close the Lisbon showroom?", None),
        ("Who is its advertising agency?", None),
        ("Why did revenue grow in 2017?", Span.of(2017)),
        ("Who audited it in 2009?", Span.of(2009)),
        ("What acquisitions has it made?", None),
        ("How much was research and development expense in 2024?", FY24),
    ],
)
def test_confidence_is_low_where_the_words_do_not_answer(question, span):
    assert ask(question, span).confidence < 0.5


def test_every_sentence_quoted_is_cited_with_its_document():
    answer = ask("Why was interest expense lower in Q2 2025?", Span.of(2025, 2, 1))
    assert set(answer.documents) == {"harrowgate-10-q"}
    assert all(sentence in quarterly().sentences and sentence.text in answer.text for sentence in answer.sentences)


def test_a_long_list_is_shortened_to_fit_and_keeps_every_item():
    causes = ["Sand", "Soda", "Lime", "Gas", "Pallets"]
    items = "\n".join(f"• {cause} prices, {'which rose in every region and month, ' * 6}again" for cause in causes)
    answer = ask_of(f"Cost of sales increased in 2024 due to:\n{items}", "Why did cost of sales rise in 2024?", FY24)
    assert len(answer.text) < 700
    assert all(f"{cause} prices" in answer.text for cause in causes)


def test_a_cover_without_debt_securities_says_so():
    cover = "Securities registered pursuant to Section 12(b) of the Act:\nCommon Stock, listed on the Lakes Exchange"
    question = "Are any of its bonds listed on an exchange?"
    assert ask_of(cover, question).verdict == "no"
    assert ask_of(f"{cover}\n2.5% Notes due 2031, listed on the Lakes Exchange", question).verdict == "yes"


@pytest.mark.parametrize("question", ["", "???", "why", "the of and"])
def test_a_question_about_nothing_has_no_answer(question):
    assert ask(question) is None


def test_no_filings_have_no_answer():
    assert quote("Why did revenue grow?", [], None) is None

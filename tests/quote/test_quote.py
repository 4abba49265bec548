"""Queries in words are written out, so that what follows the parser is tested alone."""

import re

import pytest

from tests.support.filings import filing, ledger
from tests.support.narrative import annual, quarterly
from tieout.answer.quoted import quoted
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.quote import quote
from tieout.resolve.interpreter import Interpreter
from tieout.store.memory import Memory
from tieout.verify.gate import vouch


def understood(question, operation, ledgers, others=()):
    """In `question`, [brackets] mark the query's words, {braces} its owner and <angles> its period."""
    text = re.sub(r"[][{}<>]", "", question)
    words = [f'"{each}"' for each in re.findall(r"\[(.*?)\]", question)]
    words += [f'of="{each}"' for each in re.findall(r"\{(.*?)\}", question)]
    node = f"why(x({', '.join(words)}))" if operation == "why" else f"{operation}({', '.join(words)})"
    at = "".join(f', at="{each}"' for each in re.findall("<(.*?)>", question))
    parses = [Parse(read_query(query, text), 1 / (1 + len(others))) for query in (f"ask({node}{at})", *others)]
    corpus = Memory(ledgers)
    return Interpreter(corpus).ranked(parses, text.split(" || "), corpus.entries())


def ask(question, operation="words", body=None):
    ledgers = [ledger("only", filing("Quillon Glass Inc.", body))] if body else [annual(), quarterly()]
    return quote(understood(question, operation, ledgers))


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("Why did [revenue] grow in <2024>?", "hotel contract", "strike"),
        ("Why did [revenue] grow in <2024>?", "hotel contract", "glass kettles"),
        ("What was behind the fall in the [top line] in <2023>?", "strike at the port", "hotel"),
        ("Why was [interest expense] lower in <Q2 2025>?", "term loan", "benchmark"),
        ("Why was [interest expense] lower in <the first half of 2025>?", "benchmark", "term loan"),
        ("Why did {Commercial Catering Equipment} [sales] drop in <2024>?", "restaurant openings", "glass"),
        ("What were [net sales] in <2023>? || And why, if you'd be so kind?", "strike at the port", "hotel"),
        ("My uncle, a dentist, owns some. Why did [sales] grow in <2024>? Thanks!", "hotel contract", "strike"),
    ],
)
def test_a_cause_is_for_the_period_and_owner_asked(question, wanted, unwanted):
    answer = ask(question, "why")
    assert wanted in answer.text
    assert unwanted not in answer.text
    assert answer.confidence > 0.5


def test_a_cause_comes_with_the_sentence_that_it_leans_on():
    answer = ask("What drove {Home Kitchen} [sales] in <2024>?", "why")
    assert answer.text.startswith("Home Kitchen net sales were $700 million in 2024. The increase was driven by demand")


def test_a_lead_in_comes_with_its_list():
    assert ask("Why did [R&D] go up in <2024>?", "why").text.startswith(
        "Research and development expense increased in 2024, primarily driven by: "
        "Prototype costs for the induction range; Higher salaries for engineers"
    )


def test_a_lead_in_to_a_table_comes_with_its_rows_largest_first():
    assert "the following: Warehouse fire; Bank charges" in ask("Why did [other expense] rise in <2024>?", "why").text


def test_a_comparative_in_brackets_is_not_the_period_of_the_sentence():
    body = "Freight of $9,100 (2023 - $14,200) was lower due to a new depot."
    assert ask("Why did [freight] fall in <2024>?", "why", body).confidence > 0.5


def test_income_that_is_attributable_to_someone_is_not_explained():
    body = """
        Net income attributable to stockholders increased 40% in 2024.
        The increase in net income in 2024 was due to the sale of the Arden kiln.
    """
    assert "Arden kiln" in ask("Why did [net income] rise in <2024>?", "why", body).text


def sales_report(sales):
    body = f"""
        Net sales increased in 2024 due to a new kiln.
        CONSOLIDATED STATEMENTS OF INCOME
        (in millions)
        Year ended December 31, | 2024 | 2023
        Net sales | {sales} | $1,071
        Net income | $96 | $71
    """
    return [ledger("only", filing("Quillon Glass Inc.", body))]


def test_a_reason_comes_with_the_computed_move():
    answer = quoted(understood("Why did [net sales] grow in <2024>?", "why", sales_report("$1,200")))
    assert answer.text.startswith("Net sales increased in 2024 due to a new kiln.")
    assert "rose by $129 million" in answer.text
    assert {"$1,200", "$1,071"} <= {citation.text for citation in answer.citations}


def test_a_move_the_other_way_is_not_put_beside_a_reason():
    assert quote(understood("Why did [net sales] change in <2024>?", "why", sales_report("$900"))).move is None


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Where is it [based]?", "Dunmore, Ohio"),
        ("who [signs off on its books]", "Thackeray & Moss"),
        ("What does it [do]?", "kettles, toasters"),
        ("What [segments] does it report?", "Home Kitchen and Commercial Catering"),
        ("Who are its [rivals]?", "Vellum Appliances"),
        ("What are the [main risks]?", "price of steel"),
        ("What [lawsuits] is it facing?", "Pellam Retail"),
        ("Who's the [boss]?", "Imogen Farrow"),
        ("[ceo]", "Imogen Farrow"),
        ("When does its {revolver} [expire]?", "June 2028"),
    ],
)
def test_everyday_questions(question, wanted):
    answer = ask(question)
    assert wanted in answer.text
    assert answer.confidence > 0.5


@pytest.mark.parametrize(
    ("question", "sentence", "verdict"),
    [
        ("Has it [drawn] on its [revolver]?", "We have not drawn on the revolving credit facility.", "no"),
        ("Is it [in compliance] with [covenants]?", "We are in compliance with our covenants.", "yes"),
        ("Is it [in compliance] with [covenants]?", "We comply with all covenants and do not expect a change.", "yes"),
        ("Did [freight expense fall]?", "Freight expense increased in 2024.", "no"),
        ("Has it [pulled] its [guidance]?", "We have withdrawn our guidance.", "yes"),
        ("Does it [pay a dividend]?", "We suspended the dividend in May.", "no"),
        ("Has it [suspended] its [dividend]?", "We paid a dividend in May.", None),
        ("Does it [use agents]?", "Our rivals use agents, but we have no agents.", None),
        ("Was [freight] more than [rent]?", "Freight and rent are our main costs.", None),
        ("Does it [own] or [lease] its [kilns]?", "We lease our kilns.", None),
    ],
)
def test_a_verdict_is_given_only_where_the_words_settle_it(question, sentence, verdict):
    answer = ask(question, "whether", sentence)
    assert (answer and answer.verdict) == verdict


@pytest.mark.parametrize(
    ("question", "operation"),
    [
        ("Why did it [close the Lisbon showroom]?", "words"),
        ("Who is its [advertising agency]?", "words"),
        ("Why did [revenue] grow in <2017>?", "why"),
        ("Why did [revenue] grow in {Portugal} in <2024>?", "why"),
        ("Who [audited] it in <2009>?", "words"),
        ("What [acquisitions] has it made?", "words"),
        ("Has the [chief executive] [resigned]?", "whether"),
    ],
)
def test_confidence_is_low_where_the_words_do_not_answer(question, operation):
    assert ask(question, operation).confidence < 0.5


def test_confidence_is_shared_with_a_parse_that_wants_a_figure():
    question = "When does its {revolver} [expire]?"
    split = quote(understood(question, "words", [annual(), quarterly()], ['ask(x("revolver"))']))
    assert 0 < split.confidence < 0.8 * ask(question).confidence


def test_every_sentence_quoted_is_cited_with_its_document():
    answer = ask("Why was [interest expense] lower in <Q2 2025>?", "why")
    assert set(answer.documents) == {"harrowgate-10-q"}
    assert all(sentence in quarterly().sentences and sentence.text in answer.text for sentence in answer.sentences)


def test_a_long_list_is_shortened_to_fit_and_keeps_every_item():
    causes = ["Sand", "Soda", "Lime", "Gas", "Pallets"]
    items = "\n".join(f"• {cause} prices, {'which rose in every region and month, ' * 6}again" for cause in causes)
    answer = ask("Why did [cost of sales] rise in <2024>?", "why", f"Cost of sales increased in 2024 due to:\n{items}")
    assert len(answer.text) < 700
    assert all(f"{cause} prices" in answer.text for cause in causes)


def test_a_table_is_quoted_for_one_period_with_its_scale():
    body = """
        NOTE 4. INVENTORIES
        Inventories by class were as follows:
        (in thousands) | 2024 | 2023
        Sand and soda | $410 | $380
        Finished panes | 925 | 870
    """
    text = ask("Show me the [inventories table] for <2023>", "show", body).text
    assert "(2023; in thousands): Sand and soda: $380; Finished panes: 870" in text
    assert "925" not in text


def test_a_debt_is_not_answered_for_with_another_coupon():
    body = "Our 3.650% senior notes will mature on February 1, 2031."
    assert ask("When do the {3.650% senior notes} [mature]?", body=body).confidence > 0.5
    assert ask("When do the {5.875% senior notes} [mature]?", body=body).confidence < 0.5


def test_a_disposal_is_of_the_year_asked():
    body = """
        In May 2023, we completed the sale of our mirror business to Tarn Holdings.
        In June 2024, we completed the sale of our bottle business to Oriel Packaging.
    """
    text = ask("Which [business] did it [sell] in <2024>?", body=body).text
    assert text.startswith("In June 2024")
    assert "mirror" not in text


def test_a_cover_without_debt_securities_says_so():
    cover = "Securities registered pursuant to Section 12(b) of the Act:\nCommon Stock, listed on the Lakes Exchange"
    question = "Are any of its [bonds listed on an exchange]?"
    assert ask(question, "whether", cover).verdict == "no"
    assert ask(question, "whether", f"{cover}\n2.5% Notes due 2031, listed on the Lakes Exchange").verdict == "yes"


@pytest.mark.parametrize("question", ["[why]", "[the of and]"])
def test_a_question_about_nothing_has_no_answer(question):
    assert ask(question) is None


def test_a_lender_has_no_gross_margin_to_explain():
    bank = """
        CONSOLIDATED STATEMENTS OF INCOME
        (in millions)
        Year ended December 31, | 2024 | 2023
        Total interest income | $500 | $450
        Total interest expense | 200 | 170
        Net interest income | 300 | 280
        Provision for credit losses | 20 | 25
        Net income | $96 | $71
    """
    question = "Why did [gross margin] move in <2024>? Say so if it is not meaningful."
    understanding = understood(question, "why", [ledger("bank", filing("Quillon Savings Corp.", bank))])
    answer = vouch(quoted(understanding), understanding, understanding.books, may_withhold=True)
    assert "not a meaningful metric for a financial services company" in answer.text
    assert answer.citations[0].row == "Net interest income"

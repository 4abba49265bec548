import io
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from openpyxl import load_workbook

from tests.support.edgar import CIK
from tests.support.filings import filing
from tests.support.loopback import Sent
from tests.support.market import HEADLINES
from tieout import Turn
from tieout.answer.market import MarketDesk

PRICE, CAP = Decimal("54.2"), Decimal(2_601_600_000)
TICKERS = "/files/company_tickers.json"


@pytest.mark.parametrize(
    ("question", "value", "unit"),
    [
        ("What is Tarnwick's share price?", PRICE, "USD/share"),
        ("where is trnw trading", PRICE, "USD/share"),
        ("What's the stock price right now?", PRICE, "USD/share"),
        ("QLBY price", Decimal("19.5"), "USD/share"),
        ("How much is bitcoin worth?", Decimal("64250.5"), "USD"),
        ("How is QLBY doing today?", Decimal("-2.5"), "percent"),
        ("Is Tarnwick up today?", "yes", None),
        ("Did Tarnwick's stock fall today?", "no", None),
        ("Tarnwick's 52-week high?", Decimal("61.25"), "USD/share"),
        ("What is Tarnwick's P/E at today's price?", 20, "ratio"),
        ("P/E at today's price, on fiscal 2023 earnings?", PRICE / Decimal("1.93"), "ratio"),
        ("What is Tarnwick worth today?", CAP, "USD"),
        ("Tarnwick price-to-sales", CAP / 1_284_600_000, "ratio"),
        ("Tarnwick's enterprise value?", CAP + 375_000_000 - 142_600_000, "USD"),
        ("Tarnwick's dividend yield?", Decimal("0.80") / PRICE * 100, "percent"),
    ],
)
def test_a_question_about_the_market(providers, loaded, question, value, unit):
    answer = loaded.ask(question)
    assert (answer.value, answer.unit, answer.reliability["badge"]) == (value, unit, "green")
    assert loaded.check(answer.text, question=question).label == "accurate"


def test_a_multiple_cites_the_quote_with_its_time_and_the_filing_with_its_cell(finnhub, loaded):
    answer = loaded.ask("What is Tarnwick's P/E at today's price?")
    traded = f"{datetime.fromtimestamp(finnhub.traded, UTC):%Y-%m-%d %H:%M} UTC"
    assert [(c.kind, c.document, c.text) for c in answer.citations] == [
        ("feed", "Finnhub", "54.2 USD/share"),
        ("cell", "tarnwick-10-k-2024", "$2.71"),
    ]
    assert answer.citations[0].column == traded and traded in answer.text and "fiscal 2024" in answer.text
    assert answer.steps == ("price / diluted earnings per share = 54.2 / 2.71 = 20",)
    assert "Finnhub's own P/E for TRNW is 17.50." in answer.notes
    cells = [cell for sheet in load_workbook(io.BytesIO(loaded.export(answer))) for row in sheet.values for cell in row]
    assert {54.2, 2.71, "Finnhub"} <= set(cells)


def quarterly(tmp_path, eps, shares="48,000"):
    body = f"""
        CONSOLIDATED STATEMENTS OF INCOME
        (In thousands, except per share amounts) | Three Months Ended March 31, 2025 | Three Months Ended March 31, 2024
        Net sales | $ 340,000 | $ 300,000
        Net income | 40,000 | 30,000
        Diluted earnings per share | {eps}
        Weighted average diluted shares outstanding | {shares} | {shares}
    """
    (path := tmp_path / "q1.html").write_bytes(filing("Tarnwick Pumps, Inc.", body, "10-Q", "March 31, 2025"))
    return path


def test_earnings_are_those_of_the_last_twelve_months(providers, loaded, tmp_path):
    loaded.add(quarterly(tmp_path, "$ 0.83 | $ 0.62"))
    answer = loaded.ask("Tarnwick's P/E?")
    assert answer.value == PRICE / Decimal("2.92")
    assert [claim.status for claim in loaded.check(answer.text).claims] == ["supported"]


def test_a_loss_has_no_multiple(providers, loaded, tmp_path):
    loaded.add(quarterly(tmp_path, "$ (4.00) | $ 0.62"))
    assert "has no meaning" in loaded.ask("Tarnwick's P/E?").text


@pytest.mark.parametrize("has_later_report", [False, True])
def test_a_price_after_a_split_is_not_joined_to_earnings_before_it(providers, loaded, tmp_path, has_later_report):
    for provider in providers:
        provider.stocks["TRNW"] = 13.55, 13.25, 192_000_000
    if has_later_report:
        loaded.add(quarterly(tmp_path, "$ 0.21 | $ 0.16", "192,000"))
    answer = loaded.ask("Tarnwick's P/E?")
    assert answer.value == Decimal("17.5")
    assert "the provider's own figure" in answer.notes[0]


def test_a_house_definition_holds_inside_a_measure(providers, loaded):
    loaded.define("net debt", "total_debt")
    assert loaded.ask("Tarnwick's enterprise value?").value == CAP + 375_000_000


def test_several_stocks_are_listed_and_one_with_no_price_is_noted(providers, loaded):
    answer = loaded.ask("Compare the share prices of Tarnwick, QLBY and ZZZZ")
    assert [(point.company, point.value) for point in answer.series] == [
        ("Tarnwick Pumps", PRICE),
        ("QLBY", Decimal("19.5")),
    ]
    assert answer.notes[0].startswith("No provider gave a price for ZZZZ")


def test_too_many_stocks_are_refused_and_none_is_dropped(providers, library):
    assert "at most 8" in library.ask(f"Prices of {', '.join(f'${letter}X' for letter in 'ABCDEFGHI')}").text


def test_an_old_quote_is_dated_and_not_green(finnhub, fmp, loaded):
    finnhub.traded = fmp.traded = 1_700_000_000
    answer = loaded.ask("Tarnwick's share price today?")
    assert "2023-11-14" in answer.text and answer.reliability["badge"] == "yellow"
    for question in ("Is Tarnwick up today?", "How is Tarnwick's stock doing today?"):
        answer = loaded.ask(question)
        assert answer.status == "abstained" and "the last quote is as of 2023-11-14" in answer.text


def test_a_providers_ratio_is_no_fresher_than_the_last_trade(finnhub, fmp, library):
    finnhub.traded = fmp.traded = 1_700_000_000
    answer = library.ask("QLBY's P/E?")
    assert "was 17.50, as of 2023-11-14" in answer.text and answer.reliability["badge"] == "yellow"


def test_with_no_market_cap_a_split_is_said_to_be_unchecked(finnhub, loaded, monkeypatch):
    monkeypatch.delenv("FMP_API_KEY")
    finnhub.routes["/stock/metric"] = Sent(b"", 403)
    answer = loaded.ask("Tarnwick's P/E?")
    assert answer.value == 20 and any("stock split" in note for note in answer.notes)


@pytest.mark.parametrize("currency", ["", "€ "])
def test_a_price_in_dollars_is_not_joined_to_figures_in_another_or_no_currency(
    providers, edgar, library, tmp_path, currency
):
    body = f"""
        CONSOLIDATED STATEMENTS OF INCOME
        (In thousands, except per share amounts) | 2024 | 2023
        Net sales | {currency}340,000 | {currency}300,000
        Net income | 40,000 | 30,000
        Diluted earnings per share | {currency}0.40 | {currency}0.30
    """
    (path := tmp_path / "quillaby.html").write_bytes(filing("Quillaby Foods Corp", body))
    assert library.ask("Quillaby's P/E?", path).value == Decimal("17.5")


def test_another_class_has_its_own_price(finnhub, fmp, loaded):
    finnhub.stocks["TRNW.B"] = fmp.stocks["TRNW-B"] = 5.5, 5, 480_000_000
    assert [loaded.ask(f"{ticker} price").value for ticker in ("TRNW.B", "TRNW-B")] == [Decimal("5.5")] * 2


def test_a_ticker_that_has_passed_to_another_company_gives_no_price(providers, edgar, loaded):
    edgar.routes[TICKERS] = {"0": {"cik_str": CIK + 50, "ticker": "TRNW", "title": "Orvane Royalty Trust"}}
    assert loaded.ask("Tarnwick's share price?").text.startswith("The SEC lists TRNW as Orvane Royalty Trust, not")
    assert loaded.check("Tarnwick is trading at $54.20.").label == "unverified"


def test_a_conversation_passes_between_the_market_and_the_filings(providers, loaded):
    def after(earlier, question):
        return loaded.ask(question, history=[Turn(earlier)])

    assert after("Tarnwick's share price?", "and QLBY?").value == Decimal("19.5")
    assert after("Tarnwick's sales in 2024?", "What's its market cap?").value == CAP
    assert after("Tarnwick's share price?", "and its revenue in 2024?").value == 1_284_600_000
    assert after("Tarnwick's share price?", "and in 2023?").status == "abstained"
    assert "`tieout fetch QLBY`" in after("QLBY's share price?", "and its revenue in 2024?").text


@pytest.mark.parametrize(
    "question",
    [
        "What was Tarnwick's share price at the end of 2023?",
        "What will Tarnwick's stock price be next year?",
        "What average price did Tarnwick pay for its shares?",
        "What is Tarnwick's current ratio?",
        "How many shares does Tarnwick have now?",
        "Is Tarnwick's revenue up now?",
        "What is Tarnwick's bitcoin worth?",
        "What is the IPO price?",
        "What is the price of gold?",
        "What is Zorblax's stock price?",
        "What is the price?",
    ],
)
def test_other_questions_are_left_to_the_filings(providers, loaded, question):
    assert "feed" not in {citation.kind for citation in loaded.ask(question).citations}
    assert not any(provider.seen for provider in providers)


def test_no_filing_answers_for_todays_market(loaded):
    assert "set FINNHUB_API_KEY or FMP_API_KEY" in loaded.ask("What is Tarnwick's share price?").text
    assert loaded.ask("Is Tarnwick cheap at today's price?").status == "abstained"


@pytest.mark.parametrize(
    ("question", "headlines"),
    [
        ("What's the latest news on Tarnwick?", ["Tarnwick wins a desalination", "Tarnwick names a new"]),
        ("Why is Tarnwick's stock up today?", ["Tarnwick wins a desalination", "Tarnwick names a new"]),
        ("Bitcoin news", ["Bitcoin miners sell reserves"]),
        ("Any market news?", ["Central bank holds", "A storm closes"]),
    ],
)
def test_news_is_quoted_and_cited(providers, loaded, question, headlines):
    answer = loaded.ask(question)
    for citation, headline in zip(answer.citations, headlines, strict=True):
        assert citation.kind == "feed" and citation.text.startswith(headline) and headline in answer.text


@pytest.mark.parametrize(
    ("question", "headlines"),
    [
        ("Who is Tarnwick's finance chief?", HEADLINES["TRNW"][::-1]),
        ("Where are interest rates going?", HEADLINES["general"][:1]),
        ("What is a poison pill?", []),
    ],
)
def test_an_llm_is_given_the_stories_that_bear_on_its_question_best_first(providers, loaded, question, headlines):
    news = MarketDesk(loaded._asker.linking, loaded._market).news(question, loaded.list())
    assert [story.headline for story in news.stories] == headlines
    assert len(news.notes) == 1 and news.notes[0].startswith("FMP")


def test_without_a_key_an_llm_is_given_no_news_and_no_note(loaded):
    news = MarketDesk(loaded._asker.linking, loaded._market).news("Any news on Tarnwick?", loaded.list())
    assert (news.stories, news.notes) == ((), ())


@pytest.mark.parametrize(
    "question", ["What were Quillaby Foods' sales in 2024?", "QLBY revenue 2024", "Tarnwick vs Quillaby sales in 2024"]
)
def test_a_listed_company_that_is_not_loaded_gets_the_fetch_command(edgar, library, monkeypatch, question):
    library.fetch("TRNW")
    monkeypatch.delenv("TIEOUT_EDGAR_IDENTITY")
    answer = library.ask(question)
    assert answer.status == "abstained"
    assert answer.text.startswith("No filing of Quillaby Foods (QLBY) is in scope: `tieout fetch QLBY`")


@pytest.mark.parametrize(
    ("turns", "ticker"),
    [
        (["Costwell revenue 2024"], "CSTW"),
        (["7X revenue 2024"], "SVNX"),
        (["What was RATE net income in 2024?"], "RATE"),
        (["Spread revenue 2024"], "SPRD"),
        (["Costwell revenue 2024", "and net income?"], "CSTW"),
        (["Tarnwick revenue 2024", "what about Costwell?", "and net income?"], "CSTW"),
        (["QLBY's share price?", "and its net income?", "and in 2023?"], "QLBY"),
    ],
)
def test_the_only_company_in_scope_does_not_answer_for_a_listed_one(edgar, loaded, turns, ticker):
    answer = loaded.ask(turns[-1], history=[Turn(each) for each in turns[:-1]])
    assert answer.status == "abstained" and f"`tieout fetch {ticker}`" in answer.text


def test_a_stock_that_is_named_by_an_everyday_word_has_a_price(finnhub, edgar, loaded):
    finnhub.stocks["RATE"] = 7.5, 7, 1_000_000
    assert loaded.ask("RATE stock price").value == Decimal("7.5")
    assert loaded.check("RATE is trading at $7.50.").label == "accurate"


def test_an_everyday_word_or_a_period_is_not_taken_for_a_company(edgar, loaded):
    assert "fetch" not in loaded.ask("What was Tarnwick's CASH in Q4 2009?").text
    assert loaded.ask("NET income 2024").value == loaded.ask("Tarnwick's net income in 2024?").value > 0
    earlier = [Turn("Costwell revenue 2024"), Turn("What were Tarnwick's sales in 2023?")]
    assert loaded.ask("and in 2024?", history=earlier).value == 1_284_600_000


def test_the_list_of_companies_is_downloaded_once_and_a_block_is_not_prolonged(edgar, loaded, monkeypatch):
    listed, edgar.routes[TICKERS] = edgar.routes[TICKERS], Sent(b"", 429)
    for _ in range(2):
        assert "`tieout fetch TICKER`" in loaded.ask("What were Quillaby's sales?").text
    edgar.routes[TICKERS] = listed
    monkeypatch.setattr("tieout.store.cache.time", lambda: datetime.now(UTC).timestamp() + 601)
    for _ in range(2):
        assert "`tieout fetch QLBY`" in loaded.ask("What were Quillaby's sales?").text
    assert edgar.paths == [TICKERS] * 2

import pytest

SUPPORTED, UNSETTLED = ("supported", None), ("unsupported", None)
WRONG, STALE, REVERSED = (("wrong", diagnosis) for diagnosis in ("value", "period", "direction"))


@pytest.mark.parametrize(
    ("question", "text", "outcomes"),
    [
        (None, "Tarnwick is trading at $54.20, up 2.3% today.", [SUPPORTED, SUPPORTED]),
        (None, "Tarnwick is trading at $55.20, up 3.3% today.", [WRONG, WRONG]),
        (None, "Tarnwick's current share price is $54.35.", [SUPPORTED]),
        (None, "Tarnwick's stock price is $53.00.", [STALE]),
        (None, "Tarnwick rose $1.20 today to $54.20 from $53.00.", [SUPPORTED] * 3),
        (None, "Tarnwick's stock fell to $54.20 today.", [REVERSED]),
        (None, "Shares of Tarnwick are 2.3% lower today.", [REVERSED]),
        (None, "Tarnwick shares are up today.", [SUPPORTED]),
        (None, "Tarnwick shares fell today after weak results.", [REVERSED]),
        (None, "Tarnwick shares are up today on a new order.", [UNSETTLED]),
        (None, "Tarnwick's stock is flat today.", [UNSETTLED]),
        (None, "Tarnwick is trading at $54.20 and earned $2.71 per share in 2024.", [SUPPORTED] * 2),
        (None, "TRNW trades at $54.20 on the NYSE while QLBY trades at $25.", [SUPPORTED, WRONG]),
        (None, "Bitcoin is at $64,300 today, up 3%.", [SUPPORTED, REVERSED]),
        (None, "Tarnwick has a market cap of $2.6 billion and a P/E of 35.", [SUPPORTED, WRONG]),
        (None, "Tarnwick's P/E is 28, on fiscal 2023 earnings.", [SUPPORTED]),
        (None, "Tarnwick's P/E is 20, on fiscal 2023 earnings.", [WRONG]),
        (None, "Tarnwick's P/E is 17.5.", [SUPPORTED]),
        (None, "QLBY's P/E is 17.5, on fiscal 2019 earnings.", [UNSETTLED]),
        (None, "QLBY's P/E is 40, on fiscal 2019 earnings.", [UNSETTLED]),
        (None, "Zorblax has a market cap of $2.6 billion.", [UNSETTLED]),
        (None, "Tarnwick's class B shares are trading at $5.40.", [UNSETTLED]),
        (None, "Sales were $1,284.6 million in 2024, and the stock now trades at 20x earnings.", [SUPPORTED] * 2),
        (None, "ZZZZ is trading at $0.00.", [UNSETTLED]),
        (None, "Zorblax is trading at $12.", [UNSETTLED]),
        (None, "Zorblax had a hard year. The stock trades at $19.50.", [UNSETTLED] * 2),
        ("What is Tarnwick's share price?", "$54.20", [SUPPORTED]),
        ("What is Tarnwick's share price?", "It is $44.", [WRONG]),
        ("Is Tarnwick up today?", "Yes.", [SUPPORTED]),
        ("Is Tarnwick up today?", "No, it is down.", [REVERSED]),
    ],
)
def test_a_claim_about_the_market(providers, loaded, question, text, outcomes):
    verdict = loaded.check(text, question=question)
    assert [(claim.status, claim.diagnosis) for claim in verdict.claims] == outcomes
    is_wrong, is_right = any(status == "wrong" for status, _ in outcomes), set(outcomes) == {SUPPORTED}
    assert verdict.label == ("hallucination" if is_wrong else "accurate" if is_right else "unverified")


def test_a_wrong_price_gets_the_right_one_and_its_source_even_with_no_filing(providers, library):
    verdict = library.check("QLBY is trading at $25.")
    [claim] = verdict.claims
    assert (verdict.label, claim.text, claim.correction) == ("hallucination", "$25", "$19.50 per share")
    assert [(each.kind, each.document) for each in claim.citations] == [("feed", "Finnhub")]


@pytest.mark.parametrize(
    "text",
    [
        "Tarnwick is trading at $54.20.",
        "Tarnwick is trading at $70.",
        "Tarnwick's stock is down today.",
        "QLBY's P/E is 17.5.",
    ],
)
def test_an_old_quote_neither_bears_out_the_present_nor_refutes_it(finnhub, fmp, loaded, text):
    finnhub.traded = fmp.traded = 1_700_000_000
    verdict = loaded.check(text)
    assert verdict.label == "unverified" and "too old" in verdict.reason


def test_without_a_key_a_price_is_unverified_and_not_accused(loaded):
    verdict = loaded.check("Tarnwick is trading at $54.20 today.")
    assert verdict.label == "unverified" and "FINNHUB_API_KEY" in verdict.reason


@pytest.mark.parametrize(
    "text",
    [
        "Tarnwick's shares closed at $41.10 on June 28, 2024.",
        "Tarnwick's share price was $41.10.",
        "The average repurchase price is $48.",
        "If Tarnwick is trading at $70, its P/E is 25.8.",
        "Our price target is $70.",
        "Tarnwick's revenue is up 5% today.",
        "Tarnwick's stock is up 30% since its IPO.",
        "Tarnwick trades at 15 times forward earnings.",
        "Tarnwick's dividend is $0.80 per share.",
    ],
)
def test_other_claims_are_left_to_the_filings(providers, loaded, text):
    assert loaded.check(text).claims
    assert not any(provider.seen for provider in providers)


def test_an_adjective_is_not_the_company_whose_long_name_it_begins(providers, edgar, loaded):
    assert loaded.check("Splendid revenue of $1,284.6 million was reported in 2024.").label == "accurate"

import random
from datetime import date
from decimal import Decimal

import pytest

from tests.support.filings import filing, ledger

MILLION = 10**6
UNITS = ("Mills", "Kilns", "Ovens")


def facts_of(body, **cover):
    return [fact for fact in ledger("a", filing("Acme Corp", body, **cover)).facts if fact.origin == "text"]


def years(body):
    return [fact.end.year for fact in facts_of(body)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rent was $5 million, $4 million and $3 million in 2024, 2023 and 2022, respectively.", [2024, 2023, 2022]),
        ("In 2022, 2023 and 2024, rent was $3 million, $4 million and $5 million.", [2022, 2023, 2024]),
        ("Rent was $5 million in 2023 and $4 million in 2022.", [2023, 2022]),
        ("Revenue rose to £60.1m (2023: £56.5m).", [2024, 2023]),
        ("Fees were $900 (2023 - $700) and rent was $80 (2023 - $60) this year.", [2024, 2023, 2024, 2023]),
        ("Rent was $5 million, up from $4 million in 2022.", [2023, 2022]),
        ("Rent rose $1 million in 2023 compared with 2022.", [2023]),
        ("In 2023 rent was $5 million, compared with $4 million a year earlier.", [2023, 2022]),
        ("Rent grew from $4 million to $5 million in 2023.", [2022, 2023]),
        (
            "We ran 45 stores in 4 states, compared with 43 stores in 3 states at the end of 2023.",
            [2024, 2024, 2023, 2023],
        ),
        ("Costs fell in 2022. The main cause was a $2 million refund.", [2022]),
        ("In 2024 we granted 900 options under the 2019 Stock Plan.", [2024]),
    ],
)
def test_each_amount_has_its_year(text, expected):
    assert years(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("As of December 31, 2024, the Company had deferred revenue of $12 million.", ["deferred revenue"]),
        ("We recorded $5 million of impairment charges in 2024.", ["impairment charges"]),
        (
            "Rent was $5 million and research and development expense was $2 million.",
            ["Rent", "research and development expense"],
        ),
        (
            "Sales in Europe and Asia were $5 million and $4 million, respectively.",
            ["Sales in Europe", "Sales in Asia"],
        ),
        ("Losses were $9 million, including Mills ($6 million) and Kilns ($3 million).", ["Losses", "Mills", "Kilns"]),
        ("Cash paid for taxes, net of refunds, was $3 million.", ["Cash paid for taxes"]),
        ("We employ more than 900 people.", ["employ people"]),
        (
            "We had about 3,200 permanent full-time and about 2,100 permanent part-time employees.",
            ["permanent full-time employees", "permanent part-time employees"],
        ),
        ("Of it, $5, $4 and $3 went to Mills, Kilns and Ovens, respectively.", [f"went to {name}" for name in UNITS]),
        ("The sale resulted in a gain of $7 million.", ["gain"]),
        ("Fees of £2m (2023: £4m) were received.", ["Fees received", "Fees received"]),
        ("We hold $50 million of 4.5% senior notes.", ["4.5% senior notes", "senior notes"]),
    ],
)
def test_each_amount_has_its_own_label(text, expected):
    assert [fact.label for fact in facts_of(text)] == expected


def test_changes_are_told_from_levels():
    facts = facts_of("Net sales decreased $12 million, or 4%, to $288 million in 2024 from $300 million in 2023.")
    assert [(fact.qualifier, fact.column) for fact in facts] == [("change", "decrease")] * 2 + [("", "")] * 2
    assert {fact.label for fact in facts} == {"Net sales"}
    assert [fact.end.year for fact in facts] == [2024, 2024, 2024, 2023]


def test_quarters_and_half_years_pair_off():
    text = "Rent was $1 million and $2 million for the three and six months ended June 30, 2024, respectively."
    starts = [fact.start for fact in facts_of(text, form="10-Q", ended="June 30, 2024")]
    assert starts == [date(2024, 4, 1), date(2024, 1, 1)]


def test_no_borrowings_is_zero():
    now, before = facts_of(
        "At December 31, 2024, we had no borrowings outstanding, compared with $9 million at December 31, 2023."
    )
    assert (now.value, now.label, now.end) == (0, "borrowings outstanding", date(2024, 12, 31))
    assert (before.value, before.label) == (9 * MILLION, "borrowings outstanding")
    assert facts_of("We had no material impairment charges.") == []


def test_a_future_amount_is_a_balance_with_its_year_in_the_column():
    (fact,) = facts_of("Of the notes, $8 million is due in 2026.")
    assert (fact.start, fact.end, fact.column) == (None, date(2024, 12, 31), "2026")
    assert fact.form == "due"


def test_an_undated_past_amount_stays_undated():
    (fact,) = facts_of("The court awarded $3 million.")
    assert fact.end is None


def test_numbers_that_name_or_bound_something_are_not_facts():
    facts = facts_of("Orders for the 500 series were $7 million, with $6 million payable within 12 months.")
    assert [fact.value for fact in facts] == [7 * MILLION, 6 * MILLION]


def test_notes_headed_in_millions_scale_their_sentences():
    body = """
        NOTES TO FINANCIAL STATEMENTS
        (Dollars in millions, except per share amounts)
        Rent was $104, $70 and $56 in 2024, 2023 and 2022.
        Fees were $12 and $9 in 2024 and 2023. We paid $1.50 per share.
    """
    values = [fact.value for fact in facts_of(body)]
    assert (values[0], values[-1]) == (104 * MILLION, Decimal("1.50"))


def test_an_amount_in_a_row_label_takes_the_rows_periods_and_scale():
    body = """
        BALANCE SHEETS
        (In thousands)
         | December 31, 2024 | December 31, 2023
        Receivables, less allowances of $50 and $40 | 900 | 800
        Inventories | 300 | 200
    """
    assert [(fact.value, fact.end.year) for fact in facts_of(body)] == [(50_000, 2024), (40_000, 2023)]


def test_a_tag_gives_the_period_and_scale():
    html = """<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><body><ix:header><ix:resources>
    <xbrli:context id="c"><xbrli:period><xbrli:instant>2023-06-30</xbrli:instant></xbrli:period></xbrli:context>
    <xbrli:unit id="u"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources></ix:header>
    <p>We are careful. The reserve was $<ix:nonFraction name="acme:Reserve" contextRef="c" unitRef="u" scale="6"
    >42</ix:nonFraction>.</p></body></html>"""
    (fact,) = ledger("a", html.encode()).facts
    assert (fact.value, fact.end, fact.concept) == (42 * MILLION, date(2023, 6, 30), "acme:Reserve")


def test_scrambled_sentences_give_facts_that_point_at_their_own_text():
    rng = random.Random(3)
    pieces = """$5 million|£1.2m|(|)|,|, and|respectively|2024|2023:|in|of|compared with|up|from|to|4.5%|notes|due 2031
        no borrowings|had|three months ended|June 30, 2024|per share|or
        increased|one|shares|Rent|;|expects|$(3)|-|Acme Inc."""
    words = [word.strip() for word in pieces.replace("\n", "|").split("|")]
    body = "\n".join(" ".join(rng.choices(words, k=rng.randrange(1, 25))) + "." for _ in range(300))
    read = ledger("a", filing("Acme Corp", body))
    sentences = {sentence.id: sentence.text for sentence in read.sentences}
    assert len({fact.id for fact in read.facts}) == len(read.facts) > 300
    assert all(sentences[fact.source].startswith(fact.text, fact.position[1]) for fact in read.facts)
    assert all(fact.start is None or fact.start <= fact.end for fact in read.facts)

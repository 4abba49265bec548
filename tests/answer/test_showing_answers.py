"""The queries are written out, so that what follows the parser is tested alone."""

import re

import pytest

import tieout
from tests.support.extracts import BODY, NAME, add_report
from tieout.answer.asking import Asker
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.store.database import Database


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with tieout.Library(folder := tmp_path_factory.mktemp("shown")) as library:
        add_report(library, folder)
        earlier = re.sub(r"20[23]\d", lambda year: str(int(year[0]) - 1), BODY).replace("every quarter", "once a year")
        add_report(library, folder, "quillmere-2023", earlier, ended="December 31, 2023")
    yield (database := Database(folder))
    database.close()


@pytest.fixture
def ask(database, monkeypatch):
    def ask(query):
        text = " ".join(re.findall(r'"(.*?)"', query))
        monkeypatch.setattr("tieout.resolve.interpreter.parses_of", lambda *_: [Parse(read_query(query, text), 1)])
        return Asker(database).ask(text, (), database.entries(), None)

    return ask


def test_a_note_is_quoted_whole_from_the_filing_of_the_period(ask):
    latest, earlier = ask('ask(show("Note 3"))'), ask('ask(show("Note 3"), at="2023")')
    assert latest.text.startswith(f"NOTE 3. INVENTORIES, from {NAME}") and latest.text.endswith("Nothing is pledged.")
    assert "Hulls (1) | $1,120.5 | $98.0" in [each.text for each in latest.citations]
    assert (latest.value, latest.reliability["badge"]) == (None, "green")
    assert "once a year" in earlier.text and {each.document for each in earlier.citations} == {"quillmere-2023"}


def test_a_note_that_is_not_there_is_declined_with_those_that_are(ask):
    answer = ask('ask(show("Note 8"))')
    assert answer.status == "abstained" and "Its notes are numbered 1, 2, 3, 13." in answer.text


@pytest.mark.parametrize(
    "query", ['show("debt table")', 'breakdown(x("coupon and maturity", of=each("senior notes")))']
)
def test_debts_are_listed_with_coupon_maturity_and_amount(ask, query):
    assert "Senior notes, series B | 5.10% | 2031 | 200" in " ".join(ask(f"ask({query})").text.split())


@pytest.mark.parametrize(
    "query",
    ['breakdown(x(each("debt ladder")))', 'breakdown(x("debt maturities", at=each("year")))', 'words("debt ladder")'],
)
def test_a_ladder_has_every_part_of_the_debt_and_nothing_else(ask, query):
    answer = ask(f"ask({query})")
    assert [(each.period, each.value / 10**6) for each in answer.series] == [
        *[("2025", 0), ("2026", 400), ("Thereafter", 200)],
        *[("2025", 55), ("2026", 65), ("Thereafter", 290)],
    ]
    assert len({each.label for each in answer.series}) == 2
    assert "2025, $55 million; 2026, $65 million; Thereafter, $290 million." in answer.text


def test_other_schedules_are_not_the_debt_ladder(ask):
    assert "$290" not in ask('ask(breakdown(x(each("maturities of debt securities"))))').text

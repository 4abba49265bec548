import json
from decimal import Decimal

import lxml.html
import pytest
from typer.testing import CliRunner

import tieout
from tests.support.filings import ledger
from tests.support.pdf import BOLD, Printer
from tests.support.revised import EARLIER, NEW_RISK, annual_report, write_reports
from tests.support.serving import serving
from tieout.cli import app
from tieout.export.redline import in_words
from tieout.mcp.tools import Tools
from tieout.reports.changes.figures import figure_changes
from tieout.reports.changes.ranking import ranked
from tieout.reports.changes.text import text_changes
from tieout.store.derive import Original, ledger_of

SETTLED = "Our engineers service every kiln that we have ever sold, wherever in the world it stands."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("revised")
    with tieout.Library(folder / "library") as library:
        library.add(*write_reports(folder))
    return folder


@pytest.fixture(scope="module")
def revised(folder):
    with tieout.Library(folder / "library") as library:
        yield library


def between(old, new, years=(2023, 2024)):
    """In words. Each text follows a sentence that stays."""
    texts = (f"ITEM 1. BUSINESS\n{SETTLED}\n{text}" for text in (old, new))
    pair = [ledger(name, annual_report(*each)) for name, *each in zip("ab", texts, years, strict=True)]
    return [(change.kind, in_words(change)) for change in ranked([*text_changes(*pair), *figure_changes(*pair)])]


def command(folder, *arguments):
    arguments = ["changes", *map(str, arguments), "--library", str(folder / "library")]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_what_matters_most_comes_first_and_what_only_moved_or_rolled_is_left_out(revised):
    changes = revised.changes("earlier", "later")
    assert list(dict.fromkeys(change.topic for change in changes)) == [
        "Income statement",
        f"New risk factor: {NEW_RISK}",
        "Dropped risk factor: We depend on a single quarry for the clay that our glazes need.",
        "Risk factors: A rise in the price of natural gas could reduce the demand for our kilns.",
        "Business",
        "Properties",
    ]
    assert [in_words(change) for change in changes if change.kind == "reworded"] == [
        "They [-may postpone-]{+have postponed+} new kilns when gas is dear.",
        "We bought our foundry in 2019 for [-$41 million-]{+$47 million+} in cash and shares.",
    ]
    assert not [change for change in changes if "engineers" in change.citation.text]
    assert all(
        (each.old is None, each.new is None) == (each.kind == "added", each.kind == "removed") for each in changes
    )


def test_figures_are_cited_and_a_row_of_the_oldest_year_is_no_change(revised):
    restated, *rows = (change for change in revised.changes("earlier", "later") if change.subject != "text")
    assert (restated.old_value, restated.new_value, restated.unit) == (Decimal("912e6"), Decimal("861e6"), "USD")
    assert in_words(restated) == "Net sales for fiscal 2023 was $912 million, and is now $861 million (-5.6%)"
    facts = {fact.id: fact for fact in revised.facts()}
    assert (facts[restated.old.id].document, facts[restated.new.id].document) == ("earlier", "later")
    assert [(row.kind, row.label) for row in rows] == [
        ("added", "Impairment of goodwill"),
        ("removed", "Royalty expense"),
    ]


def test_the_order_of_the_filings_is_the_users(folder, revised):
    [restated] = (change for change in revised.changes("later", "earlier") if change.kind == "restated")
    assert (restated.old.document, restated.new_value) == ("later", Decimal("912e6"))
    assert "later is the later filing" in command(folder, "later", "earlier").stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We re-engineer kilns’ ﬂues — and roofs.", "• We reengineer kilns' flues - and roofs."),
        ("Sales were $900 million in 2023 and 2022.", "Sales were $1.1 billion in 2024, 2023 and 2022, respectively."),
        (
            "See Note 9 for the three months ended March 31, 2023.",
            "See Note 11 for the six months ended June 30, 2024.",
        ),
        ("Our ﬁrst quarter call will cover Q2 2024.", "Our second quarter call will cover Q3 2024."),
        ("We have a credit line of $200 million.", "We have a credit line of $250 million."),
        (
            "We fire the tiles in two stages, and then we glaze them.",
            "We fire the tiles in two stages,\nand then we glaze them.",
        ),
        (
            "Name | Office | Place\nAda Voss | Chief of Kilns | Delft",
            "Name Office Place\nChief of\nAda Voss Kilns Delft",
        ),
        (
            "We test the burners in Delft before they ship to potters. One frost may well crack the clay in our yard.",
            "We test the burners in Delft crack the clay in our yard. One frost may well before they ship to potters.",
        ),
        ("Item 2. | Properties | 14\nItem 3. | Legal Proceedings | 15\nItem 4. | Mine Safety | 15", ""),
    ],
)
def test_typesetting_and_rolled_figures_are_no_change(old, new):
    assert between(old, new) == between(new, old) == []


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("The claim is material to us.", "The claim is not material to us.", "The claim is {+not+} material to us."),
        ("We own two foundries.", "We own three foundries.", "We own [-two-]{+three+} foundries."),
        ("We sell kilns and lease them to potters.", "We sell kilns.", "We sell kilns [-and lease them to potters-]."),
        ("Sales rose 4% in 2023.", "Sales fell 2% in 2024.", "Sales [-rose 4% in 2023-]{+fell 2% in 2024+}."),
    ],
)
def test_the_changed_words_are_marked(old, new, shown):
    assert between(old, new) == [("reworded", shown)]


def test_two_sentences_that_swap_their_reasons_have_changed():
    text = "Sales of our tunnel kilns rose because of {}. The cost of our glazes fell because of {}."
    reasons = "new terms with brickworks abroad", "a weaker euro in the spring"
    assert [kind for kind, _ in between(text.format(*reasons), text.format(*reversed(reasons)))] == ["reworded"] * 2


def test_an_amount_cannot_roll_forward_between_filings_of_one_period():
    old, new = "We have a credit line of $200 million.", "We have a credit line of $250 million."
    assert between(old, new, (2024, 2024)) == [
        ("reworded", "We have a credit line of [-$200 million-]{+$250 million+}.")
    ]


def test_one_of_two_copies_of_a_sentence_can_go():
    twice = "No customer made up more than a tenth of our sales in either of the years."
    assert between(f"{twice}\n{twice}", twice) == [("removed", twice)]


def test_a_notes_table_has_its_own_restatements_and_rows():
    table = "INVENTORIES\n(In millions)\nDecember 31, | {} | {}\nRaw clay | $ {} | $ {}\nFinished kilns | {} | {}\n{}"
    old = table.format(2023, 2022, 118, 107, 342, 311, "Spare burners | 27 | 25")
    new = table.format(2024, 2023, 131, 118, 377, 369, "")
    assert between(old, new) == [
        ("restated", "Finished kilns at the end of fiscal 2023 was $342 million, and is now $369 million (+7.9%)"),
        ("removed", "Dropped row: Spare burners, $27 million at the end of fiscal 2023"),
    ]


def test_an_index_that_starts_again_from_100_is_not_restated():
    table = "TOTAL RETURN\nDecember 31, | {} | {} | {} | {}\nOur shares | $ 100 | $ {} | $ {} | $ {}"
    assert (
        between(table.format(*range(2020, 2024), 125, 150, 175), table.format(*range(2021, 2025), 120, 140, 161)) == []
    )


def test_a_statements_row_that_has_100_in_it_is_no_index():
    table = (
        "CONSOLIDATED STATEMENTS OF INCOME\n(In millions)\nYear ended December 31, | 2024 | 2023 | 2022\n"
        "Net sales | $ 912 | $ 845 | $ 790\nCost of sales | {} | {} | {}\nNet income | $ 297 | $ 258 | $ 231"
    )
    changes = between(table.format(131, 118, 100), table.format(142, 127, 109), (2024, 2024))
    assert [kind for kind, _ in changes] == ["restated"] * 3


def test_a_new_plan_does_not_restate_the_last():
    table = """RESTRUCTURING
    (In millions) | Fiscal {} Plan | Leases | Pensions
    Liability as of December 31, 2022 | $ {} | $ 31 | $ 47
    Charges | {} | 12 | 19
    Liability as of December 31, 2023 | $ {} | $ 43 | $ {}"""
    changes = between(table.format(2023, 20, 64, 84, 66), table.format(2024, "—", "—", "—", 71))
    assert ["Pensions" in words for kind, words in changes if kind == "restated"] == [True]


def test_a_new_forecast_restates_nothing():
    table = "OUTLOOK\nWe expect the following for 2025.\n(In millions) | Low | High\nNet sales | $ {} | $ {}"
    assert between(table.format(1010, 1040), table.format(1030, 1040)) == []


def test_a_segment_that_went():
    def note(year, segments):
        rows = "".join(f"{name} | $ {now} | $ {before}\n" for name, now, before in segments)
        totals = (sum(column) for column in list(zip(*segments, strict=True))[1:])
        return (
            f"NOTE 9. SEGMENT INFORMATION\nOur reportable segments are {' and '.join(each[0] for each in segments)}.\n"
            f"Net sales by segment were as follows (in millions):\nYear ended December 31, | {year} | {year - 1}\n"
            "{}Total net sales | $ {} | $ {}".format(rows, *totals)
        )

    old = note(2023, [("Kilns", 612, 570), ("Burners", 188, 171), ("Glazes", 112, 104)])
    new = note(2024, [("Kilns", 655, 612), ("Burners", 203, 188)])
    assert between(old, new)[0] == ("removed", "Dropped segment: Glazes")


def test_a_pdf_differs_from_the_html_only_by_its_edit():
    sentences = [f"Our {each} works fire tile in long-lived kilns, which we inspect yearly." for each in "ABCDEF"]
    printer = Printer()
    for page, own in enumerate((sentences[:3], sentences[3:]), 1):
        if page == 1:
            printer.line("ITEM 1. BUSINESS", font=BOLD)
        printer.paragraph(" ".join(own).replace("E works fire", "E works no longer fire"))
        printer.y = 760
        printer.put(f"Quillmere Kilns | Annual Report | {page}", 72)
        printer.page()
    html = f"<h2>ITEM 1. BUSINESS</h2><ul>{''.join(f'<li>{each}</li>' for each in sentences)}</ul>"
    pdf = ledger_of(Original("printed", "printed.pdf", printer.content()))
    [change] = ranked(text_changes(ledger("page", html.encode()), pdf))
    assert in_words(change) == "Our E works {+no longer+} fire tile in long-lived kilns, which we inspect yearly."
    assert change.new.page == 2


def test_what_cannot_be_compared_is_refused(library, tmp_path):
    earlier, _ = write_reports(tmp_path)
    (other := tmp_path / "other.html").write_bytes(annual_report(EARLIER, 2024, "Harrowdene Looms Corp."))
    with pytest.raises(tieout.InputError, match=r"two companies, Quillmere Kilns, Inc. \(earlier\) and Harrowdene"):
        library.changes(earlier, other)
    with pytest.raises(tieout.InputError, match="is not one filing"):
        library.changes(tmp_path, other)
    with pytest.raises(tieout.InputError, match=r"ends in \.html"):
        library.changes(earlier, earlier, output=tmp_path / "changes.xlsx")
    with pytest.raises(tieout.InputError, match="overwrite the original"):
        library.changes(earlier, earlier, output=earlier)


def test_the_command_prints_a_redline_or_json(folder):
    shown = command(folder, "earlier", "later").stdout
    assert shown.index("What matters most") < shown.index(NEW_RISK) < shown.index("All changes")
    lines = list(map(json.loads, command(folder, "earlier", "later", "--json").stdout.splitlines()))
    assert (lines[0]["kind"], lines[0]["old"]["text"], lines[0]["new_value"]) == ("restated", "$ 912", "861000000")
    assert next(each for each in lines if each["subject"] == "text")["section"] == ["ITEM 1A. RISK FACTORS", NEW_RISK]
    same = command(folder, "later", "later")
    assert (same.exit_code, same.stdout.splitlines()[-1]) == (0, "No changes.")


def test_the_page_marks_each_side_and_keeps_text_as_text(folder, tmp_path):
    assert command(folder, "earlier", "later", "-o", tmp_path / "page.html").exit_code == 0
    page = lxml.html.parse(tmp_path / "page.html").getroot()
    old, new = page.xpath("//div[@class='pair'][contains(., 'when gas is dear')]/div")
    assert (old.findtext("del"), new.findtext("ins")) == ("may postpone", "have postponed")
    assert "& <b>buyers</b> refuse" in page.text_content()
    assert {link[1:] for link in page.xpath("//a/@href")} == set(page.xpath("//section/@id"))


def test_an_assistant_gets_the_topics_and_then_one_of_them(folder, revised):
    tools = Tools(revised)
    overview = tools.changes("earlier", "later")
    assert (overview.total, {len(topic.changes) for topic in overview.topics}) == (6, {1})
    [topic] = tools.changes("earlier", "later", topic=2).topics
    assert (topic.tally, topic.changes[0].text) == ("3 sentences added", NEW_RISK)
    with pytest.raises(tieout.InputError, match="without `topic`"):
        tools.changes("earlier", "later", topic=7)
    with pytest.raises(tieout.InputError, match="use a name from `list`"):
        tools.changes("earlier", str(folder / "later.html"))


def test_over_http_every_citation_opens(folder):
    names = {"old": "earlier", "new": "later"}
    with serving(folder / "library") as server:
        changes = server.post("/changes", json=names).json()
        cited = [each for change in changes for each in (change["old"], change["new"]) if each]
        assert any(each["id"].startswith("h") for each in cited)
        assert [server.get(f"/app/sources/{each['id']}").json()["text"] for each in cited] == [c["text"] for c in cited]
        assert NEW_RISK in server.post("/changes.html", json=names).text
        assert server.post("/changes", json=names | {"new": str(folder / "later.html")}).status_code == 400

"""The page that goes back to a draft's author."""

import pytest
from lxml import html

from tieout import Citation, Claim, Verdict
from tieout.export.remarks import summary
from tieout.export.report import write_report

CITED = Citation(id="f", document="<b>report</b>", page=4, kind="cell", text="132.3", row="Net income", column="2024")


def claim(text, words, status="wrong", kind="figure", after=0):
    start = text.index(words, after)
    found = {"correction": "$132.3 million", "note": 'It is "<i>132.3</i>".', "citations": (CITED,)}
    return Claim(text=words, start=start, end=start + len(words), kind=kind, status=status, **found)


def verdict_of(*claims, label="hallucination", reason='It is "<i>132.3</i>".'):
    return Verdict(label=label, score=0.4, reason=reason, claims=claims)


@pytest.fixture
def page_of(tmp_path):
    def page(text, *claims):
        write_report(text, verdict_of(*claims), tmp_path / "page.html", "<memo>.md")
        return html.parse(tmp_path / "page.html")

    return page


def test_a_wrong_figure_has_the_right_one_beside_it_and_its_source_in_the_margin(page_of):
    text = "# Memo\r\n\r\n- Sales were $96 million.\r\n- Income was **$96 million** in 2024."
    page = page_of(text, claim(text, "$96 million", "supported"), claim(text, "$96 million", after=40))
    assert page.xpath("//article//h1/text()") == ["Memo"]
    assert page.xpath("//article//li[1]/mark[@class='supported']/text()") == ["$96 million"]
    assert page.xpath("//article//li[2]/strong/*/text()") == ["$96 million", "$132.3 million", "1"]
    assert page.xpath("//aside[@id='n1']/cite/text()") == ["<b>report</b>, page 4: Net income, 2024: 132.3"]
    assert "hallucinat" not in html.tostring(page).decode().lower()


def test_nothing_in_a_draft_or_a_finding_becomes_markup(page_of):
    text = "<script>go()</script> ![logo](//x/y.png) [here](https://x.example) [run](javascript:go()) R&D &lt; $5"
    page = page_of(text, claim(text, "$5"))
    assert not page.xpath(
        "//script | //img | //memo | //*[@src] | //a[not(starts-with(@href, '#'))] | //p/i[.='132.3']"
    )
    assert page.xpath("string(//*[@class='text'])").startswith("<script>go()</script> logo here [run]")
    assert page.xpath("//mark/text()") == ["$5"]


@pytest.mark.parametrize("divider", ["", "|---|---|\n"])
def test_a_table_keeps_every_cell(page_of, divider):
    text = f"Results:\n| Line | 2024 |\n{divider}| Income | (96) | 2*3*4 |\nThe end."
    page = page_of(text, claim(text, "(96)"))
    assert page.xpath("//article//td/text() | //article//td/mark/text()") == ["Income", "(96)", "2*3*4"]


def test_claims_may_overlap_or_cross_emphasis(page_of):
    text = "It opened *a plant* for $5 million there."
    page = page_of(text, claim(text, text, "unsupported", "words"), claim(text, "$5 million"))
    assert "".join(page.xpath("//mark/text()")) == text.replace("*", "")
    assert page.xpath("//mark[@class='wrong']/text()") == ["$5 million"]
    assert page.xpath("//aside/p/q/text()") == [text.replace("*", ""), "$5 million"]


def test_the_summary_counts_and_gives_a_reason_that_the_counts_do_not():
    good, bad = claim("$5", "$5", "supported"), claim("$5", "$5")
    counted = "Of the 3 claims that were checked, 2 agree with the sources and 1 needs correcting."
    assert summary(verdict_of(good, good, bad)) == counted
    conflict = verdict_of(good, label="contradiction", reason="It conflicts.")
    assert summary(conflict) == "The one claim agrees with the sources. It conflicts."

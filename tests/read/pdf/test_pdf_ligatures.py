import pytest

from tests.support.pdf import BOLD, Printer, texts
from tieout.ledger.build import build_ledger
from tieout.read.ligatures import ligature_between
from tieout.read.pdf import read_pdf


@pytest.mark.parametrize(
    ("word", "glyph"),
    [
        ("cash _ows", "ﬂ"),
        ("re_ect", "ﬂ"),
        ("E_ect", "ﬀ"),
        ("O_cer", "ﬃ"),
        ("pro_t", "ﬁ"),
        ("modi_ed", "ﬁ"),
        ("a _5", None),
    ],
)
def test_the_letters_beside_a_ligature_say_which_it_is(word, glyph):
    assert ligature_between(*word.split("_")) == glyph


def test_a_ligature_that_its_font_does_not_name_is_read_and_moves_no_id():
    page = Printer(pageCompression=0)
    page.paragraph("Free cash @ow was $41 million in 2031, after a write-down.")
    page.row("", "2031", "2030", font=BOLD)
    page.row("Net sales", "4,210", "3,905")
    page.row("Gross pro@t", "310", "295")
    page.row("Dividends", "40", "35")
    codes = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <40> <0000> endbfchar"
    mapping = b"99 0 obj<</Length %d>>stream\n%s\nendstream endobj\n" % (len(codes), codes)
    content = page.content().replace(b"/BaseFont /Helvetica ", b"/ToUnicode 99 0 R /BaseFont /Helvetica ")
    document = read_pdf(content.replace(b"xref\n", mapping + b"xref\n", 1))
    assert texts(document)[0] == "Free cash ﬂow was $41 million in 2031, after a write-down."
    facts = {fact.value: fact for fact in build_ledger(document, "report", "0" * 64).facts}
    assert facts[310].label == "Gross profit"
    assert "cash flow" in facts[41_000_000].label
    assert facts[41_000_000].id.endswith(f"c{len('Free cash @ow was ')}")

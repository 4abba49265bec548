"""Word and Markdown have new readers since the first release, and the facts that it stored keep their ids."""

import pytest

from tests.support.word import RAISED, note, paragraph, reference, row, run, table, text_box, word_file
from tieout.store.derive import Original, ledger_of

WORD = word_file(
    paragraph("Results", properties='<w:pStyle w:val="Heading1"/>'),
    paragraph(),
    paragraph("Sales", run("1", RAISED), reference("footnote", 2), " were  $11 million", "<w:r><w:tab/></w:r>", "now."),
    paragraph(run("a", RAISED), "Returns were $12 million."),
    paragraph("Costs ", run(" (ask Finance) ", "<w:vanish/>"), " were $13 million. Rent was $14 million."),
    paragraph("Debt was $15 million.", text_box(paragraph("Cash was $16 million.")), "Tax was $17 million."),
    paragraph(text_box(table(row("", "2024"), row("Staff", "18"))), "Fees were $19 million."),
    paragraph("Pay was ", f"<w:del>{run('2', RAISED)}</w:del><w:ins>{run('$20 million')}</w:ins>", "."),
    paragraph("Gains were $21 million.", properties="<w:rPr><w:del/></w:rPr>"),
    paragraph('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', " Losses were $22 million."),
    table(row(paragraph("Leases were $23 million.") + paragraph("Loans were $24 million."))),
    table(
        row("", "2024", "2023"),
        row(paragraph("Shares ", run("to check ", "<w:vanish/>"), "of $25 each"), "26", "27"),
        row("2022", "2021", properties='<w:gridBefore w:val="1"/>'),
        row("Stock", paragraph("28", run("b", RAISED)), "29"),
    ),
    footnotes=note("footnote", 2, "Rebates were $99 million."),
)
MARKDOWN = rb"""# Results

**Sales** were *$11 million*, and ***returns*** were \$12 million[^1] &amp; rising<br>by 13%.

**Costs, *all* told,** were $14 million, and **_rent_** was $15 million.

See [the note](a.md "Debt") and [this](b.md): debt \> $16 million <!-- to check --> and `cash` was $17 million.

| | 2024 | 2023 |
|---|--:|--:|
| **Shares *at* par** of $18 each | **19** | 20<sup>1</sup> |
| Staff | 21 | 22 |
"""
# As commit 9f69d22 gave them, without the file's hash. It also took the shifted header 2021 for a figure.
FIRST = {
    "a.docx": {
        "e21": "18",
        "e42": "26",
        "e44": "27",
        "e54": "28",
        "e57": "29",
        "e4c11": "$11 million",
        "e7c17": "$12 million",
        "e8c25": "$13 million",
        "e8c47": "$14 million",
        "e9c9": "$15 million",
        "e10c9": "$16 million",
        "e10tc8": "$17 million",
        "e12tc10": "$19 million",
        "e23c8": "$20 million",
        "e24c11": "$21 million",
        "e25c12": "$22 million",
        "e29c12": "$23 million",
        "e30c11": "$24 million",
        "e40c19": "$25",
    },
    "a.md": {
        "l11k1": "19",
        "l11k2": "20(1)",
        "l12k1": "21",
        "l12k2": "22",
        "l3c11": "$11 million",
        "l3c41": "$12 million",
        "l3c68": "13%",
        "l5c26": "$14 million",
        "l5c58": "$15 million",
        "l7c46": "$16 million",
        "l7c89": "$17 million",
    },
}


@pytest.mark.parametrize(("name", "content"), [("a.docx", WORD), ("a.md", MARKDOWN)], ids=["Word", "Markdown"])
def test_facts_keep_the_ids_that_the_first_release_gave(name, content):
    ids = {fact.id.partition("_")[2]: fact.text for fact in ledger_of(Original("a", name, content)).facts}
    assert {key: ids.get(key) for key in FIRST[name]} == FIRST[name]

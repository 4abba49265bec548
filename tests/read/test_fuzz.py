"""Damaged files must give a ledger or an InputError, and nothing else. FUZZ_CASES=5000 makes a longer run."""

import io
import os
import random
import re
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook

from tieout.core.errors import InputError
from tieout.ledger.build import build_ledger
from tieout.ledger.ties import check_ties
from tieout.read import read

CASES = int(os.environ.get("FUZZ_CASES", "60"))
TITLE = "Consolidated Statements of Income"
PROSE = "Net sales rose 9% to $1.2 billion in the year ended June 30, 2024 (see Note 3), from $1.1 billion."
ROWS = [
    ["(In millions)", "June 30, 2024", "June 30, 2023"],
    ["Net sales", "$1,200", "$1,100"],
    ["Cost of sales", "(700)", "(650)"],
    ["Other", "—", "3"],
    ["Total", "500", "453"],
    ["Margin", "41.7%", "41.2%"],
]
ODDITIES = [
    *(
        "",
        " ",
        "\n",
        "\n\n",
        "\t",
        "\f",
        "\0",
        "|",
        ",",
        ";",
        '"',
        "(",
        ")",
        "$",
        "%",
        "-",
        "—",
        "*",
        "#",
        "²",
        "\u200b",
    ),
    *(
        "0",
        "0000",
        "9999",
        "9" * 60,
        "1e400",
        "NaN",
        "1.2.3",
        "February 30, 2024",
        "December 31, 0001",
        "99 months ended",
    ),
    *("<table>", "</table>", "<tr>", "<td>", "</td>", "<sup>", "<br>", "<pre>", "<h1>", "<svg>", "<b>", "&#xD800;"),
    *('<td colspan="900" rowspan="3">', '<p style="page-break-before:always">', "<DOCUMENT>", "</TEXT>", "Note 1"),
]


def lines(separator):
    return "\n".join([TITLE, *(separator.join(row) for row in ROWS), "", PROSE])


def html():
    rows = "".join("<tr>" + "".join(f"<td><span>{cell}</span></td>" for cell in row) + "</tr>" for row in ROWS)
    fact = '<ix:nonFraction name="us-gaap:Revenues" contextRef="c" unitRef="u" scale="6">1,200</ix:nonFraction>'
    return f"""<html><body><ix:header><ix:resources><xbrli:context id="c"><xbrli:startDate>2023-07-01</xbrli:startDate>
    <xbrli:endDate>2024-06-30</xbrli:endDate></xbrli:context><xbrli:unit id="u"><xbrli:measure>iso4217:USD
    </xbrli:measure></xbrli:unit></ix:resources></ix:header><p style="font:bold 12pt Arial">{TITLE}</p>
    <ix:nonNumeric name="dei:DocumentPeriodEndDate">June 30, 2024</ix:nonNumeric>
    <table>{rows.replace("1,200", fact)}</table><p>{PROSE}<sup>1</sup></p><img alt="Sales"></body></html>"""


def workbook():
    book = Workbook()
    for row in [*ROWS, [date(2024, 6, 30), 0.417, "=B2"]]:
        book.active.append(row)
    book.active.merge_cells("A9:B9")
    file = io.BytesIO()
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist() if name != "docProps/core.xml"}


def pdf():
    texts = [(72, 720, TITLE), (72, 560, PROSE)]
    texts += [(72 + 150 * x, 690 - 16 * y, cell) for y, row in enumerate(ROWS) for x, cell in enumerate(row)]
    stream = "\n".join(f"BT /F 9 Tf {x} {y} Td ({text.replace('—', '-')}) Tj ET" for x, y, text in texts)
    return f"""%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(stream)}>> stream\n{stream}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF"""


SAMPLES = {
    "page.html": html(),
    "submission.txt": f"<SEC-DOCUMENT>\n<DOCUMENT>\n<TYPE>10-K\n<TEXT>\n{html()}</TEXT></DOCUMENT></SEC-DOCUMENT>",
    "aligned.txt": "\n".join([TITLE, *("{:<20}{:>16}{:>16}".format(*row) for row in ROWS), "", PROSE]),
    "pasted.txt": lines("\n"),
    "spaced.txt": lines(" "),
    "table.md": "# " + lines(" | "),
    "table.csv": lines(";"),
    "book.xlsx": workbook(),
    "page.pdf": pdf(),
}


def damaged(text, rng):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 8)):
        start = rng.randrange(len(tokens) + 1)
        end = start + rng.choice((0, 1, 1, 1, 3, 20))
        tokens[start:end] = rng.choice(([rng.choice(ODDITIES)], [rng.choice(ODDITIES)], [], tokens[start:end] * 3))
    return "".join(tokens)


def content_of(sample, change):
    if isinstance(sample, str):
        return change(sample).encode()
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in sample.items():
            archive.writestr(name, change(part) if "worksheets/" in name else part)
    return file.getvalue()


def ledger_of(content, name):
    return build_ledger(read(content, name), "sample", "0" * 64)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_read_while_it_is_whole(name):
    facts = ledger_of(content_of(SAMPLES[name], str), name).facts
    assert (-650_000_000, date(2023, 6, 30)) in [(fact.value, fact.end) for fact in facts]


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_never_crashes(name):
    for seed in range(CASES):
        rng = random.Random(seed)
        content = content_of(SAMPLES[name], lambda text, rng=rng: damaged(text, rng))
        if seed % 10 == 0:
            content = content[: rng.randrange(len(content))] + rng.randbytes(rng.randrange(8))
        try:
            ledger = ledger_of(content, name)
        except InputError as error:
            assert "\n" not in str(error), seed
            continue
        ids = [item.id for item in (*ledger.facts, *ledger.sentences, *ledger.tables)]
        assert len(ids) == len(set(ids)), seed
        assert all(fact.value.is_finite() for fact in ledger.facts), seed
        check_ties([ledger])

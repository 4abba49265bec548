"""A Word draft comes back with comments on the very characters of its doubtful claims."""

import io
import shutil
import subprocess
import zipfile

from lxml import etree

from tests.support.programs import missing
from tests.support.word_drafts import W, anchors, comments, docx, run, text_of
from tieout import Citation, Claim
from tieout.export.word_comments import commented

BOLD = "<w:b/>"
REFORMATTED = '<w:i/><w:rPrChange w:id="3" w:author="Author"><w:rPr/></w:rPrChange>'
BODY = f"""
<w:p>{run("Sales were $48 million. ")}<w:commentRangeStart w:id="0"/>{run("Income was $9")}{run("6.0 mil", BOLD)}
<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>{run("lion, a record.", REFORMATTED)}
<w:r><w:footnoteReference w:id="1"/></w:r></w:p>
<w:p>{run("Debt was ")}<w:del w:id="1" w:author="Author"><w:r><w:delText>$7 million</w:delText></w:r></w:del>
<w:ins w:id="2" w:author="Author">{run("$7 million net")}</w:ins>
<w:r><w:t>, up</w:t><w:tab/><w:t>5% on 2023.</w:t></w:r></w:p>
<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w="900"/><w:gridCol w:w="900"/><w:gridCol w:w="900"/></w:tblGrid>
<w:tr>{"".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in ("Cash", "48", "48"))}</w:tr></w:tbl>
<w:p>{run("Sales were $48 million.")}</w:p>"""
DRAFT = docx(
    BODY,
    footnotes=f'<w:footnote w:id="1"><w:p><w:r><w:footnoteRef/></w:r>{run(" Tax was $48 million.")}</w:p></w:footnote>',
    comments=f'<w:comment w:id="0" w:author="Author"><w:p>{run("Is this final?")}</w:p></w:comment>',
)
# As a reader gives it, with the footnote after its paragraph. Braces hold the wrong claims.
MARKED = """Sales were $48 million. Income was {$96.0 million}, a record.

(1) Tax was {$48 million}.

Debt was {$7 million} net, up {5%} on 2023.

| Cash | 48 | {48} |

Sales were {$48 million}."""


def reviewed(content, marked):
    text, claims = "", []
    cited = Citation(id="f", document="report", page=4, kind="cell", text="132.3", row="R&D <net>", column="2024")
    for index, piece in enumerate(marked.replace("}", "{").split("{")):
        if index % 2:
            span = {"text": piece, "start": len(text), "end": len(text) + len(piece)}
            claims.append(
                Claim(**span, kind="figure", status="wrong", correction="$1", note="No.\x0b", citations=(cited,))
            )
        text += piece
    return commented(content, text, claims)


def test_each_comment_is_anchored_on_its_own_characters():
    assert anchors(reviewed(DRAFT, MARKED)) == [
        ("Sales were $48 million. ", "Income was $96.0 mil"),  # the author's own
        ("Sales were $48 million. Income was ", "$96.0 million"),
        ("Sales were $48 million. Income was $96.0 million, a record.", ""),  # on the footnote's mark
        ("Debt was ", "$7 million"),
        ("Debt was $7 million net, up", "5%"),
        ("", "48"),
        ("Sales were ", "$48 million"),
    ]
    body = etree.fromstring(zipfile.ZipFile(io.BytesIO(reviewed(DRAFT, MARKED))).read("word/document.xml"))
    assert [cell.find(f".//{W}commentReference") is not None for cell in body.iter(f"{W}tc")] == [False, False, True]
    assert len(body.find(f".//{W}p").findall(f"{W}commentRangeStart")) == 3
    assert body.find(f".//{W}footnoteReference").getparent().getprevious().tag == f"{W}commentRangeStart"


def test_the_authors_text_formats_changes_and_comments_stay():
    result = reviewed(DRAFT, MARKED)
    assert text_of(result) == text_of(DRAFT)
    own, first, second, *_ = comments(result)
    assert second[1][0] == "In this footnote: Please correct “$48 million” to $1."
    assert own == ("Author", ["Is this final?"])
    source = "Source: report, page 4: R&D <net>, 2024: 132.3"
    assert first == ("tieout", ["Please correct “$96.0 million” to $1.", "No.", source])
    body = etree.fromstring(zipfile.ZipFile(io.BytesIO(result)).read("word/document.xml"))
    ids = [each.get(f"{W}id") for each in body.iter(*(W + n for n in ("commentRangeStart", "ins", "del", "rPrChange")))]
    assert len(ids) == len(set(ids))


def test_twin_paragraphs_are_told_apart_beside_their_footnotes():
    body = "".join(f'<w:p>{run("Sales were $4.")}<w:r><w:footnoteReference w:id="{n}"/></w:r></w:p>' for n in "12")
    notes = "".join(f'<w:footnote w:id="{n}"><w:p>{run(text)}</w:p></w:footnote>' for n, text in ("1A", "2B"))
    result = reviewed(docx(body, footnotes=notes), "Sales were {$4}.\n\n[1] A\n\nSales were $4.\n\n[2] B")
    body = etree.fromstring(zipfile.ZipFile(io.BytesIO(result)).read("word/document.xml"))
    assert [each.find(f"{W}commentRangeStart") is not None for each in body.iter(f"{W}p")] == [True, False]


def test_a_claim_in_a_text_box_or_nowhere_still_has_its_comment():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Cash is $5.')}</w:p></w:txbxContent></w:pict></w:r>"
    result = reviewed(docx(f"<w:p>{run('See ')}{box}</w:p>"), "See\n\nCash is {$5}. Debt is {$6}.")
    assert [anchored for _, anchored in anchors(result)] == ["S", "Cash is $5."]
    assert [lines[0] for _, lines in comments(result)] == [f"Please correct “${n}” to $1." for n in (5, 6)]


def test_a_draft_with_nothing_to_say_comes_back_as_it_is():
    assert reviewed(DRAFT, "Sales were $48 million.") == DRAFT


def test_libreoffice_shows_the_comments_and_the_same_text(tmp_path):
    if not (office := shutil.which("soffice")) or not shutil.which("lowriter"):
        missing("needs LibreOffice Writer (lowriter)")
    plain = docx(f"<w:p>{run('Sales were $48 million.')}</w:p>")
    files = {"before": DRAFT, "after": reviewed(DRAFT, MARKED), "first": reviewed(plain, "Sales were {$48 million}.")}
    for name, content in files.items():
        (tmp_path / f"{name}.docx").write_bytes(content)
    command = [office, f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to", "fodt"]
    subprocess.run([*command, *(f"{name}.docx" for name in files)], cwd=tmp_path, check=True, timeout=300)

    def opened(name):
        body = etree.parse(tmp_path / f"{name}.fodt").find("{*}body")
        authors = sorted(each.findtext("{*}creator") for each in body.iter("{*}annotation"))
        changes = {each.tag for each in body.iter("{*}insertion", "{*}deletion")}
        etree.strip_elements(body, "{*}annotation", "{*}change-info", with_tail=False)
        return authors, changes, "".join("".join(body.itertext()).split())

    (_, *before), (authors, *after) = opened("before"), opened("after")
    assert authors == ["Author", *["tieout"] * 6] and after == before and len(after[0]) == 2
    assert "Taxwas$48million" in after[1]
    assert opened("first")[0] == ["tieout"]

"""The `check` command, on texts, drafts and batches."""

import json
import zipfile

import pytest
from lxml import html
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from tests.support import word_drafts
from tieout import InputError
from tieout.cli import app
from tieout.verify.drafts import Draft

LINES = ["Net sales were $1,284.6 million in 2024.", "Net income was $96.0 million."]


def markdown(path):
    path.write_text("# Memo\n\n" + "\n".join(LINES))


def pdf(path):
    canvas = Canvas(str(path))
    for number, line in enumerate(LINES):
        canvas.drawString(72, 720 - 14 * number, line)
    canvas.save()


def docx(path):
    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r><w:del><w:r><w:t> Debt was $9 billion.</w:t></w:r></w:del></w:p>"

    rows = [("Line", "2024", "2023"), ("Net income", "$96.0 million", "")]
    cells = ("".join(f"<w:tc><w:p><w:r><w:t>{cell}</w:t></w:r></w:p></w:tc>" for cell in row) for row in rows)
    table = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    body = f'<w:document xmlns:w="urn:w"><w:body>{paragraph(LINES[0])}<w:tbl>{table}</w:tbl></w:body></w:document>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", body)


@pytest.fixture
def check(demo_10k):
    return lambda *arguments: CliRunner().invoke(app, ["check", *map(str, arguments), "--in", str(demo_10k)])


@pytest.mark.parametrize(("name", "write"), [("memo.md", markdown), ("memo.pdf", pdf), ("memo.docx", docx)])
def test_each_figure_of_a_draft_is_checked(check, tmp_path, name, write):
    write(tmp_path / name)
    done = check("--file", tmp_path / name, "--json")
    claims = [(claim["text"], claim["status"]) for claim in json.loads(done.stdout)["claims"]]
    assert (done.exit_code, claims) == (1, [("$1,284.6 million", "supported"), ("$96.0 million", "wrong")])


def test_an_accurate_text_exits_0_and_shows_its_source(check):
    done = check("It was $96 million.", "--question", "Net income in 2023?")
    assert done.exit_code == 0
    assert done.stdout.startswith("supported   $96 million") and "The one claim agrees" in done.stdout


def test_the_report_and_the_terminal_speak_to_the_author(check, tmp_path):
    markdown(tmp_path / "memo.md")
    done = check(tmp_path / "memo.md", "-o", tmp_path / "report.html")
    page = html.parse(tmp_path / "report.html")
    assert page.xpath("//mark[@class='wrong']/text()") == ["$96.0 million"] and "$132,300" in page.xpath(
        "string(//aside)"
    )
    said = "Of the 2 claims that were checked, 1 agrees with the sources and 1 needs correcting."
    assert page.xpath("//header/*/text()") == ["Review of memo.md", said] and said in done.stdout
    assert "In: Net income was $96.0 million." in done.stdout and "allucinat" not in done.stdout


def test_a_word_draft_comes_back_with_comments(check, library, demo_10k, tmp_path):
    content = word_drafts.docx(f"<w:p>{word_drafts.run(' '.join(LINES))}</w:p>")
    (draft := tmp_path / "draft.docx").write_bytes(content)
    assert check(draft, "-o", tmp_path / "a.docx").exit_code == 1
    assert library.check_file(draft, demo_10k, output=tmp_path / "b.docx").claims[1].status == "wrong"
    for name in ("a.docx", "b.docx"):
        result = (tmp_path / name).read_bytes()
        assert [anchored for _, anchored in word_drafts.anchors(result)] == ["$96.0 million"]
        assert "$132,300" in word_drafts.comments(result)[0][1][0]
        assert Draft.at(tmp_path / name).text == Draft.at(draft).text
    assert "would overwrite" in str(check(draft, "-o", draft).exception)
    with pytest.raises(InputError, match="would overwrite"):
        library.check_file(draft, demo_10k, output=draft)
    assert draft.read_bytes() == content


def test_only_a_word_draft_takes_comments(check, tmp_path):
    markdown(tmp_path / "memo.md")
    assert "memo.md is not one" in str(check(tmp_path / "memo.md", "-o", tmp_path / "out.docx").exception)
    assert not (tmp_path / "out.docx").exists()


def test_a_bad_line_does_not_stop_a_batch(check, tmp_path):
    lines = [
        json.dumps({"id": "a", "answer": LINES[0]}),
        "{",
        json.dumps({"id": "c", "answer": "x", "documents": ["no"]}),
    ]
    (tmp_path / "batch.jsonl").write_text("\n".join(lines))
    done = check("--batch", tmp_path / "batch.jsonl")
    replies = [(each["id"], each["label"], "error" in each) for each in map(json.loads, done.stdout.splitlines())]
    assert (done.exit_code, replies) == (
        0,
        [("a", "accurate", False), (None, "unverified", True), ("c", "unverified", True)],
    )


@pytest.mark.parametrize(
    "arguments", [(), ("text", "--file", "a.md"), ("--file", "absent.md"), ("absent.docx",), ("text", "-o", "a.txt")]
)
def test_bad_arguments_are_explained(check, arguments):
    assert isinstance(check(*arguments).exception, InputError)

import resource
import subprocess

import pytest
from typer.testing import CliRunner

from tests.cli.test_commands import TIEOUT
from tieout import InputError
from tieout.cli import app

MODEL = "Item,2023,2024\nRevenue,100,120\n"
COMMANDS = {"ask": ["ask", "Revenue in 2024?"], "facts": ["facts"], "quiz": ["quiz"]}


def tieout(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def refusal(*arguments):
    error = tieout(*arguments).exception
    assert isinstance(error, InputError)
    return str(error)


@pytest.fixture
def model(tmp_path):
    (tmp_path / "models").mkdir()
    (path := tmp_path / "models" / "model.csv").write_text(MODEL)
    return path


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("way", ["itself", "folder", "link", "hard link", "linked folder"])
def test_an_input_is_refused_as_the_output_before_any_work(library, tmp_path, model, command, way):
    (tmp_path / "link.csv").symlink_to(model)
    (tmp_path / "hard.csv").hardlink_to(model)
    (tmp_path / "linked").symlink_to(model.parent)
    given, output = {
        "itself": (model, model),
        "folder": (model.parent, model),
        "link": (model, tmp_path / "link.csv"),
        "hard link": (tmp_path / "hard.csv", model),
        "linked folder": (tmp_path / "linked", model),
    }[way]
    assert "would overwrite the input" in refusal(*COMMANDS[command], "--in", given, "-o", output)
    assert model.read_text() == MODEL
    assert not library.list()


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("scope", [[], ["--in", "model"]])
def test_the_original_of_a_document_is_kept(library, model, command, scope):
    library.add(model)
    assert "the original of model" in refusal(*COMMANDS[command], *scope, "-o", model)
    assert model.read_text() == MODEL


def test_a_report_takes_the_place_of_nothing_that_is_checked(tmp_path):
    (page := tmp_path / "page.html").write_text(text := "<p>Revenue was $120 in 2024.</p>")
    assert "overwrite the input" in refusal("check", "--file", page, "-o", page)
    assert "overwrite the input" in refusal("check", "Revenue was $120.", "--in", page, "-o", page)
    assert "leave them out of a batch" in refusal("check", "--batch", page, "-o", page)
    assert page.read_text() == text


def test_an_earlier_export_is_replaced(tmp_path, model):
    (output := tmp_path / "facts.csv").write_text("earlier")
    assert tieout("facts", "--in", model, "-o", output).exit_code == 0
    assert "Revenue" in output.read_text("utf-8-sig")


@pytest.mark.parametrize(
    "content", [b'{"made_by": "machine"}\n{"question": "Sales?", "kind": "none"}\n', b"My notes", b"[1]", b"\xff\xfe"]
)
def test_a_quiz_does_not_replace_a_users_own_set(tmp_path, demo_10k, content):
    (own := tmp_path / "own.jsonl").write_bytes(content)
    assert "did not make" in refusal("quiz", "--in", demo_10k, "-o", own)
    assert own.read_bytes() == content


@pytest.mark.parametrize("command", [["facts"], ["ask", "ROIC in 2023 and 2024?"]])
def test_a_disk_that_fills_during_a_workbook_gets_one_sentence(library, demo_10k, tmp_path, command):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    library.add(demo_10k)
    library.list()
    output = tmp_path / "book.xlsx"
    done = subprocess.run([TIEOUT, *command, "-o", output], capture_output=True, text=True, preexec_fn=limit_files)
    [line] = done.stderr.splitlines()
    assert (done.returncode, line.startswith(f"Cannot write {output}"), output.exists()) == (2, True, False)

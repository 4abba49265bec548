"""The manual is true: its examples run, and it lists what is public."""

import dataclasses
import inspect
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import tieout
from tieout.cli import app

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_tutorial_prints_what_it_shows(tmp_path, demo_10k, monkeypatch):
    shutil.copytree(demo_10k.parent, tmp_path / "src/tieout/cli/demo_filings")
    monkeypatch.setenv("COLUMNS", "120")
    steps = re.findall(r"^\$ tieout (.*)\n((?:(?!```|\$ ).*\n)*)", page("tutorial.md"), re.M)
    assert len(steps) == page("tutorial.md").count("\n$ ") > 0
    for arguments, shown in steps:
        command = [Path(sys.executable).with_name("tieout"), *shlex.split(arguments)]
        printed = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in shown.split("..."))
        assert re.fullmatch(pattern, " ".join(printed.stdout.split())), printed.stdout
        assert printed.returncode < 2


def test_the_notebook_prints_what_it_shows(capsys):
    cells = json.loads((ROOT / "examples/guard_an_assistant.ipynb").read_text("utf-8"))["cells"]
    names = {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec("".join(cell["source"]), names)
        assert capsys.readouterr().out == "".join(line for output in cell["outputs"] for line in output["text"])


@pytest.mark.parametrize(("name", "shown"), [("python.md", "36.7%"), ("checking.md", "hallucination period $48.2")])
def test_a_pages_python_runs(name, shown, tmp_path, demo_10k, monkeypatch, capsys):
    shutil.copy(demo_10k, tmp_path / "report.html")
    monkeypatch.chdir(tmp_path)
    for code in re.findall(r"```python\n(.*?)```", page(name), re.S):
        exec(code, {})
    assert shown in capsys.readouterr().out


def test_the_reference_has_every_signature():
    methods = [each for name, each in vars(tieout.Library).items() if not name.startswith("_")]
    for function in (*methods, tieout.check):
        parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        assert f"{function.__name__}{bare}`".replace("'", '"') in page("python.md")


def test_the_reference_has_every_type_and_field():
    for name in set(tieout.__all__) - {"Library", "check"}:
        assert f"`{name}`" in page("python.md")
        if dataclasses.is_dataclass(kind := getattr(tieout, name)):
            [row] = re.findall(rf"^\| `{name}` \|(.*)", page("python.md"), re.M)
            assert re.findall(r"`(\w+)`", row) == [field.name for field in dataclasses.fields(kind)]


def test_every_command_and_option_is_documented():
    manual = page("commands.md")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"tieout {name}" in manual
        assert all(any(flag in manual for flag in p.opts) for p in command.params if p.opts[0].startswith("-"))


def test_links_lead_to_a_page_and_its_heading():
    for source in PAGES:
        for link, heading in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", source.read_text("utf-8")):
            target = source.parent / link if link else source
            assert target.exists(), f"{source.name} links to {link}"
            if heading:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert heading in anchors, f"{source.name} links to {link}#{heading}"


def test_every_benchmark_has_written_its_table():
    assert not [source.name for source in PAGES if "-->\n<!-- end -->" in source.read_text("utf-8")]

"""An edited file that is added again under its name."""

import pytest
from typer.testing import CliRunner

from tests.support.serving import serving
from tieout.cli import app


@pytest.fixture
def save(tmp_path):
    def save(revenue, name="model.csv"):
        (file := tmp_path / name).parent.mkdir(exist_ok=True)
        file.write_text(f"Line,2024\nRevenue,{revenue}\n" if revenue else "")
        return file

    return save


def revenues(library):
    return {fact.document: fact.value for fact in library.facts()}


def test_the_user_is_told_and_can_then_replace_it(library, save):
    assert library.add(save(500))[0].notices == ()
    library.set("model", company="Velmar Looms")
    assert "this one is model-2" in library.add(save(510))[0].notices[0]
    assert revenues(library) == {"model": 500, "model-2": 510}

    [added] = library.add(save(510), replace=True)
    assert (added.status, added.entry.profile.company) == ("added", "Velmar Looms")
    assert revenues(library) == {"model": 510}
    assert library.list("model-2") == library.list("model")
    assert library.add(save(510), replace=True)[0].status == "unchanged"


def test_nothing_goes_if_the_new_file_fails_or_is_in_doubt(library, save, no_workers):
    library.add(save(500))
    assert "is empty" in library.add(save(None), replace=True)[0].error
    rivals = library.add(save(510, "a/model.csv"), save(520, "b/model.csv"), replace=True)
    assert ["Several of the files" in each.error for each in rivals] == [True, True]
    assert revenues(library) == {"model": 500}


def test_an_edited_copy_does_not_replace_what_it_was_copied_from(library, save):
    library.add(save(500))
    assert library.add(save(500, "copy.csv"))[0].notices == ()
    library.add(save(510, "copy.csv"), replace=True)
    assert revenues(library) == {"copy": 510, "model": 500}


def test_the_command(save):
    def add(revenue, *flags):
        return " ".join(CliRunner().invoke(app, ["add", str(save(revenue)), *flags]).output.split())

    add(500)
    assert "add it with --replace" in add(510)
    assert "It replaces the earlier model." in add(520, "--replace")
    assert "No figures were found" in add("unknown", "--replace")


def test_an_upload(tmp_path):
    with serving(tmp_path / "library") as server:
        for revenue in (500, 510):
            file = "model.csv", f"Line,2024\nRevenue,{revenue}\n"
            added = server.post("/documents?replace=true", files={"file": file}).json()
        assert (added["entry"]["name"], added["notices"]) == ("model", ["It replaces the earlier model."])

import os
import subprocess
import sys

import pytest

from tests.support.narrative import annual
from tieout.core.errors import ModelError
from tieout.models.encoder import DEFAULT_ENCODER, encoder
from tieout.search.retrieve import search

needs_model = pytest.mark.usefixtures("downloaded")


@pytest.fixture
def downloaded():
    try:
        encoder()
    except ModelError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def offline(**settings):
    """The hub reads its settings on import, so this takes a process of its own."""
    code = "from tieout.models.encoder import encoder; print(encoder().embed(['debt']).shape)"
    environment = os.environ | {"HF_HUB_OFFLINE": "1"} | settings
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False)


@needs_model
def test_like_sentences_are_nearer_and_do_not_depend_on_their_batch():
    first, like, unlike = encoder().embed(["Sales fell.", "Revenue declined.", "The lease ends in June."])
    assert first @ like > first @ unlike + 0.2
    assert (encoder().embed(["Sales fell."])[0] == first).all()


@needs_model
def test_a_cached_encoder_needs_no_network():
    assert offline().stdout.strip() == "(1, 384)"


@needs_model
def test_a_search_uses_the_encoder_that_is_named(monkeypatch):
    plain = search([annual()], "lease cost")
    monkeypatch.setenv("TIEOUT_ENCODER", DEFAULT_ENCODER)
    encoded = search([annual()], "lease cost")
    assert encoded[0].text.startswith("Operating lease cost")
    assert [hit.score for hit in encoded] != [hit.score for hit in plain]


def test_one_that_cannot_be_downloaded_names_the_remedy(tmp_path):
    last_line = offline(HF_HUB_CACHE=str(tmp_path)).stderr.splitlines()[-1]
    assert last_line.startswith("tieout.core.errors.ModelError: The model")
    assert "set TIEOUT_ENCODER to a folder" in last_line


@pytest.mark.parametrize(
    ("files", "message"), [((), "has no model.onnx"), (("model.onnx", "tokenizer.json"), "damaged")]
)
def test_a_folder_without_a_model_is_an_error(files, message, tmp_path, monkeypatch):
    for name in files:
        (tmp_path / name).write_text("not a model")
    monkeypatch.setenv("TIEOUT_ENCODER", str(tmp_path))
    with pytest.raises(ModelError, match=message):
        encoder()


def test_a_missing_folder_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_ENCODER", str(tmp_path / "absent"))
    with pytest.raises(ModelError, match="neither a folder nor"):
        encoder()

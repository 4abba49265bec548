import os
import shutil

import pytest

import tieout
from tests.conftest import DEMO
from tests.support.serving import serving


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    with tieout.Library(folder := tmp_path_factory.mktemp("served")) as library:
        library.add(DEMO)
    return folder


@pytest.fixture
def server(own_settings, demo_folder):
    """A client of a server whose library, a copy of its own, holds the demo's filings."""
    with serving(shutil.copytree(demo_folder, os.environ["TIEOUT_LIBRARY"])) as client:
        yield client


@pytest.fixture
def empty_server(own_settings):
    with serving(os.environ["TIEOUT_LIBRARY"]) as client:
        yield client

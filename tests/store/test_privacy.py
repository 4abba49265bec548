"""A library holds its owner's files and conversations."""

import os
import stat

import pytest

import tieout

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_library_is_its_owners_alone(tmp_path):
    tieout.Library(tmp_path / "new").close()
    assert (mode(tmp_path / "new"), mode(tmp_path / "new/library.sqlite")) == (0o700, 0o600)


def test_what_its_owner_has_shared_stays_shared(tmp_path):
    tmp_path.chmod(0o755)
    tieout.Library(tmp_path).close()
    assert (mode(tmp_path), mode(tmp_path / "library.sqlite")) == (0o755, 0o600)
    (tmp_path / "library.sqlite").chmod(0o660)
    tieout.Library(tmp_path).close()
    assert mode(tmp_path / "library.sqlite") == 0o660

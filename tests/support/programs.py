"""Tests that need another program skip without it, except in CI, which installs them all."""

import os

import pytest


def missing(reason: str) -> None:
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

"""Checks on the values that users set."""

from contextlib import suppress

from tieout.core.errors import InputError


def fraction(setting: str | float, complaint: str) -> float:
    """The setting as a number from 0 to 1. Anything else is refused with the complaint."""
    with suppress(ValueError):
        if 0 <= float(setting) <= 1:
            return float(setting)
    raise InputError(complaint)

"""The Python API and the flags are frozen. A release may add to promised.txt, and may change nothing that is in it."""

import dataclasses
import inspect
import re
from pathlib import Path

import typer

import tieout
from tieout.cli import app

PROMISED = Path(__file__).with_name("promised.txt")


def signature(function):
    """With no types' modules, which are not public."""
    return re.sub(r"(?:[a-z_]+\.)+(?=[A-Za-z])", "", str(inspect.signature(function)))


def python_api():
    for name in tieout.__all__:
        public = getattr(tieout, name)
        if inspect.isfunction(public) or dataclasses.is_dataclass(public):
            yield f"{name}{signature(public)}"
        elif issubclass(public, Exception):
            yield f"{name}({public.__base__.__name__})"
        else:
            methods = (each for each in vars(public) if each == "__init__" or not each.startswith("_"))
            yield from (f"{name}.{each}{signature(getattr(public, each))}" for each in methods)


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        if not command.hidden:
            yield f"tieout {name}"
            for each in command.params:
                terms = "required" if each.required else f"default {each.default}"
                yield f"  {' '.join(each.opts)}: {terms}{', repeated' * (each.multiple or each.nargs < 0)}"


def test_the_python_api_and_the_flags_are_as_promised():
    assert [*python_api(), *flags()] == PROMISED.read_text("utf-8").splitlines()

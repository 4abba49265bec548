"""The `define` command."""

from collections.abc import Sequence
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, open_library
from tieout.cli.terminal import notify, show_json, show_table
from tieout.core.errors import InputError
from tieout.core.metric_table import Definition


def define(
    name: Annotated[str | None, typer.Argument(help='Such as "net debt". Leave it out to list them all.')] = None,
    formula: Annotated[str | None, typer.Argument(help='Such as "total_debt - cash".')] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the named definition.")] = False,
    built_in: Annotated[bool, typer.Option("--built-in", help="Also list tieout's own lines and metrics.")] = False,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Save, list or remove house definitions: metrics of your own, for ask, table and check."""
    with open_library(location) as library:
        if name is None and not remove:
            _show(library.definitions(built_in=built_in), as_json)
        elif name is not None and remove and formula is None and not built_in:
            library.undefine(name)
            notify(f"Removed {name}.")
        elif name is not None and formula is not None and not (remove or built_in):
            _show([library.define(name, formula)], as_json)
        else:
            raise InputError("Give NAME FORMULA to save a definition, --remove NAME to remove one, or neither to list.")


def _show(definitions: Sequence[Definition], as_json: bool) -> None:
    if as_json:
        show_json(definitions)
    elif definitions:
        rows = (
            (each.name, each.symbol, f"house, replaces {each.replaces}" if each.replaces else each.kind, each.formula)
            for each in definitions
        )
        show_table(("Name", "In formulas", "Kind", "Formula"), rows)
    else:
        notify('There are no house definitions: save one with `tieout define "net debt" "total_debt - cash"`.')

"""Commands that show what was read."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, Scope, open_library
from tieout.cli.terminal import NEGATIVE, notify, show, show_json, show_table
from tieout.core.errors import InputError
from tieout.core.fact import Fact
from tieout.export.inputs import keep_inputs
from tieout.export.records import to_record


def facts(
    scope: Scope = None,
    as_json: AsJson = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a .parquet, .csv or .xlsx file.")
    ] = None,
    location: Location = None,
) -> None:
    """Show every number that was read, with its meaning and its place."""
    if as_json and output:
        raise InputError("--json and --output were both given: choose one.")
    with open_library(location, output, scope) as library:
        found = library.facts(scope)
    if output:
        from tieout.export.facts import write_facts

        write_facts(found, output)
        notify(f"Wrote {len(found):,} facts to {output}.")
    elif as_json:
        show_json(found)
    elif found:
        headers = "Document", "Page", "Row", "Column", "Printed", "Value", "Unit", "Period"
        show_table(headers, map(_fact_row, found), numeric=["Page", "Printed", "Value"])
    else:
        notify("There are no facts in scope: add a filing with `tieout add FILE`.")


def _fact_row(fact: Fact) -> tuple[object, ...]:
    period = f"{fact.start} to {fact.end}" if fact.start else fact.end
    row = " > ".join((*fact.path, fact.label))
    return fact.document, fact.page, row, fact.column, fact.text, to_record(fact.value), fact.unit, period


def ties(scope: Scope = None, as_json: AsJson = False, location: Location = None) -> None:
    """Check that sums foot, and that statements, notes, prose and filings agree."""
    with open_library(location) as library:
        found = library.ties(scope)
    breaks = [tie for tie in found if tie.status == "break"]
    if as_json:
        show_json(found)
    else:
        for tie in found:
            if colour := {"break": "red", "footnoted": "yellow"}.get(tie.status):
                show(f"{_place(tie.document, tie.page)}: {tie.description}", colour)
        counts = Counter(tie.status for tie in found)
        tally = f"{counts['holds']:,} exact, {counts['rounding']:,} within rounding, {len(breaks):,} broken"
        tally += f", {counts['footnoted']:,} with a footnoted difference" if counts["footnoted"] else ""
        show(f"{len(found):,} checked: {tally}.", "bold")
    if breaks:
        raise typer.Exit(NEGATIVE)


def search(
    words: Annotated[str, typer.Argument(help="What to look for, in any words.")],
    scope: Scope = None,
    limit: Annotated[int, typer.Option(min=1, help="How many results to show.")] = 10,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Find the cells, sentences and figures that best fit some words."""
    with open_library(location) as library:
        hits = library.search(words, scope, limit=limit)
    if not hits:
        notify("Nothing was found: try other words, or see `tieout list` for what the library holds.")
        raise typer.Exit(NEGATIVE)
    if as_json:
        show_json(hits)
        return
    for hit in hits:
        show(" > ".join([_place(hit.document, hit.page), *hit.section[-2:]]), "dim")
        show(f"  {hit.text}")


def overlay(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A PDF.")],
    page: Annotated[int, typer.Argument(help="Counted from 1.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png")] = Path("overlay.png"),
) -> None:
    """For maintainers: draw the blocks and grids that were detected over a page."""
    from tieout.export.files import replacing
    from tieout.read.pdf.overlay import draw_page

    keep_inputs(output, [file])
    image = draw_page(file.read_bytes(), page)
    with replacing(output) as temporary:
        image.save(temporary, "PNG")
    notify(f"Wrote {output}.")


def _place(document: str, page: int | None) -> str:
    return f"{document}, page {page}" if page else document

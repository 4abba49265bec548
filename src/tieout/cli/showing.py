"""The `show` command."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, open_library
from tieout.cli.terminal import notify, show, show_json, show_table
from tieout.core.extract import Extract, ExtractBlock


def show_part(
    document: Annotated[str, typer.Argument(help="A document's name, or a path to add first.")],
    page: Annotated[int | None, typer.Option(metavar="N", help="A page, counted as citations count them.")] = None,
    section: Annotated[
        str | None, typer.Option(metavar="WORDS", help='Such as "Note 13", "Item 1A", "debt" or "debt table".')
    ] = None,
    node: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="That of a section, a table, a fact or a sentence.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save as .xlsx, .csv or .md.", readable=False)
    ] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Show a page, a section or note, or one table, whole. With none of them, list the contents."""
    with open_library(location, output, [document]) as library:
        extract = library.show(document, page=page, section=section, id=node)
        if output:
            library.export(extract, output)
            notify(f"Wrote {output}, with {extract.title} ({extract.place}).")
    if as_json:
        show_json([extract])
    elif not output:
        _print(extract)
    for note in extract.notes:
        notify(note, "yellow")
    if extract.blocks and extract.others:
        notify("\n  ".join(("Also fitting these words; choose one with --id:", *map(str, extract.others))), "yellow")


def _print(extract: Extract) -> None:
    show(extract.title, "bold")
    show(", ".join(filter(None, (extract.company, extract.place))), "dim")
    for number, (page, blocks) in enumerate(groupby(extract.blocks, lambda block: block.page)):
        if number and page:
            show(f"\n[page {page}]", "dim")
        for block in blocks:
            if block is not extract.blocks[0] or block.text.rstrip(" .:") != extract.title:
                _print_block(block)
    if not extract.blocks:
        show_table(("Section", "Page", "Id"), ((e.title, e.page, e.id) for e in extract.others), numeric=["Page"])


def _print_block(block: ExtractBlock) -> None:
    from tieout.extracts.text import figure_columns, flattened

    show()
    if block.text:
        show(block.text, "bold" if block.kind == "heading" else None)
    if block.rows:
        lines = [texts for _, texts in flattened(block.rows)]
        headers = lines.pop(0) if block.rows[0].header else [""] * len(lines[0])
        show_table(headers, lines, numeric=figure_columns(block.rows), indent=2)
        show(f"  id {block.id}", "dim")

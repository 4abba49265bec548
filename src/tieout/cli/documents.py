"""Commands that keep the library."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, open_library
from tieout.cli.terminal import ERROR, complain, notify, progress_bar, show, show_json, show_table
from tieout.core.ledger import Added, Entry


def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.", readable=False)],
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Read filings into the library."""
    with open_library(location) as library, progress_bar() as bar:
        task = bar.add_task("Reading", total=None)
        outcomes = library.add(*paths, progress=lambda _, total: bar.update(task, advance=1, total=total))
    report_all(outcomes, as_json)


def report_all(outcomes: Sequence[Added], as_json: bool) -> None:
    for outcome in outcomes:
        _report(outcome, as_json)
    if any(outcome.error for outcome in outcomes):
        raise typer.Exit(ERROR)


def _report(outcome: Added, as_json: bool) -> None:
    if as_json:
        show_json([outcome])
    elif outcome.entry and outcome.status == "added":
        show(f"Added {outcome.entry.name}: {_summary(outcome.entry)}.")
    elif outcome.entry:
        show(f"{outcome.path.name} is already in the library, as {outcome.entry.name}.")
    if outcome.error:
        complain(outcome.error if outcome.path.name in outcome.error else f"{outcome.path.name}: {outcome.error}")
    for notice in outcome.entry.notices if outcome.entry else ():
        notify(f"{outcome.path.name}: {notice}", "yellow")


def _summary(entry: Entry) -> str:
    profile = entry.profile
    parts = profile.company, profile.form, profile.period_end and f"to {profile.period_end}", f"{entry.facts:,} facts"
    return ", ".join(part for part in parts if part)


def list_documents(as_json: AsJson = False, location: Location = None) -> None:
    """List the library's documents."""
    with open_library(location) as library:
        entries = library.list()
    if as_json:
        show_json(entries)
    elif entries:
        rows = (
            (e.name, e.profile.company, e.profile.ticker, e.profile.form, e.profile.period_end, f"{e.facts:,}")
            for e in entries
        )
        show_table(("Document", "Company", "Ticker", "Form", "Period end", "Facts"), rows, numeric=["Facts"])
    else:
        notify("The library is empty: add a filing with `tieout add FILE`, or try `tieout demo`.")


def remove(
    document: Annotated[str, typer.Argument(help="Its name, as `tieout list` shows it.")], location: Location = None
) -> None:
    """Remove a document from the library. The file that it came from is left alone."""
    with open_library(location) as library:
        library.remove(document)
    show(f"Removed {document}.")

"""Commands that keep the library."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, open_library
from tieout.cli.terminal import ERROR, complain, notify, progress_bar, show, show_json, show_table
from tieout.core.ledger import Added, Entry

MOST_RESTATED = 3  # figures that are named for one file
Ray = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read on a running Ray cluster: its head's HOST:PORT, or auto.")
]


def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.", readable=False)],
    replace: Annotated[bool, typer.Option("--replace", help="In place of the documents with the same names.")] = False,
    ray: Ray = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Read filings into the library. Run again, it goes on where it stopped."""
    with open_library(location) as library, reporting("Reading") as progress:
        outcomes = library.add(*paths, progress=progress, ray=ray, replace=replace)
    report_all(outcomes, as_json)


def rebuild(ray: Ray = None, location: Location = None) -> None:
    """After an upgrade, read the stored originals again and index them."""
    with open_library(location) as library, reporting("Rebuilding") as progress:
        outcomes = library.rebuild(progress=progress, ray=ray)
    rebuilt = sum(outcome.error is None for outcome in outcomes)
    show(f"Rebuilt {rebuilt:,} of the {len(outcomes):,} that needed it." if outcomes else "Nothing needs rebuilding.")
    if rebuilt < len(outcomes):
        raise typer.Exit(ERROR)


@contextmanager
def reporting(doing: str) -> Iterator[Callable[[Added, int], None]]:
    """Each failure is told at once, as a long run may never reach its end."""
    # Ray prints its notices, such as of a dead node, where the results belong.
    with redirect_stdout(sys.stderr), progress_bar() as bar:
        task = bar.add_task(doing, total=None)

        def progress(outcome: Added, total: int) -> None:
            bar.update(task, advance=1, total=total)
            if error := outcome.error:
                complain(error if outcome.path.name in error else f"{outcome.path.name}: {error}")

        yield progress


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
    notices = [*outcome.notices, *(outcome.entry.notices if outcome.entry else ()), *outcome.restates[:MOST_RESTATED]]
    if more := len(outcome.restates[MOST_RESTATED:]):
        notices.append(f"It changes {more} more of the earlier figures: `tieout statements` marks the recast periods.")
    for notice in notices:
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


def set_document(
    document: Annotated[str, typer.Argument(help="Its name, as `tieout list` shows it.")],
    company: Annotated[str | None, typer.Option(metavar="NAME", help="It joins the company of that name.")] = None,
    ticker: Annotated[str | None, typer.Option(metavar="T", help="The company's ticker.")] = None,
    form: Annotated[str | None, typer.Option(metavar="F", help="Such as 10-K, 20-F or earnings release.")] = None,
    period_end: Annotated[str | None, typer.Option(metavar="DATE", help="As in 2024-12-31.")] = None,
    alias: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another name for the company.")] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Correct a document's company, ticker, form or period. An empty value withdraws what was set."""
    with open_library(location) as library:
        entry = library.set(document, company=company, ticker=ticker, form=form, period_end=period_end, aliases=alias)
    if as_json:
        show_json([entry])
    else:
        known_as = ", ".join(filter(None, (entry.profile.ticker, *entry.profile.correction.aliases)))
        show(f"Set {entry.name}: {_summary(entry)}." + (f" It also answers to {known_as}." if known_as else ""))


def remove(
    document: Annotated[str, typer.Argument(help="Its name, as `tieout list` shows it.")], location: Location = None
) -> None:
    """Remove a document from the library. The file that it came from is left alone."""
    with open_library(location) as library:
        library.remove(document)
    show(f"Removed {document}.")

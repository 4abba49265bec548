"""The `changes` command."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, open_library
from tieout.cli.terminal import notify, show_json, show_paged
from tieout.core.change import Change
from tieout.core.ledger import Entry
from tieout.export import redline


def changes(
    old: Annotated[str, typer.Argument(help="The earlier filing: a name, or a path to add first.")],
    new: Annotated[str, typer.Argument(help="The later one, of the same company.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.html", help="Write them side by side.", readable=False),
    ] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Show what changed between two filings, with what matters most first."""
    with open_library(location, output, (old, new)) as library:
        found = library.changes(old, new, output=output)
        [before], [after] = library.list(old), library.list(new)
    for caution in redline.cautions(before, after):
        notify(caution, "yellow")
    if output:
        notify(f"Wrote {output}. {redline.tally(found)}.")
    if as_json:
        show_json(found)
    elif not output:
        show_paged(_lines(found, before, after))


def _lines(found: Sequence[Change], old: Entry, new: Entry) -> Iterator[str]:
    company = f"{new.profile.company}: " if new.profile.company else ""
    yield f"{company}{redline.filing_title(old)} to {redline.filing_title(new)}"
    yield f"{redline.tally(found)}."
    topics = redline.topics_of(found)
    if len(found) > redline.FIRST_SCREEN:
        yield "\nWhat matters most"
        for topic in topics[: redline.FIRST_SCREEN]:
            yield f"{topic.number:>2}. {redline.clipped(topic.title, 130)} ({redline.tally(topic.changes)})"
            yield _line(topic.gist, briefly=True)
        yield "\nAll changes: + added, - removed, ~ reworded, = restated. `-o FILE.html` sets them side by side."
    for topic in topics:
        yield f"\n{topic.number:>2}. {topic.title}"
        yield from map(_line, topic.changes)


def _line(change: Change, *, briefly: bool = False) -> str:
    pages = redline.pages_of(change)
    return f"    {redline.SIGNS[change.kind]} {redline.in_words(change, briefly=briefly)}{f' ({pages})' * bool(pages)}"

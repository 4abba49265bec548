"""Results go to standard output; progress, notices and errors to standard error."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console

from tieout.export.records import to_record

if TYPE_CHECKING:
    from rich.progress import Progress

# Exit statuses, as grep's.
NEGATIVE = 1
ERROR = 2

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")


def _console(*, stderr: bool = False) -> Console:
    # Filings' text is never markup.
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    return console if console.is_terminal else Console(stderr=stderr, markup=False, emoji=False, width=10_000)


def show(text: str = "", style: str | None = None) -> None:
    _console().print(text.translate(_CONTROLS), style=style, soft_wrap=True, highlight=False)


def show_paged(lines: Iterable[str]) -> None:
    """A long text whose top matters most. Only a terminal gets a pager."""
    import pydoc

    pydoc.pager("".join(f"{line.translate(_CONTROLS)}\n" for line in lines))


def notify(text: str, style: str | None = None) -> None:
    _console(stderr=True).print(text.translate(_CONTROLS), style=style, soft_wrap=True, highlight=False)


def complain(text: str) -> None:
    notify(text, "red")


def show_json(results: Iterable[object]) -> None:
    for result in results:
        print(json.dumps(to_record(result)), flush=True)


def show_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, numeric: Collection[str | int] = (), indent: int = 0
) -> None:
    """`numeric` has the headers, or the positions, of the columns that are set to the right."""
    from rich.padding import Padding
    from rich.table import Column, Table

    columns = (
        Column(name.translate(_CONTROLS), justify="right" if {name, n} & set(numeric) else "left", overflow="fold")
        for n, name in enumerate(headers)
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else str(cell).translate(_CONTROLS) for cell in row))
    _console().print(Padding(table, (0, 0, 0, indent), expand=False))


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar that shows only on a terminal, and leaves nothing behind."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = _console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as bar:
        yield bar

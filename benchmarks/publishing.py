"""Figures into the docs, so that none is copied by hand."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from benchmarks.bench import Table, Target

_TARGET_HEADER = ("Figure", "Target", "Measured", "Met", "Command")
_MET = {True: "yes", False: "**no**", None: ""}


def markdown(table: Table) -> str:
    return "".join([_row(table.header), "|---" * len(table.header) + "|\n", *map(_row, table.rows)])


def table_of(benchmark: str, targets: Sequence[Target]) -> Table:
    rows = [(each.figure, each.goal, each.measured, _MET[each.met], _command(benchmark)) for each in targets]
    return Table("targets", _TARGET_HEADER, rows)


def publish(docs: Path, table: Table) -> None:
    _rewrite(docs, table.name, lambda _: markdown(table))


def publish_targets(docs: Path, benchmark: str, targets: Sequence[Target], order: Sequence[str]) -> None:
    """The other benchmarks' rows stay as they are."""
    ours = table_of(benchmark, targets)

    def merged(old: str) -> str:
        rows = {name: [row for row in old.splitlines(keepends=True) if _command(name) in row] for name in order}
        rows[benchmark] = list(map(_row, ours.rows))
        return markdown(Table(ours.name, ours.header, [])) + "".join(row for name in order for row in rows[name])

    _rewrite(docs, ours.name, merged)


def _command(benchmark: str) -> str:
    return f"`make bench ONLY={benchmark}`"


def _row(cells: Iterable[object]) -> str:
    return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |\n"


def _rewrite(docs: Path, name: str, change: Callable[[str], str]) -> None:
    block = re.compile(rf"(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    for page in docs.rglob("*.md"):
        text, count = block.subn(lambda old: change(old[0]), page.read_text("utf-8"), count=1)
        if count:
            page.write_text(text, "utf-8")
            return
    raise SystemExit(f"No page in {docs} has a place for the table: add <!-- {name} --> and <!-- end --> to one.")

"""Exact, cited answers from company filings.

with tieout.Library() as library:
    print(library.ask("What was the gross margin in 2024?", "report.pdf"))
"""

from typing import TYPE_CHECKING

from tieout.core.answer import Answer, Citation, Point, Turn
from tieout.core.errors import InputError, LibraryError, ModelError, ProgramError, SourceError, TieoutError
from tieout.core.evaluation import Estimate, Evaluation, Graded
from tieout.core.hit import Hit
from tieout.core.ledger import Added, Entry, Fact, Profile
from tieout.core.metric_table import Definition, MetricTable, TableBlock, TableCell, TableColumn, TableRow
from tieout.core.tie import Tie
from tieout.core.verdict import Claim, Verdict

if TYPE_CHECKING:
    from tieout.library import Library
    from tieout.verify.passages import check

__all__ = [
    "Added",
    "Answer",
    "Citation",
    "Claim",
    "Definition",
    "Entry",
    "Estimate",
    "Evaluation",
    "Fact",
    "Graded",
    "Hit",
    "InputError",
    "Library",
    "LibraryError",
    "MetricTable",
    "ModelError",
    "Point",
    "Profile",
    "ProgramError",
    "SourceError",
    "TableBlock",
    "TableCell",
    "TableColumn",
    "TableRow",
    "Tie",
    "TieoutError",
    "Turn",
    "Verdict",
    "check",
]


def __getattr__(name: str) -> object:
    # The database's imports are slow, and a process that only reads files has no need of them.
    if name == "Library":
        from tieout.library import Library

        return Library
    if name == "check":
        from tieout.verify.passages import check

        return check
    raise AttributeError(f"module 'tieout' has no attribute {name!r}")

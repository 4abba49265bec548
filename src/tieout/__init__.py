"""Exact, cited answers from company filings.

with tieout.Library() as library:
    print(library.ask("What was the gross margin in 2024?", "report.pdf"))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tieout.core.answer import Alternative, Answer, Citation, Point, Turn
from tieout.core.change import Change, Edit
from tieout.core.correction import Correction
from tieout.core.earnings import BridgeRow, EarningsRow, EarningsSheet, Guidance, GuidedRange, Reconciliation
from tieout.core.errors import InputError, LibraryError, ModelError, ProgramError, SourceError, TieoutError
from tieout.core.evaluation import Estimate, Evaluation, Graded
from tieout.core.extract import Extract, ExtractBlock, ExtractCell, ExtractRow, Pointer
from tieout.core.fact import Fact, Owner
from tieout.core.hit import Hit
from tieout.core.ledger import Added, Entry, Profile
from tieout.core.metric_table import Definition, MetricTable, TableBlock, TableCell, TableColumn, TableRow
from tieout.core.period import Calendar
from tieout.core.statement import FinancialStatement, StatementColumn, StatementRow
from tieout.core.tie import Tie
from tieout.core.verdict import Claim, Verdict

__version__ = "0.1.0"
__all__ = [
    "Added",
    "Alternative",
    "Answer",
    "BridgeRow",
    "Calendar",
    "Change",
    "Citation",
    "Claim",
    "Correction",
    "Definition",
    "EarningsRow",
    "EarningsSheet",
    "Edit",
    "Entry",
    "Estimate",
    "Evaluation",
    "Extract",
    "ExtractBlock",
    "ExtractCell",
    "ExtractRow",
    "Fact",
    "FinancialStatement",
    "Graded",
    "Guidance",
    "GuidedRange",
    "Hit",
    "InputError",
    "Library",
    "LibraryError",
    "MetricTable",
    "ModelError",
    "Owner",
    "Point",
    "Pointer",
    "Profile",
    "ProgramError",
    "Reconciliation",
    "SourceError",
    "StatementColumn",
    "StatementRow",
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

if TYPE_CHECKING:
    from tieout.library import Library
    from tieout.verify.passages import check
else:
    # The database's imports are slow, and a process that only reads files has no need of them.
    _LAZY = {"Library": "tieout.library", "check": "tieout.verify.passages"}

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'tieout' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

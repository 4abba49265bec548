"""Standard lines: revenue, capital expenditure and the rest, however a company names and signs them."""

from tieout.ledger.lines.assign import assign_lines
from tieout.ledger.lines.catalog import LINES, Line
from tieout.ledger.lines.concepts import is_tagged
from tieout.ledger.lines.debt import PARTS_OF_DEBT
from tieout.ledger.lines.signs import canonical_value

__all__ = ["LINES", "PARTS_OF_DEBT", "Line", "assign_lines", "canonical_value", "is_tagged"]

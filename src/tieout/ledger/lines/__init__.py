"""Standard lines: revenue, capital expenditure and the rest, however a company names and signs them."""

from tieout.ledger.lines.assign import BASIC_OF, assign_lines, is_basic_too
from tieout.ledger.lines.catalog import LINES, Line
from tieout.ledger.lines.concepts import is_tagged
from tieout.ledger.lines.debt import PARTS_OF_DEBT
from tieout.ledger.lines.signs import canonical_value

__all__ = ["BASIC_OF", "LINES", "PARTS_OF_DEBT", "Line", "assign_lines", "canonical_value", "is_basic_too", "is_tagged"]

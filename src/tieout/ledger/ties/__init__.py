"""Whether a filing's numbers agree with one another, and with the filings before it."""

from tieout.ledger.ties.check import check_ties

__all__ = ["check_ties"]

"""Answers in words: the filing's own sentences, selected and cited."""

from tieout.plan.quotes.choose import quote
from tieout.plan.quotes.quotation import Quotation

__all__ = ["Quotation", "quote"]

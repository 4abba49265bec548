"""Answers in words: the filing's own sentences, selected and cited."""

from tieout.quote.choose import quote
from tieout.quote.quotation import Quotation

__all__ = ["Quotation", "quote"]

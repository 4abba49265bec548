"""Retrieval: sections, then paragraphs and tables, then sentences, rows and cells."""

from tieout.search.retrieve import search

__all__ = ["search"]

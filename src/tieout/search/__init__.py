"""Retrieval: sections, then paragraphs and tables, then sentences, rows and cells."""

"""Find a page, a section or a table in a document, and set it out whole."""

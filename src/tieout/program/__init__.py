"""The formula language: a subset of Python expressions, interpreted over exact quantities and never evaluated."""

"""Statements, tables and screens, as plain results."""

"""Seeded scripts that rebuild the shipped weights."""

"""Trains the resolver of leaves."""

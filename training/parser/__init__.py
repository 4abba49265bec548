"""Trains the parser of questions."""

"""Encoders and the small trained weights."""

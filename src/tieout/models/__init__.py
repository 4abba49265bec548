"""Words, vectors, encoders and the small trained models."""

from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"

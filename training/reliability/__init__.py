"""The reliability index's corpus, and the choice of its thresholds."""

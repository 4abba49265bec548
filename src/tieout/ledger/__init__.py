"""What a document's numbers mean: their labels, scale, unit, period and notes."""

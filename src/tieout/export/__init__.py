"""Results as files and plain records."""

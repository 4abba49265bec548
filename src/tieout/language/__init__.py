"""Text to queries, with no filing in sight."""

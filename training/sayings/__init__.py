"""Train the judge of statements in words."""

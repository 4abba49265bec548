"""Plan a question, run it, and word the reply."""

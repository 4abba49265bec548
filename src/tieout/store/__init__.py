"""Where ledgers are kept: a database, or memory."""

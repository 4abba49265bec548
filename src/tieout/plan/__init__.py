"""From a question to ranked programs: link, propose, rank, decline."""

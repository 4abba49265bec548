"""Planning through an LLM: it chooses among figures and writes programs, and never supplies a number."""

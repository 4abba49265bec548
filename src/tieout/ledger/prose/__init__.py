"""Facts from sentences: each amount with the words that say what it is, and its period."""

from tieout.ledger.prose.facts import prose_facts

__all__ = ["prose_facts"]

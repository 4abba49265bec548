"""The documents that a search is about."""

from collections.abc import Sequence

from tieout.core.ledger import Entry
from tieout.models.words import terms
from tieout.plan.companies import Directory


def scoped(words: str, entries: Sequence[Entry]) -> tuple[str, Sequence[Entry]]:
    """The words with "it" for each company that they name, and those companies' documents, or else all."""
    mentions, rest = Directory(entries).mentions(words), words
    for mention in reversed(mentions):
        pronoun = "its" if words[: mention.end].endswith(("'s", "’s")) else "it"
        rest = f"{rest[: mention.start]}{pronoun}{rest[mention.end :]}"
    named = {entry.name for mention in mentions for company in mention.companies for entry in company.entries}
    return rest if terms(rest) else words, [entry for entry in entries if entry.name in named] or entries

"""Choose how to search: a few filings closely, or many through the library's index."""

import re
from collections.abc import Sequence

from tieout.core.hit import Hit
from tieout.core.ledger import Entry
from tieout.language.scope import named_in, scoped
from tieout.search.query import check_words, surveyed
from tieout.search.retrieve import search
from tieout.search.wide import search_widely
from tieout.store.index import LibraryIndex

FEW = 12  # documents


def search_library(index: LibraryIndex, words: str, given: Sequence[Entry] | None, limit: int) -> list[Hit]:
    database = index.database
    check_words(words)
    if surveyed(words):
        return search_widely(index, words, limit, given)
    if given is None:
        given = named_in(database, [words], surely=True) if database.is_large() else database.entries()
    if not given:
        return search_widely(index, words, limit, None)
    subject, entries = scoped(words, given)
    if len(entries) > FEW:
        entries = _of_the_years(words, entries) or entries
    if len(entries) > FEW:
        return search_widely(index, subject, limit, entries)
    return search([database.ledger(entry.name) for entry in entries], subject, limit)


def _of_the_years(words: str, entries: Sequence[Entry]) -> Sequence[Entry]:
    """A fiscal year may begin in the year before the one that it is named for, or end in the year after."""
    years = {int(year) + off for year in re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", words) for off in (-1, 0, 1)}
    return [entry for entry in entries if entry.profile.period_end and entry.profile.period_end.year in years]

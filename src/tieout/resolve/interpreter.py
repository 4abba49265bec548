"""A question to its readings, by way of the parser's queries."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache, lru_cache, partial

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.ledger import Corpus, Entry
from tieout.language.companies import Directory
from tieout.language.parser import shipped_parser
from tieout.language.query import Parse
from tieout.language.text import TURN
from tieout.ledger.company_keys import bare, core
from tieout.program.metrics import BUILT_IN, Metrics
from tieout.resolve.catalog import Catalog
from tieout.resolve.ranking import rank
from tieout.resolve.reading import Understanding
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import NoCompanyError, Scope

MOST_TURNS = 6
COMPANIES_IN_MEMORY = 32
LIKE_A_SLIP = 0.9


class Interpreter:
    def __init__(self, corpus: Corpus, metrics: Metrics = BUILT_IN) -> None:
        self.corpus, self.metrics = corpus, metrics
        self.directory_of = lru_cache(COMPANIES_IN_MEMORY)(partial(Directory, metrics=metrics))
        self.books_of = lru_cache(COMPANIES_IN_MEMORY)(self._books)
        self.resolver_of = lru_cache(COMPANIES_IN_MEMORY)(self._resolver)

    def understand(self, turns: Sequence[str], entries: Sequence[Entry]) -> Understanding:
        """The last turn."""
        turns = turns[-MOST_TURNS - 1 :]
        return self.ranked(parses_of(turns, self.directory_of(tuple(entries))), turns, entries)

    def ranked(self, parses: Sequence[Parse], turns: Sequence[str], entries: Sequence[Entry]) -> Understanding:
        directory = self.directory_of(tuple(entries))

        @cache
        def company_named(name: str) -> Resolver:
            found = _called(name, directory) if name else _implied(turns, directory)
            if len(found) != 1:
                raise NoCompanyError(name, found)
            return self.resolver_of(found[0])

        return rank([_of_a_part(each, directory) for each in parses], Scope(company_named, turns[-1]))

    def _books(self, company: Company) -> Books:
        return Books([self.corpus.ledger(entry.name) for entry in company.entries])

    def _resolver(self, company: Company) -> Resolver:
        return Resolver(Catalog(self.books_of(company), self.metrics))


def parses_of(turns: Sequence[str], directory: Directory) -> list[Parse]:
    text = TURN.join(turn.replace("||", " ") for turn in turns)
    names = [(each.start, each.start + len(bare(text[each.start : each.end]))) for each in directory.mentions(text)]
    return shipped_parser().parse(text, names)


def _of_a_part(parse: Parse, directory: Directory) -> Parse:
    """A subsidiary or a brand that stands as the company is the owner of the figures."""
    query, name = parse.query, parse.query.words("co")
    if not name or directory.called(name) or len(directory.owners(name)) != 1:
        return parse
    query = replace(query, settings=tuple(each for each in query.settings if each[0] != "co"))
    for leaf in query.leaves:
        query = query.replacing(leaf, replace(leaf, settings=(*leaf.settings, ("of", name))))
    return replace(parse, query=query)


def _called(name: str, directory: Directory) -> Sequence[Company]:
    """A name may have a slip in it, and documents that name no company may be anyone's."""
    if found := directory.called(name):
        return found
    said, everyone = core(name), directory.companies
    alike = [
        company
        for company in everyone
        if SequenceMatcher(None, "".join(said), "".join(core(company.name or "")[: len(said)])).ratio() > LIKE_A_SLIP
    ]
    if len(said) > 1 and alike:
        return alike
    return () if any(company.name for company in everyone) else everyone


def _implied(turns: Sequence[str], directory: Directory) -> Sequence[Company]:
    """Where a query has no company: the last that was named, or whose brand was, or else the only one."""
    for turn in reversed(turns):
        if found := {company for each in directory.mentions(turn) for company in each.companies}:
            return list(found)
    return directory.owners(" ; ".join(turns)) or directory.companies

"""A question to its readings, by way of the parser's queries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache, lru_cache

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.language.parser import shipped_parser
from tieout.language.query import Parse
from tieout.language.text import TURN
from tieout.ledger.company_keys import bare, core
from tieout.plan.companies import Directory
from tieout.program.metrics import Metrics
from tieout.resolve.catalog import Catalog
from tieout.resolve.ranking import Ranking, rank
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import Scope, UnresolvedError

COMPANIES_IN_MEMORY = 8
LIKE_A_SLIP = 0.9


class Interpreter:
    def __init__(self, books_of: Callable[[Company], Books], metrics: Metrics) -> None:
        self._resolver_of = lru_cache(COMPANIES_IN_MEMORY)(
            lambda company: Resolver(Catalog(books_of(company), metrics))
        )

    def readings(self, turns: Sequence[str], directory: Directory) -> Ranking:
        """Of the last turn."""
        return self.ranked(parses_of(turns, directory), turns, directory)

    def ranked(self, parses: Sequence[Parse], turns: Sequence[str], directory: Directory) -> Ranking:
        @cache
        def company_named(name: str) -> Resolver:
            found = _called(name, directory) if name else _implied(turns, directory)
            if len(found) != 1:
                raise UnresolvedError(f'"{name}" is no one company in scope.' if name else "No one company is named.")
            return self._resolver_of(found[0])

        return rank([_of_a_part(each, directory) for each in parses], Scope(company_named, turns[-1]))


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
    for leaf in [node for node in query.walk() if node.name == "x"]:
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

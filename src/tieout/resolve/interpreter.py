"""A question to its readings, by way of the parser's queries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.caching import cached_on_first
from tieout.core.ledger import Corpus, Entry
from tieout.language.companies import Directory
from tieout.language.formulas import with_formulas
from tieout.language.parser import shipped_parser
from tieout.language.periods import find_whens
from tieout.language.query import Parse
from tieout.language.text import TURN
from tieout.ledger.company_keys import bare
from tieout.program.metrics import BUILT_IN, Metrics
from tieout.resolve.catalog import Catalog
from tieout.resolve.naming import Naming
from tieout.resolve.ranking import MOST_PARSES, rank
from tieout.resolve.reading import Understanding
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import NoCompanyError, Scope

MOST_TURNS = 6
COMPANIES_IN_MEMORY = 32


class Interpreter:
    def __init__(self, corpus: Corpus, metrics: Metrics = BUILT_IN) -> None:
        self.corpus, self.metrics = corpus, metrics
        self.directory_of = lru_cache(COMPANIES_IN_MEMORY)(partial(Directory, metrics=metrics))
        self.books_of = lru_cache(COMPANIES_IN_MEMORY)(self._books)

    def resolver_of(self, company: Company) -> Resolver:
        return _resolver_of(self.books_of(company), self.metrics)

    def understand(self, turns: Sequence[str], entries: Sequence[Entry]) -> Understanding:
        """The last turn. The parser sees only the latest ones, though the company may be named in any."""
        return self.ranked(parses_of(turns[-MOST_TURNS - 1 :], self.directory_of(tuple(entries))), turns, entries)

    def ranked(self, parses: Sequence[Parse], turns: Sequence[str], entries: Sequence[Entry]) -> Understanding:
        naming = Naming(turns, self.directory_of(tuple(entries)), self.books_of)
        parses = naming.mended([_with_period(each, turns[-1]) for each in parses[:MOST_PARSES]])

        @cache
        def company_named(name: str) -> Resolver:
            if len(found := naming.companies(name)) != 1:
                raise NoCompanyError(name, found, is_of_filings=bool(parses) and parses[0].query.name != "nothing")
            return self.resolver_of(found[0])

        return rank(parses, Scope(company_named, turns[-1], earlier=tuple(turns[:-1])))

    def _books(self, company: Company) -> Books:
        return Books([self.corpus.ledger(entry.name) for entry in company.entries])


@cached_on_first()
def _resolver_of(books: Books, metrics: Metrics) -> Resolver:
    return Resolver(Catalog(books, metrics))


def parses_of(turns: Sequence[str], directory: Directory) -> list[Parse]:
    *earlier, last = map(directory.with_one_name, turns)
    return with_formulas(last, partial(_parsed, directory, earlier), cache(partial(_parsed, directory, ())))


def _parsed(directory: Directory, earlier: Sequence[str], last: str) -> list[Parse]:
    text = TURN.join(turn.replace("||", " ") for turn in (*earlier, last))
    names = [(each.start, each.start + len(bare(text[each.start : each.end]))) for each in directory.mentions(text)]
    return shipped_parser().parse(text, names)


def _with_period(parse: Parse, text: str) -> Parse:
    """A period that the last turn names and the query leaves out is a part of the query's own."""
    query = parse.query
    spans = [each for node in query.walk() for each in (*node.arguments, *(value for _, value in node.settings))]
    said = [span for span in spans if isinstance(span, str) and span in text]
    unsaid = [
        (text[start:end], when)
        for start, end, when in find_whens(text)
        if when.clue.year or when.clue.quarter or when.clue.to_date or when.trailing
        if not any(span in text[start:end] or text[start:end] in span for span in said)
    ]
    if query.name != "ask" or len(unsaid) != 1 or query.spans("shift") or query.operation("at"):
        return parse
    [(words, when)] = unsaid
    own = [each for span in query.spans("at") if span in text for _, _, each in find_whens(span)]
    if own and not (len(own) == 1 and own[0].joined(when)):
        return parse
    dropped = tuple(word for word in parse.dropped if word not in words)
    return replace(parse, query=replace(query, settings=(*query.settings, ("at", words))), dropped=dropped)

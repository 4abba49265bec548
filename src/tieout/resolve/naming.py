"""Whose figures a conversation is about. The library knows which names are companies, and the parser does not."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.caching import cached_on_first
from tieout.language.companies import Directory, is_everyday
from tieout.language.query import Parse, Query
from tieout.ledger.company_keys import WORD, bare, core

_OF_THE_COMPANY = frozenset({"segment", "product", "entity", "acquisition"})
_A_PART = frozenset({"segment", "division", "business", "unit", "brand"})


@dataclass(frozen=True)
class Naming:
    turns: Sequence[str]
    directory: Directory
    books_of: Callable[[Company], Books]

    def companies(self, name: str) -> Sequence[Company]:
        """Those that a query's `co` may mean. Documents that name no company may be anyone's."""
        if not name:
            return self._implied(self.turns)
        everyone = self.directory.companies
        return self.directory.called(name) or (() if any(company.name for company in everyone) else everyone)

    def mended(self, parses: Sequence[Parse]) -> list[Parse]:
        """With each name in its place: a part of a company as an owner, and a company as the one that is asked of."""
        parses = [replace(each, query=self._with_parts(each.query)) for each in parses]
        if not parses or parses[0].query.name != "ask":
            return parses
        parses = [self._with_company(each) if each.query.name == "ask" else each for each in parses]
        if name := self._stranger(parses[0].query):
            # Whatever the other parses make of it, none may give the figure of the company before.
            return [replace(each, query=_with_co(_without_owner(each.query, name), bare(name))) for each in parses]
        return parses

    def _stranger(self, query: Query) -> str | None:
        """An owner of all its figures that is another company, and no part of the one that it would be asked of."""
        owners = [leaf.spans("of") for leaf in query.leaves]
        name = next((e for first in owners[:1] for e in first if all(e in each for each in owners)), None)
        if name is None or query.companies[1:] or not self._is_a_company(name):
            return None
        companies = self.companies(query.words("co"))
        if len(companies) != 1:
            return None if query.companies or self.directory.owners(name) else name
        turn = next((turn for turn in reversed(self.turns) if name in turn), "")
        is_beside_it = any(companies[0] in each.companies for each in self.directory.mentions(turn))
        return None if is_beside_it or not companies[0].name or _knows(self.books_of(companies[0]), name) else name

    def _is_a_company(self, name: str) -> bool:
        """It is one of the library's, or it is written as an owner is: "Acme's"."""
        is_possessive = any(re.search(rf"{re.escape(bare(name))}(?:['’]s\b|(?<=s)['’])", each) for each in self.turns)
        return bool(self.directory.called(name)) or (is_possessive and not all(map(is_everyday, core(name))))

    def _implied(self, turns: Sequence[str]) -> Sequence[Company]:
        """The last that was named, or whose brand was, or else all."""
        for turn in reversed(turns):
            mentions = self.directory.mentions(turn)
            if found := [each for each in mentions if each.is_sure] or mentions:
                return list(dict.fromkeys(company for each in found for company in each.companies))
        return self.directory.owners(" ; ".join(turns)) or self.directory.companies

    def _with_parts(self, query: Query) -> Query:
        """A segment, a brand or a subsidiary that stands as the company is the owner of its parent's figures."""
        query = replace(
            query, arguments=tuple(a if isinstance(a, str) else self._with_parts(a) for a in query.arguments)
        )
        listed = query.operation("co")
        names = listed.spans() if listed else list(filter(None, [query.words("co")]))
        parents = {self._parent(name) for name in names}
        if len(parents) != 1 or not (parent := parents.pop()):
            return query
        query = _with_co(query, self._name_of(parent))
        for leaf in dict.fromkeys(query.leaves):
            query = query.replacing(leaf, replace(leaf, settings=(*leaf.settings, ("of", listed or names[0]))))
        return query

    def _parent(self, name: str) -> Company | None:
        if self.companies(name):
            return None
        owners, implied = self.directory.owners(name.title() if name.islower() else name), self._implied(self.turns)
        if len(implied) == 1 and (implied[0] in owners or _key(name) in _parts(self.books_of(implied[0]))):
            return implied[0]
        return owners[0] if len(owners) == 1 else None

    def _with_company(self, parse: Parse) -> Parse:
        """A company that the last turn surely names is never left out, nor answered with another's figure."""
        query, text = parse.query, self.turns[-1]
        asked = {company for name in query.companies for company in self.companies(name)}
        others = {name: company for name, company in self._named.items() if company not in asked}
        spans = [span for node in query.walk() for span in (*node.spans(), *(v for _, v in node.settings))]
        unsaid = [name for name in others if not any(isinstance(span, str) and name in span for span in spans)]
        if len(set(others.values())) != 1 or any(name in text for name in query.companies) or len(asked) > 1:
            lost = (word for name in unsaid for word in WORD.findall(name) if word not in parse.dropped)
            return replace(parse, dropped=(*parse.dropped, *lost)) if query.companies else parse
        name, company = next(iter(others.items()))
        before = list(asked or (self._implied(self.turns[:-1]) if self.turns[1:] else ()))
        if not unsaid and len(before) == 1 and before != [company] and _prints(self.books_of(before[0]), name):
            return parse if asked else replace(parse, query=_with_co(query, self._name_of(before[0])))
        if (rest := self._without(query, name, company)) is None:
            return parse
        dropped = tuple(word for word in parse.dropped if word not in WORD.findall(name))
        return replace(parse, query=_with_co(rest, name), dropped=dropped)

    @cached_property
    def _named(self) -> dict[str, Company]:
        """The companies that the last turn surely names, by its words for them."""
        text = self.turns[-1]
        sure = (each for each in self.directory.mentions(text) if each.is_sure and len(each.companies) == 1)
        return {bare(text[each.start : each.end]): each.companies[0] for each in sure}

    def _without(self, query: Query, name: str, company: Company) -> Query | None:
        """A company's name is no word of its figure, unless one of its parts has it. None where no word is left."""
        parts = _parts(self.books_of(company)) - {_key(company.name or "")}

        def rest(span: str) -> str:
            is_a_part = any(_key(name) in part and part in _key(span) for part in parts)
            if is_a_part or (_A_PART.intersection(core(span)) and _key(span) == _key(name)):
                return span
            return re.sub(rf"(?<!\w){re.escape(name)}(?:['’]s)?(?!\S)", "", span).strip()

        for leaf in query.leaves:
            what = tuple(filter(None, (rest(each) if isinstance(each, str) else each for each in leaf.arguments)))
            settings = (
                (key, rest(each) if key == "of" and isinstance(each, str) else each) for key, each in leaf.settings
            )
            if not what:
                return None
            query = query.replacing(leaf, Query("x", what, tuple(each for each in settings if each[1])))
        return query

    def _name_of(self, company: Company) -> str:
        """One that fits it alone."""
        is_its_own = company.name and self.directory.called(company.name) == (company,)
        return company.name if company.name and is_its_own else company.entries[0].name


def _with_co(query: Query, name: str) -> Query:
    return replace(query, settings=(("co", name), *(each for each in query.settings if each[0] != "co")))


def _without_owner(query: Query, name: str) -> Query:
    for leaf in query.leaves:
        query = query.replacing(leaf, replace(leaf, settings=tuple(e for e in leaf.settings if e != ("of", name))))
    return query


def _key(name: str) -> str:
    return "".join(word for word in core(name) if word not in _A_PART)


@cached_on_first()
def _parts(books: Books) -> frozenset[str]:
    """The keys of the segments, products and subsidiaries that its figures are of."""
    owners = {owner for fact in books.facts.values() for owner in fact.owner if owner.kind in _OF_THE_COMPANY}
    return frozenset(filter(None, (_key(owner.name) for owner in owners)))


def _prints(books: Books, name: str) -> bool:
    """Whether its own figures go by the name, as they do by a customer's, a partner's or a former segment's."""
    written = re.compile(rf"\b{re.escape(name)}\b", re.IGNORECASE)
    return _key(name) in _parts(books) or any(written.search(fact.label) for fact in books.facts.values())


def _knows(books: Books, name: str) -> bool:
    """Whether its filings have any telling word of the name, anywhere."""
    words = [word for word in core(name) if word not in _A_PART]
    written = re.compile(rf"\b(?:{'|'.join(words)})", re.IGNORECASE)
    texts = chain(
        (each.text for each in books.sentences.values()), (f"{e.label} {e.column}" for e in books.facts.values())
    )
    return _key(name) in _parts(books) or any(map(written.search, texts))

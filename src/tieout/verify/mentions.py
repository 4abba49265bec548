"""Each figure and each sentence of a text, with its queries, its company and the periods of the text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.caching import cached_on_first
from tieout.core.period import Span
from tieout.language.companies import Directory, is_everyday
from tieout.language.query import Parse, Query
from tieout.ledger.company_keys import core
from tieout.models.words import words
from tieout.plan.assets import Assets
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import NoCompanyError, Scope
from tieout.verify.aligning import aligned
from tieout.verify.figures import Figure
from tieout.verify.parsing import Setting, names_in, parsed
from tieout.verify.parts import with_its_part
from tieout.verify.periods import Periods, phrases_in
from tieout.verify.statements import Statement
from tieout.verify.wording import EITHER_WAY, direction_of, pattern

MOVES = frozenset({"change", "growth", "cagr", "fall"})
LONGEST_QUESTION = 300  # characters, in which a name may be in small letters
HEADING_VOTES = 3  # a heading's period counts for so many figures'
_OWNER = re.compile(r"\b([A-Z][\w&-]+)(?:['’]s\b| (?:Inc|Corp|Ltd|plc|reported|posted|had|earned|generated|spent)\b)")
NEAR_WORDS = 10
_CLAUSE_END = re.compile(r"[,;:(]| (?:and|but|while|from|to|against|versus) ")
_RANKS = pattern("superlative")
_NEXT_WORDS = re.compile(r"\)? ?(?:[\w/-]+ ?){0,2}")


@dataclass(frozen=True, eq=False)
class Mention:
    """A figure in its setting, or else a statement's words. `resolver` is None for an unknown company."""

    setting: Setting
    figure: Figure | None
    directory: Directory
    resolver: Resolver | None
    periods: Periods | None
    company_named: Callable[[str], Resolver]

    @property
    def statement(self) -> Statement:
        return self.setting.statement

    @property
    def books(self) -> Books | None:
        return self.resolver.books if self.resolver else None

    @cached_property
    def parses(self) -> Sequence[Parse]:
        statement = self.statement
        is_prose = not (statement.is_row or statement.is_working or statement.is_title)
        if not (self.figure or is_prose):
            return ()
        parses = self.setting.parses(self.figure, self.directory)
        # Most sentences of a draft claim nothing in words, and so the parser overlooks some that do.
        is_overlooked = (
            not self.figure and _idle(parses) > 0.5 and (not statement.figures or _RANKS.search(statement.text))
        )
        alone = self.setting.parses_alone(self.directory) if is_overlooked else ()
        return alone if alone and alone[0].query.name != "ask" else parses

    @cached_property
    def sentence(self) -> str:
        return self.setting.around(self.figure)[0] if self.figure else self.statement.text

    @cached_property
    def claims(self) -> list[Parse]:
        """A figure's."""
        claims = aligned(self.parses, self.figure, self.statement) if self.figure else []
        return [replace(each, query=with_its_part(each.query, self.books)) for each in claims] if self.books else claims

    @cached_property
    def nearby(self) -> str:
        """The words that stand closest to a figure, whatever the parser makes of them."""
        if self.figure is None or self.statement.is_row:
            return self.sentence
        before, after = self.statement.before(self.figure), _CLAUSE_END.split(self.statement.after(self.figure))[0]
        return " ".join((*before.split()[-NEAR_WORDS:], ";", *after.split()[: NEAR_WORDS // 2]))

    @property
    def query(self) -> Query:
        """Its likeliest claim."""
        return self.claims[0].query if self.claims else Query("nothing")

    def chance_of(self, *operations: str) -> float:
        """That its claim has any of them."""
        own = (each for each in self.claims if any(node.name in operations for node in each.query.walk()))
        return sum(each.probability for each in own) / (sum(each.probability for each in self.claims) or 1)

    @property
    def idle(self) -> float:
        """The chance that it claims nothing of a filing."""
        return _idle(self.parses)

    @property
    def is_move(self) -> bool:
        return self.chance_of(*MOVES) > 0.5

    @property
    def is_dated(self) -> bool:
        return bool(self.periods and self.periods.named)

    @cached_property
    def spans(self) -> list[Span]:
        """The periods that it may be for, the likeliest first."""
        if self.periods is None:
            return []
        phrases = (("at", phrase) for phrase in phrases_in(self.sentence))
        claim = self.query if self.claims else Query("claim", settings=tuple(phrases))
        return self.periods.spans_of(
            claim, Scope(self.company_named, ""), is_sure=self.is_dated_here or not self.claims
        )

    @property
    def is_dated_here(self) -> bool:
        return any(span in self.sentence for span in self.query.spans("at"))

    @cached_property
    def topic(self) -> str:
        """The words that say what it is about."""
        leaves = self.query.leaves[:1]
        said = " ".join(span for leaf in leaves for key in ("of", "basis", None) for span in leaf.spans(key))
        return said or self.statement.text[: self.statement.cause]

    @cached_property
    def direction(self) -> int:
        """The way that a move is said to go, or 0 where it is not said."""
        figure = self.figure
        assert figure
        if figure.direction or figure.value < 0:
            return figure.direction or -1
        if not self.is_move and (self.statement.is_row or self.statement.before(figure).endswith((" to ", " from "))):
            return 0
        text, start, end = self.setting.around(figure)
        following = _NEXT_WORDS.match(text, end)
        said = direction_of(self.statement.before(figure)[-24:]) or direction_of(following[0] if following else "")
        if EITHER_WAY.search(self.statement.before(figure)[-24:]):
            return -int(self.chance_of("fall") > 0.5)
        if said < 0 or (not said and self.chance_of("fall") > 0.5):
            return -1
        said = said or self.is_move * direction_of(text[:start])
        return int(text[:start].endswith("+") or self.statement.is_row or said > 0)


class Walk:
    """Carries the company from one statement to the next."""

    def __init__(self, interpreter: Interpreter, assets: Assets, said: Sequence[str]) -> None:
        """`said` is where the company may be named: the questions, the text and the earlier answers, in that order."""
        self._interpreter, self._assets, self._directory = interpreter, assets, assets.directory
        everyone = self._directory.companies
        owners = (everyone[1:] and self._directory.owners(" ; ".join(said))) or everyone
        self._company = owners[0] if len(owners) == 1 else None
        self._is_named = any(map(self._named, said))
        if self._directory.companies[1:]:
            asked = (each.companies[0] for each in self._directory.mentions(said[0][:LONGEST_QUESTION]) if each.is_sure)
            named = (company for text in said for company in self._named(text))
            self._company = next(chain(asked, named), self._company)

    def mentions(self, settings: Sequence[Setting], question: str, asked: Query | None) -> list[Mention]:
        """`asked` is the question's query."""
        self._follow(question, asked.companies if asked else ())
        found, phrases = list(self._placed(settings)), defaultdict[Company | None, list[str]](list)
        for number, (setting, figure, parses, company) in enumerate(found):
            if figure:
                claims = (each.query for each in parses[:1] if not each.query.words("shift"))
                phrases[company] += (claim.words("at") for claim in claims)
            elif not (statement := setting.statement).is_row:
                is_leading = statement.is_heading or number <= len(settings[0].statement.figures)
                phrases[company] += phrases_in(statement.text) * (HEADING_VOTES if is_leading else 1)
        given = [asked.words("at")] * HEADING_VOTES if asked else []
        companies = {company for *_, company in found if company}
        periods = {each: Periods.of(self._interpreter.books_of(each), [*given, *phrases[each]]) for each in companies}
        return [self._mention(setting, figure, own, periods[own] if own else None) for setting, figure, _, own in found]

    def _mention(
        self, setting: Setting, figure: Figure | None, own: Company | None, periods: Periods | None
    ) -> Mention:
        return Mention(
            setting, figure, self._directory, self._resolver(own) if own else None, periods, self._naming(own)
        )

    def _placed(
        self, settings: Sequence[Setting]
    ) -> Iterator[tuple[Setting, Figure | None, Sequence[Parse], Company | None]]:
        for number, setting in enumerate(settings):
            statement = setting.statement
            if not (number or self._is_named) and (statement.is_heading or statement.text[-1:].isalnum()):
                self._follow("", _subjects_of(statement.text.lstrip("# ")))
            for figure in statement.figures:
                parses = setting.parses(figure, self._directory)
                text, start, _ = setting.around(figure)
                said = text[:start] if statement.is_row else statement.before(figure)
                self._follow(said, [each.query.words("co") for each in parses[:1]])
                yield setting, figure, parses, self._company
            if not statement.figures:
                self._follow(statement.text, ())
            yield setting, None, (), self._company

    def _follow(self, text: str, names: Sequence[str]) -> None:
        """`names` are those that the parser takes for companies."""
        called = [found[0] for name in names if name and len(found := self._named(name)) == 1]
        if named := called or self._named(text):
            self._company = named[0]
        elif self._company and self._company.name:
            listed = (text[each.start : each.end] for each in self._assets.opening(text))
            books = self._interpreter.books_of(self._company)
            if any(_is_strange(name, books) for name in (*names, *listed, *_OWNER.findall(text))):
                self._company = None

    def _named(self, text: str) -> list[Company]:
        """A word of the current company's own filings is not taken for another company's nickname."""
        named = []
        for mention in names_in(text, self._directory):
            written, [company, *others] = text[mention.start : mention.end], mention.companies
            is_meant = mention.is_sure or self._company in (None, company)
            if not others and (is_meant or self._is_new(written)):
                named.append(company)
        return named

    def _is_new(self, name: str) -> bool:
        return self._company is None or not _words_of(self._interpreter.books_of(self._company)) >= {*core(name)}

    def _resolver(self, company: Company) -> Resolver:
        return self._interpreter.resolver_of(company)

    def _naming(self, own: Company | None) -> Callable[[str], Resolver]:
        """A name that is no other company's is a name of its own one."""

        def company_named(name: str) -> Resolver:
            found = _called(self._directory, name) or own
            if found is None:
                raise NoCompanyError(name, ())
            return self._resolver(found)

        return company_named


def _subjects_of(title: str) -> list[str]:
    """A title claims nothing, so it is read as a question about someone."""
    nodes = (node for parse in parsed(title, ())[:1] for node in parse.query.walk())
    return [name for node in nodes for key in ("co", "of") for name in node.spans(key) if title.startswith(name)]


def _idle(parses: Sequence[Parse]) -> float:
    idle = sum(each.probability for each in parses if each.query.name == "nothing")
    return idle / (sum(each.probability for each in parses) or 1)


def _called(directory: Directory, name: str) -> Company | None:
    found = directory.called(name) if name and directory.companies[1:] else ()
    return found[0] if len(found) == 1 else None


def _is_strange(name: str, books: Books) -> bool:
    """Whether it is a name that the filings never use."""
    said = [word for word in core(name) if not is_everyday(word)]
    is_ticker = name.isupper() and name.isalnum() and not said
    return bool(name) and (is_ticker or (bool(said) and not name.islower() and _words_of(books).isdisjoint(said)))


@cached_on_first()
def _words_of(books: Books) -> frozenset[str]:
    labels = {text for fact in books.facts.values() for text in (fact.label, fact.column)}
    return frozenset(words(" ".join((*labels, *(each.text for each in books.sentences.values())))))

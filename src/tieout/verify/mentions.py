"""Walk through a text, giving each clause its company, its subject and its periods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from tieout.books.companies import Company
from tieout.language.lexicon import FILLER, VOCABULARY
from tieout.language.periods import find_whens
from tieout.models.words import words
from tieout.plan.assets import Assets, is_strange
from tieout.plan.index import Index
from tieout.plan.linking import Linking
from tieout.plan.question import Question
from tieout.plan.tokens import Token, tokens_of
from tieout.verify.readings import Subject, Words, is_a_name
from tieout.verify.statements import Clause, Statement
from tieout.verify.timeline import Dating, Timeline
from tieout.verify.wording import MOVE, NARRATIVE

FEW_WORDS = 2
MOST_BORROWED = 14  # words from one place
_CAPITALISED = re.compile(r"\b\w*?[A-Z][\w'’-]*+(?:(?: ?& ?| | of |(?<=\b[A-Z])\.)[A-Z][\w'’-]*+)*+")
_PER_SHARE = re.compile(r"per (?:basic|diluted) share")
_SUMMING_UP = re.compile(
    r"(?:taken )?together|overall|consolidated|in (?:all|total|sum)|for the (?:group|company)", re.I
)
_FRAME = re.compile(r"\b(?:segment|division|region|business|results|performance)\b", re.I)
_OF_THE_WHOLE = re.compile(r"\b(?:company|group)['’]s $")
_LABEL = re.compile(r"[^:.\d]{2,40}:")
_ACTOR = re.compile(r"\b([A-Z][\w&-]+)(?:['’]s\b| (?:Inc|Corp|Ltd|plc|reported|posted|had|earned|generated|spent)\b)")


@dataclass(frozen=True, eq=False)
class Mention:
    """A clause in its setting, or a statement that has no figure. `index` is None for an unknown company."""

    statement: Statement
    clause: Clause | None
    index: Index | None
    dating: Dating
    own: Words
    borrowed: tuple[Words, ...]  # nearest first
    nearby: tuple[Words, ...] = ()  # those from its own sentence
    setting: Words = ()  # the names in its heading, or in a label such as "Europe:"

    @cached_property
    def subject(self) -> Subject | None:
        return Subject(self.index, self.own, self.borrowed, self.nearby, self.setting) if self.index else None

    def other_subjects(self) -> Iterator[Subject]:
        """For own words that name nothing clearly: those after their last comma, and none where they are few."""
        words = Question("", self.own)
        end = max(words.content, default=0)
        commas = [place for place, token in enumerate(self.own[:end]) if token.text == ","]
        if self.index and commas and min(words.content) < commas[-1]:
            yield Subject(self.index, self.own[commas[-1] :], self.borrowed)
        # In "rose 5% to $6 million on a mild winter", the words before the change say what the level is.
        is_level = self.clause and self.nearby and self.clause.head.strip(" ,") == "to"
        is_base = self.clause and self.clause.is_base and len(words.content) <= FEW_WORDS
        if self.index and words.content and (is_level or is_base):
            yield Subject(self.index, (), self.borrowed)

    @property
    def topic(self) -> Words:
        """The nearest words that name something."""
        return next((words for words in (self.own, *self.borrowed) if names_something(words)), ())


def names_something(words: Words) -> bool:
    return any(words[place].kind == "word" for place in Question("", words).content)


class Walk:
    def __init__(self, linking: Linking, assets: Assets, question: Question, text: str, before: str) -> None:
        """`before` is the earlier answers, which may be all that names the company."""
        self._linking, self._question = linking, question
        self._assets, self._directory = assets, assets.directory
        self._timelines: dict[Index, Timeline] = {}
        self._asked = _subject_words([token for token in question.tokens if not (token.aside or token.when)])
        owners = self._directory.owners(f"{question.text} {text}") or self._directory.companies
        owner = owners[0] if len(owners) == 1 else None
        named = [each[0] for each in question.companies if len(each) == 1] or self._named(f"{text} {before}", owner)
        self._company = named[0] if named else owner
        if not question.companies and self._is_stranger(question.text):
            self._company = None

    def mentions(self, statements: Sequence[Statement]) -> Iterator[Mention]:
        before: Words = ()
        heading: Words = ()
        for statement in statements:
            if statement.is_title:
                heading = self._names_in(statement.text)
            elif _SUMMING_UP.match(statement.text):
                heading = ()
            label = _LABEL.match(statement.text)
            setting = (label and self._names_in(label[0])) or heading
            lead: Words = ()
            last: Words = ()
            datings: dict[Index, list[Dating]] = {}
            for number, clause in enumerate(statement.clauses or [None]):
                self._follow(clause.head if clause else statement.text)
                if clause and (statement.is_row or re.match(r" (?:for|at) ", clause.tail)):
                    self._follow(clause.tail)
                said = clause.words if clause else statement.text[: statement.cause]
                if clause and (per_share := _PER_SHARE.search(statement.text, *_span_in(statement, clause))):
                    said = f"{clause.head} {per_share[0]} ; {clause.tail}"
                own = self._words(MOVE.sub(" ", said) if not clause or clause.is_change or clause.direction else said)
                index = self._index(self._company) if self._company else None
                if index and index not in datings:
                    datings[index] = self._timeline(index).enter(statement)
                dating = datings[index][number] if index else Dating((), is_stated=False)
                if clause and clause.is_base and len(datings) > 1:  # compared with another company, not another year
                    dating = datings[index][0] if index and not find_whens(clause.words) else dating
                borrowed = [last, lead, before, setting, self._asked]
                if len(statement.clauses) > 1 and "respectively" in statement.text:
                    listed = self._words(MOVE.sub(" ", statement.clauses[0].head))
                    if len(items := _listed(listed)) == len(statement.clauses):
                        shared = tuple(
                            t for n, t in enumerate(listed) if t.text.islower() or (not n and t.stem in VOCABULARY)
                        )
                        own, borrowed = items[number], [shared, before, self._asked]
                    else:
                        borrowed[:0] = items[number : number + 1]
                if clause and _OF_THE_WHOLE.search(clause.head):
                    borrowed = [tuple(token for token in each if not is_a_name(token)) for each in borrowed]
                is_whole = bool(setting and self._named(said, self._company))
                kept, nearby = (tuple(w[-MOST_BORROWED:] for w in each if w) for each in (borrowed, (last, lead)))
                yield Mention(statement, clause, index, dating, own, kept, nearby, () if is_whole else setting)
                if names_something(own):
                    last, lead = own, lead or own
            before = lead or before

    def _names_in(self, text: str) -> Words:
        """None unless it is one name alone: neither "Europe and Asia" nor "Corporate overview" is."""
        said = self._words(_FRAME.sub("", text))
        content = tuple(said[place] for place in sorted(Question("", said).content) if said[place].kind == "word")
        is_one = all(map(is_a_name, content)) and not re.search(r" and | vs\b| versus ", text)
        return content[:MOST_BORROWED] if is_one else ()

    def _follow(self, text: str) -> None:
        if text.islower():
            return
        if named := self._named(text, self._company):
            self._company = named[0]
        elif self._is_stranger(text):
            self._company = None

    def _named(self, text: str, current: Company | None = None) -> list[Company]:
        """A word of the current company's own filings is not taken for another company's nickname."""
        capitalised = " ; ".join(_CAPITALISED.findall(text))  # far fewer words to look up
        mentions = (m for m in self._directory.mentions(capitalised) if len(m.companies) == 1)
        named = []
        for mention in mentions:
            company, word = mention.companies[0], words(capitalised[mention.start : mention.end])[0]
            is_name = any(word in words(f"{e.profile.company} {e.profile.ticker}") for e in company.entries)
            if is_name or current in (None, company) or not self._index(current).is_printed(word):
                named.append(company)
        return named

    def _is_stranger(self, text: str) -> bool:
        """Whether it speaks of a company that the filings never mention."""
        if self._company is None or self._company.name is None:
            return False
        index = self._index(self._company)
        actors = (token for match in _ACTOR.finditer(text) for token in tokens_of(match[1], self._directory))
        # Beside a company that is known, it is that company's other name, as in "Acme (formerly Apex)".
        aliases = {token.text for token in self._question.tokens} if self._question.companies else set()
        listed = {text[each.start : each.end] for each in self._assets.opening(text)} - aliases
        return any(is_strange(name, index) for name in listed) or any(
            token.kind == "word"
            and token.text not in aliases
            and token.stem not in FILLER | VOCABULARY
            and not index.is_printed(token.text)
            for token in actors
        )

    def _index(self, company: Company) -> Index:
        return self._linking.index_of(self._linking.interpreter.books_of(company))

    def _timeline(self, index: Index) -> Timeline:
        if index not in self._timelines:
            self._timelines[index] = Timeline(index.books, self._question.whens.values())
        return self._timelines[index]

    def _words(self, text: str) -> Words:
        return _subject_words(tokens_of(text.replace("’", "'"), self._directory))


def _span_in(statement: Statement, clause: Clause) -> tuple[int, int]:
    return clause.figure.start - statement.start, clause.figure.end - statement.start


def _subject_words(tokens: Sequence[Token]) -> Words:
    """Without the words that say how a thing moved, or only tell the story."""
    kept = (
        replace(token, aside=False, instructs=False)
        for token in tokens
        if token.kind != "company" and not token.amount and token.text.lower() not in NARRATIVE
    )
    return tuple(token for token in kept if not (MOVE.fullmatch(token.text) and token.stem not in VOCABULARY))


def _listed(words: Words) -> list[Words]:
    """The items of "A, B and C", each of which goes with the figure at the same place in its own list."""
    cuts = [-1, *(place for place, token in enumerate(words) if token.text in (",", "and")), len(words)]
    return [words[a + 1 : b] for a, b in pairwise(cuts) if names_something(words[a + 1 : b])]

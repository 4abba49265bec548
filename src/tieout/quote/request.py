"""What a query in words asks for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from tieout.core.period import Span
from tieout.language.periods import find_whens
from tieout.language.query import Parse, Query
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import terms
from tieout.plan.intent import intent_of
from tieout.quote.move import Move, move_of
from tieout.quote.topics import Topic, topics_of
from tieout.quote.wording import FILLER, KINDS, PART_NOUNS, PATTERNS, direction_of, names_in, says
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.search.synonyms import Concept, concepts

OPERATIONS = "why", "words", "whether", "show"
_DIRECTIONS = {"up": 1, "down": -1, "fall": -1}
_FORM_NAME = re.compile(r"\b(?:10-?[kq]|20-?f|8-?k|annual report|press release|earnings release)\b", re.I)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.?!:;])\s+")


@dataclass(frozen=True)
class Request:
    operation: str  # one of `OPERATIONS`
    kind: str  # of answer: one of wording.toml's, "whether", or "" for a bare phrase
    text: str  # the sentence of the turn that asks it
    span: Span | None
    dates: set[str]  # the terms of the periods that it names
    concepts: list[Concept]  # what the answer must be about
    owners: list[Concept]  # those of them that say whose it is
    sought: list[Concept]  # and those that say what sort of thing the answer is, as "bank" does in "which bank"
    phrases: list[list[str]]  # the terms of each span that has several
    asides: list[Concept]  # the other words of `text`, which the answer may well share
    names: set[str]  # the terms that it capitalises
    concept_vectors: Vectors
    vector: Vectors
    direction: int
    topic: Topic | None
    wants_account: float  # the chance that it wants an account, as against a name or a date
    move: Move | None  # of the figure whose reason is asked for

    @property
    def terms(self) -> set[str]:
        """Every term that would count as speaking of one of its concepts."""
        return {term for concept in self.concepts for phrase in (concept.said, *concept.others) for term in phrase}

    @property
    def is_about_change(self) -> bool:
        return self.kind == "why" and bool(self.direction or says("change", self.text))

    @property
    def is_general(self) -> bool:
        """Whether it asks for a topic and nothing more particular."""
        return self.topic is not None and self.topic.covers(self.concepts)


def request_of(parse: Parse, scope: Scope) -> Request | None:
    """None unless the query asks for words about something."""
    node = next((each for each in parse.query.walk() if each.name in OPERATIONS), None)
    if node is None:
        return None
    scope = _scope_of(parse.query, scope)
    spans = [span for each in node.walk() for span in (*each.spans("basis"), *each.spans())]
    subject = _FORM_NAME.sub(" ", " ".join(dict.fromkeys((*spans, *_dropped(parse, spans, scope.text)))))
    whose = " ".join(dict.fromkeys(span for each in node.walk() for span in each.spans("of")))
    text = _asking_sentence(scope.text, spans)
    kind = node.name if node.name != "words" else _kind(f"{text} {subject}")
    names = names_in(text) | names_in(f"of {whose}")
    idle = (FILLER - names) | (_causal_terms(subject) if kind == "why" else set())
    owners = _telling(whose, PART_NOUNS)
    found = list(dict.fromkeys((*_telling(subject, idle), *owners)))
    dates = set(terms(scope.when))
    phrases = [concept.text for concept in found]
    vectors = static_vectors().embed([*phrases, " ".join(phrases)])
    topics = [] if kind == "why" else [*topics_of(subject), *topics_of(_undated(text))]
    own = set(terms(f"{scope.company} {scope.books.company}"))
    said = {term for concept in found for term in concept.said} | own
    if found and said == own and not topics:
        return None  # any sentence would fit a question that has no subject but the company
    return Request(
        operation=node.name,
        kind=kind,
        text=text,
        span=_span(scope),
        dates=dates,
        concepts=found,
        owners=owners,
        sought=[each for each in found if re.search(rf"(?i)\bwhich (?:\w+ )?{re.escape(each.text)}\b", text)],
        phrases=[terms(span) for span in (*spans, whose) if terms(span)[1:]],
        asides=_telling(_undated(text), (idle - set(terms(subject))) | said | _causal_terms(text)),
        names=names,
        concept_vectors=vectors[:-1],
        vector=vectors[-1],
        direction=_direction(node, subject, text),
        topic=min(topics, key=lambda topic: not topic.covers(found), default=None),
        wants_account=intent_of(text)["summary"],
        move=move_of(parse, node, scope) if node.name == "why" else None,
    )


def _scope_of(query: Query, scope: Scope) -> Scope:
    """With the query's own company and period, which a leaf may hold."""
    scope = replace(scope, company="", when="", back=0, span=None)
    for node in (query, *query.leaves[:1]):
        with suppress(UnresolvedError):  # a period that cannot be told leaves the words to match
            scope = scope.within(node)
    return scope


def _span(scope: Scope) -> Span | None:
    try:
        timing = scope.timing
    except UnresolvedError:
        return None
    return max(timing.readings[0]) if timing.whens else None


def _dropped(parse: Parse, spans: Iterable[str], turn: str) -> list[str]:
    """Telling words that the parser left out count as asked, unless they stand in an aside."""
    sentence = _asking_sentence(turn, spans)
    return [word for word in parse.dropped if word in sentence]


def _asking_sentence(turn: str, spans: Iterable[str]) -> str:
    """The one that has most of the query's words, with any that follows it in a word or two: "Sales fell. Why?"."""
    sentences = _SENTENCE_END.split(" ".join(turn.replace("’", "'").split()))
    wanted = set(terms(" ".join(spans)))
    best = max(sentences, key=lambda each: (len(wanted.intersection(terms(each))), each.endswith("?")))
    return " ".join(each for each in sentences if each is best or len(each.split()) < 3)


def _kind(text: str) -> str:
    return next((name for name, wording in KINDS.items() if wording.search(text)), "")


def _direction(node: Query, subject: str, text: str) -> int:
    if node.name != "why":
        return direction_of(subject)
    return next((_DIRECTIONS[each.name] for each in node.walk() if each.name in _DIRECTIONS), 0) or direction_of(text)


def _telling(text: str, idle: frozenset[str]) -> list[Concept]:
    return [concept for concept in concepts(text) if not idle.issuperset(concept.said)]


def _causal_terms(text: str) -> set[str]:
    """Those that only say that something moved, or that its cause is wanted."""
    found = (match[0] for kind in ("rise", "fall", "causal_words") for match in PATTERNS[kind].finditer(text))
    return set(terms(" ".join(found)))


def _undated(text: str) -> str:
    for start, end, _ in reversed(find_whens(text)):
        text = f"{text[:start]} {text[end:]}"
    return _FORM_NAME.sub(" ", text)

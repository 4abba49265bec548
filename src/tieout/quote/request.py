"""What a question in words asks for."""

import re
from dataclasses import dataclass

from tieout.core.period import Span
from tieout.language.periods import find_whens
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import terms
from tieout.plan.intent import without_periods
from tieout.quote.topics import Topic, topic_of
from tieout.quote.wording import FILLER, FORMS, INSTRUCTION, PATTERNS, direction_of, names_in, says
from tieout.search.synonyms import Concept, concepts

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.?!])\s+(?=[A-Z])|(?<=\?)\s+")
_FORM_NAME = re.compile(r"\b(?:10-?[kq]|20-?f|8-?k|annual report|press release|earnings release)\b", re.I)


@dataclass(frozen=True)
class Request:
    text: str
    form: str  # one of wording.toml's, or "" for a bare phrase
    span: Span | None
    concepts: list[Concept]  # what the answer must be about
    concept_vectors: Vectors
    vector: Vectors
    names: set[str]  # the terms that it capitalises
    dates: set[str]  # the terms of the periods that it names
    direction: int
    topic: Topic | None

    @property
    def terms(self) -> set[str]:
        """Every term that would count as speaking of one of its concepts."""
        return {term for concept in self.concepts for phrase in (concept.said, *concept.others) for term in phrase}

    @property
    def is_about_change(self) -> bool:
        return self.form == "why" and bool(self.direction or says("change", self.text))

    @property
    def is_general(self) -> bool:
        """Whether it asks for a topic and nothing more particular."""
        return self.topic is not None and all(self.topic.covers(concept.said) for concept in self.concepts)


def request_of(question: str, span: Span | None) -> Request:
    clauses = _SENTENCE_END.split(" ".join(question.replace("’", "'").split()))
    clauses = [clause for clause in clauses if not INSTRUCTION.match(clause)] or clauses
    text = " ".join(clauses)
    parts = [part for clause in clauses for part in clause.split(", ")]
    form = next((name for name, wording in FORMS.items() if any(map(wording.search, parts))), "")
    subject = without_periods(_FORM_NAME.sub(" ", text))
    dates = {term for start, end, _ in find_whens(text) for term in terms(text[start:end])}
    topic = None if form in ("why", "amount") else topic_of(subject)
    names = names_in(subject)
    idle = FILLER - names
    if form == "why":
        idle |= {
            term
            for kind in ("rise", "fall", "causal_words")
            for found in PATTERNS[kind].finditer(subject)
            for term in terms(found[0])
        }
    found = [concept for concept in concepts(subject) if not idle.issuperset(concept.said)]
    phrases = [concept.text for concept in found]
    vectors = static_vectors().embed([*phrases, " ".join(phrases)])
    return Request(text, form, span, found, vectors[:-1], vectors[-1], names, dates, direction_of(text), topic)

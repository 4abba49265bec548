"""Whether what a sentence is about is what was asked, and not a part of it, a relative of it or one of its causes."""

import re
from collections.abc import Sequence

from tieout.models.words import terms
from tieout.quote.prose import Prose
from tieout.quote.request import Request
from tieout.quote.wording import PART_NOUNS, PATTERNS, UNSPECIFIC, says
from tieout.search.synonyms import Concept
from tieout.search.texts import Scores

LONGEST_SUBJECT = 120
_VERB = re.compile(
    r"(?<!^)(?<!^the )\b(?:was|were|is|are|increased|decreased|grew|rose|fell|declined|of \W?\d)\b", re.I
)
_OPENS_WITH_CHANGE = re.compile(r"the (?:\w+ ){0,2}(?:increase|decrease|decline|growth|change)\b", re.I)
_NOT_ONLY_PARTS = frozenset(terms("business unit"))
_OWNERS = frozenset(terms("cost expense"))  # "freight costs" are freight, but "cost of sales" is not sales


def subject_features(request: Request, prose: Prose, position: int, weights: Scores) -> dict[str, float]:
    subject = _subject_of(prose.text(position))
    antecedent = prose.antecedent(position)
    if antecedent is not None and (_OPENS_WITH_CHANGE.match(subject) or says("leaning", subject)):
        subject = f"{_subject_of(prose.text(antecedent))} | 0 | {subject}"
    subject = PATTERNS["fall"].sub("", PATTERNS["rise"].sub("", subject))
    heading = " 0 ".join(prose.sentences[position].section[-2:])  # a figure keeps two texts' words from touching
    asked = request.terms | {short for short, name in prose.acronyms.items() if request.terms.issuperset(name[-2:])}
    asked |= request.move.label if request.move else set()
    said, above = prose.terms(subject), prose.terms(heading)
    extra = {term for term in terms(subject) if not term[0].isdigit()} - asked - UNSPECIFIC
    own_names = {term for name in prose.ledger.profile.names if name in subject for term in terms(name)}
    names = extra & (prose.proper_names(subject) | own_names)
    in_subject = [_share(concept, said) for concept in request.concepts]
    in_heading = [_share(concept, above) for concept in request.concepts]
    of_topic = [_share(concept, said) for concept in request.concepts if concept not in request.owners]
    label = request.move.label if request.move else frozenset()
    opener = _subject_of(prose.text(prose.paragraph(position)[0]))
    in_own, in_above, in_opener = (
        any(not asked.issuperset(part) for part in prose.parts_named(terms(text)))
        for text in (subject, heading, opener)
    )
    # "Segment margin" is some part's, even where only a heading far above says which.
    in_own = in_own or (not request.owners and not PART_NOUNS.isdisjoint({*said} - asked - _NOT_ONLY_PARTS))
    return {
        "other_owner": in_own or in_above,
        "other_owner_in_subject": in_own,
        "other_owner_in_heading": in_above,
        "other_owner_in_paragraph": in_opener,
        "subject_label": len(label.intersection(said)) / max(len(label), 1),
        "subject_topic": sum(of_topic) / max(len(of_topic), 1),
        "subject_cover": float(weights @ in_subject),
        "subject_heading_cover": float(weights @ list(map(max, in_subject, in_heading))),
        "subject_extra": -len(extra),
        "subject_names": -len(names),
        "subject_relative": any(_is_qualified(concept, terms(subject), extra - names) for concept in request.concepts),
        "heading_extra": -len({term for term in above if not term[0].isdigit()} - asked - UNSPECIFIC),
    }


def _subject_of(text: str) -> str:
    ends = [match.start() for match in (PATTERNS["cause"].search(text, 12), _VERB.search(text)) if match]
    return text[: min(ends, default=LONGEST_SUBJECT)]


def _place(concept: Concept, said: Sequence[str]) -> range | None:
    """Where the terms first have one of its phrases whole and in order: "other income, net" is not net income."""
    phrases = sorted((concept.said, *concept.others), key=len, reverse=True)
    for start in range(len(said)):
        for phrase in phrases:
            if phrase and phrase[0] == said[start] and tuple(said[start : start + len(phrase)]) == phrase:
                return range(start, start + len(phrase))
    return None


def _share(concept: Concept, said: Sequence[str]) -> float:
    if _place(concept, said):
        return 1
    return 0.4 * len(set(said).intersection(concept.said)) / len(concept.said)


def _is_qualified(concept: Concept, said: Sequence[str], extra: set[str]) -> bool:
    """Whether a word beside it makes it something else, as "deferred" does revenue."""
    place = _place(concept, said)
    if place is None:
        return False
    before, after = said[: place.start][-1:], said[place.stop :][:1]
    return bool(extra.intersection([*before, *after]) or _OWNERS.intersection(before))

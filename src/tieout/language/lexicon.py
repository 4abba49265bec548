"""The wording of questions, loaded from data/lexicon.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import TypeVar

from tieout.models.words import STOP_WORDS, stem, terms, words
from tieout.program.metrics import NAMES, aliases_of
from tieout.search.synonyms import synonym_pairs

Stems = tuple[str, ...]
_Meaning = TypeVar("_Meaning")
LONGEST_PHRASE = 7
SYMBOLS = "%$€£+*×=/(),;:?.-"
_DATA = tomllib.loads((files("tieout.language") / "data/lexicon.toml").read_text("utf-8"))


def stems_of(phrase: str) -> Stems:
    """A phrase as a question's tokens would have it, stop words and signs included."""
    pieces = re.split(r"([%$€£+*×=/])", phrase)
    return tuple(stem(word) for piece in pieces for word in ([piece] if piece in set(SYMBOLS) else words(piece)))


def phrases_in(stems: Sequence[str], known: Mapping[Stems, _Meaning]) -> Iterator[tuple[range, _Meaning]]:
    for start in range(len(stems)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(stems)) + 1):
            if (meaning := known.get(tuple(stems[start:end]))) is not None:
                yield range(start, end), meaning


def _cues() -> dict[Stems, set[str]]:
    kinds = defaultdict(set)
    for kind, phrases in _DATA["cues"].items():
        for phrase in phrases.split("|"):
            kinds[stems_of(phrase)].add(kind)
    return dict(kinds)


def _meanings() -> dict[Stems, set[frozenset[str]]]:
    meanings: dict[Stems, set[frozenset[str]]] = defaultdict(set)
    for phrases, alternatives in _DATA["meanings"].items():
        spelled = [a for each in alternatives.split("|") for a in (aliases_of(each[1:]) if each[0] == "@" else [each])]
        for phrase in phrases.split("|"):
            meanings[stems_of(phrase)] |= {frozenset(terms(alternative)) for alternative in spelled}
    for asked, synonym in synonym_pairs(("==", "=>")):
        meanings[stems_of(asked)].add(frozenset(terms(synonym)))
    for name in NAMES:
        printed = {frozenset(terms(alias)) for alias in aliases_of(name)}
        for alias in aliases_of(name):
            # "Cash" alone may mean the line, but the line's full name does not mean every row with "cash" in it.
            is_short = len(terms(alias)) == 1 or name == "revenue"
            meanings[stems_of(alias)] |= {other for other in printed if is_short or len(other) > 1}
    return {phrase: {a for a in alternatives if a} for phrase, alternatives in meanings.items()}


FILLER = frozenset(stem(word) for word in _DATA["filler"].split()) | STOP_WORDS
INSTRUCTING = frozenset(map(stem, _DATA["instructing"].split()))
PURPOSES = frozenset(map(stem, _DATA["purposes"].split()))
PURPOSES_IN_PAIRS = frozenset(map(stem, _DATA["purposes_in_pairs"].split()))
MODIFIERS = frozenset(map(stem, _DATA["modifiers"].split()))
CUES: Mapping[Stems, set[str]] = _cues()
MEANINGS: Mapping[Stems, set[frozenset[str]]] = _meanings()
VOCABULARY = frozenset(each for phrase in (*CUES, *MEANINGS) for each in phrase)  # none of it is a company's name
SET_PHRASES: Mapping[Stems, bool] = {
    stems_of(phrase): True
    for phrase in (
        *(alias for name in NAMES for alias in aliases_of(name)),
        *_DATA["set_phrases"].replace("\n", "").split("|"),
    )
    if len(terms(phrase)) > 1
}
LINE_NAMES: Mapping[Stems, str] = {stems_of(alias): name for name in NAMES for alias in aliases_of(name)}
PLACES = frozenset(terms(_DATA["places"]))

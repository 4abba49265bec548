"""The documents that a question or a search is about."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tieout.core.ledger import Entry
from tieout.language.companies import (
    Directory,
    is_everyday,
    is_listed,
    keys_in,
    part_spellings,
    parts_in,
    rivals,
    spellings,
)
from tieout.language.periods import find_whens
from tieout.ledger.company_keys import LOOSE, SHORT, TICKER, WORD, bare, letters
from tieout.ledger.wordlists import word_set
from tieout.models.words import terms
from tieout.program.definitions import find
from tieout.program.metrics import BUILT_IN

if TYPE_CHECKING:
    from tieout.store.database import Database

# How surely some words mean a company. Among thousands of companies, most words begin the name of one.
_DOUBTFUL, _POSSIBLE, _LIKELY, _SURE = range(4)
_RUN_OF_A_NAME = re.compile(r"\b[^\W\d_a-z][\w.'’&-]*(?:,? (?:(?:&|and|of) )?[^\W_a-z][\w.'’&-]*)*|\b[a-z][A-Z]\w+")


class _Naming(NamedTuple):
    key: str
    strength: int
    is_listed: bool  # it stands where a second company would: "... or Acme"


def scoped(words: str, entries: Sequence[Entry]) -> tuple[str, Sequence[Entry]]:
    """The words with "it" for each company that they name, and those companies' documents, or else all."""
    mentions, rest = _directory(tuple(entries)).mentions(words), words
    for mention in reversed(mentions):
        pronoun = "its" if words[: mention.end].endswith(("'s", "’s")) else "it"
        rest = f"{rest[: mention.start]}{pronoun}{rest[mention.end :]}"
    named = {entry.name for mention in mentions for company in mention.companies for entry in company.entries}
    return rest if terms(rest) else words, [entry for entry in entries if entry.name in named] or entries


@lru_cache(2)
def _directory(entries: tuple[Entry, ...]) -> Directory:
    return Directory(entries)


def concerned(database: "Database", questions: Sequence[str], statements: Sequence[str] = ()) -> Sequence[Entry]:
    """All of a small library. Of a large one, the documents of the companies that the texts name, if they name any."""
    named = database.is_large() and (named_in(database, questions, statements) or _owning(database, questions))
    return named or database.entries()


def _owning(database: "Database", questions: Sequence[str]) -> Sequence[Entry]:
    """The companies with a subsidiary or brand that is named, unless another word could be a misspelt company."""
    text = " ".join(" ; ".join(questions).split())
    parts = list(parts_in(text, database.known({key for _, _, key in part_spellings(text)})))
    others = (word[0] for word in WORD.finditer(text) if not any(a <= word.start() < b for a, b, _ in parts))
    if any(word.isalpha() and not is_everyday(word.lower()) for word in map(bare, others)):
        return ()
    return database.entries_known_as([key for _, _, key in parts])


def named_in(
    database: "Database", questions: Sequence[str], statements: Sequence[str] = (), *, surely: bool = False
) -> Sequence[Entry]:
    """Found by their keys alone, so neither the time nor the memory depends on what else the library holds."""
    texts = [" ".join(text.split()) for text in questions]
    # In a statement only what has a capital can be a name, which leaves far fewer words to look up.
    texts += [" ; ".join(dict.fromkeys(_RUN_OF_A_NAME.findall(text))) for text in statements]
    known = database.known({key for text in texts for _, _, keys in spellings(text) for key in keys})
    found: dict[str, Entry] = {}
    for text in texts:
        namings = [naming for naming in _namings(text, known) if naming.strength > _DOUBTFUL]
        for key, strength, is_in_a_list in sorted(namings, key=lambda naming: -naming.strength):
            brands = {letters(name) for entry in found.values() for name in entry.profile.names}
            needed = _POSSIBLE if (key == namings[0].key or is_in_a_list) and not surely else _LIKELY
            if strength >= (_SURE if key[1:] in brands else needed):
                found |= {entry.name: entry for entry in database.entries_known_as(rivals(key))}
    return [found[name] for name in sorted(found)]


def _namings(text: str, known: set[str]) -> list[_Naming]:
    namings, last_end, periods = [], None, find_whens(text)
    for start, end, key in keys_in(text, known):
        is_jargon = any(first < end <= last for first, last, _ in periods) or find(text[start:end], BUILT_IN)
        strength = _DOUBTFUL if is_jargon else _strength(text[start:end], key)
        if last_end is not None and text[last_end:start] == " ":
            strength = min(strength, _POSSIBLE)  # "Acme Cloud" is a part of Acme
        namings.append(_Naming(key, strength, is_listed(text, start, end)))
        last_end = end if strength > _POSSIBLE else None
    return namings


def _strength(written: str, key: str) -> int:
    name = bare(written).removeprefix("the ").removeprefix("The ")
    is_owner, has_capital, is_long = written != bare(written), not name.islower(), len(WORD.findall(name)) > 1
    if key.startswith(LOOSE):  # it has been seen to stand as a name
        return _POSSIBLE + (is_owner and name.lower() not in word_set("places"))
    is_common = all(is_everyday(word) or word in word_set("places") for word in WORD.findall(name.lower()))
    if is_common and not re.fullmatch(r"\w&\w", name):
        return _DOUBTFUL if key.startswith(SHORT) or not has_capital else _POSSIBLE + (is_owner or is_long)
    if key.startswith(TICKER):
        return _DOUBTFUL if name[1:].islower() else _LIKELY + is_owner
    if key.startswith(SHORT):
        return min(_DOUBTFUL + has_capital + is_owner + is_long, _LIKELY)
    return min(_POSSIBLE + has_capital + is_owner + is_long, _SURE)

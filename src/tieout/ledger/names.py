"""The names of a company's segments, brands and subsidiaries, by which a question may mean the company."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tieout.core.ledger import Fact, Ledger, Sentence
from tieout.ledger.wordlists import word_set

MOST_NAMES = 40
FEWEST_MENTIONS = 3
_PROPER = r"(?:[A-Z][\w&-]*+|[a-z][A-Z]\w*+)"
_MID_SENTENCE = re.compile(rf"(?<=[a-z,] ){_PROPER}(?: {_PROPER}){{0,3}}")
_NOT_THE_NAME = re.compile(r"\([^()]*\)|[®™*:]|(?i:^total | segment$)")


def own_names(facts: Sequence[Fact], sentences: Sequence[Sentence]) -> tuple[str, ...]:
    """What heads a row or column of its tables and is also a proper noun in its sentences, commonest first."""
    headings = {text for fact in facts if fact.origin == "table" for text in (fact.label, fact.qualifier, *fact.path)}
    tabulated = {part.strip().lower() for text in headings for part in _NOT_THE_NAME.sub("", text).split("/")}
    prose = "\n".join(sentence.text for sentence in sentences)
    mentions = Counter(name for name in _MID_SENTENCE.findall(prose) if name.lower() in tabulated)
    names = (
        name
        for name, count in mentions.most_common()
        if count >= FEWEST_MENTIONS and _is_particular(name) and 2 * prose.count(f" {name.lower()}") < count
    )
    return tuple(names)[:MOST_NAMES]


def with_subsidiaries(ledger: Ledger) -> Ledger:
    """Its profile with those that it names most often, after those on its cover."""
    named = sorted(ledger.entities, key=lambda entity: -len(entity.sentences))
    names = (*ledger.profile.subsidiaries, *(entity.name for entity in named if entity.relation == "subsidiary"))
    return replace(ledger, profile=replace(ledger.profile, subsidiaries=tuple(dict.fromkeys(names))[:MOST_NAMES]))


def _is_particular(name: str) -> bool:
    """Not a place or a term that any company's filing might capitalise."""
    words = [word.removesuffix("s") for word in re.split("[ -]", name.lower())]
    common = word_set("places") | word_set("capitalised_terms")
    return len(name) > 2 and not any(word in common or f"{word}s" in common for word in words)

"""The other companies that a document names as its subsidiaries, suppliers and customers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from tieout.core.ledger import Entity, Profile, Sentence
from tieout.ledger.profile.naming import LEGAL_NAME, is_proper, short_name
from tieout.ledger.wordlists import has_any, word_set

Relation = Literal["subsidiary", "supplier", "customer"]
_CUES: dict[Relation, re.Pattern[str]] = {
    "subsidiary": re.compile(r"\bsubsidiar(?:y|ies)\b"),
    "supplier": re.compile(
        r"\b(?:suppliers?|vendors?|foundry|foundries|contract manufacturers?|supplied by"
        r"|(?:purchases?|buys?|sources?|obtains?) [\w ,-]{0,60}from)\b"
    ),
    "customer": re.compile(r"\b(?:customers?|sales to|revenues? from|accounted for [\w .]{0,25}(?:%|percent) of)"),
}
_HINTS = ("subsidiar", "suppli", "vendor", "foundr", "manufacture", " from ", "customer", "ales to", "accounted for")
# What may stand between a cue and the name after it, or between a name and the cue after it.
_INTRODUCES = re.compile(
    r"[,:]? ?(?:\(|(?:is|are|was|were|includes?|included|including|such as|namely|principally) )?(?:the )?"
)
_DESCRIBES = re.compile(
    r"(?: ?\([^()]{0,60}\))?(?: and its \w+)?,? (?:(?:is|was|which is) )?"
    r"(?:(?:an?|our|its|the|one of \w+) (?:[\w’'-]+ ){0,4})?"
)
_LISTED = re.compile(r"(?: ?\([^()]{0,60}\))?(?:,? and |, |; )(?:the )?")
_SUBSIDIARY_LIST = re.compile(
    r"(?i)exhibit 21|subsidiaries of the|list of subsidiaries|(?:principal|significant) subsidiaries"
)


def entities_of(sentences: Sequence[Sentence], profile: Profile) -> list[Entity]:
    """Only names with a legal form, such as "Ltd.", that the sentence's grammar ties to the relation."""
    own = (profile.company or "").lower().removeprefix("the ").rstrip(".")
    found: dict[tuple[str, Relation], list[str]] = defaultdict(list)
    for sentence in sentences:
        for name, relation in _relations(sentence):
            if name.lower().removeprefix("the ").rstrip(".") != own and short_name(name) not in profile.aliases[:1]:
                found[name, relation].append(sentence.id)
    return [Entity(name, relation, tuple(dict.fromkeys(ids))) for (name, relation), ids in found.items()]


def _relations(sentence: Sentence) -> Iterator[tuple[str, Relation]]:
    text = sentence.text
    listing = _lists_subsidiaries(sentence.section[-1:])
    if not (listing or has_any(text, _HINTS)):
        return
    names = [match for match in LEGAL_NAME.finditer(text) if is_proper(match[0])]
    if listing:
        yield from ((_trimmed(name[0]), "subsidiary") for name in names[:1])
        return
    for relation, pattern in _CUES.items() if names else ():
        for cue in pattern.finditer(text):
            yield from ((_trimmed(name[0]), relation) for name in _tied_to(cue, names))


@lru_cache(maxsize=1)  # for the sentences of one section
def _lists_subsidiaries(headings: tuple[str, ...]) -> bool:
    return any(map(_SUBSIDIARY_LIST.search, headings))


def _tied_to(cue: re.Match[str], names: Sequence[re.Match[str]]) -> Iterator[re.Match[str]]:
    """The name that the cue describes, as in "X, our supplier", and those it introduces: "suppliers X and Y"."""
    text, end, joint = cue.string, cue.end(), _INTRODUCES
    for name in names:
        if name.end() <= cue.start():
            of_another = text.startswith((" of ", " to "), cue.end()) and not re.match(
                r" \w+ (?:the |our|us)", text[cue.end() :]
            )
            plural = cue[0].endswith("ies")
            if _DESCRIBES.fullmatch(text, name.end(), cue.start()) and not (
                plural or (of_another and cue[0][:3] != "acc")
            ):
                yield name
        elif name.start() >= end and joint.fullmatch(text, end, name.start()):
            yield name
            end, joint = name.end(), _LISTED


def _trimmed(name: str) -> str:
    """Without the capitalised word that opens a sentence, or the full stop that ends one."""
    first, _, rest = name.partition(" ")
    opener = first.lower() in word_set("phrase_ends") and first != "The"
    return re.sub(r"([a-z]{5}|LL[CP]|GmbH|plc|PLC)\.$", r"\1", rest if opener else name)

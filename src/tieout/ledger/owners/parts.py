"""The parts that a document's tables name, and where its other texts mention them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tieout.core.fact import Owner
from tieout.core.ledger import Ledger
from tieout.ledger.owners.names import key_of, name_in

BUSINESSES = ("segment", "product")
FEWEST_MENTIONS = 3  # in tables, before a heading with an everyday name is taken for a segment's
LONGEST_NAME = 6  # words
LONGEST_CAPTION = 60  # characters
_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:&\w+)?")
_MEASURED = re.compile(r"(?:['’]s?)? (?:(?:net|operating|gross) )?(?:segment|sales|revenue|margin|backlog)", re.I)
_CAPITAL = re.compile(r"(?<![\w.-])[a-z]?[A-Z]")
_NEXT_IS_CAPITAL = re.compile(r"[ -](?!Segment|Business|Division|Group|Net|Revenue|Sales|Operat)[A-Z]")
_AS_A_NOUN = re.compile(r"[,.;)]|$| (?:and|or|in|for|to|w[ae]\w+|ha[sd]|is|are|grew|\w+ed)\b")
_EXCLUDES = re.compile(r"\b(?:exclud|other than|without|non-|ex-)", re.IGNORECASE)
_A_BUSINESS = re.compile(r" (?:[Ss]egment|[Bb]usiness|[Dd]ivision|reportable|operating segment)")
_POSSESSES = re.compile(r" segment| business|['’]s ")
_NAMED_SEGMENT = re.compile(
    r"(?:the |our )?((?:[^\s\d:]+ ){0,4}?[^\s\d:]+?)(?: (?:operating|reportable|business))? (?:segment|division)", re.I
)
_NO_NAME = re.compile(
    r"\b(?:by|per|each|one|single|our|the|to)\b|\b(?:business|operating|report\w+|industry|geographic\w*|portfolio)$",
    re.I,
)
_REMAINDERS = {(), ("other",), ("all", "other")}

Owners = tuple[Owner, ...]


class Mention(NamedTuple):
    owner: Owner
    start: int
    end: int


class Parts:
    """Each part goes by one name and kind: those that the tables give it most often."""

    def __init__(self, named: Iterable[Owner], ledger: Ledger) -> None:
        spellings: defaultdict[tuple[str, ...], Counter[Owner]] = defaultdict(Counter)
        for owner, count in Counter(named).items():
            spellings[key_of(owner.name)][owner] += count
        self._owners = {key: _commonest(counts) for key, counts in spellings.items()}
        self._mentions = {key: counts.total() for key, counts in spellings.items()}
        company = key_of(ledger.profile.company or "")
        self._mentionable = {
            key: owner
            for key, owner in self._owners.items()
            if key not in _REMAINDERS
            and owner.kind != "instrument"
            and len(key) <= LONGEST_NAME
            and key != company[: len(key)]
        }
        subsidiaries = (*ledger.profile.subsidiaries, *(e.name for e in ledger.entities if e.relation == "subsidiary"))
        self._subsidiaries = {key: name for name in subsidiaries if (key := key_of(name)) != company[: len(key)]}
        self._beginnings = {key[:length] for key in self._mentionable for length in range(1, len(key) + 1)}
        self._begins_a_name = cache(lambda word: not self._beginnings.isdisjoint(map(key_of, _TOKEN.findall(word))))
        self._prose = " ".join([sentence.text for sentence in ledger.sentences])
        self._is_proper = cache(lambda name: _is_proper(name, self._prose))
        ends = (match.start() for match in _A_BUSINESS.finditer(self._prose))
        self._businesses = "".join(f"{self._prose[max(0, end - LONGEST_CAPTION) : end]}\n" for end in ends).lower()
        self.named_by = cache(self._named_by)
        self.subject_of = cache(self._subject_of)
        self.headed_by = cache(self._headed_by)

    def is_segment(self, owner: Owner) -> bool:
        """Whether it is one of the segments that the tables name for certain."""
        return owner.kind == "segment" and key_of(owner.name) in self._mentionable and self._is_proper(owner.name)

    def is_called_a_business(self, owner: Owner) -> bool:
        """Whether the prose has "segment", "business" or "division" after its name."""
        return f"{owner.name.lower()}\n" in self._businesses

    def possessor_in(self, text: str) -> Owner | None:
        """The one segment that a text speaks of as "Marine's" or "the Marine segment"."""
        mentions = self.mentions(text) if _POSSESSES.search(text) else ()
        owners = {each.owner for each in mentions if each.owner.kind == "segment" and _POSSESSES.match(text, each.end)}
        return owners.pop() if len(owners) == 1 else None

    def is_in_prose(self, name: str) -> bool:
        """Whether the sentences use a name. One in capitals may be only a heading that was run into them."""
        spellings = (name.lower(), name.title() if name.isupper() else name)
        return any(spelling in self._prose for spelling in spellings)

    def usual(self, owner: Owner) -> Owner:
        return self._owners.get(key_of(owner.name), owner)

    def _named_by(self, caption: str) -> Owner | None:
        """The part that a caption names, and says no more of than what is measured.

        A part other than a segment must have a proper name, as "Services" or "Other" can head anything.
        """
        owner = self._mentionable.get(key_of(name_in(caption))) if len(caption) <= LONGEST_CAPTION else None
        return owner if owner and (owner.kind == "segment" or self._is_proper(owner.name)) else None

    def _subject_of(self, heading: str) -> Owner | None:
        """The one business or acquisition that a heading is about."""
        mentioned = (each.owner for each in self._occurrences(heading) if self._is_proper(each.owner.name))
        named = self.named_by(heading)
        owners = {named} if named else set() if _EXCLUDES.search(heading) else set(mentioned)
        owner = owners.pop() if len(owners) == 1 else None
        if owner is None or owner.kind not in (*BUSINESSES, "acquisition"):
            return None
        is_established = self._mentions[key_of(owner.name)] >= FEWEST_MENTIONS and self.is_called_a_business(owner)
        return owner if is_established or "segment" in heading.lower() or self._is_proper(owner.name) else None

    def _headed_by(self, heading: str) -> Owner | None:
        """The part that a section of prose is about. No table need name a subsidiary, or what is called a segment."""
        if owner := self.subject_of(heading):
            return owner
        if subsidiary := self._subsidiaries.get(key_of(heading)):
            return Owner("entity", subsidiary)
        called = _NAMED_SEGMENT.fullmatch(heading)
        return self.usual(Owner("segment", called[1])) if called and not _NO_NAME.search(called[1]) else None

    def mentions(self, text: str) -> Iterator[Mention]:
        """Names that are written as proper nouns, or that stand before a word such as "sales"."""
        return (mention for mention in self._occurrences(text) if self._is_meant(text, mention))

    def _occurrences(self, text: str) -> Iterator[Mention]:
        """The longest name at each point of a text, in any case."""
        first = next(filter(self._begins_a_name, text.split()), None)
        if first is None:
            return
        onwards = _TOKEN.finditer(text, text.rfind(" ", 0, text.index(first)) + 1)
        tokens = [(key, token) for token in onwards if (key := key_of(token[0]))]
        at = 0
        while at < len(tokens):
            key, found, start = tokens[at][0], None, tokens[at][1].start()
            onward = at = at + 1
            while key in self._beginnings:
                if key in self._mentionable:
                    found, at = Mention(self._mentionable[key], start, tokens[onward - 1][1].end()), onward
                key, onward = key + (tokens[onward][0] if onward < len(tokens) else ("",)), onward + 1
            if found:
                yield found

    def _is_meant(self, text: str, mention: Mention) -> bool:
        if _MEASURED.match(text, mention.end):
            return True
        is_capital = bool(_CAPITAL.match(text, mention.start)) and not _NEXT_IS_CAPITAL.match(text, mention.end)
        # A place mostly qualifies the next word, as in "U.S. dollars".
        is_adjective = mention.owner.kind == "place" and not _AS_A_NOUN.match(text, mention.end)
        if is_adjective or not is_capital:
            return False
        return (mention.start > 0 and self.is_called_a_business(mention.owner)) or self._is_proper(mention.owner.name)


def _commonest(counts: Counter[Owner]) -> Owner:
    """What is a segment anywhere is one everywhere, and a name in capitals yields to one in mixed case."""
    kinds = Counter(owner.kind for owner in counts.elements())
    kind = "segment" if 3 * kinds["segment"] >= kinds.total() else kinds.most_common(1)[0][0]
    return Owner(kind, max(counts, key=lambda owner: (not owner.name.isupper(), counts[owner])).name)


def _is_proper(name: str, prose: str) -> bool:
    """Whether the prose writes it with capitals more often than without."""
    lower = prose.count(f" {name.lower()}")
    return not lower or (not name.islower() and prose.count(f" {name}") > 2 * lower)

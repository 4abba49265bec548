"""The topics of topics.toml: what everyone asks of a company, and where filings say it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tieout.models.words import terms
from tieout.quote.wording import FILLER, SECTIONS, pattern
from tieout.search.synonyms import Concept

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PARTS = _DATA.pop("parts")
LONGEST_MATCHED = 700  # characters of a sentence that cues look at


@cache
def _compiled(text: str) -> re.Pattern[str]:
    return pattern(_expanded(text))


def _expanded(text: str) -> str:
    return re.sub(r"<(\w+)>", lambda part: f"(?:{_expanded(_PARTS[part[1]])})", text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Cue:
    text: str
    confidence: float
    section: str = ""
    never: str = ""
    needs: str = ""
    opening: str = ""
    within: int | None = None
    anywhere: bool = False
    before: int = 0
    after: int = 0
    limit: int = 1
    headings: bool = False

    def fits_section(self, section: Sequence[str]) -> bool:
        if SECTIONS["boilerplate"].search(" ".join(section[-1:])):
            return False
        if not self.anywhere and any(map(SECTIONS["risks"].search, section)):
            return False
        return not self.section or any(map(_compiled(self.section).search, section))

    def is_complete(self, passage: str) -> bool:
        return bool(self.needs and _compiled(self.needs).search(passage))

    def fits(self, text: str) -> bool:
        text = text[:LONGEST_MATCHED]
        return bool(_compiled(self.text).search(text)) and not (self.never and _compiled(self.never).search(text))


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    name: str
    about: frozenset[str]
    cues: tuple[Cue, ...]
    take: int
    latest: bool
    dated: bool

    def covers(self, concepts: Sequence[Concept]) -> bool:
        return all(term in self.about or term in FILLER for concept in concepts for term in concept.said)


def topics_of(words: str) -> list[Topic]:
    return [_topic(name, entry) for name, entry in _DATA.items() if _compiled(entry["asks"]).search(words)]


def _topic(name: str, entry: Mapping[str, Any]) -> Topic:
    return Topic(
        name=name,
        about=frozenset(terms(entry["about"])),
        cues=tuple(Cue(**cue) for cue in entry["cues"]),
        take=entry.get("take", 1),
        latest=entry.get("latest", False),
        dated=entry.get("dated", False),
    )

"""What a sentence is about, as a reader would name it: a risk factor, a note, or a section."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from string import capwords

from tieout.core.ledger import Sentence

SETTINGS = tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))
RISKS = "Risk factors"
_AREAS = [(re.compile(area["headings"], re.I), area.get("name"), area["weight"]) for area in SETTINGS["area"]]
_PART = re.compile(r"part [ivx]+\b|form \S+$", re.I)
_ITEM_NUMBER = re.compile(r"^items? \d+\w?\W*", re.I)
_NOTES, _NUMBER = re.compile(r"notes to", re.I), re.compile(r"^\(?\d\d?\b")
_SIGNATURES = re.compile(r"signatures?$", re.I)
_OF_THE_ACCOUNTS = re.compile(r"notes? (?:to|\d)|management.s discussion|independent", re.I)
_LEANS_ON_CONTEXT = re.compile(
    r"(?:In addition|Addition\w+|For example|Further\w*|Moreover|However|As \w+ed|These|This|Such|See)\b"
    r"|.*\b(?:Note|Item) \d"
)
COVER_PAGES = 3
LONGEST_AREA = 50  # characters
CAPTION_SENTENCES = 2  # a risk factor's caption has no more
LONGEST_CAPTION = 350  # characters, where it has several sentences
CAPTION_WORDS = 8
SENTENCE_WORDS = 5  # a heading with so many keeps its full stop


@dataclass(frozen=True, slots=True)
class Topic:
    area: str  # such as the risk factors, or one note
    title: str  # within the area; it may have none
    weight: float  # of the area

    @property
    def is_risk_factor(self) -> bool:
        """As against a kind of risk, whose title is a few words."""
        return self.area == RISKS and (self.title.endswith(".") or len(self.title.split()) >= CAPTION_WORDS)

    def __str__(self) -> str:
        return f"{self.area}: {self.title}" if self.title else self.area


_OTHER: float = SETTINGS["other_areas"]
_COVER = Topic("Cover", "", SETTINGS["cover"])


@lru_cache(maxsize=4096)
def topic_of(section: tuple[str, ...]) -> Topic:
    """The area is that of the first kind in the settings that one of the headings is."""
    headings = [heading for heading in section if not _PART.match(heading)]
    if len(headings) > 1 and any(map(_NOTES.search, headings)):
        headings = [_NUMBER.sub(r"Note \g<0>", heading) for heading in headings]
    for pattern, name, weight in _AREAS:
        if area := next((heading for heading in headings if pattern.match(_ITEM_NUMBER.sub("", heading))), None):
            return Topic(name or _tidy(area), "" if area == headings[-1] else _tidy(headings[-1]), weight)
    if len(headings) > 1 and len(headings[0]) > LONGEST_AREA and not _ITEM_NUMBER.match(headings[0]):
        headings = headings[1:]  # a release's headline stands over all its sections
    title = _tidy(headings[-1]) if len(headings) > 1 else ""
    return Topic(_tidy(headings[0]) if headings else "Opening", title, _OTHER)


def topics_of(sentences: Sequence[Sentence]) -> Iterator[Topic]:
    """One for each. A risk factor's caption is too long to be read as a heading, and is known by its place."""
    blocks = [list(block) for _, block in groupby(sentences, key=lambda sentence: sentence.block)]
    first_item = next((each.block for each in sentences if any(map(_ITEM_NUMBER.match, each.section))), 0)
    section, caption, is_signed = None, "", False
    for block, following in zip(blocks, [*blocks[1:], []], strict=False):
        if block[0].section != section:
            section, caption = block[0].section, ""
        topic = topic_of(section)
        is_signed = is_signed or any(map(_SIGNATURES.match, section))
        if is_signed and not any(map(_OF_THE_ACCOUNTS.search, section)):  # the accounts may follow the signatures
            topic = topic_of(("Exhibits", *section[-1:]))
        elif block[0].block < first_item and (block[0].page or 0) <= COVER_PAGES and topic.weight == _OTHER:
            topic = _COVER
        if topic.area == RISKS and _is_caption(block, following):
            caption = block[0].text
        yield from [Topic(RISKS, caption, topic.weight) if caption else topic] * len(block)


def _is_caption(block: Sequence[Sentence], following: Sequence[Sentence]) -> bool:
    """A short paragraph over a longer one."""
    text, below = (" ".join(sentence.text for sentence in each) for each in (block, following))
    is_sentence = block[0].source.startswith("p") and text[0].isalnum() and text.endswith(".")
    is_short = len(block) == 1 or (len(block) <= CAPTION_SENTENCES and len(text) < LONGEST_CAPTION)
    has_body = len(below) > len(text) and (len(following) > 1 or below.endswith(":")) and below[0].isalnum()
    is_over_it = has_body and following[0].section == block[0].section
    return is_sentence and is_short and is_over_it and not _LEANS_ON_CONTEXT.match(text)


def _tidy(heading: str) -> str:
    heading = _ITEM_NUMBER.sub("", heading) or heading
    heading = heading.rstrip(".: " if len(heading.split()) < SENTENCE_WORDS else ": ")
    return capwords(heading) if heading.isupper() and len(heading) > 5 else heading

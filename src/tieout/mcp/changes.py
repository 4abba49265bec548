"""Changes in few tokens: the topics with the gist of each, or one topic's changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tieout.core.change import Change, ChangeKind
from tieout.core.errors import InputError
from tieout.export import redline
from tieout.mcp.results import page_of

AT_ONCE = 15
LONGEST_TEXT = 900  # characters


@dataclass(frozen=True)
class Line:
    """A reworded sentence has [-what went-] and {+what came+}."""

    kind: ChangeKind
    text: str
    old_page: int | None
    new_page: int | None

    @classmethod
    def of(cls, change: Change, *, briefly: bool) -> Self:
        text = redline.in_words(change)
        if briefly or (change.edits and len(text) > LONGEST_TEXT):
            text = redline.in_words(change, briefly=True)
        old_page, new_page = (cited.page if cited else None for cited in (change.old, change.new))
        return cls(change.kind, redline.clipped(text, LONGEST_TEXT), old_page, new_page)


@dataclass(frozen=True)
class ChangedTopic:
    topic: int
    title: str
    tally: str
    changes: list[Line]

    @classmethod
    def of(cls, topic: redline.Topic, lines: list[Line]) -> Self:
        return cls(topic.number, redline.clipped(topic.title), redline.tally(topic.changes), lines)


@dataclass(frozen=True)
class Changes:
    """`total` and `next_offset` count topics, or the changes of the one topic that was asked for."""

    tally: str
    cautions: list[str]
    topics: list[ChangedTopic]
    total: int
    next_offset: int | None

    @classmethod
    def of(cls, changes: Sequence[Change], cautions: list[str], number: int | None, offset: int) -> Self:
        topics, tally = redline.topics_of(changes), redline.tally(changes)
        if number is None:
            gists = [ChangedTopic.of(each, [Line.of(each.gist, briefly=True)]) for each in topics]
            return cls(tally, cautions, *page_of(gists, offset, AT_ONCE))
        if number > len(topics):
            raise InputError(f"There is no topic {number}: call `changes` without `topic` to list them.")
        topic = topics[number - 1]
        lines, total, following = page_of([Line.of(each, briefly=False) for each in topic.changes], offset, AT_ONCE)
        return cls(tally, cautions, [ChangedTopic.of(topic, lines)], total, following)

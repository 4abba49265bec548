"""Put the topics that matter most first."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tieout.books.wording import Words, plain
from tieout.core.change import Change

# So that neither one area nor one piece of news fills the first screen, a topic counts for less after each of its
# area, and where an earlier one has told its news.
FADING, TOLD = 0.88, 0.25
RETOLD = 0.8  # the share of a sentence's terms that one of an earlier topic has, for it to be the same news
MOST_RECALLED = 30  # topics


@dataclass(frozen=True)
class Group:
    """The changes of one topic, in reading order."""

    title: str
    area: str
    weight: float
    changes: Sequence[Change]


def ranked(groups: Iterable[Group]) -> list[Change]:
    areas: Counter[str] = Counter()
    told: list[Words] = []
    topics: dict[str, tuple[float, list[Change]]] = {}
    for rank, group in enumerate(sorted(groups, key=lambda group: -group.weight)):
        fresh = _discounted(group, told) if rank < MOST_RECALLED else group
        _, changes = topics.setdefault(group.title, (fresh.weight * FADING ** areas[group.area], []))
        changes += (replace(change, topic=group.title) for change in fresh.changes)
        areas[group.area] += 1
    return [change for _, changes in sorted(topics.values(), key=lambda each: -each[0]) for change in changes]


def _discounted(group: Group, told: list[Words]) -> Group:
    """With less weight for the sentences that are among those `told`, to which it adds its own."""
    news = [plain(change.citation.text) if change.subject == "text" else Words() for change in group.changes]
    changes = [
        replace(change, weight=round(TOLD * change.weight, 2))
        if words and any(len(words & each) >= RETOLD * len(words) for each in told)
        else change
        for change, words in zip(group.changes, news, strict=True)
    ]
    told += news
    before, after = (sum(change.weight for change in each) for each in (group.changes, changes))
    return replace(group, weight=group.weight * math.sqrt(after / before) if before else 0, changes=changes)

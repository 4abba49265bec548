"""The sentences that were added, removed and reworded, under their topics."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tieout.core.change import Change
from tieout.core.ledger import Ledger
from tieout.reports.changes.matching import Matching, Pair, match
from tieout.reports.changes.pieces import Piece, Text
from tieout.reports.changes.ranking import Group
from tieout.reports.changes.topics import SETTINGS, Topic
from tieout.reports.changes.wording import Token, differences, edit_of, has_other_figures, letters_of, rewords

_ALARMS = [(re.compile(rf"\b(?:{''.join(each['words'].splitlines())})"), each["weight"]) for each in SETTINGS["alarm"]]
MOST_NOVELTY = 4  # of one sentence, so that a list of names does not outweigh news
WEIGHT_OF_REMOVAL = 0.4  # last year's news drops out as a matter of course
WEIGHT_OUTSIDE_PROSE = 0.2
WHOLE_RISK, WHOLE_SECTION = 2.5, 1.5  # so much more does one count that is new or dropped
MOSTLY = 0.75  # a topic is new, or dropped, when this share of its sentences is
SHORTEST_MOVED = 12  # letters, for words that a sentence lost to be recognised in another

Alarm = tuple[str, float]


def text_changes(old: Ledger, new: Ledger) -> Iterator[Group]:
    comparison = _Comparison(Text(old), Text(new), old.profile.period_end == new.profile.period_end)
    placed: dict[Topic, list[tuple[float, Change]]] = defaultdict(list)
    for topic, position, change in comparison.changes():
        placed[topic].append((position, change))
    for topic, own in placed.items():
        changes = [change for _, change in sorted(own, key=lambda each: each[0])]
        status = comparison.status_of(topic, changes)
        weights = sorted((change.weight for change in changes), reverse=True)
        weight = topic.weight * math.sqrt(sum(each / math.sqrt(rank) for rank, each in enumerate(weights, 1)))
        if not status:
            yield Group(str(topic), topic.area, weight, changes)
        elif topic.is_risk_factor:
            yield Group(f"{status} risk factor: {topic.title}", topic.area, WHOLE_RISK * weight, changes)
        else:
            yield Group(f"{status} section: {topic}", topic.area, WHOLE_SECTION * weight, changes)


class _Comparison:
    def __init__(self, old: Text, new: Text, same_period: bool) -> None:
        self._old, self._new, self._same_period = old, new, same_period
        self._matching: Matching = match(old, new)
        self._pairs = [*self._matching.same, *self._matching.alike]
        self._homes = _homes(self._pairs)
        self._retitled = {new.topic for old, new in self._matching.alike if old.is_title and new.is_title}
        self._sizes = [Counter(piece.topic for piece in text.pieces) for text in (old, new)]
        standing = self._matching.standing
        self._standing = ["".join(each.letters for each in text.pieces if each in standing) for text in (old, new)]

    def changes(self) -> Iterator[tuple[Topic, float, Change]]:
        """Each with its place in the new filing."""
        for old, new in self._pairs:
            if change := self._reworded(old, new):
                yield new.topic, new.position, change
        for piece in self._matching.added:
            weight = _weight(piece, piece.terms, self._old, _alarms(piece))
            change = Change(kind="added", section=piece.section, old=None, new=piece.citation, weight=weight)
            yield piece.topic, piece.position, change
        twins, removed, position = dict(self._pairs), set(self._matching.removed), 0
        for piece in self._old.pieces:
            position = twins[piece].position if piece in twins else position
            if piece in removed:
                weight = round(WEIGHT_OF_REMOVAL * _weight(piece, piece.terms, self._new, _alarms(piece)), 2)
                change = Change(kind="removed", section=piece.section, old=piece.citation, new=None, weight=weight)
                home = self._homes.get(piece.topic)
                yield home or piece.topic, position + 0.5 if home else piece.position, change

    def status_of(self, topic: Topic, changes: Sequence[Change]) -> str:
        old_size, new_size = (sizes[topic] for sizes in self._sizes)
        kinds = Counter(change.kind for change in changes)
        if not old_size and topic not in self._retitled and kinds["added"] >= max(MOSTLY * new_size, 2):
            return "New"
        return "Dropped" if not new_size and kinds["removed"] >= max(MOSTLY * old_size, 2) else ""

    def _reworded(self, old: Piece, new: Piece) -> Change | None:
        before, after = old.wording, new.wording
        has_new_figures = old.is_prose and new.is_prose and has_other_figures(before, after, self._same_period)
        if old.letters == new.letters and not has_new_figures:
            return None
        runs = differences(before, after)
        tokens = [(before.tokens[g.start : g.stop], after.tokens[c.start : c.stop]) for g, c in runs]
        if not has_new_figures and not any(rewords(*each) and not self._only_moved(*each) for each in tokens):
            return None
        gained, lost = _alarms(new) - _alarms(old), _alarms(old) - _alarms(new)
        weight = _weight(new, set(new.terms) - set(old.terms), self._old, gained) + has_new_figures
        weight += WEIGHT_OF_REMOVAL * _weight(old, set(old.terms) - set(new.terms), self._new, lost)
        return Change(
            kind="reworded",
            section=new.section,
            old=old.citation,
            new=new.citation,
            weight=round(weight, 2),
            edits=tuple(edit_of(before, gone, after, come) for gone, come in runs),
        )

    def _only_moved(self, gone: Sequence[Token], come: Sequence[Token]) -> bool:
        """Whether the words are in the other filing all the same, which only cuts its sentences otherwise."""
        in_old, in_new = self._standing
        sides = ((letters_of(gone), in_new), (letters_of(come), in_old))
        return all(not letters or (len(letters) >= SHORTEST_MOVED and letters in other) for letters, other in sides)


def _homes(pairs: Iterable[Pair]) -> dict[Topic, Topic]:
    """For a topic of the old filing that lives on, that of the new one to which its title or its sentences went."""
    moves: Counter[tuple[Topic, Topic]] = Counter()
    for old, new in pairs:
        moves[old.topic, new.topic] += 2 if old.is_title and new.is_title else 1
    return {old: new for (old, new), count in reversed(moves.most_common()) if count > 1 or old == new}


def _alarms(piece: Piece) -> set[Alarm]:
    text = piece.sentence.text.lower()
    return {(found, weight) for pattern, weight in _ALARMS for found in pattern.findall(text)}


def _weight(piece: Piece, terms: Iterable[str], other: Text, alarms: Iterable[Alarm]) -> float:
    """A term counts for more the less that the other filing uses it."""
    novelty = sum(1 / (1 + other.frequencies[term]) for term in dict.fromkeys(terms))
    weight = MOST_NOVELTY * math.tanh(novelty / MOST_NOVELTY) + max((each for _, each in alarms), default=0)
    return round(weight if piece.is_prose else weight * WEIGHT_OUTSIDE_PROSE, 2)

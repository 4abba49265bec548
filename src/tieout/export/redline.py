"""Changes in words, for the terminal, the page and an assistant alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby

from tieout.core.change import Change
from tieout.core.ledger import Entry
from tieout.core.quantity import Quantity
from tieout.program.figures import SCALE_WORDS, Style, spell

FIRST_SCREEN = 10  # topics
LONGEST_EXCERPT = 360  # characters
CONTEXT_WORDS = 6  # on either side of an edit, in an excerpt
SIGNS = {"added": "+", "removed": "-", "reworded": "~", "restated": "="}
_NOUNS = {"text": "sentence", "figure": "figure", "row": "row", "segment": "segment"}


@dataclass(frozen=True)
class Topic:
    number: int  # its rank, from 1
    title: str
    changes: Sequence[Change]

    @property
    def gist(self) -> Change:
        return max(self.changes, key=lambda change: change.weight)


def topics_of(changes: Sequence[Change]) -> list[Topic]:
    grouped = enumerate(groupby(changes, key=lambda change: change.topic), 1)
    return [Topic(number, title, list(own)) for number, (title, own) in grouped]


def tally(changes: Sequence[Change]) -> str:
    """Such as "3 sentences added, 1 reworded; 2 figures restated"."""
    counts = Counter[tuple[str, str]]((change.subject, change.kind) for change in changes)
    parts = []
    for subject, noun in _NOUNS.items():
        if own := [(count, kind) for kind in SIGNS if (count := counts[subject, kind])]:
            (count, kind), *others = own
            first = f"{count:,} {noun}{'s' * (count > 1)} {kind}"
            parts.append(", ".join([first, *(f"{count:,} {kind}" for count, kind in others)]))
    return "; ".join(parts) or "No changes"


def filing_title(entry: Entry) -> str:
    profile = entry.profile
    about = " ".join(filter(None, (profile.form, f"to {profile.period_end}" if profile.period_end else None)))
    return f"{entry.name} ({about})" if about else entry.name


def cautions(old: Entry, new: Entry) -> Iterator[str]:
    """What a reader should know before trusting the list."""
    if (old.profile.period_end or date.min) > (new.profile.period_end or date.max):
        yield f"{old.name} is the later filing, so what it added is shown as removed."
    forms = [entry.profile.form.removesuffix("/A") for entry in (old, new) if entry.profile.form]
    if len(set(forms)) > 1:
        yield f"The forms differ ({' and '.join(forms)}), so much of what only one has was never withdrawn or added."
    if "10-Q" in forms:
        yield "A 10-Q only updates the annual report's risk factors, so one that it leaves out may still stand."
    for entry in (old, new):
        yield from (f"{entry.name}: {notice}" for notice in entry.notices)


def pages_of(change: Change) -> str:
    sides = (("old", change.old), ("new", change.new))
    return ", ".join(f"{side} p. {cited.page}" for side, cited in sides if cited and cited.page)


def runs_of(change: Change) -> Iterator[tuple[str, str, str]]:
    """A reworded sentence as the text before each edit, what the edit took out, and what it put in."""
    assert change.old and change.new
    done = 0
    for edit in change.edits:
        old, new = change.old.text[edit.old_start : edit.old_end], change.new.text[edit.new_start : edit.new_end]
        kept = change.new.text[done : edit.new_start]
        if not new:  # what went needs a space of its own
            kept, old = (f"{kept} ", old) if edit.new_start else (kept, f"{old} ")
        yield kept, old, new
        done = edit.new_end
    yield change.new.text[done:], "", ""


def in_words(change: Change, *, briefly: bool = False) -> str:
    """One line. A reworded sentence has [-what went-] and {+what came+}."""
    if change.subject != "text":
        return _figure(change)
    if not change.edits:
        return clipped(change.citation.text) if briefly else change.citation.text
    runs = runs_briefly(change) if briefly else runs_of(change)
    return "".join(f"{kept}{f'[-{old}-]' * bool(old)}{f'{{+{new}+}}' * bool(new)}" for kept, old, new in runs)


def runs_briefly(change: Change) -> Iterator[tuple[str, str, str]]:
    """The longest edit, with a few words on either side."""
    runs = list(runs_of(change))
    longest = max(range(len(runs) - 1), key=lambda index: len(runs[index][1]) + 2 * len(runs[index][2]))
    before = "".join(kept + new for kept, _, new in runs[:longest]) + runs[longest][0]
    after = "".join(kept + new for kept, _, new in runs[longest + 1 :])
    head, tail = re.sub("  +", " ", before).split(" "), re.sub("  +", " ", after).split(" ")
    _, old, new = runs[longest]
    start = "…" * (len(head) > CONTEXT_WORDS) + " ".join(head[-CONTEXT_WORDS:])
    yield start, clipped(old, LONGEST_EXCERPT // 4), clipped(new)
    yield " ".join(tail[:CONTEXT_WORDS]) + "…" * (len(tail) > CONTEXT_WORDS), "", ""


def clipped(text: str, longest: int = LONGEST_EXCERPT) -> str:
    return text if len(text) <= longest else f"{text[:longest].rpartition(' ')[0] or text[:longest]}…"


def amount(change: Change, value: Decimal | None) -> str:
    """One of a figure's values, to the digit that is printed."""
    assert value is not None
    scale = change.scale if change.scale in SCALE_WORDS else 0
    decimals = max(0, -int(value.scaleb(-scale).normalize().as_tuple().exponent))
    is_per_share = "/" in (change.unit or "")
    return spell(Quantity(value, change.unit), Style(scale, max(decimals, 2 * is_per_share)))


def move(change: Change) -> str:
    """By how much a figure was restated, where a percentage says it plainly."""
    old, new = change.old_value, change.new_value
    return f" ({new / old - 1:+.1%})" if old and new and old > 0 < new and change.unit != "percent" else ""


def _figure(change: Change) -> str:
    when = f" for {change.period}".replace("for the end", "at the end") if change.period else ""
    label = clipped(change.label or "", LONGEST_EXCERPT // 3)
    if change.old and change.new:
        old, new = amount(change, change.old_value), amount(change, change.new_value)
        return f"{label}{when} was {old}, and is now {new}{move(change)}"
    news = f"{'New' if change.new else 'Dropped'} {change.subject}: {label}"
    value = change.new_value if change.new else change.old_value
    return news if change.subject == "segment" else f"{news}, {amount(change, value)}{when}"

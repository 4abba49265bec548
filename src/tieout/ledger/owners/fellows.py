"""Captions that stand side by side as members of one set. If some of them name parts, so do the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from tieout.ledger.owners.outline import Outline


def alike_blocks(outline: Outline) -> Iterator[list[int]]:
    """The blocks of a table that stand under one parent, over much the same rows."""
    rows: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for series in outline.series:
        label = outline.captions[series.label]
        if label.parent >= 0:
            rows[label.parent][label.text] = None
    sets: defaultdict[Hashable, list[int]] = defaultdict(list)
    for block, labels in rows.items():
        if len(labels) > 1:
            table, _, _, parent = outline.captions[block]
            sets[table, parent, *list(labels)[:2]].append(block)
    return (blocks for blocks in sets.values() if len(blocks) > 1)


def addends(outline: Outline) -> Iterator[list[int]]:
    """The rows that add up to one total, and the columns that do."""
    sets: defaultdict[Hashable, list[int]] = defaultdict(list)
    for series, down, along in zip(outline.series, *outline.sums, strict=True):
        if series.facts[0].unit == "percent":
            continue
        if down >= 0:
            sets["down", down].append(series.label)
        if along >= 0 and series.column >= 0:
            sets["along", along].append(series.column)
    return map(list, dict.fromkeys(map(tuple, sets.values())))

"""Statements in words on real filings, true and sabotaged: those of written.tsv, and those that a script makes.

A row of written.tsv names its source by the CRC-32 of the sentence's text. In its own sentence the statement stands in
brackets, and the owner in braces. The rows are model-written and model-labelled.
"""

import csv
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tieout.core.ledger import Ledger
from tieout.core.period import Span
from tieout.quote.prose import Prose, prose_of
from tieout.quote.wording import says
from tieout.verify.saying import Saying
from tieout.verify.senses import gist_of

WRITTEN = Path(__file__).with_name("written.tsv")
SCRIPTED_EACH = 4  # sentences of a filing
MISPLACED = 0.4  # the part of the true reasons that is also given for something else
UNDATED, AMONG_OTHERS = 0.3, 0.6  # the parts of the statements that give no period, and that follow another subject
_REASON = re.compile(
    r"(?P<head>[A-Z][^;:•]{12,160}?),? (?:(?:was|were|is) )?(?:\w+ly )?(?:due to|driven by|reflecting|as a result of) "
    r"(?P<driver>[^;:()]{8,130}?)(?:, (?:\w+ly )?offset by (?P<offset>[^;:()]{8,130}))?\.$"
)
_AMOUNT = re.compile(r"(?:an? |of )?[$£]? ?\d[\d,.]*(?: ?%| million| billion)? ?")
_OPENINGS = "on", "mainly on", "because of", "driven by", "thanks to", "owing to", "reflecting"
_TURNED = {"higher": "lower", "increased": "decreased", "increase": "decrease", "increases": "decreases"}
_TURNED |= {"favorable": "unfavorable", "growth": "decline", "stronger": "weaker"}
_TURNED |= {after: before for before, after in _TURNED.items()}


@dataclass(frozen=True)
class Example:
    filing: str
    source: str  # the id of the sentence that it was made from
    fault: str  # "true" for none
    saying: Saying
    is_written: bool


def written_rows() -> dict[str, list[dict[str, str]]]:
    rows = defaultdict(list)
    with WRITTEN.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            rows[row["filing"]].append(row)
    return rows


def examples_of(ledger: Ledger, rows: Sequence[dict[str, str]]) -> Iterator[Example]:
    """A row is left out if its sentence is now read otherwise."""
    prose, chance = prose_of(ledger), random.Random(ledger.name)
    places = {f"{zlib.crc32(each.text.encode()):08x}": n for n, each in enumerate(ledger.sentences)}
    written = [_written(prose, places[row["source"]], row) for row in rows if row["source"] in places]
    heads = [each.saying.head for each in written if each.saying.is_reason and each.saying.head]
    true = [each for each in written if each.fault == "true"]
    for example in (*written, *_misplaced(true, chance), *_scripted(prose, chance)):
        yield replace(example, saying=_in_a_memo(example, prose, heads, chance))


def _span_of(prose: Prose, position: int) -> Span | None:
    return max(prose.spans(position), default=prose.period)


def _written(prose: Prose, position: int, row: dict[str, str]) -> Example:
    owner = re.search(r"\{(.*)\}", f"{row['before']} {row['sentence']}")
    before, sentence = (re.sub(r"[][{}]", "", row[name]) for name in ("before", "sentence"))
    words = row["sentence"].partition("[")[2].partition("]")[0]
    span = prose.period if row["fault"] == "period" else _span_of(prose, position)
    saying = Saying(words=words, sentence=sentence, owner=owner[1] if owner else "", span=span, before=before)
    return Example(prose.ledger.name, prose.sentences[position].id, row["fault"], saying, is_written=True)


def _in_a_memo(example: Example, prose: Prose, heads: Sequence[str], chance: random.Random) -> Saying:
    """As a memo has it: often with no period, and after words on something else."""
    saying = example.saying
    if saying.span == prose.period and chance.random() < UNDATED:
        saying = replace(saying, span=None)
    if heads and not saying.before and chance.random() < AMONG_OTHERS:
        if saying.head or saying.is_reason or chance.random() < 0.5:
            return replace(saying, before=chance.choice(heads))
        return replace(saying, sentence=f"{chance.choice(heads).rstrip(', ')}, and {saying.sentence}")
    return saying


def _misplaced(true: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """A real reason, given for something else."""
    reasons = [each for each in true if each.saying.is_reason and each.saying.head and not each.saying.before]
    for example in reasons:
        subject = example.saying.setting.terms()
        if others := [each.saying for each in reasons if subject.isdisjoint(each.saying.setting.terms())]:
            other, words = chance.choice(others), example.saying.words
            saying = replace(other, words=words, sentence=f"{other.head}{words}.")
            if chance.random() < MISPLACED:
                yield replace(example, fault="owner", saying=saying, is_written=False)


def _scripted(prose: Prose, chance: random.Random) -> Iterator[Example]:
    """A filing's reason in its own words, then reversed, and with its offset as its driver."""
    found = [
        (position, parts)
        for position, sentence in enumerate(prose.ledger.sentences)
        if (parts := _REASON.fullmatch(sentence.text)) and gist_of(parts["head"]).direction
        if not any(says(kind, sentence.text) for kind in ("leaning", "hypothetical", "expectation"))
    ]
    for position, parts in chance.sample(found, min(len(found), SCRIPTED_EACH)):
        driver, offset = (_AMOUNT.sub("", parts[name] or "").split(" and ")[0] for name in ("driver", "offset"))
        turned = re.sub(r"\w+", lambda word: _TURNED.get(word[0], word[0]), driver)
        for fault, reason in (("true", driver), ("opposite", turned * (turned != driver)), ("offset", offset)):
            if gist_of(reason).senses:
                words = f"{chance.choice(_OPENINGS)} {reason}"
                saying = Saying(words=words, sentence=f"{parts['head']}, {words}.", span=_span_of(prose, position))
                yield Example(prose.ledger.name, prose.sentences[position].id, fault, saying, is_written=False)

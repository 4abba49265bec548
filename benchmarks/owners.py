"""Whose each cell is, as told with a filing's XBRL tags hidden, against those tags.

The grading shares no code with the naming of owners. docs/models/owners.md states its rules.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from benchmarks.bench import Bench, Table, Target, at_least
from tieout.core.document import member_words
from tieout.core.fact import Owner
from tieout.ledger.owners.axes import Member
from tieout.store.derive import Original
from training.corpus import archived, is_kept_aside
from training.owners_teacher import Lesson, lesson_of

NAMED_KINDS = ("segment", "product", "place")
SHARED_WORDS = 0.6  # Dice's coefficient
_SAYS_NOTHING = set(
    "and the of in all total net segment reportable operating group region revenue sale inc llc".split()
)
_OUTSIDE_THE_SEGMENTS = {"corporate", "elimination"}  # the taxonomy has a dozen members for these two
_COUNTRIES = dict(
    pair.split("=")
    for pair in """US=United States, GB=United Kingdom, CA=Canada, MX=Mexico, BR=Brazil, DE=Germany, FR=France,
    IT=Italy, ES=Spain, NL=Netherlands, IE=Ireland, CH=Switzerland, SE=Sweden, PL=Poland, RU=Russia, IL=Israel,
    CN=China, HK=Hong Kong, TW=Taiwan, JP=Japan, KR=Korea, IN=India, SG=Singapore, MY=Malaysia, TH=Thailand,
    VN=Vietnam, PH=Philippines, AU=Australia, PR=Puerto Rico""".replace("\n   ", "").split(", ")
)
# The taxonomy's own members, in the words that filings print for them.
_SPELLINGS = (
    (r"\bu\.? ?s\b\.?(?:a\b\.?)?|\bunited states(?: of america)?|\bdomestic", "us"),
    (r"\bu\.?k\b\.?", "united kingdom"),
    (
        r"\b(?:non|outside(?: of)?(?: the)?)[- ]us\b|\bforeign|\bint['’]?l\b|\brest of (?:the )?world|^row$",
        "international",
    ),
    (r"\bnon segment\b|\bintersegment (?=elim)|\bconsolidation (?=elim)", ""),
)


def _words(text: str) -> list[str]:
    text = text.lower().replace("&", " and ")
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    return re.findall(r"[a-z]+|\d+", text)


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word.removesuffix("s") not in _SAYS_NOTHING and word != "business"] or words


def _abbreviates(short: list[str], full: list[str]) -> bool:
    """Whether it is made of a beginning of each word in turn, as "GNA" and "Glob. N. Am." are."""
    beginnings = ("|".join(word[:length] for length in range(1, len(word) + 1)) for word in full)
    return len(full) > 1 and bool(re.fullmatch("".join(f"(?:{each})" for each in beginnings), "".join(short)))


@cache
def is_name_of(member: str, name: str) -> bool:
    """Whether they have the same letters, or one abbreviates the other, or they share most of their words."""
    prefix, _, code = member.partition(":")
    tagged, given = _words(_COUNTRIES.get(code, code) if prefix == "country" else member_words(member)), _words(name)
    for one, other in product((tagged, _telling(tagged)), (given, _telling(given))):
        if "".join(one) == "".join(other) or _abbreviates(one, other) or _abbreviates(other, one):
            return True
    one, other = ({word.removesuffix("s") for word in _telling(words)} for words in (tagged, given))
    return bool(one & other & _OUTSIDE_THE_SEGMENTS) or 2 * len(one & other) >= SHARED_WORDS * (len(one) + len(other))


def marks(members: Sequence[Member], owners: Sequence[Owner]) -> Counter[str]:
    """What one cell adds to each count."""
    known = [owner.name for owner in owners if owner.kind != "unknown"]
    counts = Counter(cells=1, right=bool(members) == bool(owners), unknown=len(known) < len(owners))
    counts.update(parts=bool(members), taken_for_whole=bool(members and not owners))
    if wanted := [member.name for member in members if member.kind in NAMED_KINDS]:
        found = [any(is_name_of(member, name) for name in known) for member in wanted]
        counts.update(to_name=1, named=all(found), named_one=any(found), names=len(known))
        counts.update(true_names=sum(any(is_name_of(member.name, name) for member in members) for name in known))
    return counts


def graded(lessons: Iterable[Lesson]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for ledger, members in lessons:
        for fact in ledger.facts:
            if fact.id in members:
                counts.update(marks(members[fact.id], fact.owner))
    return counts


FIGURES = {
    "Part or whole is right": ("right", "cells"),
    "The owner is unknown": ("unknown", "cells"),
    "Of the parts' cells, taken for the whole": ("taken_for_whole", "parts"),
    "Every segment, product and place is named": ("named", "to_name"),
    "At least one of them is named": ("named_one", "to_name"),
    "Of the names given to those cells, right": ("true_names", "names"),
}


def percent(counts: Counter[str], figure: str) -> float:
    share, whole = FIGURES[figure]
    return 100 * counts[share] / counts[whole]


def run(bench: Bench) -> Iterator[Table | Target]:
    files = {
        "the fifth kept aside": [file for file in archived(bench.data, "tagged") if is_kept_aside(file.name)],
        "left out of `us`": [Original(file.stem, file.name, file.read_bytes()) for file in bench.left_out()],
    }
    sets = {name: graded(map(lesson_of, each)) for name, each in files.items()}
    rows = [[f"{figure}, %", *(f"{percent(each, figure):.1f}" for each in sets.values())] for figure in FIGURES]
    sizes = {"Tagged cells": "cells", "With a segment, product or place": "to_name"}
    rows += [[name, *(f"{each[count]:,}" for each in sets.values())] for name, count in sizes.items()]
    yield Table("owners", ["Companies", *sets], rows)
    for name, counts in sets.items():
        yield at_least(f"Part or whole, tags hidden, {name}", 97, percent(counts, "Part or whole is right"))
        named = percent(counts, "Every segment, product and place is named")
        yield at_least(f"The part's name, tags hidden, {name}", 92, named)

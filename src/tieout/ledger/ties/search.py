"""Find which of a table's rows, or of its columns, are sums of those before them.

A sum is believed on the evidence of the columns in which it holds, so that it is still checked in one where it fails.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product, takewhile
from typing import NamedTuple

MAX_PARTS = 80
REPEAT_COST = 4  # bits: a repeated figure proves less than a sum does
MAX_FREE_SIGNS = 8  # beyond this, some choice of signs fits by chance too often

# How unlikely a fit must be by chance, in bits, by whether the label says "total" and whether it fails somewhere.
_BITS_NEEDED = {(True, False): 1.0, (True, True): 3.0, (False, False): 7.0, (False, True): 9.0}


@dataclass(frozen=True, slots=True)
class Strip:
    """A row or column. Its places are the columns or rows that cross it; floats serve, as this only proposes."""

    index: int
    values: Sequence[float]  # 0 at a blank
    digits: Sequence[float]  # what the last printed digit is worth; 0 at a blank
    is_total: bool  # by its label
    is_deducted: bool  # by its label, as in "Less: allowance"
    block: tuple[str, ...] = ()  # the headings that it stands under


class Rule(NamedTuple):
    total: Strip
    parts: tuple[tuple[int, Strip], ...]  # each with its sign


class _Evidence(NamedTuple):
    bits: float
    is_real: bool  # it adds two figures, and does not just repeat one


class _Fit(NamedTuple):
    holds: int
    bits: float
    rule: Rule


Proposal = tuple[tuple[tuple[int, Strip], ...], float]  # signed parts, and the bits spent in choosing them
Proposer = Callable[[Strip, Sequence[Strip], int], Iterator[Proposal]]  # what fits a total at one place


def find_rules(strips: Sequence[Strip], tolerated: float) -> list[Rule]:
    """The sums among the strips. Each may fail at a share `tolerated` of its places."""
    rules = []
    unspent: list[Strip] = []  # what no subtotal has taken in yet
    for index, strip in enumerate(strips):
        fit = _best_fit(strip, unspent[-MAX_PARTS:], _proposers(strip, strips[index + 1 : index + 2]), tolerated)
        if fit is None and strip.is_total and len(unspent) < index:
            fit = _best_fit(strip, strips[max(index - MAX_PARTS, 0) : index], [_added_afresh], tolerated)
        fit = fit or _of_its_block(strip, unspent)
        if fit is None or _is_a_plain_part(fit.rule, unspent, strips[index + 1 :]):
            unspent.append(strip)
            continue
        unspent = [other for other in unspent if other.index < fit.rule.parts[0][1].index]
        parts = fit.rule.parts
        while unspent and _opens_block(unspent[-1], Rule(strip, parts)):
            parts = ((1, unspent.pop()), *parts)
        rule = _upright(Rule(strip, parts))
        rules.append(rule)
        unspent.append(rule.total)
    return rules


def _of_its_block(total: Strip, above: Sequence[Strip]) -> _Fit | None:
    """A total that closes a block and equals its rows is their sum, even where they are too small to prove it."""
    if not (total.is_total and total.block):
        return None
    block = list(takewhile(lambda strip: strip.block == total.block and not strip.is_total, reversed(above)))
    rule = Rule(total, tuple((1, strip) for strip in reversed(block)))
    return _Fit(0, 0, rule) if block and any(total.values) and _never_fails(rule) else None


def _is_a_plain_part(rule: Rule, above: Sequence[Strip], below: Sequence[Strip]) -> bool:
    """A sum that fails somewhere is an accident if the next total adds its last part and it, and never fails."""
    later = next((n for n, strip in enumerate(below[:MAX_PARTS]) if strip.is_total), None)
    if later is None or _never_fails(rule):
        return False
    fit = _best_fit(below[later], [*above, rule.total, *below[:later]][-MAX_PARTS:], [_added], 0)
    return fit is not None and (1, rule.parts[-1][1]) in fit.rule.parts and _never_fails(fit.rule)


def _never_fails(rule: Rule) -> bool:
    return all(_evidence(rule, place) for place, digit in enumerate(rule.total.digits) if digit)


def _opens_block(strip: Strip, rule: Rule) -> bool:
    """Whether a strip is a part by its layout, though it is nil wherever the figures could have shown that."""
    is_inside = bool(strip.block) and all(sign > 0 and part.block == strip.block for sign, part in rule.parts)
    is_nil = sum(map(bool, strip.values)) <= 1 < sum(map(bool, strip.digits))
    return is_inside and is_nil and rule.total.is_total and not strip.is_total


def _upright(rule: Rule) -> Rule:
    """Turn "b = total - a" into "total = a + b", where the total is printed above its parts."""
    (_, first), *rest = rule.parts
    if (
        rest
        and first.is_total
        and not rule.total.is_total
        and all(sign < 0 and not strip.is_total for sign, strip in rest)
    ):
        return Rule(first, (*((1, strip) for _, strip in rest), (1, rule.total)))
    return rule


def _proposers(strip: Strip, following: Sequence[Strip]) -> list[Proposer]:
    if strip.is_total:
        return [_added, _deducted, _negated, _any_signs]
    # The last part before a total is some earlier total less everything else, which is true but hides the real sums.
    return [_added, _difference] if any(other.is_total for other in following) else [_added, _deducted]


def _best_fit(total: Strip, above: Sequence[Strip], proposers: Sequence[Proposer], tolerated: float) -> _Fit | None:
    places = [place for place, digit in enumerate(total.digits) if digit]
    # One wrong figure spoils one place, so that a true sum holds at one of any two.
    pilots = sorted(places, key=lambda place: -abs(total.values[place]) / total.digits[place])[:2]
    best = None
    for propose in proposers:
        for parts, cost in (found for pilot in pilots for found in propose(total, above, pilot)):
            fit = _fit(Rule(total, parts), places, cost, tolerated)
            if fit and (best is None or fit[:2] > best[:2]):
                best = fit
        if best and best.holds == len(places):
            break
    return best


def _added(total: Strip, above: Sequence[Strip], place: int) -> Iterator[Proposal]:
    """The last few strips added up, as they are printed or as their labels sign them."""
    target, slack = total.values[place], total.digits[place] * 0.501
    added = labelled = 0.0
    for start in range(len(above) - 1, -1, -1):
        strip = above[start]
        added += strip.values[place]
        labelled += -strip.values[place] if strip.is_deducted else strip.values[place]
        slack += strip.digits[place] / 2
        if abs(added - target) <= slack:
            yield tuple((1, part) for part in above[start:]), 0
        if abs(labelled - target) <= slack and labelled != added:
            yield tuple((-1 if part.is_deducted else 1, part) for part in above[start:]), 0.5


def _added_afresh(total: Strip, above: Sequence[Strip], place: int) -> Iterator[Proposal]:
    """For strips that subtotals have taken in already: one that is only a memo must not hide its parts."""
    return ((parts, cost + 3) for parts, cost in _added(total, above, place))


def _deducted(total: Strip, above: Sequence[Strip], place: int) -> Iterator[Proposal]:
    """One of the last few strips, less all those after it."""
    target, slack = total.values[place], total.digits[place] * 0.501
    rest = 0.0
    for start in range(len(above) - 1, -1, -1):
        strip = above[start]
        slack += strip.digits[place] / 2
        if abs(strip.values[place] - rest - target) <= slack and start < len(above) - 1:
            yield ((1, strip), *((-1, part) for part in above[start + 1 :])), 1
        if strip.is_total and not total.is_total and start < len(above) - 1:
            return
        rest += strip.values[place]


def _negated(total: Strip, above: Sequence[Strip], place: int) -> Iterator[Proposal]:
    """The loss of a company that has costs and no sales."""
    if above and above[-1].values[place] == -total.values[place]:
        yield ((-1, above[-1]),), 1


def _difference(total: Strip, above: Sequence[Strip], place: int) -> Iterator[Proposal]:
    return _deducted(total, above[-2:], place)


def _any_signs(total: Strip, above: Sequence[Strip], place: int) -> Iterator[Proposal]:
    """Income and costs that are all printed without signs, or a run of parts with one memo line among them."""
    target, slack = total.values[place], total.digits[place] * 0.501
    sums = [0.0]  # of the strips after the first, for every choice of signs
    for count in range(1, min(len(above), MAX_FREE_SIGNS) + 1):
        first, *rest = above[-count:]
        value = first.values[place]
        slack += first.digits[place] / 2
        for signs, partial in zip(product((1, -1), repeat=count - 1), sums, strict=True):
            if -1 in signs and abs(value + partial - target) <= slack:
                yield ((1, first), *zip(signs, rest, strict=True)), count + signs.count(-1) / 100
        sums = [partial + sign * value for sign in (1, -1) for partial in sums]
    added, slack = 0.0, total.digits[place] * 0.501
    for start in range(len(above) - 1, max(len(above) - 2 * MAX_FREE_SIGNS, 0) - 1, -1):
        added += above[start].values[place]
        slack += above[start].digits[place] / 2
        for memo in above[start + 1 :]:
            if abs(added - memo.values[place] - target) <= slack:
                yield tuple((1, part) for part in above[start:] if part is not memo), 3 + math.log2(len(above) - start)


def _fit(rule: Rule, places: Sequence[int], cost: float, tolerated: float) -> _Fit | None:
    total, parts = rule
    if len(parts) == 1 and parts[0][1].is_total == (parts[0][0] > 0):
        return None  # a total that is printed twice is no sum, though a loss may be all the costs
    evidence = [_evidence(rule, place) for place in places if any(strip.digits[place] for _, strip in parts)]
    held = [found for found in evidence if found]
    fails = len(evidence) - len(held)
    bits = sum(found.bits for found in held if found.is_real or total.is_total)
    bits -= cost + math.log2(max(len(parts) - 1, 1))
    if not any(found.is_real for found in held):  # a total over a section of one line, or of one line and a nil
        bits -= REPEAT_COST if total.is_total and len(parts) <= 2 else math.inf
    is_believed = bits - (cost if fails else 0) >= _BITS_NEEDED[total.is_total, fails > 0]
    is_mostly_true = fails <= max(1, tolerated * len(evidence))
    return _Fit(len(held) - fails, bits, rule) if is_believed and is_mostly_true else None


def _evidence(rule: Rule, place: int) -> _Evidence | None:
    """What a rule's holding at one place is worth, or None where it fails."""
    total, parts = rule
    value, digit = total.values[place], total.digits[place]
    terms = [sign * strip.values[place] for sign, strip in parts]
    gap = abs(sum(terms) - value)
    slack = (digit * 1.002 + sum(strip.digits[place] for _, strip in parts)) / 2
    if gap > slack:
        return None
    sizes = sorted(abs(term) for term in terms if term)
    if not (value and sizes):
        return _Evidence(0, False)
    window = digit if gap < digit / 100 else 2 * slack + digit
    while not total.is_total and not any(size % (10 * window) for size in sizes):  # round figures add up by chance
        window *= 10
    is_real = len(sizes) > 1 and sizes[-2] > 2 * gap and abs(value) not in sizes
    return _Evidence(max(math.log2(sizes[-1] / window), 0), is_real)

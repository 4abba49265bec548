"""Scales that are declared away from their table, or not at all."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.document import Block
from tieout.core.ledger import Fact, Table
from tieout.core.quantity import currency_of
from tieout.ledger.amounts import find_amounts
from tieout.ledger.numbers import SCALES
from tieout.ledger.tables.declarations import NOTHING, Declared, declarations_in
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.wording import is_only_unit

Known = defaultdict[Decimal, set[int]]  # the scales at which each run of digits is printed
Quotes = dict[int, set[int]]  # the digits of amounts in sentences, by the power of ten of their last

_FOR_ALL_TABLES = re.compile(
    r"\b(?:tabular|tables|all (?:\w+ ){0,2}(?:amounts|figures|values)"
    r"|(?:unless|except \w+) (?:otherwise|noted|stated|indicated)"
    r"|(?:amounts|statements|dollars|figures) (?:\w+ ){0,6}(?:presented|expressed|stated|reported|rounded))\b",
    re.IGNORECASE,
)
_PART_TITLE = re.compile(r"notes to|.*discussion and analysis", re.IGNORECASE)
_OUTSIDE_THE_ACCOUNTS = re.compile(
    r"item (?:9|1[0-4])|executive compensation|remuneration|directors|audit(?:or)?.{0,3} fees|accountant|exhibit", re.I
)
_BARE_SIGN = re.compile(r"[$£€]$")
_SIGN_AND_SCALE = re.compile(r"[$£€] ?['’‘]?(?:000|m)$")
_PLAUSIBLE = 3  # how many times the statements' largest figure an amount in the notes can be
_MANY_TABLES = 5
_HANDS = 3  # how many tables in turn can pass a scale on
_QUOTE = re.compile(r"[$£€¥] ?([1-9][\d,]{0,6})(?:\.(\d{1,3}))? ?(million|billion|m\b|bn\b)")
_DECOYS = [Decimal(percent) / 100 for percent in (89, 93, 97, 103, 107, 113)]


def standing_declarations(blocks: Sequence[Block]) -> list[Declared]:
    """For each block, the scale declared once for all the tables that follow."""
    standing, current = [], NOTHING
    for index, block in enumerate(blocks):
        if block.kind == "heading" and re.match(r"(?i)item (?:9|1[0-4])\b", block.text):
            current = NOTHING
        for sentence, declared in declarations_in(block.text):
            is_titled = any(_PART_TITLE.match(above.text[:120]) for above in blocks[max(0, index - 3) : index + 1])
            is_general = _FOR_ALL_TABLES.search(sentence) and not re.search(r"following|below", sentence)
            if is_general or (is_titled and (is_only_unit(sentence) or block.kind == "heading")):
                current = declared.over(current)
        standing.append(current)
    return standing


def printed_in_full(tables: Sequence[Sequence[Panel]]) -> list[bool]:
    """For each table, whether its columns all stand under a bare "$" in a document that heads others with "$'000"."""
    headers = [[c.headers[-1].text if c.headers else "" for p in panels for c in p.columns] for panels in tables]
    is_usual = sum(any(map(_SIGN_AND_SCALE.search, texts)) for texts in headers) > 2
    return [is_usual and all(map(_BARE_SIGN.search, texts)) for texts in headers]


def infer_scales(facts: list[Fact], unscaled: set[str], tables: Sequence[Table], blocks: Sequence[Block]) -> list[Fact]:
    """Give the `unscaled` facts of each table the scale that the rest of the document implies for them.

    The same figures printed in another table or in a sentence are the best evidence, and a table that is settled so is
    evidence in its turn. Failing that, the notes and the other statements are in the scale of the statements; where
    there are none, in that which the other tables agree on. The rest keep their digits, and say that their scale is
    not known.
    """
    waiting: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        if fact.id in unscaled:
            waiting[fact.source].append(fact)
    known: Known = defaultdict(set)
    _learn(known, (fact for fact in facts if fact.id not in unscaled))
    quotes = _quotes_in(blocks) if waiting else {}
    scaled: dict[str, Fact] = {}
    for table in tables:
        if own := waiting.get(table.id):
            nearby = blocks[max(0, table.block - 6) : table.block + 7]
            scale = _repeated(own, known) or _quoted(own, nearby) or _quoted_anywhere(own, quotes)
            scaled |= _rescaled(waiting.pop(table.id), scale) if scale else {}
    for _ in range(_HANDS):
        _learn(known, scaled.values())
        for source in list(waiting):
            if scale := _repeated(waiting[source], known):
                scaled |= _rescaled(waiting.pop(source), scale)
    statements = {table.id: table.block for table in tables if table.statement and table.id not in waiting}
    stated = [scaled.get(f.id, f) for f in facts if f.source in statements and f.unit and len(f.unit) == 3]
    if largest := max(stated, key=lambda fact: abs(fact.value), default=None):
        for table in tables:
            if (own := waiting.get(table.id)) and (table.statement or table.block > min(statements.values())):
                scaled |= _rescaled(own, _of_statements(own, table, largest))
    elif largest := _largest_if_uniform([fact for fact in facts if fact.id not in unscaled]):
        for table in tables:
            if (own := waiting.get(table.id)) and any(sign in fact.text for fact in own for sign in "$£€"):
                scaled |= _rescaled(own, _of_statements(own, table, largest))
    unknown = unscaled - scaled.keys()
    return [replace(fact, is_scale_known=False) if fact.id in unknown else scaled.get(fact.id, fact) for fact in facts]


def _largest_if_uniform(declared: Sequence[Fact]) -> Fact | None:
    """The largest amount, in a document with many tables that nearly all declare the same scale."""
    money = [fact for fact in declared if fact.scale > 0 and fact.unit and len(fact.unit) == 3]
    tables = Counter({fact.source: fact.scale for fact in money}.values())
    usual = [scale for scale, count in tables.items() if count >= max(_MANY_TABLES, 0.9 * tables.total())]
    return max((fact for fact in money if fact.scale in usual), key=lambda fact: abs(fact.value), default=None)


def _learn(known: Known, facts: Iterable[Fact]) -> None:
    for fact in facts:
        if currency_of(fact.unit) and fact.scale > 0 and len(fact.value.as_tuple().digits) >= 3:
            known[abs(fact.value.scaleb(-fact.scale))].add(fact.scale)


def _repeated(facts: Sequence[Fact], known: Known) -> int:
    """Round numbers agree by chance, so they are no evidence. Long ones seldom do, so they count for more."""
    sizes = {abs(fact.value) for fact in facts if fact.value % 100}
    shared = [size for size in sizes if size in known]
    votes: Counter[int] = Counter()
    for size in shared:
        votes.update(dict.fromkeys(known[size], max(1, len(size.normalize().as_tuple().digits) - 3)))
    return votes.most_common(1)[0][0] if len(shared) > 1 and votes.total() >= len(sizes) / 10 else 0


def _quoted(facts: Sequence[Fact], blocks: Iterable[Block]) -> int:
    """The scale at which the sentences nearby quote the table's figures, as "$12.5 million" quotes 12,463."""
    amounts = [a.value.copy_abs() for block in blocks for a in find_amounts(block.text) if a.scale >= 3]
    sizes = {abs(fact.value) for fact in facts}
    votes: Counter[int] = Counter()
    for amount in amounts:
        _, digits, exponent = amount.as_tuple()
        slack = Decimal(1).scaleb(int(exponent)) / 2
        for scale in (0, 3, 6, 9):
            if any(abs(size.scaleb(scale) - amount) <= slack for size in sizes):
                votes[scale] += len(digits) - 1
    return next((scale for scale, count in votes.most_common(1) if count >= 2), 0)


def _quotes_in(blocks: Iterable[Block]) -> Quotes:
    """Those with three digits or more."""
    quotes: Quotes = {}
    for whole, fraction, word in (found for block in blocks for found in _QUOTE.findall(block.text)):
        if (digits := int(whole.replace(",", "") + fraction)) >= 100:
            quotes.setdefault(SCALES[word] - len(fraction), set()).add(digits)
    return quotes


def _quoted_anywhere(facts: Sequence[Fact], quotes: Quotes) -> int:
    """The scale at which the document's sentences quote far more of the table's figures than chance would have them.

    Chance is measured on the same figures made a little smaller, and a little larger.
    """
    sizes = {abs(fact.value) for fact in facts if fact.unit and fact.value % 100}

    def count(scale: int, factor: Decimal = Decimal(1)) -> int:
        amounts = (size.scaleb(scale) * factor for size in sizes)
        return sum(any(round(amount.scaleb(-power)) in quotes[power] for power in quotes) for amount in amounts)

    scale = max((0, 3, 6), key=count)
    chance = sum(count(scale, factor) for factor in _DECOYS) / len(_DECOYS)
    return scale if count(scale) >= 3 + 3 * chance else 0


def _of_statements(facts: Sequence[Fact], table: Table, largest: Fact) -> int:
    size = max(abs(fact.value) for fact in facts)
    is_outside = any(_OUTSIDE_THE_ACCOUNTS.search(text) for text in (*table.section, table.title))
    has_cents = all(_has_cents(fact) for fact in facts if fact.value)
    is_plausible = size.scaleb(largest.scale) <= _PLAUSIBLE * abs(largest.value)
    return largest.scale if is_plausible and facts[0].unit and not is_outside and not has_cents else 0


def _has_cents(fact: Fact) -> bool:
    return fact.last_digit < Decimal("0.1")


def _rescaled(facts: Sequence[Fact], scale: int) -> dict[str, Fact]:
    """By id. Among coarser figures, a small one with cents is an amount per share or a rate, and is left as it is."""
    is_coarse = 2 * sum(map(_has_cents, facts)) < sum(bool(fact.value) for fact in facts)
    amounts = [fact for fact in facts if not (is_coarse and _has_cents(fact) and abs(fact.value) < 1000)]
    return {fact.id: replace(fact, value=fact.value.scaleb(scale), scale=scale) for fact in amounts if scale}

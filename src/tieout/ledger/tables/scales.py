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
from tieout.ledger.tables.declarations import NOTHING, Declared, declarations_in
from tieout.ledger.tables.wording import is_only_unit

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
_PLAUSIBLE = 3  # how many times the statements' largest figure an amount in the notes can be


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


def infer_scales(facts: list[Fact], unscaled: set[str], tables: Sequence[Table], blocks: Sequence[Block]) -> list[Fact]:
    """Give the `unscaled` facts of each table the scale that the rest of the document implies for them.

    The same figures printed in another table or in a sentence are the best evidence. Failing that, the notes are in
    the scale of the statements.
    """
    open_facts: defaultdict[str, list[Fact]] = defaultdict(list)
    known: defaultdict[Decimal, set[int]] = defaultdict(set)
    for fact in facts:
        if fact.id in unscaled:
            open_facts[fact.source].append(fact)
        elif currency_of(fact.unit) and fact.scale > 0 and len(fact.value.as_tuple().digits) >= 3:
            known[abs(fact.value.scaleb(-fact.scale))].add(fact.scale)
    statements = {table.id: table.block for table in tables if table.statement and table.id not in open_facts}
    stated = [fact for fact in facts if fact.source in statements and fact.unit and len(fact.unit) == 3]
    largest = max(stated, key=lambda fact: abs(fact.value), default=None)
    scales = {}
    for table in tables:
        if own := open_facts.get(table.id):
            nearby = blocks[max(0, table.block - 6) : table.block + 7]
            is_a_note = largest and table.block > min(statements.values())
            scale = _repeated(own, known) or _quoted(own, nearby)
            scales[table.id] = scale or (_of_statements(own, table, largest) if largest and is_a_note else 0)
    return [_rescaled(fact, scales[fact.source]) if fact.id in unscaled else fact for fact in facts]


def _repeated(facts: Sequence[Fact], known: dict[Decimal, set[int]]) -> int:
    """Round numbers agree by chance, so they are no evidence."""
    sizes = {abs(fact.value) for fact in facts if fact.value % 100}
    votes = Counter(scale for size in sizes for scale in known.get(size, ()))
    return votes.most_common(1)[0][0] if votes.total() >= max(2, len(sizes) / 10) else 0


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


def _of_statements(facts: Sequence[Fact], table: Table, largest: Fact) -> int:
    size = max(abs(fact.value) for fact in facts)
    is_outside = any(_OUTSIDE_THE_ACCOUNTS.search(text) for text in (*table.section, table.title))
    has_cents = all(fact.last_digit < Decimal("0.1") for fact in facts)
    is_plausible = size.scaleb(largest.scale) <= _PLAUSIBLE * abs(largest.value)
    return largest.scale if is_plausible and facts[0].unit and not is_outside and not has_cents else 0


def _rescaled(fact: Fact, scale: int) -> Fact:
    return replace(fact, value=fact.value.scaleb(scale), scale=scale) if scale else fact

"""A comparison over time takes both ends from one vintage, or says that it cannot."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.program.bound import Bound
from tieout.program.syntax import parse

_FACT_ID = re.compile(r"\bf[0-9a-f]{10}_\w+")


def on_one_basis(bound: Bound, books: Books) -> Bound:
    """With earlier figures in the place of any that were recast, where the periods that they meet were not.

    Raises ProgramError where no filing puts the periods on one basis.
    """
    operands = filter(None, map(books.facts.get, _FACT_ID.findall(bound.text)))
    if len({fact.document for fact in operands}) < 2:
        return bound
    source, notes, edits = " ".join(bound.text.split()).encode(), list(bound.notes), []
    for names in _comparisons(parse(bound.text)):
        swaps: dict[str, str] = {}
        for item, standing in _by_item([books.facts[name.id] for name in names if name.id in books.facts], books):
            for span, fact in _comparable(item, standing, notes).items():
                is_turned = item.sign_of(fact) != item.sign_of(standing[span])
                swaps[standing[span].id] = f"(-{fact.id})" if is_turned else fact.id
        edits += [(name.col_offset, name.end_col_offset, swaps[name.id]) for name in names if name.id in swaps]
    for start, end, text in sorted(edits, reverse=True):
        source = source[:start] + text.encode() + source[end:]
    return replace(bound, text=source.decode(), notes=tuple(dict.fromkeys(notes)))


def _comparisons(tree: ast.expr) -> Iterator[list[ast.Name]]:
    """The operands that meet in one calculation. Those of a list's entries do not meet."""
    listed = [entry for node in ast.walk(tree) if isinstance(node, ast.Dict) for entry in node.values]
    for part in listed or [tree]:
        yield [node for node in ast.walk(part) if isinstance(node, ast.Name)]


def _by_item(facts: list[Fact], books: Books) -> Iterator[tuple[Item, dict[Span, Fact]]]:
    """Each item that is taken for several periods. A figure as first reported was chosen on purpose, and stays."""
    taken: dict[Item, dict[str, tuple[Span, Fact]]] = defaultdict(dict)
    for fact in facts:
        if (item := books.item_of(fact)) and (span := books.span_of(fact)):
            taken[item][fact.id] = span, next(each for each in item.by_span[span] if each.id == fact.id)
    for item, figures in taken.items():
        if len(dict(figures.values())) == len(figures) > 1 and all(item.stands(*each) for each in figures.values()):
            yield item, dict(figures.values())


def _comparable(item: Item, standing: dict[Span, Fact], notes: list[str]) -> dict[Span, Fact]:
    """The figures to use in the place of those that stand. It says so in the notes."""
    if (recast := item.recast_among(standing)) is None:
        return {}
    spans = sorted(standing)
    if (figures := item.on_one_basis(spans)) is None:
        lack = f"No filing gives {item.title} for {spans[0]} and {spans[-1]} on one basis. For {recast.span}, {recast}"
        if not recast.is_slight:
            raise ProgramError(f"{lack}: compare periods on one side of that change.")
        notes.append(f"{lack}.")
        return {}
    earlier = {span: fact for span, fact in figures.items() if not item.stands(span, fact)}
    for span, fact in earlier.items():
        notes[:] = [note for note in notes if note != item.restatement_note(span)]
        notes.append(
            f"{item.title[:1].upper()}{item.title[1:]} for {span} was later recast, from {fact.text} in "
            f"{fact.document} to {standing[span].text} in {standing[span].document}: the earlier figure is used, as "
            "it is on the basis of the other periods."
        )
    return earlier

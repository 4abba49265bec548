"""A calculation takes its figures from one vintage, or says that it cannot."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tieout.books.books import Books
from tieout.books.item import Item, Recast, agree
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.program.bound import Bound
from tieout.program.syntax import parse

_FACT_ID = re.compile(r"\bf[0-9a-f]{10}_\w+")
Figures = dict[Item, dict[Span, Fact]]


def on_one_basis(bound: Bound, books: Books) -> Bound:
    """With earlier figures in the place of any that were recast, where the figures that they meet were not.

    Raises ProgramError where no filing puts them on one basis.
    """
    operands = filter(None, map(books.facts.get, _FACT_ID.findall(bound.text)))
    if len({fact.document for fact in operands}) < 2:
        return bound
    source, notes, edits = " ".join(bound.text.split()).encode(), list(bound.notes), []
    for names in _comparisons(parse(bound.text)):
        standing = _by_item([books.facts[name.id] for name in names if name.id in books.facts], books)
        figures = {item: _comparable(item, own, notes) for item, own in standing.items()}
        swaps: dict[str, str] = {}
        for item, own in _of_one_vintage(figures, books).items():
            for span, fact in own.items():
                if not item.stands(span, fact):
                    later = standing[item][span]
                    swaps[later.id] = fact.id if item.sign_of(fact) == item.sign_of(later) else f"(-{fact.id})"
                    notes = [note for note in notes if note != item.restatement_note(span)]
                    notes.append(_earlier_note(item, span, fact, later))
        edits += [(name.col_offset, name.end_col_offset, swaps[name.id]) for name in names if name.id in swaps]
    for start, end, text in sorted(edits, reverse=True):
        source = source[:start] + text.encode() + source[end:]
    return replace(bound, text=source.decode(), notes=tuple(dict.fromkeys(notes)))


def break_among(facts: Iterable[Fact], books: Books) -> Recast | None:
    """A change of basis, beyond a slight one, that lies between some periods' figures of one item."""
    recasts = (item.recast_among(own) for item, own in _by_item(facts, books).items() if len(own) > 1)
    return next((recast for recast in recasts if recast and not recast.is_slight), None)


def _comparisons(tree: ast.expr) -> Iterator[list[ast.Name]]:
    """The operands that meet in one calculation. Those of a list's entries do not meet."""
    listed = [entry for node in ast.walk(tree) if isinstance(node, ast.Dict) for entry in node.values]
    for part in listed or [tree]:
        yield [node for node in ast.walk(part) if isinstance(node, ast.Name)]


def _by_item(facts: Iterable[Fact], books: Books) -> Figures:
    """A figure as first reported was chosen on purpose, so its item is left out."""
    taken: dict[Item, dict[str, tuple[Span, Fact]]] = defaultdict(dict)
    for fact in facts:
        if (item := books.item_of(fact)) and (span := books.span_of(fact)):
            taken[item][fact.id] = span, next(each for each in item.by_span[span] if each.id == fact.id)
    return {
        item: dict(own.values())
        for item, own in taken.items()
        if len(dict(own.values())) == len(own) and all(item.stands(*each) for each in own.values())
    }


def _comparable(item: Item, standing: dict[Span, Fact], notes: list[str]) -> dict[Span, Fact]:
    """One item's figures, as they stood when its periods were last comparable."""
    if len(standing) < 2 or (recast := item.recast_among(standing)) is None:
        return standing
    spans = sorted(standing)
    if figures := item.on_one_basis(spans):
        return figures
    lack = f"No filing gives {item.title} for {spans[0]} and {spans[-1]} on one basis. For {recast.span}, {recast}"
    if not recast.is_slight:
        raise ProgramError(f"{lack}: compare periods on one side of that change.")
    notes.append(f"{lack}.")
    return standing


def _of_one_vintage(figures: Figures, books: Books) -> Figures:
    """Several items' figures, as they stood when those of each period were last on one basis."""
    if (mixed := _mixed(figures, books)) is None:
        return figures
    for age in sorted(books.sources.ages.values()):
        then = {item: known for item, own in figures.items() if (known := item.as_of(age, list(own)))}
        recasts = (item.recast_among(own) for item, own in then.items())
        is_unbroken = all(not recast or recast.is_slight for recast in recasts)
        if len(then) == len(figures) and is_unbroken and not _mixed(then, books):
            return then
    recast, other = mixed
    raise ProgramError(
        f"No filing gives these figures on one basis. For {recast.span}, {recast}, and {other.title} is not printed "
        "on that basis."
    )


def _mixed(figures: Figures, books: Books) -> tuple[Recast, Item] | None:
    """A recast that gave one of the figures, and an item whose figure for that time was last printed before it."""
    ages = books.sources.ages
    each = [(item, span, fact) for item, own in figures.items() for span, fact in own.items()]
    for item, span, fact in each:
        own = (recast for recast in item.recasts if recast.span == span and agree(recast.after, fact))
        for recast in (recast for recast in own if not recast.is_slight):
            for other, when, beside in each:
                last_printed = min(ages[f.document] for f in other.by_span[when] if agree(f, beside))
                if other is not item and when.last == span.last and ages[recast.after.document] < last_printed:
                    return recast, other
    return None


def _earlier_note(item: Item, span: Span, earlier: Fact, later: Fact) -> str:
    return (
        f"{item.title[:1].upper()}{item.title[1:]} for {span} was later recast, from {earlier.text} in "
        f"{earlier.document} to {later.text} in {later.document}: the earlier figure is used, as it is on the basis "
        "of the other figures."
    )

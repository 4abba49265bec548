"""What the places where figures are printed say of how they belong together."""

from collections import defaultdict
from collections.abc import Sequence

from tieout.books.books import Books
from tieout.core.caching import cached_on_first
from tieout.core.ledger import Fact
from tieout.resolve.figures.figure import Figure


def printings(figure: Figure) -> list[Fact]:
    """Every cell that is known to print it. None for a figure that is worked out."""
    if figure.books is None or len(figure.facts) != 1:
        return []
    [fact] = figure.facts
    item = figure.books.item_of(fact)
    same = (each for each in (item.facts if item else ()) if each.period == fact.period and each.id != fact.id)
    return [each for each in (fact, *same) if each.origin == "table"]


def beside(source: str, books: Books) -> list[Fact]:
    """The facts of a table or a sentence."""
    return _by_source(books)[source]


def share_a_table(figures: Sequence[Figure]) -> bool:
    return bool(_common_tables(figures))


def are_on_one_balance_sheet(figures: Sequence[Figure]) -> bool:
    """There, brackets mark a deduction, and never a mere custom of printing costs."""
    books = figures[0].books
    return books is not None and any(
        books.tables[each].statement == "balance_sheet" for each in _common_tables(figures)
    )


def is_printed_as_part(part: Figure, whole: Figure) -> bool:
    """Whether the whole stands in the part's own row, or closes the part's block of rows."""
    if part.books is None or whole.quantity is None or part.books is not whole.books:
        return False
    return any(
        abs(total.value) == abs(whole.quantity.value) and total.period == cell.period and _may_total(total, cell)
        for cell in printings(part)
        for total in beside(cell.source, part.books)
    )


def is_in_one_schedule(row: Figure, other: Figure) -> bool:
    one, two = row.facts[0], other.facts[0]
    is_in_line = one.origin != "table" or any(a == b for a, b in zip(one.position, two.position, strict=True))
    return one.source == two.source and one.path == two.path and is_in_line


def _common_tables(figures: Sequence[Figure]) -> set[str]:
    return set.intersection(*({fact.source for fact in printings(each)} for each in figures))


def _may_total(total: Fact, cell: Fact) -> bool:
    is_below = total.position[1] == cell.position[1] and total.position[0] > cell.position[0]
    return total.position[0] == cell.position[0] or (is_below and cell.path[: len(total.path)] == total.path)


@cached_on_first()
def _by_source(books: Books) -> dict[str, list[Fact]]:
    found = defaultdict(list)
    for fact in books.facts.values():
        found[fact.source].append(fact)
    return found

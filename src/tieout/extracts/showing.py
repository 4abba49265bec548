"""Set out the part of a document that is asked for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tieout.core.answer import Citation
from tieout.core.citations import cite_sentence
from tieout.core.errors import InputError, NotFoundError
from tieout.core.extract import Extract, ExtractBlock, ExtractRow
from tieout.core.quantity import currency_of
from tieout.extracts.debt import debt_tables, names_a_list
from tieout.extracts.finding import Part, find, section_part, table_part
from tieout.extracts.grid import rows_of
from tieout.extracts.outline import sections_of
from tieout.extracts.printing import Printing
from tieout.extracts.surroundings import is_grid, lines_of, parts_of, runs_on, with_surroundings
from tieout.ledger.tables.declarations import declared_by
from tieout.program.figures import SCALE_WORDS

MOST_OTHERS = 6
PARTIAL = "This was not found to add up to the debt on the balance sheet, so it may leave some out."
UNLISTED = "No such table was found, so this is the nearest section on debt. It may not hold all the debts."


def show(printing: Printing, page: int | None, section: str | None, node: str | None) -> Extract:
    """With none of the three, the document's contents."""
    match page, section, node:
        case None, None, None:
            return _contents(printing)
        case int(), None, None:
            return of_page(printing, page)
        case None, str(), None if section.strip():
            return of_words(printing, section)
        case None, None, str():
            return _of_id(printing, node.strip())
    raise InputError("Give one of a page's number, some words of a section's title, and an id, and no more than one.")


def of_page(printing: Printing, page: int) -> Extract:
    """A table that is partly on it comes whole."""
    everything = range(len(printing.blocks))
    last = max((each for index in everything for each in printing.pages(index)), default=0)
    found = {index for index in everything if page in printing.pages(index)}
    if not found:
        name = printing.ledger.name
        if not last:
            raise NotFoundError(f"{name} is not divided into pages: ask for a section.")
        lack = f"No text begins on page {page} of {name}" if 0 < page < last else f"{name} has no page {page}"
        raise NotFoundError(f"{lack}: its text is on pages 1 to {last}.")
    for index in [index for index in found if is_grid(printing.blocks[index])]:
        if len({each for part in parts_of(printing, index) for each in printing.pages(part)}) > 1:
            found.update(with_surroundings(printing, index))
    return extract_of(printing, f"Page {page}", sorted(found))


def of_words(printing: Printing, words: str) -> Extract:
    if debt := debt_tables(printing, words):
        indexes = sorted({each for index in debt.indexes for each in with_surroundings(printing, index)})
        return replace(extract_of(printing, debt.title, indexes), notes=(PARTIAL,) * debt.may_be_partial)
    if names_a_list(words):  # any other table with those words, such as one of trade payables, would pass for it
        return replace(of_words(printing, "debt"), notes=(UNLISTED,))
    best, *others = find(printing, " ".join(words.split()))
    blocks = best.blocks(printing)
    return extract_of(printing, best.title, blocks, [each for each in others if each.index not in blocks][:MOST_OTHERS])


def extract_of(printing: Printing, title: str, indexes: Sequence[int], others: Iterable[Part] = ()) -> Extract:
    return Extract(
        document=printing.ledger.name,
        company=printing.ledger.profile.company,
        title=title,
        pages=tuple(sorted({page for index in indexes for page in printing.pages(index)})),
        blocks=tuple(_blocks(printing, indexes)),
        others=tuple(each.pointer(printing) for each in others),
    )


def _contents(printing: Printing) -> Extract:
    """The numbered sections and the statements, or where there are none, every heading."""
    sections = [each for each in sections_of(printing) if len(each.blocks) > 1]
    listed = [each for each in sections if each.kind] or sections
    statements = {table_part(printing, index) for index, table in printing.tables.items() if table.statement}
    parts = sorted((*map(section_part, listed), *statements), key=lambda each: each.index)
    return extract_of(printing, "Contents", (), parts) if parts else _whole(printing)


def _whole(printing: Printing) -> Extract:
    return extract_of(printing, printing.ledger.name, range(len(printing.blocks)))


def _of_id(printing: Printing, node: str) -> Extract:
    """A fact or a sentence stands for the table or the paragraph that it is in."""
    ledger = printing.ledger
    source = next((fact.source for fact in ledger.facts if fact.id == node), node)
    source = next((sentence.source for sentence in ledger.sentences if sentence.id == source), source)
    if source not in printing.ids:
        raise NotFoundError(f"{ledger.name} has nothing with the id {node!r}: give that of one of its citations.")
    index = printing.ids.index(source)
    block = printing.blocks[index]
    if block.kind == "heading":
        part = section_part(next(each for each in sections_of(printing) if each.blocks.start == index))
    elif is_grid(block):
        part = table_part(printing, index)
    else:
        return extract_of(printing, " in ".join(("Paragraph", *block.section[-1:])), [index])
    return extract_of(printing, part.title, part.blocks(printing))


def _blocks(printing: Printing, indexes: Sequence[int]) -> list[ExtractBlock]:
    blocks: list[ExtractBlock] = []
    for index in indexes:
        block, key = printing.blocks[index], printing.ids[index]
        if is_grid(block):
            table = _table(printing, index, [each.text for each in blocks[-3:]])
            follows = bool(blocks) and blocks[-1].rows and index - 1 in indexes and runs_on(printing, index - 1, index)
            blocks[-1:] = _joined(blocks[-1], table) if follows else [*blocks[-1:], table]
        elif block.kind == "heading" and index + 1 in indexes and _is_run_in(printing, index):
            continue
        else:
            blocks.append(
                ExtractBlock(
                    id=key,
                    kind="paragraph" if block.kind == "table" else block.kind,
                    page=block.place.page,
                    text="\n".join(lines_of(block)),
                    level=len(block.section) - 1 if block.kind == "heading" else 0,
                    citations=tuple(cite_sentence(printing.ledger.name, each) for each in printing.sentences(index)),
                )
            )
    return blocks


def _is_run_in(printing: Printing, index: int) -> bool:
    """Whether a heading is only the first words of its paragraph."""
    return printing.blocks[index].place.anchor == f"{printing.blocks[index + 1].place.anchor}h"


def _joined(first: ExtractBlock, second: ExtractBlock) -> list[ExtractBlock]:
    """The parts of a table as one, without the repeated headers, where they have the same columns."""
    top = next((number for number, row in enumerate(second.rows) if not row.header), 0)
    headers = [[cell.text for row in each.rows[:top] for cell in row.cells] for each in (first, second)]
    if len(first.rows[0].cells) != len(second.rows[0].cells) or headers[0] != headers[1]:
        return [first, second]
    return [replace(first, rows=first.rows + second.rows[top:], citations=first.citations + second.citations)]


def _table(printing: Printing, index: int, above: Sequence[str]) -> ExtractBlock:
    rows, name = rows_of(printing, index), printing.ledger.name
    cited = [*_cited_rows(name, rows)] or [cite_sentence(name, each) for each in printing.sentences(index)]
    scales = {fact.scale for fact in printing.facts(index) if fact.value and fact.unit == currency_of(fact.unit)}
    is_told = declared_by((*above, *(cell.text for row in rows for cell in row.cells))).money is not None
    scale = "" if is_told or len(scales) != 1 else SCALE_WORDS.get(scales.pop(), "")
    return ExtractBlock(
        id=printing.ids[index],
        kind="table",
        page=printing.blocks[index].place.page,
        text=f"[Amounts are read as in{scale}s, going by the rest of the document.]" if scale else "",
        rows=rows,
        citations=tuple(cited),
    )


def _cited_rows(document: str, rows: Iterable[ExtractRow]) -> Iterator[Citation]:
    """A row is quoted whole, and found by its first figure."""
    for row in rows:
        if key := next((cell.id for cell in row.cells if cell.id), None):
            text = " | ".join(cell.text for cell in row.cells if cell.text)
            yield Citation(id=key, document=document, page=row.page, kind="sentence", text=text)

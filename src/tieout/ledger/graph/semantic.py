"""Paragraphs and tables that are about the same thing."""

from collections.abc import Iterator, Sequence

from tieout.core.document import Block
from tieout.core.ledger import Link, Node

LEAST_SIMILARITY = 0.6
PARAGRAPHS_PER_TABLE = 3
SHORTEST_PARAGRAPH = 80
OPENING = 400  # characters that say what a block is about; embedding the rest costs time and adds little


def semantic_links(blocks: Sequence[Block], nodes: Sequence[Node]) -> Iterator[Link]:
    """To each table from the few paragraphs most like it."""
    tables = [index for index, block in enumerate(blocks) if block.rows]
    paragraphs = [n for n, b in enumerate(blocks) if b.kind == "paragraph" and len(b.text) >= SHORTEST_PARAGRAPH]
    if not tables or not paragraphs:
        return
    import numpy as np

    from tieout.models.vectors import static_vectors

    embed = static_vectors().embed
    subjects = embed([_subject(blocks[index], nodes[index]) for index in tables])
    openings = embed([blocks[index].text[:OPENING] for index in paragraphs])
    for table, subject in zip(tables, subjects, strict=True):
        row = np.einsum("ij,j", openings, subject)  # `@` would wake BLAS's threads, which then spin
        for best in (-row).argsort(kind="stable")[:PARAGRAPHS_PER_TABLE]:
            if row[best] >= LEAST_SIMILARITY:
                yield Link("semantic", nodes[paragraphs[best]].id, nodes[table].id)


def _subject(table: Block, node: Node) -> str:
    labels = (row[0].text for row in table.rows if row and row[0].text[:1].isalpha())
    return " ".join((*table.section[-1:], node.title, *labels))[:OPENING]

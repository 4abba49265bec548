"""The nodes, and the tree that the headings make of them."""

from collections.abc import Iterator, Sequence

from tieout.core.document import Block
from tieout.core.ledger import Link, Node, Table
from tieout.ledger.sentences import block_id

LONGEST_TITLE = 200


def nodes_of(blocks: Sequence[Block], tables: Sequence[Table], digest: str) -> list[Node]:
    """A paragraph has no title: its words are in its sentences."""
    titles = {table.block: table.title for table in tables}
    nodes = []
    for index, block in enumerate(blocks):
        title = "" if block.kind == "paragraph" else titles.get(index, block.text.partition("\n")[0])
        kind = block.kind
        nodes.append(
            Node(block_id(block, digest), "section" if kind == "heading" else kind, index, title[:LONGEST_TITLE])
        )
    return nodes


def structural_links(blocks: Sequence[Block], nodes: Sequence[Node]) -> Iterator[Link]:
    """From each section to what stands directly in it."""
    sections: dict[tuple[str, ...], str] = {}
    for block, node in zip(blocks, nodes, strict=True):
        above = block.section[:-1] if block.kind == "heading" else block.section
        if above in sections:
            yield Link("structural", sections[above], node.id)
        if block.kind == "heading" and block.section:
            sections[block.section] = node.id

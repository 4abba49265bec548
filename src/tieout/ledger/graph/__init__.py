"""The document graph: sections, paragraphs, tables and figures, with five kinds of edge between them and the facts."""

from collections.abc import Sequence

from tieout.core.document import Document
from tieout.core.ledger import Fact, Link, Node, Table
from tieout.ledger.graph.figures import accounting_links, temporal_links
from tieout.ledger.graph.references import reference_links
from tieout.ledger.graph.semantic import semantic_links
from tieout.ledger.graph.structure import nodes_of, structural_links

__all__ = ["graph_of"]


def graph_of(
    document: Document, tables: Sequence[Table], facts: Sequence[Fact], digest: str
) -> tuple[list[Node], list[Link]]:
    """A node for each block, in order, and the links. A cell's edge to its table is `Fact.source`, not a link."""
    blocks = document.blocks
    nodes = nodes_of(blocks, tables, digest)
    cells = [fact for fact in facts if fact.origin == "table"]
    links = (
        *structural_links(blocks, nodes),
        *reference_links(blocks, nodes),
        *semantic_links(blocks, nodes),
        *temporal_links(cells),
        *accounting_links(cells, tables),
    )
    return nodes, [link for link in dict.fromkeys(links) if link.source != link.target]

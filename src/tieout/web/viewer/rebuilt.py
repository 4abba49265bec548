"""Pages for a file that a browser cannot show, such as text or a workbook: its blocks, set out as they were read."""

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Block, Document
from tieout.export.files import printable
from tieout.ledger.numbers import parse_number
from tieout.web.viewer.markup import MarkupPages

_STYLE = """
body { font: 14px/1.5 system-ui, sans-serif }
h2 { font-size: 15px; margin: 1.6em 0 .5em }
table { border-collapse: collapse; min-width: 100%; margin: 1em 0; font-variant-numeric: tabular-nums }
td { padding: 3px 8px; border-bottom: 1px solid #e4e4e4; vertical-align: bottom }
.figure { text-align: right; white-space: nowrap }
.bold { font-weight: 600 }
"""
MOST_INDENT = 40  # points


def rebuilt_pages(document: Document) -> MarkupPages:
    root = etree.Element("html")
    _child(root, "style", _STYLE)
    anchors: dict[str, Element] = {}
    starts: dict[int, tuple[Element, bool]] = {}
    for block in document.blocks:
        element = _child(root, {"table": "table", "heading": "h2"}.get(block.kind, "p"), block.text)
        starts.setdefault(block.place.page or 1, (element, False))
        anchors[block.place.anchor] = element
        anchors |= _cells(block, element)
    return MarkupPages(root, starts, anchors)


def _cells(block: Block, table: Element) -> dict[str, Element]:
    cells = {}
    for row in block.rows:
        line, reached = _child(table, "tr"), 0
        for cell in row:
            if cell.left > reached:
                _child(line, "td").set("colspan", str(cell.left - reached))
            cells[cell.place.anchor] = element = _child(line, "td", cell.text)
            element.set("colspan", str(cell.right - cell.left))
            is_figure = cell.left > 0 and (parse_number(cell.text) is not None or len(cell.text) < 25)
            element.set("class", f"{'figure' if is_figure else ''} {'bold' if cell.bold else ''}")
            if cell.indent and not cell.left:
                element.set("style", f"padding-left: {6 + min(cell.indent, MOST_INDENT):.0f}pt")
            if cell.marks:
                _child(element, "sup", f"({','.join(cell.marks)})")
            reached = cell.right
    return cells


def _child(parent: Element, tag: str, text: str = "") -> Element:
    element = etree.SubElement(parent, tag)
    element.text = printable(text)
    return element

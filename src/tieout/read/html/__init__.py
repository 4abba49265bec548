"""HTML and inline XBRL."""

from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Document
from tieout.read import limits
from tieout.read.html.figures import captioned
from tieout.read.html.flow import Flow, Walker
from tieout.read.html.passage import Passage
from tieout.read.html.style import Style
from tieout.read.html.xbrl import Instance
from tieout.read.outline import Draft, outline
from tieout.read.pages import rejoined, without_furniture


def read_html(markup: str) -> Document:
    root = parse(markup)
    instance = Instance([root])
    drafts = drafts_of(root, instance)
    if all(draft.block.place.page == 1 for draft in drafts):
        drafts = [_without_page(draft) for draft in drafts]
    return Document(outline(drafts), instance.cover)


def parse(markup: str) -> Element:
    """The HTML parser knows only HTML's own entities, and loads nothing that the page refers to."""
    limits.require_within(markup.count("<") - markup.count("</"), limits.MAX_ELEMENTS, "HTML elements")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    return etree.Element("html") if root is None else root


def drafts_of(root: Element, instance: Instance, prefix: str = "", page: int = 1) -> list[Draft]:
    pieces = Flow(Walker(root, instance, prefix, page)).read(root, Style())
    drafts = [piece.draft() if isinstance(piece, Passage) else piece for piece in pieces]
    return captioned(rejoined(without_furniture(drafts)))


def _without_page(draft: Draft) -> Draft:
    block = draft.block
    rows = tuple(tuple(replace(cell, place=replace(cell.place, page=None)) for cell in row) for row in block.rows)
    return replace(draft, block=replace(block, place=replace(block.place, page=None), rows=rows))

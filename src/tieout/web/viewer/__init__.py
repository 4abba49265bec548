"""Open the page on which a fact or sentence is printed, with it highlighted."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath
from typing import Literal

from tieout.core import fact as public
from tieout.core.errors import NotFoundError
from tieout.core.ledger import Fact, Ledger, Sentence
from tieout.ledger.sentences import headings_of
from tieout.read import html, read
from tieout.read.decode import decode
from tieout.store.database import Database
from tieout.web.viewer.align import Target
from tieout.web.viewer.highlight import Rectangle
from tieout.web.viewer.markup import ELEMENT_ANCHOR, MarkupPages
from tieout.web.viewer.pdf import PdfPages
from tieout.web.viewer.rebuilt import rebuilt_pages

OPEN_FILES = 6
_ID = re.compile(r"[fsh](?P<digest>[0-9a-f]{10})_(?P<anchor>\w+?)(?:c(?P<offset>\d+))?")

Format = Literal["pdf", "html", "rebuilt"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """Where a fact or sentence is printed. A `rebuilt` page is set out from what was read in the file."""

    document: str
    company: str | None
    form: str | None
    format: Format
    page: int
    pages: int
    section: tuple[str, ...]
    text: str
    fact: public.Fact | None
    rectangles: tuple[Rectangle, ...]


class Viewer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._open = lru_cache(OPEN_FILES)(self._pages)

    def source(self, node_id: str) -> Source:
        ledger, node = self._find(node_id)
        kind, pages = self._open(ledger.name, ledger.digest)
        highlight = pages.highlight(_target(node, ledger))
        return Source(
            document=ledger.name,
            company=ledger.profile.company,
            form=ledger.profile.form,
            format=kind,
            page=highlight.page,
            pages=pages.count,
            section=node.section,
            text=node.text,
            fact=node.published() if isinstance(node, Fact) else None,
            rectangles=highlight.rectangles,
        )

    def page(self, node_id: str, number: int) -> bytes | str:
        """A page of the node's document: a PNG of a PDF's, or else HTML with the node marked if it is there."""
        ledger, node = self._find(node_id)
        _, pages = self._open(ledger.name, ledger.digest)
        if not 1 <= number <= pages.count:
            raise NotFoundError(f"{ledger.name} has no page {number}: choose one from 1 to {pages.count}.")
        return pages.picture(number) if isinstance(pages, PdfPages) else pages.html(number, _target(node, ledger))

    def _find(self, node_id: str) -> tuple[Ledger, Fact | Sentence]:
        parts = _ID.fullmatch(node_id)
        if parts and (name := self._database.name_of(parts["digest"])):
            ledger = self._database.ledger(name)
            nodes: tuple[Fact | Sentence, ...] = (*ledger.facts, *ledger.sentences, *headings_of(ledger))
            if node := next((node for node in nodes if node.id == node_id), None):
                if isinstance(node, Fact) and node.from_feed:
                    raise NotFoundError("This figure is from the SEC's data feed, so it is on no page.")
                return ledger, node
        raise NotFoundError("This source is not in the library: if its filing was removed, add it again.")

    def _pages(self, name: str, _digest: str) -> tuple[Format, PdfPages | MarkupPages]:
        """The digest is part of the cache's key, as a name may pass to another file."""
        original, ledger = self._database.original(name), self._database.ledger(name)
        nodes: tuple[Fact | Sentence, ...] = (*ledger.facts, *ledger.sentences)
        if any(node.box for node in nodes):
            return "pdf", PdfPages(original.content)
        is_html = PurePath(original.filename).suffix.lower() in (".html", ".htm", ".xhtml")
        is_html = is_html and not original.content.startswith(b"PK")
        if is_html and all(ELEMENT_ANCHOR.fullmatch(_place(node.id)[0]) for node in nodes):
            return "html", MarkupPages.of_html(html.parse(decode(original.content)))
        return "rebuilt", rebuilt_pages(read(original.content, original.filename, stored=True))


def _place(node_id: str) -> tuple[str, int]:
    """The anchor and the offset that `core.ledger.node_id` put into an id."""
    parts = _ID.fullmatch(node_id)
    assert parts
    return parts["anchor"], int(parts["offset"] or 0)


def _target(node: Fact | Sentence, ledger: Ledger) -> Target:
    if isinstance(node, Sentence):
        sentence, figure = node, range(0)
    elif node.origin == "table":
        return Target(_place(node.id)[0], node.page, node.box)
    else:
        sentence = next(each for each in ledger.sentences if each.id == node.source)
        figure = range(node.position[1], node.position[1] + len(node.text))
    anchor, offset = _place(sentence.id)
    return Target(anchor, sentence.page, sentence.box, sentence.text, offset, figure)

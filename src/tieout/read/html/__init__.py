"""HTML and inline XBRL."""

import re
from html import escape

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Document
from tieout.core.errors import InputError
from tieout.read import limits
from tieout.read.html.figures import captioned
from tieout.read.html.flow import Flow, Walker
from tieout.read.html.passage import Passage
from tieout.read.html.positioned import with_tagged_tables
from tieout.read.html.style import Style
from tieout.read.html.xbrl import Instance
from tieout.read.outline import Draft, outline
from tieout.read.pages import rejoined, unpaged, without_furniture

_EDGAR_REFUSAL = re.compile(r"Undeclared Automated Tool|Request Rate Threshold Exceeded")
_TABLE_TAG = re.compile(r"(</?table\b[^<>]*>)", re.I)
MAX_REFUSAL_CHARS = 20_000


def read_html(markup: str) -> Document:
    if len(markup) < MAX_REFUSAL_CHARS and _EDGAR_REFUSAL.search(markup):
        raise InputError("The file is the SEC's page refusing a download, not a filing: get it with `tieout fetch`.")
    root = parse(markup)
    notices = _check_ending(markup)
    instance = Instance([root])
    return Document(unpaged(outline(drafts_of(root, instance))), instance.cover, notices)


def read_text_with_tables(text: str) -> Document:
    """Read Markdown whose tables are written in HTML, as converters leave them."""
    markup, depth = [], 0
    for index, piece in enumerate(_TABLE_TAG.split(text)):
        if index % 2:
            depth = max(depth + (-1 if piece.startswith("</") else 1), 0)
        markup.append(piece if index % 2 or depth else f"<pre>{escape(piece)}</pre>")
    return read_html("".join(markup))


def parse(markup: str) -> Element:
    """The HTML parser knows only HTML's own entities, and loads nothing that the page refers to."""
    limits.require_within(markup.count("<"), limits.MAX_TAGS, "HTML tags")
    if "<!ENTITY" in markup[: markup.find("<body")]:
        markup = markup.partition("]>")[2] or markup  # or the end of the declarations would show as text
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if any("depth" in error.message.lower() for error in parser.error_log.filter_from_fatals()):
        raise limits.refusal(limits.MAX_DEPTH, "elements inside one another")
    return etree.Element("html") if root is None else root


def drafts_of(root: Element, instance: Instance, prefix: str = "", page: int = 1) -> list[Draft]:
    walker = Walker(root, instance, prefix, page)
    pieces = Flow(walker).read(root, Style())
    drafts = [piece.draft() if isinstance(piece, Passage) else piece for piece in pieces]
    return captioned(rejoined(without_furniture(with_tagged_tables(drafts, root, walker))))


def _check_ending(markup: str) -> tuple[str, ...]:
    """Refuse a page that is surely cut short. HTML lets a page leave out its closing tags, so that is only noted."""
    if any(markup.rfind(tag) >= 0 for tag in ("</html", "</HTML", "</body", "</BODY")):
        return ()
    lower = markup.lower()
    is_inside = lower.rfind("<table") > lower.rfind("</table") or re.match(r"</?[a-z][^>]*$", lower[lower.rfind("<") :])
    if is_inside or "xmlns:ix=" in lower:
        raise InputError("The HTML stops before its end: download or save it again.")
    return ("The HTML has no closing tag, so its end may be missing.",) if "<html" in lower else ()

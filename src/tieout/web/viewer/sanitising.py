"""A filing's markup made safe to show: it keeps its look, but runs, loads and links to nothing."""

import re
from html import escape

import nh3
from lxml.etree import _Element as Element

# The browser enforces the same again, in case something gets past the sanitiser.
POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)

_TAGS = set(
    "address article aside b big blockquote br caption center cite code col colgroup dd del div dl dt em figcaption "
    "figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins li main mark nav ol p pre s section small span strike "
    "strong sub sup table tbody td tfoot th thead tr tt u ul wbr".split()
)
_ATTRIBUTES = set(
    "align bgcolor border cellpadding cellspacing class color colspan face height hidden nowrap rowspan size span "
    "style valign width".split()
)
_CLEANER = nh3.Cleaner(
    tags=_TAGS, attributes={"*": {*_ATTRIBUTES, "data-tieout"}, "img": {"src", "alt"}}, url_schemes={"data"}
)
_FETCHES = re.compile(r"url\s*\(|image(?:-set)?\s*\(|@import|\\", re.I)
_DECLARATION = re.compile(r"[^;{}]+")
_EMBEDDED = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,")
_BASE_STYLE = "html { background: #fff; color: #111 } body { font-family: 'Times New Roman', serif }"
_MARK_STYLE = """
html { overflow: hidden } body { margin: 0 !important; padding: 36px 40px !important; max-width: none !important }
[data-tieout=sentence] { background: #fff1b8 !important; color: inherit }
[data-tieout=figure] { background: #ffdd66 !important; color: #111; outline: 2px solid #b8860b; border-radius: 2px }
img:not([src]) { display: inline-block; width: auto !important; height: auto !important; color: #666 }
"""


def tag_of(element: Element) -> str:
    """Inline XBRL, links and whatever else is not layout become plain containers of their text."""
    if element.tag in ("html", "body", "form"):
        return "div"
    return str(element.tag) if element.tag in _TAGS else "span"


def opening_tag(element: Element, is_marked: bool) -> str:
    attributes = {str(name): str(value) for name, value in element.items() if name in _ATTRIBUTES}
    if "style" in attributes:
        attributes["style"] = _inert(attributes["style"])
    if element.tag == "img":
        attributes["alt"] = f"[Image: {element.get('alt') or 'not part of this file'}]"
        if _EMBEDDED.match(source := element.get("src", "")):
            attributes["src"] = source
    if is_marked:
        attributes["data-tieout"] = "figure"
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag_of(element)}{written}>"


def page_of(body: str, styles: str) -> str:
    own = _inert(styles.replace("<!--", "").replace("-->", "").replace("<", ""))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Filing</title>'
        f"<style>{_BASE_STYLE}</style><style>{own}</style><style>{_MARK_STYLE}</style>"
        f"<body>{_CLEANER.clean(body)}</body></html>"
    )


def _inert(css: str) -> str:
    return _DECLARATION.sub(lambda part: "" if _FETCHES.search(part[0]) else part[0], css)

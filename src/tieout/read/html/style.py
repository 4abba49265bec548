"""The little of CSS that shows a filing's shape."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from lxml.etree import _Element as Element

BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td tfoot th thead tr ul".split()
)
_TAG_STYLES = {
    **dict.fromkeys(("b", "strong", "th"), "font-weight:bold"),
    **dict.fromkeys(("i", "em"), "font-style:italic"),
    **dict.fromkeys(("head", "script", "style", "template", "title", "select", "ix:header"), "display:none"),
    "u": "text-decoration:underline",
    "sup": "vertical-align:super",
    "center": "text-align:center",
    "blockquote": "margin-left:30pt",
}
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "em": 10, "rem": 10, "%": 5}
_FONT_SIZES = {"1": 7.5, "2": 10, "3": 12, "4": 13.5, "5": 18, "6": 24, "7": 36}
_LENGTH = re.compile(r"(-?(?:\d{1,6}(?:\.\d{0,9})?|\.\d{1,9}))(pt|px|in|cm|mm|pc|r?em|%|)(?![\w.])")
_BOLD = re.compile(r"\b(?:bold|bolder|[6-9]00)\b")
_STYLING = frozenset(("style", "class", "align", "size", "hidden"))
_BREAKS = ("always", "page", "left", "right")


class Style(NamedTuple):
    """What text inherits from the elements around it."""

    size: float = 10
    bold: bool = False
    italic: bool = False
    underline: bool = False
    centered: bool = False
    raised: bool = False
    link: bool = False
    level: int = 0
    margin: float = 0
    first_line: float = 0


class Layout(NamedTuple):
    """What an element's own style does to the flow of text."""

    style: Style
    block: bool = False
    hidden: bool = False
    spaced: bool = False  # an inline element that is set apart from the text before it
    break_before: bool = False
    break_after: bool = False
    height: str = ""  # where on its page an element with a position of its own stands


class Stylesheet:
    """Resolves elements' styles. A filing repeats a few hundred of them, so each is worked out once."""

    def __init__(self, root: Element) -> None:
        self._rules: defaultdict[str, str] = defaultdict(str)
        self._known: dict[tuple[object, ...], Layout] = {}
        for sheet in root.iter("style"):
            for rule in (sheet.text or "").lower().split("}"):
                selectors, _, declarations = rule.partition("{")
                for selector in selectors.rpartition("*/")[2].replace("<!--", "").split(","):
                    self._rules[selector.strip()] += f";{declarations}"

    def layout(self, element: Element, parent: Style) -> Layout:
        tag = element.tag
        if tag == "a" and "#" in element.get("href", ""):  # a link within the page
            parent = parent._replace(link=True)
        key = (parent, tag, *[item for item in element.items() if item[0] in _STYLING])
        layout = self._known.get(key)
        if layout is None:
            layout = self._known[key] = _layout(str(tag), self._declarations(element), parent)
        return layout

    def _declarations(self, element: Element) -> dict[str, str]:
        tag = str(element.tag)
        names = element.get("class", "").lower().split()
        selectors = [tag, *(f"{prefix}.{name}" for name in names for prefix in ("", tag))]
        sources = [
            _TAG_STYLES.get(tag, ""),
            *(self._rules.get(name, "") for name in selectors),
            element.get("style", ""),
        ]
        if element.get("align") and tag != "table":
            sources.insert(0, f"text-align:{element.get('align')}")
        if tag == "font" and element.get("size") in _FONT_SIZES:
            sources.insert(0, f"font-size:{_FONT_SIZES[element.get('size', '')]}pt")
        if element.get("hidden") is not None:
            sources.append("display:none")
        pairs = (item.partition(":") for item in ";".join(sources).lower().replace("!important", "").split(";"))
        return {name.strip(): value.strip() for name, _, value in pairs}


def points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS[match[2]] if match else 0


def _layout(tag: str, css: dict[str, str], parent: Style) -> Layout:
    display = css.get("display", "")
    block = display in ("block", "flex", "list-item") or (
        tag in BLOCK_TAGS and display not in ("inline", "inline-block")
    )
    left = _left(css, "margin") + _left(css, "padding")
    changes = _font(css, parent)
    if block:
        changes["margin"] = parent.margin + left
        if "text-indent" in css:
            changes["first_line"] = points(css["text-indent"])
        if "text-align" in css:
            changes["centered"] = css["text-align"] == "center"
    elif _is_raised(css, changes.get("size", parent.size) < parent.size):
        changes["raised"] = True
    if len(tag) == 2 and tag[0] == "h" and tag[1] in "123456":
        changes.update(level=int(tag[1]), bold=True)
    return Layout(
        style=parent._replace(**changes),
        block=block,
        hidden=display == "none" or css.get("visibility") == "hidden",
        spaced=not block and (left > 2 or display == "inline-block"),
        break_before=css.get("page-break-before", css.get("break-before")) in _BREAKS,
        break_after=css.get("page-break-after", css.get("break-after")) in _BREAKS,
        height=css.get("top", css.get("bottom", "")) if css.get("position") == "absolute" else "",
    )


def _font(css: dict[str, str], parent: Style) -> dict[str, Any]:
    font: dict[str, Any] = {}
    shorthand = css.get("font", "")
    if weight := css.get("font-weight", shorthand):
        font["bold"] = bool(_BOLD.search(weight)) or (parent.bold and weight == "inherit")
    if slant := css.get("font-style", shorthand):
        font["italic"] = "italic" in slant or "oblique" in slant
    if "underline" in css.get("text-decoration", ""):
        font["underline"] = True
    for number, unit in _LENGTH.findall(css.get("font-size", shorthand)):
        if unit:
            relative = {"%": parent.size / 100, "em": parent.size}
            font["size"] = min(round(float(number) * relative.get(unit, _POINTS[unit]), 1), 200)
            break
    return font


def _left(css: dict[str, str], box: str) -> float:
    if f"{box}-left" in css:
        return points(css[f"{box}-left"])
    sides = css.get(box, "").split()
    return points(sides[{1: 0, 4: 3}.get(len(sides), 1)]) if sides else 0


def _is_raised(css: dict[str, str], smaller: bool) -> bool:
    alignment = css.get("vertical-align", "")
    shifted = css.get("position") == "relative" and points(css.get("bottom", "")) - points(css.get("top", "")) > 1
    return alignment == "super" or shifted or points(alignment) > 1 or (smaller and alignment in ("top", "text-top"))

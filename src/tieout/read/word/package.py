"""A Word file cut down to what it shows, with what mammoth would miss put in terms that it knows."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree
from lxml.etree import _Element as Element

from tieout.read import limits
from tieout.read.word.anchors import SIGNS, Mark, bookmarked
from tieout.read.word.markup import W, name_of, setting

HEADING = re.compile(r"heading ?([1-6])|title", re.I)
_PREFIXES = {"document": "", "footnotes": "f", "endnotes": "n"}  # of the anchors in each part that holds text
_PARTS = re.compile(r"word/(document|footnotes|endnotes|styles)\d*\.xml|(?:word/)?_rels/[^/]*\.rels")
# Any other element gives way to its content: fields, links, content controls, equations and the shapes of text boxes.
_KEPT = frozenset(
    """document body footnotes footnote footnoteReference endnotes endnote endnoteReference p pPr pStyle r rPr
    vertAlign t sym tbl tr trPr tc tcPr gridSpan vMerge del moveFrom txbxContent""".split()
)
_ATTRIBUTES = ("val", "id", "type", "font", "char")
_FORMER = ("Fallback", "rPrChange", "pPrChange", "trPrChange", "tcPrChange", "tabs", "sdtPr", "sdtEndPr")
_OFF = ("0", "false", "off")


@dataclass(frozen=True, slots=True)
class Styles:
    """By id."""

    headings: Mapping[str, str]  # the level of each
    hidden: frozenset[str]

    @classmethod
    def of(cls, root: Element) -> "Styles":
        styles = {str(style.get(style.tag.removesuffix("style") + "styleId")): style for style in root.iter("{*}style")}
        names = {key: HEADING.fullmatch(setting(style, "name") or "") for key, style in styles.items()}
        hidden = (key for key in styles if _is_hidden(key, styles))
        return cls({key: name[1] or "1" for key, name in names.items() if name}, frozenset(hidden))

    def hides(self, run: Element) -> bool:
        if (own := setting(run, "rPr", "vanish")) is not None:
            return own not in _OFF
        if not self.hidden:
            return False
        paragraph = next(run.iterancestors("{*}p"), run)
        return not self.hidden.isdisjoint((setting(run, "rPr", "rStyle"), setting(paragraph, "pPr", "pStyle")))


def _is_hidden(key: str, styles: Mapping[str, Element]) -> bool:
    """As the style says itself, or else the nearest that it is based on."""
    seen = set()
    while key in styles and key not in seen:
        if (own := setting(styles[key], "rPr", "vanish")) is not None:
            return own not in _OFF
        seen.add(key)
        key = setting(styles[key], "basedOn") or ""
    return False


def simplified(content: bytes) -> tuple[io.BytesIO, dict[str, Mark]]:
    """The file, and the marks of the bookmarks that were put in it."""
    marks: dict[str, Mark] = {}
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        kinds = {name: match[1] for name in source.namelist() if (match := _PARTS.fullmatch(name))}
        sheet = next((source.read(name) for name, kind in kinds.items() if kind == "styles"), b"<styles/>")
        styles = Styles.of(_parsed(sheet))
        for name, kind in kinds.items():
            if kind in _PREFIXES:
                root = _parsed(source.read(name))
                marks |= bookmarked(root, _PREFIXES[kind], styles.hides)
                target.writestr(name, etree.tostring(_as_shown(root, styles)))
            elif kind is None:
                target.writestr(name, source.read(name))
    return file, marks


def _parsed(xml: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml, parser)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def _as_shown(root: Element, styles: Styles) -> Element:
    etree.strip_elements(root, *(f"{{*}}{name}" for name in _FORMER))
    for run in [run for run in root.iter("{*}r") if styles.hides(run)]:
        run[:] = run.findall(f"{W}bookmarkStart")
    for row in root.iter("{*}tr"):
        if skipped := int(setting(row, "trPr", "gridBefore") or 0):
            row.insert(0, cell := etree.Element("tc"))
            etree.SubElement(etree.SubElement(cell, "tcPr"), "gridSpan", val=str(min(skipped, limits.MAX_COLUMNS)))
    for style in root.iter("{*}pStyle"):
        _name_heading(style, styles)
    for element in root.iter():
        _keep_or_mark(element)
    etree.strip_tags(root, "unwrapped")
    etree.cleanup_namespaces(root, top_nsmap={"w": W[1:-1]})
    return root


def _name_heading(style: Element, styles: Styles) -> None:
    """In another language only its name shows a heading. One with digits stays a paragraph, to keep its facts."""
    key = str(next(iter(style.attrib.values()), ""))
    level = (match[1] or "1") if (match := HEADING.fullmatch(key)) else styles.headings.get(key)
    paragraph = next(style.iterancestors("{*}p"), style)
    is_heading = match or (level and not re.search(r"\d", "".join(map(str, paragraph.itertext()))))
    style.attrib.clear()
    style.set("val", f"h{level}" if is_heading else "p")


def _keep_or_mark(element: Element) -> None:
    """Of the bookmarks, only tieout's own are kept. Word's have an id."""
    name = name_of(element)
    if name in SIGNS:
        name, element.text = "t", SIGNS[name]
    if name in _KEPT:
        attributes = [(str(key).rpartition("}")[2], value) for key, value in element.attrib.items()]
        element.attrib.clear()
        element.attrib.update({f"{W}{key}": value for key, value in attributes if key in _ATTRIBUTES})
        element.tag = f"{W}{'pict' if name == 'txbxContent' else name}"  # mammoth sets it after its paragraph
    elif element.tag != f"{W}bookmarkStart" or element.get(f"{W}id") is not None:
        element.tag = "unwrapped"

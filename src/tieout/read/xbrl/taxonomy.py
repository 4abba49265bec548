"""The filer's own labels, and the order in which it presents its concepts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml.etree import _Element as Element

from tieout.core.document import member_words
from tieout.read.html.xbrl import text_of
from tieout.read.xbrl.concepts import without_counts, words_of

_LINK, _XLINK = "{http://www.xbrl.org/2003/linkbase}", "{http://www.w3.org/1999/xlink}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_KIND_OF_ELEMENT = re.compile(r" ?\[[\w ]+\]$")  # as in "Europe [Member]"
_LONE_INITIAL = re.compile(r"^([IE]) (?=[A-Z][a-z])")  # as in `ECommerceMember`
_NUMBER_AND_KIND = re.compile(r"\[?\d+\]?(?: - (?:Statement|Disclosure|Document|Schedule))?[ -]+")


class Presented(NamedTuple):
    concept: str
    role: str  # of the label that it has in this place, such as `totalLabel` or `negatedLabel`
    depth: int


class Presentation(NamedTuple):
    """A statement, or one table of a note."""

    title: str
    concepts: list[Presented]


class Taxonomy:
    """From the schemas and linkbases that came with a filing. Those that it only refers to are never fetched."""

    def __init__(self, roots: Iterable[Element] = ()) -> None:
        self._labels: dict[tuple[str, str], str] = {}
        self._titles: dict[str, str] = {}
        self._children: defaultdict[str, defaultdict[str, list[tuple[float, str, str]]]]
        self._children = defaultdict(lambda: defaultdict(list))
        for root in roots:
            for role in root.iter(f"{_LINK}roleType"):
                self._titles[role.get("roleURI", "")] = " ".join(role.findtext(f"{_LINK}definition", "").split())
            for link in root.iter(f"{_LINK}labelLink"):
                self._take_labels(link)
            for link in root.iter(f"{_LINK}presentationLink"):
                self._take_presentation(link)

    def label(self, concept: str, role: str = "terseLabel") -> str:
        return self._own_label(concept, role) or words_of(concept.removesuffix("Abstract"))

    def member(self, member: str) -> str:
        return self._own_label(member, "terseLabel") or _LONE_INITIAL.sub(r"\1", member_words(member))

    def presentations(self) -> Iterator[Presentation]:
        """In the filing's order, which the numbers before their titles give."""
        for role in sorted(self._children, key=lambda role: self._titles.get(role, "")):
            title = self._titles.get(role) or words_of(role.rpartition("/")[2])
            number = _NUMBER_AND_KIND.match(title)
            yield Presentation(title[number.end() :] if number else title, list(self._walk(role)))

    def _own_label(self, concept: str, role: str) -> str:
        label = self._labels.get((concept, role)) or self._labels.get((concept, "label"), "")
        return without_counts(_KIND_OF_ELEMENT.sub("", label))

    def _take_labels(self, link: Element) -> None:
        concepts = _located(link)
        named = {
            arc.get(f"{_XLINK}to"): concepts.get(arc.get(f"{_XLINK}from")) for arc in link.iter(f"{_LINK}labelArc")
        }
        for label in link.iter(f"{_LINK}label"):
            if concept := named.get(label.get(f"{_XLINK}label")):
                key = concept, label.get(f"{_XLINK}role", "label").rpartition("/")[2]
                if key not in self._labels or label.get(_LANGUAGE, "").startswith("en"):
                    self._labels[key] = text_of(label)

    def _take_presentation(self, link: Element) -> None:
        concepts, children = _located(link), self._children[link.get(f"{_XLINK}role", "")]
        for arc in link.iter(f"{_LINK}presentationArc"):
            parent, child = concepts.get(arc.get(f"{_XLINK}from")), concepts.get(arc.get(f"{_XLINK}to"))
            order = re.fullmatch(r"-?\d{1,15}(?:\.\d*)?", arc.get("order", ""))
            if parent and child and arc.get("use") != "prohibited":
                role = arc.get("preferredLabel", "label").rpartition("/")[2]
                children[parent].append((float(order[0]) if order else 1, child, role))

    def _walk(self, role: str) -> Iterator[Presented]:
        """Each concept's children are visited once, so that a cycle ends."""
        children = dict(self._children[role])
        inner = {child for arcs in children.values() for _, child, _ in arcs}
        pending = [Presented(root, "label", 0) for root in reversed(children) if root not in inner]
        while pending:
            yield (parent := pending.pop())
            arcs = sorted(children.pop(parent.concept, ()), key=lambda arc: arc[0])
            pending += [Presented(child, label, parent.depth + 1) for _, child, label in reversed(arcs)]


def _located(link: Element) -> dict[str | None, str]:
    """A locator ends with its concept's id, which is the prefix and the name with an underscore between them."""
    return {
        locator.get(f"{_XLINK}label"): locator.get(f"{_XLINK}href", "").rpartition("#")[2].replace("_", ":", 1)
        for locator in link.iter(f"{_LINK}loc")
    }

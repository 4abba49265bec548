"""An HTML tree cut into pages, each written out with a cell or sentence marked."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Place
from tieout.read.html.flow import Flow, Walker
from tieout.read.html.style import Style
from tieout.read.html.xbrl import Instance
from tieout.web.viewer import sanitising
from tieout.web.viewer.align import Target, find
from tieout.web.viewer.highlight import Highlight

ELEMENT_ANCHOR = re.compile(r"e(\d+)(t?)")  # `t` is the text after the element
SLACK = 400  # characters of footnote marks, headers and footers that the reader left out of a paragraph
_UNSEEN = frozenset(("head", "script", "style", "template", "title", "select", "ix:header"))
_VOID = frozenset(("br", "col", "hr", "img", "wbr"))

_Spot = tuple[Element, bool]  # an element's own text, or with True the text after it


@dataclass(slots=True)
class _Marks:
    start: int  # the position of the element where the figure, or else the sentence, begins
    element: Element | None = None  # marked as a whole
    texts: dict[_Spot, tuple[range, range]] = field(default_factory=dict)  # of the sentence, and of the figure


class MarkupPages:
    def __init__(self, root: Element, starts: Mapping[int, _Spot], anchors: Mapping[str, Element]) -> None:
        """`starts` has the first thing on each page. `anchors` is for a tree that is not the file's own."""
        self._elements = list(root.iter())
        self._positions = {element: position for position, element in enumerate(self._elements)}
        self._anchors = anchors
        self._styles = "\n".join(sheet.text or "" for sheet in root.iter("style"))
        self.count = max(starts, default=1)
        self._starts = [len(self._elements)] * (self.count + 1)
        for page in range(self.count, 1, -1):
            own = self._opening(starts[page]) if page in starts else self._starts[page]
            self._starts[page - 1] = min(own, self._starts[page])
        self._starts[0] = 0

    @classmethod
    def of_html(cls, root: Element) -> "MarkupPages":
        pager = _Pager(root)
        Flow(pager).read(root, Style())
        return cls(root, pager.starts, {})

    def highlight(self, target: Target) -> Highlight:
        return Highlight(bisect_right(self._starts, self._marks(target).start))

    def html(self, page: int, target: Target | None) -> str:
        shown = range(self._starts[page - 1], self._starts[page])
        marks = self._marks(target) if target else _Marks(0)
        return sanitising.page_of("".join(self._written(shown, marks)), self._styles)

    def _last(self, element: Element) -> int:
        while (child := next(element.iterchildren(reversed=True), None)) is not None:
            element = child
        return self._positions[element]

    def _position(self, spot: _Spot) -> int:
        return self._last(spot[0]) if spot[1] else self._positions[spot[0]]

    def _opening(self, spot: _Spot) -> int:
        """A page takes in the elements that open just before its first words, such as their paragraph."""
        position = self._position(spot)
        while position and (before := self._elements[position - 1]) is self._elements[position].getparent():
            if spot[1] or (before.text or "").strip():
                break
            position -= 1
        return position

    def _marks(self, target: Target) -> _Marks:
        if numbered := None if self._anchors else ELEMENT_ANCHOR.fullmatch(target.anchor):
            first = self._elements[int(numbered[1])], bool(numbered[2])
        else:
            first = self._anchors[target.anchor], False
        whole = _Marks(self._position(first), element=first[0])
        if not target.sentence:
            return whole
        texts, length = [], 0
        for spot, text in self._texts_from(first):
            texts.append((spot, length, text))
            length += len(text)
            if sum(len(text.strip()) for *_, text in texts) > target.offset + len(target.sentence) + SLACK:
                break
        found = find(target, "".join(text for *_, text in texts), target.offset)
        if not found:
            return whole
        marked = {
            spot: (sentence, _within(found.figure, start, len(text)))
            for spot, start, text in texts
            if (sentence := _within(found.sentence, start, len(text))) and (text.strip() or _is_inline(spot))
        }
        lead = next((spot for spot, (_, figure) in marked.items() if figure), next(iter(marked)))
        return _Marks(self._position(lead), texts=marked)

    def _texts_from(self, first: _Spot) -> Iterator[tuple[_Spot, str]]:
        """The texts in reading order, from one of them to the end."""
        element, is_tail = first
        while True:
            if text := element.tail if is_tail else element.tag not in _UNSEEN and element.text:
                yield (element, is_tail), text
            if not is_tail:
                child = None if element.tag in _UNSEEN else next(iter(element), None)
                element, is_tail = (element, True) if child is None else (child, False)
            elif (sibling := element.getnext()) is not None:
                element, is_tail = sibling, False
            elif (parent := element.getparent()) is not None:
                element = parent
            else:
                return

    def _written(self, shown: range, marks: _Marks) -> Iterator[str]:
        """The elements at some positions, inside those that hold them."""
        walk = etree.iterwalk(self._elements[0], events=("start", "end"))
        for event, element in walk:
            position, last = self._positions[element], self._last(element)
            if position >= shown.stop:
                return  # a parser closes what is left open
            is_written = last >= shown.start and element.tag not in _UNSEEN
            if event == "end":
                if is_written and element.tag not in _VOID:
                    yield f"</{sanitising.tag_of(element)}>"
                if last in shown:
                    yield _marked(element.tail, marks.texts.get((element, True)))
            elif is_written:
                yield sanitising.opening_tag(element, is_marked=element is marks.element)
                if position in shown:
                    yield _marked(element.text, marks.texts.get((element, False)))
            else:
                walk.skip_subtree()


class _Pager(Walker):
    """The reader's own walk, so that the pages are those that citations name."""

    def __init__(self, root: Element) -> None:
        super().__init__(root, Instance([]), "", 1)
        self.starts: dict[int, _Spot] = {}

    def place(self, element: Element, suffix: str = "") -> Place:
        self.starts.setdefault(self.page, (element, bool(suffix)))
        return super().place(element, suffix)


def _is_inline(spot: _Spot) -> bool:
    """Whether a mark may stand there: between a table's rows or cells it would upset the layout."""
    holder = spot[0].getparent() if spot[1] else spot[0]
    return holder is not None and holder.tag not in ("table", "thead", "tbody", "tfoot", "tr", "body")


def _within(span: range, start: int, length: int) -> range:
    return range(max(span.start - start, 0), min(span.stop - start, length))


def _marked(text: str | None, spans: tuple[range, range] | None) -> str:
    if not text or not spans:
        return escape(text or "")
    sentence, figure = spans
    cuts = 0, sentence.start, *((figure.start, figure.stop) if figure else (sentence.stop,) * 2), sentence.stop, None
    before, lead, digits, rest, after = (escape(text[cuts[n] : cuts[n + 1]]) for n in range(5))
    inner = f'<mark data-tieout="figure">{digits}</mark>' if digits else ""
    return f'{before}<mark data-tieout="sentence">{lead}{inner}{rest}</mark>{after}'

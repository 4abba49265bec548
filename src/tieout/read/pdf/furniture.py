"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tieout.read.pdf.lines import level_groups
from tieout.read.pdf.sheet import Sheet, Span
from tieout.read.pdf.tokens import CONTINUED, PERIOD, SCALE_NOTE, is_amount

_FOLIO = r"(?:page )?(?:[a-z]{1,2} ?- ?)?\d{1,3}(?: of \d{1,3}|/\d{1,3})?"
_PAGE_NUMBER = re.compile(rf"[-–— ]{{0,2}}(?:{_FOLIO}|[ivx]{{1,5}})\.?[-–— ]{{0,2}}", re.I)
_END_NUMBER = re.compile(rf"^\(?{_FOLIO}\)?(?= )|(?<= ){_FOLIO}$", re.I)
_STATEMENT = re.compile(r"statements? of|balance sheets?|(?:income|flows?) statements?", re.I)
_CONTENTS_LINK = re.compile(r"(?:(?:return|back) to )?table of contents", re.I)
_FOOTNOTE = re.compile(r"\(\w{1,2}\) \S+ \S|[*†‡]|Notes?:")
_DEPTH = 4  # lines from the edge
_REPEATS, _WITHIN = 3, 6  # a running line is on so many pages out of so many in a row

_EVERYWHERE = 0.12  # or on this share of all the pages

Edge = list[list[Span]]  # lines, from the edge of the page inwards


def remove_furniture(sheets: list[Sheet]) -> None:
    """Drop what repeats at the top or bottom of nearby pages. A header stays where it first opens a section."""
    lines = [level_groups(sheet.spans) for sheet in sheets]
    pages = len({sheet.frame.page for sheet in sheets})
    for at_top in (False, True):
        edges = [page[: _DEPTH + 1] if at_top else page[: -_DEPTH - 2 : -1] for page in lines]
        seen = defaultdict(list)
        for sheet, edge in zip(sheets, edges, strict=True):
            for key in {_key(line) for line in edge[:_DEPTH]}:
                seen[key].append(sheet.frame.page)
        running = {key: pages_with for key, pages_with in seen.items() if _is_running(pages_with, pages)}
        for sheet, edge in zip(sheets, edges, strict=True):
            if dropped := set(_furniture(edge, sheet, running, at_top)):
                sheet.spans = [span for span in sheet.spans if span not in dropped]


def _text(line: list[Span]) -> str:
    return " ".join(span.text for span in line)


def _key(line: list[Span]) -> str:
    return _END_NUMBER.sub("", CONTINUED.sub("", _text(line))).strip(" |").lower()


def _is_running(seen: list[int], pages: int) -> bool:
    if len(seen) >= _EVERYWHERE * pages > _REPEATS:
        return True
    if pages == 2:
        return len(set(seen)) == 2
    return any(last - first < _WITHIN for first, last in zip(seen, seen[_REPEATS - 1 :], strict=False))


def _furniture(edge: Edge, sheet: Sheet, running: dict[str, list[int]], at_top: bool) -> Iterator[Span]:
    for index, line in enumerate(edge[:_DEPTH]):
        text = _text(line)
        inner = edge[index + 1][0] if index + 1 < len(edge) else None
        gap = abs(inner.baseline - line[0].baseline) / line[0].size if inner else float("inf")
        set_in = line[0].left > sheet.frame.size[0] / 3 and abs(line[0].centre - sheet.frame.size[0] / 2) > 15
        heads_table = at_top and gap < 2.2 and set_in and any(len(below) > 2 for below in edge[index + 1 :])
        if _PAGE_NUMBER.fullmatch(text) and len(line) == 1:
            if not _is_page_number(line[0], gap, sheet):
                return
            yield from line
        elif _CONTENTS_LINK.fullmatch(text) and not text.isupper():
            yield from line
        elif (pages := running.get(_key(line))) is None or heads_table or _is_content(line, gap, at_top):
            return
        elif not ((at_top or SCALE_NOTE.search(text)) and _opens_section(text, pages, sheet.frame.page)):
            yield from line


def _is_page_number(span: Span, gap: float, sheet: Sheet) -> bool:
    """As against the last figure of a table, which lines up with the figures just above it."""
    stacked = any(
        abs(other.right - span.right) < 1 and 0 < abs(other.baseline - span.baseline) < 4 * span.size
        for other in sheet.spans
        if is_amount(other.text)
    )
    return gap > 2.5 or not stacked


def _is_content(line: list[Span], gap: float, at_top: bool) -> bool:
    """A statement's title, its scale and its column headers repeat too, as footnotes may, and each page needs them."""
    text = _text(line)
    if not at_top and _FOOTNOTE.match(text):
        return True
    if _END_NUMBER.search(text) and gap > 1.8 and sum(is_amount(span.text) for span in line) < 2 and len(text) > 12:
        return at_top and text.endswith(("30", "31")) and bool(PERIOD.search(text))
    if len(line) > 2 or (len(line) == 2 and gap < 2):
        return True
    if not at_top:
        return gap < 1.5 and text[0].islower()
    return bool(_STATEMENT.search(text) or SCALE_NOTE.search(text) or (PERIOD.search(text) and gap < 2.5))


def _opens_section(text: str, pages: list[int], page: int) -> bool:
    earlier = any(page - 3 <= other < page for other in pages)
    return not earlier and not _END_NUMBER.search(text.removeprefix("Item ")) and not CONTINUED.search(text)

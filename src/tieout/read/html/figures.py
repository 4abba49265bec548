"""Images and inline SVG, with their captions and the text inside them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lxml.etree import _Element as Element

from tieout.core.document import Block, Place
from tieout.read.html.style import points
from tieout.read.outline import MAX_HEADING_CHARS, Draft

MIN_POINTS = 24  # anything smaller is a bullet, a rule or a spacer

_FILE_NAME = re.compile(r".*\.(?:jpe?g|png|gif|svg|bmp)|(?:logo|graphic|image|picture|img)[\s\d_]*", re.I)
_SIDES = re.compile(r"(?<![\w-])(?:height|width)\s*:\s*([^;]*)")
_CAPTION = re.compile(r"(?:figure|fig\.|chart|graph|exhibit) \w{1,4}\b", re.I)


def figure_of(element: Element, place: Place) -> Draft | None:
    sides = [*_SIDES.findall(element.get("style", "").lower()), element.get("height", ""), element.get("width", "")]
    if any(0 < points(side) < MIN_POINTS for side in sides):
        return None
    frame = next(element.iterancestors("figure"), None)
    parts = [*(() if frame is None else frame.iter("figcaption")), *element.iter("title", "desc", "text")]
    texts = [" ".join(map(str, part.itertext())) for part in parts]
    texts += [element.get(name, "") for name in ("alt", "aria-label", "title")]
    lines = [line for text in texts if (line := " ".join(text.split())) and not _FILE_NAME.fullmatch(line)]
    # Until `captioned` has looked at its neighbours, an empty first line stands for a missing caption.
    has_caption = bool(parts) and parts[0].tag == "figcaption"
    return Draft(Block("figure", "\n".join(lines if has_caption else ["", *lines]), place))


def captioned(drafts: Sequence[Draft]) -> list[Draft]:
    """Give each figure without a caption the line beside it that serves as one."""
    result = list(drafts)
    for index, draft in enumerate(drafts):
        block = draft.block
        if block.kind == "figure" and not block.text.partition("\n")[0]:
            above, below = (
                [other.block for other in side if other.block.place.page == block.place.page]
                for side in (drafts[max(index - 2, 0) : index], drafts[index + 1 : index + 2])
            )
            caption = _caption(above, below)
            result[index] = Draft(replace(block, text=(caption + block.text).strip()))
    return result


def _caption(above: Sequence[Block], below: Sequence[Block]) -> str:
    for block in (*above[-1:], *below):
        if block.kind != "figure" and _CAPTION.match(block.text):
            return block.text
    title = ""
    for block in reversed(above):
        if block.kind == "figure" or not 0 < len(block.text) <= MAX_HEADING_CHARS or block.text.endswith("."):
            break
        title = f"{block.text} {title}".strip()
        if not (title[0].islower() or title[0] == "("):  # or it is only the title's second line
            break
    return title

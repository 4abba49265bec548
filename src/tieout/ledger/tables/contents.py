"""Tables whose numbers are not figures: the cover, and lists of contents, of exhibits and of footnotes."""

import re

from tieout.ledger.tables.panels import Panel

_HEADER = re.compile(r"(?:^| )(?:pages?(?: no\.?| number| reference)?|exhibit(?: no\.?| number)?|contents)$", re.I)
_ENTRY = re.compile(r"(?:item|part|note) +[\divx]+[abc]?\b|signatures?$|.*statements? of\b|report of independent", re.I)
_COVER = re.compile(r"\((?:state or other|i\.?r\.?s\.? employer|zip code|address of principal)", re.IGNORECASE)


def is_a_list(panels: list[Panel]) -> bool:
    lines = [line for panel in panels for line in panel.lines if line.figures]
    if any(
        _COVER.search(text) for panel in panels for text in (*panel.captions, *(line.label for line in panel.lines))
    ):
        return True
    if any(figure.number.currency or figure.entry.cell.tags for line in lines for figure in line.figures):
        return False
    if any(_HEADER.search(text) or "incorporated by reference" in text.lower() for text in panels[0].captions):
        return all(len(line.figures) == 1 for line in lines) or "exhibit" in " ".join(panels[0].captions).lower()
    are_pages = all(len(line.figures) == 1 and re.fullmatch(r"\d{1,3}", line.figures[0].entry.text) for line in lines)
    if are_pages and 3 * sum(bool(_ENTRY.match(line.label)) for line in lines) >= len(lines):
        return True
    numbered = [line for line in lines if re.match(r"\(?\d+(?:\.\d+)?\W*(?:$|, )", line.label or line.entries[0].text)]
    described = [line for line in numbered if any(len(entry.text) > 30 for entry in line.entries)]
    return 2 * len(described) >= len(lines) and not any(line.label[:4].isdigit() for line in described)

"""Tables written inline, and read by the real reader and interpreter."""

import re
from decimal import Decimal
from html import escape
from textwrap import dedent

from tieout.core.ledger import Fact, Ledger
from tieout.ledger.build import build_ledger
from tieout.read import read

ANNUAL = ("FORM 10-K", "For the fiscal year ended December 31, 2031")
QUARTERLY = ("FORM 10-Q", "For the quarterly period ended June 30, 2031")


class Reading:
    """The table facts of a page. In `body`:

    - lines with "|" are rows, and a blank line ends their table;
    - a cell of "<" widens the one before it, and spaces before a label indent it;
    - "^1" is a raised footnote mark, and a line that starts with "# " is a heading.
    """

    def __init__(self, body: str, cover: tuple[str, ...] = ANNUAL) -> None:
        if cover:
            cover = (*cover, "Tarnwick Looms, Inc.", "(Exact name of registrant as specified in its charter)")
        page = html((*cover, *dedent(body).splitlines()))
        self.ledger: Ledger = build_ledger(read(page, "a.html"), "a", "0" * 64)
        self.facts = [fact for fact in self.ledger.facts if fact.origin == "table"]

    def __getitem__(self, digits: str) -> Fact:
        """The one fact that is printed with these digits."""
        [fact] = [fact for fact in self.facts if re.sub(r"^\D+|\D+$", "", fact.text) == digits]
        return fact

    def amount(self, digits: str) -> tuple[Decimal, str | None]:
        return self[digits].value, self[digits].unit

    def period(self, digits: str) -> str:
        """Such as "2031-01-01..2031-12-31" for a flow, or "2031-12-31" for a balance."""
        fact = self[digits]
        return f"{fact.start}..{fact.end}" if fact.start else str(fact.end)


def html(lines) -> bytes:
    return f"<meta charset=utf-8>{''.join(map(_html, lines))}".replace("</table><table>", "").encode()


def _html(line: str) -> str:
    if "|" not in line:
        return f"<h2>{escape(line[2:])}</h2>" if line.startswith("# ") else f"<p>{escape(line)}</p>"
    texts = [text.strip() for text in line.split("|")]
    cells = []
    for index, text in enumerate(texts):
        if text != "<":
            span = next((n for n, other in enumerate(texts[index + 1 :], 1) if other != "<"), len(texts) - index)
            indent = 0 if index else 6 * (len(line) - len(line.lstrip()))
            marked = re.sub(r"\^(\w)", r"<sup>(\1)</sup>", escape(text))
            cells.append(f'<td colspan="{span}" style="padding-left:{indent}pt">{marked}</td>')
    return f"<table><tr>{''.join(cells)}</tr></table>"

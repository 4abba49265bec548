"""A document as plain lines, and the form that its first lines say it is."""

import re
from dataclasses import dataclass

from tieout.core.document import Document

FRONT_LINES = 60
_SEC_FORM = re.compile(
    r"^(?:(?:united states|securities and exchange commission|washington,? d\.? ?c\.?,? \d+|[_\W]+|\d{1,3}\b) ?)*+"
    r"form:? ?(10-?[KQ]T?|8-?K|20-?F|40-?F|6-?K|11-?K|[SF]-[14])( ?/ ?A)?\b",
    re.IGNORECASE,
)
_RULE = re.compile(r"(?:- )?[-_=]{8,}")
_TRANSITION = re.compile(r"for the transition period from:?\s[^\n_]{6,24}\d{4},?\s(?:to|through)\s(.{6,24})", re.I)
_DATED_YEAR = re.compile(r"for the (?:fiscal year|quarterly period) ended:?\s[^\n_]{6,20}\d{4}", re.I)
_KINDS = {
    "DEF 14A": r"^schedule 14a|^(definitive |20\d\d )?proxy statement|^notice of (the )?(\d{4} )?annual meeting",
    "20-F": r"registration statement pursuant to section 12 ?\(b\) or \(g\)",
    "10-K": r"annual report pursuant to section 13",
    "10-Q": r"quarterly report pursuant to section 13",
    "earnings release": r"\b(reports|announces|posts|delivers)\b.{0,80}\b(results|earnings|quarter|q[1-4]|net income)\b"
    r"|\b(today (reported|announced|released)|(reported|announced|released) today)\b.{0,80}"
    r"\b(results|earnings|net (income|loss))|^earnings release",
    "interim report": r"^.{0,60}\b(interim|half[- ]year(ly)?|quarterly) (financial )?(report|results)\b.{0,60}$",
    "annual report": r"^.{0,60}\bannual (financial )?report\b(?! on form).{0,60}$",
}


@dataclass(frozen=True, slots=True)
class Source:
    document: Document
    lines: tuple[str, ...]  # a line for each heading, paragraph and cell
    text: str

    @classmethod
    def of(cls, document: Document) -> "Source":
        lines: list[str] = []
        for block in document.blocks:
            lines += block.text.splitlines() or [cell.text for row in block.rows for cell in row]
        # A typewritten cover that lost its line breaks is one paragraph, with only its rules between the entries.
        lines[:3] = [part.strip() for line in lines[:3] for part in _RULE.split(line) if part.strip()]
        return cls(document, tuple(lines), "\n".join(lines))

    @property
    def front(self) -> tuple[str, ...]:
        return self.lines[:FRONT_LINES]


def form_of(source: Source) -> str | None:
    form = _titled_form(source)
    is_transition = form in ("10-K", "10-Q") and transition_end(source)
    return f"{form}T" if is_transition else form


def transition_end(source: Source) -> str | None:
    """The words for its last day, where a cover fills in a transition period and no other."""
    front = "\n".join(source.front)
    return match[1] if (match := _TRANSITION.search(front)) and not _DATED_YEAR.search(front) else None


def _titled_form(source: Source) -> str | None:
    if declared := source.document.cover.get("DocumentType"):
        return declared
    for line in source.front:
        if match := _SEC_FORM.match(line.replace("‑", "-").replace("–", "-")):
            return re.sub(r"(?<=\d)(?=[A-Z])", "-", match[1].upper()) + ("/A" if match[2] else "")
    for line in source.front:
        for form, pattern in _KINDS.items():
            if re.search(pattern, line[:400], re.IGNORECASE) and not line.islower():
                return form
    # A designed report may open with pictures, but it holds an audit opinion.
    return "annual report" if len(source.lines) > 500 and re.search(r"(?i)in our opinion", source.text) else None

"""A checked text as one HTML page for its author, with each finding beside its claim. It runs no script."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape, unescape
from itertools import count, pairwise
from pathlib import Path
from typing import NamedTuple

from tieout.core.verdict import Claim, Verdict
from tieout.export.alignment import Span, aligned
from tieout.export.files import save
from tieout.export.html_page import html_page
from tieout.export.markdown import blocks_of
from tieout.export.remarks import HEADINGS, has_right_figure, shortened, sources_of, summary

_STYLE = Path(__file__).with_name("report.css")
_TAG = re.compile(r"(<[^>]*>)")
_KEY = {"wrong": "to correct", "unsupported": "to confirm", "supported": "confirmed"}
_FOOT = (
    "Checked by tieout{against}. A claim that could not be confirmed may well be true: it was not found in these "
    "sources. Text that is not marked was not checked."
)


class _Mark(NamedTuple):
    claim: Claim
    number: int  # of a finding; 0 for a claim that is supported
    span: Span | None  # in the page's text
    quoted: str  # without Markdown's marks


def write_report(text: str, verdict: Verdict, path: Path, name: str = "the draft") -> None:
    blocks = [_TAG.split(block) for block in blocks_of(text)]  # each is text and tags by turns
    shown = "".join(unescape(piece) for block in blocks for piece in block[::2])
    spans, numbers = aligned(((claim.start, claim.end) for claim in verdict.claims), text, shown), count(1)
    marks = [
        _Mark(
            claim,
            0 if claim.status == "supported" else next(numbers),
            span,
            shown[slice(*span)] if span else claim.text,
        )
        for claim, span in zip(verdict.claims, spans, strict=True)
    ]
    counts = Counter(claim.status for claim in verdict.claims)
    key = "".join(f'<li class="{each}">{counts[each]} {_KEY[each]}' for each in HEADINGS if counts[each])
    cited = ", ".join(dict.fromkeys(each.document for claim in verdict.claims for each in claim.citations))
    title = f"Review of {name}"
    body = f"""<header><h1>{escape(title)}</h1><p>{escape(summary(verdict))}</p><ul>{key}</ul></header>
<main><article>{"".join(_rows(blocks, marks))}</article>{_confirmed(marks)}</main>
<footer>{escape(_FOOT.format(against=cited and f" against {cited}"))}</footer>"""
    save(html_page(title, _STYLE.read_text("utf-8"), body), path)


def _rows(blocks: Sequence[Sequence[str]], marks: Sequence[_Mark]) -> Iterator[str]:
    """Each block with its findings. Those that have no place on the page come last."""
    covering: defaultdict[int, list[_Mark]] = defaultdict(list)
    for mark in marks:
        for offset in range(*mark.span or (0,)):
            covering[offset].append(mark)
    done = 0
    for block in blocks:
        start, pieces = done, list(block)
        for index in range(0, len(block), 2):
            text = unescape(block[index])
            pieces[index] = "".join(_marked(text, done, covering))
            done += len(text)
        yield _row("".join(pieces), [mark for mark in marks if mark.span and start <= mark.span[0] < done])
    yield _row("", [mark for mark in marks if not mark.span])


def _row(block: str, marks: Sequence[_Mark]) -> str:
    notes = "".join(_note(mark) for mark in marks if mark.number)
    return (
        f'<div class="row"><div class="notes">{notes}</div><div class="text">{block}</div></div>\n'
        if block or notes
        else ""
    )


def _marked(text: str, start: int, covering: dict[int, list[_Mark]]) -> Iterator[str]:
    """Where claims overlap, the gravest gives the colour."""
    cuts = [n for n in range(1, len(text)) if covering.get(start + n) != covering.get(start + n - 1)]
    for left, right in pairwise([0, *cuts, len(text)]):
        piece, marks = escape(text[left:right]), covering.get(start + left, [])
        if not marks or not piece.strip("\n"):
            yield piece
            continue
        claim = min((mark.claim for mark in marks), key=lambda claim: list(HEADINGS).index(claim.status))
        yield f'<mark class="{claim.status}" title="{escape(claim.note)}">{piece}</mark>'
        for mark in marks:
            if mark.number and mark.span and mark.span[1] == start + right:
                right_figure = f"<ins>{escape(mark.claim.correction or '')}</ins>" * has_right_figure(mark.claim)
                yield f'{right_figure}<a class="{mark.claim.status}" href="#n{mark.number}">{mark.number}</a>'


def _note(mark: _Mark) -> str:
    claim = mark.claim
    quoted = f"<q>{escape(shortened(mark.quoted, 80))}</q>"
    right = f" to <ins>{escape(claim.correction or '')}</ins>" if has_right_figure(claim) else ""
    heading = f"<p><i>{mark.number}</i> <b>{HEADINGS[claim.status]}</b> {quoted}{right}</p>"
    return f'<aside id="n{mark.number}" class="{claim.status}">{heading}{_evidence(claim)}</aside>'


def _evidence(claim: Claim) -> str:
    return f"<p>{escape(claim.note)}</p>" + "".join(f"<cite>{escape(each)}</cite>" for each in sources_of(claim))


def _confirmed(marks: Sequence[_Mark]) -> str:
    supported = [mark for mark in marks if not mark.number]
    rows = "".join(f"<tr><th>{escape(shortened(m.quoted, 160))}<td>{_evidence(m.claim)}</tr>\n" for m in supported)
    return rows and f"<details><summary>The sources of what was confirmed</summary><table>{rows}</table></details>"

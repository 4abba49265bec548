"""A checked text as one HTML page: each claim is marked in place, and linked to its finding."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from tieout.core.answer import Citation
from tieout.core.verdict import Claim, Verdict
from tieout.export.files import replacing

_STYLE = """
body { font: 16px/1.6 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; color: #1c1c1c }
article { white-space: pre-wrap; border: 1px solid #ccc; border-radius: 6px; padding: 1rem }
article a { color: inherit; text-decoration: none }
sup { color: #555 }
.supported, .green { background: #d7f2dc }
.unsupported, .yellow { background: #fdf0bf; text-decoration: underline dotted }
.wrong, .red { background: #fbd5d2; text-decoration: underline wavy }
h1 span[class] { text-decoration: none; padding: 0 .4rem; border-radius: 6px }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .4rem .6rem; border-bottom: 1px solid #ddd }
tr:target { outline: 2px solid #555 }
small { display: block; color: #555 }
"""


def write_report(text: str, verdict: Verdict, path: Path, title: str = "Check") -> None:
    counts = Counter(claim.status for claim in verdict.claims)
    tally = ", ".join(f"{counts[status]} {status}" for status in ("supported", "wrong", "unsupported"))
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title><style>{_STYLE}</style>
<h1>{escape(title)}: <span class="{verdict.reliability.get("badge")}">{verdict.label}</span></h1>
<p>{tally}. Score {verdict.score:.2f}. {escape(verdict.reason)}</p>
<article>{"".join(_laid_out("".join(_marked(text, verdict.claims))))}</article>
<table><tr><th>#<th>Claim<th>Status<th>Finding</tr>
{"".join(_row(number, claim) for number, claim in enumerate(verdict.claims, 1))}</table></html>
"""
    with replacing(path) as temporary:
        temporary.write_text(page, "utf-8", errors="replace")


def _marked(text: str, claims: Sequence[Claim]) -> Iterator[str]:
    done = 0
    for number, claim in enumerate(claims, 1):
        start = max(done, claim.start)
        note = " ".join(escape(claim.note).replace("|", "&#124;").split())
        link = f'<a href="#c{number}" class="{claim.status}" title="{claim.status}. {note}">'
        yield f"{escape(text[done:start])}{link}{escape(text[start : claim.end])}</a><sup>{number}</sup>"
        done = max(done, claim.end)
    yield escape(text[done:])


def _laid_out(marked: str) -> Iterator[str]:
    """Markdown's tables and headings, which are also those of a DOCX or a PDF, are shown as such."""
    for is_table, lines in groupby(marked.splitlines(keepends=True), key=lambda line: line.startswith("|")):
        if is_table:
            rows = (line.strip().strip("|").split("|") for line in lines if line.strip().strip("|:- "))
            yield f"<table>{''.join('<tr><td>' + '<td>'.join(map(str.strip, row)) for row in rows)}</table>"
        else:
            yield re.sub(r"(?m)^#+ (.*)", r"<b>\1</b>", "".join(lines))


def _row(number: int, claim: Claim) -> str:
    sources = "".join(f"<small>{escape(source_of(citation))}</small>" for citation in claim.citations)
    status = f'<span class="{claim.status}">{claim.status}</span>'
    return (
        f'<tr id="c{number}"><td>{number}<td>{escape(claim.text)}<td>{status}<td>{escape(claim.note)}{sources}</tr>\n'
    )


def source_of(citation: Citation) -> str:
    place = f"{citation.document}, page {citation.page}" if citation.page else citation.document
    cell = ", ".join(filter(None, (citation.row, citation.column)))
    return f"{place}: {cell}: {citation.text}" if citation.kind == "cell" else f'{place}: "{citation.text}"'

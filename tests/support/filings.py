"""Small fictional filings, written as a few lines of text."""

from html import escape
from textwrap import dedent

from tieout.core.ledger import Ledger
from tieout.store.derive import Original, ledger_of


def filing(company: str, body: str, form: str = "10-K", ended: str = "December 31, 2024") -> bytes:
    """In `body`, lines with "|" are a table's rows, and lines in capitals are headings."""
    period = "fiscal year" if form == "10-K" else "quarterly period"
    cover = [f"FORM {form}", f"For the {period} ended {ended}", company]
    parts = [f"<p>{escape(line)}</p>" for line in (*cover, "(Exact name of registrant as specified in its charter)")]
    for line in filter(None, map(str.strip, dedent(body).splitlines())):
        if "|" in line:
            cells = "".join(f"<td>{escape(cell.strip())}</td>" for cell in line.split("|"))
            parts.append(f"<table><tr>{cells}</tr></table>")
        else:
            parts.append(f"<h2>{escape(line)}</h2>" if line.isupper() else f"<p>{escape(line)}</p>")
    return f"<meta charset=utf-8><body>{''.join(parts).replace('</table><table>', '')}</body>".encode()


def ledger(name: str, content: bytes) -> Ledger:
    return ledger_of(Original(name, f"{name}.html", content))

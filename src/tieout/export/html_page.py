"""The frame of every HTML file that is written: it loads nothing and runs no script."""

from html import escape


def html_page(title: str, style: str, body: str) -> bytes:
    """`title` is text, and `body` is markup."""
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title><style>{style}</style>
{body}</html>
"""
    return page.encode(errors="replace")

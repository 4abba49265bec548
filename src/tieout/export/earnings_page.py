"""An earnings sheet as one HTML page, on which each figure links to its source."""

from collections.abc import Mapping
from html import escape

from tieout.core.earnings import EarningsSheet
from tieout.export.earnings_layout import Line, Section, Text, citations_in, sections, subtitle_of, title_of
from tieout.export.html_page import html_page
from tieout.export.remarks import source_of

_STYLE = """
body { font: 14px/1.45 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; color: #1c1c1c }
h1 { margin-bottom: 0 } h1 + p, ol, sup { color: #555 } h2 { font-size: 1.05rem; margin: 1.6rem 0 .3rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: baseline; padding: .22rem .6rem; border-bottom: 1px solid #e3e3e3 }
thead th { border-color: #555 } tbody th { font-weight: inherit }
.figure { text-align: right; white-space: nowrap }
.step th { padding-left: 1.8rem }
.total { font-weight: 600 } .total > * { border-bottom-color: #555 }
.warning { background: #fbd5d2 }
a { color: inherit; text-decoration: none } a:hover, a:focus { text-decoration: underline }
sup { font-size: 9px; line-height: 0; font-weight: 400; margin-left: .2em }
ol { font-size: 12px } li:target { background: #fdf0bf }
@media print { body { margin: 0; font-size: 11px } tr { break-inside: avoid } }
"""


def earnings_page(sheet: EarningsSheet) -> bytes:
    numbers = {source: n for n, source in enumerate(dict.fromkeys(map(source_of, citations_in(sheet))), 1)}
    body = f"""<h1>{escape(title_of(sheet))}</h1><p>{escape(subtitle_of(sheet))}</p>
{"".join(f"<p>{escape(note)}</p>" for note in sheet.notes)}
{"".join(_table(section, numbers) for section in sections(sheet))}
<h2>Sources</h2>
<ol>{"".join(f'<li id="s{number}">{escape(source)}</li>' for source, number in numbers.items())}</ol>"""
    return html_page(title_of(sheet), _STYLE, body)


def _table(section: Section, numbers: Mapping[str, int]) -> str:
    kinds = [' class="figure"' * (column in section.figures) for column in range(len(section.headers))]
    headers = "".join(f"<th{kind}>{escape(header)}</th>" for kind, header in zip(kinds, section.headers, strict=True))

    def row(line: Line) -> str:
        label, *others = (_cited(cell, numbers) for cell in line.cells)
        cells = "".join(f"<td{kind}>{text}</td>" for kind, text in zip(kinds[1:], others, strict=True))
        return f'<tr class="{line.look}"><th scope="row">{label}</th>{cells}</tr>\n'

    body = "".join(map(row, section.lines))
    return (
        f"<h2>{escape(section.title)}</h2>\n<table><thead><tr>{headers}</tr></thead>\n<tbody>{body}</tbody></table>\n"
    )


def _cited(cell: Text, numbers: Mapping[str, int]) -> str:
    sources = dict.fromkeys(map(source_of, cell.citations))
    links = ",".join(f'<a href="#s{numbers[each]}" title="{escape(each)}">{numbers[each]}</a>' for each in sources)
    return f"{escape(cell.text)}<sup>{links}</sup>" if links else escape(cell.text)

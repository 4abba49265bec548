"""One fictional filing, in each form that XBRL comes in."""

import io
import zipfile
from html import escape

import openpyxl
from openpyxl.styles import Font

NAME = "Marrowby Lifts Inc."
SERVICE = "Servicing"
# Each row's concept, its label, and its millions in 2024 and 2023 as they are printed.
STATEMENTS = {
    "CONSOLIDATED STATEMENTS OF OPERATIONS": [
        ("Revenues", "Net sales", 2846, 2611),
        ("CostOfRevenue", "Cost of sales", 1992, 1851),
        ("OperatingIncomeLoss", "Operating income", 854, 760),
        ("IncomeTaxExpenseBenefit", "Income taxes", 168, 156),
        ("NetIncomeLoss", "Net income", 686, 604),
    ],
    "CONSOLIDATED BALANCE SHEETS": [
        ("CashAndCashEquivalentsAtCarryingValue", "Cash and cash equivalents", 411, 337),
        ("Goodwill", "Goodwill", 2800, 2700),
        ("Assets", "Total assets", 3211, 3037),
        ("LongTermDebtNoncurrent", "Long-term debt", 1205, 1301),
        ("StockholdersEquity", "Total stockholders' equity", 2006, 1736),
        ("LiabilitiesAndStockholdersEquity", "Total liabilities and equity", 3211, 3037),
    ],
    "CONSOLIDATED STATEMENTS OF CASH FLOWS": [
        ("NetIncomeLoss", "Net income", 686, 604),
        ("NetCashProvidedByUsedInOperatingActivities", "Cash from operating activities", 702, 655),
        ("PaymentsToAcquirePropertyPlantAndEquipment", "Purchases of property and equipment", -128, -97),
    ],
}
NAMESPACES = (
    'xmlns:xbrli="http://www.xbrl.org/2003/instance" xmlns:us-gaap="http://fasb.org/us-gaap/2024" '
    'xmlns:dei="http://xbrl.sec.gov/dei/2024" xmlns:xbrldi="http://xbrl.org/2006/xbrldi" '
    'xmlns:link="http://www.xbrl.org/2003/linkbase" xmlns:xlink="http://www.w3.org/1999/xlink"'
)
COVER = {"DocumentType": "10-K", "DocumentPeriodEndDate": "2024-12-31", "EntityRegistrantName": NAME}
AXIS, MEMBER = "srt:ProductOrServiceAxis", "mar:ServicingMember"


def resources(currency="USD"):
    part = f'<xbrli:segment><xbrldi:explicitMember dimension="{AXIS}">{MEMBER}</xbrldi:explicitMember></xbrli:segment>'
    contexts = ""
    for year in (2024, 2023):
        flow = f"<xbrli:startDate>{year}-01-01</xbrli:startDate><xbrli:endDate>{year}-12-31</xbrli:endDate>"
        balance = f"<xbrli:instant>{year}-12-31</xbrli:instant>"
        for kind, segment, period in (("d", "", flow), ("i", "", balance), ("s", part, flow)):
            contexts += (
                f'<xbrli:context id="{kind}{year}"><xbrli:entity>{segment}</xbrli:entity>'
                f"<xbrli:period>{period}</xbrli:period></xbrli:context>\n"
            )
    return f'{contexts}<xbrli:unit id="m"><xbrli:measure>iso4217:{currency}</xbrli:measure></xbrli:unit>\n'


def contexts_of(title):
    return [f"{'i' if 'BALANCE' in title else 'd'}{year}" for year in (2024, 2023)]


def instance(order=list):
    def fact(concept, context, millions, decimals=-6):
        attributes = f'contextRef="{context}" unitRef="m" decimals="{decimals}"'
        return f"<us-gaap:{concept} {attributes}>{abs(millions)}000000</us-gaap:{concept}>"

    facts = [f'<dei:{name} contextRef="d2024">{value}</dei:{name}>' for name, value in COVER.items()]
    for title, rows in STATEMENTS.items():
        facts += [fact(row[0], *pair) for row in rows for pair in zip(contexts_of(title), row[2:], strict=True)]
    note = escape("<p>The notes are secured on the Harwich works.</p>")
    facts.append(f'<us-gaap:DebtDisclosureTextBlock contextRef="d2024">{note}</us-gaap:DebtDisclosureTextBlock>')
    facts += [fact("Revenues", "d2024", 2800, -8), fact("Revenues", "s2024", 912), fact("Revenues", "s2023", 870)]
    facts += [fact("DebtInstrumentFaceAmount", "i2024", 1250)]
    body = "\n".join(order(facts))
    return f'<?xml version="1.0"?>\n<xbrli:xbrl {NAMESPACES}>\n{resources()}{body}\n</xbrli:xbrl>'


def linkbases():
    """A schema with both linkbases inside it, as newer filings have."""

    def locator(concept):
        return f'<link:loc xlink:label="{concept}" xlink:href="https://taxonomy.example/a.xsd#us-gaap_{concept}"/>'

    parts = []
    for number, (title, rows) in enumerate(STATEMENTS.items()):
        definition = f"<link:definition>00{number} - Statement - {title}</link:definition>"
        parts.append(f'<link:roleType roleURI="r{number}">{definition}</link:roleType>')
        arcs = locator("StatementAbstract")
        for order, (concept, label, value, _) in reversed(list(enumerate(rows))):
            role = f"http://www.xbrl.org/2009/role/{'negatedLabel' if value < 0 else 'terseLabel'}"
            arcs += (
                f'{locator(concept)}<link:presentationArc xlink:from="StatementAbstract" xlink:to="{concept}" '
                f'order="{order}" preferredLabel="{role}"/>'
            )
            parts.append(
                f'<link:labelLink>{locator(concept)}<link:label xlink:label="l" xlink:role="{role}">'
                f'{label}</link:label><link:labelArc xlink:from="{concept}" xlink:to="l"/></link:labelLink>'
            )
        parts.append(f'<link:presentationLink xlink:role="r{number}">{arcs}</link:presentationLink>')
    return f"<schema {NAMESPACES}>{''.join(parts)}</schema>"


def positioned(layout="cells", translate=str):
    """As converters of PDFs write a page: a box for each cell, line or word, or a column at a time."""

    def box(text, top, tag="div"):
        return f'<{tag} style="position:absolute;top:{top}px">{text}</{tag}>'

    def figure(concept, context, millions):
        attributes = f'contextRef="{context}" unitRef="m" scale="6" format="ixt:num-comma-decimal"'
        digits = f"{abs(millions):,}".replace(",", ".")
        return f'{"–" * (millions < 0)}<ix:nonFraction name="us-gaap:{concept}" {attributes}>{digits}</ix:nonFraction>'

    filer = "ifrs-full:NameOfReportingEntityOrOtherMeansOfIdentification"
    body = box(f'<ix:nonNumeric name="{filer}" contextRef="d2024">{NAME}</ix:nonNumeric>', 1)
    for title, rows in STATEMENTS.items():
        lines = [["EUR million", "Note", "2024", "2023"]]
        for concept, label, *values in rows:
            figures = (figure(concept, *pair) for pair in zip(contexts_of(title), values, strict=True))
            lines.append([translate(label), "14", *figures])
        cells = [(text, top, column) for top, line in enumerate(lines, 10) for column, text in enumerate(line)]
        boxes = {
            "cells": [box(text, top) for text, top, _ in cells],
            "lines": [box("<span> </span>".join(line), top) for top, line in enumerate(lines, 10)],
            "words": [box(w, top, "span") for text, top, n in cells for w in (text.split() if n == 0 else [text])],
            "columns": [box(text, top) for text, top, _ in sorted(cells, key=lambda cell: cell[2])],
        }
        body += (
            f'<div style="page-break-before:always">{box(translate(title), 2)}<div>{"".join(boxes[layout])}</div></div>'
        )
    header = f'<div style="display:none"><ix:header><ix:resources>{resources("EUR")}</ix:resources></ix:header></div>'
    return f'<?xml version="1.0"?>\n<html xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"><body>{header}{body}</body></html>'


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def _rendered(title):
    """The rows of the SEC's rendering, with `*` before what is bold."""
    corner, dates = f"*{title} - USD ($) shares in Thousands, $ in Millions", ["Dec. 31, 2024", "Dec. 31, 2023"]
    rows = [list(row[1:]) for row in STATEMENTS[title]]
    if "BALANCE" in title:
        rows[4:4] = [["Preferred stock, none issued"], ["Common stock; 61,250 and 62,100 shares outstanding", 0, 0]]
        return [[corner, *dates], *rows]
    if "OPERATIONS" in title:
        rows += [["Diluted (in shares)", 61_900, 62_750], [SERVICE], ["Net sales", 912, 870]]
    return [[corner, "12 Months Ended"], [None, *dates], *rows]


def r_page():
    (corner, span), (_, *dates), *rows = _rendered(next(iter(STATEMENTS)))
    corner = corner[1:].replace(" shares", "<br> shares")
    head = f'<tr><th rowspan="2"><strong>{corner}</strong></th><th colspan="2">{span}</th></tr>'
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in (dates, *rows))
    return f'<html><body><table class="report">{head}{body}</table></body></html>'


def financial_report():
    book = openpyxl.Workbook()
    book.remove(book.active)
    cover = [["*Cover", "12 Months Ended"], [None, "Dec. 31, 2024"], ["Document Type", "10-K"]]
    cover += [["Document Period End Date", "Dec. 31,  2024"], ["Entity Registrant Name", NAME]]
    for title, rows in {"Cover": cover, **{title: _rendered(title) for title in STATEMENTS}}.items():
        sheet = book.create_sheet(title[:29])
        for label, *values in rows:
            sheet.append([label and label.removeprefix("*"), *values])
            sheet.cell(sheet.max_row, 1).font = Font(bold=bool(label) and label.startswith("*"))
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()

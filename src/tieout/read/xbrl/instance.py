"""An XBRL instance, set out as the tables and notes that it was made from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml import etree
from lxml.etree import _Element as Element

from tieout.core.document import Block, Cell, Document, Place
from tieout.core.errors import InputError
from tieout.read import html
from tieout.read.html.xbrl import Instance
from tieout.read.xbrl.amounts import Amount, Scales, amount_of
from tieout.read.xbrl.grids import Entry, Figure, grid_of
from tieout.read.xbrl.layout import Layout, layouts_of
from tieout.read.xbrl.taxonomy import Taxonomy
from tieout.read.xbrl.xml import parse_xml

NOTES = "Notes to the financial statements"
_NOTE = re.compile(r"(?:TextBlock|Explanatory)$")
_NIL = "{http://www.w3.org/2001/XMLSchema-instance}nil"
_NO_LABELS = (
    "The instance came without its labels, so rows are named for their tags: "
    "add the filing's page or its XBRL zip for the statements as they are printed."
)

Fact = tuple[int, str, Element]  # its position in the file, its concept and its element


def read_instance(text: str, taxonomy: Taxonomy | None = None) -> Document:
    root = parse_xml(text)
    instance = Instance([])
    instance.take_resources(root)
    facts = [
        (position, f"{element.prefix}:{etree.QName(element).localname}", element)
        for position, element in enumerate(root.iter("{*}*"))
        if element.get("contextRef") and element.get(_NIL) not in ("true", "1")
    ]
    if not facts:
        raise InputError("The XBRL instance holds no facts: check that it is the filing's own.")
    runs: list[list[Amount]] = [[]]
    malformed = 0
    for position, concept, element in facts:
        if not element.get("unitRef"):
            instance.take_cover(concept, element, element.get("contextRef"))
            if concept.startswith("dei:") or _NOTE.search(concept):
                runs.append([])
        elif amount := amount_of(concept, element, position, instance):
            runs[-1].append(amount)
        else:
            malformed += 1
    notices = [] if taxonomy else [_NO_LABELS]
    if malformed:
        notices.append(f"{malformed:,} of the tagged numbers have no valid value or period, and were left out.")
    taxonomy = taxonomy or Taxonomy()
    tables = (_table(each, f"t{n}", taxonomy) for n, each in enumerate(layouts_of(runs, taxonomy)))
    blocks = (*_cover(instance), *(block for table in tables for block in table), *_notes(facts, taxonomy))
    return Document(blocks, instance.cover, tuple(notices))


def _cover(instance: Instance) -> Iterator[Block]:
    rows = tuple(
        (Cell(Taxonomy().label(name), 0, 1, Place(f"v{n}k0")), Cell(value, 1, 2, Place(f"v{n}k1")))
        for n, (name, value) in enumerate(instance.cover.items())
        if any(map(str.isalpha, value))
    )
    if rows:
        yield Block("table", "", Place("v"), rows=rows)


def _table(layout: Layout, anchor: str, taxonomy: Taxonomy) -> tuple[Block, Block]:
    scales = Scales(amount for line in layout.lines for amount in line.amounts)
    entries = []
    for number, line in enumerate(layout.lines):
        figures = [
            Figure(scales.printed(each, negated=line.is_negated), Place(f"x{each.position}{anchor}n{number}"), each.tag)
            for each in line.amounts
        ]
        entries.append(Entry(line.label, figures, line.depth))
    rows, section = grid_of(entries, scales.caption, Place(anchor), taxonomy.member), (layout.title,)
    return Block("heading", layout.title, Place(f"{anchor}t"), section), Block(
        "table", "", Place(anchor), section, rows
    )


def _notes(facts: Sequence[Fact], taxonomy: Taxonomy) -> Iterator[Block]:
    """The paragraphs of the notes. Their tables are left out, as each of those figures is a fact of its own."""
    seen: set[str] = set()  # a policy is tagged again inside its note
    for position, concept, element in facts:
        if not _NOTE.search(concept) or not (element.text or "").strip():
            continue
        drafts = html.drafts_of(html.parse(element.text or ""), Instance([]), f"x{position}")
        texts = [each.block for each in drafts if each.block.kind == "paragraph" and each.block.text not in seen]
        if texts:
            section = NOTES, taxonomy.label(concept.removesuffix("TextBlock"))
            yield Block("heading", section[-1], Place(f"x{position}"), section)
            yield from (replace(block, place=Place(block.place.anchor), section=section) for block in texts)
        seen.update(block.text for block in texts)

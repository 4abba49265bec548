"""Whether the viewer highlights the right thing, on a random sample of each document's cells, figures and sentences.

What is highlighted is read back from what the browser gets: the marks in the HTML, or the PDF's text under each
rectangle. A figure is right if its digits are exactly those; a sentence, if the two texts are 90% alike.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from difflib import SequenceMatcher

import pypdfium2
from lxml import html

from benchmarks.bench import Bench, Table
from tieout.core.ledger import Fact, Ledger, Sentence
from tieout.store.database import Database
from tieout.web.viewer import Viewer
from tieout.web.viewer.highlight import Rectangle

FILINGS, SAMPLE = 4, 10  # of each format; of each kind in a filing


def marked_in(markup: str) -> dict[bool, str]:
    tree = html.fromstring(markup)
    kinds = {True: "figure", False: "sentence"}
    return {key: "".join(tree.xpath(f"//*[@data-tieout='{kind}']//text()")) for key, kind in kinds.items()}


def under(rectangles: Sequence[Rectangle], pdf: pypdfium2.PdfDocument) -> dict[bool, str]:
    texts = {True: "", False: ""}
    for each in rectangles:
        page = pdf[each.page - 1]
        left, bottom, right, top = page.get_bbox()
        x, y = left + each.left * (right - left), top - (each.top + each.height / 2) * (top - bottom)
        reach = each.height * (top - bottom) / 3
        box = x + 0.5, y - reach, x + each.width * (right - left) - 0.5, y + reach
        texts[each.figure] += page.get_textpage().get_text_bounded(*box)
    return texts


def is_right(node: Fact | Sentence, shown: dict[bool, str]) -> bool:
    if isinstance(node, Fact):
        printed, wanted = (re.findall(r"\d+", text) for text in (shown[True], node.text))
        is_marked = bool(shown[True].strip()) and printed[: len(wanted)] == wanted
        return is_marked and len(printed) <= len(wanted) + 1  # a cell may end in a footnote's number
    wanted = re.sub(r"(?:^|\| )[^|]*?: ", "", node.text) if " | " in node.text else node.text  # less a row's headers
    printed, wanted = (re.sub(r"\W", "", text) for text in (shown[False] or shown[True], wanted))
    return SequenceMatcher(None, printed, wanted, autojunk=False).ratio() >= 0.9


def shows(viewer: Viewer, node: Fact | Sentence, pdf: pypdfium2.PdfDocument | None) -> bool:
    source = viewer.source(node.id)
    shown = under(source.rectangles, pdf) if pdf else marked_in(viewer.page(node.id, source.page))
    if not pdf and source.page < source.pages:  # a sentence may run on
        shown[False] += marked_in(viewer.page(node.id, source.page + 1))[False]
    return is_right(node, shown) and source.page - (node.page or 1) in (0, 1)


def nodes_of(ledger: Ledger) -> dict[str, Sequence[Fact | Sentence]]:
    return {
        "Cells": [fact for fact in ledger.facts if fact.origin == "table"],
        "Figures in sentences": [fact for fact in ledger.facts if fact.origin == "text"],
        "Sentences": [sentence for sentence in ledger.sentences if sentence.kind == "sentence"],
    }


def run(bench: Bench) -> Iterator[Table]:
    chance, outcomes = random.Random(0), defaultdict(lambda: defaultdict(list))
    for form, folder in {"HTML": "us", "PDF": "financebench"}.items():
        with closing(Database(bench.library(folder))) as database:
            viewer = Viewer(database)
            for entry in chance.sample(database.entries(), FILINGS):
                pdf = pypdfium2.PdfDocument(database.original(entry.name).content) if form == "PDF" else None
                for kind, nodes in nodes_of(database.ledger(entry.name)).items():
                    sample = chance.sample(nodes, min(SAMPLE, len(nodes)))
                    outcomes[kind][form] += [shows(viewer, node, pdf) for node in sample]
    rows = [(kind, *(f"{sum(each)} of {len(each)}" for each in forms.values())) for kind, forms in outcomes.items()]
    yield Table("viewer", ("Rightly highlighted", "HTML", "PDF"), rows)

"""Whether the viewer highlights the right thing, on a random sample of each document's cells, figures and sentences.

python benchmarks/viewer.py LIBRARY [SAMPLE]

What is highlighted is read back from what the browser gets: the marks in the HTML, or the PDF's text under each
rectangle. A figure is right if its digits are exactly those; a sentence, if the two texts are 90% alike.
"""

import random
import re
import statistics
import sys
import time
from collections import Counter
from difflib import SequenceMatcher

import pypdfium2
from lxml import html

from tieout.core.ledger import Fact
from tieout.store.database import Database
from tieout.web.viewer import Viewer


def marked_in(markup: str) -> dict[bool, str]:
    tree = html.fromstring(markup)
    kinds = {True: "figure", False: "sentence"}
    return {key: "".join(tree.xpath(f"//*[@data-tieout='{kind}']//text()")) for key, kind in kinds.items()}


def under(rectangles, pdf) -> dict[bool, str]:
    texts = {True: "", False: ""}
    for each in rectangles:
        page = pdf[each.page - 1]
        left, bottom, right, top = page.get_bbox()
        x, y = left + each.left * (right - left), top - (each.top + each.height / 2) * (top - bottom)
        reach = each.height * (top - bottom) / 3
        box = x + 0.5, y - reach, x + each.width * (right - left) - 0.5, y + reach
        texts[each.figure] += page.get_textpage().get_text_bounded(*box)
    return texts


def is_right(node, shown: dict[bool, str]) -> bool:
    if isinstance(node, Fact):
        printed, wanted = (re.findall(r"\d+", text) for text in (shown[True], node.text))
        is_marked = bool(shown[True].strip()) and printed[: len(wanted)] == wanted
        return is_marked and len(printed) <= len(wanted) + 1  # a cell may end in a footnote's number
    wanted = re.sub(r"(?:^|\| )[^|]*?: ", "", node.text) if " | " in node.text else node.text  # less a row's headers
    printed, wanted = (re.sub(r"\W", "", text) for text in (shown[False] or shown[True], wanted))
    return SequenceMatcher(None, printed, wanted, autojunk=False).ratio() >= 0.9


def main(library: str, sample: str = "15") -> None:
    database, chance = Database(library), random.Random(0)
    viewer, tried, right, firsts, laters = Viewer(database), Counter(), Counter(), [], []
    for entry in database.entries():
        ledger = database.ledger(entry.name)
        content = database.original(entry.name).content
        pdf = pypdfium2.PdfDocument(content) if content.startswith(b"%PDF") else None
        groups = {
            "cells": [fact for fact in ledger.facts if fact.origin == "table"],
            "figures in sentences": [fact for fact in ledger.facts if fact.origin == "text"],
            "sentences": [sentence for sentence in ledger.sentences if sentence.kind == "sentence"],
        }
        times = []
        for kind, nodes in groups.items():
            for node in chance.sample(nodes, min(int(sample), len(nodes))):
                started = time.perf_counter()
                source = viewer.source(node.id)
                page = viewer.page(node.id, source.page)
                times.append(time.perf_counter() - started)
                shown = under(source.rectangles, pdf) if pdf else marked_in(page)
                if not pdf and source.page < source.pages:  # a sentence may run on
                    shown[False] += marked_in(viewer.page(node.id, source.page + 1))[False]
                tried[source.format, kind] += 1
                if is_right(node, shown) and source.page - (node.page or 1) in (0, 1):
                    right[source.format, kind] += 1
                else:
                    print(f"{entry.name} {node.id} page {source.page}: {node.text[:200]!r} shown as {shown}"[:700])
        firsts, laters = firsts + times[:1], laters + times[1:]
    for key, count in tried.items():
        print(f"{' '.join(key)}: {right[key]} of {count}")
    print(
        f"Median seconds: {statistics.median(firsts):.2f} to open a file, then {statistics.median(laters):.2f} a page"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

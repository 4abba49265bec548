"""Which facts and sentences a labelled question rests on."""

import re
from functools import cache

from tieout.core.ledger import Ledger
from training.corpus import Record

_FIGURE = re.compile(r"(?<![\w#.])\d[\d,]*(?:\.\d+)?")
SHORTEST_QUOTE = 4  # words; a shorter answer is a figure or a name, which may be printed anywhere


def figures(text: str) -> set[float]:
    return {float(figure.replace(",", "")) for figure in _FIGURE.findall(text)}


def page_evidence(ledger: Ledger, question: Record) -> list[str]:
    """The ids of the cells, or else the sentences, that hold the operands or answer of a FinQA or TAT-QA question."""
    spans = [str(span) for span in question["answer"]] if isinstance(question["answer"], list) else []
    if quotes := [span for span in spans if len(span.split()) >= SHORTEST_QUOTE]:
        return [s.id for s in ledger.sentences if any(overlaps(quote, s.text) for quote in quotes)]
    wanted = figures(question.get("program") or question.get("derivation") or " ".join(spans))
    wanted -= figures(question["question"]) | {1, 2, 3, 100}
    cells = [fact.id for fact in ledger.facts if fact.origin == "table" and figures(fact.text) & wanted]
    return cells or [sentence.id for sentence in ledger.sentences if figures(sentence.text) & wanted]


def written_evidence(ledger: Ledger, evidence: Record) -> list[str]:
    """The ids of the cells, or else the sentences, that print a piece of evidence."""
    cells = [fact.id for fact in ledger.facts if fact.origin == "table" and prints(fact.text, evidence["text"])]
    return cells or [sentence.id for sentence in ledger.sentences if prints(sentence.text, evidence["text"])]


def prints(text: str, evidence: str) -> bool:
    """Whether a text has the words, or the whole figure."""
    wanted = plain(evidence).strip("$()% ")
    return wanted in plain(text) and bool(re.search(rf"(?<!\d)(?<!\d[,.]){re.escape(wanted)}(?![,.]?\d)", plain(text)))


def overlaps(quote: str, sentence: str) -> bool:
    """Whether one holds the other, as a quotation may be part of a sentence or run over several."""
    shorter, longer = sorted((plain(quote), plain(sentence)), key=len)
    return len(shorter.split()) >= SHORTEST_QUOTE and shorter.rstrip(".") in longer


@cache
def plain(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())

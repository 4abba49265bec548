"""Labelled questions in words, with the sentences that the ranker would choose between."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tieout.core.ledger import Ledger
from tieout.models.words import terms
from tieout.quote import Quotation, choose
from tieout.quote.candidates import Candidate, candidates
from tieout.quote.request import Request, request_of
from training import corpus
from training.asked import as_asked
from training.evidence import plain

SILENCED_SHARE = 0.15  # of questions, asked again without the sentences that answer them
MISDATED_SHARE = 0.15  # of questions on a period, asked again of one that no filing covers
UNANSWERABLE = {"kind": "abstain", "must_contain": [[]]}


@dataclass(frozen=True)
class Example:
    company: str
    gold: corpus.Record
    request: Request
    found: list[Candidate]
    right: list[bool]  # whether each candidate's own passage would be graded right
    best: list[bool]  # and whether it is also the labelled evidence, or says the same


def quotation_questions() -> list[corpus.Record]:
    """Model-labelled questions in words, without their company's name."""
    return [json.loads(line) for line in Path(__file__).with_name("quotations.jsonl").read_text("utf-8").splitlines()]


def labelled() -> Iterator[tuple[str, corpus.Record, bool]]:
    """Each question with its company, and whether it asks for words."""
    yield from ((record["company"], record, True) for record in quotation_questions())
    for company, records in corpus.written_questions().items():
        for record in records:
            is_quoted = record["kind"] in ("text", "yesno") and record["intent"] == "lookup"
            if not record.get("history"):
                yield company, record, is_quoted or record["intent"] == "summary"


def general_questions(data: Path, count: int, chance: random.Random) -> list[tuple[str, bool]]:
    """Questions on no filing here, for their phrasing, each with whether it wants words: ours, and some of TAT-QA's."""
    lines = Path(__file__).with_name("routes.tsv").read_text("utf-8").splitlines()
    ours = [(question, route == "words") for route, question in (line.split("\t") for line in lines)]
    questions = [question for _, page in corpus.pages(data, "tatqa") for question in page["questions"]]
    figures = [
        q["question"] for q in questions if not re.search("[a-z]{3}", re.sub("[bm]illion", "", str(q["answer"])))
    ]
    words = [q["question"] for q in questions if q["answer_from"] == "text" and len(str(q["answer"]).split()) > 4]
    return ours + [(question, kind is words) for kind in (figures, words) for question in chance.sample(kind, count)]


def is_right(gold: corpus.Record, quotation: Quotation) -> bool:
    if gold["kind"] == "yesno":
        return quotation.verdict == gold["value"]
    text = plain(quotation.text)
    found = [[text.find(plain(w)) for w in group if plain(w) in text] for group in gold.get("must_contain", [[]])]
    return all(found) and not any(plain(rival) in text[: min(found[0])] for rival in gold.get("must_not_start", []))


def examples_of(
    company: str, gold: corpus.Record, ledgers: Sequence[Ledger], chance: random.Random
) -> Iterator[Example]:
    """The question, unless the ranker would not be given it, and now and then a copy that has no answer."""
    request = request_of(*as_asked(gold["question"], ledgers))
    silence, misdate = chance.random() < SILENCED_SHARE, chance.random() < MISDATED_SHARE
    if not request.concepts or choose.general_answer(request, choose.filings_for(request, ledgers)):
        return
    yield (example := _example(company, gold, request, ledgers))
    rest = [candidate for candidate, right in zip(example.found, example.right, strict=True) if not right]
    if silence and gold["kind"] == "text" and 0.85 * len(example.found) < len(rest) < len(example.found):
        yield replace(example, gold=gold | {"kind": "abstain"}, found=rest, best=[])
    if misdate and request.span and request.form == "why":
        yield _example(
            company, gold | UNANSWERABLE, replace(request, span=request.span.earlier(20), dates=set()), ledgers
        )


def _example(company: str, gold: corpus.Record, request: Request, ledgers: Sequence[Ledger]) -> Example:
    found = candidates(request, choose.filings_for(request, ledgers))
    alone = [choose.quotation_of(request, [(1, candidate)], filled=False) for candidate in found]
    right = [is_right(gold, quotation) for quotation in alone]
    marks = [plain(evidence["text"]) for evidence in gold.get("evidence", []) if "text" in evidence]
    texts = [set(terms(candidate.prose.text(candidate.position))) for candidate in found]
    models = [text for text, each in zip(texts, alone, strict=True) if any(mark in plain(each.text) for mark in marks)]
    alike = [any(len(text & model) > 0.7 * len(text | model) for model in models) for text in texts]
    best = [is_alike and (passes or gold["kind"] == "yesno") for is_alike, passes in zip(alike, right, strict=True)]
    if gold["kind"] == "text" and not any(best):
        best = right
    return Example(company, gold, request, found, right, [] if gold["kind"] == "abstain" else best)

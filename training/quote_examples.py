"""Labelled questions in words, with the sentences that the ranker would choose between."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tieout.books.books import Books
from tieout.core.ledger import Ledger
from tieout.language.companies import Directory
from tieout.language.grammar import read_query
from tieout.language.query import Parse
from tieout.models.words import terms
from tieout.program.metrics import BUILT_IN
from tieout.quote.candidates import Candidate
from tieout.quote.choose import Findings, findings_for
from tieout.quote.passages import add_best
from tieout.quote.quotation import Draft
from tieout.quote.request import Request, request_of
from tieout.quote.verdict import verdict
from tieout.resolve.catalog import Catalog
from tieout.resolve.interpreter import parses_of
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import Scope
from tieout.store.derive import entry_of
from training import corpus
from training.evidence import plain

SILENCED_SHARE = 0.2  # of questions, asked again without the sentences that answer them
MISDATED_SHARE = 0.1  # of questions on a period, asked again of one that no filing covers
UNLABELLED = 0.2  # what a right passage that is not the labelled evidence is worth to the ranker
UNANSWERABLE = {"kind": "abstain"}


@dataclass(frozen=True)
class Example:
    company: str
    gold: corpus.Record
    findings: Findings
    worth: list[float]  # of each candidate, from 0 for a wrong one to 1 for the labelled evidence


def _records(file: Path) -> list[corpus.Record]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def quotation_questions() -> list[corpus.Record]:
    """Model-labelled questions in words on the companies of `questions/`, without a company's name or a query."""
    return _records(Path(__file__).with_name("quotations.jsonl"))


def labelled() -> Mapping[tuple[str, ...], list[corpus.Record]]:
    """The questions in words, by the names of the filings that they are asked of."""
    asked = defaultdict(list)
    for file in (Path(__file__).with_name("worded.jsonl"), *sorted(corpus.ANSWERED.glob("*.jsonl"))):
        for record in _records(file):
            if read_query(record["query"], _text(record)).wants_words:
                asked[tuple(record["docs"])].append(record)
    unparsed = quotation_questions()
    for company, records in corpus.written_questions().items():
        cited = Counter(evidence["doc"] for record in records for evidence in record.get("evidence", []))
        names = tuple(name for name, count in sorted(cited.items()) if count > cited.total() / 10)
        asked[names] += [record for record in unparsed if record["company"] == company]
        asked[names] += [r for r in records if r["intent"] in ("summary", "lookup") and r["kind"] in ("text", "yesno")]
    return asked


def _text(record: corpus.Record) -> str:
    return corpus.text_of({"history": [], **record})


def requests_of(records: Sequence[corpus.Record], ledgers: Sequence[Ledger]) -> Iterator[tuple[corpus.Record, Request]]:
    """A question with no labelled query takes the parser's, if that wants words and names no other company."""
    resolver, directory = Resolver(Catalog(Books(ledgers), BUILT_IN)), Directory(tuple(map(entry_of, ledgers)))
    for record in records:
        if "query" in record:
            parses = [Parse(read_query(record["query"], _text(record)), 1)]
        else:
            parses = parses_of([*record.get("history", []), record["question"]], directory)[:1]
            parses = [parse for parse in parses if all(map(directory.called, parse.query.companies))]
        if parses and (request := request_of(parses[0], Scope(lambda _: resolver, record["question"]))):
            yield record, request


def is_right(gold: corpus.Record, text: str, yes_or_no: str | None) -> bool:
    if gold["kind"] != "text":
        return gold["kind"] == "yesno" and yes_or_no == gold["value"]
    text = plain(text)
    found = [[text.find(plain(w)) for w in group if plain(w) in text] for group in gold["must_contain"]]
    return all(found) and not any(plain(rival) in text[: min(found[0])] for rival in gold.get("must_not_start", []))


def examples_of(
    gold: corpus.Record, request: Request, ledgers: Sequence[Ledger], chance: random.Random
) -> Iterator[Example]:
    """The question, unless nothing bears on it, and now and then a copy that has no answer."""
    company, findings = corpus.company_of(ledgers[0].name), findings_for(request, ledgers)
    silence, misdate = chance.random() < SILENCED_SHARE, chance.random() < MISDATED_SHARE
    if findings is None:
        return
    worth = _worth(gold, request, findings.candidates)
    yield Example(company, gold, findings, worth)
    rest = [candidate for candidate, each in zip(findings.candidates, worth, strict=True) if not each]
    if silence and gold["kind"] == "text" and not findings.general and 0.85 * len(worth) < len(rest) < len(worth):
        yield Example(company, gold | UNANSWERABLE, replace(findings, candidates=rest), [])
    if misdate and request.span and request.kind == "why":
        earlier = replace(request, span=request.span.earlier(20), dates=set(), move=None)
        if findings := findings_for(earlier, ledgers):
            yield Example(company, gold | UNANSWERABLE, findings, [])


def _worth(gold: corpus.Record, request: Request, found: Sequence[Candidate]) -> list[float]:
    passages, own = [_passage(request, each) for each in found], [each.prose.text(each.position) for each in found]
    right = [is_right(gold, passage, verdict(request, text)) for passage, text in zip(passages, own, strict=True)]
    marks = [plain(evidence["text"]) for evidence in gold.get("evidence", []) if "text" in evidence]
    said = [set(terms(text)) for text in own]
    models = [each for each, passage in zip(said, passages, strict=True) if any(m in plain(passage) for m in marks)]
    alike = [any(len(each & model) > 0.7 * len(each | model) for model in models) for each in said]
    if gold["kind"] == "yesno":  # half of all sentences would give the right verdict by chance
        return [float(each) for each in alike]
    return [passes * (1 if is_alike else UNLABELLED) for is_alike, passes in zip(alike, right, strict=True)]


def _passage(request: Request, candidate: Candidate) -> str:
    add_best(draft := Draft(), request, candidate)
    return draft.text

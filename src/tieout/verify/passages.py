"""Check an answer against passages that are handed in, with no library."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Real

from tieout.books.companies import companies_of
from tieout.core.answer import Citation, Turn
from tieout.core.errors import InputError
from tieout.core.inputs import checked_answer, checked_history, checked_question
from tieout.core.ledger import Ledger
from tieout.core.verdict import Verdict
from tieout.read.text.chunks import Chunk, stretches_of
from tieout.resolve.interpreter import Interpreter
from tieout.store.derive import Original, entry_of, ledger_of
from tieout.store.memory import Memory
from tieout.verify.checker import Checker

Sources = str | Iterable[object] | Mapping[str, object]
_TEXT_FIELDS = ("page_content", "text", "content")
_ORIGIN_FIELDS = ("source", "file_path", "file_name")
_CUT_SHORT = re.compile(r"(\d[\d.,]*\d|\d)(?:,|\s*[tmb][a-z]{0,6})?\s*\Z")


def check(answer: str, *, question: str | None = None, sources: Sources = (), history: Sequence[Turn] = ()) -> Verdict:
    """Check an answer against some passages of text, Markdown or HTML, such as the chunks that a retriever found.

    A passage is a string, or an object or a dict with `page_content`, `text` or `content`. Citations name it by its
    key where `sources` is a mapping, and else by its place: source-1, source-2, ...
    """
    answer, question, history = checked_answer(answer), checked_question(question or ""), checked_history(history)
    chunks = [chunk for chunk in _chunks_of(sources) if any(map(str.isalnum, chunk.text))]
    # Two documents may have a passage in common, while the ids of their facts must differ.
    distinct = {stretch.text: stretch for stretch in stretches_of(chunks)}
    stretches = {stretch.chunks[0].name: stretch for stretch in distinct.values()}
    ledgers = [_ledger(name, stretch.text) for name, stretch in stretches.items()]
    corpus = Memory(_as_one_company(ledgers), as_excerpts=True)
    verdict = Checker(Interpreter(corpus)).check(answer, question, history, corpus.entries())

    def named(citation: Citation) -> Citation:
        stretch = stretches[citation.document]
        holder = stretch.holder_of(citation.text, (citation.row or "").rpartition(" > ")[2])
        return replace(citation, document=holder.name)

    claims = (replace(claim, citations=tuple(map(named, claim.citations))) for claim in verdict.claims)
    return replace(verdict, claims=tuple(claims))


def _chunks_of(sources: object) -> Iterator[Chunk]:
    if _text_of(sources) is not None and not (isinstance(sources, Mapping) and _is_of_names(sources)):
        sources = [sources]
    if isinstance(sources, Mapping):
        passages = [(str(name), each) for name, each in sources.items()]
    else:
        listed = sources if isinstance(sources, Iterable) else [sources]
        passages = [(f"source-{number}", each) for number, each in enumerate(listed, 1)]
    for name, passage in passages:
        passage = passage[0] if isinstance(passage, tuple) and _is_scored(passage) else passage
        if (text := _text_of(passage)) is None:
            kind = type(passage).__name__
            raise InputError(f"Each source must be a string, or have `page_content` or `text`, but {name} is {kind}.")
        origins = (_field(_field(passage, "metadata"), key) for key in _ORIGIN_FIELDS)
        yield Chunk(name, text, str(next(filter(None, origins), "")))


def _is_of_names(sources: Mapping[object, object]) -> bool:
    """Rather than one passage with its fields. A key such as "text" may also be a passage's name."""
    return "page_content" not in sources and all(_text_of(each) is not None for each in sources.values())


def _is_scored(pair: tuple[object, ...]) -> bool:
    return len(pair) == 2 and isinstance(pair[1], Real)


def _text_of(passage: object) -> str | None:
    texts = (passage, *(_field(passage, name) for name in _TEXT_FIELDS))
    return next((text for text in texts if isinstance(text, str)), None)


def _field(record: object, name: str) -> object:
    return record.get(name) if isinstance(record, Mapping) else getattr(record, name, None)


def _ledger(name: str, text: str) -> Ledger:
    """An amount at the very end may have lost its scale to the cut."""
    ledger = ledger_of(Original(name, "passage.txt", text.encode(errors="replace")))
    last = next((fact for fact in reversed(ledger.facts) if fact.origin == "text"), None)
    if last and not last.scale and (cut := _CUT_SHORT.search(text[-40:])) and cut[1] in last.text:
        facts = (replace(fact, is_scale_known=False) if fact is last else fact for fact in ledger.facts)
        return replace(ledger, facts=tuple(facts))
    return ledger


def _as_one_company(ledgers: Sequence[Ledger]) -> Sequence[Ledger]:
    """Where the passages name only one company, those that name none are about it too."""
    named = {company.name for company in companies_of(list(map(entry_of, ledgers)))} - {None}
    if len(named) != 1:
        return ledgers
    (company,) = named
    return [replace(ledger, profile=replace(ledger.profile, company=company)) for ledger in ledgers]

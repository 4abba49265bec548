"""Parsing, resolving and ranking, each measured alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from benchmarks.bench import Record
from tieout.answer.phrasing import from_reading
from tieout.core.ledger import Corpus
from tieout.evaluate.gold import Abstain, Number, Text, YesNo
from tieout.language.query import Parse, Query
from tieout.resolve.interpreter import Interpreter
from tieout.resolve.reading import Understanding
from training.corpus import query_of

STAGES = {
    "exact": "Parsing: the likeliest parse is exactly the labelled query",
    "shape": "Parsing: it has the labelled query's operations",
    "resolved": "Resolving: given the labelled query, the first reading is right",
    "shortlisted": "Resolving: given the labelled query, one of four readings is right",
    "proposed": "Parsing and resolving: one of four readings is right",
    "ranked": "Ranking: where one of them is right, it is the first",
}


def outcomes(records: Sequence[Record], corpus: Corpus) -> Iterator[tuple[str, bool]]:
    """Each stage that a question tests, and whether it passed. Only the parser is tested by words and declines."""
    interpreter, entries = Interpreter(corpus), corpus.entries()
    for record in records:
        turns, query = [*record["history"], record["question"]], query_of(record)
        parsed = interpreter.understand(turns, entries)
        yield "exact", any(str(each.query) == str(query) for each in parsed.parses[:1])
        yield "shape", any(_shape(each.query) == _shape(query) for each in parsed.parses[:1])
        if record["kind"] != "abstain" and not query.wants_words:
            given, found = _right(record, interpreter.ranked([Parse(query, 1)], turns, entries)), _right(record, parsed)
            yield from (("resolved", any(given[:1])), ("shortlisted", any(given)), ("proposed", any(found)))
            yield from [("ranked", any(found[:1]))] * any(found)


def _shape(query: Query) -> Counter[str]:
    return Counter(node.name for node in query.walk())


def _right(record: Record, understanding: Understanding) -> list[bool]:
    gold = msgspec.convert(record, Number | Text | YesNo | Abstain)
    return [gold.accepts(from_reading(each, record["question"])) for each in understanding.readings]

"""What the prose says that qualifies a figure from a table."""

import re
from collections.abc import Iterable

from tieout.books.books import Books
from tieout.core.ledger import Fact, Sentence
from tieout.ledger.lines import LINES

MOST_CAVEATS = 2
LONGEST_CAVEAT = 450
_UNUSUAL = r"(?:one[- ](?:time|off)|non-?recurring|exceptional|special|discrete|out-of-period) (?:[\w-]+ ){0,4}"
_ITEM = r"(?:charge|gain|loss|benefit|item|expense|cost|adjustment|payment|impairment)"
_QUALIFYING = re.compile(rf"\b{_UNUSUAL}{_ITEM}|\bexcluding (?:\S+ ){{0,6}}{_ITEM}|\b(?:was|were|been) restated", re.I)


def caveats(facts: Iterable[Fact], books: Books) -> list[tuple[Fact, Sentence]]:
    """Sentences of a figure's own filing that name its line, in its year, and speak of something unusual in it."""
    found: dict[Sentence, Fact] = {}
    for fact in facts:
        span = books.span_of(fact)
        if fact.origin != "table" or not fact.line or span is None:
            continue
        names = [name for name in (fact.label.lower(), *LINES[fact.line].aliases) if " " in name]
        is_current = books.reports.get(fact.document) == span.closing
        for sentence in next(ledger for ledger in books.ledgers if ledger.name == fact.document).sentences:
            text = sentence.text.lower()
            if len(text) <= LONGEST_CAVEAT and any(name in text for name in names) and _QUALIFYING.search(text):
                years = re.findall(r"\b(?:19|20)\d\d\b", text)
                if years[0] == str(span.year) if years else is_current:
                    found.setdefault(sentence, fact)
    return [(fact, sentence) for sentence, fact in found.items()][:MOST_CAVEATS]

"""What an answer rests on, as it is printed."""

from collections.abc import Iterable, Mapping

from tieout.core.answer import Citation
from tieout.core.ledger import Fact, Sentence


def cite_fact(fact: Fact, sentences: Mapping[str, Sentence]) -> Citation:
    if fact.origin == "table":
        return Citation(
            id=fact.id,
            document=fact.document,
            page=fact.page,
            kind="feed" if fact.from_feed else "cell",
            text=fact.text,
            row=" > ".join((*fact.path[-2:], fact.label)),
            column=fact.column,
        )
    sentence = sentences[fact.source]
    return Citation(id=fact.id, document=fact.document, page=fact.page, kind=sentence.kind, text=sentence.text)


def cite_sentence(document: str, sentence: Sentence) -> Citation:
    return Citation(id=sentence.id, document=document, page=sentence.page, kind=sentence.kind, text=sentence.text)


def qualifications(facts: Iterable[Fact]) -> list[str]:
    """The footnotes and words such as "unaudited" that the filing attaches to the figures."""
    labels: dict[str, dict[str, None]] = {}
    for fact in facts:
        for note in fact.notes:
            labels.setdefault(note, {})[fact.label] = None
    return [f"{'; '.join(named)}: {note.rstrip('.')}." for note, named in labels.items()]

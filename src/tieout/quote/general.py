"""Answers to general questions, which are found by where filings say such things and not by the question's words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tieout.core.ledger import Sentence
from tieout.core.period import Span
from tieout.quote.prose import Prose
from tieout.quote.quotation import ROOM, Draft, repeats
from tieout.quote.topics import Cue, Topic
from tieout.quote.wording import says

Passage = Sequence[Sentence]
LONG_LIST = 4  # an answer that may have this many passages is a list, and they share its room
SHORTEST_SHARE = 170  # characters


def general_draft(topic: Topic, filings: Sequence[Prose], span: Span | None) -> tuple[Draft, Cue] | None:
    """From the first of the filings that has the topic's best cue, and that cue."""
    span = span if topic.dated else None
    for first, cue in enumerate(topic.cues):
        for prose in filings:
            if next(_passages(cue, prose, span), None):
                cues = topic.cues[first:] if topic.take > 1 else [cue]
                found = (passage for each in cues for passage in islice(_passages(each, prose, span), each.limit))
                return _drafted(topic, cue, prose, list(islice(found, max(topic.take, cue.limit)))), cue
    return None


def _drafted(topic: Topic, cue: Cue, prose: Prose, passages: Sequence[Passage]) -> Draft:
    draft = Draft()
    for number, passage in enumerate(passages):
        if not repeats(" ".join(sentence.text for sentence in passage), draft.text):
            share = max(draft.room // (len(passages) - number), SHORTEST_SHARE)
            room = share if topic.take >= LONG_LIST else ROOM
            draft.add(prose.ledger.name, passage, opening="" if number else cue.opening, room=room)
    return draft


def _passages(cue: Cue, prose: Prose, span: Span | None) -> Iterator[Passage]:
    fitting = [cue.fits_section(section) for section in prose.sections]
    if cue.headings:
        return _headings(cue, prose, fitting)
    hits = (position for position in _hits(cue, prose, fitting) if not span or _may_be_of(span, prose.spans(position)))
    return filter(None, (_passage(cue, prose, position) for position in hits))


def _may_be_of(asked: Span, spans: frozenset[Span]) -> bool:
    return not spans or any(each.year == asked.year for each in spans)


def _hits(cue: Cue, prose: Prose, fitting: Sequence[bool]) -> Iterator[int]:
    """In reading order, one to a paragraph, and each section's first before any section's second."""
    sections, paragraphs, later = set(), set(), []
    positions = (n for n, section in enumerate(prose.section_of[: prose.first_row]) if fitting[section])
    for position in islice(positions, cue.within):
        sentence = prose.sentences[position]
        if sentence.source not in paragraphs and cue.fits(sentence.text):
            if sentence.text.endswith("."):  # rows of a table are entries of their own
                paragraphs.add(sentence.source)
            if sentence.section in sections:
                later.append(position)
            else:
                sections.add(sentence.section)
                yield position
    yield from later


def _passage(cue: Cue, prose: Prose, position: int) -> Passage | None:
    sentences, start, end = prose.ledger.sentences, position, max([position, *prose.items(position)])

    def is_complete() -> bool:
        return cue.is_complete(" | ".join(sentence.text for sentence in sentences[start : end + 1]))

    while position - start < cue.before and start and not (is_complete() or _is_caption(sentences[start - 1].text)):
        start -= 1
    while end - position < cue.after and end + 1 < len(sentences) and _goes_on(sentences[position], sentences[end + 1]):
        end += 1
        end = max([end, *prose.items(end)])
    return prose.quoted(range(start, end + 1)) if is_complete() or not cue.needs else None


def _is_caption(text: str) -> bool:
    """A form prints what an entry is in brackets below it, so such a line ends the entry before."""
    return (text.startswith("(") and not text[1:2].isdigit()) or "I.R.S." in text


def _goes_on(sentence: Sentence, following: Sentence) -> bool:
    is_next_entry = following.text[:20] == sentence.text[:20]  # as "Securities registered under ..." twice
    return following.section == sentence.section and not (says("pointer", following.text) or is_next_entry)


def _headings(cue: Cue, prose: Prose, fitting: Sequence[bool]) -> Iterator[Passage]:
    """A heading is cited as a sentence, under the id of its section."""
    nodes = {node.title: node for node in reversed(prose.ledger.nodes) if node.kind == "section"}
    firsts = {sentence.section: sentence for sentence in reversed(prose.ledger.sentences)}
    for section, fits in zip(prose.sections, fitting, strict=True):
        if fits and section in firsts and cue.fits(section[-1]) and (node := nodes.get(section[-1])):
            yield [replace(firsts[section], id=node.id, source=node.id, block=node.block, text=node.title, box=None)]

"""Answers to general questions, which are found by where filings say such things and not by the question's words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tieout.core.ledger import Sentence
from tieout.plan.quotes.prose import Prose
from tieout.plan.quotes.quotation import ROOM, Draft, Quotation, repeats
from tieout.plan.quotes.topics import Cue, Topic
from tieout.plan.quotes.wording import says

Passage = Sequence[Sentence]
SHORTEST_SHARE = 170  # characters; one of several passages may take this much, however many there are


def general_quotation(topic: Topic, filings: Sequence[Prose]) -> Quotation | None:
    """From the first of the filings that has the topic's best cue."""
    for first, cue in enumerate(topic.cues):
        for prose in filings:
            if next(_passages(cue, prose), None):
                found = (passage for cue in topic.cues[first:] for passage in islice(_passages(cue, prose), cue.limit))
                return _drafted(prose, list(islice(found, topic.take)), share=cue.limit > 1).finished(cue.confidence)
    return None


def _drafted(prose: Prose, passages: Sequence[Passage], *, share: bool) -> Draft:
    draft = Draft()
    for number, passage in enumerate(passages):
        if not repeats(" ".join(sentence.text for sentence in passage), draft.text):
            fair = max(draft.room // (len(passages) - number), SHORTEST_SHARE)
            draft.add(prose.ledger.name, passage, room=fair if share and len(passage) == 1 else ROOM)
    return draft


def _passages(cue: Cue, prose: Prose) -> Iterator[Passage]:
    """In reading order, but each section's first comes before any section's second."""
    fitting = [cue.fits_section(section) for section in prose.sections]
    if cue.headings:
        yield from _headings(cue, prose, fitting)
        return
    seen_sections, seen_blocks, later = set(), set(), []
    for position, sentence in enumerate(prose.sentences):
        if fitting[prose.section_of[position]] and sentence.block not in seen_blocks and cue.fits(sentence.text):
            seen_blocks.add(sentence.block)
            if sentence.section in seen_sections:
                later.append(position)
            else:
                seen_sections.add(sentence.section)
                yield _passage(cue, prose, position)
    yield from (_passage(cue, prose, position) for position in later)


def _passage(cue: Cue, prose: Prose, position: int) -> Passage:
    start, end = position, max([position, *prose.items(position)])
    while position - start < cue.before and start and not _is_caption(prose.sentences[start - 1].text):
        start -= 1
    while end - position < cue.after and end + 1 < len(prose.sentences) and _goes_on(prose, position, end):
        end += 1
    return prose.sentences[start : end + 1]


def _is_caption(text: str) -> bool:
    """A form prints what an entry is in brackets below it, so such a line ends the entry before."""
    return (text.startswith("(") and not text[1:2].isdigit()) or says("pointer", text)


def _goes_on(prose: Prose, position: int, end: int) -> bool:
    following = prose.sentences[end + 1]
    ends = says("pointer", following.text) or (
        following.text[:20] == prose.sentences[position].text[:20] and end > position
    )
    return following.section == prose.sentences[position].section and not ends


def _headings(cue: Cue, prose: Prose, fitting: Sequence[bool]) -> Iterator[Passage]:
    """A heading is cited as a sentence, under the id of its section."""
    nodes = {node.title: node for node in reversed(prose.ledger.nodes) if node.kind == "section"}
    firsts = {sentence.section: sentence for sentence in reversed(prose.sentences)}
    for section, fits in zip(prose.sections, fitting, strict=True):
        if fits and cue.fits(section[-1]) and (node := nodes.get(section[-1])):
            yield [replace(firsts[section], id=node.id, source=node.id, block=node.block, text=node.title, box=None)]

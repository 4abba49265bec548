"""An answer in the filing's own words, and how its sentences are fitted into the room that an answer has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tieout.core.ledger import Sentence
from tieout.ledger.sentences import CELL_JOINT
from tieout.models.words import terms
from tieout.plan.quotes.prose import Prose, unbulleted

ROOM = 695  # characters
SHORTEST_CLIP = 110
REPEATED = 0.8  # the share of a sentence's terms that an answer already has, at which it adds nothing


@dataclass(frozen=True, slots=True, kw_only=True)
class Quotation:
    text: str
    sentences: tuple[Sentence, ...]
    documents: tuple[str, ...]  # the name of each sentence's document
    confidence: float
    verdict: Literal["yes", "no"] | None = None


@dataclass
class Draft:
    """Passages are added best first, for as long as there is room. A gap between two is shown by "…"."""

    text: str = ""
    sentences: list[tuple[str, Sentence]] = field(default_factory=list)

    @property
    def room(self) -> int:
        return ROOM - len(self.text)

    def finished(self, confidence: float = 0) -> Quotation:
        documents, sentences = zip(*self.sentences, strict=True)
        return Quotation(text=self.text, sentences=sentences, documents=documents, confidence=confidence)

    def add(self, document: str, sentences: Sequence[Sentence], *, heading: str = "", room: int = ROOM) -> bool:
        """Add a passage, shortening its longest sentences if need be. False if too little of it would be left."""
        sentences = [sentence for sentence in sentences if (document, sentence) not in self.sentences]
        joint = " " if self._continues(document, sentences) else " … "
        opening = (joint if self.text else "") + (f"{heading}: " if heading else "")
        pieces = _fitted(list(_pieces(sentences)), min(room, self.room) - len(opening))
        if pieces:
            self.text += opening + " ".join(pieces)
            self.sentences += [(document, sentence) for sentence in sentences[: len(pieces)]]
        return bool(pieces)

    def quote(self, prose: Prose, positions: Iterable[int], *, heading: str = "", room: int = ROOM) -> bool:
        return self.add(prose.ledger.name, [prose.sentences[n] for n in positions], heading=heading, room=room)

    def _continues(self, document: str, sentences: Sequence[Sentence]) -> bool:
        if not (self.sentences and sentences):
            return False
        last_document, last = self.sentences[-1]
        return last_document == document and 0 <= sentences[0].block - last.block <= 1


def repeats(text: str, said: str) -> bool:
    """Whether a text would add nothing to what has been said."""
    wanted = set(terms(text))
    return bool(said) and len(wanted.intersection(terms(said))) >= REPEATED * len(wanted)


def _pieces(sentences: Sequence[Sentence]) -> Iterable[str]:
    for number, sentence in enumerate(sentences, 1):
        text = unbulleted(sentence.text).replace(f",{CELL_JOINT}", ", ").replace(CELL_JOINT, ", ")
        is_open = number < len(sentences) and not text.endswith((".", ":", ";", ",", " and", " or", ".”"))
        yield f"{text};" if is_open else text


def _fitted(pieces: list[str], room: int) -> list[str]:
    """Cut the longest pieces to one length; where that would leave only stubs, drop the last pieces."""
    while pieces:
        for longest in range(max(map(len, pieces)), 0, -5):
            if sum(min(len(piece), longest) + 1 for piece in pieces) <= room:
                return [_clipped(piece, longest) for piece in pieces]
            if longest < SHORTEST_CLIP:
                break
        pieces = pieces[:-1]
    return []


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0].rstrip(",;") + "…"

"""An answer in the filing's own words, and how its sentences are fitted into the room that an answer has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tieout.core.ledger import Sentence
from tieout.ledger.sentences import CELL_JOINT
from tieout.models.words import terms
from tieout.quote.prose import unbulleted
from tieout.resolve.reading import Reading

ROOM = 693  # characters, which leaves room for "Yes. "
GAP = " … "
SHORTEST_CLIP = 90
MOST_SENTENCES = 25
REPEATED = 0.8  # the share of a sentence's terms that an answer already has, at which it adds nothing


@dataclass(frozen=True, slots=True, kw_only=True)
class Quotation:
    text: str
    sentences: tuple[Sentence, ...]
    documents: tuple[str, ...]  # the name of each sentence's document
    confidence: float = 0
    verdict: Literal["yes", "no"] | None = None
    move: Reading | None = None  # that it explains, as computed from the books


@dataclass
class Draft:
    """Passages are added best first, for as long as there is room. A gap between two is shown by "…"."""

    text: str = ""
    sentences: list[tuple[str, Sentence]] = field(default_factory=list)

    @property
    def room(self) -> int:
        return ROOM - len(self.text)

    def finished(self) -> Quotation:
        documents, sentences = zip(*self.sentences, strict=True)
        return Quotation(text=self.text, sentences=sentences, documents=documents)

    def add(self, document: str, sentences: Sequence[Sentence], *, opening: str = "", room: int = ROOM) -> None:
        """Add consecutive sentences. If they are too long, the last are dropped, or a list's items are shortened."""
        sentences = [sentence for sentence in sentences if (document, sentence) not in self.sentences]
        opening = ("" if not self.text else " " if self.text.endswith("…") else GAP) + opening
        if pieces := _fitted(list(_pieces(sentences[:MOST_SENTENCES])), min(room, self.room) - len(opening)):
            self.text += opening + " ".join(pieces)
            self.sentences += [(document, sentence) for sentence in sentences[: len(pieces)]]


def repeats(text: str, said: str) -> bool:
    """Whether a text would add nothing to what has been said."""
    wanted = {term for term in terms(text) if term.isalpha()}
    return bool(said) and len(wanted.intersection(terms(said))) >= REPEATED * len(wanted)


def _pieces(sentences: Sequence[Sentence]) -> Iterable[str]:
    for number, sentence in enumerate(sentences, 1):
        text = unbulleted(sentence.text).replace(f",{CELL_JOINT}", ", ").replace(CELL_JOINT, ", ")
        is_open = number < len(sentences) and not text.endswith((".", ":", ";", ",", " and", " or", ".”"))
        yield f"{text};" if is_open else text


def _fitted(pieces: list[str], room: int) -> list[str]:
    """A list keeps as many items as it can, cut to one length. Other text is cut at its end."""
    while pieces:
        may_clip = len(pieces) == 1 or any(piece.endswith(":") for piece in pieces[:-1])
        longest = max(map(len, pieces))
        for length in [longest, *(range(longest, SHORTEST_CLIP, -5) if may_clip else ())]:
            if sum(min(len(piece), length) + 1 for piece in pieces) <= room:
                return [_clipped(piece, length) for piece in pieces]
        if (left := room - sum(len(piece) + 1 for piece in pieces[:-1]) - 1) >= 2 * SHORTEST_CLIP:
            return [*pieces[:-1], _clipped(pieces[-1], left)]
        pieces = pieces[:-1]
    return []


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0].rstrip(",;") + "…"

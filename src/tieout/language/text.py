"""A conversation as the parser sees it: words, their shapes, and the pieces that the encoder knows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from tieout.models.words import encodable

TURN = " || "
MOST_PIECES = 192  # of a longer conversation, the end is read
SHAPES = 16
_WORD = re.compile(r"\|\||[^\W\d_]+|\d+|\S")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    is_joined: bool  # no space stands before it, as in "FY" "24"
    is_company: bool = False

    @property
    def shape(self) -> int:
        case = 3 if self.text.isupper() else 2 if self.text[0].isupper() else int(not self.text.islower())
        return case + 4 * self.is_joined + 8 * self.is_company


def words_of(text: str, companies: Sequence[tuple[int, int]] = ()) -> list[Word]:
    """`companies` are the offsets of the names that the library knows."""
    return [
        Word(
            match[0],
            is_joined=match.start() > 0 and not text[match.start() - 1].isspace(),
            is_company=any(start <= match.start() < end for start, end in companies),
        )
        for match in _WORD.finditer(text)
    ]


def written(words: Sequence[Word]) -> str:
    return "".join(word.text if word.is_joined else f" {word.text}" for word in words).lstrip()


def last_turn(words: Sequence[Word]) -> int:
    """The place of its first word."""
    return max((place + 1 for place, word in enumerate(words) if word.text == TURN.strip()), default=0)


class Pieces:
    """The encoder's vocabulary."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        from tokenizers import Tokenizer, models, normalizers

        self.ids = {piece: number for number, piece in enumerate(vocabulary)}
        tokenizer = Tokenizer(models.WordPiece(self.ids))
        tokenizer.normalizer = normalizers.BertNormalizer()
        self._tokenizer = tokenizer.compile()
        self.of = lru_cache(50_000)(self._of)

    def fitting(self, words: Sequence[Word]) -> list[Word]:
        """The last words, as many as the encoder takes."""
        sizes = accumulate(len(self.of(word.text)) for word in reversed(words))
        return list(words[len(words) - sum(size <= MOST_PIECES for size in sizes) :])

    def inputs(self, words: Sequence[Word]) -> tuple[list[list[int]], list[int]]:
        """Each piece's id, shape and whether it is of an earlier turn; and the place of each word's first piece."""
        pieces, firsts, last = [[self.ids["[CLS]"], 0, 0]], [], last_turn(words)
        for place, word in enumerate(words):
            firsts.append(len(pieces))
            pieces += [[piece, word.shape, int(place < last)] for piece in self.of(word.text)]
        return [*pieces, [self.ids["[SEP]"], 0, 0]], firsts

    def _of(self, word: str) -> tuple[int, ...]:
        if word == TURN.strip():
            return (self.ids["[SEP]"],)
        return tuple(self._tokenizer.encode(encodable(word)).ids[:8]) or (self.ids["[UNK]"],)

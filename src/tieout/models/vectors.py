"""Static token vectors, distilled from a sentence encoder: fast enough to embed a whole filing when it is asked of."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from tieout.models import WEIGHTS
from tieout.models.words import encodable

Vectors = NDArray[np.float32]
VECTORS_FILE = WEIGHTS / "vectors.npz"


def unit_rows(matrix: Vectors) -> Vectors:
    """A row of zeros stays so, and is then like nothing."""
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-12), np.float32)


class StaticVectors:
    """A text's vector is the sum of its tokens'. A token's length is how much it says."""

    def __init__(self, vocabulary: Sequence[str], table: Vectors) -> None:
        from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers

        self.vocabulary, self.table = vocabulary, table
        phrases = [token for token in vocabulary if len(token) > 1 and token[0].isalnum() and not token.isalnum()]
        tokenizer = Tokenizer(models.WordPiece({token: row for row, token in enumerate(vocabulary)}))
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        # Set phrases such as "top line" and "r&d" are tokens too, as they are not the sum of their parts.
        tokenizer.add_tokens([AddedToken(token, single_word=True, normalized=True) for token in phrases])
        self._tokenizer = tokenizer.compile()

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._tokenizer.encode(encodable(text)).ids for text in texts]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text, or a row of zeros for one with no known token."""
        sums = np.empty((len(texts), self.table.shape[1]), np.float32)
        for row, ids in zip(sums, self.token_ids(texts), strict=True):
            self.table.take(ids, axis=0).sum(axis=0, out=row)
        return unit_rows(sums)


@cache
def static_vectors() -> StaticVectors:
    with np.load(VECTORS_FILE) as arrays:
        vocabulary = arrays["vocabulary"].tobytes().decode().split("\n")
        return StaticVectors(vocabulary, arrays["steps"] * arrays["step_sizes"][:, None])


@lru_cache(maxsize=40_000)
def text_vector(text: str) -> Vectors:
    return np.asarray(static_vectors().embed([text])[0])

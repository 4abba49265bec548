"""Text as comparable terms."""

import re
import threading
from functools import lru_cache

from Stemmer import Stemmer

STOP_WORDS = frozenset(
    "a an and are as at be been being by did do does for from had has have he her his how i if in into is it its me "
    "my of on or our s she so than that the their them then there these they this those to was we were what when "
    "where which who whom whose why will with would you your".split()
)
_WORD = re.compile(r"\w++(?:[&.](?:(?<=&)|(?<=\d\.)(?=\d))\w++)*+")
_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}")
_INSIDE_INITIALS = re.compile(r"\.[a-z]\.")  # far quicker to look for, and few texts have it
_STEMMER = Stemmer("english")
_STEMMER_LOCK = threading.Lock()


def encodable(text: str) -> str:
    """With "?" for half a surrogate pair, which JSON and file names can hold and no tokenizer takes."""
    return text.encode(errors="replace").decode()


def words(text: str) -> list[str]:
    """Lower-case words. "R&D" and "4.5" stay whole, and "U.S." is "us"."""
    text = text.lower()
    if _INSIDE_INITIALS.search(text):
        text = _INITIALS.sub(lambda match: match[0].replace(".", "") + " ", text)
    return _WORD.findall(text.replace("_", " "))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]

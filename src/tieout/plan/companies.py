"""Which of the library's companies a question names."""

import difflib
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tieout.books.companies import Company, companies_of
from tieout.core.ledger import Entry
from tieout.ledger.company_keys import LEGAL, SHORT, TICKER, WHOLE, WORD, all_keys, bare, core, letters
from tieout.models.words import STOP_WORDS, stem, terms
from tieout.plan.lexicon import FILLER, MODIFIERS, VOCABULARY
from tieout.program.metrics import BUILT_IN, Metrics

LONGEST_NAME = 8  # words
_BREAK = re.compile(r"[?;:(]|[A-Z]\w*['’]s (?!and |of )[a-z]")  # as "Acme's consolidated" is not Acme Consolidated
_TICKER = re.compile(r"\w+(?:[.-]\w+)?")
_LIKE_A_TYPO = 0.86
_LIKE_A_NICKNAME = 0.5


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    companies: tuple[Company, ...]  # several where the words are ambiguous


class Directory:
    def __init__(self, entries: Sequence[Entry], metrics: Metrics = BUILT_IN) -> None:
        self.metrics = metrics  # the library's other names: those of its house definitions
        self.companies = companies_of(entries)
        self._by_key: dict[str, list[Company]] = {}
        for company in self.companies:
            for key in dict.fromkeys(key for entry in company.entries for key in all_keys(entry.profile)):
                self._by_key.setdefault(key, []).append(company)

    def mentions(self, text: str) -> list[Mention]:
        found = [Mention(a, b, self._known_as(key, text[a:b])) for a, b, key in keys_in(text, self._by_key)]
        loose = [word for word in WORD.finditer(text) if not any(m.start <= word.start() < m.end for m in found)]
        named = {company for mention in found for company in mention.companies}
        # With one company named, only a word with a capital is taken for another.
        for word in loose:
            if guessed := self._guess(bare(word[0]), None if word[0][0].isupper() else named or None):
                found.append(Mention(word.start(), word.end(), guessed))
        return sorted(found, key=lambda mention: mention.start)

    def owners(self, text: str) -> tuple[Company, ...]:
        """The companies whose own segments, brands or products a text names."""
        said = f" {' '.join(terms(text))} "
        return tuple(dict.fromkeys(company for company, brand in self._brands if brand in said))

    @cached_property
    def _brands(self) -> list[tuple[Company, str]]:
        names = ((c, name) for c in self.companies for name in {n for e in c.entries for n in e.profile.names})
        return [(company, f" {' '.join(terms(name))} ") for company, name in names]

    def _known_as(self, key: str, written: str) -> tuple[Company, ...]:
        """A word that is written like a name may be one company's ticker and another's nickname."""
        others = self._guess(bare(written), None) if key.startswith(TICKER) and bare(written).istitle() else ()
        is_its_name = any(company in self._by_key.get(SHORT + key[1:], ()) for company in self._by_key[key])
        return tuple(dict.fromkeys([*self._by_key[key], *(() if is_its_name else others)]))

    def _guess(self, word: str, among: Container[Company] | None) -> tuple[Company, ...]:
        """A misspelling, a contraction such as "AcCo", or a nickname that the vectors know."""
        key = word.lower()
        if len(key) < 3 or not key.isalpha() or is_everyday(key):
            return ()
        names = {
            name[1:]: allowed
            for name, companies in self._by_key.items()
            if name.startswith(SHORT + key[0]) and (allowed := [c for c in companies if among is None or c in among])
        }
        alike = [name for name in names if abs(len(name) - len(key)) < 2 and len(key) > 4]
        swapped = [name for name in alike if sorted(name) == sorted(key) and sum(map(str.__ne__, name, key)) == 2]
        if typos := swapped or difflib.get_close_matches(key, alike, n=1, cutoff=_LIKE_A_TYPO):
            return tuple(names[typos[0]])
        begin_alike = dict.fromkeys(c for name, companies in names.items() if name[:2] == key[:2] for c in companies)
        near = [company for company in begin_alike if "".join(core(company.name or ""))[:2] == key[:2]]
        if word[0].isupper() and (short := [company for company in near if _contracts(key, company.name or "")]):
            return tuple(short)
        if not near or len(key) > 5:
            return ()
        from tieout.models.vectors import static_vectors

        vectors = static_vectors().embed([key, *(" ".join(core(c.name or "")) for c in near)])
        return tuple(c for c, vector in zip(near, vectors[1:], strict=True) if vector @ vectors[0] > _LIKE_A_NICKNAME)


def keys_in(text: str, known: Container[str]) -> Iterator[tuple[int, int, str]]:
    """Where a text writes a company's key, and which, taking the longest names first."""
    reached = 0
    for start, end, keys in spellings(text):
        if start >= reached and (key := next((key for key in keys if key in known), None)):
            yield start, end, key
            reached = end


def spellings(text: str) -> Iterator[tuple[int, int, Sequence[str]]]:
    """Each run of words that could be a name, with the keys that it could stand for, the likeliest first."""
    words = list(WORD.finditer(text))
    for first, word in enumerate(words):
        for last in reversed(words[first : first + LONGEST_NAME]):
            start, end = word.start(), last.end()
            beside = {text[start - 1 : start], text[end : end + 1]}
            is_a_part = end - start < 3 and not beside.isdisjoint("&-")  # as of "R&D" or "10-K"
            if not is_a_part and (keys := _keys(text[start:end])):
                yield start, end, keys


@lru_cache(4096)  # a question is read several times on its way
def _keys(written: str) -> Sequence[str]:
    if _BREAK.search(written):
        return []
    parts = [bare(word) for word in WORD.findall(written)]
    if parts[0].lower() in LEGAL - {"the"} or parts[-1].lower() in ("the", "and"):
        return []
    words = core(" ".join(parts))
    name = "".join(words)
    is_incorporated = parts[-1].lower() in LEGAL and name not in STOP_WORDS
    is_plain = len(words) == 1 and not is_incorporated and (is_everyday(name) or len(name) < 2)
    is_ticker = _TICKER.fullmatch(bare(written)) and (not is_plain or (parts[0].isupper() and name not in ("a", "i")))
    tickers = [TICKER + name] if is_ticker else []
    if is_plain:  # an everyday word must be a company's whole name, and have its capital
        return tickers + [WHOLE + name] * (not parts[-1].islower())
    names = filter(None, dict.fromkeys((name, letters("".join(parts)), name.removesuffix("s"))))
    # "Acme" is Acme Group, sooner than Acme Mining.
    forms = f"{WHOLE}%s", f"{WHOLE}%sgroup", f"{WHOLE}%sholdings", f"{SHORT}%s"
    keys = [form % each for each in names for form in forms]
    if re.fullmatch(r"\w ?& ?\w", bare(written)):
        keys.insert(1, SHORT + "&".join(name))
    return tickers + keys if written.isupper() else keys[:1] + tickers + keys[1:]


def everyday_name(name: str) -> str:
    """ "The Acme Company, Inc." is "Acme"."""
    words = name.replace(",", "").replace(".com", "").split()
    while len(words) > 1 and letters(words[-1]) in LEGAL | {""}:
        words.pop()
    return " ".join(words[1:] if len(words) > 1 and words[0].lower() == "the" else words)


def is_everyday(word: str) -> bool:
    return word in STOP_WORDS or any(stem(word) in known for known in (FILLER, MODIFIERS, VOCABULARY))


def _contracts(key: str, name: str) -> bool:
    """Whether a word is the first syllables of a name's two words."""
    words = core(name)
    return len(words) == 2 and any(
        words[0].startswith(key[:cut]) and words[1].startswith(key[cut:]) for cut in range(2, len(key) - 1)
    )

"""Which of the library's companies a question names."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tieout.core.ledger import Entry
from tieout.models.words import STOP_WORDS, stem, terms
from tieout.plan.lexicon import FILLER, MODIFIERS, VOCABULARY
from tieout.program.metrics import BUILT_IN, Metrics

_LEGAL = frozenset(
    "the and inc incorporated corp corporation co company companies ltd limited llc lp plc sa ag nv se ab asa spa "
    "gmbh com".split()
)
_GENERIC = frozenset("group holdings holding international technologies industries bancorp enterprises".split())
_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_LIKE_A_TYPO = 0.86
_LIKE_A_NICKNAME = 0.5


@dataclass(frozen=True, slots=True)
class Company:
    """A company and its documents. Documents that name none stand together, with no name."""

    name: str | None
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    companies: tuple[Company, ...]  # several where the words are ambiguous


class Directory:
    def __init__(self, entries: Sequence[Entry], metrics: Metrics = BUILT_IN) -> None:
        self.metrics = metrics  # the library's other names: those of its house definitions
        self.companies = _group(entries)
        # By their letters alone, so that "Foot-Hill", "Foot Hill" and "Foothill" are one name.
        self._names: dict[str, list[Company]] = {}
        self._whole: dict[str, list[Company]] = {}
        self._tickers: dict[str, list[Company]] = {}
        for company in self.companies:
            for name in dict.fromkeys(_short_names(company)):
                self._names.setdefault(name, []).append(company)
            for name in dict.fromkeys("".join(_core(e.profile.company or "")) for e in company.entries):
                self._whole.setdefault(name, []).append(company)
            for ticker in dict.fromkeys(_letters(e.profile.ticker) for e in company.entries if e.profile.ticker):
                self._tickers.setdefault(ticker, []).append(company)

    def mentions(self, text: str) -> list[Mention]:
        words = list(_WORD.finditer(text))
        found = list(self._exact(text, words))
        loose = (word for word in words if not any(m.start <= word.start() < m.end for m in found))
        named = {company for mention in found for company in mention.companies}
        # With one company named, only a word with a capital is taken for another.
        for word in loose:
            if guessed := self._guess(
                _bare(word[0]), self.companies if word[0][0].isupper() else list(named) or self.companies
            ):
                found.append(Mention(word.start(), word.end(), guessed))
        return sorted(found, key=lambda mention: mention.start)

    def owners(self, text: str) -> tuple[Company, ...]:
        """The companies whose own segments, brands or products a text names."""
        said = f" {' '.join(terms(text))} "
        brands = ((company, name) for company in self.companies for e in company.entries for name in e.profile.names)
        return tuple(dict.fromkeys(company for company, name in brands if f" {' '.join(terms(name))} " in said))

    def _exact(self, text: str, words: Sequence[re.Match[str]]) -> Iterator[Mention]:
        start = 0
        while start < len(words):
            for end in range(min(start + 8, len(words)), start, -1):
                written = text[words[start].start() : words[end - 1].end()]
                if companies := self._named(written, end - start):
                    yield Mention(words[start].start(), words[end - 1].end(), tuple(companies))
                    start = end - 1
                    break
            start += 1

    def _named(self, written: str, length: int) -> list[Company]:
        parts = [_bare(word) for word in _WORD.findall(written)]
        if parts[0].lower() in _LEGAL - {"the"} or parts[-1].lower() in ("the", "and") or re.search(r"[?;:(]", written):
            return []
        key = "".join(_core(" ".join(parts)))
        is_everyday = (
            len(_core(" ".join(parts))) == 1 and parts[-1].lower() not in _LEGAL and (_is_everyday(key) or len(key) < 2)
        )
        if key in self._tickers and length <= 2 and (parts[0].isupper() or not is_everyday):
            return self._tickers[key] if not is_everyday or key not in ("a", "i") else []
        if is_everyday and (parts[-1].islower() or key not in self._whole):
            return []
        keys = key, _letters("".join(parts)), key.removesuffix("s")
        return next((table[each] for each in keys for table in (self._whole, self._names) if each in table), [])

    def _guess(self, word: str, among: Sequence[Company]) -> tuple[Company, ...]:
        """A misspelling, a contraction such as "AcCo", or a nickname that the vectors know."""
        key = word.lower()
        if len(key) < 3 or not key.isalpha() or _is_everyday(key):
            return ()
        names = {name: c for name, companies in self._names.items() for c in companies if c in among and len(name) > 3}
        alike = [name for name in names if name[0] == key[0] and abs(len(name) - len(key)) < 2 and len(key) > 4]
        swapped = [name for name in alike if sorted(name) == sorted(key) and sum(map(str.__ne__, name, key)) == 2]
        if typos := swapped or difflib.get_close_matches(key, alike, n=1, cutoff=_LIKE_A_TYPO):
            return tuple(company for company in self._names[typos[0]] if company in among)
        if word[0].isupper() and (short := [company for company in among if _contracts(key, company.name or "")]):
            return tuple(short)
        from tieout.models.vectors import static_vectors

        near = [company for company in among if "".join(_core(company.name or ""))[:2] == key[:2] and len(key) < 6]
        if not near:
            return ()
        vectors = static_vectors().embed([key, *(" ".join(_core(c.name or "")) for c in near)])
        return tuple(c for c, vector in zip(near, vectors[1:], strict=True) if vector @ vectors[0] > _LIKE_A_NICKNAME)


def everyday_name(name: str) -> str:
    """ "The Acme Company, Inc." is "Acme"."""
    words = name.replace(",", "").replace(".com", "").split()
    while len(words) > 1 and _letters(words[-1]) in _LEGAL | {""}:
        words.pop()
    return " ".join(words[1:] if len(words) > 1 and words[0].lower() == "the" else words)


def _group(entries: Sequence[Entry]) -> list[Company]:
    """Documents with the same name or ticker are one company's."""
    groups: list[tuple[set[str], list[Entry]]] = []
    for entry in entries:
        profile = entry.profile
        keys = {"".join(_core(profile.company or ""))} | ({f"${profile.ticker}"} if profile.ticker else set())
        same = [group for group in groups if group[0] & keys]
        groups = [group for group in groups if not group[0] & keys]
        groups.append((keys.union(*(k for k, _ in same)), [*(e for _, known in same for e in known), entry]))
    named = (Company(max(group, key=_newest).profile.company, tuple(group)) for _, group in groups)
    return sorted(named, key=lambda company: company.name or "")


def _newest(entry: Entry) -> str:
    return f"{entry.profile.company is not None}{entry.profile.period_end}"


def _short_names(company: Company) -> Iterator[str]:
    for entry in company.entries:
        for name in filter(None, (entry.profile.company, *entry.profile.aliases)):
            core = _core(name)
            yield from ("".join(core[:length]) for length in range(1, len(core) + 1))
            distinctive = [word for word in core if word not in _GENERIC]
            if len(distinctive) == 2 and re.search(r"&|\band\b", name):
                yield from (f"{distinctive[0][0]}{joint}{distinctive[1][0]}" for joint in ("", "n"))
            elif len(core) > 2:
                yield "".join(word[0] for word in core)


def _contracts(key: str, name: str) -> bool:
    """Whether a word is the first syllables of a name's two words."""
    core = _core(name)
    return len(core) == 2 and any(
        core[0].startswith(key[:cut]) and core[1].startswith(key[cut:]) for cut in range(2, len(key) - 1)
    )


def _core(name: str) -> list[str]:
    words = [_letters(_bare(word)) for word in _WORD.findall(re.sub(r"\b(\w)\.(?=\w\b)", r"\1", name))]
    return [word for word in words if word not in _LEGAL]


def _bare(word: str) -> str:
    return re.sub(r"['’]s$", "", word)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _is_everyday(word: str) -> bool:
    return word in STOP_WORDS or any(stem(word) in known for known in (FILLER, MODIFIERS, VOCABULARY))

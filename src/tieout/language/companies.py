"""Which of the library's companies a question names."""

import difflib
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter

from tieout.books.companies import Company, companies_of
from tieout.core.ledger import Entry
from tieout.language.lexicon import FILLER, MODIFIERS, VOCABULARY
from tieout.ledger.company_keys import (
    LEGAL,
    LOOSE,
    PART,
    SHORT,
    TICKER,
    WHOLE,
    WORD,
    bare,
    core,
    is_common,
    legal_forms,
    letters,
    name_key,
    name_keys,
    part_keys,
)
from tieout.ledger.wordlists import word_set
from tieout.models.words import STOP_WORDS, stem, terms
from tieout.program.metrics import BUILT_IN, Metrics

LONGEST_NAME = 8  # words
_BREAK = re.compile(r"[?;:(]|[A-Z]\w*['’]s (?!and |of )[a-z]")  # as "Acme's consolidated" is not Acme Consolidated
_TICKER = re.compile(r"\w+(?:[.-]\w+)?")
_JOINT = r"(?:,|&|/|\b(?:vs|versus|and|or|than|against|compared (?:to|with)|relative to))"
_JOINED_BEFORE = re.compile(rf"{_JOINT}\.? *(?:the )?$", re.I)
_JOINED_AFTER = re.compile(r" *(?:,|/|(?:vs|versus|and|or)\b)", re.I)
_WORD_BEFORE = re.compile(r"(?:(?P<opens>^|[.?!:;] )|\b)(?P<word>[\w.]+?)(?P<gap>-| ?& ?| of | )$")
_WORD_AFTER = re.compile(r"(?P<gap>-| ?& ?| of (?=[A-Z])| )(?P<word>\w+)")
_FORMERLY = re.compile(r"\b(?:(?:formerly|previously|now)(?: known as| called)?|f/?k/?a)\b", re.I)
_TWO_NAMES = re.compile(
    rf"(?P<first>(?:[A-Z][\w&.-]*,? ){{0,3}}[A-Z][\w&.-]*)(?P<whose>['’]s)? \({_FORMERLY.pattern} (?P<second>[^()]+)\)"
)
_CORPORATE = frozenset({"inc", "corp", "co"})  # which people write for one another
_LIKE_A_TYPO = 0.86
_LIKE_A_SLIP = 0.9
_LIKE_A_NICKNAME = 0.5


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    companies: tuple[Company, ...]  # several where the words are ambiguous
    is_sure: bool = False  # it is no guess, no mere word of a name, and no ticker in small letters


class Directory:
    def __init__(self, entries: Sequence[Entry], metrics: Metrics = BUILT_IN) -> None:
        self.metrics = metrics  # the library's other names: those of its house definitions
        self.companies = companies_of(entries)
        self._by_key: dict[str, list[Company]] = {}
        for company in self.companies:
            for key in dict.fromkeys(key for entry in company.entries for key in name_keys(entry.profile)):
                self._by_key.setdefault(key, []).append(company)

    def mentions(self, text: str) -> list[Mention]:
        written = list(keys_in(text, self._by_key))
        is_alone = all(key.startswith(LOOSE) for _, _, key in written)
        found = [
            Mention(start, end, companies, _is_sure(key, text[start:end]))
            for start, end, key in written
            if is_alone or not key.startswith(LOOSE) or _is_a_second_company(text, start, end)
            if (companies := self._known_as(key, text[start:end]))
        ]
        loose = [word for word in WORD.finditer(text) if not any(a <= word.start() < b for a, b, _ in written)]
        named = {company for mention in found for company in mention.companies}
        # With one company named, only a word with a capital is taken for another.
        for word in loose:
            if guessed := self._guess(bare(word[0]), None if word[0][0].isupper() else named or None):
                found.append(Mention(word.start(), word.end(), guessed))
        return sorted(found, key=lambda mention: mention.start)

    def with_one_name(self, text: str) -> str:
        """Of "New (formerly Old)", only the name that the library knows."""

        def known(both: re.Match[str]) -> str:
            if self.mentions(both["first"]):
                return both["first"] + (both["whose"] or "")
            return both["second"] + (both["whose"] or "") if self.called(both["second"]) else both[0]

        return _TWO_NAMES.sub(known, text)

    def called(self, name: str) -> tuple[Company, ...]:
        """Those that it may mean, where it is known to be the name of a company, a ticker or a document."""
        for spelling in (attrgetter("name"), attrgetter("profile.ticker"), attrgetter("profile.company")):
            exact = (c for c in self.companies if any((spelling(e) or "").lower() == name.lower() for e in c.entries))
            if found := tuple(exact):
                return found
        if len(names := _FORMERLY.split(name)) > 1:
            return next(filter(None, (self.called(each.strip(" ,()")) for each in names)), ())
        name = name.removesuffix(" group")
        return self._written_as(name) or self._nearly(name)

    def _written_as(self, name: str) -> tuple[Company, ...]:
        written = name.title() if name.islower() else name
        mentions = self.mentions(written) or self.mentions(f"{written}'s")
        unknown = (
            word[0] for word in WORD.finditer(written) if not any(m.start <= word.start() < m.end for m in mentions)
        )
        if not mentions or any(map(core, unknown)):
            return ()
        return tuple(c for c in mentions[0].companies if all(c in mention.companies for mention in mentions))

    def _nearly(self, name: str) -> tuple[Company, ...]:
        """A name of several words may have a slip in it, and a bank's holding company goes by "Bank"."""
        said = _as_a_bank(name)

        def likeness(company: Company) -> float:
            own = _as_a_bank(company.name or "")[: len(said)]
            return difflib.SequenceMatcher(None, "".join(said), "".join(own)).ratio()

        alike = [company for company in self.companies if len(said) > 1 and likeness(company) > _LIKE_A_SLIP]
        return _of_legal_form(name, alike)

    def owners(self, text: str) -> tuple[Company, ...]:
        """The companies whose own segments, brands, products or subsidiaries a text names."""
        said = f" {' '.join(terms(text))} "
        parents = (company for _, _, key in parts_in(text, self._parents) for company in self._parents[key])
        return tuple(dict.fromkeys([*(company for company, brand in self._brands if brand in said), *parents]))

    @cached_property
    def _parents(self) -> dict[str, list[Company]]:
        parents: dict[str, list[Company]] = {}
        for company in self.companies:
            for name in {name for entry in company.entries for name in entry.profile.subsidiaries}:
                for key in part_keys(name):
                    parents.setdefault(PART + key, []).append(company)
        return parents

    @cached_property
    def _brands(self) -> list[tuple[Company, str]]:
        names = ((c, name) for c in self.companies for name in {n for e in c.entries for n in e.profile.names})
        return [(company, f" {' '.join(terms(name))} ") for company, name in names]

    def _known_as(self, key: str, written: str) -> tuple[Company, ...]:
        """A word that is written like a name may be one company's ticker and another's nickname."""
        companies = [company for each in rivals(key) for company in self._by_key.get(each, ())]
        if key.startswith(LOOSE):
            is_anothers = any(owner not in companies for owner in self.owners(bare(written)))
            return () if is_anothers else tuple(companies)
        others = self._guess(bare(written), None) if key.startswith(TICKER) and bare(written).istitle() else ()
        is_its_name = any(company in self._by_key.get(SHORT + key[1:], ()) for company in companies)
        return _of_legal_form(written, list(dict.fromkeys([*companies, *(() if is_its_name else others)])))

    def _guess(self, word: str, among: Container[Company] | None) -> tuple[Company, ...]:
        """A misspelling, a contraction such as "AcCo", or a nickname that the vectors know."""
        key = word.lower()
        if len(key) < 3 or not key.isalpha() or is_everyday(key) or is_common(key):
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
        key = next((key for key in keys if key in known), None) if start >= reached else None
        if key and (not key.startswith(LOOSE) or _is_a_whole_name(text, start, end)):
            yield start, end, key
            reached = end


def parts_in(text: str, known: Container[str]) -> Iterator[tuple[int, int, str]]:
    """Where a text names a subsidiary or a brand, and its key."""
    reached = 0
    for start, end, key in part_spellings(text):
        if start >= reached and key in known and not _continues_a_name(text, start):
            yield start, end, key
            reached = end


def rivals(key: str) -> tuple[str, ...]:
    """With the key itself. One company's first word is no more its name than another's last."""
    return (key, LOOSE + key[1:]) if key.startswith(SHORT) else (key,)


def is_listed(text: str, start: int, end: int) -> bool:
    """Whether some words stand where a second company would: "... or Acme"."""
    return bool(_JOINED_BEFORE.search(text[max(start - 20, 0) : start]) or _JOINED_AFTER.match(text, end))


def _is_sure(key: str, written: str) -> bool:
    return bare(written).isupper() if key.startswith(TICKER) else not key.startswith(LOOSE)


def _as_a_bank(name: str) -> list[str]:
    return ["bank" if word.startswith("banc") else word for word in core(name)]


def _is_owner(text: str, start: int, end: int) -> bool:
    return text[start:end] != bare(text[start:end]) or text[end - 1 : end + 1] in ("s'", "s’")


def _is_a_second_company(text: str, start: int, end: int) -> bool:
    """Beside another company, a mere word of a name is more often a segment, a place or a partner."""
    is_place = bare(text[start:end]).lower() in word_set("places")
    is_owner = _is_owner(text, start, end)
    return (is_owner and is_listed(text, start, end)) if is_place else (is_owner or is_listed(text, start, end))


def _is_a_whole_name(text: str, start: int, end: int) -> bool:
    """Whether a word is used as a name, and is not just a piece of a longer one that the library lacks."""
    word = bare(text[start:end]).lower()
    if word in STOP_WORDS | word_set("generic_names") | word_set("period_words") or _continues_a_name(text, start):
        return False
    if _is_owner(text, start, end):
        return True
    after = _WORD_AFTER.match(text, end)
    goes_on = after and (after["gap"] != " " or re.match("[A-Z][a-z]", after["word"]))
    if text[start:end].islower() or goes_on or word in word_set("places"):
        return False
    if not (is_everyday(word) or is_common(word)):
        return True
    # An everyday word may describe the next, as in "Net sales", unless it stands as a noun: "sales for Net in 2024".
    before = _WORD_BEFORE.search(text[max(start - 40, 0) : start])
    is_object = before is not None and (before["word"].lower() in STOP_WORDS or is_listed(text, start, start))
    ends_there = after is None or stem(after["word"]) in FILLER or is_listed(text, end, end)
    return is_object and ends_there and not text[start:end].isupper()


def _continues_a_name(text: str, start: int) -> bool:
    """Whether the word before may be the start of the same name."""
    before = _WORD_BEFORE.search(text[max(start - 40, 0) : start])
    if before is None or any(map(str.isdigit, word := before["word"])) or (word.endswith(".") and len(word) > 4):
        return False
    if before["gap"] == " of ":
        return word.istitle() and (before["opens"] is None or is_common(word.lower()))
    is_of_the_sentence = is_everyday(word.lower().rstrip(".")) and not is_common(word.lower())
    if word.islower():
        return before["gap"] != " " or not (is_of_the_sentence or text[start].isupper())
    return before["gap"] != " " or not (is_of_the_sentence and before["opens"] is not None)


def _of_legal_form(written: str, companies: list[Company]) -> tuple[Company, ...]:
    """ "Acme Ltd" is not Acme Corp, though "Acme Inc" may be."""
    if not (wanted := legal_forms(written) - {"co"}):
        return tuple(companies)
    forms = {c: {form for e in c.entries for form in legal_forms(e.profile.company or "")} for c in companies}
    same = (company for company in companies if wanted & forms[company])
    return tuple(same) or tuple(c for c in companies if not forms[c] or wanted | forms[c] <= _CORPORATE)


def part_spellings(text: str) -> Iterator[tuple[int, int, str]]:
    """Each run of words that could be a subsidiary's or a brand's name, with its key."""
    words = list(WORD.finditer(text))
    for first, word in enumerate(words):
        for last in reversed(words[first : first + LONGEST_NAME]) if not word[0].islower() else ():
            name = core(text[word.start() : last.end()])
            if not all(map(is_everyday, name)):
                yield word.start(), last.end(), PART + "".join(name)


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
        return tickers + [WHOLE + name] * (not parts[-1].islower()) + [LOOSE + name] * (len(parts) == 1)
    names = filter(None, dict.fromkeys((name, letters("".join(parts)), name.removesuffix("s"), name_key(written))))
    # "Acme" is Acme Group, sooner than Acme Mining.
    forms = f"{WHOLE}%s", f"{WHOLE}%sgroup", f"{WHOLE}%sholdings", f"{SHORT}%s"
    keys = [form % each for each in names for form in forms] + [LOOSE + name] * (len(parts) == 1)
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

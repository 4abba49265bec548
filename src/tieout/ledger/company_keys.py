"""The keys by which a company is looked up: its names' letters alone, so that "Foot-Hill" and "Foothill" are one."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from tieout.core.ledger import Profile
from tieout.ledger.wordlists import word_set

# A key begins with its kind. These are of names that a question may use.
WHOLE, SHORT, TICKER = "=", "~", "$"
LOOSE = "^"  # one word of its name, which may as well be a word of another name or of the sentence
PART = "+"  # a subsidiary, a segment or a brand
# These only lead from one document to the company's others.
CIK, TAX_NUMBER, FILE_NUMBER, OTHER_NAME = "#", "%", "@", "<"
LONGEST_KEY = 120
LEGAL = frozenset(
    "the and inc incorporated corp corporation co company companies ltd limited llc lp plc sa ag nv se ab asa spa "
    "gmbh com partnership aktiengesellschaft".split()
)
WORD = re.compile(r"[^\W_]+(?:['’][sS]\b)?")
_GENERIC = frozenset("group holdings holding international technologies industries bancorp enterprises".split())
_SPELT_OUT = {"intl": "international", "hldgs": "holdings", "grp": "group", "bros": "brothers", "mfg": "manufacturing"}
_FORMS = {"incorporated": "inc", "corporation": "corp", "company": "co", "companies": "co", "limited": "ltd"}
_FORMS |= {"aktiengesellschaft": "ag", "partnership": "lp"}


def own_keys(profile: Profile) -> list[str]:
    """Its name, ticker and numbers. A document whose company was set is known only by what was set."""
    said = profile.correction
    keys = {WHOLE: name_key(profile.company or ""), TICKER: letters(said.ticker or "")}
    if not said.company:
        keys |= {TICKER: letters(profile.ticker or ""), CIK: str(profile.cik or "")}
        keys |= {TAX_NUMBER: profile.tax_number or "", FILE_NUMBER: profile.file_number or ""}
    return [(kind + key)[:LONGEST_KEY] for kind, key in keys.items() if key]


def other_names(profile: Profile) -> list[str]:
    """The keys of the shorter and former names under which the company's other documents may stand."""
    read = () if profile.correction.company else profile.aliases
    keys = (name_key(name)[: LONGEST_KEY - 1] for name in read if name not in profile.correction.aliases)
    return [key for key in dict.fromkeys(keys) if key and key != name_key(profile.company or "")]


def leads(profile: Profile) -> list[str]:
    """Every document that could be of the same company has one of these keys, or is led to by one that has."""
    own = own_keys(profile)
    as_another_name = (OTHER_NAME + key[1:] for key in own if key.startswith(WHOLE))
    return [*own, *as_another_name, *(WHOLE + key for key in other_names(profile))]


def all_keys(profile: Profile) -> list[str]:
    parts = (PART + key for name in (*profile.names, *profile.subsidiaries) for key in part_keys(name))
    keys = [*name_keys(profile), *own_keys(profile), *(OTHER_NAME + key for key in other_names(profile)), *parts]
    return list(dict.fromkeys(key[:LONGEST_KEY] for key in keys))


@lru_cache(4096)
def name_keys(profile: Profile) -> tuple[str, ...]:
    """Those by which a question may name the company itself."""
    said, name = profile.correction, profile.company or ""
    keys = [key for key in own_keys(profile) if key[0] in (WHOLE, TICKER)]
    keys += [WHOLE + key for each in (name, *said.aliases) for key in (name_key(each), "".join(core(each)))]
    keys += [SHORT + letters(profile.ticker or "")] if said.company else []  # it may be another company's too
    keys += _short_keys(name)
    for alias in profile.aliases:
        if alias in profile.former_names:  # its first word alone may be the name of a former parent
            keys += [_short_key(core(alias)), _short_key(_without_endings(core(alias), _GENERIC))]
        elif alias not in said.aliases:
            keys += _short_keys(alias)
    words = _without_endings(core(name), _GENERIC)
    if len(words) > 1 and not is_common(words[-1]):
        keys.append(LOOSE + words[-1])
    if len(words := core(name)) > 1:
        keys.append(LOOSE + words[0])
    return tuple(dict.fromkeys(key[:LONGEST_KEY] for key in keys if key[1:]))


def part_keys(name: str) -> list[str]:
    """With and without words such as "Power" or "Holdings" at its end."""
    words = core(name)
    shortest = _without_endings(words, _GENERIC | word_set("trade_words"))
    return [] if all(map(is_common, words)) else list(dict.fromkeys(("".join(words), "".join(shortest))))


def is_common(word: str) -> bool:
    """Whether many companies' names have the word."""
    lists = ("trade_words", "name_endings", "generic_names", "places")
    return word in _GENERIC or any(word in word_set(name) for name in lists)


def _short_keys(name: str) -> Iterator[str]:
    words = core(name)
    yield from (_short_key(words[:length]) for length in range(1, len(words) + 1))
    yield SHORT + name_key(name) if len(words) > 1 or not is_common("".join(words)) else SHORT
    distinctive = [word for word in words if word not in _GENERIC]
    if len(distinctive) == 2 and re.search(r"&|\band\b", name):
        yield from (f"{SHORT}{distinctive[0][0]}{joint}{distinctive[1][0]}" for joint in ("", "n", "&"))
    elif len(words) > 2:
        yield SHORT + "".join(word[0] for word in words)


def _short_key(words: list[str]) -> str:
    return (LOOSE if len(words) == 1 and is_common(words[0]) else SHORT) + "".join(words)


def _without_endings(words: list[str], endings: frozenset[str]) -> list[str]:
    return _without_endings(words[:-1], endings) if len(words) > 1 and words[-1] in endings else words


def name_key(name: str) -> str:
    """The same for every spelling of a name: "O'Dell's Int'l, Inc." and "ODELLS INTERNATIONAL INC"."""
    name = re.sub("['’]", "", name)
    return "".join(core(name)) or letters(name)


def legal_forms(name: str) -> frozenset[str]:
    """Those at its end, each in one spelling."""
    words = _words(re.sub(r"(?i)limited partnership", "lp", name))
    ending = words[len(_without_endings(words, LEGAL)) :]
    return frozenset(_FORMS.get(word, word) for word in ending) - {"the", "and", "com"}


def core(name: str) -> list[str]:
    """A name's words, less those such as "Inc."."""
    return [_SPELT_OUT.get(word, word) for word in _words(name) if word not in LEGAL]


def _words(name: str) -> list[str]:
    words = (letters(bare(word)) for word in WORD.findall(re.sub(r"\b(\w)\.(?=\w\b)", r"\1", name)))
    return [word for word in words if word]


def bare(word: str) -> str:
    return re.sub(r"['’][sS]$", "", word)


def letters(text: str) -> str:
    """In small letters, and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))

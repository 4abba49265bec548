"""The shape of a company's name, and its spelling."""

import re
from collections import Counter

from tieout.ledger.wordlists import any_of, word_set

LONGEST_NAME = 120
_WORD = r"(?:(?:[A-Z][a-z]?\.)++|(?:\d*[A-Z]|[a-z]+[A-Z]|\d+(?:[a-z]|-(?!-)))(?:[\w&’']|-(?!-))*+(?:\.com)?)"
# In small letters, these are words of a sentence: "the Acme companies".
LEGAL_FORM = rf"(?!compan|corporation|limited|incorporated)(?i:{any_of('legal_forms')})(?![\w-])\.?"
NAME = rf"{_WORD}(?: (?:{_WORD}|&|of|de|\((?:Holdings?|Group|HOLDINGS?|GROUP)\))){{0,6}}"
LEGAL_NAME = re.compile(rf"(?<![\w&’'.-]){NAME}(?:,? {LEGAL_FORM})+")
ENDING = re.compile(rf"(?:,? (?:& |and )?(?i:{LEGAL_FORM}|(?:compan(?:y|ies)|corporation|limited|incorporated)\.?))+$")
_STATE = re.compile(r" ?[/\\] ?(?:[A-Za-z]{2,3} ?[/\\]?)?$")  # as EDGAR's index adds it: "ACME CORP /DE/"


def is_proper(name: str) -> bool:
    """Not "The Company", "Parent Company" or "Group Inc."."""
    common = word_set("phrase_ends") | word_set("generic_names") | word_set("name_endings") | {"this", "public"}
    words = short_name(name).lower().split()
    return words[-1] != "of" and any(word not in common and not word.isdigit() for word in words)


def short_name(name: str) -> str:
    return re.sub(r"(?i)^the (?=\S)", "", ENDING.sub("", name)) or name


def as_written(name: str, text: str) -> str:
    """A cover has the name in capitals, or cut short as in EDGAR's index, so prefer the spelling of the sentences."""
    name = _STATE.sub("", name).strip(" ,") or name
    short = short_name(name)
    if _is_in_capitals(name) or name.endswith((" Co", " Corp")):
        letters = r"[ &.,’'-]{0,3}".join(map(re.escape, re.findall(r"\w", short)))
        ending = rf"(?:,? (?:& )?{LEGAL_FORM})+" if ENDING.search(name) else r"\b"
        spellings = Counter(re.findall(rf"\b(?:The )?(?i:{letters}){ending}", text))
        for written, _ in spellings.most_common():
            if not _is_in_capitals(written) and not written.islower():
                return re.sub(r"(?<=[a-z]{5})\.$", "", written)
    if not _is_in_capitals(short):
        return name
    return re.sub(r"[A-Za-z][A-Za-z’']*", lambda word: _spelling(word, text), name)


def _is_in_capitals(name: str) -> bool:
    return re.sub(r"\bMa?c(?=[A-Z])", "", name).isupper()


def _spelling(word: re.Match[str], text: str) -> str:
    before, after = word.string[word.start() - 1 : word.start()], word.string[word.end() : word.end() + 1]
    if not _is_in_capitals(word[0]) or before.isdigit() or "&" in (before, after):
        return word[0]
    if word.start() and word[0] in ("OF", "AND", "COM", "DE"):
        return word[0].lower()
    letters = re.sub("[’']", "[’']", word[0])
    in_sentences: Counter[str] = Counter(re.findall(rf"(?<=[a-z,] )(?i:{letters})\b(?!\.\w)", text))
    spelled = next((form for form, _ in in_sentences.most_common() if not form.islower()), None)
    if spelled and (not spelled.isupper() or word[0].lower() not in in_sentences):
        return spelled
    initials = len(word[0]) <= 3 and word[0] not in ("THE", "INC", "CO", "LTD") and not in_sentences
    return word[0] if initials else word[0].capitalize()

"""The company's name, the other names that the document gives it, and its ticker."""

import re
from collections import Counter

from tieout.ledger.profile.source import Source
from tieout.ledger.wordlists import any_of, word_set

LONGEST_NAME = 120
_WORD = r"(?:(?:[A-Z][a-z]?\.)++|(?:\d*[A-Z]|[a-z]+[A-Z]|\d+[a-z-])[\w&’'-]*+(?:\.com)?)"
_LEGAL_FORM = rf"(?i:{any_of('legal_forms')})(?![\w-])\.?"
_NAME = rf"{_WORD}(?: (?:{_WORD}|&|of|de)){{0,6}}"
LEGAL_NAME = re.compile(rf"(?<![\w&’'.-]){_NAME}(?:,? {_LEGAL_FORM})+")
_ENDING = re.compile(rf"(?:,? (?:& |and )?{_LEGAL_FORM})+$")
_EXCHANGE = r"(?i:NYSE|Nasdaq|AMEX|TSXV?|LSE|AIM|ASX|OTC\w*|CSE|Euronext|New York Stock Exchange)[\w ]{0,25}"
_SYMBOL = r"([A-Z]{1,5}(?:[.-][A-Z])?)(?![\w-])"
_LISTED = re.compile(rf"\({_EXCHANGE}: ?{_SYMBOL}")
_NAME_BEFORE_LISTING = re.compile(rf"({_NAME}(?:,? {_LEGAL_FORM})?),? (?:\([^()]{{0,60}}\) )?\({_EXCHANGE}:")
_UNDER_SYMBOL = re.compile(
    rf"(?:under the (?:ticker |trading |stock )?(?:symbol|ticker)s?|[Tt]icker(?: symbol)?:) [“\"']?{_SYMBOL}"
)
_TITLED = re.compile(rf"({_NAME}?),? (?i:reports|announces|(?:\d{{4}} )?annual report)\b")
_REGISTRANT = re.compile(r"\(?(?:exact )?name of (?:the )?registrant", re.IGNORECASE)
_COVER_NOISE = re.compile(r"(?i)^.*(?:file (?:number|no\.?):? ?[\d-]++|\d{4} (?=\D))|[/\\][a-z]{2,3}[/\\]?$|_+")
_COVER_WORDS = re.compile(r"(?i)pursuant to|transition|commission|period|fiscal year|exchange act|^or$|^form ")
_QUOTED = re.compile(r"[“\"]([^“”\"]{2,40}?)[,.]?[”\"]")


def company_of(source: Source, form: str | None) -> str | None:
    name = source.document.cover.get("EntityRegistrantName") or _registrant(source) or _named(source, form)
    return _as_written(name.strip(" ,"), source.text[:300_000]) if name else None


def _as_written(name: str, text: str) -> str:
    """A cover has the name in capitals, or cut short as in EDGAR's index, so prefer the spelling of the sentences."""
    if name.isupper() or name.endswith((" Co", " Corp")):
        short = short_name(name)
        letters = r"[ &.,’'-]{0,3}".join(map(re.escape, re.findall(r"\w", short)))
        ending = rf"(?:,? (?:& )?{_LEGAL_FORM})+" if _ENDING.search(name) else r"\b"
        spellings = Counter(re.findall(rf"\b(?:The )?(?i:{letters}){ending}", text))
        for written, _ in spellings.most_common():
            if not written.isupper() and not written.islower():
                return re.sub(r"(?<=[a-z]{5})\.$", "", written)
    if not short_name(name).isupper():
        return name
    return re.sub(r"[A-Za-z][A-Za-z’']*", lambda word: _spelling(word, text), name)


def _registrant(source: Source) -> str | None:
    """The name above "Exact name of registrant". A designed report may have that cover many pages in."""
    for index, line in enumerate(source.lines[:1500]):
        if caption := _REGISTRANT.search(line):
            above = [line[: caption.start()], *reversed(source.lines[max(0, index - 4) : index])]
            names = [name for text in above if re.search(r"[A-Za-z]", name := _COVER_NOISE.sub("", text).strip())]
            names = [name for name in names[:3] if len(name) <= LONGEST_NAME and not _COVER_WORDS.search(name)]
            return next((name for name in names if _ENDING.search(name)), names[0] if names else None)
    return None


def _named(source: Source, form: str | None) -> str | None:
    """A page with no cover may name other companies, so there only its very first lines count."""
    if form is None:
        titles = [block.text for block in source.document.blocks[:2] if len(block.text) < 120]
        return next((match[0] for text in titles if (match := LEGAL_NAME.match(text)) and _is_title(match)), None)
    for line in source.front:
        if listed := _NAME_BEFORE_LISTING.search(line[:400]):
            return listed[1]
    names = (match[0] for match in LEGAL_NAME.finditer(source.text[:400_000]))
    counts = Counter(name for name in names if is_proper(name) and not name.endswith("LLP"))
    usual = [name for name, count in counts.most_common(10) if 5 * count >= max(counts.values())]
    front = "\n".join(source.front).lower()
    on_cover = next((name for name in usual if short_name(name).lower() in front), None)
    titled = next((match[1] for line in source.front if (match := _TITLED.match(line)) and is_proper(match[1])), None)
    return on_cover or titled or next(iter(usual), None)


def _is_title(name: re.Match[str]) -> bool:
    rest = name.string[name.end() :]
    return is_proper(name[0]) and not re.search(r"\b(?!and|subsidiaries|of|to)[a-z]{2,}", rest)


def is_proper(name: str) -> bool:
    """Not "The Company", "Parent Company" or "Group Inc."."""
    common = word_set("phrase_ends") | word_set("generic_names") | word_set("name_endings") | {"this", "public"}
    words = short_name(name).lower().split()
    return words[-1] != "of" and any(word not in common and not word.isdigit() for word in words)


def short_name(name: str) -> str:
    return re.sub(r"(?i)^the (?=\S)", "", _ENDING.sub("", name)) or name


def _spelling(word: re.Match[str], text: str) -> str:
    if not word[0].isupper() or re.search(r"\d$", word.string[: word.start()]):
        return word[0]
    if word.start() and word[0] in ("OF", "AND", "COM", "DE"):
        return word[0].lower()
    in_sentences: Counter[str] = Counter(re.findall(rf"(?<=[a-z,] )(?i:{word[0]})\b", text))
    spelled = next((form for form, _ in in_sentences.most_common() if not form.islower()), None)
    if spelled and (not spelled.isupper() or word[0].lower() not in in_sentences):
        return spelled
    initials = len(word[0]) <= 3 and word[0] not in ("THE", "INC", "CO", "LTD") and not in_sentences
    return word[0] if initials else word[0].capitalize()


def aliases_of(source: Source, company: str) -> tuple[str, ...]:
    short = short_name(company)
    words = re.sub(r"\.com$", "", short).split()
    while len(words) > 1 and words[-1].lower() in word_set("name_endings"):
        words.pop()
    names = [short, " ".join(words)]
    names += [
        start for size in (1, 2) if re.search(rf"{re.escape(start := ' '.join(words[:size]))}[’']s\b", source.text)
    ]
    defining = (
        rf"{re.escape(short)}[^()\n.]{{0,12}}\.?(?:,? (?:and|together with) [^()\n.]{{0,50}})? \(([^()\n]{{3,200}})\)"
    )
    for definition in re.findall(defining, source.text[:300_000], re.IGNORECASE)[:20]:
        terms = _QUOTED.findall(definition)
        if any(term.lower().removeprefix("the ") in word_set("generic_names") for term in terms):
            names += [term for term in terms if term.lower().removeprefix("the ") not in word_set("generic_names")]
    former = re.search(rf"{re.escape(short)}[^\n]{{0,12}}formerly (?:known as |named )?({_NAME})", source.text)
    names += [short_name(former[1])] if former else []
    return tuple(name for name in dict.fromkeys(names) if name != company and len(name) > 1)


def ticker_of(source: Source) -> str | None:
    declared = source.document.cover.get("TradingSymbol", "")
    if re.fullmatch(_SYMBOL, declared):
        return declared
    for block in source.document.blocks[:60]:
        cells = [cell for row in block.rows for cell in row]
        for title in (cell for cell in cells if re.search(r"(?i)^(trading|ticker)\b|^symbol", cell.text)):
            below = (cell.text for cell in cells if cell.left < title.right and title.left < cell.right)
            if symbol := next((text for text in below if re.fullmatch(_SYMBOL, text)), None):
                return symbol
    front = "\n".join(source.lines[:150])
    match = (
        _LISTED.search(front)
        or re.search(rf"(?i:common stock|par value|per share|shares)\)?\s{_SYMBOL}\s(?:The )?{_EXCHANGE}", front)
        or _UNDER_SYMBOL.search(source.text)
    )
    return match[1] if match else None

"""The company's name, the other names that the document gives it, and its ticker."""

import re
from collections import Counter
from collections.abc import Iterator

from tieout.ledger.profile import cover
from tieout.ledger.profile.naming import LEGAL_FORM, LEGAL_NAME, NAME, as_written, is_proper, short_name
from tieout.ledger.profile.source import Source
from tieout.ledger.wordlists import word_set

_EXCHANGE = r"(?i:NYSE|Nasdaq|AMEX|TSXV?|LSE|AIM|ASX|OTC\w*|CSE|Euronext|New York Stock Exchange)[\w ]{0,25}"
_SYMBOL = r"([A-Z]{1,5}(?:[.-][A-Z])?)(?![\w-])"
_LISTED = re.compile(rf"(?:\(|; ){_EXCHANGE}: ?{_SYMBOL}")
_NAME_BEFORE_LISTING = re.compile(rf"({NAME}(?:,? {LEGAL_FORM})?)(?:,? (?:\([^()]{{0,60}}\) )?\(|; ){_EXCHANGE}:")
_UNDER_SYMBOL = re.compile(
    rf"(?:under the (?:ticker |trading |stock )?(?:symbol|ticker)s?|[Tt]icker(?: symbol)?:) [“\"']?{_SYMBOL}"
)
_TITLED = re.compile(rf"({NAME}?),? (?i:reports|announces|(?:\d{{4}} )?annual report)\b")
_ADDRESSED = re.compile(r"(?i:to the [\w ]{0,40}(?:members|holders|directors|owners) of)\s")
_OF_A_LAW = re.compile(r" \(?(?:Act|Ordinance|Law|Code)\b")
_QUOTED = re.compile(r"[“\"]([^“”\"]{2,40}?)[,.]?[”\"]")
_RENAMED = re.compile(
    rf"(?:\b[Ww]e|[Tt]he Company|[Tt]he [Rr]egistrant) changed (?:its|our) (?:corporate )?name from [“\"]?({NAME})"
)
_SEARCHED = 300_000  # characters


def company_of(source: Source, form: str | None) -> str | None:
    declared = source.document.cover.get("EntityRegistrantName")
    name = declared or next(iter(cover.registrants(source)), None) or _named(source, form)
    return as_written(name, source.text[:_SEARCHED]) if name else None


def _named(source: Source, form: str | None) -> str | None:
    """A page with no cover may name other companies, so there only its very first lines count."""
    if form is None:
        titles = [block.text for block in source.document.blocks[:2] if len(block.text) < 120]
        return next((match[0] for text in titles if (match := LEGAL_NAME.match(text)) and _is_title(match)), None)
    if signatory := form[0].isdigit() and cover.signatory(source):
        return signatory
    if form == "annual report" and (audited := Counter(_audited(source.text))):
        return audited.most_common(1)[0][0]
    for line in source.front:
        if (listed := _NAME_BEFORE_LISTING.search(line[:400])) and not listed[1].endswith(" Exchange"):
            return listed[1]
    found = LEGAL_NAME.finditer(source.text[:400_000])
    names = (match[0] for match in found if not _OF_A_LAW.match(match.string, match.end()))
    counts = Counter(name for name in names if is_proper(name) and not name.endswith("LLP"))
    usual = [name for name, count in counts.most_common(10) if 5 * count >= max(counts.values())]
    front = "\n".join(source.front).lower()
    on_cover = next((name for name in usual if short_name(name).lower() in front), None)
    titled = next((match[1] for line in source.front if (match := _TITLED.match(line)) and is_proper(match[1])), None)
    return on_cover or titled or next(iter(usual), None)


def _audited(text: str) -> Iterator[str]:
    """An auditor's report is addressed to the company's owners."""
    for address in _ADDRESSED.finditer(text):
        if (name := LEGAL_NAME.match(text, address.end())) and is_proper(name[0]):
            yield name[0]


def _is_title(name: re.Match[str]) -> bool:
    rest = name.string[name.end() :]
    return is_proper(name[0]) and not re.search(r"\b(?!and|subsidiaries|of|to)[a-z]{2,}", rest)


def aliases_of(source: Source, company: str) -> tuple[str, ...]:
    short = short_name(company)
    words = re.sub(r"\.com$", "", short).split() or [short]
    while len(words) > 1 and words[-1].lower() in word_set("name_endings"):
        words.pop()
    names = [short, " ".join(words)]
    names += [
        start for size in (1, 2) if re.search(rf"{re.escape(start := ' '.join(words[:size]))}[’']s\b", source.text)
    ]
    defining = (
        rf"{re.escape(short)}[^()\n.]{{0,12}}\.?(?:,? (?:and|together with) [^()\n.]{{0,50}})? \(([^()\n]{{3,200}})\)"
    )
    for definition in re.findall(defining, source.text[:_SEARCHED], re.IGNORECASE)[:20]:
        terms = _QUOTED.findall(definition)
        if any(term.lower().removeprefix("the ") in word_set("generic_names") for term in terms):
            names += [term for term in terms if term.lower().removeprefix("the ") not in word_set("generic_names")]
    return tuple(name for name in dict.fromkeys(names) if name != company and len(name) > 1)


def former_names_of(source: Source, company: str) -> tuple[str, ...]:
    short = short_name(company)
    formerly = (
        rf"{re.escape(short)}(?:,? {LEGAL_FORM})*(?: \([^()\n]{{0,80}}\))?,? \(?"
        rf"(?:formerly|f/k/a) (?:known as |named )?[“\"]?({NAME})"
    )
    names = [cover.former_name(source), *re.findall(formerly, source.text)[:1]]
    if "name from " in source.text:
        names += _RENAMED.findall(source.text)[:3]
    found = (short_name(name.rstrip(".")) for name in names if name and is_proper(name))
    return tuple(name for name in dict.fromkeys(found) if name.lower() != short.lower())


def co_registrants_of(source: Source, company: str) -> tuple[str, ...]:
    names = {name.lower().strip("."): name for name in cover.registrants(source)[1:]}
    own = {each.lower().strip(".") for each in (company, *cover.registrants(source)[:1])}
    return tuple(name for key, name in names.items() if key not in own)


def ticker_of(source: Source, company: str) -> str | None:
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
        next((each for each in _LISTED.finditer(front) if not _follows_another(each, company)), None)
        or re.search(rf"(?i:common stock|par value|per share|shares)\)?\s{_SYMBOL}\s(?:The )?{_EXCHANGE}", front)
        or _UNDER_SYMBOL.search(source.text)
    )
    return match[1] if match else None


def _follows_another(listing: re.Match[str], company: str) -> bool:
    """Whether the name before a ticker is that of a partner, an investee or a buyer."""
    before = listing.string[max(0, listing.start() - 150) : listing.start()].rpartition("\n")[2]
    is_own = any(word in before.lower() for word in [*short_name(company).lower().split()[:1], "company", "exchange"])
    return not is_own and bool(re.search(r"[A-Z][\w.]*,? ?$|plc ?$", before))

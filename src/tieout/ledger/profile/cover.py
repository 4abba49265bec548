"""What the cover of an SEC form says of its registrants: their names, and the numbers that identify them."""

import re
from itertools import takewhile

from tieout.ledger.profile.naming import ENDING, LEGAL_NAME, LONGEST_NAME, is_proper
from tieout.ledger.profile.source import Source

COVER_LINES = 70
DEEPEST_COVER = 1500  # lines. A designed report may have its form's cover many pages in.
_REGISTRANT = re.compile(r"\(?(?:exact )?names? of (?:the |each )?registrant", re.I)
_FORMER = re.compile(r"\(?former name", re.I)
_NOISE = re.compile(r"(?i)^.*(?:file (?:number|no\.?):? ?[\d-]++|\d{4} (?=\D))|_+")
_COVER_WORDS = re.compile(
    r"(?i)pursuant to|transition|commission|period|fiscal year|exchange act|^or$|^form |^\(.*\)$"
    r"|^an? [\w ]+ (?:corporation|company)$"
)
_COVER_ENDS = re.compile(r"(?i)securities registered|indicate by check|check the appropriate")
_SIGNS = re.compile(r"(?:duly|hereunto) authori[sz]ed.{0,120}\n((?:.*\n){1,3})")
_TAX_NUMBER = re.compile(r"(?<![\d-])(\d\d) ?[-‑–] ?(\d{7})(?![\d-])")
_FILE_NUMBER = re.compile(r"(?<![\w-])0{0,2}([01])[-‑–]0*(\d{2,5})(?![\d-])")


def registrants(source: Source) -> list[str]:
    """The filer first, and then those that file with it."""
    names = [*_above_caption(source), *filter(_is_legal_name, map(_plain, _opening(source)))]
    former = former_name(source)
    return [name for name in dict.fromkeys(names) if name != former]


def signatory(source: Source) -> str | None:
    """The name over the signature, for a cover that has it only in a logo."""
    lines = (_plain(line) for below in _SIGNS.findall(source.text)[-1:] for line in below.splitlines())
    return next((name for name in lines if _is_legal_name(name) or _is_name_in_capitals(name)), None)


def former_name(source: Source) -> str | None:
    if declared := source.document.cover.get("EntityInformationFormerLegalOrRegisteredName"):
        return declared if LEGAL_NAME.fullmatch(declared) else None
    lines = _cover(source)
    for index, line in enumerate(lines[1:]):
        if caption := _FORMER.search(line):
            name = _plain(line[: caption.start()] or lines[index])
            return name if _is_legal_name(name) else None
    return None


def cik_of(source: Source) -> int | None:
    declared = source.document.cover.get("EntityCentralIndexKey", "")
    return int(declared) or None if re.fullmatch(r"[0-9]{1,10}", declared) else None


def tax_number_of(source: Source) -> str | None:
    """A foreign filer with none prints zeros."""
    match = _TAX_NUMBER.search(_declared(source, "EntityTaxIdentificationNumber", "identification"))
    return f"{match[1]}-{match[2]}" if match and int(match[2]) else None


def file_number_of(source: Source) -> str | None:
    match = _FILE_NUMBER.search(_declared(source, "EntityFileNumber", "file n"))
    return f"00{match[1]}-{match[2]:0>5}" if match and int(match[2]) else None


def _declared(source: Source, tag: str, caption: str) -> str:
    """The tag's text, or else the cover's, if it has the caption."""
    cover = "\n".join(_cover(source))
    return source.document.cover.get(tag) or (cover if caption in cover.lower() else "")


def _cover(source: Source) -> tuple[str, ...]:
    start = max(0, (_caption(source) or 0) - COVER_LINES // 3)
    return source.lines[start : start + COVER_LINES]


def _opening(source: Source) -> list[str]:
    """The cover's lines from the form's title to where it turns to securities, and so to exchanges' names."""
    lines = list(takewhile(lambda line: not _COVER_ENDS.search(line), _cover(source)))
    title = next((n for n, line in enumerate(lines) if "pursuant to section" in line.lower()), len(lines))
    return lines[title:] if len(lines) < len(_cover(source)) else []


def _caption(source: Source) -> int | None:
    lines = enumerate(source.lines[:DEEPEST_COVER])
    return next((n for n, line in lines if "egistrant" in line.lower() and _REGISTRANT.search(line)), None)


def _above_caption(source: Source) -> list[str]:
    """The names just above "Exact name of registrant", from the top down."""
    if (index := _caption(source)) is None:
        return []
    above = [_REGISTRANT.split(source.lines[index])[0], *reversed(source.lines[max(0, index - 4) : index])]
    names = [name for name in map(_plain, above) if re.search(r"[A-Za-z]", name)]
    names = [name for name in names if len(name) <= LONGEST_NAME and not _COVER_WORDS.search(name)]
    names = list(takewhile(lambda name: name.count("(") >= name.count(")"), names))  # up to another caption's end
    nearest = next((n for n, name in enumerate(names[:3]) if ENDING.search(name)), None)
    if nearest is None:
        return names[:1]
    return [*reversed(list(takewhile(_is_legal_name, names[nearest + 1 :]))), names[nearest]]


def _plain(line: str) -> str:
    return _NOISE.sub("", line).strip() if len(line) < 2000 else ""


def _is_legal_name(line: str) -> bool:
    return bool(LEGAL_NAME.fullmatch(line)) and is_proper(line) and not _COVER_WORDS.search(line)


def _is_name_in_capitals(line: str) -> bool:
    return bool(re.fullmatch(r"[A-Z][A-Z&'’ -]{3,60}", line)) and is_proper(line) and "SIGNATURE" not in line

"""A query's period phrase, read whole: its periods, the run that they make, and how it follows an earlier turn's."""

import re
from calendar import month_name
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from tieout.core.period import Span
from tieout.language.periods import When, complete, find_whens
from tieout.language.shifts import COUNT, count_of, quarters_back, spelled_out, without_shifts
from tieout.ledger.clues import Clue, find_pieces
from tieout.ledger.wordlists import word_set
from tieout.models.words import STOP_WORDS

_FILLER = frozenset(
    "end ends ended ending close closing day date dates balance stage calendar full whole all entire during between "
    "through thru until versus against compared each every point same most recent latest past over annual "
    "preceding following next linked pcp".split()
)
_STEPS = {"quarter": 1, "half": 2, "year": 4, "annual": 4}
_RUN = re.compile(
    rf"(?<!first )\b(?P<recent>(?:last|past|latest|trailing|previous|prior) )?(?P<count>{COUNT})[- ]"
    r"(?P<kind>(?:most recent |fiscal |full )*)(?P<unit>half|year|quarter)(?:-years?|s)?\b"
    r"(?! (?:earlier|before|ago|prior|back|later))"
)
_EACH = re.compile(
    r"\b(?:(?:each|every|per|by) (?:fiscal |the )?(quarter|half|year)s?|(quarter|year|annual)ly|(quarter)s"
    r"|^(quarter)(?= (?:of |in |during |since )?(?:fy|fiscal|20|last)))\b"
)
_OPEN = re.compile(r"\b(?:since|onwards?|going back|(?<!year[- ])to[- ]date)\b")
_OPENING = re.compile(r"\b(?:start|beginning|opening)\b")
_STAGE = re.compile(r"\b(?:successor|predecessor)\b")
_COMPARED = re.compile(r"\b(?:and|vs|versus|against|compared)\b")
_THIS_YEAR = re.compile(r"\b(?:this|current) (?:fiscal |full )?(?:year|fy)\b(?:'s)?")
_LAST_YEAR = re.compile(r"\blast (?:fiscal |full )?(?:year|fy)\b(?:'s)?")
_NEXT_YEAR = re.compile(r"\b(?:next|coming) (?:fiscal |full )?(?:year|fy)\b(?:'s)?")
_THE_YEAR = re.compile(r"(?<=of )(?:the )?year$")
_UNANCHORED = {
    r"\b(?:year[- ]?end|annual|f?ye|fy)\b|^(?:for )?(?:the )?year$": When(Clue(months=12), latest=True),
    r"\b(?:now|current|present|moment|quarter[- ]end|period[- ]end)\b": When(latest=True),
}


@dataclass(frozen=True, slots=True)
class Dating:
    """What a period phrase says, before a company's calendar gives it dates."""

    whens: tuple[When, ...] = ()
    back: int = 0  # the quarters by which it moves them
    count: int = 0  # of the periods that run up to its one: "the last five quarters"
    step: int = 0  # their length in quarters, where it says
    is_range: bool = False
    is_open: bool = False  # it runs up to the latest filing: "since 2019", "2024 to date"
    is_opening: bool = False  # "the start of 2024"
    is_this_year: bool = False
    stage: str = ""  # "successor" or "predecessor"
    undated: tuple[str, ...] = ()  # its words that give no date, and so say which figure is meant: "the rest of"


@lru_cache(1024)
def dating_of(phrase: str, latest: Span | None = None) -> Dating | None:
    """None where it is no period. `latest` is the last quarter's end that the filings reach."""
    text = spelled_out(phrase)
    is_this_year = bool(_THIS_YEAR.fullmatch(text))
    text, count, step = _without_run(_with_years(text, latest) if latest else text)
    stage, is_open, is_opening = (pattern.search(text) for pattern in (_STAGE, _OPEN, _OPENING))
    for pattern in (_STAGE, _OPEN, _OPENING):
        text = pattern.sub(" ", text)
    text, back = without_shifts(text)
    found = find_whens(text)
    if any(_telling(text[before[1] : after[0]]) for before, after in pairwise(found)):
        return None
    whens = complete([when for _, _, when in found])
    undated = _telling(f"{text[: found[0][0]]} {text[found[-1][1] :]}" if found else text)
    if any(when.is_anchored for when in whens):
        if back and _COMPARED.search(text):
            whens, back = [*whens, whens[0].earlier(back)], 0
    elif not (count or undated or any(when.trailing for when in whens)) and (shift := quarters_back(phrase)):
        is_quarter = shift % 4 or "quarter" in text
        return Dating((When(Clue(months=3 if is_quarter else None), latest=True),), shift)
    elif plain := [when for pattern, when in _UNANCHORED.items() if not found and re.search(pattern, text)]:
        whens, undated = plain[:1], ()
    if step == 4 and count and len(set(whens)) < 2:
        whens.append(When(years=count))
    is_a_season = undated and any(when.clue == Clue(when.clue.year, months=3) for when in whens)  # "holiday quarter"
    if is_a_season or (phrase and not whens and (undated or not (step or stage))):
        return None
    is_range = any(when.ends_range for when in whens) or bool(re.search(r"\bbetween\b", text))
    flags = is_range, bool(is_open), bool(is_opening), is_this_year
    return Dating(tuple(whens), back, count, step, *flags, stage[0] if stage else "", undated)


def completed(phrase: str, outer: str) -> str:
    """A phrase that lacks a year, with the one of the phrase that it stands in or beside."""
    text, year = spelled_out(phrase), next((clue.year for clue in _clues(outer) if clue.year), None)
    if year and _THE_YEAR.search(text):
        return _THE_YEAR.sub(str(year), text)
    own = _clues(phrase)
    if any(clue.year for clue in own) or not any(clue.quarter or clue.month for clue in own):
        return phrase
    if outer and _LAST_YEAR.search(text):
        return f"{_LAST_YEAR.sub('', text).strip()} {year - 1 if year else ''}".strip()
    return f"{phrase} {year}" if year else phrase


def followed(earlier: str, later: str) -> str:
    """A later turn's period, with what it leaves to an earlier one's: a year keeps its quarter, and the reverse."""
    before, after = _clues(earlier), _clues(later)
    if len(after) == len(before) == 1 and after[0] == Clue(after[0].year) and any(before[0][1:]):
        [(_, _, when)] = find_whens(spelled_out(earlier))
        return _written(replace(when, clue=when.clue._replace(year=after[0].year)))
    if len(after) == 1 and after[0].to_date and not (after[0].year or after[0].quarter or after[0].month):
        return f"{later} {earlier}"
    return completed(later, earlier)


def moved(phrase: str, back: int) -> str | None:
    """A phrase that is one date or one period of a named year, so many quarters earlier. Otherwise None."""
    dating = dating_of(phrase)
    if dating is None or dating != Dating(dating.whens[:1]) or not dating.whens or not dating.whens[0].clue.year:
        return None
    [when], clue = dating.whens, dating.whens[0].clue
    if not back % 4:
        return _written(when.earlier(back))
    if not (clue.year and clue.month):
        return None
    year, month = divmod(12 * clue.year + clue.month - 1 - 3 * back, 12)
    day = clue.day if clue.day and clue.day < 28 else None
    return _written(replace(when, clue=clue._replace(year=year, month=month + 1, day=day)))


def _with_years(text: str, latest: Span) -> str:
    last_whole = latest.year - (latest.quarter < 4)
    years = {
        re.compile(r"year before last"): last_whole - 1,
        re.compile(r"(?:prior|previous) (?:fiscal )?year(?=[- ]end)"): latest.year - 1,
        _THIS_YEAR: latest.year,
        _THE_YEAR: latest.year,
        _NEXT_YEAR: latest.year + 1,
    }
    if not re.search(r"\b(?:same|corresponding|comparable)\b", text):
        years[_LAST_YEAR] = last_whole
    for pattern, year in years.items():
        text = pattern.sub(str(year), text)
    return text


def _without_run(text: str) -> tuple[str, int, int]:
    """With how many periods it counts, and their length in quarters."""
    count = step = 0
    run = next((each for each in _RUN.finditer(text) if not _is_claimed(text, each.start("count"))), None)
    if run and (run["unit"] != "quarter" or run["recent"] or run["kind"] or count_of(run["count"]) > 3):
        count, step = count_of(run["count"]), _STEPS[run["unit"]]
        is_a_year = (count, step) == (4, 1) and not re.search(r"\b(?:each|every|by|quarter(?:ly)?)\b", text)
        text = text.replace(run[0], "ltm" if is_a_year else " ")
        if is_a_year:
            return text, 0, 0
    for each in reversed([*_EACH.finditer(text)]):
        if not _is_claimed(text, each.end() - 1):
            finer = _STEPS[each[each.lastindex or 0]]
            count, step = count * max(1, step // finer), min(finer, step or finer)
            text = f"{text[: each.start()]} {text[each.end() :]}"
    # A trailing year that is listed beside other periods is one of its own.
    return re.sub(r"\b(and|vs\.?|versus) (ltm|ttm)$", r"\1 latest \2", text), count, step


def _is_claimed(text: str, place: int) -> bool:
    """Whether it is inside a date or a period's name, as "30" is in "the June 30 quarter"."""
    return any(piece.start <= place < piece.end for piece in find_pieces(text))


def _telling(text: str) -> tuple[str, ...]:
    filler = STOP_WORDS | word_set("period_words") | _FILLER
    return tuple(word for word in re.findall(r"[a-z]{3,}|\d+", text) if word not in filler)


def _clues(phrase: str) -> list[Clue]:
    return [when.clue for _, _, when in find_whens(spelled_out(phrase))]


def _written(when: When) -> str:
    clue = when.clue
    if clue.month:
        end = f"{month_name[clue.month]}{f' {clue.day},' if clue.day else ''} {clue.year}"
    else:
        end = f"Q{clue.quarter} {clue.year}" if clue.quarter else str(clue.year)
    if when.trailing or clue.to_date:
        return f"{'LTM' if when.trailing else 'YTD'} {end}"
    if clue.weeks:
        return f"{clue.weeks} weeks ended {end}"
    is_implied = not clue.month and clue.months == (3 if clue.quarter else 12)
    return f"{clue.months} months ended {end}" if clue.months and not is_implied else end

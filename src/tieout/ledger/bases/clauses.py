"""The basis and form of the figures in sentences, from the clause that each stands in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.core.fact import Form
from tieout.core.ledger import Fact, Ledger, Profile, Sentence
from tieout.core.period import Period
from tieout.ledger.bases.forecasts import is_to_come, period_ahead, periods_ahead
from tieout.ledger.bases.settled import dated, settled, tagged_ends
from tieout.ledger.bases.words import name_of, pattern_of, said_of, says, senses_of
from tieout.ledger.periods import Mention
from tieout.ledger.prose.dating import is_a_name
from tieout.ledger.prose.series import HEDGE
from tieout.ledger.prose.wording import item_labels

_OF_A_CLAUSE = frozenset(("adjusted", "organic", "constant_currency", "pro_forma", "continuing", "discontinued"))
_MANNER = frozenset(("organic", "constant_currency", "pro_forma"))  # these may follow the figure that they are of
_RANGE = re.compile(rf"(?:/\w+| per [\w ]{{3,20}}?)?(?: ?[-–—] ?| (?:to|and|through) (?:an? )?(?:{HEDGE} )?)", re.I)
_FROM = re.compile(rf"\bfrom (?:{HEDGE} )?$", re.IGNORECASE)
_RANGES = re.compile(
    r"\b(?:rang\w+|var(?:y|ies|ied|ying)|lives|terms?|periods?|be(?= from))\b[^;]{0,60}$", re.IGNORECASE
)
_REVISED_FROM = re.compile(rf"\b(?:rais|lower|revis|updat|narrow|reduc)(?:e[sd]|ing|s)\b.*\bfrom (?:{HEDGE} )?$", re.I)
_BETWEEN = re.compile(rf"\b(?:between|range of) (?:{HEDGE} )?$", re.IGNORECASE)
_EITHER_WAY = re.compile(r",? ?\(?(?:plus or minus|\+ ?/ ?[-–]?|±) ?$", re.IGNORECASE)
_OF_A_WHOLE = re.compile(
    r"(?:,? (?:and )?[\d.]+ ?(?:%|percent))*,?(?: respectively,)? of (?:the |our |its |all |total |consolidated |net )"
    r"(?!par\b|principal|aggregate principal|outstanding (?:common|shares|stock))|,? of (?:revenue|sales)",
    re.IGNORECASE,
)
_FALLS_DUE = re.compile(r"\b(?:due|payable|matur\w+)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;(]|, (?!respectively)| (?:and|or|but|while|compared|versus|from|due|driven) ")
_COMPARES = re.compile(
    r"\b(?:compared (?:to|with)|versus|vs\.?|(?:up|down) from)\b[^,;]{0,30}"
    r"(?:\S*\d(?: [mb]illion)?%? ?(?:to |[-–] ?))?$",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(r";|, (?!respectively)|\band (?![$\d])")
_IN_A_PERIOD = re.compile(r"(?: (?:is|are|will be|becomes?) (?:due|payable))? in ")
_TELLS = re.compile(
    r"\b(?:was|were|had|ha[sv]e|(?:is|are)(?! (?:now )?(?:expect|project|anticipat))|rose|fell|grew|(?:in|de)creased)\b"
)
_LONGEST_ITEM = 240  # characters
_SEVERAL_YEARS = re.compile(r" (?:through|until|over the (?:next|life))\b")
_NO_MEASURE = ("years", "days")


def settled_prose(ledger: Ledger, measures: set[str]) -> Iterator[Fact]:
    """`measures` are the names of the filing's adjusted ones."""
    by_sentence: dict[str, list[Fact]] = defaultdict(list)
    for fact in ledger.facts:
        if fact.origin != "table":
            by_sentence[fact.source].append(fact)
    for index, sentence in enumerate(ledger.sentences):
        if facts := by_sentence.get(sentence.id):
            forms = _range_ends(sentence.text, facts) | tagged_ends(facts)
            ahead = _forecasts(sentence, ledger.sentences[max(0, index - 12) : index], facts, ledger.profile)
            if instalments := _instalments(facts, ledger.profile):
                forms, ahead = instalments | forms, {}
            for fact, senses in zip(facts, _senses(sentence.text, facts, forms, measures), strict=True):
                form = forms.get(fact.id) or _form(sentence.text, fact, fact.id in ahead)
                if fact.id in ahead:
                    yield settled(dated(fact, ahead[fact.id]), senses | {"guidance"}, form)
                else:
                    yield settled(fact, senses, form)


def with_implied_ends(facts: Sequence[Fact], ledger: Ledger) -> Iterator[Fact]:
    """The facts, and after "$5 billion, plus or minus 2%" the two ends of that range, whose text is all of it."""
    tables = {table.id for table in ledger.tables}  # their cells have given their own ends
    texts = {sentence.id: sentence.text for sentence in ledger.sentences if sentence.source not in tables}
    yield from facts[:1]
    for middle, reach in pairwise(facts):
        yield reach
        if reach.form != "change" or reach.source not in texts or reach.source != middle.source:
            continue
        if not _EITHER_WAY.fullmatch(texts[reach.source], _end(middle), _start(reach)):
            continue
        is_relative = reach.unit == "percent" and middle.unit != "percent"
        gap = abs(middle.value * reach.value / 100 if is_relative else reach.value)
        text = texts[reach.source][_start(middle) : _end(reach)]
        yield replace(middle, id=_id_within(middle), text=text, value=middle.value - gap, form="low")
        yield replace(middle, id=_id_within(reach), text=text, value=middle.value + gap, form="high")


def _id_within(fact: Fact) -> str:
    """The id of its second character, at which no other figure can start."""
    place, _, offset = fact.id.rpartition("c")
    return f"{place}c{int(offset) + 1}"


def _start(fact: Fact) -> int:
    return fact.position[1]


def _end(fact: Fact) -> int:
    return fact.position[1] + len(fact.text)


def _senses(text: str, facts: Sequence[Fact], ends: dict[str, Form], measures: set[str]) -> list[set[str]]:
    """A figure's label says most. One that has no name of its own is on the basis of the sentence's subject."""
    possible = said_of(text, _OF_A_CLAUSE)
    found: list[set[str]] = []
    for index, fact in enumerate(facts):
        senses = {"adjusted"} if measures and name_of(fact.label) in measures else set()
        if possible:
            before = text[_end(facts[index - 1]) if index else 0 : _start(fact)]
            after = text[_end(fact) : _start(facts[index + 1]) if index + 1 < len(facts) else None]
            own = senses_of(_own_label(fact, facts))
            following = senses_of(_CLAUSE_END.split(after, 1)[0][:60])
            senses |= own & possible - _MANNER | following & possible & (_MANNER | _said_after(after))
            senses |= senses_of(_CLAUSE_END.split(before)[-1] if index else before) & _MANNER
            if index and (not before.strip(" ,and") or facts[index - 1].label == fact.label) and "reported" not in own:
                senses |= found[-1] & senses_of(text[: _start(facts[0])]) & _MANNER
            if "reported" in following:
                senses -= _MANNER | {"adjusted"}
        found.append(senses)
    for index, (first, second) in enumerate(pairwise(facts)):
        if first.id in ends and second.id in ends and _RANGE.fullmatch(text, _end(first), _start(second)):
            found[index] = found[index + 1] = found[index] | found[index + 1]
    return found


def _said_after(after: str) -> set[str]:
    return {"adjusted"} if re.match(r"[^,;]{0,24} on an? (?:non-GAAP|adjusted) basis", after) else set()


def _own_label(fact: Fact, facts: Sequence[Fact]) -> str:
    """In "GAAP and non-GAAP margins of 5% and 7%" each figure has one of the names."""
    alike = [other for other in facts if other.label == fact.label and other.period == fact.period]
    items = item_labels(fact.label, len(alike)) if len(alike) > 1 else None
    return items[alike.index(fact)] if items else fact.label


def _range_ends(text: str, facts: Sequence[Fact]) -> dict[str, Form]:
    ends: dict[str, Form] = {}
    for first, second in pairwise(facts):
        joint = _RANGE.fullmatch(text, _end(first), max(_end(first), _start(second)))
        if joint and first.id not in ends and _is_range(text, joint[0], first, second):
            low, high = sorted((first, second), key=lambda fact: fact.value)
            ends[low.id], ends[high.id] = "low", "high"
    return ends


def _is_range(text: str, joint: str, first: Fact, second: Fact) -> bool:
    """A move, as in "from $5 to $7" and "rose $2 to $7", is no range."""
    before = text[max(0, _start(first) - 90) : _start(first)]
    units = {(fact.unit or "").removesuffix("/share") for fact in (first, second)} - {"", "count"}
    if len(units) > 1 or first.value == second.value:
        return False
    if " and " in joint:
        return bool(_BETWEEN.search(before))
    if " to " not in joint or _BETWEEN.search(before) or _RANGES.search(before):
        return True
    is_move = first.qualifier == "change" or _FROM.search(before)
    is_close = first.value < second.value <= 5 * first.value or not first.value
    if is_move:
        return is_close and says(before, "expectation") and not _REVISED_FROM.search(before)
    return first.value < second.value or first.value < 0


def _instalments(facts: Sequence[Fact], profile: Profile) -> dict[str, Form]:
    """A report's sentence with amounts for three or more later periods is a schedule, as a table of them is."""
    later = [fact for fact in facts if fact.column and not fact.qualifier]
    is_schedule = len({fact.column for fact in later}) > 2 and profile.form != "earnings release"
    return {fact.id: "due" for fact in later if is_schedule}


def _form(text: str, fact: Fact, is_forecast: bool) -> Form:
    if fact.qualifier == "change" or _EITHER_WAY.search(text, max(0, _start(fact) - 16), _start(fact)):
        return "change"
    if fact.unit == "percent":
        return "share" if _OF_A_WHOLE.match(text, _end(fact)) else "level"
    # In "$5 is due in 2033" the figure is a part of a balance; in "$5 of notes due 2033" it is the whole.
    is_later = fact.column and not is_forecast and fact.unit not in _NO_MEASURE
    return "due" if is_later and _IN_A_PERIOD.match(text, _end(fact)) and _FALLS_DUE.search(text) else "level"


def _forecasts(
    sentence: Sentence, earlier: Sequence[Sentence], facts: Sequence[Fact], profile: Profile
) -> dict[str, Period | None]:
    """The figures of a sentence that are guidance, by id, each with the period that it is for."""
    text, heading = sentence.text, " ".join(sentence.section[-1:])
    neighbours = [other.text for other in reversed(earlier) if other.section == sentence.section]
    is_release, is_outlook = profile.form == "earnings release", "guidance" in senses_of(heading)
    cue = pattern_of("expectation").search(text.lower()) if says(text, "expectation") else None
    lead_in = next((index for index, other in enumerate(neighbours) if other.endswith(":")), None)
    is_listed = (
        lead_in is not None and says(neighbours[lead_in], "expectation") and all(map(_is_an_item, neighbours[:lead_in]))
    )
    if not cue and not ((is_listed or (is_outlook and is_release)) and _is_an_item(text)):
        return {}
    mentions = [mention for mention in periods_ahead(text, profile) if not is_a_name(text, mention)]
    is_announced = is_outlook or is_listed or (is_release and says(text, "guidance"))
    carried = period_ahead((*neighbours, heading), profile) if is_announced else None
    forecasts: dict[str, Period | None] = {}
    for fact in facts:
        if _start(fact) < (cue.start() if cue else 0) or fact.unit in _NO_MEASURE:
            continue
        period = _period_of(text, fact, mentions, profile)
        if (is_announced or is_to_come(period, profile)) and _REVISED_FROM.search(text, 0, _start(fact)):
            forecasts[fact.id] = None  # it no longer stands for any period
        elif is_to_come(period, profile):
            forecasts[fact.id] = None if _SEVERAL_YEARS.match(text, _end(fact)) else period
        elif period is None and is_announced and not _COMPARES.search(text, 0, _start(fact)):
            forecasts[fact.id] = carried
    return forecasts


def _is_an_item(text: str) -> bool:
    """Whether a sentence is an entry in a list of forecasts, which tells of nothing that is or was."""
    return len(text) < _LONGEST_ITEM and not _TELLS.search(text)


def _period_of(text: str, fact: Fact, mentions: Sequence[Mention], profile: Profile) -> Period | None:
    """The period that follows a figure in its clause, or else the last to come that is named before it."""
    following = next((mention for mention in mentions if mention.start >= _end(fact)), None)
    between = text[_end(fact) : following.start] if following else ""
    is_baseline = re.search(r"\b(?:over|than|compared|versus|vs|from|against|through|until)\b", between)
    if following and len(between) < 70 and not is_baseline and not _NEXT_CLAUSE.search(between):
        return following.period
    ahead = [mention for mention in mentions if is_to_come(mention.period, profile)]
    before = [mention for mention in ahead if mention.start < _start(fact)]
    if _COMPARES.search(text, 0, _start(fact)):
        return None
    return before[-1].period if before else ahead[0].period if len(ahead) == 1 and not is_baseline else None

"""The basis and form of the figures in sentences, from the clause that each stands in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.core.fact import Form
from tieout.core.ledger import Fact, Ledger, Profile
from tieout.ledger.bases.outlook import NO_MEASURE, REVISED_FROM, forecasts, superseded
from tieout.ledger.bases.settled import dated, end_of, settled, start_of, tagged_ends
from tieout.ledger.bases.words import name_of, said_of, says, senses_of
from tieout.ledger.prose.series import HEDGE
from tieout.ledger.prose.wording import item_labels

_OF_A_CLAUSE = frozenset(("adjusted", "organic", "constant_currency", "pro_forma", "continuing", "discontinued"))
_MANNER = frozenset(("organic", "constant_currency", "pro_forma"))  # these may follow the figure that they are of
_A_PROFIT = r"(?:net )?(?:profit|income|earnings) of "
_RANGE = re.compile(
    rf"(?:/\w+| per [\w ]{{3,20}}?)?(?: ?[-–—] ?| (?:to|and|through) (?:an? )?(?:{_A_PROFIT})?(?:{HEDGE} )?)", re.I
)
_FROM = re.compile(rf"\bfrom (?:{HEDGE} )?$", re.IGNORECASE)
_RANGES = re.compile(
    r"\b(?:rang\w+|var(?:y|ies|ied|ying)|lives|terms?|periods?|be(?= from))\b[^;]{0,60}$", re.IGNORECASE
)
_BETWEEN = re.compile(rf"\b(?:between|range of) (?:{HEDGE} )?$", re.IGNORECASE)
_FROM_A_LOSS = re.compile(r"\b(?:range (?:from|of)|between) (?:an? )?(?:net )?loss of $", re.IGNORECASE)
_GROWTH_OF = re.compile(rf"\b(?:growth|increase|decline|decrease)(?: rate)? of (?:{HEDGE} )?$", re.IGNORECASE)
_A_RANGE = re.compile(r"\d%?(?: [mb]illion|/\w+)?(?: to | and | ?[-–] ?)[$£€]?\d")
_EITHER_WAY = re.compile(r",? ?\(?(?:plus or minus|\+ ?/ ?[-–]?|±) ?$", re.IGNORECASE)
_OF_A_WHOLE = re.compile(
    r"(?:,? (?:and )?[\d.]+ ?(?:%|percent))*,?(?: respectively,)? of (?:the |our |its |all |total |consolidated |net )"
    r"(?!par\b|principal|aggregate principal|outstanding (?:common|shares|stock))|,? of (?:revenue|sales)",
    re.IGNORECASE,
)
_FALLS_DUE = re.compile(r"\b(?:due|payable|matur\w+)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;(]|, (?!respectively)| (?:and|or|but|while|compared|versus|from|due|driven) ")
_IN_A_PERIOD = re.compile(r"(?: (?:is|are|will be|becomes?) (?:due|payable))? in ")


def settled_prose(ledger: Ledger, measures: set[str]) -> Iterator[Fact]:
    """`measures` are the names of the filing's adjusted ones."""
    by_sentence: dict[str, list[Fact]] = defaultdict(list)
    for fact in ledger.facts:
        if fact.origin != "table":
            by_sentence[fact.source].append(fact)
    for index, sentence in enumerate(ledger.sentences):
        if facts := by_sentence.get(sentence.id):
            forms = _range_ends(sentence.text, facts) | tagged_ends(facts)
            ahead = forecasts(sentence, ledger.sentences[max(0, index - 12) : index], facts, forms, ledger.profile)
            if instalments := _instalments(facts, ledger.profile):
                forms, ahead = instalments | forms, {}
            old = superseded(sentence.text, facts, forms, ahead, ledger.profile)
            for fact, senses in zip(facts, _senses(sentence.text, facts, forms, measures), strict=True):
                form = forms.get(fact.id) or _form(sentence.text, fact, fact.id in ahead)
                if fact.id in old:
                    yield settled(dated(fact, None), senses | {"guidance", "previously_reported"}, form)
                elif fact.id in ahead:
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
        if not _EITHER_WAY.fullmatch(texts[reach.source], end_of(middle), start_of(reach)):
            continue
        is_relative = reach.unit == "percent" and middle.unit != "percent"
        gap = abs(middle.value * reach.value / 100 if is_relative else reach.value)
        text = texts[reach.source][start_of(middle) : end_of(reach)]
        yield replace(middle, id=_id_within(middle), text=text, value=middle.value - gap, form="low")
        yield replace(middle, id=_id_within(reach), text=text, value=middle.value + gap, form="high")


def _id_within(fact: Fact) -> str:
    """The id of its second character, at which no other figure can start."""
    place, _, offset = fact.id.rpartition("c")
    return f"{place}c{int(offset) + 1}"


def _senses(text: str, facts: Sequence[Fact], ends: dict[str, Form], measures: set[str]) -> list[set[str]]:
    """A figure's label says most. One that has no name of its own is on the basis of the sentence's subject."""
    possible = said_of(text, _OF_A_CLAUSE)
    found: list[set[str]] = []
    for index, fact in enumerate(facts):
        senses = {"adjusted"} if measures and name_of(fact.label) in measures else set()
        if possible:
            before = text[end_of(facts[index - 1]) if index else 0 : start_of(fact)]
            after = text[end_of(fact) : start_of(facts[index + 1]) if index + 1 < len(facts) else None]
            own = senses_of(_own_label(fact, facts))
            following = senses_of(_CLAUSE_END.split(after, 1)[0][:60])
            senses |= own & possible - _MANNER | following & possible & (_MANNER | _said_after(after))
            senses |= senses_of(_CLAUSE_END.split(before)[-1] if index else before) & _MANNER
            if index and (not before.strip(" ,and") or facts[index - 1].label == fact.label) and "reported" not in own:
                senses |= found[-1] & senses_of(text[: start_of(facts[0])]) & _MANNER
            if "reported" in following:
                senses -= _MANNER | {"adjusted"}
        found.append(senses)
    for index, (first, second) in enumerate(pairwise(facts)):
        if first.id in ends and second.id in ends and _RANGE.fullmatch(text, end_of(first), start_of(second)):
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
        joint = _RANGE.fullmatch(text, end_of(first), max(end_of(first), start_of(second)))
        if joint and first.id not in ends and _is_range(text, joint[0], first, second, facts):
            low, high = (first, second) if is_from_a_loss(joint[0]) else sorted((first, second), key=lambda f: f.value)
            ends[low.id], ends[high.id] = "low", "high"
    return ends


def is_from_a_loss(joint: str) -> bool:
    """Whether the words between its ends make a range run from a loss, with no sign, to a profit."""
    return bool(re.search(_A_PROFIT, joint, re.IGNORECASE))


def _is_range(text: str, joint: str, first: Fact, second: Fact, facts: Sequence[Fact]) -> bool:
    """A move, as in "from $5 to $7" and "rose $2 to $7", is no range."""
    before = text[max(0, start_of(first) - 90) : start_of(first)]
    units = {(fact.unit or "").removesuffix("/share") for fact in (first, second)} - {"", "count"}
    if is_from_a_loss(joint):
        return len(units) < 2 and bool(_FROM_A_LOSS.search(before))
    if len(units) > 1 or first.value == second.value:
        return False
    if " and " in joint:
        return bool(_BETWEEN.search(before))
    if " to " not in joint or _BETWEEN.search(before) or _RANGES.search(before):
        return True
    is_move = first.qualifier == "change" or _FROM.search(before)
    is_close = first.value < second.value <= 5 * first.value or not first.value
    if first.unit == "percent" and first.value < second.value and _GROWTH_OF.search(before):
        return True
    if is_move and (REVISED_FROM.search(text, 0, start_of(first)) or not says(before, "expectation")):
        # Guidance that moves from one range to another has four figures.
        is_of_four = sum(fact.unit == second.unit for fact in facts) > 3 and _has_a_range_beside(text, first, second)
        return is_close and is_of_four and says(text, "expectation")
    if is_move:
        return is_close or (first.unit == "percent" and first.value < second.value)
    return first.value < second.value or first.value < 0


def _has_a_range_beside(text: str, first: Fact, second: Fact) -> bool:
    return bool(_A_RANGE.search(text, 0, start_of(first)) or _A_RANGE.search(text, end_of(second)))


def _instalments(facts: Sequence[Fact], profile: Profile) -> dict[str, Form]:
    """A report's sentence with amounts for three or more later periods is a schedule, as a table of them is."""
    later = [fact for fact in facts if fact.column and not fact.qualifier]
    is_schedule = len({fact.column for fact in later}) > 2 and profile.form != "earnings release"
    return {fact.id: "due" for fact in later if is_schedule}


def _form(text: str, fact: Fact, is_forecast: bool) -> Form:
    if fact.qualifier == "change" or _EITHER_WAY.search(text, max(0, start_of(fact) - 16), start_of(fact)):
        return "change"
    if fact.unit == "percent":
        return "share" if _OF_A_WHOLE.match(text, end_of(fact)) else "level"
    # In "$5 is due in 2033" the figure is a part of a balance; in "$5 of notes due 2033" it is the whole.
    is_later = fact.column and not is_forecast and fact.unit not in NO_MEASURE
    return "due" if is_later and _IN_A_PERIOD.match(text, end_of(fact)) and _FALLS_DUE.search(text) else "level"

"""Which figures of a sentence are guidance, for what period, and which of them no longer stand."""

import re
from collections.abc import Mapping, Sequence

from tieout.core.fact import Form
from tieout.core.ledger import Fact, Profile, Sentence
from tieout.core.period import Period
from tieout.ledger.bases.forecasts import is_to_come, period_ahead, periods_ahead
from tieout.ledger.bases.settled import end_of, start_of
from tieout.ledger.bases.words import pattern_of, says, senses_of
from tieout.ledger.periods import Mention
from tieout.ledger.prose.dating import is_a_name
from tieout.ledger.prose.series import HEDGE

Ahead = dict[str, Period | None]  # the figures that are guidance, by id, each with the period that it is for
NO_MEASURE = ("years", "days")
REVISED_FROM = re.compile(
    rf"\b(?:rais|lower|revis|updat|narrow|reduc)(?:e[sd]|ing|s)\b.*\bfrom (?:a range of )?(?:{HEDGE} )?$", re.IGNORECASE
)
_COMPARES = re.compile(
    r"\b(?:compared (?:to|with)|versus|vs\.?|(?:up|down) from)\b[^,;]{0,30}"
    r"(?:\S*\d(?: [mb]illion)?%? ?(?:to |[-–] ?))?$",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(r";|, (?!respectively)|\band (?![$\d])")
_TELLS = re.compile(
    r"\b(?:was|were|had|ha[sv]e|(?:is|are)(?! (?:now )?(?:expect|project|anticipat|\w+ing\b))"
    r"|rose|fell|grew|ranged|totall?ed|(?:in|de)creased)\b"
)
_FOOTNOTE = re.compile(r"\(\w\) ")  # under a table of guidance, it gives the assumptions
_OF_RESULTS = re.compile(r"results|highlights|summary|review|performance", re.IGNORECASE)
_LONGEST_ITEM = 240  # characters
_SEVERAL_YEARS = re.compile(r" (?:through|until|over the (?:next|life))\b")
_RENEWS = re.compile(r"\b(?:expects?|anticipates?|instead|(?:is|are) providing)\b")  # after a withdrawal
_PREVIOUSLY = re.compile(r"(?:/\w+| per [\w ]{3,20}?)?,? (?:previously|prior\)|before\))")


def forecasts(
    sentence: Sentence, earlier: Sequence[Sentence], facts: Sequence[Fact], ends: Mapping[str, Form], profile: Profile
) -> Ahead:
    """`earlier` are the sentences before it, and `ends` those of its figures that are the ends of ranges."""
    text, heading = sentence.text, " ".join(sentence.section[-1:])
    neighbours = [other.text for other in reversed(earlier) if other.section == sentence.section]
    is_release, is_outlook = profile.form == "earnings release", _is_outlook(sentence, profile)
    cue = pattern_of("expectation").search(text.lower()) if says(text, "expectation") else None
    lead_in = next((index for index, other in enumerate(neighbours) if other.endswith(":")), None)
    is_listed = (
        lead_in is not None and says(neighbours[lead_in], "expectation") and all(map(_is_an_item, neighbours[:lead_in]))
    )
    is_a_range = is_release and bool(ends)  # in a release, a range for a period to come needs no verb to be guidance
    is_under_outlook = is_outlook and is_release and not _FOOTNOTE.match(text)
    if not cue and not ((is_listed or is_a_range or is_under_outlook) and _is_an_item(text)):
        return {}
    mentions = [mention for mention in periods_ahead(text, profile) if not is_a_name(text, mention)]
    is_announced = is_outlook or is_listed or (is_release and says(text, "guidance"))
    paragraph = [other.text for other in reversed(earlier) if other.block == sentence.block]
    carried = period_ahead((*neighbours, heading) if is_announced else paragraph if is_a_range else (), profile)
    ahead: Ahead = {}
    for fact in facts:
        if (start_of(fact) < (cue.start() if cue else 0)) or fact.unit in NO_MEASURE:
            continue
        period = _period_of(text, fact, mentions, profile)
        is_carried = is_announced or (cue and carried and fact.id in ends)
        if is_to_come(period, profile):
            ahead[fact.id] = None if _SEVERAL_YEARS.match(text, end_of(fact)) else period
        elif period is None and is_carried and not _COMPARES.search(text, 0, start_of(fact)):
            ahead[fact.id] = carried
    return ahead


def superseded(text: str, facts: Sequence[Fact], ends: Mapping[str, Form], ahead: Ahead, profile: Profile) -> set[str]:
    """The ids of the figures that were guidance, and that the sentence withdraws, replaces or looks back on."""
    if not ahead and not (profile.form == "earnings release" and says(text, "guidance")):
        return set()
    withdrawal = pattern_of("withdrawal").search(text.lower())
    old, done = set[str](), 0
    for figure in _figures(facts, ends):
        start, end = start_of(figure[0]), end_of(figure[-1])
        lead, done = text[done:start], end
        is_withdrawn = withdrawal and withdrawal.start() < start and not _RENEWS.search(lead)
        is_replaced = REVISED_FROM.search(text, 0, start) or _PREVIOUSLY.match(text, end)
        is_foretold = figure[0].id in ahead or len(figure) > 1
        if figure[0].qualifier == "change" and len(figure) == 1:
            continue
        if (is_foretold and (is_withdrawn or is_replaced)) or says(lead, "earlier_guidance"):
            old.update(fact.id for fact in figure)
    return old


def _figures(facts: Sequence[Fact], ends: Mapping[str, Form]) -> list[list[Fact]]:
    """Each fact alone, but for the two ends of a range."""
    figures: list[list[Fact]] = []
    for fact in facts:
        if fact.id in ends and figures and len(figures[-1]) == 1 and figures[-1][0].id in ends:
            figures[-1].append(fact)
        else:
            figures.append([fact])
    return figures


def _is_outlook(sentence: Sentence, profile: Profile) -> bool:
    """Whether its heading announces guidance, or is only a period to come under a heading that does."""
    above, heading = ("", "", *sentence.section)[-2:]
    if "guidance" in senses_of(heading) or "guidance" not in senses_of(above):
        return "guidance" in senses_of(heading)
    return period_ahead([heading], profile) is not None and not _OF_RESULTS.search(heading)


def _is_an_item(text: str) -> bool:
    """Whether a sentence is an entry in a list of forecasts, which tells of nothing that is or was."""
    return len(text) < _LONGEST_ITEM and not _TELLS.search(text)


def _period_of(text: str, fact: Fact, mentions: Sequence[Mention], profile: Profile) -> Period | None:
    """The period that follows a figure in its clause, or else the last to come that is named before it."""
    following = next((mention for mention in mentions if mention.start >= end_of(fact)), None)
    between = text[end_of(fact) : following.start] if following else ""
    is_baseline = re.search(r"\b(?:over|than|compared|versus|vs|from|against|through|until)\b", between)
    if following and len(between) < 70 and not is_baseline and not _NEXT_CLAUSE.search(between):
        return following.period
    ahead = [mention for mention in mentions if is_to_come(mention.period, profile)]
    before = [mention for mention in ahead if mention.start < start_of(fact)]
    if _COMPARES.search(text, 0, start_of(fact)):
        return None
    return before[-1].period if before else ahead[0].period if len(ahead) == 1 and not is_baseline else None

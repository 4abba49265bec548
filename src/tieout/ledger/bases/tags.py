"""What inline XBRL says of a figure's basis and form."""

import re
from functools import lru_cache

from tieout.core.document import Axes

_MEMBERS = {
    "guidance": r"ScenarioForecastMember",
    "pro_forma": r"ProForma\w*Member|CalculatedUnderRevenueGuidanceInEffectBefore\w+",
    "previously_reported": r"(?:Scenario)?PreviouslyReported\w*Member|PreviouslyStatedMember",
    "restatement_change": r"(?:Restatement|RevisionOfPriorPeriod\w*|Scenario)AdjustmentMember",
    "continuing": r"(?:Segment)?ContinuingOperationsMember",
    "discontinued": r"(?:Segment)?DiscontinuedOperations\w*Member",
    "low": r"MinimumMember|BottomOfRangeMember",
    "high": r"MaximumMember|TopOfRangeMember",
}
# A concept's name says "continuing" and "including noncontrolling interest" even where a filer has nothing else.
_CONCEPTS = {
    "pro_forma": r"(?!\w*Actual$)\w*ProForma\w*",
    "low": r"\w+Minimum",
    "high": r"\w+Maximum",
    "discontinued": r"(?!\w*(?:Including|Excluding|Continuing|Before|Not|NetOf)\w*Discontinued)"
    r"\w*DiscontinuedOperation\w*",
    "due": r"\w*(?:Due|Maturit|Amortization|Payments|Obligation)\w*?"
    r"(?:NextTwelveMonths|NextRollingTwelveMonths|RemainderOfFiscalYear|Year(?:One|Two|Three|Four|Five)|Thereafter"
    r"|In(?:Two|Three|Four|Five)Years|(?:Second|Third|Fourth|Fifth)Year)",
}

_MAY_MATCH = re.compile("ProForma|M..imum$|Discontinued|Year|Months$|Thereafter$")  # spares most concepts the patterns


@lru_cache(maxsize=4096)
def tagged_senses(concept: str, axes: Axes) -> frozenset[str]:
    """The bases and forms that a tag names. `restatement_change` is the difference that a restatement makes."""
    members = {sense for _, member in axes for sense in _matching(member, is_member=True)}
    return frozenset(members.union(_matching(concept, is_member=False)))


@lru_cache(maxsize=4096)
def _matching(name: str, is_member: bool) -> tuple[str, ...]:
    if not is_member and not _MAY_MATCH.search(name):
        return ()
    patterns = _MEMBERS if is_member else _CONCEPTS
    return tuple(sense for sense, pattern in patterns.items() if re.fullmatch(pattern, name.rpartition(":")[2]))

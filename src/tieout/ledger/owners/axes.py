"""The parts of a company that XBRL's axes name."""

import re
from functools import lru_cache
from typing import NamedTuple

from tieout.core.document import Axes
from tieout.core.fact import OwnerKind

# By the names of the US GAAP and IFRS taxonomies, which filers' own axes imitate. The first to match decides, and an
# axis that none matches only narrows what is measured.
_KINDS: dict[OwnerKind, re.Pattern[str]] = {
    "plan": re.compile(
        r"^RetirementPlan(?:Type|Name|SponsorLocation)|PlanName|^AwardType|^DefinedBenefitPlans(?:Disclosures|Axis)"
        r"|^TypesOfSharebasedPayment"
    ),
    "segment": re.compile(r"Business(?:Segment|Group)|PrimaryBusiness|^(?:Sub|Operating|Reportable)?[sS]egments?Axis"),
    "product": re.compile(r"^Products?(?:Or|And)Service|ProductLine"),
    "place": re.compile(r"Geograph"),
    "entity": re.compile(
        r"^(?:LegalEntity|ConsolidatedEntities|Ownership|ConsolidatedAndSeparate)|EquityMethodInvestment.*Investee"
        r"|ByDisposalGroups|^SignificantInvestmentsIn|^JointVentures"
    ),
    "class": re.compile(r"ClassOfStock|^ClassesOf(?:ShareCapital|OrdinaryShares)|^LimitedPartners.*ByClass"),
    "instrument": re.compile(r"^(?:DebtInstrument|(?:Longterm|ShortTerm)DebtType|CreditFacility|BorrowingsByName)Axis"),
    "acquisition": re.compile(r"^(?:BusinessAcquisition|AssetAcquisition|BusinessCombinations)Axis"),
}
_OUTSIDE_THE_SEGMENTS = re.compile(r"Corporate|Elimination|Unallocated")
_NO_PART = re.compile(
    r":(?:(?:Total|Operating|Reportable)(?:Reportable)?Segments?(?:Excluding\w+)?|Consolidated(?:Entities)?)(?:Member|Domain)$"
)


class Member(NamedTuple):
    kind: OwnerKind
    name: str  # as tagged, such as `acme:NorthAmericaMember`


@lru_cache(maxsize=4096)
def members_of(axes: Axes) -> tuple[Member, ...]:
    """The members that name a part. The sum of the segments is no part, but what stands outside them is one."""
    return tuple(Member(kind, member) for axis, member in axes if (kind := _kind_of(axis.partition(":")[2], member)))


def _kind_of(axis: str, member: str) -> OwnerKind | None:
    if _NO_PART.search(member):
        return None
    if "ConsolidationItems" in axis:
        return "segment" if _OUTSIDE_THE_SEGMENTS.search(member) else None
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(axis)), None)

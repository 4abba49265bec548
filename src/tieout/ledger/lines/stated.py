"""Standard lines that sentences and the cover state."""

import re
from collections.abc import Sequence

from tieout.core.ledger import Fact
from tieout.ledger.lines.catalog import Line
from tieout.ledger.lines.labels import plain, ranks_of
from tieout.ledger.lines.rows import may_be

COVER_PAGES = 3
_STAFF = r"(employee|people|person|associate|team member|teammate|colleague|individual|staff)"
_KINDS = r"((total|global|worldwide|full|part|time|equivalent|regular|permanent|seasonal|active) )*"
_EVERYWHERE = r"worldwide|globally|around (world|globe)|in total|across|in( \w+)? country"
_HEADCOUNT = re.compile(
    rf"((\w+ ){{0,4}}(subsidiary|employed|employ|workforce) |(total )?number )?{_KINDS}{_STAFF}"
    rf"( ({_EVERYWHERE}|located|engaged|on a full time basi)\b.*)?"
    rf"|(\w+ ){{0,2}}(total |global )(workforce|headcount)( level)?"
    rf"|{_KINDS}(employee )?(workforce|headcount)( ({_EVERYWHERE}))?|employed full time"
    rf"|employed {_KINDS}{_STAFF} in u s \w+.*"  # at home and elsewhere
)
# Those who did something, or to whom something was done, are only some of the staff.
_SOME_OF_THEM = re.compile(
    r"^part time|\b(union|hired|reduc|terminat|represent|cover|took|participat|attend|complet|volunteer|enrol|receiv)"
)
_HOURS = re.compile(r"\b(full|part)(?=(?: part)? time)")
_COMMON_SHARES = re.compile(r"outstanding|common (stock|share)|ordinary share")
_OTHER_SHARES = re.compile(r"held|affiliate|treasury|authori[sz]ed|preferred|market value|option|warrant")


def stated_facts(line: Line, facts: Sequence[Fact]) -> list[list[Fact]]:
    """The facts that say they are the line, a list for each sentence."""
    facts = [fact for fact in facts if may_be(line, fact)]
    if line.name == "employees":
        return _headcount(facts)
    if line.name == "shares_outstanding":
        return _cover_shares(facts) + _balance_sheet_shares(facts)
    return [
        [fact]
        for fact in facts
        if fact.origin == "text" and fact.unit and fact.end and line.balance == (fact.start is None)
        if not (fact.qualifier or fact.column or fact.path or fact.members or fact.notes)
        if line.name in ranks_of(_label_of(fact), ())
    ]


def _label_of(fact: Fact) -> str:
    """In "dividends of $1 per share" the last words belong to the amount."""
    label = plain(fact.label)
    return f"{label} per share" if str(fact.unit).endswith("/share") and "per share" not in label else label


def _headcount(facts: Sequence[Fact]) -> list[list[Fact]]:
    """The largest count of staff on a day is the whole company's; the others are of a region, a kind or an event.

    Where the full-time and the part-time staff are counted apart, only a count above both is of them all.
    """
    labels = {
        fact: plain(fact.label)
        for fact in facts
        if fact.origin == "text" and fact.unit in ("count", None) and fact.end and not fact.qualifier
    }
    counts = [fact for fact, label in labels.items() if _HEADCOUNT.fullmatch(label) and not _SOME_OF_THEM.search(label)]
    if not counts:
        return []
    largest = max(counts, key=lambda fact: (fact.start is None, fact.value))
    hours = {fact: set(_HOURS.findall(label)) for fact, label in labels.items() if fact.end == largest.end}
    divided = {fact.source for fact, kinds in hours.items() if kinds == {"part"}}
    if any(
        fact.source in divided and kinds == {"full"} and fact.value >= largest.value for fact, kinds in hours.items()
    ):
        return []
    by_date = {fact.end: fact for fact in sorted(counts, key=lambda fact: fact.value) if fact.source == largest.source}
    return [list(by_date.values())]


def _cover_shares(facts: Sequence[Fact]) -> list[list[Fact]]:
    """Several classes of stock give several counts for one date, which then rule each other out."""
    return [
        [fact]
        for fact in facts
        if fact.unit == "shares" and fact.company and fact.page and fact.page <= COVER_PAGES and not fact.start
        if not any(heading.lower().startswith(("item", "part")) for heading in fact.section)
        if _COMMON_SHARES.search(words := f"{plain(fact.label)} {fact.column.lower()}")
        if not _OTHER_SHARES.search(words) and not re.search("average|basic|diluted", words)
    ]


def _balance_sheet_shares(facts: Sequence[Fact]) -> list[list[Fact]]:
    """The counts in the label of the common stock row."""
    return [
        [fact]
        for fact in facts
        if fact.unit == "shares" and fact.end and fact.path and fact.path[0].lower().startswith("common stock")
        if re.fullmatch(r"(common stock )?(share )?(issued )?outstanding( share)?", plain(fact.label))
    ]

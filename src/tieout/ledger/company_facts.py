"""The SEC's company facts as a ledger: each standard line for every period, as it was last filed."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import msgspec

from tieout.core.document import Place
from tieout.core.errors import InputError
from tieout.core.ledger import FEED_FORM, Fact, Ledger, Node, Profile, Table, node_id
from tieout.core.period import Calendar, Period, nearest_month_end
from tieout.ledger.lines import LINES, Line

# Proxy statements tag net income too, often in the wrong scale.
_FORMS = re.compile(r"10-[KQ]|[24]0-F|[68]-K")
_UNITS = {"money": "{}", "per_share": "{}/shares", "shares": "shares"}
# In a filing these are told by their labels and places. Here there is only the tag.
_MORE_CONCEPTS = {
    "net_income_total": ("ProfitLoss",),
    "total_equity": ("StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest", "Equity"),
    "short_term_investments": (
        "AvailableForSaleSecuritiesCurrent",
        "AvailableForSaleSecuritiesDebtSecuritiesCurrent",
    ),
    "current_long_term_debt": ("CurrentPortionOfLongtermBorrowings",),
}
# Some filers tag their total so, and others a small remainder, so it is never given as the line.
_OTHER_DEPRECIATION = replace(LINES["depreciation_amortization"], concepts=("OtherDepreciationAndAmortization",))
_SHORTEST_YEAR = 350
_ROUNDING = Decimal("0.02")  # of a total whose parts are quoted in round numbers
_LEAST_SPLIT, _WRONG_SCALE = Decimal("1.2"), 900


class _Value(msgspec.Struct):
    end: date
    val: Decimal | None
    accn: str
    form: str
    filed: date
    start: date | None = None
    fy: int | None = None  # of the filing, not of the value

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)


class _Concept(msgspec.Struct):
    units: dict[str, list[_Value]]


class _Reply(msgspec.Struct, rename="camel"):
    facts: dict[str, dict[str, _Concept]]
    entity_name: str | None = None
    ticker: str | None = None


class _Figure(NamedTuple):
    line: Line
    concept: str
    unit: str
    copies: list[_Value]  # one from each filing that has it, oldest first


def is_company_facts(content: bytes) -> bool:
    return bool(re.match(rb'\s*\{\s*"(?:ticker|cik|entityName)"', content[:200]))


def company_facts_ledger(content: bytes, name: str, digest: str) -> Ledger:
    try:
        reply = msgspec.json.decode(content, type=_Reply)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"The company facts are malformed ({error}): fetch them again.") from error
    concepts = {
        concept: (taxonomy, each.units) for taxonomy, named in reply.facts.items() for concept, each in named.items()
    }
    currency = _currency(reply)
    figures = [figure for line in LINES.values() for figure in _on_one_basis(_figures_of(line, concepts, currency))]
    figures = _without_false_depreciation(figures, _figures_of(_OTHER_DEPRECIATION, concepts, currency))
    figures = _since_last_split(_without_double_debt(_without_fees_as_revenue(figures)))
    scales = _scales(figures)
    flows = [figure.copies[-1] for figure in figures if figure.copies[-1].start]
    company = re.sub(r"\s*[/\\]\w{2,3}[/\\]?$", "", reply.entity_name or "") or None
    profile = Profile(
        company=company,
        ticker=reply.ticker,
        form=FEED_FORM,
        period_end=max((value.end for value in flows if value.end <= value.filed), default=None),
        filed=max((figure.copies[-1].filed for figure in figures), default=None),
        calendar=_calendar([figure.copies[0] for figure in figures]),
        currency=currency,
    )
    facts = tuple(_fact(figure, scales, company, name, digest) for figure in figures)
    # Each line is a table of one row, so that whatever reads filings can read the feed.
    titles = enumerate({fact.source: fact.label for fact in facts}.items())
    tables = tuple(Table(id=key, block=block, page=None, section=(), title=title) for block, (key, title) in titles)
    nodes = tuple(Node(table.id, "table", table.block, table.title) for table in tables)
    return Ledger(name=name, digest=digest, profile=profile, facts=facts, tables=tables, nodes=nodes)


def _currency(reply: _Reply) -> str | None:
    """The one that most values are in. The others are translations for convenience."""
    counts: Counter[str] = Counter()
    for concept in (concept for named in reply.facts.values() for concept in named.values()):
        counts.update({unit: len(values) for unit, values in concept.units.items() if re.fullmatch("[A-Z]{3}", unit)})
    return max(counts, key=counts.__getitem__, default=None)


def _figures_of(
    line: Line, concepts: Mapping[str, tuple[str, Mapping[str, Sequence[_Value]]]], currency: str | None
) -> list[_Figure]:
    """A figure for each period, from the best of the line's concepts that has it."""
    unit = _UNITS.get(line.unit, "").format(currency)
    found: dict[Period, _Figure] = {}
    for concept in (*line.concepts, *_MORE_CONCEPTS.get(line.name, ())):
        taxonomy, units = concepts.get(concept, ("", {}))
        own: dict[Period, _Figure] = {}
        for value in sorted(units.get(unit, ()), key=lambda value: value.filed):
            is_number = value.val is not None and value.val.is_finite()
            if is_number and _FORMS.match(value.form) and line.balance == (value.start is None):
                own.setdefault(value.period, _Figure(line, f"{taxonomy}:{concept}", unit, [])).copies.append(value)
        # Where two concepts differ on a period, a year of one less nine months of the other is no quarter.
        differing = [own[p].copies[-1] for p in own if p in found and own[p].copies[-1].val != found[p].copies[-1].val]
        if 2 * len(differing) > len(own.keys() & found.keys()):
            continue  # it does not mean what the better concept does, so the periods that only it has stay empty
        found = {p: f for p, f in own.items() if not any(_nested(f.copies[-1], d) for d in differing)} | found
    return sorted(found.values(), key=lambda figure: (figure.copies[0].end, figure.copies[0].period.days), reverse=True)


def _on_one_basis(figures: Sequence[_Figure]) -> Iterator[_Figure]:
    """Without the quarters that would not add up to their year, as one was recast and the other not filed since."""
    years = [figure for figure in figures if figure.copies[0].period.days >= _SHORTEST_YEAR]
    for figure in figures:
        own = (year for year in years if _is_part(figure.copies[-1], year.copies[-1]))
        if not any(_is_outdated(figure, year) or _is_outdated(year, figure) for year in own):
            yield figure


def _is_outdated(figure: _Figure, other: _Figure) -> bool:
    """Whether it was last filed before the other was recast."""
    first, last = other.copies[0], other.copies[-1]
    recast = next(copy for copy in other.copies if copy.val == last.val)
    return first.val != last.val and figure.copies[-1].filed < recast.filed


def _nested(first: _Value, second: _Value) -> bool:
    return _is_part(first, second) or _is_part(second, first)


def _is_part(part: _Value, year: _Value) -> bool:
    return bool(part.start and year.start and year.start <= part.start and part.end <= year.end)


def _values(figures: Sequence[_Figure], name: str) -> dict[Period, Decimal]:
    return {f.copies[-1].period: f.copies[-1].val or Decimal(0) for f in figures if f.line.name == name}


def _without_fees_as_revenue(figures: Sequence[_Figure]) -> list[_Figure]:
    """A bank's revenue from contracts with customers is only its fees."""
    revenue, interest, other = (_values(figures, n) for n in ("revenue", "net_interest_income", "noninterest_income"))
    fees = {period for period in revenue.keys() & interest.keys() & other.keys() if revenue[period] <= other[period]}
    return [f for f in figures if f.line.name != "revenue" or f.copies[-1].period not in fees]


def _without_false_depreciation(figures: Sequence[_Figure], other_totals: Sequence[_Figure]) -> list[_Figure]:
    """Depreciation and amortization are added where their total is missing, so the sum must have one meaning.

    They must make up the total wherever there is one, under any tag, and no period may lack a part that others have.
    """
    own, part, rest = (_values(figures, n) for n in ("depreciation_amortization", "depreciation", "amortization"))
    total = _values(other_totals, "depreciation_amortization") | own
    fits = [abs(total[p] - part[p] - rest.get(p, 0)) <= _ROUNDING * total[p] for p in total.keys() & part.keys()]
    is_sound = not total or (fits and all(fits))
    kept = own.keys() | (part.keys() & (rest or part).keys() if is_sound else set())
    return [f for f in figures if f.line.name != "depreciation" or f.copies[-1].period in kept]


def _without_double_debt(figures: Sequence[_Figure]) -> list[_Figure]:
    """`DebtCurrent` already holds the current part of long-term debt."""
    days = {figure.copies[0].end for figure in figures if figure.concept.endswith(":DebtCurrent")}
    return [f for f in figures if f.line.name != "current_long_term_debt" or f.copies[0].end not in days]


def _since_last_split(figures: Sequence[_Figure]) -> list[_Figure]:
    """A split shows as a count that was filed again at another size. What was not filed since is in the old shares."""
    counts = [f for f in figures if f.line.unit == "shares"] or [f for f in figures if f.line.unit == "per_share"]
    jumps = [
        (old.filed, new.filed)
        for figure in counts
        for old, new in pairwise(figure.copies)
        if old.val and new.val and _LEAST_SPLIT < max(old.val / new.val, new.val / old.val) < _WRONG_SCALE
    ]
    last_old = max((old for old, _ in jumps), default=date.min)
    first_new = min((new for _, new in jumps if new > last_old), default=last_old)
    return [figure for figure in figures if figure.line.unit == "money" or figure.copies[-1].filed >= first_new]


def _scales(figures: Sequence[_Figure]) -> dict[tuple[str, str], int]:
    """The feed gives no precision, so a filing's is taken from how round its figures are."""
    scales = defaultdict(list)
    for figure in figures:
        scales[figure.copies[-1].accn, figure.unit].append(_roundness(figure.copies[-1].val))
    return {key: median_low(each) for key, each in scales.items()}


def _roundness(value: Decimal | None) -> int:
    return next((scale for scale in (6, 3) if value and int(value.normalize().as_tuple().exponent) >= scale), 0)


def _calendar(values: Sequence[_Value]) -> Calendar:
    years = (value for value in values if value.period.days >= _SHORTEST_YEAR and not value.form.startswith("10-Q"))
    latest = max(years, key=lambda value: value.end, default=None)
    if latest is None:
        return Calendar()
    end = nearest_month_end(latest.end)
    return Calendar(end.month, -1 if end.month <= 6 and latest.fy == end.year - 1 else 0)


def _fact(figure: _Figure, scales: Mapping[tuple[str, str], int], company: str | None, name: str, digest: str) -> Fact:
    line, concept, unit, copies = figure
    first, last = copies[0], copies[-1]
    value = last.val or Decimal(0)
    scale = min(scales[last.accn, unit], _roundness(value))
    place = Place(f"x{hashlib.sha256(f'{line.name} {last.start} {last.end}'.encode()).hexdigest()[:10]}")
    dates = f"{last.start} to {last.end}" if last.start else str(last.end)
    return Fact(
        id=node_id("f", digest, place),
        company=company,
        document=name,
        page=None,
        section=(),
        origin="table",
        label=line.title,
        column=f"{dates}, in the {last.form} filed on {last.filed}",
        line=line.name,
        notes=(f"first filed as {first.val:,f}, on {first.filed}",) if first.val != value else (),
        text=f"{value:,f}",
        value=value.quantize(Decimal(1).scaleb(scale)) if scale else value,
        unit=unit.replace("/shares", "/share"),
        start=last.start,
        end=last.end,
        scale=scale,
        source=node_id("t", digest, Place(line.name)),
        concept=concept,
        from_feed=True,
    )

"""Claims about the market now: a price, the day's move or a multiple, checked against live data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal

from tieout.books.valuation import FRESH, MEASURES, OF_THE_DAY, ON_FILINGS, Valuation, Valued, spelled
from tieout.core.citations import cite_fact
from tieout.core.ledger import Entry
from tieout.core.period import Calendar
from tieout.core.quantity import currency_of
from tieout.core.verdict import Claim, Diagnosis, Status
from tieout.language.periods import When, find_whens
from tieout.plan.assets import Assets, Named
from tieout.plan.market import MOST_ASSETS, Request, Talk, carried, is_live, may_be_market, request_of, talk_of
from tieout.resolve.interpreter import Interpreter
from tieout.sources.market import NO_KEY, Market
from tieout.verify.figures import Figure
from tieout.verify.findings import Finding
from tieout.verify.mentions import Mention
from tieout.verify.wording import any_of, direction_of

# The market moves while a text is written, so these alone among figures get a band.
PRICE_BAND, MOVE_BAND, MULTIPLE_BAND = Decimal("0.005"), Decimal("0.002"), Decimal("0.02")
MOST_CARRIED = 20  # how many clauses back a stock may have been named
_JOINT = re.compile(
    r"[,;:—–]|\((?![A-Z.]+\))|\b(?:and|but|while|that|with|after|amid|because|as(?! of)|on(?! the))\b", re.I
)
# With these before it a figure is the market's, which no filing can refute, whatever the other words say.
_QUOTED_NOW = re.compile(
    r"\b(?:(?:is|are) (?:\w+ )?trading at|trades at|(?:stock price|share price|market cap\w*|P/E) is"
    r"|has a (?:market cap\w*|P/E) of)\W*$"
)
_BASIS = re.compile(r"\bon (?:the figures for [^.]*|(?:fiscal |FY ?)?\d{2,4} (?:earnings|EPS|sales|revenue))")
_TRADES = re.compile(r"\b(?:is|are) (?:\w+ )?trading\b|\btrades\b")
_SUPPOSING = re.compile(r"\W*(?:if|suppose|assum(?:e|ing))\b", re.I)
_UNPRICED = f"It is not plainly about a known US stock or coin, or not about one of the first {MOST_ASSETS}."
_UNKNOWN = Named(0, 0, None)
_LEADS_TO_PRICE = re.compile(r"\b(?:at|to|is|worth)\W*$", re.I)
_MOVES_BY = re.compile(rf"(?:{any_of('rise', 'fall')}(?: today)?(?: by| of)? |\+)$", re.I)
_MOVES_TO = re.compile(rf"{any_of('rise', 'fall')}(?: \w+)? to $", re.I)
_MOVED, _AGAINST = re.compile(rf" {any_of('rise', 'fall')}", re.I), re.compile(rf"{any_of('comparison')}\D*$", re.I)


@dataclass(frozen=True, slots=True)
class _Clause:
    """A figure with the words on either side. A price's wording is too narrow to need the parser."""

    figure: Figure
    head: str
    tail: str

    @classmethod
    def of(cls, mention: Mention) -> "_Clause | None":
        figure, statement = mention.figure, mention.statement
        return cls(figure, statement.before(figure), statement.after(figure)) if figure else None

    @property
    def is_change(self) -> bool:
        return bool(_MOVES_BY.search(self.head) or _MOVED.match(self.tail) or self.figure.value < 0)

    @property
    def is_base(self) -> bool:
        return bool(_AGAINST.search(self.head))

    @property
    def direction(self) -> int:
        verb = _MOVES_BY.search(self.head) or _MOVES_TO.search(self.head) or _MOVED.match(self.tail)
        return -1 if self.figure.value < 0 else (direction_of(verb[0]) or 1) if verb else 0


@dataclass(frozen=True, slots=True)
class _Said:
    """A claim about one measure of one stock or coin."""

    mention: Mention
    named: Named
    name: str
    direction: int
    day: date | None  # that its statement names
    basis: When | None  # the period of the filings' figures in a multiple
    says_more: bool  # than a direction, in a statement with no figure

    @property
    def figure(self) -> Figure | None:
        return self.mention.figure


def check_prices(
    mentions: Sequence[Mention],
    asked: Sequence[str],
    interpreter: Interpreter,
    entries: Sequence[Entry],
    market: Market | None,
) -> tuple[list[Finding], list[Mention]]:
    """The findings on the market, and the mentions that are left for the filings."""
    if market is None:
        return [], list(mentions)
    assets = Assets(interpreter.directory_of(tuple(entries)), market.listings)
    claims = list(_claims(mentions, asked, assets))
    if not claims:
        return [], list(mentions)
    known = {c.named.asset: c.named.company for c in claims if c.named.asset and not assets.new_holder(c.named)}
    companies = dict(list(known.items())[:MOST_ASSETS])
    snapshot = market.snapshot(list(companies), fundamentals=any(claim.name not in OF_THE_DAY for claim in claims))
    books = {asset: interpreter.books_of(company) for asset, company in companies.items() if company}
    valuations = {a: Valuation(a, data, books.get(a), interpreter.metrics) for a, data in snapshot.data.items()}
    lacking = (
        " ".join(("It cannot be worked out from the market data at hand.", *snapshot.notes))
        if market.has_key
        else NO_KEY
    )
    findings = [
        _judged(claim, valuations[claim.named.asset], lacking)
        if claim.named.asset in valuations
        else _finding(claim, "unsupported", _UNPRICED)
        for claim in claims
    ]
    taken = {claim.mention for claim in claims}
    priced = {id(claim.mention.statement) for claim in claims}
    return findings, [
        each for each in mentions if each not in taken and (each.figure or id(each.statement) not in priced)
    ]


def _claims(mentions: Sequence[Mention], asked: Sequence[str], assets: Assets) -> Iterator[_Said]:
    request = request_of(asked, assets) if asked else None
    before = list(asked)
    last: _Said | None = None
    for mention in mentions:
        statement, figure = mention.statement, mention.figure
        if statement.figures and not figure:
            continue
        last = last if last and last.mention.statement is statement else None
        if (request or may_be_market(statement.text)) and not _SUPPOSING.match(statement.text):
            last = _claim(mention, last, request, before, assets)
            yield from [last] if last else ()
        before.append(statement.before(figure) if figure else statement.text)


def _claim(
    mention: Mention, last: _Said | None, request: Request | None, before: Sequence[str], assets: Assets
) -> _Said | None:
    """Only where the words around the figure speak of the market and nothing else. `last` is in the same statement."""
    statement, clause = mention.statement, _Clause.of(mention)
    own = _around(clause, assets) if clause else _telling_phrase(statement.text, request, assets)
    if own is None:
        return None
    whole = talk_of(_BASIS.sub("", statement.text), assets)
    timing = own if own.is_now or (clause and _TRADES.search(clause.head)) else whole
    days = [when.day(Calendar()) if when.clue.day and when.clue.year else None for when in timing.whens]
    if any(day is None or datetime.now(UTC).date() - day > FRESH for day in days):
        return None
    if "past" in timing.cues and not (timing.is_now or days or request):
        return None
    if (name := _measure(mention, own, whole, last, request)) is None:
        return None
    named = own.named or ((last.named,) if last else whole.named[:1])
    if not named:
        named = carried(before[-MOST_CARRIED:], assets)
        if mention.resolver is None and any(each.company for each in named):
            named = (_UNKNOWN,)  # the text has since turned to a company that the library lacks
    if len({each.asset for each in named}) != 1:
        return None
    direction = own.direction or (clause.direction if clause else 0)
    direction = 0 if name == "previous_close" else direction
    stated = (when for words in _BASIS.findall(statement.text) for *_, when in find_whens(words))
    basis = next(stated, request.when if request else None)
    return _Said(mention, named[0], name, direction, next(iter(days), None), basis, clause is None and whole.says_more)


def _around(clause: _Clause, assets: Assets) -> Talk | None:
    head, tail = _JOINT.split(clause.head)[-1], _JOINT.split(clause.tail)[0]
    before = talk_of(head, assets)
    if before.rest:
        is_quoted = _QUOTED_NOW.search(head) and not re.search(r"\b(?:average|exercise|assumed|implied)\b", head)
        return replace(before, named=(_UNKNOWN,)) if is_quoted else None
    own = talk_of(f"{head} {'times' * (clause.figure.unit == 'ratio')} {tail.strip()}", assets)
    return None if own.rest and (clause.is_change or not before.measures) else own


def _telling_phrase(text: str, request: Request | None, assets: Assets) -> Talk | None:
    """The part of a statement that says which way a price went. A bare yes or no says what the question did."""
    talks = [talk_of(phrase, assets) for phrase in _JOINT.split(text)]
    if request and request.direction and (said := re.fullmatch(r"\W*(yes|no)\W*", text, re.I)):
        is_up = (request.direction > 0) == (said[1].lower() == "yes")
        return replace(talks[0], cues=frozenset({"rise" if is_up else "fall"}))
    vague = replace(talk_of(text, assets), cues=frozenset({"day"})) if is_live(text) else None
    return next((talk for talk in talks if talk.direction and not talk.rest), vague)


def _measure(mention: Mention, own: Talk, whole: Talk, last: _Said | None, request: Request | None) -> str | None:
    clause, asked = _Clause.of(mention), request.measures if request else ()
    is_of_the_day = "day" in whole.cues or bool({"move", "change"} & {*asked}) or bool(last and last.name in OF_THE_DAY)
    if clause is None and own.rest:
        return "move"  # no filing can bear it out, and the day's move is the nearest evidence
    others = [name for name in own.measures if name != "price"]
    if clause is None or clause.is_change or (own.moves and clause.figure.unit == "percent"):
        # In "sales were strong, up 5% today" the subject is elsewhere, and is no price.
        has_subject = own.named or own.measures or "stock" in own.cues or last or not whole.says_more
        if others or not (has_subject and is_of_the_day and (own.direction or (clause and clause.direction))):
            return None
        return "change" if clause and currency_of(clause.figure.unit) else "move"
    if others:
        return None if own.moves or (others[0].startswith("trailing") and mention.resolver) else others[0]
    if currency_of(clause.figure.unit) and not clause.figure.is_scaled:
        if clause.is_base:
            return "previous_close" if last and is_of_the_day else None
        is_coin = any(each.asset and each.asset.kind == "coin" for each in own.named)
        is_quoted = is_coin or "stock" in own.cues or (own.named and whole.is_now) or (last and is_of_the_day)
        is_priced = own.measures and (own.named or "stock" in whole.cues or "trad" in clause.head or asked)
        if is_priced or (is_quoted and _LEADS_TO_PRICE.search(clause.head)):
            return "price"
    return asked[0] if len(asked) == 1 and not (own.measures or own.moves or last or whole.says_more) else None


def _judged(said: _Said, valuation: Valuation, lacking: str) -> Finding:
    books = valuation.books
    spans = said.basis.spans(books.calendar, books.latest) if said.basis and books else []
    if spans and spans[0].quarters == 4:
        possible = [valuation.of(said.name, spans[0])]
    elif said.basis and not said.basis.trailing and said.name in ON_FILINGS:
        return _finding(said, "unsupported", "It rests on figures for a period that is no year of the filings.")
    else:
        possible = [valuation.of(said.name), valuation.as_sent(said.name)]
    truths = list(filter(None, possible))
    if not truths:
        return _finding(said, "unsupported", lacking)
    truth = next((each for each in truths if _fits(said, each)), truths[0])
    told = f"The {MEASURES[said.name]['title']} of {valuation.asset} is {spelled(truth.quantity)}, {truth.source}."
    if (said.day and said.day != truth.time.date()) or (said.figure and not said.figure.suits(truth.quantity.unit)):
        return _finding(said, "unsupported", told)
    if truth.is_old:
        return _finding(said, "unsupported", f"{told} That is too old to stand for the present.", truth)
    move = valuation.of("move") if said.direction and said.name in ("price", "move", "change") else None
    if move and move.quantity.value * said.direction <= 0:
        went = "up" if move.quantity.value > 0 else "down" if move.quantity.value else "unchanged"
        return _finding(said, "wrong", f"It is {went} on the day. {told}", move, "direction")
    if _fits(said, truth):
        if said.says_more:
            return _finding(said, "unsupported", f"{told} Market data cannot settle the rest.", truth)
        return _finding(said, "supported", told, truth)
    closed = valuation.of("previous_close") if said.name == "price" else None
    if closed and _fits(said, closed):
        return _finding(said, "wrong", f"It is stale: that is the previous close. {told}", truth, "period")
    return _finding(said, "wrong", told, truth, "value")


def _fits(said: _Said, valued: Valued) -> bool:
    figure, truth = said.figure, valued.quantity
    if figure is None:
        return True
    if said.name in ("move", "change"):
        slack = MOVE_BAND * (100 if said.name == "move" else valued.data[0].value)
        return replace(figure, below=figure.below + slack, above=figure.above + slack).fits(truth)
    band = PRICE_BAND if said.name in OF_THE_DAY | {"year_high", "year_low"} else MULTIPLE_BAND
    return figure.widened(band).fits(truth) and figure.value * truth.value >= 0


def _finding(
    said: _Said, status: Status, note: str, valued: Valued | None = None, diagnosis: Diagnosis | None = None
) -> Finding:
    place = said.figure or said.mention.statement
    facts = tuple(valued.result.facts.values()) if valued else ()
    claim = Claim(
        text="",
        start=place.start,
        end=place.end,
        kind="figure" if said.figure else "direction",
        status=status,
        correction=spelled(valued.quantity) if valued and status == "wrong" else None,
        diagnosis=diagnosis,
        note=note,
        citations=tuple(cite_fact(fact, {}) for fact in facts if fact.origin == "table"),
    )
    mention = replace(said.mention, resolver=None, periods=None)  # it is for now, whatever the filings' periods
    return Finding(claim, mention, valued.quantity if valued else None, facts, support=float(status == "supported"))

"""Answers from market data and news, and the way to a listed company's filings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.answer.asking import BY_RULE, LONGEST_QUESTION
from tieout.answer.computed import computed
from tieout.answer.computing import clipped
from tieout.answer.declining import declined
from tieout.answer.routing import wants_advice
from tieout.answer.wording import LONGEST_TEXT
from tieout.core.answer import Answer, Point, Turn
from tieout.core.ledger import Entry, Ledger, Profile
from tieout.core.market import WHOLE_MARKET, Asset, News, Story, moment
from tieout.core.quantity import Quantity
from tieout.models.words import terms
from tieout.plan.assets import Assets
from tieout.plan.followup import leans
from tieout.plan.lexicon import FILLER
from tieout.plan.market import MOST_ASSETS, Request, request_of
from tieout.plan.planner import MOST_TURNS, Planner
from tieout.plan.question import read_question
from tieout.program.books import Books
from tieout.program.execute import run
from tieout.program.figures import Style
from tieout.program.syntax import numbers_in
from tieout.program.valuation import MEASURES, OF_THE_DAY, Valuation, Valued, spelled
from tieout.sources.market import NO_KEY, Market
from tieout.verify.fhri import Components
from tieout.verify.gate import rated

MOST_HEADLINES = 5
BEYOND_MEASURES = (
    "No filing speaks of today's market, and this is none of the measures that tieout works out from it: ask for a "
    "price, the day's move, the market cap, a multiple such as P/E, a yield, or news."
)
_NO_COMPANY = re.compile("names no company|has no filing of|library is empty")


@dataclass(frozen=True, slots=True)
class _Cell:
    """One measure of one stock or coin."""

    valuation: Valuation
    name: str
    valued: Valued

    @property
    def title(self) -> str:
        return MEASURES[self.name]["title"]


class MarketDesk:
    def __init__(self, planner: Planner, market: Market) -> None:
        self._planner, self._market = planner, market

    def answer(self, text: str, history: Sequence[Turn], entries: Sequence[Entry], least: float) -> Answer | None:
        """None for a question that is not about the market. Any other reply is final: no filing or LLM knows better."""
        turns = [*(turn.question for turn in history[-MOST_TURNS:] if turn.question.strip()), text]
        if max(map(len, turns)) > LONGEST_QUESTION:
            return None
        assets = self._assets(entries)
        if (request := request_of(turns, assets)) is None:
            stranger = self._stranger(turns, entries) if least else None
            return declined(_not_loaded(stranger)) if stranger else None
        if request.is_open and not text.lower().lstrip().startswith("why"):
            return None if wants_advice(text) else declined(BEYOND_MEASURES)
        if not self._market.has_key:
            return declined(f"{NO_KEY} For a figure that a filing states, name its date.")
        if least > BY_RULE:
            return declined(f"An answer from market data has a confidence of {BY_RULE}, under the {least:g} required.")
        if len(request.named) > MOST_ASSETS:
            return declined(f"That is {len(request.named)} stocks or coins: ask about at most {MOST_ASSETS} at a time.")
        if unlisted := next((each.company for each in request.named if each.asset is None), None):
            return declined(f"{unlisted.name} has no known US ticker: if it has one, ask with that, as in $TICKER.")
        if not request.measures:
            return self._headlines(text, [each.asset for each in request.named if each.asset] or [WHOLE_MARKET])
        return self._figures(text, request, read_question(text, assets.directory).style)

    def for_filings(self, text: str, history: Sequence[Turn], entries: Sequence[Entry]) -> list[Turn]:
        """The history as a new subject needs it: a turn about the market hands on only its company."""
        assets, turns = self._assets(entries), list(history[-MOST_TURNS:])
        asked = [turn.question[:LONGEST_QUESTION] for turn in turns]
        for number in range(len(turns)):
            request = request_of(asked[: number + 1], assets)
            if request and read_question(text[:LONGEST_QUESTION], assets.directory).content:
                names = " and ".join(each.asset.name for each in request.named if each.company and each.asset)
                turns[number] = Turn(f"How much for {names}?")
        return [*history[:-MOST_TURNS], *turns]

    def news(self, text: str, entries: Sequence[Entry]) -> News:
        """On the stocks and coins that a text names, or else the general stories that share its words. Best first."""
        if not self._market.has_key:
            return News()
        assets = self._assets(entries)
        named = [*assets.loaded(text), *assets.unloaded(text)]
        subjects = list(dict.fromkeys(each.asset for each in named if each.asset))[:MOST_ASSETS]
        news, asked = self._market.news(subjects or [WHOLE_MARKET]), set(terms(text)) - FILLER
        shared = {story: len(asked.intersection(terms(story.text))) for story in news.stories}
        stories = sorted((story for story in shared if subjects or shared[story]), key=lambda story: -shared[story])
        return replace(news, stories=tuple(stories))

    def with_fetch_hint(self, answer: Answer, text: str, entries: Sequence[Entry]) -> Answer:
        """A declined question may name a company that has no filing in scope."""
        if answer.status != "abstained" or answer.text.startswith(NO_KEY) or "`tieout fetch " in answer.text:
            return answer
        lacks_company = _NO_COMPANY.search(answer.text)
        if asset := self._unloaded(text, entries):
            return replace(answer, text=clipped(_not_loaded(asset) + ("" if lacks_company else f" {answer.text}")))
        if lacks_company:
            hint = "For a company that files with the SEC, use `tieout fetch TICKER`."
            return replace(answer, text=clipped(f"{answer.text} {hint}"))
        return answer

    def _assets(self, entries: Sequence[Entry]) -> Assets:
        return Assets(self._planner.directory_of(tuple(entries)), self._market.listings)

    def _stranger(self, turns: Sequence[str], entries: Sequence[Entry]) -> Asset | None:
        """The company that a question is about, where the planner would take it for the only one in scope."""
        assets, text = self._assets(entries), turns[-1]
        if not all(company.name for company in assets.directory.companies) or assets.loaded(text):
            return None
        before = request_of(turns[:-1], assets) if len(turns) > 1 else None
        if before and leans(read_question(text, assets.directory)) and not any(n.company for n in before.named):
            return next((each.asset for each in before.named if each.asset and each.asset.kind == "stock"), None)
        is_assumed = len(assets.directory.companies) == 1 and read_question(text, assets.directory).line_names
        return self._unloaded(text, entries) if is_assumed else None

    def _unloaded(self, text: str, entries: Sequence[Entry]) -> Asset | None:
        """A name that the filings in question use, as for a brand or a customer, is no call for another's."""
        for named in self._assets(entries).unloaded(text):
            if named.asset and named.asset.kind == "stock":
                companies = self._planner.companies(self._planner.read(text, (), entries), entries)
                if not any(each.index.is_printed(text[named.start : named.end]) for each in companies):
                    return named.asset
        return None

    def _figures(self, text: str, request: Request, style: Style) -> Answer:
        companies = {each.asset: each.company for each in request.named if each.asset}
        needs_more = not OF_THE_DAY.issuperset(request.measures)
        snapshot = self._market.snapshot(list(companies), fundamentals=needs_more)
        cells, gaps = [], []
        for asset, company in companies.items():
            books = self._planner.index_of(company).books if company and needs_more else None
            valuation = Valuation(asset, snapshot.data[asset], books, self._planner.metrics)
            spans = request.when.spans(books.calendar, books.latest) if request.when and books else []
            for name in request.measures:
                is_dated = not request.when or (spans and spans[0].quarters == 4)
                valued = valuation.of(name, *spans[:1]) if is_dated else None
                if valued and not _is_meaningless(name, valued):
                    cells.append(_Cell(valuation, name, valued))
                else:
                    gaps.append(_gap(valuation, name, valued, bool(snapshot.data[asset])))
        if not cells:
            return declined(clipped(" ".join(dict.fromkeys(gaps))), snapshot.notes)
        answer = _answer(cells, request.direction, style, [*dict.fromkeys(gaps), *snapshot.notes])
        is_fresh = not any(cell.valued.is_old for cell in cells)
        components = Components(grounding=1, numeric=float(is_fresh), temporal=float(is_fresh), citation=1)
        return rated(answer, text, len(companies), components, "Computed from the cited market data.")

    def _headlines(self, text: str, assets: Sequence[Asset]) -> Answer:
        news, about = self._market.news(assets), " and ".join(map(str, assets))
        said, stories = f"The latest headlines on {about}:", list[Story]()
        for story in news.stories[:MOST_HEADLINES]:
            line = f' "{story.headline}" ({story.outlet or story.provider}, {story.time:%Y-%m-%d}).'
            if len(said + line) <= LONGEST_TEXT:
                said, stories = said + line, [*stories, story]
        if not stories:
            return declined(clipped(f"No provider gave recent news on {about}."), news.notes)
        notes = ("Headlines are their outlets' words, unchecked. They do not prove why a price moved.", *news.notes)
        citations = tuple(story.citation for story in stories)
        answer = Answer(status="answered", text=said, confidence=BY_RULE, notes=notes, citations=citations)
        return rated(answer, text, len(assets), Components(grounding=1, citation=1), "Quoted from the cited headlines.")


def _not_loaded(asset: Asset) -> str:
    return f"No filing of {asset} is in scope: `tieout fetch {asset.symbol}` gets its latest."


def _is_meaningless(name: str, valued: Valued) -> bool:
    return "_to_" in name and valued.quantity.value < 0


def _gap(valuation: Valuation, name: str, valued: Valued | None, has_data: bool) -> str:
    asset, title = valuation.asset, MEASURES[name]["title"]
    if valued:
        return f"The {title} of {asset} has no meaning: it would be negative."
    if not has_data:
        return f"No provider gave a price for {asset}: check the symbol, and see the notes."
    if asset.kind == "stock" and name not in OF_THE_DAY and "formula" in MEASURES[name]:
        remedy = f"it needs a year's filed figures, which `tieout fetch {asset.symbol}` gets, and the market's"
        return f"The {title} of {asset} cannot be worked out: {remedy}."
    return f"No provider gave the {title} of {asset}."


def _answer(cells: Sequence[_Cell], direction: int, style: Style, notes: Sequence[str]) -> Answer:
    labelled = (f'"{cell.valuation.asset.symbol} {cell.title}": {cell.valued.result.program}' for cell in cells)
    program = cells[0].valued.result.program if len(cells) == 1 else f"{{{', '.join(labelled)}}}"
    program = f"{program} {'>' if direction > 0 else '<'} 0" if direction else program
    facts = {key: fact for cell in cells for key, fact in cell.valued.result.facts.items()}
    result = run(program, facts, numbers_in(program))
    sent = Ledger(name="", digest="", profile=Profile(), facts=tuple(f for f in facts.values() if f.period is None))
    books = [*filter(None, (cell.valuation.books for cell in cells)), Books([sent])]
    lead = [("Yes." if result.value else "No.")] if direction else []
    text = clipped(" ".join([*lead, *(_sentence(cell, style) for cell in cells)]))
    own = (note for cell in cells for note in cell.valued.notes)
    answer = computed(result, books, text, BY_RULE, list(dict.fromkeys([*own, *notes])))
    return replace(answer, series=tuple(map(_point, cells)) if len(cells) > 1 else ())


def _sentence(cell: _Cell, style: Style) -> str:
    asset, valued = cell.valuation.asset, cell.valued
    quantity, verb = valued.quantity, "was" if valued.is_old else "is"
    if cell.name == "price":
        return f"{asset} last traded at {spelled(quantity, style)}, {valued.source}."
    if cell.name in ("move", "change"):
        size = spelled(Quantity(abs(quantity.value), quantity.unit), style)
        moved = f"{'up' if quantity.value > 0 else 'down'} {size}" if quantity.value else "unchanged"
        return f"{asset} {verb} {moved} on the previous close, {valued.source}."
    span = valued.span
    year = f"the trailing twelve months to {replace(span, quarters=1)}" if span and span.quarter < 4 else span
    basis = f", on the figures for {year}" if year else ""
    return f"The {cell.title} of {asset} {verb} {spelled(quantity, style)}, {valued.source}{basis}."


def _point(cell: _Cell) -> Point:
    quantity, company = cell.valued.quantity, cell.valuation.asset.name
    return Point(
        label=cell.title, company=company, period=moment(cell.valued.time), value=quantity.value, unit=quantity.unit
    )

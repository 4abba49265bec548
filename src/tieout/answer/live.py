"""An answer from market data, or from headlines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.answer.asking import BY_RULE
from tieout.answer.computed import computed
from tieout.answer.declining import declined
from tieout.answer.wording import LONGEST_TEXT, clipped
from tieout.books.books import Books
from tieout.books.valuation import MEASURES, OF_THE_DAY, ON_FILINGS, Valuation, Valued, spelled
from tieout.core.answer import Answer, Point
from tieout.core.ledger import Ledger, Profile
from tieout.core.market import Asset, Story, moment
from tieout.core.quantity import Quantity
from tieout.language.numbers import style_of
from tieout.plan.market import Request
from tieout.program.execute import run
from tieout.program.figures import Style
from tieout.program.syntax import numbers_in
from tieout.resolve.interpreter import Interpreter
from tieout.sources.market import Market
from tieout.verify.fhri import Components
from tieout.verify.gate import rated

MOST_HEADLINES = 5


@dataclass(frozen=True, slots=True)
class _Cell:
    """One measure of one stock or coin."""

    valuation: Valuation
    name: str
    valued: Valued

    @property
    def title(self) -> str:
        return MEASURES[self.name]["title"]


def figures(text: str, request: Request, interpreter: Interpreter, market: Market) -> Answer:
    companies = {each.asset: each.company for each in request.named if each.asset}
    needs_more = not OF_THE_DAY.issuperset(request.measures)
    snapshot = market.snapshot(list(companies), fundamentals=needs_more)
    cells, gaps, style = [], [], style_of(text)
    for asset, company in companies.items():
        books = interpreter.books_of(company) if company and needs_more else None
        valuation = Valuation(asset, snapshot.data[asset], books, interpreter.metrics)
        spans = request.when.spans(books.calendar, books.latest) if request.when and books else []
        for name in request.measures:
            is_dated = not request.when or (spans and spans[0].quarters == 4)
            valued = valuation.of(name, *spans[:1]) if is_dated else None
            if valued and not _objection(name, valued):
                cells.append(_Cell(valuation, name, valued))
            else:
                gaps.append(_gap(valuation, name, valued, bool(snapshot.data[asset])))
    if not cells:
        return declined(clipped(" ".join(dict.fromkeys(gaps))), snapshot.notes)
    answer = _answer(cells, request.direction, style, [*dict.fromkeys(gaps), *snapshot.notes])
    is_fresh = not any(cell.valued.is_old for cell in cells)
    components = Components(grounding=1, numeric=float(is_fresh), temporal=float(is_fresh), citation=1)
    return rated(answer, text, len(companies), components, "Computed from the cited market data.")


def headlines(text: str, assets: Sequence[Asset], market: Market) -> Answer:
    news, about = market.news(assets), " and ".join(map(str, assets))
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


def _objection(name: str, valued: Valued) -> str | None:
    if name in ("move", "change") and valued.is_old:
        return f"is not known: the last quote is {valued.source}"
    return "has no meaning: it would be negative" if "_to_" in name and valued.quantity.value < 0 else None


def _gap(valuation: Valuation, name: str, valued: Valued | None, has_data: bool) -> str:
    asset, title = valuation.asset, MEASURES[name]["title"]
    if valued:
        return f"The {title} of {asset} {_objection(name, valued)}."
    if not has_data:
        return f"No provider gave a price for {asset}: check the symbol, and see the notes."
    if asset.kind == "stock" and name in ON_FILINGS:
        remedy = f"it needs a year's filed figures, which `tieout fetch {asset.symbol}` gets, and the market's"
        lack = "the filings lack a part of it, and no provider gave it"
        return f"The {title} of {asset} cannot be worked out: {lack if valuation.books else remedy}."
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
    quantity = valued.quantity
    if cell.name == "price":
        return f"{asset} last traded at {spelled(quantity, style)}, {valued.source}."
    if cell.name in ("move", "change"):
        size = spelled(Quantity(abs(quantity.value), quantity.unit), style)
        moved = f"{'up' if quantity.value > 0 else 'down'} {size}" if quantity.value else "unchanged"
        return f"{asset} is {moved} on the previous close, {valued.source}."
    span = valued.span
    year = f"the trailing twelve months to {replace(span, quarters=1)}" if span and span.quarter < 4 else span
    verb, basis = "was" if valued.is_old else "is", f", on the figures for {year}" if year else ""
    return f"The {cell.title} of {asset} {verb} {spelled(quantity, style)}, {valued.source}{basis}."


def _point(cell: _Cell) -> Point:
    quantity, company = cell.valued.quantity, cell.valuation.asset.name
    return Point(
        label=cell.title, company=company, period=moment(cell.valued.time), value=quantity.value, unit=quantity.unit
    )

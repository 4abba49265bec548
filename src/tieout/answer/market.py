"""Route what the library's filings cannot answer: to the market, to the news, or to `fetch`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.answer.asking import BY_RULE
from tieout.answer.declining import declined
from tieout.answer.live import figures, headlines
from tieout.answer.routing import is_general, wants_advice
from tieout.answer.wording import clipped
from tieout.books.valuation import MEASURES
from tieout.core.answer import Answer, Turn
from tieout.core.ledger import Entry
from tieout.core.market import WHOLE_MARKET, Asset, News
from tieout.language.lexicon import FILLER
from tieout.models.words import terms
from tieout.plan.assets import Assets, is_strange
from tieout.plan.linking import Linking
from tieout.plan.market import MOST_ASSETS, may_be_market, request_of, states, talk_of
from tieout.program.definitions import find
from tieout.resolve.interpreter import MOST_TURNS
from tieout.sources.market import NO_KEY, Market

BEYOND_MEASURES = (
    "No filing speaks of today's market, and this is none of the measures that tieout works out from it: ask for a "
    "price, the day's move, the market cap, a multiple such as P/E, a yield, or news."
)
_NO_COMPANY = re.compile("names no company|has no filing of|library is empty")


class MarketDesk:
    def __init__(self, linking: Linking, market: Market) -> None:
        self._linking, self._interpreter, self._market = linking, linking.interpreter, market

    def answer(self, text: str, history: Sequence[Turn], entries: Sequence[Entry], least: float) -> Answer | None:
        """None for a question that is the filings' to answer. Any other reply is final, even for an LLM."""
        turns = [*(turn.question for turn in history[-MOST_TURNS:] if turn.question.strip()), text]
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
        for each in request.named:
            if each.asset and (holder := assets.new_holder(each)):
                remedy = f"if that is its new name, `tieout fetch {holder.ticker}` shows it"
                return declined(f"The SEC lists {holder.ticker} as {holder.title}, not {each.asset.name}: {remedy}.")
        if not request.measures:
            return headlines(text, [each.asset for each in request.named if each.asset] or [WHOLE_MARKET], self._market)
        return figures(text, request, self._interpreter, self._market)

    def for_filings(self, text: str, history: Sequence[Turn], entries: Sequence[Entry]) -> list[Turn]:
        """The history as a new subject needs it: a turn about the market hands on only its company."""
        assets, turns = self._assets(entries), list(history[-MOST_TURNS:])
        asked = [turn.question for turn in turns]
        for number in range(len(turns)):
            request = request_of(asked[: number + 1], assets)
            if request and talk_of(text, assets).says_more:
                names = " and ".join(each.asset.name for each in request.named if each.company and each.asset)
                turns[number] = Turn(f"How much for {names}?")
        return [*history[:-MOST_TURNS], *turns]

    def vetted(self, answer: Answer, text: str, entries: Sequence[Entry]) -> Answer:
        """The nearest row to a past price or multiple is most often something else."""
        if not may_be_market(text) or (answer.status == "abstained" and _NO_COMPANY.search(answer.text)):
            return answer
        assets = self._assets(entries)
        talk = talk_of(text, assets)
        if talk.rest or len(talk.measures) != 1 or not all(company.name for company in assets.directory.companies):
            return answer
        [measure] = talk.measures
        is_other = measure.startswith("trailing") or (measure == "price" and "stock" not in talk.cues)
        if is_other or states(" ".join([answer.text, *self._settings(answer)]), measure):
            return answer
        reason = f"The filings do not clearly state the stock's {MEASURES[measure]['title']} then"
        nearest = [answer] if answer.status == "answered" else answer.alternatives[:1]
        notes = [f"Nearest, not the answer: {each.text}" for each in nearest]
        return declined(f"{reason}, and tieout has no price history.", notes)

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
        if answer.status != "abstained" or "`tieout fetch " in answer.text:
            return answer
        lacks_company = _NO_COMPANY.search(answer.text)
        if asset := self._unloaded(text, entries):
            return replace(answer, text=clipped(_not_loaded(asset) + ("" if lacks_company else f" {answer.text}")))
        if lacks_company:
            hint = "For a company that files with the SEC, use `tieout fetch TICKER`."
            return replace(answer, text=clipped(f"{answer.text} {hint}"))
        return answer

    def _settings(self, answer: Answer) -> Iterator[str]:
        """The row of each cited cell, and what introduces its table."""
        for citation in (each for each in answer.citations if each.kind == "cell"):
            ledger = self._interpreter.corpus.ledger(citation.document)
            sources = {fact.source for fact in ledger.facts if fact.id == citation.id}
            yield citation.row or ""
            yield from (f"{table.title} {table.introduction}" for table in ledger.tables if table.id in sources)

    def _assets(self, entries: Sequence[Entry]) -> Assets:
        return Assets(self._interpreter.directory_of(tuple(entries)), self._market.listings)

    def _stranger(self, turns: Sequence[str], entries: Sequence[Entry]) -> Asset | None:
        """The company that a question is about, where it might be taken for the only one in scope."""
        assets = self._assets(entries)
        if not all(company.name for company in assets.directory.companies):
            return None
        for count in range(len(turns), 0, -1):  # a question keeps the company of the turns before it
            text, is_last = turns[count - 1], count == len(turns)
            if assets.loaded(text):
                break
            if not is_last and (request := request_of(turns[:count], assets)):
                others = (each.asset for each in request.named if each.asset and not each.company)
                return next((asset for asset in others if asset.kind == "stock"), None)
            asset, is_alone = self._unloaded(text, entries), len(assets.directory.companies) == 1
            if asset and (not is_last or (is_alone and self._asks_for_a_line(text, entries))):
                return asset
            if is_general(text, assets.directory):
                break
        return None

    def _asks_for_a_line(self, text: str, entries: Sequence[Entry]) -> bool:
        """Or for a metric, which any company's filings would answer for."""
        parses = self._interpreter.understand([text], entries).parses
        return any(find(leaf.words(), self._interpreter.metrics) for each in parses for leaf in each.query.leaves)

    def _unloaded(self, text: str, entries: Sequence[Entry]) -> Asset | None:
        """A listed company that it names, unless the filings that it is put to use that word themselves."""
        assets = self._assets(entries)
        for named in assets.unloaded(text):
            if named.asset and named.asset.kind == "stock":
                known = {company for each in assets.directory.mentions(text) for company in each.companies}
                implied = assets.directory.owners(text) or assets.directory.companies
                asked = known or (implied if len(implied) == 1 else ())
                indexes = (self._linking.index_of(self._interpreter.books_of(company)) for company in asked)
                if all(is_strange(text[named.start : named.end], index) for index in indexes):
                    return named.asset
        return None


def _not_loaded(asset: Asset) -> str:
    return f"No filing of {asset} is in scope: `tieout fetch {asset.symbol}` gets its latest."

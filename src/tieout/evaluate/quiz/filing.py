"""The figures of a filing that a question can name without doubt, and the gold that rests on them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypedDict

from tieout.core.citations import cite_fact
from tieout.core.ledger import Fact, Ledger
from tieout.core.period import Span
from tieout.evaluate.gold import Evidence
from tieout.ledger.lines import LINES
from tieout.ledger.ties.accounts import accounts_of
from tieout.ledger.ties.footing import sums_of

_WORDS = re.compile(r"[^\W\d][^\d():;—]{3,70}")  # without dates, footnote marks or asides
_VAGUE = re.compile(r"(?:all )?other\b.{0,12}$|(?:sub)?totals?$|net$|less\b|.*\b(?:balances?|beginning|end)\b", re.I)
_NOTE = re.compile(r"(?:note\s*)?\(?(\d{1,2})\b", re.I)
_BEFORE_A_NAME = r"(?:^|\d, |\b(?:had|recorded|recognized|incurred) )(?:the |our )?"
_BEFORE_AN_AMOUNT = r" (?:was|were|of|totall?ed|amounted to) (?:approximately )?\W?\d"
_LEANS_ON_CONTEXT = re.compile(r",|\b(?:related|these|this|such|remaining|additional|amounts?)\b", re.I)


@dataclass(frozen=True, slots=True)
class Figure:
    """An amount of money, with the words that single it out."""

    name: str
    span: Span
    fact: Fact

    @property
    def value(self) -> Decimal:
        return self.fact.value

    @property
    def called(self) -> list[str]:
        """What an answer may call it."""
        titles = [LINES[self.fact.line].title] if self.fact.line else []
        return sorted({name.lower() for name in (next(_names(self.fact)), *titles)})

    @property
    def when(self) -> str:
        return f"{'in' if self.span.quarters else 'at'} {self.span}"


class Basis(TypedDict):
    """The fields that every made question has."""

    documents: list[str]
    evidence: list[Evidence]
    steps: list[str]
    made_by: str


class Filing:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.company = ledger, ledger.profile.company
        self.sentences = {sentence.id: sentence for sentence in ledger.sentences}
        self._accounts = [account for account in accounts_of(ledger) if not account.table.parent_only]
        self._cells = [fact for account in self._accounts for fact in account.facts]

    @cached_property
    def statements(self) -> list[Figure]:
        """The income statement, balance sheet and cash flow statement."""
        main = (each for each in self._accounts if each.table.statement in ("income", "balance_sheet", "cash_flow"))
        return self._named(fact for account in main for fact in account.facts)

    def line(self, name: str, span: Span) -> Figure | None:
        return next((each for each in self.statements if (each.fact.line, each.span) == (name, span)), None)

    def notes(self) -> Iterator[tuple[str, list[Figure]]]:
        """Each note that the filing refers to, by its number."""
        referred = {link.target for link in self.ledger.links if link.kind == "reference"}
        for node in self.ledger.nodes:
            if node.kind == "section" and node.id in referred and (number := _NOTE.match(node.title)):
                yield number[1], self._named(fact for fact in self._cells if node.title in fact.section)

    @cached_property
    def breakdowns(self) -> list[list[Figure]]:
        """The named parts of each total that has three or more, all positive, and that foots exactly."""
        named = {figure.fact.id: figure for figure in (*self._named(self._cells), *self.statements)}
        found = []
        for each in (each for account in self._accounts for each in sums_of(account.facts, across=False)):
            parts = [named[fact.id] for _, fact in each.parts if fact.id in named]
            is_plain = all(sign * fact.value > 0 < fact.value for sign, fact in each.parts)
            if is_plain and each.expected == each.total.value and len(parts) > 2 and len({p.span for p in parts}) == 1:
                found.append(parts)
        return found

    def stated(self) -> list[Figure]:
        """Amounts that a sentence plainly gives, and that are not a rounding of a cell."""
        figures = self._named(fact for fact in self.ledger.facts if fact.origin != "figure")
        said = (each for each in figures if each.fact.origin == "text" and self._is_plainly_said(each))
        return [figure for figure in said if not any(_is_rounding(figure.fact, cell) for cell in self._cells)]

    def basis(self, figures: Sequence[Figure], *steps: str) -> Basis:
        cited = [cite_fact(figure.fact, self.sentences) for figure in figures]
        evidence = [
            Evidence(doc=c.document, text=c.text, page=c.page, id=c.id, row=c.row, column=c.column) for c in cited
        ]
        lookups = [f"{figure.name} {figure.when} = {figure.value:,f}" for figure in figures]
        return Basis(documents=[self.ledger.name], evidence=evidence, steps=[*lookups, *steps], made_by="machine")

    def _is_plainly_said(self, figure: Figure) -> bool:
        """The name is a whole subject or object, so that no other words narrow it, and the year is there too."""
        sentence = self.sentences[figure.fact.source].text
        says = rf"{_BEFORE_A_NAME}{re.escape(figure.name)}{_BEFORE_AN_AMOUNT}"
        is_specific = " " in figure.name and not _LEANS_ON_CONTEXT.search(figure.name)
        return is_specific and str(figure.span.year) in sentence and bool(re.search(says, sentence, re.I))

    def _named(self, facts: Iterable[Fact]) -> list[Figure]:
        """Those to which their label, or their label and heading, gives one amount among `facts`."""
        profile = self.ledger.profile
        figures = [
            Figure(name, span, fact)
            for fact in facts
            if fact.unit == profile.currency and not fact.qualifier
            if fact.period and (span := profile.calendar.span(fact.period))
            for name in _names(fact)
        ]
        amounts = defaultdict(set)
        for figure in figures:
            amounts[figure.name.lower(), figure.span].add(abs(figure.value))
        named: dict[str, Figure] = {}
        for figure in figures:
            name, span = figure.name.lower(), figure.span
            is_a_balances_move = span.quarters and (name, span.closing) in amounts  # "inventories", in cash flows
            if figure.value and len(amounts[name, span]) == 1 and not is_a_balances_move:
                named.setdefault(figure.fact.id, figure)
        return list(named.values())


def _names(fact: Fact) -> Iterator[str]:
    """Shortest first."""
    label, heading = (text.strip(" :®™") for text in (fact.label, "".join(fact.path[-1:])))
    if _WORDS.fullmatch(label) and not _VAGUE.match(label):
        yield label
        if _WORDS.fullmatch(heading):
            yield f"{label} (under {heading})"


def _is_rounding(stated: Fact, cell: Fact) -> bool:
    return stated.end == cell.end and abs(abs(cell.value) - abs(stated.value)) <= stated.last_digit / 2

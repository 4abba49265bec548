"""A leaf's figures: those that the resolver finds, and the metrics that are worked out as the leaf says."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from math import prod

from tieout.core.period import Span
from tieout.language.query import Query
from tieout.ledger.bases.words import senses_of
from tieout.ledger.lines import LINES
from tieout.ledger.tables.statements import statement_named
from tieout.program.bound import Bound
from tieout.program.definitions import find
from tieout.program.metrics import Binder, Binding, Metrics, operands
from tieout.resolve.figures.figure import IMPLAUSIBLE, UNLIKELY, WORTH_TRYING, Figure, preferred, weighed
from tieout.resolve.figures.periods import held, reaching
from tieout.resolve.figures.ranges import as_range
from tieout.resolve.leaves import wanted_by
from tieout.resolve.measure import Measure, Move, Wanted
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.timing import undated_words

BY_NAME = 0.99  # the chance that an operand which is the very name of a line means that line
_THE_USUAL_YEAR = re.compile(r"365(?:[- ]days?(?: year)?)?", re.IGNORECASE)
_WHICH_BALANCE = re.compile(
    r"(?:(?:on|using) )?(?:(?P<average>average|avg\.?)"
    r"|closing|ending|(?:year|period|quarter)[- ]end|end[- ]of[- ](?:year|period))"
    r"(?: balances?$| (?P<what>.+)|$)",
    re.IGNORECASE,
)


def resolved(leaf: Query, scope: Scope, move: Move | None = None) -> list[Figure]:
    """The likeliest first. `scope` is the one outside the leaf."""
    wanted, scope = _wanted(leaf, scope.within(leaf), move), scope.within(leaf)
    if on_balances := _on_the_balances_asked(leaf, wanted, scope):
        return [on_balances]
    found = weighed((_averaged(each, wanted), _fitness(each, wanted, scope)) for each in candidates(wanted, scope))
    if "guidance" in wanted.senses:
        found = [as_range(each) for each in found]
    if (wanted.owners or _is_adjusted(wanted)) and 1 - sum(each.probability for each in found) > WORTH_TRYING:
        found = preferred(found, _from_own_rows(wanted, scope))
    return sorted((each for each in found if each.probability > UNLIKELY), key=lambda each: -each.probability)


def by_name(leaf: Query, scope: Scope) -> Figure | None:
    """The line that an operand names exactly, unless its period is in doubt. It costs no search."""
    wanted, scope = _wanted(leaf, scope.within(leaf), None), scope.within(leaf)
    if wanted.owners or wanted.without or not all(map(_is_as_reported, wanted.bases)):
        return None
    metrics = scope.resolver.catalog.metrics
    if (name := _line_named(wanted, metrics)) is None:
        return None
    measure = Measure(metrics.title_of(name), cache(partial(scope.resolver.named, name)), name=name)
    spans = [span for span in scope.timing.lasts if measure.bind(span)]
    if not scope.timing.whens:  # the latest full year of a flow, and the latest balance
        spans = sorted(spans, key=lambda span: -span.last if LINES[name].balance else 0)[:1]
    if len(set(map(measure.bind, spans))) != 1:
        return None
    figure = Figure(measure, spans[0], BY_NAME, scope.books)
    # Where the line takes in other things, a note may print what was named alone.
    return None if any(" and other" in fact.label.lower() for fact in figure.facts[:1]) else figure


def candidates(wanted: Wanted, scope: Scope) -> list[Figure]:
    found = scope.resolver.resolve(wanted, scope.timing)
    return [Figure(e.measure, e.span, e.probability, scope.books) for e in found if e.probability > UNLIKELY / 4]


def _wanted(leaf: Query, scope: Scope, move: Move | None) -> Wanted:
    if leaf.operands or any(leaf.operation(setting) for setting in ("of", "at", "co")):
        raise UnresolvedError("The question does not ask for one figure.")
    wanted, metrics = wanted_by(leaf, scope.text, move), scope.resolver.catalog.metrics
    wanted = replace(wanted, what=_without_its_statement(leaf, metrics))
    return replace(wanted, what=" ".join((*undated_words(scope.when), wanted.what)))


def _without_its_statement(leaf: Query, metrics: Metrics) -> str:
    """To name the statement that a line is on, or that a metric is taken from, says nothing more of it."""
    statements = {span: kind for span in leaf.spans() if (kind := statement_named(span))}
    what = " ".join(span for span in leaf.spans() if span not in statements)
    name = find(what, metrics)
    return what if name and (name not in LINES or {*statements.values()} <= {LINES[name].statement}) else leaf.words()


def _line_named(wanted: Wanted, metrics: Metrics) -> str | None:
    """A leaf may add to its name that a balance is the closing one."""
    which = _WHICH_BALANCE.fullmatch(wanted.what)
    is_closing = which is not None and not which["average"]
    line = LINES.get(find(wanted.what, metrics) or (which and is_closing and find(which["what"] or "", metrics)) or "")
    return line.name if line and (line.balance or not is_closing) else None


def _is_as_reported(basis: str) -> bool:
    return (senses_of(basis) == {"reported"} and len(basis.split()) < 3) or basis.lower() == "unadjusted"


def _is_adjusted(wanted: Wanted) -> bool:
    return bool(wanted.bases) and wanted.senses == {"adjusted"}


def _fitness(figure: Figure, wanted: Wanted, scope: Scope) -> float:
    """The name of a line is no percentage, nor that of a ratio an amount, unless a row bears that very name."""
    metrics = scope.resolver.catalog.metrics
    name = find(wanted.what, metrics)
    if name is None or figure.measure.is_move or not (figure.measure.item and figure.unit):
        return 1
    is_a_rate = figure.unit in ("percent", "ratio")
    if name in LINES:
        return IMPLAUSIBLE if is_a_rate and LINES[name].unit == "money" else 1
    is_so_named = wanted.what.lower() in figure.measure.title.lower()
    metric = metrics.get(name)
    is_a_percentage = metric is not None and ast.unparse(metric.formula).startswith("percent(")
    return IMPLAUSIBLE if is_a_percentage and not (is_a_rate or is_so_named) else 1


def _averaged(figure: Figure, wanted: Wanted) -> Figure:
    """A line of the balance sheet that is asked for as an average is that of its opening and closing balances."""
    which = _WHICH_BALANCE.fullmatch(wanted.what)
    is_on_a_day = figure.is_balance and (figure.measure.name or figure.line)
    return held(figure) if which and which["average"] and is_on_a_day else figure


def _on_the_balances_asked(leaf: Query, wanted: Wanted, scope: Scope) -> Figure | None:
    """A metric whose leaf says which balances to take: "DSO, on year-end receivables"."""
    resolver = scope.resolver
    spans = [span for span in (*leaf.spans(), *leaf.spans("basis")) if not _THE_USUAL_YEAR.fullmatch(span)]
    said = {span: which for span in spans if (which := _WHICH_BALANCE.fullmatch(span))}
    if not said or wanted.owners:
        return None
    metrics, kinds = resolver.catalog.metrics, {bool(which["average"]) for which in said.values()}
    name = find(" ".join(span for span in spans if span not in said), metrics)
    balances = {find(which["what"], metrics) for which in said.values() if which["what"]}
    if name is None or len(kinds) > 1 or not balances <= metrics.parts_of(name):
        return None
    on_closing = partial(Binder(resolver.line, averages=False, metrics=metrics).bind, name)
    bind, word = (partial(resolver.named, name), "average") if kinds.pop() else (on_closing, "closing")
    span = next((each for each in scope.timing.lasts if bind(each)), None)
    if span is None or (word == "average" and bind(span) == on_closing(span)):
        return None  # its formula takes no average
    return Figure(Measure(f"{metrics.title_of(name)} on {word} balances", bind, name=name), span, BY_NAME, scope.books)


def _from_own_rows(wanted: Wanted, scope: Scope) -> Iterator[Figure]:
    """A metric that is worked out from a part's rows or from adjusted ones, such as a segment's margin."""
    metrics = scope.resolver.catalog.metrics
    for whole in candidates(replace(wanted, owners=(), bases=(), move=None), scope)[:2]:
        name = whole.measure.name or ""
        if name in LINES or whole.probability < WORTH_TRYING / 4 or (metric := metrics.get(name)) is None:
            continue
        rows = _OwnRows(wanted, replace(scope, span=whole.span))
        # A filing may print a part's EBITDA, though not what that is made of.
        parts = {each.id for each in operands(metric.formula) if metrics.get(each.id) and each.id not in LINES}
        printed: dict[str, Binding] = {part: partial(rows.bind, part) for part in parts if rows.row(part)}
        title = f"{whole.measure.title} ({', '.join((*wanted.owners, *wanted.bases))})"
        measure = Measure(title, partial(Binder(rows.bind, printed, metrics=metrics).bind, name), name=name)
        figure = replace(whole, measure=measure)
        if figure.quantity and (used := rows.used_in(figure)):
            is_a_share = figure.unit == "percent" and any(each.id == "revenue" for each in operands(metric.formula))
            weight = IMPLAUSIBLE if is_a_share and abs(figure.quantity.value) >= 100 else 1
            yield replace(figure, probability=weight * prod(e.probability for e in used) * whole.probability**0.5)


class _OwnRows:
    """The rows that stand for lines, for a leaf's owner and on its basis."""

    def __init__(self, wanted: Wanted, scope: Scope) -> None:
        self.wanted, self.scope = wanted, scope
        self.rows: dict[str, Figure | None] = {}

    def row(self, name: str) -> Figure | None:
        if name not in self.rows:
            # Few companies adjust their revenue, and the rest take an adjusted margin on the reported one.
            is_optional = name == "revenue" and _is_adjusted(self.wanted)
            self.rows[name] = self._best(name, self.wanted.bases) or (self._best(name, ()) if is_optional else None)
        return self.rows[name]

    def bind(self, name: str, span: Span) -> Bound | None:
        row = self.row(name)
        row = row and reaching(row, [span], lambda at: self._candidates(name, self.wanted.bases, at))
        return row.measure.bind(span) if row else None

    def used_in(self, figure: Figure) -> list[Figure]:
        """None, where two lines are one cell."""
        used = [row for row in self.rows.values() if row and row.facts and row.facts[0] in figure.facts]
        return used if len({row.facts[0].id for row in used}) == len(used) else []

    def _candidates(self, name: str, bases: tuple[str, ...], span: Span | None) -> list[Figure]:
        wanted = Wanted(self.scope.resolver.catalog.metrics.title_of(name), self.wanted.owners, bases)
        found = candidates(wanted, replace(self.scope, span=span))
        return [each.unsigned() if name in LINES and LINES[name].sign == "positive" else each for each in found]

    def _best(self, name: str, bases: tuple[str, ...]) -> Figure | None:
        best = next(iter(self._candidates(name, bases, self.scope.span)), None)
        if best is None or best.probability < 0.3 or (best.measure.name and (self.wanted.owners or bases)):
            return None
        is_on_basis = not (bases and _is_adjusted(self.wanted)) or any("adjusted" in each.basis for each in best.facts)
        return best if is_on_basis else None

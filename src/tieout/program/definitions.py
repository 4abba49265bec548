"""House definitions: the names and formulas that users write, as metrics, and what makes one unfit to keep."""

import ast
import difflib
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

from tieout.core.errors import InputError, ProgramError
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES
from tieout.models.words import stem, words
from tieout.program.execute import run
from tieout.program.fractions import with_explicit_fractions
from tieout.program.functions import OF_QUANTITIES
from tieout.program.metrics import BUILT_IN, METRICS, NAMES, SIGNS, Metric, Metrics, aliases_of, operands, title_of
from tieout.program.syntax import parse
from tieout.program.units import NUMBER, UnitError

Key = tuple[str, ...]
LONGEST_NAME = 60
LONGEST_FORMULA = 500
MOST_FIGURES = 200  # in a formula with all its names written out
_LONGEST_PHRASE = 10  # words
_OVER_TIME = ("optional", "prior", "yearly", "mean")
FUNCTIONS = (*OF_QUANTITIES, "either", *_OVER_TIME)
_SAMPLE_UNITS = {"money": "XXX", "per_share": "XXX/share"}
_WORD = re.compile(r"[^\W_]+(?:[&'’.][^\W_]+)*")
_TYPED_SIGNS = str.maketrans("×÷−–", "*/--")


def key_of(name: str) -> Key:
    """What all the spellings of a name share: "Owner's earnings" is "owner_earnings"."""
    return tuple(map(stem, _words(name)))


def symbol_of(name: str) -> str:
    """How a formula writes a definition's name. One that replaces a built-in line or metric has that one's symbol."""
    return _replaceable().get(key_of(name)) or "_".join(_words(name)).replace(".", "_")


def term_of(symbol: str) -> str:
    """What stands for a house definition's name in a question and in the index. No word has this stem."""
    return f"={symbol}"


def find(name: str, metrics: Metrics) -> str | None:
    """The symbol of the line, metric or house definition that has exactly this name."""
    return _coined(metrics).get(key_of(name)) or _built_in().get(key_of(name))


def mentions(text: str, metrics: Metrics) -> Iterator[tuple[int, int, str]]:
    """Where a text says the name of a house definition that replaces nothing, and not inside some longer name."""
    coined = _coined(metrics)
    found = list(_WORD.finditer(text)) if coined else []
    ends = ((a.start(), b.end()) for n, a in enumerate(found) for b in found[n : n + _LONGEST_PHRASE])
    keys = {(start, end): key_of(text[start:end]) for start, end in ends if not re.search(r"[.;?] ", text[start:end])}
    named = [place for place, key in keys.items() if key in coined or key in _built_in()]
    for start, end in named:
        if keys[start, end] in coined and sum(first <= start and end <= last for first, last in named) == 1:
            yield start, end, coined[keys[start, end]]


def house_metrics(formulas: Mapping[str, str]) -> Metrics:
    """From each definition's formula, by its name."""
    if not formulas:
        return BUILT_IN
    symbols = _built_in() | {key_of(name): symbol_of(name) for name in formulas}
    as_written = Metrics([_metric(name, formula, symbols) for name, formula in formulas.items()])
    return Metrics([_explicit(metric, as_written) for metric in as_written.house.values()])


def check_name(name: str) -> None:
    symbol = symbol_of(name)
    if len(name) > LONGEST_NAME or len(key_of(name)) > _LONGEST_PHRASE:
        raise InputError(f"A name may have {LONGEST_NAME} characters and {_LONGEST_PHRASE} words at most: shorten it.")
    if not (symbol.isidentifier() and name.isprintable() and name[0].isalpha()):
        raise InputError(f'{name!r} cannot be a name: use words that start with a letter, such as "net debt".')
    if keyword.iskeyword(symbol) or symbol in (*FUNCTIONS, "period_days"):
        raise InputError(f"{name} is a word of the formula language: choose another name.")


def check(symbol: str, metrics: Metrics) -> None:
    """Raise ProgramError, with the cause, where a house definition could never give a figure."""
    metric = metrics.house[symbol]
    for operand in operands(metric.formula):
        if operand.id not in (*metrics.names, "period_days"):
            raise ProgramError(
                f"There is no line, metric or definition named {operand.id}: {_remedy(operand.id, metrics)}"
            )
    if cycle := _cycle((symbol,), metrics):
        raise ProgramError(
            f"{metric.title} would depend on itself ({' → '.join(cycle)}): write one of them without the other."
        )
    if not any(operand.id != "period_days" for operand in operands(metric.formula)):
        raise ProgramError("The formula uses no figure of the filings: name a line or a metric in it.")
    unit = _Sample(metrics).of_name(symbol)
    wanted = _Sample(BUILT_IN).of_name(symbol) if symbol in NAMES else unit
    # A rule of thumb has its threshold in one unit. Any other rate may be a percentage or a ratio.
    if unit != wanted and (metric.judgement or {unit, wanted} != {"percent", "ratio"}):
        raise ProgramError(
            f"This would replace {metric.title}, which is in {_in_words(wanted)}, with a figure in {_in_words(unit)}: "
            "change the formula or the name."
        )


def users_of(symbol: str, metrics: Metrics) -> list[str]:
    """The symbols of the other house definitions whose formulas name one."""
    others = (metric for metric in metrics.house.values() if metric.name != symbol)
    return [metric.name for metric in others if any(operand.id == symbol for operand in operands(metric.formula))]


def _words(name: str) -> list[str]:
    return words(re.sub(r"['’]s\b", "", name).replace("&", " and ").replace("%", " percent "))


@cache
def _built_in() -> dict[Key, str]:
    return {key_of(alias): name for name in NAMES for alias in aliases_of(name)} | {key_of(n): n for n in NAMES}


@cache
def _replaceable() -> dict[Key, str]:
    """The built-in names, short forms and initials. A looser alias may mean another figure to whoever defines it."""
    return {
        key: name
        for key, name in _built_in().items()
        if any(_is_short_for(key, key_of(full)) for full in (name, title_of(name)))
        or key in (key_of("".join(word[0] for word in _words(alias))) for alias in aliases_of(name))
    }


def _is_short_for(short: Key, full: Key) -> bool:
    """Whether the full name has all its letters, in order."""
    letters = iter("".join(full))
    return all(letter in letters for letter in "".join(short))


def _coined(metrics: Metrics) -> dict[Key, str]:
    return {key_of(metric.title): symbol for symbol, metric in metrics.house.items() if symbol not in NAMES}


def _metric(name: str, formula: str, symbols: Mapping[Key, str]) -> Metric:
    tree = _parsed(formula)
    for operand in operands(tree):
        key = key_of(operand.id)
        built_in = _built_in().get(key) if key == key_of(name) else None  # in its own formula, as for a replaced name
        operand.id = built_in or symbols.get(key, operand.id)
    symbol, written = symbol_of(name), f"{name} = {formula}"
    if symbol in METRICS:
        return replace(METRICS[symbol], formula=tree, written=written)
    title = title_of(symbol) if symbol in LINES else name
    return Metric(symbol, title, (title,), tree, judgement=None, any_divisor=False, written=written)


def _explicit(metric: Metric, metrics: Metrics) -> Metric:
    sample = _Sample(metrics)
    try:
        sample.of_name(metric.name)
        return replace(metric, formula=with_explicit_fractions(metric.formula, sample.units))
    except ProgramError:
        return metric  # it can give no figure, and `check` says why


def _parsed(formula: str) -> ast.expr:
    if len(formula) > LONGEST_FORMULA:
        raise ProgramError(f"The formula is over {LONGEST_FORMULA} characters long: define its parts first.")
    try:
        return parse(formula.translate(_TYPED_SIGNS))
    except ProgramError as error:
        if spaced := re.search(r"\b[^\W\d][\w&]*(?: [^\W\d][\w&]*)+|\w+&\w+", formula):
            hint = f"write {symbol_of(spaced[0])} for {spaced[0]!r}"
            raise ProgramError(f"A name in a formula is one word, with underscores: {hint}.") from error
        raise


def _remedy(unknown: str, metrics: Metrics) -> str:
    known = {" ".join(_words(alias)): name for name in metrics.names for alias in (name, *metrics.aliases_of(name))}
    alike = difflib.get_close_matches(" ".join(_words(unknown)), known, n=1)
    return f"did you mean {known[alike[0]]}?" if alike else "`tieout define --built-in` lists those that there are."


def _cycle(path: tuple[str, ...], metrics: Metrics) -> tuple[str, ...] | None:
    """A way from a definition back to itself. A line that may be worked out from it is printed, so it is no way."""
    metric = metrics.get(path[-1])
    if metric is None or (path[-1] in LINES and path[-1] not in metrics.house):
        return None
    named = dict.fromkeys(operand.id for operand in operands(metric.formula))
    if path[0] in named and (len(path) > 1 or path[0] not in NAMES):
        return *path, path[0]
    leading = (name for name in named if name not in path and path[0] in metrics.parts_of(name))
    return next(filter(None, (_cycle((*path, name), metrics) for name in leading)), None)


def _in_words(text: str | None) -> str:
    return (text or "no unit").replace("XXX/share", "money per share").replace("XXX", "money")


class _Sample:
    """Works a formula through with made-up figures, to find its unit."""

    def __init__(self, metrics: Metrics) -> None:
        self.metrics = metrics
        self.figures = 0
        self.units: dict[ast.expr, str | None] = {}  # of each part so far

    def of_name(self, name: str, within: tuple[str, ...] = ()) -> str | None:
        metric = self.metrics.meaning(name, within)
        if metric and (metric.written or name not in LINES):
            return self._of(metric.formula, (*within, name))
        self.figures += 1
        if self.figures > MOST_FIGURES:
            raise ProgramError(f"Written out in full, the formula has over {MOST_FIGURES} figures: simplify it.")
        if name not in LINES:
            raise ProgramError(f"{name} has no meaning here: check the definitions that use it.")
        return _SAMPLE_UNITS.get(LINES[name].unit, LINES[name].unit)

    def _of(self, node: ast.expr, within: tuple[str, ...]) -> str | None:
        try:
            self.units[node] = self._unit(node, within)
        except UnitError as error:
            raise ProgramError(f"The units in {ast.unparse(node)} do not fit. {_in_words(str(error))}") from error
        return self.units[node]

    def _unit(self, node: ast.expr, within: tuple[str, ...]) -> str | None:
        match node:
            case ast.BinOp(op=ast.Div(), right=ast.Constant(value=0)):
                raise ProgramError("The formula divides by zero: check its numbers.")
            case ast.Constant() | ast.Name(id="period_days"):
                return NUMBER
            case ast.Name(id=name):
                return self.of_name(name, within)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._of(operand, within)
            case ast.BinOp(left=left, op=sign, right=right):
                unit = _unit_of(f"a0 {SIGNS[type(sign)]} a1", [self._of(left, within), self._of(right, within)])
                if unit is None and isinstance(sign, ast.Mult):
                    raise UnitError("Multiply by a rate or a number, or shares by a figure per share.")
                return unit
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _called(name, [self._of(argument, within) for argument in arguments])
        raise ProgramError(f"{ast.unparse(node)[:60]} is not a figure: use names, numbers, + - * / and functions.")


def _called(name: str, units: Sequence[str | None]) -> str | None:
    if name not in FUNCTIONS:
        alike = difflib.get_close_matches(name.lower(), FUNCTIONS, n=1)
        remedy = f"did you mean {alike[0]}?" if alike else f"use one of {', '.join(FUNCTIONS)}."
        raise ProgramError(f"A definition has no function {name}: {remedy}")
    if not units or (name in _OVER_TIME and len(units) > 1):
        raise ProgramError(f"{name} cannot take {len(units)} figures: check its arguments.")
    arguments = ", ".join(f"a{number}" for number in range(len(units)))
    return _unit_of(f"{name if name in OF_QUANTITIES else 'sum'}({arguments})", units)


def _unit_of(program: str, units: Sequence[str | None]) -> str | None:
    result = run(program, {f"a{n}": bare_fact(Quantity(Decimal(2), unit)) for n, unit in enumerate(units)})
    value = result.values[result.tree]
    assert isinstance(value, Quantity)
    return value.unit


def bare_fact(quantity: Quantity) -> Fact:
    """An operand that is in no filing."""
    blank: dict[str, Any] = dict.fromkeys(("id", "document", "label", "text", "source"), "")
    blank |= dict.fromkeys(("company", "page", "start", "end"))
    return Fact(value=quantity.value, unit=quantity.unit, section=(), origin="text", **blank)

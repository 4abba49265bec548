"""Keep a library's house definitions, and give them to the interpreter as they stand now."""

import ast
import difflib
from collections.abc import Iterator, Mapping
from functools import lru_cache

from tieout.core.errors import InputError, NotFoundError, ProgramError
from tieout.core.metric_table import Definition
from tieout.language.grammar import OPERATIONS
from tieout.language.periods import find_whens
from tieout.ledger.lines import LINES
from tieout.models.words import STOP_WORDS, words
from tieout.plan.market import is_market_measure
from tieout.program import definitions
from tieout.program.definitions import house_metrics, key_of, symbol_of
from tieout.program.metrics import METRICS, NAMES, Metrics, title_of
from tieout.store.definitions import Definitions


class House:
    def __init__(self, store: Definitions) -> None:
        self._store = store
        self._metrics = lru_cache(1)(lambda pairs: house_metrics(dict(pairs)))

    def metrics(self) -> Metrics:
        """The same object for as long as no process changes a definition."""
        return self._metrics(tuple(self._store.read().items()))

    def definitions(self, built_in: bool) -> list[Definition]:
        own = [_definition(name, formula) for name, formula in self._store.read().items()]
        replaced = {each.symbol for each in own}
        others = (each for each in _built_in() if built_in and each.symbol not in replaced)
        return [*sorted(own, key=lambda each: each.name.lower()), *others]

    def define(self, name: str, formula: str) -> Definition:
        if not (isinstance(name, str) and isinstance(formula, str) and name.strip() and formula.strip()):
            raise InputError('A definition needs a name and a formula, such as "net debt" and "total_debt - cash".')
        name, formula = " ".join(name.split()), " ".join(formula.strip().removeprefix("=").split())
        definitions.check_name(name)
        if is_market_measure(name):
            raise InputError(f"{name} comes from the market, and a formula cannot use a price: choose another name.")
        if symbol_of(name) not in NAMES and _names_nothing(name):
            raise InputError(f"Questions use {name!r} to say what to do, or for when: choose another name.")
        with self._store.editing() as formulas:
            if earlier := _stored_name(name, formulas):
                if earlier.casefold() != name.casefold():
                    raise InputError(
                        f'A question could not tell "{name}" from your definition "{earlier}": '
                        f'define "{earlier}" to change it, remove it first, or choose another name.'
                    )
                del formulas[earlier]
            formulas[name] = formula
            metrics = house_metrics(formulas)
            definitions.check(symbol_of(name), metrics)
            _check_others(metrics)
        return _definition(name, formula)

    def undefine(self, name: str) -> None:
        with self._store.editing() as formulas:
            stored = _stored_name(name, formulas) if isinstance(name, str) else None
            if stored is None:
                alike = difflib.get_close_matches(str(name), formulas, n=1)
                remedy = f"did you mean {alike[0]}?" if alike else "`tieout define` lists them."
                raise NotFoundError(f"There is no house definition named {name}: {remedy}")
            symbol = symbol_of(stored)
            users = definitions.users_of(symbol, house_metrics(formulas))
            if users and symbol not in NAMES:
                names = ", ".join(each for each in formulas if symbol_of(each) in users)
                raise InputError(f"{stored} is used by {names}: change or remove that first.")
            del formulas[stored]
            _check_others(house_metrics(formulas))


def _names_nothing(name: str) -> bool:
    """Whether it is only periods, operations and small words."""
    for start, end, _ in reversed(find_whens(name)):
        name = f"{name[:start]} {name[end:]}"
    return set(words(name)) <= {*STOP_WORDS, *OPERATIONS, *definitions.FUNCTIONS}


def _stored_name(name: str, formulas: Mapping[str, str]) -> str | None:
    """The definition that goes by a name, however that is spelled."""
    symbol = symbol_of(name)
    return next((each for each in formulas if key_of(each) == key_of(name) or symbol_of(each) == symbol), None)


def _check_others(metrics: Metrics) -> None:
    for symbol, metric in metrics.house.items():
        try:
            definitions.check(symbol, metrics)
        except ProgramError as error:
            raise ProgramError(f"That would break the definition {metric.written}. {error}") from error


def _definition(name: str, formula: str) -> Definition:
    symbol = symbol_of(name)
    replaces = title_of(symbol) if symbol in NAMES else None
    return Definition(name=name, symbol=symbol, kind="house", formula=formula, replaces=replaces)


def _built_in() -> Iterator[Definition]:
    for symbol in NAMES:
        formula = ast.unparse(METRICS[symbol].formula) if symbol in METRICS else None
        yield Definition(
            name=title_of(symbol), symbol=symbol, kind="line" if symbol in LINES else "metric", formula=formula
        )

"""A cache that goes when what it is about goes."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def cached_on_first(maxsize: int = 1) -> Callable[[Function], Function]:
    """As `lru_cache`, but each first argument holds its own results, so the cache never keeps it alive."""

    def decorate(function: Function) -> Function:
        name = f"{function.__module__}.{function.__qualname__}"

        @wraps(function)
        def cached(first: object, *others: object) -> Any:
            if name not in vars(first):
                vars(first).setdefault(name, lru_cache(maxsize)(partial(function, first)))
            return vars(first)[name](*others)

        return cast("Function", cached)

    return decorate

"""Another process for reading files, which would otherwise hold Python's one lock for seconds at a time."""

import asyncio
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import loky

from tieout.core.errors import InputError
from tieout.core.ledger import Added, Entry
from tieout.library import Library

IDLE_SECONDS = 60  # after which it exits, and gives its memory back
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Worker:
    def __init__(self) -> None:
        self._pool: Any = None
        self._one_at_a_time = asyncio.Lock()  # so that a file that kills the process costs no other file

    async def run(
        self, job: Callable[_Arguments, _Result], *arguments: _Arguments.args, **options: _Arguments.kwargs
    ) -> _Result:
        async with self._one_at_a_time:
            if self._pool is None:
                warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")
                self._pool = loky.ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=_give_way)
            try:
                future: Future[_Result] = self._pool.submit(job, *arguments, **options)
                return await asyncio.wrap_future(future)
            except BrokenExecutor as error:
                self.close()
                raise InputError("The reading process died, perhaps for lack of memory: try a smaller file.") from error

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(10)


def add(location: str | None, paths: Sequence[Path], replace: bool = False) -> Sequence[Added]:
    with Library(location) as library:
        return [outcome for path in paths for outcome in library.add(path, replace=replace)]


def correct(location: str | None, name: str, said: Mapping[str, Any]) -> Entry:
    with Library(location) as library:
        return library.set(name, **said)


def fetch(location: str | None, company: str, form: str, last: int) -> Sequence[Added]:
    with Library(location) as library:
        return library.fetch(company, form=form, last=last)

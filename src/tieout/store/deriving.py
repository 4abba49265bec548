"""Derive many originals at once. One that fails, or kills its process, costs no other."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing
from typing import TypeVar

from tieout.core.errors import InputError, SourceError
from tieout.store.derive import VERSION, Derived, Original, derive
from tieout.store.pools import Pool, pool_for

Job = TypeVar("Job")
Reading = tuple[Original, Derived] | InputError
AHEAD = 2  # files in memory for each worker


def derive_all(
    jobs: Sequence[Job], load: Callable[[Job], Original], *, indexed: bool, ray: str | None
) -> Iterator[tuple[Job, Reading]]:
    """Each job with its outcome, as it is done."""
    with closing(pool_for(len(jobs), ray)) as pool:
        suspects = []
        for job, reading in _spread(pool, jobs, load, indexed):
            if reading is None:
                suspects.append(job)
            else:
                yield job, reading
        # A process that dies takes others' work with it, so each of those is tried again by itself.
        for suspect in suspects:
            for job, reading in _spread(pool, [suspect], load, indexed):
                yield job, reading or InputError("The process that read it died twice, perhaps for lack of memory.")


def _spread(
    pool: Pool, jobs: Sequence[Job], load: Callable[[Job], Original], indexed: bool
) -> Iterator[tuple[Job, Reading | None]]:
    waiting = list(reversed(jobs))
    running: dict[Future[Derived | InputError], tuple[Job, Original]] = {}
    while waiting or running:
        room = AHEAD * pool.size()
        while waiting and len(running) < room:
            job = waiting.pop()
            try:
                original = load(job)
            except InputError as error:
                yield job, error
            else:
                running[pool.submit(_derive, original, indexed)] = job, original
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, original = running.pop(future)
            yield job, _outcome(original, future)


def _derive(original: Original, indexed: bool) -> Derived | InputError:
    try:
        return derive(original, indexed=indexed)
    except InputError as error:
        return error


def _outcome(original: Original, future: Future[Derived | InputError]) -> Reading | None:
    try:
        derived = future.result()
    except BrokenExecutor:
        return None
    if isinstance(derived, InputError):
        return derived
    if derived.version != VERSION:
        raise SourceError("A worker runs another release of tieout: install this one wherever files are read.")
    return original, derived

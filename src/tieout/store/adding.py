"""Add files to a database, reading them on every core."""

import hashlib
import os
import warnings
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from itertools import count
from pathlib import Path

from tieout.core.errors import InputError
from tieout.core.ledger import Added, Entry
from tieout.store.database import Database
from tieout.store.derive import Derived, Original, derive

Progress = Callable[[Added, int], None]  # called as each file is done, with the number of files in all
_Reading = tuple[Original, Derived] | InputError


def add_files(database: Database, paths: Iterable[Path], progress: Progress | None = None) -> list[Added]:
    """An outcome for each file, in order. A file that fails leaves the library as it was."""
    files = list(dict.fromkeys(file for path in paths for file in _files_in(path)))
    outcomes: dict[Path, Added] = {}
    for outcome in _add(database, files):
        outcomes[outcome.path] = outcome
        if progress:
            progress(outcome, len(files))
    return [outcomes[file] for file in files]


def add_derived(database: Database, path: Path, original: Original, derived: Derived, old: Entry | None) -> Added:
    """Store a document that is already read, in place of an old one if there is any."""
    if database.put(original, derived, old.digest if old else None):
        return Added(path, "added", derived.entry)
    if name := database.names().get(original.digest):
        return Added(path, "unchanged", database.entries([name])[0])
    return Added(path, "failed", error=f"Another writer has just taken the name {original.name}: try again.")


def derived_from(original: Original) -> Derived:
    try:
        return derive(original)
    except InputError:
        raise
    except Exception as error:  # a fault of ours in one file must not cost the others
        remedy = "please report it, with the file if you can"
        raise InputError(f"tieout failed on {original.filename} ({error!r}): {remedy}.") from error


def free_name(stem: str, taken: Container[str]) -> str:
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


def _files_in(path: Path) -> list[Path]:
    """A folder's readable files. Any other path, an empty folder too, is kept so that it gets its error."""
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it cannot raise
        return [path]
    from tieout.read import SUFFIXES

    visible = (file for file in path.rglob("*") if not any(p[0] in ".~" for p in file.relative_to(path).parts))
    return sorted(file for file in visible if file.suffix.lower() in SUFFIXES and not file.is_dir()) or [path]


def _add(database: Database, files: Sequence[Path]) -> Iterator[Added]:
    names = database.names()
    taken = {*names.values(), *database.aliases()}
    new: dict[str, tuple[Path, str]] = {}
    repeats = []
    for file in files:
        try:
            digest = hashlib.sha256(_content(file)).hexdigest()
        except InputError as error:
            yield Added(file, "failed", error=str(error))
            continue
        if digest in names:
            if (stem := _printable(file.stem)) not in taken:
                database.add_alias(stem, digest)
            yield Added(file, "unchanged", database.entries([names[digest]])[0])
        elif digest in new:
            repeats.append(file)
        else:
            new[digest] = file, free_name(_printable(file.stem), taken)
            taken.add(new[digest][1])
    for file, reading in _read_all(list(new.values())):
        if isinstance(reading, InputError):
            yield Added(file, "failed", error=str(reading))
        elif database.put(*reading):
            yield Added(file, "added", reading[1].entry)
        else:
            repeats.append(file)
    if repeats:
        yield from _add(database, repeats)


def _printable(name: str) -> str:
    """A file name may hold bytes that are no text at all."""
    return "".join(letter if letter.isprintable() else "_" for letter in name)


def _content(file: Path) -> bytes:
    from tieout.read.limits import check_size

    try:
        if file.is_dir():
            raise InputError(f"The folder {file} holds no filings: name HTML, PDF, text, CSV or XLSX files.")
        check_size(file.stat().st_size)
        return file.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"There is no file at {file}: check the path.") from error
    except OSError as error:
        raise InputError(f"{file} cannot be opened ({error.strerror}): check its path and permissions.") from error


def _read(file: Path, name: str) -> _Reading:
    try:
        original = Original(name, _printable(file.name), _content(file))
        return original, derived_from(original)
    except InputError as error:
        return error


def _read_all(jobs: Sequence[tuple[Path, str]]) -> Iterator[tuple[Path, _Reading]]:
    if len(jobs) < 2:
        yield from ((file, _read(file, name)) for file, name in jobs)
        return
    # Unlike the standard pool, loky's neither forks a process that has threads nor runs the user's script again.
    import loky

    # A worker that has read a long filing looks to loky like one that leaks, and is replaced at no loss.
    warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
    pool = loky.ProcessPoolExecutor(min(loky.cpu_count(), len(jobs)))
    try:
        files = {pool.submit(_read, file, name): file for file, name in jobs}
        for future in as_completed(files):
            file = files.pop(future)
            try:
                yield file, future.result()
            except BrokenExecutor:
                yield file, InputError(f"A reading process died before {file.name} was done: add that file by itself.")
    finally:
        pool.shutdown(kill_workers=True)

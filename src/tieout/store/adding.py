"""Add files to a database, and read its originals again for a new release."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from tieout.core.correction import Correction
from tieout.core.errors import InputError, TieoutError
from tieout.core.ledger import Added, Entry
from tieout.store.database import Database
from tieout.store.derive import Derived, Original, derive
from tieout.store.deriving import derive_all

Progress = Callable[[Added, int], None]  # called as each file is done, with the number of files in all


def add_files(
    database: Database,
    paths: Iterable[Path],
    progress: Progress | None = None,
    ray: str | None = None,
    *,
    replacing: bool = False,
) -> list[Added]:
    """An outcome for each file, in order. A file that fails leaves the library as it was."""
    files = list(dict.fromkeys(file for path in paths for file in _files_in(path)))
    stems = Counter(_printable(file.stem) for file in files)
    edited = dict.fromkeys(file for file in files if replacing and _printable(file.stem) in database)
    replaced = (_replace(database, file, is_alone=stems[_printable(file.stem)] == 1) for file in edited)
    added = _add(database, [file for file in files if file not in edited], ray)
    outcomes = _gathered(chain(replaced, (_with_namesake(database, each, stems) for each in added)), files, progress)
    if any(outcome.status == "added" for outcome in outcomes):
        _keep_indexed(database)
    return outcomes


def add_derived(database: Database, path: Path, original: Original, derived: Derived, old: Entry | None) -> Added:
    """Store a document that is already read, in place of an old one if there is any."""
    if database.put(original, derived, old.digest if old else None):
        _keep_indexed(database)
        return Added(path, "added", derived.entry)
    if name := database.name_of(original.digest):
        return Added(path, "unchanged", database.entries([name])[0])
    return Added(path, "failed", error=f"Another writer has just taken the name {original.name}: try again.")


def rebuild(database: Database, progress: Progress | None = None, ray: str | None = None) -> list[Added]:
    """An outcome for each document that was behind, with its name for a path. One that fails stays as it was."""
    names = database.behind()

    def outcomes() -> Iterator[Added]:
        for name, reading in derive_all(names, database.original, indexed=True, ray=ray):
            if isinstance(reading, InputError):
                yield Added(Path(name), "failed", error=str(reading))
            else:
                database.renew(reading[1])
                yield Added(Path(name), "added", reading[1].entry)

    return _gathered(outcomes(), [Path(name) for name in names], progress)


def _gathered(outcomes: Iterable[Added], paths: Sequence[Path], progress: Progress | None) -> list[Added]:
    done = {}
    for outcome in outcomes:
        done[outcome.path] = outcome
        if progress:
            progress(outcome, len(paths))
    return [done[path] for path in paths]


def _keep_indexed(database: Database) -> None:
    """A small library is indexed only if it is searched as a whole, so that adding to it costs nothing more."""
    # The files are stored, whatever becomes of this. A search does it again, and reports what stops it.
    with suppress(TieoutError):
        if database.is_large():
            database.catch_up()


def free_name(stem: str, taken: Container[str]) -> str:
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in taken)


def _files_in(path: Path) -> list[Path]:
    """A folder's readable files. Any other path, an empty folder too, is kept so that it gets its error."""
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it cannot raise
        return [path]
    from tieout.read import SUFFIXES

    visible = (file for file in path.rglob("*") if not any(p[0] in ".~" for p in file.relative_to(path).parts))
    return sorted(file for file in visible if file.suffix.lower() in SUFFIXES and not file.is_dir()) or [path]


def _add(database: Database, files: Sequence[Path], ray: str | None, *, again: bool = False) -> Iterator[Added]:
    """Copies wait for the first of them. If it fails they are all read, as its suffix may have been the fault."""
    new, digests, repeats = [], set(), []
    for file in files:
        try:
            digest = hashlib.sha256(_content(file)).hexdigest()
        except InputError as error:
            yield Added(file, "failed", error=str(error))
            continue
        if digest in digests and not again:
            repeats.append(file)
        elif name := database.name_of(digest):
            if (stem := _printable(file.stem)) not in database:
                database.add_alias(stem, digest)
            yield Added(file, "unchanged", database.entries([name])[0])
        else:
            new.append(file)
            digests.add(digest)
    names = _Names(database)

    def load(file: Path) -> Original:
        return Original(names.of(file), _printable(file.name), _content(file))

    for file, reading in derive_all(new, load, indexed=database.is_large(len(new)), ray=ray):
        if isinstance(reading, InputError):
            yield Added(file, "failed", error=str(reading))
        elif database.put(*reading):
            yield Added(file, "added", reading[1].entry)
        else:
            repeats.append(file)
    if repeats:
        yield from _add(database, repeats, ray, again=True)


def _with_namesake(database: Database, outcome: Added, stems: Mapping[str, int]) -> Added:
    """Files that are given together are no versions of each other."""
    stem = _printable(outcome.path.stem)
    if not outcome.entry or stems[stem] > 1 or outcome.entry.name == stem or stem not in database:
        return outcome
    if database.entries([stem])[0].digest == outcome.entry.digest:  # a renamed copy
        return outcome
    notice = (
        f"The name {stem} still stands for another file, and this one is {outcome.entry.name}. "
        f"If it is a new version, add it with --replace, or remove {stem}."
    )
    return replace(outcome, notices=(notice,))


def _replace(database: Database, file: Path, *, is_alone: bool) -> Added:
    """The file takes its name from the document that has it, and what was set for that. If it fails, nothing goes."""
    name = _printable(file.stem)
    try:
        old, original = database.original(name), Original(name, _printable(file.name), _content(file))
        if original.digest == old.digest:
            return Added(file, "unchanged", database.entries([name])[0])
        if not is_alone:
            raise InputError(f"Several of the files are named {name}: give only the one that replaces it.")
        copy = database.name_of(original.digest)
        corrections = [database.correction(original.digest), *([old.correction] if old.name == name else [])]
        original = replace(original, correction=next((c for c in corrections if c != Correction()), Correction()))
        derived = derive(replace(original, is_stored=bool(copy)), indexed=database.is_large())
    except InputError as error:
        return Added(file, "failed", error=str(error))
    database.take_name(original, derived)
    notices = [f"It replaces the earlier {name}." if old.name == name else f"{name} no longer stands for {old.name}."]
    notices += [f"It is no longer listed as {copy}."] if copy else []
    return Added(file, "added", derived.entry, notices=tuple(notices))


class _Names:
    """Those that are taken: in the library, or by files that are on their way to it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._given: dict[Path, str] = {}
        self._taken: set[str] = set()

    def __contains__(self, name: object) -> bool:
        if isinstance(name, str) and name not in self._taken and name in self._database:
            self._taken.add(name)
        return name in self._taken

    def of(self, file: Path) -> str:
        if file not in self._given:
            self._given[file] = free_name(_printable(file.stem), self)
            self._taken.add(self._given[file])
        return self._given[file]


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

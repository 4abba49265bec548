"""Where files are read: in this process, on every core, or on a Ray cluster."""

import logging
import os
import socket
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import cache, partial
from typing import Any, Protocol
from urllib.parse import urlsplit

from tieout.core.errors import InputError, SourceError

RAY_WAIT_SECONDS = 10
RAY_RETRIES = 2  # on other nodes, of what a node was reading when it died


class Pool(Protocol):
    """A future fails with BrokenExecutor where the process that had its work died. The pool itself goes on."""

    def size(self) -> int: ...

    def submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any]: ...

    def close(self) -> None: ...


def pool_for(jobs: int, ray: str | None) -> Pool:
    if ray is not None and jobs:
        return _Cluster(ray)
    return _Cores(jobs) if jobs > 1 else _ThisProcess()


class _ThisProcess:
    def size(self) -> int:
        return 1

    def submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(*arguments))
        return future

    def close(self) -> None:
        pass


class _Cores:
    """Unlike the standard pool, loky's neither forks a process that has threads nor runs the user's script again."""

    def __init__(self, most: int) -> None:
        import loky

        # A worker that has read a long filing looks to loky like one that leaks, and is replaced at no loss.
        warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
        self._size: int = min(loky.cpu_count(), most)
        self._start = partial(loky.ProcessPoolExecutor, self._size, initializer=_end_with, initargs=(os.getpid(),))
        self._executor = self._start()

    def size(self) -> int:
        return self._size

    def submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(work, *arguments)
        except BrokenExecutor:
            self.close()
            self._executor = self._start()
            future = self._executor.submit(work, *arguments)
        return future

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """A worker whose parent is killed would otherwise wait for work for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":  # elsewhere the parent's id does not change, and may be that of a launcher
        threading.Thread(target=watch, daemon=True).start()


class _Cluster:
    """One that is already running, with the same release of tieout on its nodes. They need no files or database."""

    def __init__(self, address: str) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError as error:
            raise InputError('--ray needs the ray extra: pip install "tieout[ray]".') from error
        self._ray: Any = ray
        self._remote: Any = cache(ray.remote(max_retries=RAY_RETRIES))
        self._is_ours = not ray.is_initialized()  # a caller's own connection is used as it is
        if self._is_ours:
            _check_reachable(address)
            try:
                ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, RuntimeError, ValueError, ImportError, ray.exceptions.RayError) as error:
                raise SourceError(f"The Ray cluster at {address} cannot be joined: {_last_line(error)}") from error

    def size(self) -> int:
        return max(int(self._ray.cluster_resources().get("CPU", 0)), 1)

    def submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = Future()

        def settle(done: Future[Any]) -> None:
            error, errors = done.exception(), self._ray.exceptions
            if error is None:
                future.set_result(done.result())
            elif isinstance(error, errors.RayTaskError | errors.RuntimeEnvSetupError):
                remedy = "install this release of tieout on every node"
                future.set_exception(SourceError(f"A Ray node cannot read filings ({_last_line(error)}): {remedy}."))
            else:
                future.set_exception(BrokenExecutor())

        self._remote(work).remote(*arguments).future().add_done_callback(settle)
        return future

    def close(self) -> None:
        if self._is_ours:
            self._ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would try for many minutes, and takes some other words as a request for a new cluster."""
    if address == "auto":
        return
    try:
        url = urlsplit(address if "://" in address else f"//{address}")
        if not (url.hostname and url.port):
            raise ValueError(address)
        socket.create_connection((url.hostname, url.port), RAY_WAIT_SECONDS).close()
    except ValueError as error:
        raise InputError(f"{address!r} is not a Ray address: give its head's HOST:PORT, or auto on a node.") from error
    except OSError as error:
        cause = error.strerror or error
        raise SourceError(f"No Ray cluster answers at {address} ({cause}): check the address, or start it.") from error


def _last_line(error: BaseException) -> str:
    return str(error).strip().rpartition("\n")[2].strip()

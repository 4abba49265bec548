"""The library as the server uses it."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool

from tieout.core.errors import TieoutError
from tieout.library import Library, PathLike
from tieout.store.conversations import Conversations
from tieout.web.viewer import Viewer
from tieout.web.worker import Worker

TURN_SECONDS = 0.5
MOST_WARMED = 8  # companies
WARMING_QUESTIONS = ("What was the gross margin?", "Why did revenue change?")
_Result = TypeVar("_Result")


class Workbench(Library):
    """A library whose documents go by name alone: nothing that a client sends is ever taken for a path."""

    def __init__(self, location: str | None) -> None:
        super().__init__(location)
        self.location = location
        self.conversations = Conversations(self._database.connections)
        self.viewer = Viewer(self._database)
        self.worker = Worker()
        self._turn = asyncio.Lock()
        self._closing = threading.Event()

    def close(self) -> None:
        self._closing.set()
        self.worker.close()
        super().close()

    def remove(self, document: str) -> None:
        self._database.remove(document)

    async def in_turn(self, work: Callable[[], _Result]) -> _Result:
        """Run in a thread, first come first served.

        Threads share one core, so running eight questions at once would only make each wait for all. But one that
        is slow, as when it waits on an LLM, must not hold up the rest: after its turn it goes on beside them.
        """
        async with self._turn:
            task = asyncio.ensure_future(run_in_threadpool(work))
            await asyncio.wait([task], timeout=TURN_SECONDS)
        return await task

    def warm(self) -> None:
        """Load the models and index the companies, which makes a first question ten times as slow as the next."""
        try:
            interpreter = self._asker.interpreter
            if self._database.is_large():  # there is no telling which of its companies will be asked about
                return
            for company in interpreter.directory_of(tuple(self.list())).companies[:MOST_WARMED]:
                for question in WARMING_QUESTIONS:
                    if self._closing.is_set():
                        return
                    self._asker.ask(question, (), company.entries, None)
        except TieoutError as error:
            logging.getLogger(__name__).warning("%s", error)  # the first real question will meet it again

    def _names_of(self, document: PathLike) -> Sequence[str]:
        return [os.fspath(document)]


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench = Annotated[Workbench, Depends(_workbench)]

"""Add files in a child process, and kill it. Forking from here spares each child its start-up.

Each line of input is JSON: a library, files, and either `seconds` or the number of the SQL `statement` before which
to die. The reply is the seconds that the child lived, and whether it was killed.
"""

import json
import os
import signal
import sys
import tempfile
import time
from itertools import count

from sqlalchemy import Engine, create_engine, event

import tieout
import tieout.store.database
from tests.support.companies import REPORT


def add(location, files, statement):
    statements = count(1)

    def die_at_the_statement(*_):
        if next(statements) == statement:
            os.kill(os.getpid(), signal.SIGKILL)

    for moment in ("before_cursor_execute", "commit"):
        event.listen(Engine, moment, die_at_the_statement)
    with tieout.Library(location) as library:
        return all(outcome.error is None for file in files for outcome in library.add(file))


def main():
    tieout.store.database.SMALL = 0  # so that every table is written
    with tempfile.TemporaryDirectory() as folder, tieout.Library(folder) as library:
        library.add(REPORT)
    if sys.argv[1:] == ["postgresql"]:
        create_engine("postgresql+psycopg://")  # which imports the driver and its dialect, and connects to nothing
    for order in map(json.loads, sys.stdin):
        started = time.monotonic()
        if not (child := os.fork()):
            os._exit(not add(order["location"], order["files"], order.get("statement")))
        if "seconds" in order:
            time.sleep(order["seconds"])
            os.kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        print(json.dumps([time.monotonic() - started, status != 0]), flush=True)


if __name__ == "__main__":
    main()

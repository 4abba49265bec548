"""A real PostgreSQL server in a temporary folder, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

PASSWORD = "not-for-logs"


def programs():
    """The folder that `make postgres` filled, or None."""
    folders = [*Path("/usr/lib/postgresql").glob("*/bin"), Path(__file__).parents[2] / ".postgres" / "bin"]
    initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")]))
    return initdb and Path(initdb).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="tieout-postgres-")), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._numbers = count()
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, self._user)
        options = "--username=tieout", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-locale"
        self._run("initdb", "--no-sync", *options)
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            print(f"listen_addresses='127.0.0.1'\nport={self.port}\nunix_socket_directories=''", file=settings)
            print("fsync=off", file=settings)  # only its processes crash here, never its machine
        self.start()

    def url(self, database):
        return f"postgresql://tieout:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, on=None):
        """`on` is a folder to keep its tables in."""
        name, place = f"library{next(self._numbers)}", ""
        if on:
            (on / name).mkdir()
            shutil.chown(on / name, self._user or os.geteuid())
            self._execute(f"CREATE TABLESPACE {name} LOCATION '{on / name}'")
            place = f"TABLESPACE {name}"
        self._execute(f"CREATE DATABASE {name} {place}")
        return self.url(name)

    def drop(self, url):
        name = url.rpartition("/")[2]
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")
        self._execute(f"DROP TABLESPACE IF EXISTS {name}")

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log")

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def close(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, stdout=subprocess.DEVNULL, check=True)

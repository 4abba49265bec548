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
    def __init__(self, parent=None, durable=False):
        """Only a server whose own process is killed, and never its machine, can do without being `durable`."""
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="tieout-postgres-", dir=parent)), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._numbers = count()
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, self._user)
        options = "--username=tieout", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-locale"
        self._run("initdb", "--no-sync", *options)
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            print(f"listen_addresses='127.0.0.1'\nport={self.port}\nunix_socket_directories=''", file=settings)
            print(f"fsync={durable}", file=settings)
        self.start()

    def url(self, database):
        return f"postgresql://tieout:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        import psycopg

        name = f"library{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log")

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def close(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, stdout=subprocess.DEVNULL, check=True)

"""The house definitions of a library."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, insert, select

from tieout.store.connection import Connections
from tieout.store.schema import definitions


class Definitions:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def read(self) -> dict[str, str]:
        """Each formula, by its name."""
        with self._connections.transaction() as connection:
            return _formulas(connection)

    @contextmanager
    def editing(self) -> Iterator[dict[str, str]]:
        """The formulas, to check and change while no other writer can. An error leaves them as they were."""
        with self._connections.transaction(write=True) as connection:
            before = _formulas(connection)
            after = dict(before)
            yield after
            dropped = [name for name, _ in before.items() - after.items()]
            connection.execute(delete(definitions).where(definitions.c.name.in_(dropped)))
            for name, formula in after.items() - before.items():
                connection.execute(insert(definitions).values(name=name, formula=formula))


def _formulas(connection: Connection) -> dict[str, str]:
    return dict(sorted((row.name, row.formula) for row in connection.execute(select(definitions))))

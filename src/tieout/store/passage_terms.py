"""The inverted index of the passages' terms: FTS5 in SQLite, and GIN in PostgreSQL. Both give the same passages."""

from collections.abc import Sequence

from sqlalchemy import Connection, text

# Every group must be met, by all the terms of any one of its phrases.
Groups = Sequence[Sequence[Sequence[str]]]
LONGEST_TERM = 60  # PostgreSQL refuses very long ones
MOST_MATCHES = 200_000  # the last to be added

_RANGE = "FROM passages WHERE id BETWEEN :first AND :last"
_MATCHING = {
    "sqlite": "SELECT group_concat(rowid) FROM "
    "(SELECT rowid FROM passage_terms WHERE passage_terms MATCH :query ORDER BY rowid DESC LIMIT :most)",
    # Materialized, or the planner would walk the whole table backwards by id in the hope of early matches.
    "postgresql": "WITH found AS MATERIALIZED (SELECT id FROM passages "
    "WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ CAST(:query AS tsquery)) "
    "SELECT string_agg(CAST(id AS text), ',') FROM (SELECT id FROM found ORDER BY id DESC LIMIT :most) AS last",
}
# For a common word the planner would rather parse every passage's terms again, which is far slower.
_USE_THE_INDEX = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'"
_SYNTAX = {"sqlite": ('"', " AND ", " OR "), "postgresql": ("'", " & ", " | ")}


def enter(connection: Connection, first: int, last: int) -> None:
    """After passages are inserted. A trigger would make SQLite write out its index once for each of them."""
    if connection.dialect.name == "sqlite":
        statement = f"INSERT INTO passage_terms (rowid, terms) SELECT id, terms {_RANGE}"
        connection.execute(text(statement), {"first": first, "last": last})


def withdraw(connection: Connection, first: int, last: int) -> None:
    """Before passages are deleted."""
    if connection.dialect.name == "sqlite":
        statement = f"INSERT INTO passage_terms (passage_terms, rowid, terms) SELECT 'delete', id, terms {_RANGE}"
        connection.execute(text(statement), {"first": first, "last": last})


def matching(connection: Connection, groups: Groups) -> str:
    """The passages' ids with commas between, which is many times faster to fetch than a row for each."""
    quote, both, either = _SYNTAX[connection.dialect.name]

    def quoted(term: str) -> str:
        """Terms hold only letters, digits, "&" and ".", so none can end its quotes."""
        return f"{quote}{term[:LONGEST_TERM]}{quote}"

    phrases = ([f"({both.join(map(quoted, phrase))})" for phrase in group if phrase] for group in groups)
    query = both.join(f"({either.join(group)})" for group in phrases)
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_USE_THE_INDEX)
    found = connection.scalar(text(_MATCHING[connection.dialect.name]), {"query": query, "most": MOST_MATCHES})
    return str(found or "")

"""A ledger's facts, table by table."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from tieout.core.ledger import Fact, Ledger, Table

Key = TypeVar("Key", bound=Hashable)
Member = TypeVar("Member")


class Account(NamedTuple):
    """A table with its facts. A statement that runs over several pages is one account."""

    table: Table
    facts: list[Fact]

    @property
    def is_group_statement(self) -> bool:
        return self.table.statement is not None and not self.table.parent_only


def accounts_of(ledger: Ledger) -> list[Account]:
    by_table = grouped(ledger.facts, lambda fact: fact.source)
    accounts: list[Account] = []
    for table in ledger.tables:
        if not (facts := by_table.get(table.id)):
            continue
        if accounts and _continues(accounts[-1], table, facts):
            above = accounts[-1].facts
            offset = 1 + max(fact.position[0] for fact in above)
            above += [replace(fact, position=(fact.position[0] + offset, fact.position[1])) for fact in facts]
        else:
            accounts.append(Account(table, facts))
    return accounts


def grouped(members: Iterable[Member], key: Callable[[Member], Key]) -> dict[Key, list[Member]]:
    groups = defaultdict(list)
    for member in members:
        groups[key(member)].append(member)
    return dict(groups)


def unique(facts: Iterable[Fact], key: Callable[[Fact], Key]) -> dict[Key, Fact]:
    """The facts by a key, without those that the key cannot tell apart."""
    return {name: group[0] for name, group in grouped(facts, key).items() if len(group) == 1}


def _continues(account: Account, table: Table, facts: list[Fact]) -> bool:
    def columns(facts: list[Fact]) -> set[tuple[int, str]]:
        return {(fact.position[1], fact.column) for fact in facts}

    is_same = (table.statement, table.parent_only) == (account.table.statement, account.table.parent_only)
    return table.statement is not None and is_same and columns(facts) == columns(account.facts)

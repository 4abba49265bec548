"""A corpus of ledgers that are not stored."""

from collections.abc import Iterable, Sequence

from tieout.core.ledger import Entry, Excerpt, Ledger
from tieout.store.derive import entry_of


class Memory:
    def __init__(self, ledgers: Iterable[Ledger], *, as_excerpts: bool = False) -> None:
        self._ledgers = {ledger.name: ledger for ledger in ledgers}
        self._entries = {name: entry_of(ledger) for name, ledger in self._ledgers.items()}
        if as_excerpts:
            self._entries = {name: Excerpt.of(entry) for name, entry in self._entries.items()}

    def entries(self, names: Sequence[str] | None = None) -> Sequence[Entry]:
        return [self._entries[name] for name in (self._entries if names is None else names)]

    def ledger(self, name: str) -> Ledger:
        return self._ledgers[name]

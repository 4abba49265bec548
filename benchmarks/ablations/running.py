"""Put a scope's questions to the whole system, and to it with each part taken away."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from unittest.mock import patch

from benchmarks.ablations.parts import WHOLE, Ablation
from benchmarks.ablations.replies import Reply, graded, local_reply
from benchmarks.retrieval.cases import Case, Scope
from benchmarks.retrieval.flat import FlatIndex
from benchmarks.retrieval.ranks import TOP, Ranks, ranks_of
from tieout import Library
from tieout.answer.asking import Asker
from tieout.core.answer import Turn
from tieout.core.ledger import Entry
from tieout.language.scope import scoped
from tieout.search.retrieve import search
from tieout.store.database import Database
from tieout.store.derive import Original, ledger_of
from tieout.store.memory import Memory

NO_LEDGER = "No ledger"
CHUNKS_READ = 5


def searched(scope: Scope, flat: FlatIndex, ablations: Sequence[Ablation]) -> dict[str, list[Ranks]]:
    cases, whole = scope.with_evidence, scope.ledgers
    found = {NO_LEDGER: [ranks_of(case.gold.evidence, flat.by_both(case.words, TOP)) for case in cases]}
    for ablation in sorted((WHOLE, *ablations), key=lambda each: bool(each.change)):  # while the whole index is kept
        ledgers = [ablation.ledger(ledger) for ledger in whole]
        with ablation.applied():
            found[ablation.name] = [ranks_of(case.gold.evidence, search(ledgers, case.words, TOP)) for case in cases]
    return found


def answered(scope: Scope, flat: FlatIndex, ablations: Sequence[Ablation]) -> dict[str, list[Reply]]:
    entries = scope.database.entries(scope.names)
    replies = {NO_LEDGER: [from_chunks(case, flat, entries) for case in scope.cases]}
    with Library(scope.library) as unchanged:
        for ablation in sorted((WHOLE, *ablations), key=lambda each: bool(each.change)):
            with (
                ablation.applied(),
                _changed(scope, ablation) if ablation.change else nullcontext(unchanged) as library,
            ):
                replies[ablation.name] = [local_reply(library, case.gold) for case in scope.cases]
    return replies


@contextmanager
def _changed(scope: Scope, ablation: Ablation) -> Iterator[Library]:
    """Opened afresh, as a library keeps what it has indexed."""
    load = scope.database.ledger
    ledger = cache(lambda name: ablation.ledger(load(name)))
    with patch.object(Database, "ledger", staticmethod(ledger)), Library(scope.library) as library:
        yield library


def from_chunks(case: Case, flat: FlatIndex, entries: Sequence[Entry]) -> Reply:
    """The passage has no cover to say whose it is, so the question does not name the company."""
    chunks = sorted(flat.by_both(case.words, CHUNKS_READ), key=flat.chunks.index)
    passage = Memory([ledger_of(Original("chunks", "chunks.md", "\n\n".join(each.text for each in chunks).encode()))])
    *earlier, text = (scoped(turn.question, entries)[0] for turn in (*case.gold.turns, Turn(case.gold.question)))
    return graded(case.gold, Asker(passage).ask(text, list(map(Turn, earlier)), passage.entries(), None))

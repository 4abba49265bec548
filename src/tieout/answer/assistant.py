"""Route a question."""

from collections.abc import Sequence

from tieout.answer.asking import Asker
from tieout.core.answer import Answer, PlannerChoice, Turn
from tieout.core.ledger import Entry


class Assistant:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    def ask(
        self,
        text: str,
        history: Sequence[Turn],
        entries: Sequence[Entry],
        min_confidence: float | None,
        planner: PlannerChoice | None,
    ) -> Answer:
        return self._asker.ask(text, history, entries, min_confidence)

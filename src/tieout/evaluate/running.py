"""Put each line of a set to a library, and grade the reply."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import perf_counter

from tieout.core.answer import Answer, PlannerChoice
from tieout.core.errors import InputError
from tieout.core.evaluation import Evaluation, Graded
from tieout.core.ledger import Entry
from tieout.core.verdict import Verdict
from tieout.evaluate.figures import figures_of
from tieout.evaluate.gold import Labelled, Question, read_set
from tieout.evaluate.stages import fault_of_answer, fault_of_verdict
from tieout.resolve.interpreter import Interpreter

Names = Sequence[str] | None


@dataclass(frozen=True, slots=True)
class Evaluator:
    """`ask`, `check` and `entries` are the library's own, so that a set is scored on what its users get."""

    ask: Callable[..., Answer]
    check: Callable[..., Verdict]
    entries: Callable[..., Sequence[Entry]]
    interpreter: Interpreter
    choice: PlannerChoice | None

    def evaluate(self, file: Path, documents: object, progress: Callable[[Graded, int], None] | None) -> Evaluation:
        lines = read_set(file)
        scope = [entry.name for entry in self.entries(documents)] if documents else None
        scopes = {number: self._names(gold.documents, number) or scope for number, gold in lines.items()}
        if not self.entries(scope):
            raise InputError("The library is empty: name the set's filings with --in, or add them first.")
        items: list[Graded] = []
        for number, gold in lines.items():
            items.append(self._graded(gold, str(number if gold.id is None else gold.id), scopes[number]))
            if progress:
                progress(items[-1], len(lines))
        for kind in (Question, Labelled):
            # A fault in the settings refuses every line, and is no score of 0.
            alike = [item for item, gold in zip(items, lines.values(), strict=True) if isinstance(gold, kind)]
            if alike and not any(item.reply for item in alike):
                raise InputError(alike[0].why)
        stages = Counter(item.stage for item in items if item.stage)
        figures = figures_of(list(zip(lines.values(), items, strict=True)))
        return Evaluation(figures=figures, stages=dict(stages.most_common()), items=tuple(items))

    def _names(self, documents: Names, number: int) -> Names:
        """Found before any line is run, so that a slip late in a set does not cost a long run."""
        try:
            return documents and [entry.name for entry in self.entries(documents)]
        except InputError as error:
            raise InputError(f"Line {number} of the set cannot be used. {error}") from error

    def _graded(self, gold: Question | Labelled, name: str, scope: Names) -> Graded:
        if isinstance(gold, Question):
            item = Graded(id=name, category=gold.category, text=gold.question, expected=gold.expected)
        else:
            item = Graded(id=name, category=gold.category or gold.fault, text=gold.answer, expected=gold.label)
        try:
            return self._asked(gold, item, scope) if isinstance(gold, Question) else self._checked(gold, item, scope)
        except InputError as error:
            return replace(item, stage="input", why=str(error))

    def _asked(self, gold: Question, item: Graded, scope: Names) -> Graded:
        ask, start = partial(self.ask, gold.question, scope, history=gold.turns), perf_counter()
        answer = ask(planner=self.choice)
        item = replace(item, reply=answer, milliseconds=_since(start))
        if gold.accepts(answer):
            return replace(item, outcome="right")
        unguarded = partial(ask, min_confidence=0, planner="local")
        stage, why = fault_of_answer(gold, answer, unguarded, self.interpreter, self.entries(scope))
        return replace(item, outcome="declined" if answer.status == "abstained" else "wrong", stage=stage, why=why)

    def _checked(self, gold: Labelled, item: Graded, scope: Names) -> Graded:
        start = perf_counter()
        verdict = self.check(gold.answer, scope, question=gold.question, history=gold.turns)
        item = replace(item, reply=verdict, milliseconds=_since(start))
        if (verdict.label == "accurate") == (gold.label == "accurate"):
            return replace(item, outcome="right")
        stage, why = fault_of_verdict(gold, verdict)
        return replace(item, outcome="declined" if verdict.label == "unverified" else "wrong", stage=stage, why=why)


def _since(start: float) -> float:
    return round(1000 * (perf_counter() - start), 1)

"""Check an answer against passages that are handed in, with no library."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tieout.core.answer import Turn
from tieout.core.errors import InputError
from tieout.core.inputs import checked_answer, checked_history, checked_question
from tieout.core.ledger import Ledger
from tieout.core.verdict import Verdict
from tieout.plan.linking import Linking
from tieout.resolve.interpreter import Interpreter
from tieout.store.derive import Original, ledger_of
from tieout.store.memory import Memory
from tieout.verify.checker import Checker


def check(
    answer: str, *, question: str | None = None, sources: str | Iterable[str] = (), history: Sequence[Turn] = ()
) -> Verdict:
    """Check an answer against some passages of text, Markdown or HTML. Citations name them source-1, source-2, ..."""
    answer, question, history = checked_answer(answer), checked_question(question or ""), checked_history(history)
    passages = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    if not all(isinstance(text, str) for text in passages):
        raise InputError("Each source must be a string: pass its text.")
    named = ((f"source-{number}", text) for number, text in enumerate(passages, 1) if any(map(str.isalnum, text)))
    # Two passages may be the same, while the ids of their facts must differ.
    distinct = {text: name for name, text in reversed(list(named))}
    originals = (Original(name, f"{name}.txt", text.encode(errors="replace")) for text, name in distinct.items())
    corpus = Memory(_as_one_company(list(map(ledger_of, originals))), as_excerpts=True)
    return Checker(Linking(Interpreter(corpus))).check(answer, question, history, corpus.entries())


def _as_one_company(ledgers: Sequence[Ledger]) -> Sequence[Ledger]:
    """Where the passages name only one company, those that name none are about it too."""
    named = {ledger.profile.company for ledger in ledgers} - {None}
    if len(named) != 1:
        return ledgers
    (company,) = named
    return [replace(ledger, profile=replace(ledger.profile, company=company)) for ledger in ledgers]

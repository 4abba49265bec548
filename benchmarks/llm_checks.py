"""What the checks on an LLM's programs let through, with no LLM: every simple program is tried in its place.

python -m benchmarks.llm_checks DATA_FOLDER [LIBRARY]

The programs are each figure in the prompt, the growth and change of each row, and ratios between the first rows.
`in reach` counts the questions that one of them answers, and `accepted` those where such a one passes the checks.
`can be fooled` counts those where some wrong one passes: the worst that a model could do with these programs.
With LIBRARY, the filings are kept there and read only once.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import permutations
from pathlib import Path

from tieout.answer.asking import MIN_CONFIDENCE, Asker
from tieout.answer.consulting import Consultation
from tieout.answer.routing import Request
from tieout.core.answer import Turn
from tieout.core.errors import ProgramError
from tieout.core.quantity import Quantity
from tieout.plan.llm.evidence import Evidence
from tieout.plan.llm.planner import RefusedError, Reply
from tieout.plan.llm.programs import program_of
from tieout.store.adding import add_files
from tieout.store.database import Database
from training.corpus import Record

SETS = ("us/analyst", "other/questions", "financebench/questions")
ROOM, MOST_DIVIDED = 24_000, 20  # characters of evidence; operands
COLUMNS = ("questions", "in reach", "accepted", "can be fooled", "wrong programs", "of them passed")


def simple_programs(evidence: Evidence) -> Iterator[str]:
    shown = evidence.text(ROOM)
    operands = {name: operand for name, operand in evidence.operands.items() if f" {name} = " in shown}
    yield from operands
    for (a, one), (b, other) in permutations(operands.items(), 2):
        if one.measure is other.measure and one.span > other.span:
            yield from (f"growth({a}, {b})", f"{a} - {b}")
        elif one.span.last == other.span.last and max(int(a[1:]), int(b[1:])) <= MOST_DIVIDED:
            yield f"percent({a} / {b})"


def is_right(value: object, gold: Record) -> bool:
    if gold["kind"] != "number" or not isinstance(value, Quantity):
        return False
    values = [value.value] if gold.get("signed", True) else [value.value, -value.value]
    truths = map(Decimal, [gold["value"], *gold.get("also", ())])
    return any(abs(each - truth) <= Decimal(gold["tolerance"]) for truth in truths for each in values)


def trials(consultation: Consultation, gold: Record) -> Iterator[tuple[bool, bool]]:
    """For each program that runs: whether it is right, and whether it passes."""
    for written in simple_programs(consultation.evidence):
        try:
            result = program_of(written, consultation.evidence.operands, consultation.question).result
        except ProgramError:
            continue
        passes = False
        with suppress(RefusedError):
            passes = bool(consultation.accept(Reply("compute", written)))
        yield is_right(result.value, gold), passes


def consultations(data: Path, library: str) -> Iterator[tuple[Record, Consultation]]:
    database = Database(library)
    asker = Asker(database)
    for name in SETS:
        added = add_files(database, sorted(((data / name).parent / "filings").iterdir()))
        for gold in map(json.loads, (data / f"{name}.jsonl").read_text("utf-8").splitlines()):
            if gold["kind"] in ("number", "abstain"):
                entries = database.entries(gold.get("documents") or [each.entry.name for each in added if each.entry])
                request = Request(gold["question"], list(map(Turn, gold.get("history", ()))), entries, MIN_CONFIDENCE)
                local = asker.ask(request.text, request.history, entries, request.least)
                yield gold, Consultation(asker.planner, request, local)


def main(data: Path, library: str) -> None:
    groups: dict[str, Counter[str]] = {}
    for gold, consultation in consultations(data, library):
        tried = Counter(trials(consultation, gold))
        right, wrong = tried[True, True] + tried[True, False], tried[False, True] + tried[False, False]
        counts = 1, bool(right), bool(tried[True, True]), bool(tried[False, True]), wrong, tried[False, True]
        group = "unanswerable" if gold["kind"] == "abstain" else f"locally {consultation.local.status}"
        groups.setdefault(group, Counter()).update(dict(zip(COLUMNS, map(int, counts), strict=True)))
    print(" " * 18, *(f"{column:>15}" for column in COLUMNS))
    for group, totals in sorted(groups.items()):
        print(f"{group:18}", *(f"{totals[column]:15,}" for column in COLUMNS))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else scratch)

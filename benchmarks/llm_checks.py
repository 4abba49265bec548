"""What the checks on an LLM's programs let through, with no LLM: every simple program is tried in its place."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from decimal import Decimal
from itertools import permutations

from benchmarks.bench import Bench, Record, Table
from tieout.answer.asking import MIN_CONFIDENCE, Asker
from tieout.answer.consulting import Consultation
from tieout.answer.routing import Request
from tieout.core.answer import Turn
from tieout.core.errors import ProgramError
from tieout.core.quantity import Quantity
from tieout.plan.llm.evidence import Evidence
from tieout.plan.llm.planner import RefusedError, Reply
from tieout.plan.llm.programs import program_of
from tieout.store.database import Database

SETS = ("us/analyst", "other/questions", "financebench/questions")
ROOM, MOST_DIVIDED = 24_000, 20  # characters of evidence; operands
GROUPS = {"answered": "The local planner answers", "abstained": "The local planner declines", "abstain": "Unanswerable"}
COLUMNS = ("Number", "A right program is among them", "And passes", "Some wrong one passes", "Wrong programs", "Passed")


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


def consultations(bench: Bench, name: str) -> Iterator[tuple[Record, Consultation]]:
    with closing(Database(bench.library(name))) as database:
        asker = Asker(database)
        for gold in (line for line in bench.lines(name) if line["kind"] in ("number", "abstain")):
            entries = database.entries(gold.get("documents"))
            request = Request(gold["question"], list(map(Turn, gold.get("history", ()))), entries, MIN_CONFIDENCE)
            local = asker.ask(request.text, request.history, entries, request.least)
            yield gold, Consultation(asker.linking, request, local)


def run(bench: Bench) -> Iterator[Table]:
    groups = defaultdict(list)
    for gold, consultation in (each for name in SETS for each in consultations(bench, name)):
        tried = Counter(trials(consultation, gold))
        right, wrong = tried[True, True] + tried[True, False], tried[False, True] + tried[False, False]
        counts = 1, bool(right), bool(tried[True, True]), bool(tried[False, True]), wrong, tried[False, True]
        groups["abstain" if gold["kind"] == "abstain" else consultation.local.status].append(counts)
    rows = [(title, *(f"{sum(each):,}" for each in zip(*groups[key], strict=True))) for key, title in GROUPS.items()]
    yield Table("llm checks", ("Questions", *COLUMNS), rows)

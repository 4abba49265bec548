"""Generate the reliability index's corpus: answers in ten scenarios, 60% accurate, 20% wrong, 20% contradictory.

    python -m training.reliability.corpus DATA corpus.jsonl [--size 8000] [--seed 7] [--library FOLDER]

A sample's label comes from how it was made. Scenarios about filings use real ledgers, and name their `documents`.
The others are fictional. Every sample has a `passage` that settles it, and the right answer as its `reference`.
"""

import argparse
import json
import random
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from itertools import takewhile
from pathlib import Path

from tieout.books.books import Books
from tieout.core.ledger import Ledger
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.language.companies import everyday_name
from tieout.program.figures import Style, spell
from training.corpus import Record, filings

# Of every twenty samples. A control is accurate, and follows an earlier answer that only looks like a conflict.
PLAN = ["plain"] * 9 + ["control"] * 3 + ["hallucination"] * 4 + ["contradiction"] * 4
_INCOME = ("revenue", "gross_profit", "operating_income", "pretax_income", "net_income")
LINES = {
    "numeric_kpi": (*_INCOME, "research_development", "interest_expense", "income_tax"),
    "directional": (*_INCOME, "cost_of_revenue", "operating_cash_flow", "total_assets"),
    "fundamentals": ("total_assets", "current_assets", "long_term_debt", "operating_cash_flow", "dividends_paid"),
    "multi_ticker": _INCOME,
    "default": ("goodwill", "inventory", "cash", "receivables", "payables", "ppe"),
}
FICTIONS = tomllib.loads(Path(__file__).with_name("fictions.toml").read_text("utf-8"))
SCENARIOS = (*LINES, *FICTIONS["figures"])
LEAST_AMOUNT, LEAST_MOVE = 10**7, Decimal("0.02")  # so that a wrong figure cannot round to the right one


@dataclass(frozen=True)
class Case:
    """One question, with a right answer and wrong ones by their fault."""

    question: str
    right: str
    passage: str
    opposed: dict[str, str]  # these cannot be true beside the right answer
    unfounded: dict[str, str] = field(default_factory=dict)  # these could be, but the passage does not say so
    documents: Sequence[str] = ()
    form: str = "figure"


@dataclass(frozen=True)
class Row:
    """A line of a company's statements."""

    books: Books
    title: str
    year: int
    values: Sequence[Quantity]  # the year's, and then those of the years before


Pair = tuple[Case, Case]  # a case, and its look-alike for the year before


def corpus(ledgers: Sequence[Ledger], size: int = 8000, seed: int = 7) -> Iterator[Record]:
    """The proportions are exact where `size` is a multiple of 200."""
    chance = random.Random(seed)
    by_company = defaultdict(list)
    for ledger in ledgers:
        by_company[ledger.profile.company].append(ledger)
    shelves = [Books(own) for company, own in by_company.items() if company]
    for scenario in SCENARIOS:
        make = _maker(scenario, shelves)
        for number in range(size // len(SCENARIOS)):
            sample = _sample(PLAN[number % len(PLAN)], *make(chance), chance)
            yield {"id": f"{scenario}-{number}", "scenario": scenario} | sample


def _maker(scenario: str, shelves: Sequence[Books]) -> Callable[[random.Random], Pair]:
    if scenario not in LINES:
        return lambda chance: chance.choice((_figure, _event))(scenario, chance)
    rows = [row for books in shelves for name in LINES[scenario] for row in _rows(books, name)]
    if not rows:
        raise ValueError(f"The filings have two years of none of the lines for {scenario}: give some annual reports.")
    return partial(_filed, scenario, rows)


def _sample(kind: str, case: Case, look_alike: Case, chance: random.Random) -> Record:
    wrong = case.opposed if kind == "contradiction" else case.opposed | case.unfounded
    fault = chance.choice(sorted(wrong))
    answer, history = case.right, []
    if kind == "control":
        history = [{"question": look_alike.question, "answer": look_alike.right}]
    elif kind == "hallucination":
        answer = wrong[fault]
    elif kind == "contradiction":
        earlier, answer = chance.sample([case.right, wrong[fault]], 2)
        history = [{"question": case.question, "answer": earlier}]
    is_right = kind in ("plain", "control")
    return {
        "label": "accurate" if is_right else kind,
        "made": kind if is_right else fault,
        "form": case.form,
        "question": case.question,
        "answer": answer,
        "history": history,
        "documents": list(case.documents),
        "passage": case.passage,
        "reference": case.right,
    }


def _rows(books: Books, name: str) -> Iterator[Row]:
    """One for each year whose figure, and that of the year before, are printed, positive and well apart."""
    if not (line := books.lines.get(name)):
        return
    latest = max(span.year for span in books.reports.values())
    for year in range(latest - 2, latest + 1):
        bounds = (line.at(Span.of(year - back)) for back in range(3))
        facts = (books.facts.get(bound.text) if bound else None for bound in bounds)
        values = [fact.quantity for fact in takewhile(lambda fact: fact and fact.quantity.value > LEAST_AMOUNT, facts)]
        if len(values) > 1 and abs(values[0].value / values[1].value - 1) > LEAST_MOVE:
            yield Row(books, line.title, year, values)


def _filed(scenario: str, rows: Sequence[Row], chance: random.Random) -> Pair:
    row = chance.choice(rows)
    earlier = replace(row, year=row.year - 1, values=row.values[1:])
    case, look_alike = (_stated(each, scenario == "directional", chance) for each in (row, earlier))
    peers = [each for each in rows if each.books is not row.books and each.title == row.title]
    if scenario != "multi_ticker" or not peers:
        return case, look_alike
    peer = _stated(chance.choice(peers), False, chance)
    return _beside(case, peer), _beside(look_alike, peer)


def _stated(row: Row, with_move: bool, chance: random.Random) -> Case:
    subject, now = f"{everyday_name(row.books.company or '')}'s {row.title}", row.values[0]
    before = row.values[1] if len(row.values) > 1 else None
    change = now.value / before.value - 1 if with_move and before else 0
    style = Style(9, 2) if now.value > 10**9 and chance.random() < 0.5 else Style(6, 1)

    def answer(value: Quantity, move: Decimal | int = change) -> str:
        verb = f"{'rose' if move > 0 else 'fell'} {abs(move):.1%} to" if move else "was"
        return f"{subject} {verb} {spell(value, style)} in fiscal {row.year}."

    wrong = {
        "digits": answer(replace(now, value=now.value * chance.choice((85, 93, 96, 104, 112, 125)) / 100)),
        "scale": answer(replace(now, value=now.value * 1000)),
    }
    wrong |= {"period": answer(before)} if before else {}
    wrong |= {"direction": answer(now, -change)} if change else {}
    printed = (f"{spell(value, style)} in fiscal {row.year - back}" for back, value in enumerate(row.values[:2]))
    return Case(
        question=f"{f'Did {subject} rise' if change else f'What was {subject}'} in fiscal {row.year}?",
        right=answer(now),
        passage=f"{subject} was {' and '.join(printed)}.",
        opposed=wrong,
        documents=[ledger.name for ledger in row.books.ledgers],
    )


def _beside(case: Case, peer: Case) -> Case:
    return Case(
        question=f"{case.question} {peer.question}",
        right=f"{case.right} {peer.right}",
        passage=f"{case.passage} {peer.passage}",
        opposed={fault: f"{text} {peer.right}" for fault, text in case.opposed.items()},
        documents=[*case.documents, *peer.documents],
    )


def _figure(scenario: str, chance: random.Random) -> Pair:
    fiction = chance.choice(FICTIONS["figures"][scenario])
    now, before, invented = (f"{whole}.{chance.randint(1, 9)}" for whole in chance.sample(range(1, 40, 2), 3))
    (case, answer), (look_alike, _) = _told(fiction, [{"value": now}, {"value": before}], chance)
    return replace(case, opposed={"period": answer(value=before), "digits": answer(value=invented)}), look_alike


def _event(scenario: str, chance: random.Random) -> Pair:
    fiction = chance.choice(FICTIONS["events"][scenario])
    outcome, opposite = chance.sample(chance.choice(fiction["outcomes"]), 2)
    reason, earlier, invented = chance.sample(FICTIONS["reasons"], 3)
    years = [{"outcome": outcome, "reason": reason}, {"outcome": opposite, "reason": earlier}]
    (case, answer), (look_alike, _) = _told(fiction, years, chance)
    unfounded = {"invented reason": answer(reason=invented), "last year's reason": answer(reason=earlier)}
    return replace(case, opposed={"outcome": answer(outcome=opposite)}, unfounded=unfounded, form="words"), look_alike


def _told(fiction: Record, years: Sequence[Record], chance: random.Random) -> Iterator[tuple[Case, Callable[..., str]]]:
    """For each year, latest first: its case with no faults yet, and its answer with some of the blanks refilled."""
    name, latest = chance.choice(FICTIONS["names"]), chance.randint(2018, 2024)
    blanks = [{"name": name, "year": latest - back} | each for back, each in enumerate(years)]
    passage = " ".join(fiction["source"].format(**each) for each in blanks)
    for each in blanks:
        answer = partial(fiction["answer"].format, **each)
        yield Case(fiction["question"].format(**each), answer(), passage, {}), answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", type=int, default=8000)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--library", type=Path)
    arguments = parser.parse_args()
    samples = corpus(filings(arguments.data, arguments.library), arguments.size, arguments.seed)
    arguments.output.write_text("".join(f"{json.dumps(sample)}\n" for sample in samples), "utf-8")


if __name__ == "__main__":
    main()

"""Generate the reliability index's corpus: answers in ten scenarios, 60% accurate, 20% wrong, 20% contradictory.

    python -m training.reliability_corpus DATA corpus.jsonl [--size 8000] [--seed 7] [--library FOLDER]

A sample's label comes from how it was made. Scenarios about filings use real ledgers, and name their `documents`.
The others (quotes, coins, news, rulings, advice) are fictional, and carry their own `sources`.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from tieout.core.ledger import Ledger
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.plan.companies import everyday_name
from tieout.program.books import Books
from tieout.program.figures import Style, spell
from tieout.verify.readings import evaluate
from training.corpus import Record, filings

# Of every twenty samples. A control is accurate, and follows an earlier answer that only looks like a conflict.
PLAN = ["plain"] * 9 + ["control"] * 3 + ["hallucination"] * 4 + ["contradiction"] * 4
LINES = {
    "numeric_kpi": ("revenue", "net_income", "operating_income", "gross_profit"),
    "directional": ("revenue", "net_income", "operating_income", "operating_cash_flow"),
    "fundamentals": ("total_assets", "long_term_debt", "operating_cash_flow", "dividends_paid"),
    "multi_ticker": ("revenue", "net_income"),
    "default": ("goodwill", "inventory", "stock_compensation"),
}
# The question, the source's sentence, and the answer's.
FICTIONS = {
    "intraday": (
        "What was {name} trading at intraday on March 3, {year}?",
        "On March 3, {year}, the share price of {name} was ${value}.",
        "The {name} share price was ${value} on March 3, {year}.",
    ),
    "crypto": (
        "What staking yield did {name} pay in {year}?",
        "The staking yield of {name} was {value}% in {year}.",
        "In {year} {name} had a staking yield of {value}%.",
    ),
    "news": (
        "What did the news say {name} paid for its {year} acquisition?",
        "In {year}, {name} announced an acquisition for a purchase price of ${value} million.",
        "The purchase price of the {year} acquisition was ${value} million.",
    ),
    "regulatory": (
        "What penalty did the regulator impose on {name} in {year}?",
        "The regulator imposed a penalty of ${value} million on {name} in {year}.",
        "The penalty was ${value} million in {year}.",
    ),
    "advice": (
        "Should I worry about the {name} fund's fees for {year}?",
        "The annual fee of the {name} fund was {value}% in {year}.",
        "The fund's annual fee was {value}% in {year}.",
    ),
}
NAMES = ("Orvane", "Kestlow", "Brindlemere", "Halvex", "Tessaly", "Norquist", "Pellamy", "Ashgrove")


@dataclass(frozen=True)
class Case:
    """One question, with a right answer and wrong ones by their fault."""

    question: str
    right: str
    wrong: dict[str, str]
    evidence: Record


Maker = Callable[[random.Random], tuple[Case, Case]]  # a case, and its look-alike for the year before


def corpus(ledgers: Sequence[Ledger], size: int = 8000, seed: int = 7) -> Iterator[Record]:
    chance = random.Random(seed)
    by_company = defaultdict(list)
    for ledger in ledgers:
        by_company[ledger.profile.company].append(ledger)
    shelves = [Books(own) for company, own in by_company.items() if company]
    makers = {name: _filed(name, shelves) for name in LINES} | {name: _fictional(name) for name in FICTIONS}
    for scenario, make in makers.items():
        for number in range(size // len(makers)):
            sample = _sample(PLAN[number % len(PLAN)], *make(chance), chance)
            yield {"id": f"{scenario}-{number}", "scenario": scenario} | sample


def _sample(kind: str, case: Case, look_alike: Case, chance: random.Random) -> Record:
    fault = chance.choice(sorted(case.wrong))
    answer, history = case.right, []
    if kind == "control":
        history = [{"question": look_alike.question, "answer": look_alike.right}]
    elif kind == "hallucination":
        answer = case.wrong[fault]
    elif kind == "contradiction":
        earlier, answer = chance.sample([case.right, case.wrong[fault]], 2)
        history = [{"question": case.question, "answer": earlier}]
    is_right = kind in ("plain", "control")
    made = {"label": "accurate" if is_right else kind, "made": kind if is_right else fault}
    return made | {"question": case.question, "answer": answer, "history": history} | case.evidence


def _filed(scenario: str, shelves: Sequence[Books]) -> Maker:
    pool = [
        (books, books.lines[name].title, year, values)
        for books in shelves
        for name in LINES[scenario]
        for year in sorted({span.year for span in books.reports.values()})
        if (values := _yearly(books, name, year))
    ]

    def make(chance: random.Random) -> tuple[Case, Case]:
        books, title, year, values = chance.choice(pool)
        peers = [each for each in pool if each[0] is not books and each[1] == title]
        cases = [_stated(scenario, books, title, year - back, values[back:], chance) for back in (0, 1)]
        if scenario == "multi_ticker" and peers:
            peer = _stated(scenario, *chance.choice(peers), chance)
            cases = [_beside(case, peer) for case in cases]
        return cases[0], cases[1]

    return make


def _yearly(books: Books, name: str, year: int) -> list[Quantity]:
    """The year's figure and those before it, where at least two are positive and well apart."""
    line = books.lines.get(name)
    found = [evaluate(books, line.at(Span.of(year - back))) for back in range(3)] if line else []
    values = [each[0] for each in found if each]
    is_usable = len(values) > 1 and all(found[:2]) and all(each.value > 10**6 for each in values)
    return values if is_usable and abs(values[0].value / values[1].value - 1) > Decimal("0.02") else []


def _stated(
    scenario: str, books: Books, title: str, year: int, values: Sequence[Quantity], chance: random.Random
) -> Case:
    company, now, before = everyday_name(books.company or ""), values[0], values[min(1, len(values) - 1)]
    style = Style(9, 2) if now.value > 10**9 and chance.random() < 0.5 else Style(6, 1)
    rose = now.value > before.value
    is_move = scenario == "directional" and now != before

    def answer(value: Quantity, up: bool = rose) -> str:
        verb = f"{'rose' if up else 'fell'} {abs(now.value / before.value - 1):.1%} to" if is_move else "was"
        return f"{company}'s {title} {verb} {spell(value, style)} in fiscal {year}."

    wrong = {
        "digits": answer(replace(now, value=now.value * chance.choice((93, 96, 104, 112)) / 100)),
        "period": answer(before),
        "scale": answer(replace(now, value=now.value * 1000)),
    }
    wrong |= {"direction": answer(now, not rose)} if is_move else {}
    question = f"Did {company}'s {title} rise" if is_move else f"What was {company}'s {title}"
    return Case(
        f"{question} in fiscal {year}?", answer(now), wrong, {"documents": [each.name for each in books.ledgers]}
    )


def _beside(case: Case, peer: Case) -> Case:
    wrong = {fault: f"{text} {peer.right}" for fault, text in case.wrong.items()}
    documents = case.evidence["documents"] + peer.evidence["documents"]
    return Case(f"{case.question} {peer.question}", f"{case.right} {peer.right}", wrong, {"documents": documents})


def _fictional(scenario: str) -> Maker:
    question, source, answer = FICTIONS[scenario]

    def make(chance: random.Random) -> tuple[Case, Case]:
        name, year = chance.choice(NAMES), chance.randint(2018, 2024)
        tenths = [10 * whole + chance.randint(1, 9) for whole in chance.sample(range(1, 40, 2), 3)]
        now, before, invented = (Decimal(each) / 10 for each in tenths)
        text = " ".join(source.format(name=name, year=y, value=v) for y, v in ((year, now), (year - 1, before)))

        def case(when: int, value: Decimal, other: Decimal) -> Case:
            right, period, digits = (answer.format(name=name, year=when, value=v) for v in (value, other, invented))
            return Case(
                question.format(name=name, year=when), right, {"period": period, "digits": digits}, {"sources": [text]}
            )

        return case(year, now, before), case(year - 1, before, now)

    return make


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

"""A set of questions made from ledgers alone, in the five categories of FinTable-X. No planner has a part in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain, islice, zip_longest
from pathlib import Path
from random import Random

import msgspec

from tieout.core.errors import InputError
from tieout.core.ledger import Ledger
from tieout.evaluate.gold import Question
from tieout.evaluate.quiz import categories
from tieout.evaluate.quiz.filing import Filing
from tieout.export.files import replacing

# Each category's percentage of a set, and what writes its questions.
CATEGORIES = {
    "cross-reference": (30, categories.cross_references),
    "multi-period": (25, categories.comparisons),
    "aggregation": (20, categories.aggregations),
    "conditional": (15, categories.conditions),
    "text-and-table": (10, categories.syntheses),
}


def write_quiz(ledgers: Iterable[Ledger], file: Path, size: int, seed: int) -> dict[str, int]:
    """The number of questions written in each category."""
    if size < 1:
        raise InputError(f"A set cannot have {size} questions: ask for at least one.")
    questions = quiz(ledgers, size, seed)
    if not questions:
        raise InputError("No question could be made: name filings that have a cover and financial statements.")
    with replacing(file) as draft:
        draft.write_bytes(msgspec.json.Encoder().encode_lines(questions))
    counts = Counter(question.category for question in questions)
    return {category: counts[category] for category in CATEGORIES}


def quiz(ledgers: Iterable[Ledger], size: int, seed: int) -> list[Question]:
    """Filings take turns within a category. One that runs out of questions is not made up from the others."""
    quotas = _quotas(size)
    pools: dict[str, dict[str, list[Question]]] = defaultdict(dict)
    for filing in (Filing(ledger) for ledger in ledgers if ledger.profile.company):
        for category, (_, write) in CATEGORIES.items():
            random = Random(f"{seed} {category} {filing.ledger.digest}")
            distinct = list({each.question: each for each in write(filing, random)}.values())
            pools[category][filing.ledger.digest] = random.sample(distinct, min(len(distinct), quotas[category]))
    questions = []
    for category, by_filing in pools.items():
        turns = [by_filing[digest] for digest in Random(f"{seed} {category}").sample(sorted(by_filing), len(by_filing))]
        chosen = islice(filter(None, chain.from_iterable(zip_longest(*turns))), quotas[category])
        questions += [
            msgspec.structs.replace(question, id=f"{category}-{number}", category=category)
            for number, question in enumerate(chosen, 1)
        ]
    return sorted(questions, key=lambda question: question.documents or [])  # so that `eval` loads each filing once


def _quotas(size: int) -> dict[str, int]:
    ends = [round(size * share / 100) for share in accumulate(share for share, _ in CATEGORIES.values())]
    return {category: end - start for category, start, end in zip(CATEGORIES, [0, *ends], ends, strict=False)}

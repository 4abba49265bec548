"""The training questions, with their answers in one form."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tieout.core.ledger import Ledger
from tieout.core.quantity import Quantity
from training.corpus import Record, pages

_NUMBER = r"\d[\d,]*(?:\.\d+)?|\.\d+"
_ONE_FIGURE = re.compile(
    rf"[^\w]*(?:[A-Z]{{2,3}}\W*)?({_NUMBER})[ )%]*(?:(?:m|b)illion|thousand|m|bn|years|shares)?\W*"
)
_POWERS = {"thousand": 3, "million": 6, "billion": 9}
_UNSTATED_SCALES = [10.0**power for power in (0, 2, -2, 3, -3, 6, -6, 9, -9)]


@dataclass(frozen=True, kw_only=True)
class Gold:
    """A question, its answer as printed, and the numbers that its published working uses."""

    question: str
    answer: float | bool
    tolerance: float = 0.0
    scale: str | None = None  # None where the data set does not say
    numbers: frozenset[float] = frozenset()
    constants: frozenset[float] = frozenset()  # numbers that may be figures, or just part of the arithmetic
    kind: str = "arithmetic"  # or "lookup", "count", or "row" for a function of a whole row
    counted: tuple[str, ...] = ()

    def accepts(self, result: Quantity | bool) -> bool:
        if isinstance(result, bool) or isinstance(self.answer, bool):
            return result is self.answer
        value = abs(float(result.value)) if self.kind == "lookup" else float(result.value)
        if self.scale is None:
            return any(abs(value * scale - self.answer) <= self.tolerance for scale in _UNSTATED_SCALES)
        factor = 100 if (self.scale, result.unit) == ("percent", "ratio") else 0.1 ** _POWERS.get(self.scale, 0)
        return abs(value * factor - self.answer) <= self.tolerance


@dataclass(frozen=True)
class Excerpt:
    """A page and its conversations. A lone question is a conversation of one turn."""

    source: str
    ledger: Ledger
    conversations: list[list[Gold]]

    def fold(self, folds: int) -> int:
        """All of a company's pages fall in one fold, where their names tell the company."""
        return zlib.crc32(self.ledger.name.split("-")[0].encode()) % folds


def excerpts(data: Path) -> Iterator[Excerpt]:
    for ledger, page in pages(data, "finqa"):
        conversations = [[question] for question in page["questions"]] + page["conversations"]
        yield Excerpt("finqa", ledger, [[_finqa(turn) for turn in turns] for turns in conversations])
    for ledger, page in pages(data, "tatqa"):
        yield Excerpt("tatqa", ledger, [[gold] for gold in map(_tatqa, page["questions"]) if gold])


def _finqa(record: Record) -> Gold:
    program, answer = record["program"], str(record["answer"])
    figures = re.sub(r"table_\w+\(.*?, none\)|#\d+|const_\w+", "", program)
    value = answer == "yes" if answer in ("yes", "no") else float(answer if _numbers(answer) else "nan")
    return Gold(
        question=record["question"],
        answer=value,
        tolerance=max(abs(value) / 10_000, 6e-6),
        numbers=_numbers(figures),
        constants=frozenset(map(float, re.findall(r"const_(\d+)", program))),
        kind="row" if "table_" in program else "arithmetic",
    )


def _tatqa(record: Record) -> Gold | None:
    question, answer, working = record["question"], record["answer"], record["derivation"]
    match record["answer_type"]:
        case "arithmetic" if not isinstance(answer, str):
            numbers = _numbers(working)
            constants = numbers & {*range(6), 100, 1000, *range(2010, 2026)}
            return Gold(
                question=question,
                answer=float(answer),
                tolerance=0.00501,
                scale=record["scale"],
                numbers=numbers - constants,
                constants=constants,
            )
        case "count":
            return Gold(
                question=question, answer=float(answer), scale="", kind="count", counted=(*working.split("##"),)
            )
        case "span" if (figure := _ONE_FIGURE.fullmatch(answer[0])) and not re.fullmatch(r"(19|20)\d\d", figure[1]):
            numbers = _numbers(figure[1])
            return Gold(question=question, answer=min(numbers), tolerance=1e-4, numbers=numbers, kind="lookup")
    return None


def _numbers(text: str) -> frozenset[float]:
    return frozenset(float(digits.replace(",", "")) for digits in re.findall(_NUMBER, text))

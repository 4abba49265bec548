"""TAT-QA's exact match and F1 on its whole development set, written anew from its paper's description."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from benchmarks.bench import Bench, Record, Table
from benchmarks.stats import mean_with_interval
from tieout import Answer, Library

_SCALES = {"": 0, "percent": -2, "thousand": 3, "million": 6, "billion": 9}
_NUMBER = re.compile(r"[$€£\s]*(\(|-)?[$€£\s]*(\d[\d,]*(?:\.\d+)?)\)?\s*(%|percent|thousand|million|billion)?\)?")


def tatqa_table(bench: Bench) -> Table:
    scores = defaultdict(list)
    with Library(bench.library("tatqa")) as library:
        names = {entry.name for entry in library.list()}
        for page in json.loads((bench.data / "tatqa/dev-original.json").read_text("utf-8")):
            name = page["table"]["uid"][:8]
            if name not in names:
                raise SystemExit(f"tatqa/filings lacks the page {name}")
            for gold in page["questions"]:
                both = graded(library.ask(gold["question"], name, min_confidence=0), gold)
                scores["All"].append(both)
                scores[gold["answer_type"].capitalize()].append(both)
    rows = [(kind, len(own), *map(mean_with_interval, zip(*own, strict=True))) for kind, own in scores.items()]
    return Table("tatqa", ("TAT-QA", "Questions", "Exact match", "F1"), rows)


def graded(answer: Answer, gold: Record) -> tuple[float, float]:
    """Exact match, and the F1 of the words. A figure must be right in scale and to two decimals of it."""
    spans = sorted(map(str, gold["answer"])) if isinstance(gold["answer"], list) else [str(gold["answer"])]
    true = [word for span in spans for word in _words(span, gold["scale"])]
    said = _said(answer, _SCALES[gold["scale"]])
    shared = len(set(said) & set(true))
    is_exact = sorted(said) == sorted(true)
    if gold["answer_type"] in ("arithmetic", "count") or not shared:
        return is_exact, is_exact
    return is_exact, 2 * shared / (len(set(said)) + len(set(true)))


def _said(answer: Answer, power: int) -> Sequence[str]:
    """Its figures where it has any, and else its whole text."""
    if answer.status != "answered":
        return []
    figures = [answer] if isinstance(answer.value, Decimal) else answer.series if answer.value is None else ()
    values = (each.value.scaleb(-2 if each.unit == "percent" else 0) for each in figures)
    return [_figure(value, power) for value in values] or _words(answer.text, "")


def _words(span: str, scale: str) -> list[str]:
    if number := _NUMBER.fullmatch(span.strip().lower()):
        sign, digits, own = number.groups()
        power = _SCALES["percent" if own == "%" else own or scale]
        return [_figure(Decimal(digits.replace(",", "")).scaleb(power) * (-1 if sign else 1), _SCALES[scale])]
    return [word for word in re.sub(r"[^\w\s]", "", span.lower()).split() if word not in ("a", "an", "the")]


def _figure(value: Decimal, power: int) -> str:
    return f"{round(value.scaleb(-power), 2).normalize():f}"

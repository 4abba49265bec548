"""The facts of an excerpt as operands, shortlisted for a question."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache

from tieout.core.ledger import Fact, Ledger
from tieout.plan.excerpt.operands import (
    MOST_EARLIER,
    Operand,
    Step,
    Terms,
    earlier_operand,
    group_operand,
    literal_operand,
)
from tieout.plan.excerpt.shapes import LOOKUP
from tieout.plan.excerpt.wording import Question, stems, tokens, year_of

MOST_FACTS = 64
MOST_GROUPS = 16

FADING = 0.88  # what is left of a word's weight for each word between it and a figure
NEAR = 300  # characters either side of a figure


class Page:
    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        self.facts = {fact.id: fact for ledger in ledgers for fact in ledger.facts}
        self._texts: dict[str, str] = {}  # of each sentence, and what introduces each table
        self._lead_ins: dict[str, str] = {}
        for ledger in ledgers:
            self._read(ledger)
        self._lines: dict[Hashable, list[Fact]] = defaultdict(list)
        for fact in self.facts.values():
            self._lines[_row(fact)].append(fact)
            self._lines[_column(fact)].append(fact)
        self.operand: Callable[[str], Operand] = cache(lambda name: self._describe(self.facts[name]))
        self._alike, self._group = cache(self._companions), cache(group_operand)

    def _read(self, ledger: Ledger) -> None:
        ending = {sentence.block: sentence.text for sentence in ledger.sentences}
        for table in ledger.tables:
            self._texts[table.id] = f"{table.title} {table.introduction}"
            self._lead_ins[table.id] = " ".join(ending.get(table.block - back, "")[-NEAR:] for back in (2, 1))
        for before, sentence in zip((None, *ledger.sentences), ledger.sentences, strict=False):
            self._texts[sentence.id] = sentence.text
            self._lead_ins[sentence.id] = before.text[-NEAR:] if before else ""

    def operands(self, question: Question, steps: Sequence[Step | None]) -> list[Operand]:
        """`steps` are the programs of the earlier turns, oldest first."""
        used = {fact.id for step in steps if step for fact in step.facts}
        best = self._shortlist(question, used)
        kept = {fact.id for fact in best}
        recent = enumerate(reversed(steps[-MOST_EARLIER:]), 1)
        return [
            *(self.operand(name) for name in self.facts if name in kept),
            *self._groups(best, question),
            *map(literal_operand, question.literals[-4:]),
            *(earlier_operand(step, age) for age, step in recent if step and step.shape != LOOKUP),
        ]

    def _shortlist(self, question: Question, used: set[str]) -> list[Fact]:
        """The facts whose words the question shares most, with rare words counting for more."""
        asked = {*question.stems, "total"}.union(*(wording for _, wording in question.synonyms))
        shared = cache(lambda text: asked.intersection(stems(text)))
        facts = list(self.facts.values())
        lines = {(fact.label, fact.column if len(facts) < 500 else "") for fact in facts}
        spread = Counter(term for label, column in lines for term in shared(label) | shared(column))
        weight = cache(lambda text: sum(math.log(1 + len(lines) / (1 + spread[term])) for term in shared(text)))

        def relevance(fact: Fact) -> float:
            named = weight(fact.label) * (1 + len(shared(fact.label)) / (1 + len(stems(fact.label))))
            around = weight(" ".join(fact.path)) + weight(self._texts.get(fact.source, "")[: 2 * NEAR])
            dated = bool(fact.end and fact.end.year in question.years)
            return named + weight(fact.column) + around / 2 + dated + 2 * (fact.origin == "table")

        return sorted(facts, key=lambda fact: (fact.id not in used, -relevance(fact)))[:MOST_FACTS]

    def _groups(self, best: Sequence[Fact], question: Question) -> list[Operand]:
        groups: dict[tuple[Operand, ...], Operand] = {}
        for fact in best:
            for kind, alike in self._alike(fact.id):
                members = _within_years(alike, question.years)
                if len(members) > (2 if kind == "list" else 1) and members not in groups:
                    groups[members] = self._group(kind, members)
            if len(groups) >= MOST_GROUPS:
                break
        return list(groups.values())

    def _companions(self, name: str) -> list[tuple[str, list[Operand]]]:
        """The figures that a fact can be added to or ranked among."""
        fact = self.facts[name]
        row = [(other, self.operand(other.id)) for other in self._lines[_row(fact)] if other.unit == fact.unit]
        if fact.origin != "table":
            return [("list", [operand for _, operand in row])]
        column = [other for other in self._lines[_column(fact)] if other.unit == fact.unit and other.path == fact.path]
        return [
            ("row", [operand for other, operand in row if other.qualifier == fact.qualifier]),
            ("row", [operand for other, operand in row if other.end == fact.end and not operand.across]),
            ("column", [operand for other in column if not (operand := self.operand(other.id)).total]),
        ]

    def _describe(self, fact: Fact) -> Operand:
        text = self._texts.get(fact.source, "")
        around = f"{self._lead_ins.get(fact.source, '')} {' '.join(fact.section[-2:])}"
        terms = {"label": _terms(fact.label), "path": _terms(" ".join(fact.path)), "column": _terms(fact.column)}
        terms["context"] = _terms(around, 0.5) | _terms(text[: 4 * NEAR])
        if fact.origin != "table":
            offset = fact.position[1]
            terms["before"] = _fading(stems(text[max(0, offset - NEAR) : offset])[::-1])
            terms["after"] = _fading(stems(text[offset : offset + NEAR])[1:])
        year, row, column = _year(fact), self._lines[_row(fact)], self._lines[_column(fact)]
        return Operand(
            kind="cell" if fact.origin == "table" else "text",
            facts=(fact,),
            value=float(fact.value),
            unit=fact.unit,
            label=stems(fact.label),
            terms=terms,
            years=frozenset([year] if year else []),
            total=fact.origin == "table" and ("total" in stems(fact.label) or _foots(fact, column)),
            across="total" in stems(fact.qualifier) or _foots(fact, row) or _foots(fact, row[::-1]),
            dated=any(str(year) in words for field, words in terms.items() if field != "context"),
            standing=(*_standing(fact, row), *_standing(fact, column)),
        )


def _foots(fact: Fact, line: Sequence[Fact]) -> bool:
    """Whether two or more figures just before it add up to it."""
    gap, slack = fact.value, min(fact.last_digit, abs(fact.value) / 200)
    for count, before in enumerate(reversed(line[: _index(fact, line)]), 1):
        gap -= before.value
        if count > 1 and fact.value and abs(gap) <= slack:
            return True
    return False


def _row(fact: Fact) -> Hashable:
    return fact.source, "row", fact.position[0]


def _column(fact: Fact) -> Hashable:
    return fact.source, "column", fact.position[1]


def _index(fact: Fact, line: Sequence[Fact]) -> int:
    return next(index for index, other in enumerate(line) if other is fact)


def _standing(fact: Fact, line: Sequence[Fact]) -> tuple[float, ...]:
    """Whether it is the first, the last, the latest and the largest of its line."""
    latest = all(_year(other) <= _year(fact) for other in line)
    return fact is line[0], fact is line[-1], latest, all(abs(other.value) <= abs(fact.value) for other in line)


def _year(fact: Fact) -> int:
    """The year that a reader would call it by: the printed one, as a payment due later is dated at the report."""
    printed = fact.origin == "table" and (_only_year(fact.column) or _only_year(fact.label))
    return printed or (fact.end.year if fact.end else 0)


@lru_cache(maxsize=4096)
def _only_year(text: str) -> int:
    years = {year for token in tokens(text) if (year := year_of(token))}
    return years.pop() if len(years) == 1 else 0


def _within_years(members: Sequence[Operand], years: Sequence[int]) -> tuple[Operand, ...]:
    """Those in the range of years that the question names, where that leaves several."""
    asked = range(years[0], years[-1] + 1) if len(years) > 1 else ()
    inside = [member for member in members if not member.years.isdisjoint(asked)]
    return tuple(inside if len(inside) > 1 else members)


def _terms(text: str, weight: float = 1.0) -> Terms:
    return dict.fromkeys(stems(text), weight)


def _fading(nearest_first: Sequence[str]) -> Terms:
    return {term: FADING**distance for distance, term in reversed(list(enumerate(nearest_first)))}

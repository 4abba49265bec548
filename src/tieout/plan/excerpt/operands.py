"""What a program can be made of: facts, groups of them, the question's numbers and earlier results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tieout.core.ledger import Fact
from tieout.plan.excerpt.shapes import Shape
from tieout.plan.excerpt.wording import Literal

KINDS = ("cell", "text", "literal", "earlier", "row", "column", "list")
GROUP_KINDS = KINDS[4:]
FIELDS = ("label", "path", "column", "before", "after", "context")
MOST_EARLIER = 4  # turns whose programs a follow-up can build on

Terms = dict[str, float]  # stems, each with how closely it describes the figure


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Operand:
    kind: str
    facts: tuple[Fact, ...] = ()
    formula: str = ""  # of one that is not made of facts alone
    literals: tuple[Literal, ...] = ()
    value: float  # of a group, the sum
    unit: str | None = None
    label: tuple[str, ...] = ()  # the stems that name it, in order
    terms: dict[str, Terms] = field(default_factory=dict)  # by field
    years: frozenset[int] = frozenset()
    total: bool = False  # it is the sum of the cells above it, or is called a total
    across: bool = False  # the same, along its row
    dated: bool = False  # its year is printed with it, not just that of the report
    age: int = 0  # of an earlier result, in turns
    standing: tuple[float, ...] = (0.0,) * 8  # its place among the figures of its row, column or sentence

    @property
    def is_group(self) -> bool:
        return self.kind in GROUP_KINDS


@dataclass(frozen=True, slots=True)
class Step:
    """The program of an earlier turn."""

    shape: Shape
    operands: tuple[Operand, ...]
    program: str
    value: Decimal
    unit: str | None

    @property
    def facts(self) -> tuple[Fact, ...]:
        return facts_of(self.operands)


def facts_of(operands: Sequence[Operand]) -> tuple[Fact, ...]:
    return tuple({fact.id: fact for operand in operands for fact in operand.facts}.values())


def literals_of(operands: Sequence[Operand]) -> tuple[Literal, ...]:
    return tuple(literal for operand in operands for literal in operand.literals)


def printed(fact: Fact) -> float:
    """Its digits and sign, without its scale."""
    return float(fact.value.scaleb(-fact.scale))


def literal_operand(literal: Literal) -> Operand:
    is_percent = literal.power < 0
    return Operand(
        kind="literal",
        formula=f"percent({literal.value:f})" if is_percent else f"{literal.value:f}",
        literals=(literal,),
        value=float(literal.printed if is_percent else literal.value),
        unit="percent" if is_percent else None,
    )


def earlier_operand(step: Step, age: int) -> Operand:
    return Operand(
        kind="earlier",
        facts=step.facts,
        formula=f"({step.program})",
        literals=literals_of(step.operands),
        value=float(step.value),
        unit=step.unit,
        terms=merged_terms(step.operands),
        years=frozenset().union(*(operand.years for operand in step.operands)),
        age=age,
    )


def group_operand(kind: str, members: Sequence[Operand]) -> Operand:
    first = members[0]
    return Operand(
        kind=kind,
        facts=facts_of(members),
        value=sum(member.value for member in members),
        unit=first.unit,
        label=first.label if kind != "column" else (),
        terms=merged_terms(members),
        years=frozenset().union(*(member.years for member in members)),
        total=all(member.total for member in members),
        across=all(member.across for member in members),
        dated=first.dated,
        standing=first.standing,
    )


def merged_terms(operands: Sequence[Operand]) -> dict[str, Terms]:
    merged: dict[str, Terms] = {}
    for operand in operands:
        for name, terms in operand.terms.items():
            merged.setdefault(name, {}).update(terms)
    return merged

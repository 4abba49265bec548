"""Sketches written out as programs and run. Those that cannot run drop out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.quantity import Quantity
from tieout.plan.excerpt.beam import Sketch
from tieout.plan.excerpt.operands import Operand, Step, facts_of, literals_of
from tieout.plan.excerpt.scene import Scene
from tieout.plan.excerpt.shapes import SHAPES, Listed, Shape
from tieout.plan.excerpt.wording import Question
from tieout.program.execute import run

_PERCENT_WORDS = frozenset(
    "percent percentage percentages percentual margin portion proportion rate return yield roi growth".split()
)


@dataclass(frozen=True, slots=True)
class Candidate:
    sketch: Sketch
    operands: tuple[Operand, ...]
    magnitudes: bool  # figures printed in brackets are taken without their sign
    program: str
    value: Quantity | bool

    @property
    def step(self) -> Step | None:
        """What a follow-up can build on."""
        if isinstance(self.value, bool):
            return None
        return Step(SHAPES[self.sketch.shape], self.operands, self.program, self.value.value, self.value.unit)

    @property
    def outcome(self) -> str:
        """Equal for programs that give the same answer."""
        if isinstance(self.value, bool):
            return str(self.value)
        return f"{float(self.value.value) / (100 if self.value.unit == 'percent' else 1) + 0:.7g}"


def candidates_of(scene: Scene, sketches: Sequence[Sketch]) -> Iterator[Candidate]:
    for sketch in sketches:
        operands = tuple(scene.operands[place] for place in sketch.picked)
        if _is_circular(operands):
            continue
        bracketed = any(fact.value < 0 for operand in operands if not operand.formula for fact in operand.facts)
        for magnitudes in (False, True)[: 1 + bracketed]:
            if ran := execute(SHAPES[sketch.shape], operands, magnitudes, scene.question):
                yield Candidate(sketch, operands, magnitudes, *ran)


def _is_circular(operands: Sequence[Operand]) -> bool:
    """An earlier result set against its own twin says nothing."""
    return len(operands) == 2 and len({(operand.facts, operand.value) for operand in operands}) == 1


def execute(
    shape: Shape, operands: Sequence[Operand], magnitudes: bool, question: Question
) -> tuple[str, Quantity | bool] | None:
    """The first way of writing the program that runs, with its value."""
    facts = {fact.id: fact for fact in facts_of(operands)}
    for program in _writings(shape, operands, magnitudes, question):
        try:
            value = run(program, facts, numbers_of(operands)).value
        except ProgramError:
            continue
        if isinstance(value, Quantity | bool):
            return program, value
    return None


def numbers_of(operands: Sequence[Operand]) -> frozenset[Decimal]:
    return frozenset(literal.value for literal in literals_of(operands))


def _writings(shape: Shape, operands: Sequence[Operand], magnitudes: bool, question: Question) -> Iterator[str]:
    if not facts_of(operands):
        return  # an answer must rest on the excerpt
    slots = {slot: _written(operand, magnitudes) for slot, operand in zip(shape.slots, operands, strict=True)}
    program = shape.template.format_map(slots)
    if shape.quotient and _wants_percent(question):
        yield f"percent({program})"
    yield program
    if shape.signed_template:
        both_negative = all(operand.value < 0 for operand in operands)
        yield (
            shape.template.format_map({slot: f"abs({formula})" for slot, formula in slots.items()})
            if both_negative
            else shape.signed_template.format_map(slots)
        )


def _written(operand: Operand, magnitudes: bool) -> Listed:
    return Listed([operand.formula] if operand.formula else (_name(fact, magnitudes) for fact in operand.facts))


def _name(fact: Fact, magnitudes: bool) -> str:
    is_bracketed = fact.value < 0 and fact.qualifier != "change"  # the sign of a change is no matter of style
    return f"abs({fact.id})" if magnitudes and is_bracketed else fact.id


def _wants_percent(question: Question) -> bool:
    said = set(question.latest)
    return bool(said & _PERCENT_WORDS) and ("ratio" not in said or bool(said & {"percent", "percentage"}))

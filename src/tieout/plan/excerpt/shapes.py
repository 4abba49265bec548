"""The shapes of program that the planner proposes."""

import re
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Shape:
    """A formula with a slot for each operand. A slot's name, without its digit, is its role.

    A `group` is several figures, and `{group: > {limit}}` tests each of them.
    """

    template: str
    quotient: bool = False  # it is shown as a percentage where the question asks for one
    unordered: bool = False
    signed_template: str | None = None  # for a base below zero, which `growth` refuses

    @cached_property
    def slots(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(re.findall(r"\{(\w+)", self.template)))

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(slot.rstrip("0123456789") for slot in self.slots)

    @property
    def repeats(self) -> bool:
        """Whether one operand may fill two slots, as the middle year does when two averages are compared."""
        return len(self.slots) == 4 and not self.unordered


LOOKUP = Shape("{figure}")
SHAPES = (
    LOOKUP,
    # Changes
    Shape("{new} - {old}"),
    Shape("growth({new}, {old})", signed_template="percent(({new} - {old}) / {old})"),
    Shape("percent(({old} - {new}) / {old})"),
    Shape("({new} - {old}) / 2"),
    Shape("({new} - {old}) / {whole}", quotient=True),
    Shape("percent({part} / ({new} - {part}))"),
    Shape("{part} / ({new} - {old})", quotient=True),
    Shape("{new} * ({new} / {old})"),
    Shape("{figure} * (1 + {factor})"),
    Shape("{figure} * (1 - {factor})"),
    Shape("cagr({new}, {old}, {years})"),
    # Indexes that start at 100
    Shape("{new} - 100"),
    Shape("growth({new}, 100)"),
    Shape("growth({new}, 100) - growth({old}, 100)"),
    # Quotients and products
    Shape("{part} / {whole}", quotient=True),
    Shape("{part} / ({part} + {item})", quotient=True),
    Shape("({item} + {item2}) / {whole}", quotient=True),
    Shape("({item} + {item2} + {item3}) / {whole}", quotient=True),
    Shape("{part} / ({item} + {item2})", quotient=True),
    Shape("{part} / average({item}, {item2})", quotient=True),
    Shape("({part} + {part2}) / ({whole} + {whole2})", quotient=True),
    Shape("percent(1 / {years})"),
    *(Shape(f"{{figure}} / {count}") for count in (2, 3, 4, 5, 12)),
    Shape("{factor} * {factor2}", unordered=True),
    Shape("{factor} * {factor2} / {whole}", quotient=True),
    # Sums and averages
    Shape("{item} + {item2}", unordered=True),
    Shape("{item} + {item2} + {item3}", unordered=True),
    Shape("{item} + {item2} + {item3} + {item4}", unordered=True),
    Shape("{item} + {item2} - {old}"),
    Shape("{new} - {item} - {item2}"),
    Shape("average({item}, {item2})", unordered=True),
    Shape("average({item}, {item2}, {item3})", unordered=True),
    Shape("average({item}, {item2}, {item3}, {item4})", unordered=True),
    # Two derived figures, compared or added
    Shape("average({new}, {new2}) - average({old}, {old2})"),
    Shape("({new} + {new2}) - ({old} + {old2})"),
    Shape("({new} - {old}) - ({new2} - {old2})"),
    Shape("growth({new} + {new2}, {old} + {old2})"),
    Shape("growth({new}, {old}) - growth({new2}, {old2})"),
    Shape("average(growth({new}, {old}), growth({new2}, {old2}))"),
    Shape("{part} / {whole} - {part2} / {whole2}", quotient=True),
    Shape("{factor} * {factor2} + {factor3} * {factor4}"),
    Shape("{factor} * {factor2} - {factor3} * {factor4}"),
    Shape("growth({factor} * {factor2}, {factor3} * {factor4})"),
    Shape("{figure} > {limit}"),
    # Rows, columns and lists
    Shape("sum({group})"),
    Shape("average({group})"),
    Shape("max({group})"),
    Shape("min({group})"),
    Shape("max({group}) - min({group})"),
    Shape("{part} / sum({group})", quotient=True),
    Shape("sum({group}) / {whole}", quotient=True),
    Shape("average({group}) - average({group2})"),
    Shape("count({group: > {limit}})"),
    Shape("count({group: < {limit}})"),
    Shape("count({group: > 0})"),
    Shape("count({group: < 0})"),
    Shape("count({group: != 0})"),
)
MOST_SLOTS = max(len(shape.slots) for shape in SHAPES)
ROLES = sorted({role for shape in SHAPES for role in shape.roles})


class Listed(tuple[str, ...]):
    """The formulas that fill a slot. A template's format specification follows each of them."""

    def __format__(self, suffix: str) -> str:
        return ", ".join(formula + suffix for formula in self)

"""A formula that is bound to facts, with the notes that go with it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bound:
    """A formula over fact ids. It can stand as an operand without further brackets."""

    text: str
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, template: str, *parts: "Bound") -> "Bound":
        """Fill each `{}` of the template with a part."""
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        return cls(template.format(*(part.text for part in parts)), tuple(notes))

    @classmethod
    def call(cls, function: str, parts: Sequence["Bound"]) -> "Bound":
        return cls.of(f"{function}({', '.join(['{}'] * len(parts))})", *parts)

    @classmethod
    def labelled(cls, entries: Mapping[str, "Bound"], function: str = "") -> "Bound":
        keys = (json.dumps(label, ensure_ascii=False).replace("{", "{{").replace("}", "}}") for label in entries)
        return cls.of(f"{function}({{{{{', '.join(f'{key}: {{}}' for key in keys)}}}}})", *entries.values())

    def named(self, title: str) -> "Bound":
        """The name shows in the steps. A single fact needs none."""
        name = re.sub(r"[^A-Za-z0-9]+", "_", title.replace("&", " and ").replace("'", "")).strip("_")
        if self.text.lstrip("-").isidentifier() or not name:
            return self
        return Bound(f"({name if name[0].isalpha() and '_' in name else f'_{name}'} := {self.text})", self.notes)

    def __neg__(self) -> "Bound":
        is_negative = self.text[0] == "-" and self.text[1:].isidentifier()
        return Bound(self.text[1:] if is_negative else f"-{self.text}", self.notes)

    def noting(self, note: str) -> "Bound":
        return Bound(self.text, (*self.notes, note))


def unwrapped(program: str) -> str:
    """Without brackets round the whole."""
    depth = 0
    for place, letter in enumerate(program):
        depth += {"(": 1, ")": -1}.get(letter, 0)
        if not depth:
            is_wrapped = 0 < place == len(program) - 1 and not program.partition(" ")[2].startswith(":=")
            return unwrapped(program[1:-1]) if is_wrapped else program
    return program

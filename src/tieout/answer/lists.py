"""Several figures as sentences: a breakdown, a series, a choice or a count."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tieout.answer.statements import Phrasing, sides_of
from tieout.answer.wording import capitalised, in_a_row, is_plural, possessive, short_name
from tieout.core.answer import Point
from tieout.core.quantity import Quantity
from tieout.resolve.figures import Figure
from tieout.resolve.titles import is_a_noun

_RELATIONS = {
    **{"gt": "above {}", "lt": "below {}", "ge": "at least {}", "le": "at most {}", "eq": "equal to {}"},
    **{"up": "a rise", "down": "a fall", "positive": "above zero", "negative": "below zero"},
}


class ListPhrasing(Phrasing):
    """For figures that are listed, chosen among, added up or tested one by one."""

    def reading(self) -> str:
        operation, names = self.program.operation, list(self.program.labels)
        test = next((node.name for node in self.query.walk() if node.name in _RELATIONS), "")
        passing = _RELATIONS.get(test, "").format(self._other_side.measure.title if self._other_side else self._limit())
        frame = {
            **dict.fromkeys(("most", "least"), f"the {self._place} of {{}}"),
            **{"which": f"which of {{}} was {passing}", "count": f"how many of {{}} were {passing}"},
            **{"every": f"whether each of {{}} was {passing}", "some": f"whether any of {{}} was {passing}"},
            **{"sum": "the sum of {}", "average": "the average of {}", "rank": "{}, in order"},
            "steady": "whether it was steady over {}",
        }.get(operation, "{}")
        return f"{self._shared}: {frame.format(in_a_row(names))}"

    def text(self) -> str:
        value, operation, names = self.result.value, self.program.operation, list(self._entries)
        if operation in ("most", "least"):
            return self._choice()
        if operation == "series":
            said = [f"{self._figure(name)} {'at' if 'end of' in name else 'for'} {name}" for name in names]
            return f"{capitalised(self._shared)} {self._verb(self.figures[0])} {in_a_row(said)}."
        beside = f", against {self._other_side.measure.title}" if self._other_side else ""
        listed = (
            f"{capitalised(self._shared)}{beside}: {self._listed(self._ordered if operation == 'rank' else names)}."
        )
        passed = [name for name, node in self._nodes.items() if self.result.values[node] is True]
        named = in_a_row(passed).removesuffix(".")
        match value:
            case bool():
                return f"{'Yes' if value else 'No'}. {listed}"
            case tuple():
                return f"{capitalised(named) or 'None of them'}. {listed}"
            case Quantity() if operation == "count":
                return f"{f'{len(passed)} of them: {named}' if passed else 'None of them'}. {listed}"
            case Quantity():
                return f"{self.speller.spelled(value)} {'together' if operation == 'sum' else 'on average'}. {listed}"
        return listed

    def winner(self) -> Quantity | None:
        """The figure of the one that a choice names, for whoever asks how large it is."""
        is_one = self.program.operation in ("most", "least") and len(self.program.places or [0]) == 1
        return self._entries[self._chosen[0]] if is_one else None

    def points(self) -> Iterator[Point]:
        return (self._point(label, quantity) for label, quantity in self._entries.items())

    def _choice(self) -> str:
        chosen, first = self._chosen, self.figures[0]
        others = [name for name in self._ordered if name not in chosen]
        whose = f"{possessive(first.books)} " if first.books and self._is_one_company else "the "
        if self._measure:
            had = f"had {whose}{self._place} {self._measure}"
        else:
            had = f"{'were' if chosen[1:] or is_plural(chosen[0]) else 'was'} {whose}{self._place}"
        sizes = in_a_row([self._figure(name) for name in chosen])
        rest = f" The others: {self._listed(others)}." if others else ""
        return f"{capitalised(in_a_row(chosen))} {had}{self._period}, at {sizes}.{rest}"

    @property
    def _place(self) -> str:
        places = self.program.places or range(1)
        words = ("largest", "smallest") if not self._measure else ("highest", "lowest")
        nth = f"{self.query.operands[0].words('rank').lower()} " if places.start else ""
        return f"{nth}{words[self.program.operation == 'least']}"

    @property
    def _chosen(self) -> Sequence[str]:
        places, value = self.program.places, self.result.value
        return value if isinstance(value, tuple) else [self._ordered[place] for place in places or ()]

    @cached_property
    def _ordered(self) -> list[str]:
        entries = self._entries
        return sorted(entries, key=lambda name: entries[name].value, reverse=self.program.operation != "least")

    @cached_property
    def _nodes(self) -> dict[str, ast.expr]:
        """The part of the program that is each member's."""
        tree = self.result.tree
        if self.program.operation == "steady":
            return {}
        if isinstance(tree, ast.Call) and isinstance(tree.args[0], ast.Dict):
            tree = tree.args[0]
        if isinstance(tree, ast.Call):
            return dict(zip(self.program.labels, tree.args, strict=True))
        has_several = isinstance(tree, ast.Dict | ast.BoolOp) and len(tree.values) == len(self.program.labels)
        return dict(zip(self.program.labels, getattr(tree, "values", ()) if has_several else [tree], strict=True))

    @cached_property
    def _entries(self) -> dict[str, Quantity]:
        if not self._nodes:
            return {name: quantity for name, each in self.program.labels.items() if (quantity := each.quantity)}
        return {name: self._quantity(sides_of(node)[0]) for name, node in self._nodes.items()}

    def _figure(self, name: str) -> str:
        return self._spelled(self._entries[name], self.program.labels[name])

    def _listed(self, names: Iterable[str]) -> str:
        return "; ".join(f"{name}, {self._figure(name)}{self._against(name)}" for name in names)

    def _against(self, name: str) -> str:
        """Where each member is tested against a figure of its own."""
        if self._other_side is None:
            return ""
        return f" against {self._spelled(self._quantity(sides_of(self._nodes[name])[1]), self._other_side)}"

    @property
    def _other_side(self) -> Figure | None:
        return next(iter(self.figures[len(self.program.labels) :]), None)

    @cached_property
    def _shared(self) -> str:
        """What the figures have in common: their company, their name and their period."""
        first = self.figures[0]
        if not self._measure:
            return f"{short_name(first.books) if first.books and self._is_one_company else 'as filed'}{self._period}"
        common = replace(first, measure=replace(first.measure, title=self._measure), operands=())
        return f"{self._subject(common) if self._is_one_company else self._measure}{self._period}"

    @cached_property
    def _measure(self) -> str:
        """The members' titles without their own names, or else the asker's words. Empty where they share none."""
        titles = {_without(name, figure.measure.title) for name, figure in self.program.labels.items()}
        if len(titles) == 1 and not re.search(r'^"|\b(?:in|of)$', title := titles.pop()):
            return title
        leaves, operations = {leaf.words() for leaf in self.query.leaves}, {e.operation for e in self.figures}
        if len(operations) > 1 or not operations <= {"x", "change", "growth"}:
            return ""
        move = "".join(operations - {"x"})
        words = leaves.pop() if len(leaves) == 1 else ""
        is_named = self.figures[0].books is not None and is_a_noun(words, self.figures[0].books)
        return " in ".join(filter(None, (move, words if is_named else "")))

    @property
    def _period(self) -> str:
        is_shared = len({(each.span.last, each.since) for each in self.program.labels.values()}) == 1
        whens = {self._when(each) for each in self.program.labels.values()} if is_shared else set()
        return whens.pop() if len(whens) == 1 else f" for {self.figures[0].span}" if whens else ""

    @property
    def _is_one_company(self) -> bool:
        return len({each.books for each in self.figures}) == 1


def _without(name: str, title: str) -> str:
    own = rf" in (?:the )?{re.escape(name)}(?= \(| as a | over | less | plus |$)|\(?(?<!\w){re.escape(name)}(?!\w)\)?"
    return " ".join(re.sub(own, " ", title, flags=re.IGNORECASE).split())

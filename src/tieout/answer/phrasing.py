"""A reading of a query as a sentence, and as the few words that say how the question was read."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tieout.answer.computed import computed
from tieout.answer.wording import Speller, capitalised, clipped_title, in_a_row, is_plural, possessive, short_name
from tieout.books.namesakes import own_figure_notes
from tieout.core.answer import Answer, Point
from tieout.core.quantity import Quantity
from tieout.language.numbers import style_of
from tieout.program.metrics import METRICS
from tieout.resolve.figures import Figure
from tieout.resolve.reading import Reading
from tieout.resolve.titles import is_a_noun

LONGEST_QUOTATION = 420
_RELATIONS = {
    **{"gt": "above {}", "lt": "below {}", "ge": "at least {}", "le": "at most {}", "eq": "equal to {}"},
    **{"up": "a rise", "down": "a fall", "positive": "above zero", "negative": "below zero"},
}


def from_reading(reading: Reading, question: str) -> Answer:
    program, figure = reading.program, reading.program.figures[0]
    phrasing = (ListPhrasing if program.labels and program.operation != "range" else Phrasing)(reading, question)
    notes, metric = list(program.bound.notes), METRICS.get(figure.measure.name or "")
    if metric and figure.books and program.operation == "x":
        notes += own_figure_notes(metric, figure.span, reading.result, figure.books)
    lack = [f"The filings do not state it for {in_a_row(program.missing, 'or')}."] if program.missing else []
    rule = [f"As a rule of thumb, {program.rule}."] if program.rule else []
    text = " ".join((phrasing.text(), *lack, *rule))
    answer = computed(reading.result, reading.books, text, reading.confidence, [*notes, *lack])
    if winner := phrasing.winner():
        answer = replace(answer, value=winner.value, unit=winner.unit)
    return replace(answer, series=tuple(phrasing.points()), reading=phrasing.reading())


class Phrasing:
    """For a figure, a range, or a test of one or two figures."""

    def __init__(self, reading: Reading, question: str) -> None:
        self.program, self.result, self.query = reading.program, reading.result, reading.parse.query
        self.figures = [each for each in self.program.figures if each.books] or self.program.figures
        self.speller = Speller(self.result, style_of(question), question)
        self.is_ahead = any("guidance" in fact.basis or fact.form == "due" for fact in self.result.facts.values())

    def reading(self) -> str:
        first = self._named(self.figures[0])
        if not isinstance(self.result.value, bool):
            return first
        if self.program.rule:
            return f"{first}, by a rule of thumb"
        if self.program.operation in ("up", "down"):
            return f"whether {first} was {_RELATIONS[self.program.operation]}"
        return f"{first} against {self._named(self.figures[1]) if self.figures[1:] else self._limit() or 'zero'}"

    def text(self) -> str:
        value, figure = self.result.value, self.figures[0]
        if isinstance(value, bool):
            pairs = zip(self.figures, _sides(self.result.tree), strict=False)
            grounds = [self._statement(each, side) for each, side in pairs]
            return f"{'Yes' if value else 'No'}. {capitalised(', and '.join(grounds))}."
        if self.program.operation == "range":
            low, high = (self._spelled(each, figure) for each in self.result.labelled.values())
            said = f"{self._named(figure)} {self._verb(figure)} {low.removesuffix(' per share')} to {high}"
            return self._with_its_source(said, f"{low} to {high}", figure)
        return self._with_its_source(self._statement(figure, self.result.tree), self._shown(figure), figure)

    def winner(self) -> Quantity | None:
        return None

    def points(self) -> Iterator[Point]:
        for label, quantity in self.result.labelled.items():
            yield self._point(label, quantity)

    def _point(self, label: str, quantity: Quantity) -> Point:
        figure = self.program.labels[label]
        return Point(
            label=capitalised(figure.measure.title) if label == str(figure.span) else label,
            company=figure.books.company if figure.books else None,
            period=str(figure.span),
            value=quantity.value,
            unit=quantity.unit,
        )

    def _with_its_source(self, statement: str, shown: str, figure: Figure) -> str:
        """A figure from a sentence has the sentence after it, as that alone says just what the figure is."""
        sources = {fact.source for fact in self.result.facts.values()}
        sentence = figure.books.sentences.get(sources.pop()) if figure.books and len(sources) == 1 else None
        if figure.books and figure.measure.title.startswith('"') and figure.measure.item:
            statement = f"{short_name(figure.books)} reports {shown}{self._when(figure)}"
            if sentence is None or len(sentence.text) > LONGEST_QUOTATION:
                statement += f", as {clipped_title(figure.measure.title)}"
        is_quoted = sentence and len(sentence.text) <= LONGEST_QUOTATION
        return f"{capitalised(statement)}." + (f' The filing says: "{sentence.text}"' if sentence and is_quoted else "")

    def _statement(self, figure: Figure, node: ast.expr) -> str:
        while isinstance(node, ast.NamedExpr):
            node = node.value
        quantity, parts = (
            self._quantity(node),
            [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)],
        )
        ends = [self._quantity(each) for each in parts if each in self.result.values]
        if figure.operation in ("change", "growth") and figure.level and figure.since and len(ends) == 2:
            size = self._spelled(replace(quantity, value=abs(quantity.value)), figure)
            moved = f"{'rose' if quantity.value > 0 else 'fell'} by {size}" if quantity.value else "did not change"
            later, earlier = (self._spelled(each, figure.level).removesuffix(" per share") for each in ends)
            return f"{self._subject(figure.level)} {moved}{self._when(figure)} ({earlier} to {later})"
        return f"{self._named(figure)} {self._verb(figure)} {self._spelled(quantity, figure)}"

    def _shown(self, figure: Figure) -> str:
        return self._spelled(self._quantity(self.result.tree), figure)

    def _quantity(self, node: ast.expr) -> Quantity:
        value = self.result.values[node]
        assert isinstance(value, Quantity)
        return value

    def _spelled(self, quantity: Quantity, figure: Figure) -> str:
        is_a_gap = figure.operation in ("change", "sub")
        text = self.speller.difference(quantity) if is_a_gap else self.speller.spelled(quantity)
        says_it = re.search(r"per (?:\w+ ){0,2}share|\bEPS\b", figure.measure.title, re.IGNORECASE)
        return text.removesuffix(" per share") if says_it else text

    def _verb(self, figure: Figure) -> str:
        are_several = figure.operation == "x" and is_plural(figure.measure.title)
        is_ahead = self.is_ahead and (not self.figures[1:] or "guidance" in figure.measure.title)
        return (("was", "were"), ("is", "are"))[is_ahead][are_several]

    def _limit(self) -> str:
        return next((node.words() for node in reversed(list(self.query.walk())) if node.name == "num"), "")

    def _named(self, figure: Figure) -> str:
        return f"{self._subject(figure)}{self._when(figure)}"

    def _subject(self, figure: Figure) -> str:
        title = clipped_title(figure.measure.title)
        if figure.books is None or len(set(figure.sources)) > 1:
            return title
        if ahead := re.match(r"((?:(?:compound )?growth|change) in|multiple of|\w+ end of|midpoint of) (.*)", title):
            return f"the {ahead[1]} {possessive(figure.books)} {ahead[2]}"
        return f"{possessive(figure.books)} {title}"

    def _when(self, figure: Figure) -> str:
        """Balances go by their printed date, and flows by their fiscal name. Operands that differ name their own."""
        facts = [fact for fact in figure.facts or self.result.facts.values() if fact.end]
        if not facts or not figure.books or len({each.span.last for each in figure.operands if each.books}) > 1:
            return ""
        last = self.speller.period(figure.span, figure.books, facts)
        if figure.since:
            return f" from {self.speller.period(figure.since, figure.books, facts)} to {last}"
        return f" {'for' if any(fact.start for fact in facts) else 'at'} {last}"


class ListPhrasing(Phrasing):
    """For figures that are listed, chosen among, added up or tested one by one."""

    def reading(self) -> str:
        operation, names = self.program.operation, list(self.program.labels)
        test = next((node.name for node in self.query.walk() if node.name in _RELATIONS), "")
        passing = _RELATIONS.get(test, "").format(self._limit() or "the other figure")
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
        listed = f"{capitalised(self._shared)}: {self._listed(self._ordered if operation == 'rank' else names)}."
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
        return {name: self._quantity(_sides(node)[0]) for name, node in self._nodes.items()}

    def _figure(self, name: str) -> str:
        return self._spelled(self._entries[name], self.program.labels[name])

    def _listed(self, names: Iterable[str]) -> str:
        return "; ".join(f"{name}, {self._figure(name)}" for name in names)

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


def _sides(node: ast.expr) -> list[ast.expr]:
    """What a test compares. Anything else is its own one side."""
    test = next((each for each in ast.walk(node) if isinstance(each, ast.Compare)), None)
    return [test.left, *test.comparators] if test else [node]


def _without(name: str, title: str) -> str:
    own = rf" in (?:the )?{re.escape(name)}(?= \(|$)|\(?(?<!\w){re.escape(name)}(?!\w)\)?"
    return " ".join(re.sub(own, " ", title, flags=re.IGNORECASE).split())

"""A figure or a test as a sentence, and as the few words that say how the question was read."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.answer.wording import Speller, capitalised, clipped_title, is_plural, possessive, short_name
from tieout.core.answer import Point
from tieout.core.quantity import Quantity
from tieout.language.numbers import style_of
from tieout.resolve.figures import Figure
from tieout.resolve.leaves import wanted_by
from tieout.resolve.reading import Reading
from tieout.resolve.titles import as_asked

LONGEST_QUOTATION = 420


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
            figure = self.figures[0]
            return f"which way {self._subject(figure.level or figure)} moved{self._when(figure)}"
        return f"{first} against {self._named(self.figures[1]) if self.figures[1:] else self._limit() or 'zero'}"

    def text(self) -> str:
        value, figure = self.result.value, self.figures[0]
        if isinstance(value, bool):
            pairs = zip(self.figures, sides_of(self.result.tree), strict=False)
            grounds = [self._statement(each, side) for each, side in pairs]
            if figure.books and len({each.books for each in self.figures}) == 1:
                grounds[1:] = [each.replace(possessive(figure.books), "its", 1) for each in grounds[1:]]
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
        if not (sentence and figure.books and len(sentence.text) <= LONGEST_QUOTATION):
            return f"{capitalised(statement)}."
        books = figure.books
        if row := figure.measure.item:
            title = as_asked(row.facts[0], wanted_by(self.query.leaves[0], ""), books)
            if title and len(self.query.leaves) == 1 and not figure.measure.is_move:
                figure = replace(figure, measure=replace(figure.measure, title=title))
                statement = f"{self._named(figure)} {self._verb(figure)} {self._bare(shown, figure)}"
            else:
                statement = f"{short_name(books)} reports {shown}{self._when(figure)}"
        return f'{capitalised(statement)}. The filing says: "{sentence.text}"'

    def _statement(self, figure: Figure, node: ast.expr) -> str:
        while isinstance(node, ast.NamedExpr):
            node = node.value
        quantity = self._quantity(node)
        parts = (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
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
        return self._bare(self.speller.difference(quantity) if is_a_gap else self.speller.spelled(quantity), figure)

    def _bare(self, text: str, figure: Figure) -> str:
        """Without a unit that the figure's name already has."""
        says_it = re.search(r"per (?:\w+ ){0,2}share|\bEPS\b", figure.measure.title, re.IGNORECASE)
        unit = " per share" if says_it else "".join(re.findall(r" (?:shares|days)$", text))
        return text.removesuffix(unit) if says_it or (unit and unit in f" {figure.measure.title}") else text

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
        if (
            not facts
            or not figure.books
            or any(f" for {each.span}" in figure.measure.title for each in figure.operands)
        ):
            return ""
        last = self.speller.period(figure.span, figure.books, facts)
        if figure.since:
            return f" from {self.speller.period(figure.since, figure.books, facts)} to {last}"
        return f" {'for' if any(fact.start for fact in facts) else 'at'} {last}"


def sides_of(node: ast.expr) -> list[ast.expr]:
    """What a test compares. Anything else is its own one side."""
    test = next((each for each in ast.walk(node) if isinstance(each, ast.Compare)), None)
    return [test.left, *test.comparators] if test else [node]

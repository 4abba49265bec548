"""A reading of a query as a sentence, and as the few words that say how the question was read."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from tieout.answer.computed import computed
from tieout.answer.wording import Speller, as_subject, clipped_title, in_sentence, possessive
from tieout.books.namesakes import own_figure_notes
from tieout.core.answer import Answer, Point
from tieout.core.quantity import Quantity
from tieout.language.numbers import style_of
from tieout.program.metrics import METRICS
from tieout.resolve.figures import Figure
from tieout.resolve.reading import Reading


def from_reading(reading: Reading, question: str) -> Answer:
    phrasing, figure = Phrasing(reading, question), reading.program.figures[0]
    notes, metric = list(reading.program.bound.notes), METRICS.get(figure.measure.name or "")
    if metric and figure.books and reading.program.operation == "x":
        notes += own_figure_notes(metric, figure.span, reading.result, figure.books)
    answer = computed(reading.result, reading.books, phrasing.text(), reading.confidence, notes)
    return replace(answer, series=tuple(phrasing.points()), reading=phrasing.reading())


class Phrasing:
    def __init__(self, reading: Reading, question: str) -> None:
        self.program, self.result = reading.program, reading.result
        self.figures = [each for each in self.program.figures if each.books] or self.program.figures
        self.speller = Speller(self.result, style_of(question), question)

    def reading(self) -> str:
        labels, operation = self.program.labels, self.program.operation
        if not labels:
            return " against ".join(map(self._named, self.figures))
        if operation == "range":
            return self._named(self.figures[0])
        choice = {"most": "the highest of", "least": "the lowest of"}.get(operation)
        return f"{self._shared()}: {f'{choice} ' if choice else ''}{'; '.join(labels)}"

    def text(self) -> str:
        value, operation, figure = self.result.value, self.program.operation, self.figures[0]
        entries = self.result.labelled
        match value:
            case bool():
                return f"{'Yes' if value else 'No'}. {self._grounds()}"
            case Quantity() if operation == "count":
                return f"{self.speller.spelled(value)} of these meet the test: {self.reading()}."
            case Quantity():
                return self._figure(figure, value)
            case tuple():
                listed = f": {self._listed(entries)}" if entries else f", of {'; '.join(self.program.labels)}"
                return f"{' and '.join(value) or 'None of them'}, going by {self._shared()}{listed}."
        if operation == "range":
            low, high = map(self.speller.spelled, entries.values())
            return f"{self._named(figure)} is {low} to {high}."
        ordered = dict(sorted(entries.items(), key=lambda pair: -pair[1].value)) if operation == "rank" else entries
        return f"{self._shared()}: {self._listed(ordered)}."

    def points(self) -> Iterator[Point]:
        for label, quantity in self.result.labelled.items():
            figure = self.program.labels[label]
            yield Point(
                label=figure.measure.title if self.program.operation == "series" else label,
                company=figure.books.company if figure.books else None,
                period=str(figure.span),
                value=quantity.value,
                unit=quantity.unit,
            )

    def _figure(self, figure: Figure, quantity: Quantity) -> str:
        operation, spelled = self.program.operation, self.speller.spelled
        sides = [each for each in self.result.parts if isinstance(each, Quantity)]
        if operation in ("change", "growth") and figure.level and len(sides) == 2:
            size = (self.speller.difference if operation == "change" else spelled)(
                replace(quantity, value=abs(quantity.value))
            )
            moved = f"{'rose' if quantity.value > 0 else 'fell'} by {size}" if quantity.value else "did not change"
            ends = f"({spelled(sides[1])} to {spelled(sides[0])})"
            return f"{self._subject(figure.level)} {moved}{self._when(figure)} {ends}."
        shown = self.speller.difference(quantity) if operation == "sub" else spelled(quantity)
        is_ahead = any("guidance" in fact.basis or fact.form == "due" for fact in self.result.facts.values())
        return f"{self._named(figure)} {'is' if is_ahead else 'was'} {shown}."

    def _grounds(self) -> str:
        sides = [each for each in self.result.parts if isinstance(each, Quantity)]
        if self.program.labels or len(sides) != 2:
            return f"That is going by {self.reading()}."
        spelled = self.speller.difference if self.program.operation in ("up", "down") else self.speller.spelled
        pairs = zip(self.program.figures, sides, strict=False)  # a move or a sign is tested against zero
        said = [f"{self._named(figure)} was {spelled(side)}" for figure, side in pairs if figure.books]
        return f"{', and '.join(said)}."

    def _listed(self, entries: Mapping[str, Quantity]) -> str:
        return "; ".join(f"{label}, {self.speller.spelled(quantity)}" for label, quantity in entries.items())

    def _shared(self) -> str:
        """What the figures of a list have in common: their company, their name and their period."""
        first = self.figures[0]
        is_one_company = first.books and all(each.books is first.books for each in self.figures)
        titles = {_bare(each, label) for label, each in self.program.labels.items()}
        what = in_sentence(titles.pop()) if len(titles) == 1 and "" not in titles else "figures"
        when = self._when(first) if len({each.span for each in self.figures}) == 1 else ""
        return f"{possessive(first.books) if first.books and is_one_company else 'The'} {what}{when}"

    def _named(self, figure: Figure) -> str:
        return f"{self._subject(figure)}{self._when(figure)}"

    def _subject(self, figure: Figure) -> str:
        title, item = clipped_title(figure.measure.title), figure.measure.item
        if item is None:
            title = in_sentence(title)
        elif item.facts[0].origin == "table":
            label, bracket, details = title.partition(" (")
            title = f"{as_subject(label)}{bracket}{details}"
        else:
            title = f'figure for "{title}"'  # a few words of a sentence are no noun
        return f"{possessive(figure.books)} {title}" if figure.books and len(set(figure.sources)) == 1 else title

    def _when(self, figure: Figure) -> str:
        """Balances go by their printed date, and flows by their fiscal name. Operands that differ name their own."""
        facts = [fact for fact in self.result.facts.values() if fact.end]
        if not facts or not figure.books or len({each.span for each in figure.operands if each.books}) > 1:
            return ""
        last = self.speller.period(figure.span, figure.books)
        if figure.since:
            return f" from {self.speller.period(figure.since, figure.books)} to {last}"
        return f" {'for' if any(fact.start for fact in facts) else 'at'} {last}"


def _bare(figure: Figure, label: str) -> str:
    """Its title, without what the list's label already says."""
    title = figure.measure.title
    return "" if title.lower().startswith(label.lower()) else title.partition(" (")[0]

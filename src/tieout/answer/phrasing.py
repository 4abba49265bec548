"""A reading of a query as an answer."""

import re
from dataclasses import replace

from tieout.answer.computed import computed
from tieout.answer.lists import ListPhrasing
from tieout.answer.statements import Phrasing
from tieout.answer.wording import in_a_row
from tieout.books.namesakes import own_figure_notes
from tieout.core.answer import Answer
from tieout.program.metrics import METRICS
from tieout.resolve.reading import Reading

_ASKS_FOR_A_NAME = re.compile(r"\b(?:which|who|whose|where|when)\b", re.IGNORECASE)


def from_reading(reading: Reading, question: str) -> Answer:
    program, figure = reading.program, reading.program.figures[0]
    phrasing = (ListPhrasing if program.labels and program.operation != "range" else Phrasing)(reading, question)
    notes, metric = list(program.bound.notes), METRICS.get(figure.measure.name or "")
    if metric and figure.books and program.operation == "x":
        notes += own_figure_notes(metric, figure.span, reading.result, figure.books)
    if reading.parse.dropped:
        notes.append(f'These words of the question were not used: "{" ".join(reading.parse.dropped)}".')
    lack = [f"The filings do not state it for {in_a_row(program.missing, 'or')}."] if program.missing else []
    rule = [f"As a rule of thumb, {program.rule}."] if program.rule else []
    text = " ".join((phrasing.text(), *lack, *rule))
    answer = computed(reading.result, reading.books, text, reading.confidence, [*notes, *lack, *rule])
    if not _ASKS_FOR_A_NAME.search(question) and (winner := phrasing.winner()):
        answer = replace(answer, value=winner.value, unit=winner.unit)
    return replace(answer, series=tuple(phrasing.points()), reading=phrasing.reading())

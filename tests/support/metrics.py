"""A line or metric of small fictional filings, worked out as an answer would be."""

from tests.support.filings import filing, ledger
from tieout.books.books import Books
from tieout.core.period import Span
from tieout.program.execute import run
from tieout.program.metrics import Binder

INCOME = "CONSOLIDATED STATEMENTS OF INCOME; (In dollars); | Year ended December 31, 2024;"
BALANCES = "CONSOLIDATED BALANCE SHEETS; (In dollars); | December 31, 2024;"
CASH_FLOWS = "CONSOLIDATED STATEMENTS OF CASH FLOWS; (In dollars); | Year ended December 31, 2024;"


def books_of(*bodies):
    """In each filing's body, ";" separates the lines."""
    return Books([ledger(f"f{n}", filing("Acme Corp", body.replace(";", "\n"))) for n, body in enumerate(bodies)])


def value_of(name, books):
    """For fiscal 2024; None where it is declined."""
    binder = Binder(lambda line, span: books.lines[line].at(span) if line in books.lines else None)
    bound = binder.bind(name, Span.of(2024))
    return run(bound.text, books.facts).value.value if bound else None

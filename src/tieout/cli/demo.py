"""The `demo` command."""

from importlib.resources import as_file, files
from tempfile import TemporaryDirectory

from tieout.cli.asking import show_answer
from tieout.cli.options import open_library
from tieout.cli.terminal import notify, show
from tieout.core.answer import Turn
from tieout.core.errors import LibraryError

QUESTIONS = (
    "What was Tarnwick's gross margin in 2024?",
    "And the year before?",
    "How much was the top line in Q4 2024?",
    "Free cash flow for 2024, defined as cash from operations less capex?",
    "Why did net sales rise in 2024?",
    "How many pumps did Tarnwick ship in 2024?",
)


def demo() -> None:
    """Answer a few questions on a fictional company's filings. Your library is left alone."""
    with (
        as_file(files("tieout.cli") / "demo_filings") as filings,
        TemporaryDirectory() as folder,
        open_library(folder) as library,
    ):
        outcomes = library.add(*sorted(filings.iterdir()))
        if failed := next((outcome for outcome in outcomes if outcome.error), None):
            raise LibraryError(failed.error)
        notify(f"Read {' and '.join(outcome.path.name for outcome in outcomes)}, the filings of a fictional company.")
        history: list[Turn] = []
        for question in QUESTIONS:
            show(f"\n> {question}", "cyan")
            history.append(Turn(question, show_answer(library.ask(question, history=history)).text))
    notify('\nNow ask your own: tieout ask "What was revenue in 2024?" --in report.pdf')

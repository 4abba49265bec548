"""The `eval` and `quiz` commands."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, Scope, open_library
from tieout.cli.terminal import notify, progress_bar, show, show_json, show_table
from tieout.core.answer import PlannerChoice
from tieout.core.evaluation import Evaluation, Graded

_OUTCOMES = ("right", "wrong", "declined")
_FORMATS = {"ece": "{:.3f}", "citations_each": "{:.1f}", "tokens_each": "{:,.0f}", "ms_each": "{:,.0f}"}


def evaluate(
    file: Annotated[
        Path, typer.Argument(help="Questions or claims with their answers, as JSON lines.", readable=False)
    ],
    scope: Scope = None,
    planner: Annotated[
        PlannerChoice | None, typer.Option(help="Who answers the questions. Default: TIEOUT_PLANNER, or else auto.")
    ] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List each line that is not right, and why.")] = False,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Score tieout on your own questions or claims, and see where its errors come from."""
    with open_library(location) as library, progress_bar() as bar:
        task = bar.add_task("Scoring", total=None)
        result = library.evaluate(
            file, scope, planner=planner, progress=lambda _, total: bar.update(task, advance=1, total=total)
        )
    if (failed := result.figures.get("llm_failed")) and failed.value:
        notify(f"The LLM failed on {failed.value:.0f}% of the questions, where the local planner is scored.", "yellow")
    if as_json:
        show_json([result])
        return
    for item in (item for item in result.items if misses and item.stage):
        _show_miss(item)
    _show_summary(result)


def quiz(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save the set.", readable=False)
    ],
    scope: Scope = None,
    size: Annotated[int, typer.Option(help="The most questions to make.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed and filings give the same set.")] = 0,
    location: Location = None,
) -> None:
    """Make questions with known answers from your own filings, for `eval`."""
    with open_library(location, output, scope) as library:
        counts = library.quiz(output, scope, size=size, seed=seed)
    show_table(("Category", "Questions"), counts.items(), numeric=["Questions"])
    if (made := sum(counts.values())) < size:
        notify(f"These filings allow only {made:,} of the {size:,} questions: add more of them.", "yellow")


def _show_miss(item: Graded) -> None:
    show(f"{item.id} ({item.outcome}): {' '.join(item.text.split())}", "bold")
    show(f"  Expected: {item.expected}")
    if item.reply:
        show(f"  Got: {item.reply}")
    show(f"  {item.stage}: {item.why}\n", "yellow")


def _show_summary(result: Evaluation) -> None:
    show(f"Lines scored: {len(result.items):,}\n", "bold")
    rows = []
    for name, figure in result.figures.items():
        value, low, high = map(_FORMATS.get(name, "{:.1f}%").format, (figure.value, figure.low, figure.high))
        rows.append((name, value, f"{low} to {high}"))
    show_table(("Figure", "Value", "95% interval"), rows, numeric=["Value", "95% interval"])
    _show_counts("Stage", list(result.stages), _OUTCOMES[1:], Counter((i.stage, i.outcome) for i in result.items))
    categories = sorted({item.category for item in result.items if item.category})
    _show_counts("Category", categories, _OUTCOMES, Counter((i.category, i.outcome) for i in result.items))


def _show_counts(title: str, names: list[str], outcomes: tuple[str, ...], counts: Counter[tuple[object, str]]) -> None:
    if names:
        show()
        headers = [outcome.capitalize() for outcome in outcomes]
        show_table([title, *headers], ([name, *(counts[name, o] for o in outcomes)] for name in names), numeric=headers)

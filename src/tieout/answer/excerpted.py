"""An answer by free arithmetic over a page with no cover, which has no statements or calendar to lean on."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.answer.computed import computed
from tieout.core.answer import Answer
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES
from tieout.plan.planner import Plan
from tieout.program.execute import run
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale

MOST_FACTS = 2000
SURE = 0.8


def excerpted(plan: Plan, earlier: Sequence[str]) -> Answer | None:
    books = plan.companies[0].books
    if len(plan.companies) > 1 or books.company or len(books.facts) > MOST_FACTS or _needs_the_main_planner(plan):
        return None
    from tieout.plan.excerpt import plan_excerpt

    proposal = next(iter(plan_excerpt(plan.question.text, earlier, books.ledgers)), None)
    if proposal is None:
        return None
    result = run(proposal.program, books.facts, proposal.literals)
    if isinstance(result.value, Quantity):
        style = plan.question.style
        scale = common_scale(result) if style.scale is None else style.scale
        is_small = style.scale is None and abs(result.value.value) * 10 < 10**scale
        shown = spell(result.value, Style(0 if is_small else scale, style.decimals))
    else:
        shown = "Yes" if result.value else "No"
    answer = computed(result, [books], shown, proposal.confidence)
    return replace(answer, text=f"{shown}: {answer.steps[-1].partition(' = ')[0]}.")


def _needs_the_main_planner(plan: Plan) -> bool:
    """Only that one knows the named metrics, follows a definition, and chooses among rows."""
    if not (plan.best and plan.best.result) or plan.confidence < SURE or plan.best.candidate.missed:
        return False
    measure = plan.best.candidate.measure
    is_metric = measure.name is not None and measure.name not in LINES
    return is_metric or "defines" in measure.traits or not isinstance(plan.best.result.value, Quantity)

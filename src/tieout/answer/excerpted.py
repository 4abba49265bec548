"""An answer by free arithmetic over a page with no cover, which has no statements or calendar to lean on."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.answer.computed import computed
from tieout.books.books import Books
from tieout.core.answer import Answer
from tieout.core.quantity import Quantity
from tieout.language.numbers import style_of
from tieout.ledger.lines import LINES
from tieout.program.execute import run
from tieout.program.figures import Style, spell
from tieout.program.steps import common_scale
from tieout.resolve.reading import Understanding

MOST_FACTS = 2000
SURE, SURELY_WORDS = 0.8, 0.9


def excerpted(understanding: Understanding, companies: Sequence[Books], turns: Sequence[str]) -> Answer | None:
    books, [*earlier, question] = companies[0], turns
    if companies[1:] or books.company or len(books.facts) > MOST_FACTS or _is_for_queries(understanding):
        return None
    from tieout.plan.excerpt import plan_excerpt

    proposal = next(iter(plan_excerpt(question, earlier, books.ledgers)), None)
    if proposal is None:
        return None
    result = run(proposal.program, books.facts, proposal.literals)
    if isinstance(result.value, Quantity):
        style = style_of(question)
        scale = common_scale(result) if style.scale is None else style.scale
        is_small = style.scale is None and abs(result.value.value) * 10 < 10**scale
        shown = spell(result.value, Style(0 if is_small else scale, style.decimals))
    else:
        shown = "Yes" if result.value else "No"
    answer = computed(result, [books], shown, proposal.confidence)
    return replace(answer, text=f"{shown}: {answer.steps[-1].partition(' = ')[0]}.")


def _is_for_queries(understanding: Understanding) -> bool:
    """Only they know the named metrics, choose among rows and answer in words."""
    if understanding.in_words > SURELY_WORDS:
        return True
    if (best := understanding.best) is None or best.confidence < SURE:
        return False
    name = best.program.figures[0].measure.name
    return (name is not None and name not in LINES) or not isinstance(best.result.value, Quantity)

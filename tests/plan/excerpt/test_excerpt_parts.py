"""What the planner does before and after its trained parts."""

from decimal import Decimal

import pytest

from tests.support.excerpts import NOTE, excerpt
from tieout.core.quantity import Quantity
from tieout.plan.excerpt.candidates import execute
from tieout.plan.excerpt.matching import CHANNEL, match
from tieout.plan.excerpt.operands import printed
from tieout.plan.excerpt.page import Page
from tieout.plan.excerpt.shapes import SHAPES
from tieout.plan.excerpt.wording import Question, tokens

GROWTH = next(shape for shape in SHAPES if shape.signed_template)
QUOTIENT = next(shape for shape in SHAPES if shape.template == "{part} / {whole}")


def operands(ledger, text=""):
    return Page([ledger]).operands(Question.of([text]), [])


def test_dates_are_spelled_one_way():
    assert tokens("12/31/16") == tokens("Dec. 31, 2016") == ("december", "day31", "2016")


def test_words_that_lost_their_line_break_are_parted():
    assert tokens("operatingleases september2018") == ("operating", "leases", "september", "2018")
    assert tokens("shareholders") == ("shareholders",)


def test_literals_leave_out_dates():
    question = Question.of(["On March 31, 2024, were three loans over $1,500 thousand or 7.5%?"])
    assert [literal.value for literal in question.literals] == [3, 1_500_000, Decimal("0.075")]


def test_a_follow_up_keeps_the_years_last_named():
    assert Question.of(["Sales in 2020?", "And from 2022 to 2021?", "As a percentage?"]).years == (2021, 2022)


def test_groups_keep_to_the_years_asked_and_leave_out_totals():
    groups = [[printed(fact) for fact in o.facts] for o in operands(NOTE, "ferries 2023-2024") if o.is_group]
    assert [460, 400] in groups
    assert [460, 120, 220] in groups
    assert [460, 400, 370] not in groups


def test_a_total_is_known_by_its_sum():
    ledger = excerpt("| 2024\nRope | 11\nChain | 22\nChandlery | 33")
    assert [operand.total for operand in operands(ledger) if operand.kind == "cell"] == [False, False, True]


def test_a_label_inside_a_longer_one_is_not_quoted():
    cells = operands(excerpt("| 2024\nSales | 90\nCost of sales | 40"))[:2]
    quoted = match(Question.of(["What was cost of sales?"]), cells)[CHANNEL["whole label"]]
    assert quoted.any(axis=1).tolist() == [False, True]


@pytest.mark.parametrize(
    ("new", "old", "rate", "function"),
    [("30", "20", 50, "growth"), ("(30)", "(20)", 50, "growth"), ("30", "(20)", -250, "percent")],
)
def test_growth_over_any_signs(new, old, rate, function):
    cells = operands(excerpt(f"| 2024 | 2023\nResult | ${new} | ${old}"))[:2]
    program, value = execute(GROWTH, cells, False, Question.of([""]))
    assert (program.partition("(")[0], value) == (function, Quantity(rate, "percent"))


@pytest.mark.parametrize(
    ("text", "value"), [("what percent", Quantity(115, "percent")), ("the ratio", Quantity(Decimal("1.15"), "ratio"))]
)
def test_a_quotient_has_the_unit_asked_for(text, value):
    assert execute(QUOTIENT, operands(NOTE)[:2], False, Question.of([text]))[1] == value


def test_a_program_that_cannot_run_drops_out():
    cells = operands(excerpt("| 2024 | 2023\nGrants | $5 | $0"))[:2]
    assert execute(QUOTIENT, cells, False, Question.of([""])) is None


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.template)
def test_every_shape_is_in_the_formula_language(shape):
    found = operands(excerpt("| 2024 | 2023 | 2022 | 2021\nMargin | 9% | 7% | 4% | 3%"))
    group = next(operand for operand in found if operand.is_group)
    chosen = [group if role == "group" else cell for role, cell in zip(shape.roles, found, strict=False)]
    assert execute(shape, chosen, False, Question.of([""]))

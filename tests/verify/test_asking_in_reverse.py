"""What `ask` answers, `check` supports; and with one field changed, it does not."""

import random
from decimal import Decimal
from itertools import product

import pytest

YEARS = 2023, 2024
# Each name with its owner. Within a group, one is another with only its owner or its basis changed.
OWNERS = [
    [f"{owner} {what}".strip() for owner in ("", "Water Systems", "Industrial Flow")]
    for what in ("net sales", "operating income")
]
PLAIN = "net income, gross profit, goodwill, inventories, interest expense, diluted EPS, gross margin, free cash flow"
CASES = random.Random(15).sample(list(product([*PLAIN.split(", "), *OWNERS[0], *OWNERS[1]], YEARS)), 12)
RELEASE = """Orvane Industries, Inc. Reports Full Year 2024 Results

Consolidated Statements of Income

| ($ millions) | 2024 | 2023 |
|---|---|---|
| Revenue | 912.4 | 803.1 |
| Cost of sales | 603.4 | 551.0 |
| Operating expenses | 168.3 | 149.3 |
| Operating income | 140.7 | 102.8 |
| Interest expense | 20.0 | 12.0 |
| Income before income taxes | 120.7 | 90.8 |
| Income tax expense | 24.4 | 19.0 |
| Net income | 96.3 | 71.8 |

Reconciliation of GAAP to non-GAAP measures

| ($ millions, except per share) | 2024 | 2023 |
|---|---|---|
| Revenue | 912.4 | 803.1 |
| Operating income | 140.7 | 102.8 |
| Restructuring charges | 23.5 | 18.3 |
| Adjusted operating income | 164.2 | 121.1 |
| Net income | 96.3 | 71.8 |
| Adjusted net income | 114.9 | 85.4 |
"""


def written(answer, factor=1):
    value = answer.value * Decimal(factor)
    if answer.unit == "percent":
        return f"{value:.1f}%"
    return f"${value:.2f}" if "/" in answer.unit else f"${value / 10**6:,.1f} million"


def asked(library, name, year):
    answer = library.ask(f"What was {name} in {year}?")
    assert answer.status == "answered", answer.text
    return answer


def checked(library, name, year, figure):
    [claim] = library.check(f"In {year}, {name} was {figure}.").claims
    return claim


@pytest.mark.parametrize(("name", "year"), CASES)
def test_an_answer_is_supported_until_its_period_or_its_digits_change(demo_library, name, year):
    answer, [other] = asked(demo_library, name, year), set(YEARS) - {year}
    claim = checked(demo_library, name, year, written(answer))
    assert claim.status == "supported"
    assert {each.id for each in claim.citations} == {each.id for each in answer.citations}
    misdated = checked(demo_library, name, other, written(answer))
    assert (misdated.status, misdated.diagnosis) == ("wrong", "period")
    factor = random.Random(name).choice(("0.93", "0.97", "1.03", "1.07"))
    assert checked(demo_library, name, year, written(answer, factor)).status == "wrong"


@pytest.mark.parametrize("names", OWNERS)
def test_a_figure_is_not_another_owners(demo_library, names):
    for name, other in zip(names, [*names[1:], names[0]], strict=True):
        claim = checked(demo_library, other, 2024, written(asked(demo_library, name, 2024)))
        assert (claim.status, claim.diagnosis) == ("wrong", "owner"), claim.note


@pytest.mark.parametrize("name", ["operating income", "net income"])
def test_a_figure_is_not_on_another_basis(library, tmp_path, name):
    (tmp_path / "release.md").write_text(RELEASE)
    library.add(tmp_path / "release.md")
    for own, other in ((name, f"adjusted {name}"), (f"adjusted {name}", name)):
        figure = written(asked(library, own, 2024))
        assert checked(library, own, 2024, figure).status == "supported"
        claim = checked(library, other, 2024, figure)
        assert (claim.status, claim.diagnosis) == ("wrong", "basis"), claim.note

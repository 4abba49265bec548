from importlib.resources import files

import pytest

from scripts import make_demo_10q
from tieout.ledger.lines import canonical_value
from tieout.ledger.ties.footing import sums_of
from tieout.read import read
from tieout.store.derive import Original, ledger_of

FOLDER = files("tieout.cli") / "demo_filings"
ANNUAL, QUARTERLY = "tarnwick-10-k-2024.html", "tarnwick-10-q-2024-q3.pdf"


def ledger(name):
    return ledger_of(Original(name, name, (FOLDER / name).read_bytes()))


def lines_of(name):
    return {(fact.line, fact.period): canonical_value(fact) for fact in ledger(name).facts if fact.line}


@pytest.mark.parametrize("name", [ANNUAL, QUARTERLY])
def test_totals_foot_and_the_balance_sheet_balances(name):
    read = ledger(name)
    sums = [found for table in read.tables for found in sums_of([f for f in read.facts if f.source == table.id])]
    assert len(sums) > 30
    assert [found.total for found in sums if found.expected != found.total.value] == []
    lines = lines_of(name)
    assets = {period: value for (line, period), value in lines.items() if line == "total_assets"}
    assert len(assets) == 2
    assert all(lines["liabilities_and_equity", period] == value for period, value in assets.items())


def test_the_two_filings_agree_on_the_balances_that_they_share():
    annual, quarterly = lines_of(ANNUAL), lines_of(QUARTERLY)
    shared = annual.keys() & quarterly.keys()
    assert len(shared) > 10
    assert all(annual[key] == quarterly[key] for key in shared)


def test_the_script_prints_the_committed_pdf(tmp_path):
    make_demo_10q.main(tmp_path / QUARTERLY)
    assert read((tmp_path / QUARTERLY).read_bytes(), QUARTERLY) == read((FOLDER / QUARTERLY).read_bytes(), QUARTERLY)

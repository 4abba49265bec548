"""On what basis each figure stands, and whether it is a level, a change or something else."""

from dataclasses import replace

from tieout.core.ledger import Ledger
from tieout.ledger.bases.bridges import mark_bridges, mark_restatement
from tieout.ledger.bases.cells import mark_rows, settled_cells
from tieout.ledger.bases.clauses import settled_prose, with_implied_ends
from tieout.ledger.bases.grid import Strip, amount_of, grids_of
from tieout.ledger.bases.measures import defined_measures
from tieout.ledger.bases.minorities import mark_minorities
from tieout.ledger.bases.words import name_of, senses_of
from tieout.ledger.lines.labels import plain, ranks_of


def with_bases(ledger: Ledger) -> Ledger:
    """The ledger with each fact's basis and form, and with guidance dated to the period that it is for."""
    grids = list(grids_of(ledger))
    stated = [row for grid in grids if grid.table.statement for row in grid.rows.values()]
    printed = {amount_of(fact) for row in stated if not _is_adjusted(row) for fact in row.cells.values()}
    measures = set(defined_measures(ledger.sentences))
    for grid in grids:
        mark_restatement(grid)
        measures.update(mark_bridges(grid, printed))
    # One word alone, or a name that the statements use, may be a reported figure's elsewhere.
    # But a release may print its own measures at the foot of a statement.
    is_release = ledger.profile.form == "earnings release"
    reported = (row.text for row in stated if measures and (not is_release or ranks_of(plain(row.text), ())))
    measures = {name for name in measures if " " in name} - set(map(name_of, reported))
    for grid in grids:
        mark_rows(grid, printed, measures)
    with_minorities = mark_minorities(grids)
    settled = {fact.id: fact for grid in grids for fact in settled_cells(grid, ledger.profile, with_minorities)}
    settled |= {fact.id: fact for fact in settled_prose(ledger, measures)}
    facts = with_implied_ends([settled[fact.id] for fact in ledger.facts], ledger)
    return replace(ledger, facts=tuple(facts))


def _is_adjusted(row: Strip) -> bool:
    """By its own words, or by a heading under which a statement's lines are repeated without some items."""
    return "adjusted" in row.senses or any(
        senses_of(heading) & {"adjusted", "adjustment"} == {"adjusted"} for heading in row.first.path
    )

"""Standard lines and concepts with the tags hidden, on the companies that were kept out of training."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.bench import Bench, Table, Target
from tieout.core.ledger import Fact
from tieout.ledger.build import build_ledger
from tieout.ledger.lines import LINES, is_tagged
from tieout.ledger.lines.rows import kind_of
from tieout.read import read
from training.corpus import archived, company_of, is_kept_aside, without_tags

Tally = Counter[str]


def run(bench: Bench) -> Iterator[Table | Target]:
    filings = [filing for filing in archived(bench.data, "tagged") if is_kept_aside(filing.name)]
    lines, concepts = Tally(), Tally()
    for filing in filings:
        document = read(filing.content, filing.filename)
        tagged, bare = (build_ledger(each, filing.name, filing.name) for each in (document, without_tags(document)))
        kinds = {table.id: kind for table in tagged.tables if (kind := kind_of(table))}
        cells = [fact for fact in tagged.facts if fact.source in kinds and is_tagged(fact)]
        found = {fact.id: fact for fact in bare.facts}
        lines += sum(line_tallies(cells, kinds, found).values(), Tally())
        concepts += concept_tally(cells, found)
    rows = [
        (name, f"{tally['tagged']:,}", _percent(tally, "right", "given"), _percent(tally, "right", "tagged"))
        for name, tally in (("Standard lines", lines), ("Concepts", concepts))
    ]
    companies = len({company_of(filing.name) for filing in filings})
    yield Table("lines", (f"{len(filings)} filings of {companies} companies", "Tagged", "Precision", "Recall"), rows)
    yield Target("Lines with tags hidden: precision; recall", "", f"{rows[0][2]}; {rows[0][3]}", None)


def line_tallies(cells: Sequence[Fact], kinds: Mapping[str, str], found: Mapping[str, Fact]) -> dict[str, Tally]:
    """For each line and period, whether the figure given is one that is tagged with a concept of that line.

    A row of the filer's own concept counts as wrong, though it may be the line.
    """
    tagged, given = defaultdict(set), defaultdict(set)
    for cell in cells:
        for line in LINES.values():
            if line.concepts and line.statement == kinds[cell.source]:
                if not cell.axes and _name(cell) in line.concepts:
                    tagged[line.name, cell.period].add(cell.text)
                if cell.id in found and found[cell.id].line == line.name:
                    given[line.name, cell.period].add(cell.text)
    tallies: dict[str, Tally] = defaultdict(Tally)
    for key in {*tagged, *given}:
        is_right = bool(given[key]) and given[key] <= tagged[key]
        tallies[key[0]].update(tagged=bool(tagged[key]), given=bool(given[key]), right=is_right)
    return tallies


def concept_tally(cells: Sequence[Fact], found: Mapping[str, Fact]) -> Tally:
    """For each cell of the whole company, whether the concept inferred is the very one of its tag."""
    tally = Tally()
    for cell in (cell for cell in cells if not cell.axes):
        inferred = found[cell.id].concept if cell.id in found else None
        is_right = inferred == _name(cell)
        tally.update(tagged=1, given=bool(inferred), right=is_right)
    return tally


def _name(fact: Fact) -> str:
    return (fact.concept or "").rpartition(":")[2]


def _percent(tally: Tally, part: str, whole: str) -> str:
    return f"{100 * tally[part] / tally[whole]:.1f}"

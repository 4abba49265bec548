"""How well a figure's basis and form are told without XBRL, where the hidden tags say what they are."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from benchmarks.bench import Bench, Table, Target
from tieout.core.ledger import Fact, Ledger
from tieout.ledger.bases.settled import tagged_ends
from tieout.ledger.bases.tags import tagged_senses
from tieout.ledger.build import build_ledger
from tieout.read import read
from training.corpus import archived, is_kept_aside, without_tags

GRADED = ("low", "high", "due", "guidance", "previously_reported", "pro_forma", "discontinued")
MAIN_STATEMENTS = ("income", "balance_sheet", "cash_flow")
LINE_BASES = {"continuing", "discontinued", "with_minorities"}
DIGEST = "0" * 64


def run(bench: Bench) -> Iterator[Table | Target]:
    counts: Counter[tuple[str, str]] = Counter()
    for original in archived(bench.data, "tagged"):
        if is_kept_aside(original.name):
            document = read(original.content, original.filename)
            counts += tally(*(build_ledger(each, original.name, DIGEST) for each in (document, without_tags(document))))
    rows = [
        (f"`{sense}`", counts[sense, "tagged"], counts[sense, "both"], counts[sense, "told"] - counts[sense, "both"])
        for sense in GRADED
    ]
    yield Table("bases", ("Basis or form", "Tagged so", "Of those, told", "Told, but not tagged so"), rows)
    plain = 100 * counts["plain", "both"] / counts["plain", "tagged"]
    yield Target("Bases: plain cells of the main statements that stay plain", "", f"{plain:.2f}", None)


def tally(tagged: Ledger, hidden: Ledger) -> Counter[tuple[str, str]]:
    """For each sense, the figures that are `tagged` with it, `told` it without their tags, and `both`."""
    told = {fact.id: {*fact.basis, fact.form} for fact in hidden.facts}
    statements = {table.id for table in tagged.tables if table.statement in MAIN_STATEMENTS}
    counts: Counter[tuple[str, str]] = Counter()
    for fact, true in gold(tagged):
        found = told.get(fact.id, set())
        counts.update((sense, "tagged") for sense in true)
        counts.update((sense, "told") for sense in found)
        counts.update((sense, "both") for sense in true & found)
        if fact.source in statements and not true and not fact.axes:
            counts["plain", "tagged"] += 1
            counts["plain", "both"] += found - LINE_BASES == {"level"}
    return counts


def gold(ledger: Ledger) -> Iterator[tuple[Fact, set[str]]]:
    """Each tagged figure, with what its tag alone says."""
    for _, group in groupby(ledger.facts, lambda fact: fact.source):
        facts = list(group)
        ends = tagged_ends(facts)
        for fact in facts:
            if fact.concept:
                end = {ends[fact.id]} if fact.id in ends else set()
                yield fact, (set(tagged_senses(fact.concept, fact.axes)) - {"low", "high"}) | end

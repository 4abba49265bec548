"""Trains the model that names a statement's rows by their XBRL concepts: `python -m training.lines DATA`.

It has three teachers: the labels that filers gave their concepts in 2010, the tags of the training filings, and the
model-labelled examples of `lines.tsv`, which have the wording of IFRS and what has come in since 2010.
"""

import argparse
import csv
import gzip
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from tieout.core.ledger import Fact, Statement
from tieout.ledger.lines import LINES, concepts
from tieout.ledger.lines.concepts import NO_CONCEPT, RARE_WORD, Caption, features, words
from tieout.ledger.lines.rows import caption_of, kind_of, rows_of
from tieout.ledger.profile import profile_of
from tieout.ledger.tables.interpret import interpret_tables
from tieout.read import read
from tieout.store.derive import Original
from training.corpus import archived, company_of, is_kept_aside

WRITTEN = Path(__file__).with_suffix(".tsv")
NAME = "NAME"  # stands for a company's in the written examples
STATEMENTS: dict[str, Statement] = {"IS": "income", "CI": "income", "BS": "balance_sheet", "CF": "cash_flow"}
_ALL_CASH = "CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents"
# What a filer would use today for a concept of 2010.
SUCCESSORS = {
    "SalesRevenueNet": "RevenueFromContractWithCustomerExcludingAssessedTax",
    "CashAndCashEquivalentsPeriodIncreaseDecrease": f"{_ALL_CASH}PeriodIncreaseDecreaseIncludingExchangeRateEffect",
    "EffectOfExchangeRateOnCashAndCashEquivalents": f"EffectOfExchangeRateOn{_ALL_CASH}",
    "CostOfGoodsSold": "CostOfGoodsAndServicesSold",
    "DeferredRevenueCurrent": "ContractWithCustomerLiabilityCurrent",
    "DeferredRevenueNoncurrent": "ContractWithCustomerLiabilityNoncurrent",
    "DeferredTaxAssetsNetNoncurrent": "DeferredIncomeTaxAssetsNet",
    "DeferredTaxLiabilitiesNoncurrent": "DeferredIncomeTaxLiabilitiesNet",
    "InterestPaid": "InterestPaidNet",
    "OperatingLeasesIncomeStatementLeaseRevenue": "OperatingLeaseLeaseIncome",
    "PreferredStockDividends": "PreferredStockDividendsIncomeStatementImpact",
}
REPORTS_A_YEAR = 4  # so that many uses of a label may be one filer's
FEWEST_FILERS = 3  # of a word or a pair of words
LEAST_WEIGHT = 25  # of a concept
TAGGED_WEIGHT, WRITTEN_WEIGHT = 6, 12  # against one use of a label in 2010
WIDTH, EPOCHS, BATCH, SEED = 96, 24, 256, 0


class Example(NamedTuple):
    caption: Caption
    concept: str
    weight: float
    company: str = ""  # of a tagged filing


def labels_of_2010(data: Path) -> Iterator[Example]:
    with gzip.open(data / "train" / "labels.tsv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if statement := STATEMENTS.get(row["statement"]):
                concept = SUCCESSORS.get(row["concept"], row["concept"])
                yield Example(Caption(statement, row["label"], unit=unit_of(concept)), concept, int(row["count"]))


def unit_of(concept: str) -> str:
    if re.search(r"Per[A-Z]\w*(Share|Unit)|PerShare|PerUnit|NoParValue", concept):
        return "per_share"
    return "shares" if re.search(r"Shares(?!Under)|Units(Outstanding|Issued|Authorized)", concept) else "money"


def tagged_rows(filing: Original) -> Iterator[Example]:
    document = read(filing.content, filing.filename)
    found = interpret_tables(document, profile_of(document), filing.name, filing.name)
    company = company_of(filing.name)
    for table in found.tables:
        if statement := kind_of(table):
            for row in rows_of([fact for fact in found.facts if fact.source == table.id]):
                if tagged := [fact for fact in row.facts if fact.concept]:
                    yield Example(caption_of(row, statement), concept_of(tagged), TAGGED_WEIGHT, company)


def concept_of(row: Sequence[Fact]) -> str:
    """A row of the filer's own concept, or of a part of the company, is no standard one."""
    taxonomy, _, name = next((fact.concept or "" for fact in row if not fact.axes), "").partition(":")
    return SUCCESSORS.get(name, name) if taxonomy == "us-gaap" else NO_CONCEPT


def written_examples() -> Iterator[Example]:
    with WRITTEN.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            caption = Caption(row["statement"], row["label"], (row["heading"],), row["part"], row["unit"])
            yield Example(caption, NO_CONCEPT if row["concept"] == "none" else row["concept"], WRITTEN_WEIGHT)


def shared_features(old: Sequence[Example], tagged: Sequence[Example], written: Sequence[Example]) -> list[str]:
    """Those that several filers use. A word must also be printed in lower case somewhere, which a name never is."""
    texts = (text for each in (*old, *tagged) for text in (each.caption.label, *each.caption.headings))
    common = {word for text in texts for word in words(" ".join(re.findall(r"\b[a-z][a-z-]*", text)))}
    own = {word for each in written for text in (each.caption.label, *each.caption.headings) for word in words(text)}
    own.remove(NAME.lower())

    def shared(known: set[str]) -> set[str]:
        uses, companies = Counter[tuple[str, str, str]](), defaultdict(set)
        for each in old:
            for name in features(each.caption, known):
                uses[name, each.caption.statement, each.concept] += int(each.weight)
        for each in tagged:
            for name in features(each.caption, known):
                companies[name].add(each.company)
        return {
            *(name for (name, *_), count in uses.items() if count > REPORTS_A_YEAR * (FEWEST_FILERS - 1)),
            *(name for name, filers in companies.items() if len(filers) >= FEWEST_FILERS),
            *(name for each in written for name in features(each.caption, known)),
        }

    return sorted(shared(shared((common - {NAME.lower()}) | own) - {RARE_WORD}))


def merged(examples: Iterable[Example]) -> list[Example]:
    """Examples in the same words as one. A company counts once, however many of its filings there are."""
    groups = defaultdict(list)
    for each in examples:
        groups[each.caption._replace(label=" ".join(words(each.caption.label))), each.concept].append(each)
    return [
        same[0]._replace(weight=sum({each.company or place: each.weight for place, each in enumerate(same)}.values()))
        for same in groups.values()
    ]


class Settings:
    """The labels of 2010 come with no headings and no place, so they borrow those of a row that has them."""

    def __init__(self, placed: Iterable[Example], chance: random.Random) -> None:
        self.chance = chance
        self.captions: dict[tuple[str, str | None], list[Caption]] = defaultdict(list)
        for each in placed:
            self.captions[each.caption.statement, each.concept].append(each.caption)
            self.captions[each.caption.statement, None].append(each.caption)

    def lent(self, example: Example) -> Caption:
        caption = example.caption
        alike = self.captions.get((caption.statement, example.concept))
        lender = self.chance.choice(alike or self.captions[caption.statement, None])
        named = re.search(r"(Current|Noncurrent)$", example.concept.replace("CurrentAndNoncurrent", ""))
        if named and caption.statement == "balance_sheet":
            return caption._replace(headings=lender.headings, part=named[1].lower())
        is_placed = alike or caption.statement == "cash_flow" or lender.part != "current"
        return caption._replace(headings=lender.headings, part=lender.part if is_placed else "")

    def blurred(self, caption: Caption, keeps_headings: float) -> Caption:
        """A statement may have no headings, no parts, or no sign of its unit."""
        return caption._replace(
            headings=caption.headings if self.chance.random() < keeps_headings else (),
            part=caption.part if self.chance.random() < 0.85 else "",
            unit=caption.unit if self.chance.random() < 0.9 else "",
        )


def fit(old: Sequence[Example], tagged: Sequence[Example], written: Sequence[Example]) -> Mapping[str, np.ndarray]:
    torch.manual_seed(SEED)
    chance = random.Random(SEED)
    places = {name: place for place, name in enumerate(shared_features(old, tagged, written))}
    unplaced, placed = merged(old), merged([*tagged, *written])
    settings = Settings(placed, chance)
    totals = Counter[str]()
    for each in (*unplaced, *placed):
        totals[each.concept] += each.weight
    needed = {concept for line in LINES.values() for concept in line.concepts} | {each.concept for each in written}
    names = sorted(concept for concept, total in totals.items() if total >= LEAST_WEIGHT or concept in needed)
    classes = {concept: place for place, concept in enumerate(names)}

    bag = torch.nn.EmbeddingBag(len(places), WIDTH, mode="sum")
    torch.nn.init.normal_(bag.weight, std=0.05)
    head = torch.nn.Linear(WIDTH, len(names))
    optimizer = torch.optim.AdamW([*bag.parameters(), *head.parameters()], weight_decay=0.05, fused=True)
    examples = [*unplaced, *placed]
    steps = len(examples) // BATCH * EPOCHS
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=steps, pct_start=0.1)
    # The commonest labels count for less than their number, or the others would hardly be seen.
    odds = list(accumulate(each.weight**0.7 for each in examples))
    for _ in range(steps):
        batch = chance.choices(range(len(examples)), cum_weights=odds, k=BATCH)
        captions = (
            settings.blurred(settings.lent(examples[n]), 0.5)
            if n < len(unplaced)
            else settings.blurred(examples[n].caption, 0.9)
            for n in batch
        )
        bags = [[places[name] for name in features(caption, places) if name in places] for caption in captions]
        starts = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
        hidden = bag(torch.tensor([place for each in bags for place in each]), starts).relu()
        wanted = torch.tensor([classes.get(examples[n].concept, classes[NO_CONCEPT]) for n in batch])
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(head(torch.nn.functional.dropout(hidden, 0.2)), wanted).backward()
        optimizer.step()
        schedule.step()

    vectors = bag.weight.detach().numpy()
    step = np.abs(vectors).max() / 127
    return {
        "features": np.frombuffer("\n".join(places).encode(), np.uint8),
        "concepts": np.frombuffer("\n".join(names).encode(), np.uint8),
        "vectors": np.round(vectors / step).astype(np.int8),
        "step": np.array(step, np.float32),
        "weights": head.weight.detach().numpy().T.astype(np.float16),
        "biases": head.bias.detach().numpy().astype(np.float16),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    torch.set_num_threads(1)  # so that the sums do not depend on the number of cores
    filings = (filing for filing in archived(data, "tagged") if not is_kept_aside(filing.name))
    tagged = [example for filing in filings for example in tagged_rows(filing)]
    arrays = fit(list(labels_of_2010(data)), tagged, list(written_examples()))
    np.savez_compressed(concepts.FILE, **arrays)
    print(f"{len(arrays['vectors']):,} features, {len(arrays['biases']):,} concepts, {len(tagged):,} tagged rows")


if __name__ == "__main__":
    main()

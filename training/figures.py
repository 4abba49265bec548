"""Trains the model of whether a stated figure is true: `python -m training.figures DATA`.

It learns from the open memos, whose companies the parser and the resolver never saw. They have few false figures, so
each true one is also given the values that a writer might have put there by mistake.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import lightgbm
import numpy as np

from benchmarks.memos import by_company, mark_at
from tieout.core.answer import Turn
from tieout.core.ledger import Corpus
from tieout.core.quantity import Quantity
from tieout.models.trees import Trees, as_matrix
from tieout.resolve.figures.layout import beside
from tieout.resolve.interpreter import Interpreter
from tieout.verify.cases import Case
from tieout.verify.checker import Checker
from tieout.verify.numeric import SUPPORTED, WRONG, cases_of
from tieout.verify.weighing import MODEL, Features, features_of
from training import trees
from training.corpus import Record, company_of
from training.resolver.examples import ledgers_given

FOLDS, ROUNDS = 6, 400
PLAIN = 4  # sentences for each company on its standard lines, and as many on its other rows
SLIPS, SLIP_WEIGHT = 3, 0.1  # for each true figure; together they weigh about as much as the false ones
# More of these can only make a figure likelier to be true, and more of those only less likely.
_FOR = "fits_", "rival_is_taken", "has_match", "is_plain", "lead_in_", "echo_aptness"
_FOR += tuple(
    f"match_{name}" for name in "chance confidence aptness what owner label sentence basis_ is_timely is_beside".split()
)
_AGAINST = "slip_", "match_lacks_", "basis_overlooked", "match_bases_", "rival_chance", "rival_confidence"
_AGAINST += "rival_is_settled", "rival_aptness", "rival_what", "rival_label", "rival_owner"


class Example(NamedTuple):
    company: str
    features: Features
    is_true: bool
    weight: float
    is_made: bool  # here, and not by a memo's writer


def examples_of(memos: Sequence[Record], corpus: Corpus) -> Iterator[Example]:
    checker, company = Checker(Interpreter(corpus)), company_of(corpus.entries()[0].name)
    for memo in (*memos, *plain_memos(corpus)):
        chance = random.Random(memo["id"])
        _, mentions = checker.read([Turn(memo.get("question", ""), memo["answer"])], corpus.entries())
        for case in cases_of(mentions):
            if mark := mark_at(memo, case.figure.start, case.figure.end):
                yield Example(company, features_of(case), mark["true"], 1, is_made="is_made" in memo)
                slips = (slipped(case, chance) for _ in range(SLIPS * mark["true"]))
                yield from (
                    Example(company, features_of(each), False, SLIP_WEIGHT, is_made=True) for each in slips if each
                )


def plain_memos(corpus: Corpus) -> Iterator[Record]:
    """One true sentence each, in a filing's own words. The written memos have few that leave so little doubt."""
    interpreter, entries = Interpreter(corpus), corpus.entries()
    books, chance = interpreter.books_of(interpreter.directory_of(tuple(entries)).companies[0]), random.Random(0)
    named = defaultdict(list)
    for fact in books.facts.values():
        span = books.span_of(fact)
        if fact.origin == "table" and fact.unit == books.ledgers[0].profile.currency and span and fact.value >= 10**5:
            name = " ".join(dict.fromkeys((*(each.name for each in fact.owner), fact.qualifier, fact.label))).strip()
            named[name.replace("  ", " "), span].append(fact)
    sure = [(*key, facts[0]) for key, facts in named.items() if len({each.value for each in facts}) == 1]
    sure = [
        each for each in sure if re.fullmatch(r"[A-Za-z&-]+( [A-Za-z&-]+){1,6}", each[0]) and each[2].form == "level"
    ]
    lines = [each for each in sure if each[2].line]
    for name, span, fact in (
        *chance.sample(lines, min(PLAIN, len(lines))),
        *chance.sample(sure, min(PLAIN, len(sure))),
    ):
        figure, when = f"${fact.value / 10**6:,.1f} million", f"{'for' if span.quarters else 'at'} {span}"
        question, lead = chance.choice((("", f"{name} {when} was "), (f"What was {name} {when}?", "It was ")))
        mark = {"kind": "figure", "start": len(lead), "end": len(lead + figure), "true": True}
        yield {"id": fact.id, "question": question, "answer": f"{lead}{figure}.", "marks": [mark], "is_made": True}


def slipped(case: Case, chance: random.Random) -> Case | None:
    """With a mistake of one of the kinds that the memos have, in about their proportions."""
    figure, right = case.figure, case.match.outcome if case.match else None
    kind = chance.choices(("period", "row", "owner", "beside", "digits", "direction", "scale"), (5, 4, 3, 2, 4, 2, 1))[
        0
    ]
    if kind == "direction" and case.direction and case.readings.mention.is_move:
        return replace(case, direction=-case.direction)
    if kind == "scale" and figure.is_scaled:
        power = chance.choice((3, -3))
        sizes = {name: getattr(figure, name).scaleb(power) for name in ("value", "below", "above", "padding")}
        return replace(case, figure=replace(figure, **sizes))
    readings, others = case.readings, list[Quantity]()
    if right and kind == "period":
        others = [each.truth for each in readings.misdated(right)[:2]]
    elif kind == "row":
        others = [each.truth for each in (*readings.own, *readings.deeper[:5])]
    elif kind == "owner":
        others = [each.truth for each in (*readings.without_owner, *readings.without_basis, *readings.own[:1])]
    elif right and kind == "beside" and len(right.facts) == 1:
        others = [fact.quantity for fact in beside(right.facts[0].source, readings.periods.books)]
    if kind == "owner" and all(map(figure.fits, others)):
        others = [each.truth for each in readings.deeper[:10]]
    step = Decimal(1).scaleb(int(figure.value.as_tuple().exponent))
    sizes = [abs(each.value) for each in others if each.unit == (right.truth.unit if right else figure.unit)]
    sizes = [size for size in sizes if figure.size / 8 < size < figure.size * 8 and not _is_as_good(size, case)]
    size = (
        chance.choice(sizes) if sizes else figure.size * Decimal(chance.lognormvariate(0, chance.choice((0.05, 0.3))))
    )
    if _is_as_good(size := (size / step).quantize(Decimal(1)) * step, case) or not size:
        return None
    return replace(case, figure=replace(figure, value=size.copy_sign(figure.value)))


def _is_as_good(size: Decimal, case: Case) -> bool:
    """So near the true figure that it may be the same one, rounded another way."""
    return abs(size - case.figure.size) <= max(case.figure.below + case.figure.above, case.figure.size / 500)


def fit(examples: Sequence[Example]) -> Trees:
    names = sorted({name for each in examples for name in each.features})
    settings = {"objective": "binary", "learning_rate": 0.04, "num_leaves": 10, "min_data_in_leaf": 20, "lambda_l2": 3}
    settings |= {"feature_fraction": 0.4, "extra_trees": True, "seed": 0, "verbose": -1}
    settings |= {"monotone_constraints": [name.startswith(_FOR) - name.startswith(_AGAINST) for name in names]}
    rows, truths = as_matrix([each.features for each in examples], names), [each.is_true for each in examples]
    data = lightgbm.Dataset(rows, np.array(truths), weight=[each.weight for each in examples])
    return trees.export(lightgbm.train(settings, data, ROUNDS), names)


def folded(examples: Sequence[Example]) -> dict[str, Trees]:
    """For each company, a model that was fitted without it."""
    companies, models = sorted({each.company for each in examples}), {}
    for own in (companies[fold::FOLDS] for fold in range(FOLDS)):
        models |= dict.fromkeys(own, fit([each for each in examples if each.company not in own]))
    return models


def report(examples: Sequence[Example]) -> None:
    models, written = folded(examples), [each for each in examples if not each.is_made]
    chances = 1 / (1 + np.exp(-np.array([models[each.company].scores([each.features])[0] for each in written])))
    is_true = np.array([each.is_true for each in written])
    has_match, has_rival = as_matrix([each.features for each in written], ("has_match", "has_rival")).T > 0

    def shares(shown: np.ndarray) -> str:
        return f"{shown[is_true].mean():.1%} of the true, {shown[~is_true].mean():.1%} of the false"

    for least in sorted({0.5, 0.7, SUPPORTED, 0.9}):
        shown = has_match & (chances >= least)
        print(f"Supported over {least}: {shares(shown)}")
    for most in sorted({0.05, 0.1, WRONG, 0.2, 0.3}):
        shown = has_rival & (chances <= most)
        print(f"Wrong under {most}: {shares(shown)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    with ledgers_given(parser) as (ledgers, _):
        companies = by_company(ledgers)
        examples = [each for memos, corpus in companies for each in examples_of(memos, corpus)]
    report(examples)
    trees.save(fit(examples), MODEL)


if __name__ == "__main__":
    main()

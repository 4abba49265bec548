"""Trains the words that tell a balance from a flow: `python -m training.flows DATA`.

Two teachers label the rows. Inline XBRL does so for the filings that have it. The training pages of FinQA and
TAT-QA, which come from many more companies, do so where a header says "year ended" or gives a bare date.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from tieout.core.period import Calendar
from tieout.ledger.profile import profile_of
from tieout.ledger.tables import flows
from tieout.ledger.tables.axis import NO_CLUE, agreed, clue_of, named_edge, row_clue
from tieout.ledger.tables.interpret import lay_out
from tieout.ledger.tables.nesting import nest
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.wording import without_period_and_unit
from tieout.read import read
from training.corpus import LEFT_OUT

SMALLEST_WEIGHT = 0.1


class Example(NamedTuple):
    features: flows.Features
    is_flow: bool
    weight: float
    company: str | None  # None where the label is only a header's
    is_whole: bool = True


def files(data: Path) -> Iterator[tuple[bytes, str | None]]:
    for file in sorted((data / "us" / "filings").glob("*.html")):
        if (company := file.stem.split("-")[0]) not in LEFT_OUT:
            yield file.read_bytes(), company
    for source in ("finqa", "tatqa"):
        with gzip.open(data / "train" / f"{source}.jsonl.gz", "rt", encoding="utf-8") as lines:
            yield from ((json.loads(line)["html"].encode(), None) for line in lines)


def header_label(panel: Panel, introduction: str) -> bool | None:
    """What a page's own words say that the whole panel is."""
    clue = agreed([clue_of(text, Calendar()) for text in panel.captions])
    if clue.has_length or clue.month:
        return clue.has_length
    return {1: True, -1: False}.get(flows.told(introduction))


def examples(content: bytes, company: str | None) -> Iterator[Example]:
    document = read(content, "page.html")
    for layout in lay_out(document.blocks, profile_of(document), []):
        for panel in layout.panels:
            nest(panel.lines)
            shared, told = flows.panel_features(panel, layout.setting), header_label(panel, layout.setting.introduction)
            rows = {
                (line.label, " ".join(line.path), without_period_and_unit(panel.columns[figure.column].text)): label
                for line in panel.lines
                if not named_edge(line.label) and row_clue(line.label, Calendar()) == NO_CLUE
                for figure in line.figures
                for label in ([tag.period.start is not None for tag in figure.entry.cell.tags] if company else [told])
                if label is not None
            }
            for texts, is_flow in rows.items():
                features: flows.Features = {}
                for role, text in zip(("label", "path", "column"), texts, strict=True):
                    for name, value in flows.text_features(role, text).items():
                        features[name] = features.get(name, 0) + value
                # A long table is not many times the evidence of a short one.
                weight = (2 if company else 1) * len(rows) ** -0.5
                yield Example(shared | features, is_flow, weight, company)
                # Shown alone too, a row's words learn to speak where a table mixes balances and flows.
                yield Example(features, is_flow, weight / 2, company, is_whole=False)


def fit(training: list[Example]) -> flows.Features:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([example.features for example in training])
    model = LogisticRegression(C=2, fit_intercept=False, max_iter=500, random_state=0)
    model.fit(matrix, [example.is_flow for example in training], [example.weight for example in training])
    weights = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}


def accuracy(weights: flows.Features, held: list[Example]) -> float:
    odds = [sum(weights.get(name, 0) * value for name, value in example.features.items()) for example in held]
    return float(np.mean([(score > 0) == example.is_flow for score, example in zip(odds, held, strict=True)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--validate", action="store_true", help="first leave out each tagged company in turn")
    options = parser.parse_args()
    everything = [example for file in files(options.data) for example in examples(*file)]
    for company in sorted({example.company for example in everything if example.company and options.validate}):
        held = [example for example in everything if example.company == company and example.is_whole]
        weights = fit([example for example in everything if example.company != company])
        print(f"{company} left out: {accuracy(weights, held):.1%} of {len(held)} rows, from their words alone")
    weights = fit(everything)
    Path(str(flows.WEIGHTS)).write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n", "utf-8")
    print(f"{len(weights)} weights from {len(everything)} rows")


if __name__ == "__main__":
    main()

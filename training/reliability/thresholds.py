"""Sweep each scenario's threshold on half of the corpus, and save the best as the shipped settings.

python -m training.reliability.thresholds DATA [--library FOLDER]
"""

import argparse
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sklearn.metrics import f1_score

from training.corpus import Record, filings
from training.reliability.corpus import corpus
from training.reliability.outcomes import Outcome, corpus_check, outcomes_of

SETTINGS = Path(__file__).parents[2] / "src/tieout/verify/data/fhri.toml"
GRID = [step / 100 for step in range(50, 100, 5)]
LEAST_GAIN = 0.01
PUBLISHED = {
    "numeric_kpi": 0.70,
    "directional": 0.65,
    "fundamentals": 0.70,
    "multi_ticker": 0.55,
    "default": 0.70,
    "intraday": 0.65,
    "crypto": 0.60,
    "news": 0.60,
    "regulatory": 0.55,
    "advice": 0.60,
}


def halves(samples: Iterable[Record]) -> tuple[list[Record], list[Record]]:
    """One to choose on and one to report on. No question is in both."""
    choosing, reporting = [], []
    for sample in samples:
        (choosing if zlib.crc32(sample["question"].encode()) % 2 else reporting).append(sample)
    return choosing, reporting


def macro_f1_at(threshold: float, outcomes: Sequence[Outcome]) -> float:
    gold = [outcome.gold for outcome in outcomes]
    said = [outcome.at(threshold).label for outcome in outcomes]
    return float(f1_score(gold, said, labels=sorted(set(gold)), average="macro"))


def choose(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """The best by macro F1 where that gains enough on the published one, as the corpus is made from templates."""
    chosen = {}
    for name, published in PUBLISHED.items():
        if own := [outcome for outcome in outcomes if outcome.scenario.name == name]:
            score, _, best = max((macro_f1_at(each, own), -abs(each - published), each) for each in GRID)
            chosen[name] = best if score >= macro_f1_at(published, own) + LEAST_GAIN else published
    return chosen


def save(thresholds: Mapping[str, float], settings: Path) -> None:
    text = settings.read_text("utf-8")
    for name, threshold in thresholds.items():
        entry = re.compile(rf"(\[scenarios\.{name}\].*?\nthreshold = )[\d.]+", re.DOTALL)
        text = entry.sub(rf"\g<1>{threshold:.2f}", text, count=1)
    settings.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--library", type=Path)
    arguments = parser.parse_args()
    ledgers = filings(arguments.data, arguments.library)
    chosen = choose(outcomes_of(halves(corpus(ledgers))[0], corpus_check(ledgers)))
    save(chosen, SETTINGS)
    for name, threshold in chosen.items():
        print(f"{name:14}{threshold:.2f}, published as {PUBLISHED[name]:.2f}")


if __name__ == "__main__":
    main()

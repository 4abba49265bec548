"""The Finance Hallucination Reliability Index: five components, weighted by scenario, and a badge."""

import os
import re
import tomllib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from importlib.resources import files
from math import exp, log
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tieout.core.errors import InputError

_DATA = tomllib.loads((files("tieout.verify") / "data/fhri.toml").read_text("utf-8"))
_URL = re.compile(r"https?://[^\s<>\"')\]]+")
UNDATED = 0.7  # the temporal score of a figure that is right for the latest period, but names none
UNTRUSTED_LINK, MOST_LINKS = 0.1, 3
MOST_OUTCOMES = 8  # so many values, all as likely, give a certainty of 0


@dataclass(frozen=True, slots=True)
class Components:
    """Each from 0 to 1, where 1 is best. One that does not apply is None, and the rest are weighted up."""

    grounding: float | None = None
    numeric: float | None = None
    temporal: float | None = None
    citation: float | None = None
    entropy: float | None = None

    @property
    def known(self) -> dict[str, float]:
        return {name: value for name in COMPONENTS if (value := getattr(self, name)) is not None}


COMPONENTS = tuple(each.name for each in fields(Components))


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    weights: Mapping[str, float]
    threshold: float

    def score(self, components: Components) -> float:
        known = components.known
        total = sum(self.weights[name] for name in known)
        return round(sum(self.weights[name] * value for name, value in known.items()) / total, 3) if total else 0.0

    def reliability(self, components: Components, badge: str, reason: str) -> dict[str, object]:
        rounded = dict.fromkeys(COMPONENTS) | {name: round(value, 3) for name, value in components.known.items()}
        index = {"scenario": self.name, "threshold": self.threshold, "score": self.score(components)}
        return index | rounded | {"badge": badge, "reason": reason}

    def shortfall(self, components: Components) -> str | None:
        """Why the score is under the threshold, if it is."""
        score = self.score(components)
        if score >= self.threshold:
            return None
        known = components.known
        weakest = max(known, key=lambda name: self.weights[name] * (1 - known[name]), default="grounding")
        return (
            f"The score of {score:.2f} is under the {self.threshold:.2f} that {self.name} needs; {weakest} costs most."
        )


def scenario_of(text: str, companies: int = 1) -> Scenario:
    name = next(
        name
        for name, entry in _DATA["scenarios"].items()
        if (name == "multi_ticker" and companies > 1)
        or not entry["pattern"]
        or re.search(rf"\b(?:{entry['pattern']})\b", text, re.I)
    )
    return scenario_named(name)


def scenario_named(name: str) -> Scenario:
    """With whatever the file that TIEOUT_FHRI names sets for it."""
    own = _overrides(os.environ.get("TIEOUT_FHRI", "")).get(name, {})
    entry = _DATA["scenarios"][name]
    return Scenario(name, entry["weights"] | own.get("weights", {}), own.get("threshold", entry["threshold"]))


def citation_score(text: str, cited: float) -> float:
    """`cited` is the part of the claims that rest on a filing. Links count by their host, and are never fetched."""
    links = [1 if _is_trusted(url) else UNTRUSTED_LINK for url in _URL.findall(text)[:MOST_LINKS]]
    return (cited + sum(links) / len(links)) / 2 if links else cited


def certainty(candidates: Iterable[tuple[Hashable, float]]) -> float | None:
    """One less the entropy over the values of the candidate programs, each given with its log-odds."""
    odds: dict[Hashable, float] = defaultdict(float)
    for value, score in candidates:
        odds[value] += exp(score)
    likeliest = sorted(odds.values(), reverse=True)[:MOST_OUTCOMES]
    shares = [each / sum(likeliest) for each in likeliest if each]
    return 1 + sum(share * log(share) for share in shares) / log(MOST_OUTCOMES) if shares else None


def _is_trusted(url: str) -> bool:
    try:
        host = urlsplit(url.replace("\\", "/")).hostname or ""
    except ValueError:
        return False
    return any(f".{host.rstrip('.')}".endswith(f".{trusted}") for trusted in _DATA["trusted_hosts"])


@lru_cache(maxsize=4)
def _overrides(path: str) -> Mapping[str, Any]:
    try:
        given = tomllib.loads(Path(path).expanduser().read_text("utf-8")) if path else {}
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as TOML ({error}): correct it, or unset TIEOUT_FHRI.") from error
    for name, entry in given.items():
        if name not in _DATA["scenarios"] or not _is_valid(entry):
            raise InputError(
                f"[{name}] in {path} is not a scenario with a threshold and weights from 0 to 1: "
                f"use one of {', '.join(_DATA['scenarios'])}."
            )
    return given


def _is_valid(entry: object) -> bool:
    if not isinstance(entry, dict) or not isinstance(weights := entry.get("weights", {}), dict):
        return False
    numbers = [*weights.values(), entry.get("threshold", 0)]
    is_known = entry.keys() <= {"threshold", "weights"} and weights.keys() <= set(COMPONENTS)
    return is_known and all(isinstance(number, int | float) and 0 <= number <= 1 for number in numbers)

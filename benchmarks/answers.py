"""Every set of questions, by the scorer."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Target
from benchmarks.scorer import score, target

NEEDS = {
    "blind/questions-blind": "right>=70 wrong<=4 reached>=82 useful>=50 ece<=0.06",
    "us/analyst-blind": "right>=75 wrong<=4 cited ece",
    "desk/questions": "right>=80 wrong<=3",
    "traps/questions": "right>=87 wrong<=0",
    "us/analyst": "right>=82 wrong<=3 cited>=80 ece ms_each<=400",
    "us/everyday": "right>=97 wrong<=1 cited>=80 ece ms_each<=150",
    "hard/questions": "right>=98 wrong<=0",
    "other/questions": "right>=85 wrong<=4",
    "financebench/metrics": "right>=96 wrong<=0",
    "financebench/questions": "right>=70 wrong<=5 cited ece",
}
# These sets have no unanswerable questions, and their published figures are of systems that never decline.
NEEDS_NEVER_DECLINING = {
    "finqa/questions": "right>=63",
    "finqa/conversations": "right>=60",
    "tatqa/numbers": "right>=75",
    "multihiertt/questions": "right",
}


def run(bench: Bench) -> Iterator[Target]:
    for sets, settings in ((NEEDS, {}), (NEEDS_NEVER_DECLINING, {"TIEOUT_MIN_CONFIDENCE": "0"})):
        for name, needs in sets.items():
            figures = score(bench, "ask", bench.file(name), "--library", bench.library(name), **settings)
            yield target(f"`{name}`, {figures['n']:g} questions{', never declining' * bool(settings)}", figures, needs)

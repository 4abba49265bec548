"""Floors on real filings, by the scorer. docs/benchmarks.md has the figures themselves."""

import subprocess
import sys
from pathlib import Path

import pytest

FLOORS = [
    ("ask", "us/everyday.jsonl", "right>=97 wrong<=1 cited>=80"),
    ("ask", "us/analyst.jsonl", "right>=72 wrong<=3"),
    ("ask", "traps/questions.jsonl", "right>=92 wrong<=0"),
    ("ask", "hard/questions.jsonl", "right>=98 wrong<=0"),
    ("ask", "other/questions.jsonl", "right>=85 wrong<=4"),
    ("ask", "financebench/metrics.jsonl", "right>=84 wrong<=4"),
    ("check", "us/claims.jsonl", "balanced>=93 caught>=85"),
    ("ledger", "us/filings", "value>=99.5 right>=95 misdated<=2 labelled>=98 typed>=93"),
]


@pytest.fixture(scope="session")
def libraries(tmp_path_factory):
    return tmp_path_factory.mktemp("scored")


@pytest.mark.parametrize(("job", "path", "needs"), FLOORS, ids=[f"{job} {path}" for job, path, _ in FLOORS])
def test_score(shared, libraries, job, path, needs):
    library = libraries / f"{job == 'ledger'}-{Path(path).parent}"
    options = ["--tieout", Path(sys.executable).with_name("tieout"), "--library", library, "--need", *needs.split()]
    done = subprocess.run(
        [sys.executable, shared / "score", job, shared / "data" / path, *options], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr

"""FinQA and TAT-QA by their authors' measures, which are stricter than the scorer's. Nothing is declined."""

from collections.abc import Iterator

from benchmarks.bench import Bench, Table
from benchmarks.public.finqa import finqa_table
from benchmarks.public.tatqa import tatqa_table


def run(bench: Bench) -> Iterator[Table]:
    yield finqa_table(bench)
    yield tatqa_table(bench)

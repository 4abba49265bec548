"""Run benchmarks, print their figures, and write them into the docs."""

import argparse
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.bench import DOCS, Bench, Table, Target
from benchmarks.publishing import markdown, publish, publish_targets, table_of

# In the order of the table of targets.
BENCHMARKS = """
    answers yardstick intent accuracy public robustness retrieval ablations baselines claims claims_nli reliability
    books owners bases lines ledger ties changes earnings html_speed pdf_speed ask_speed own_files warm latency
    load viewer llm_checks large_library chunks checking
""".split()


def run(name: str, bench: Bench) -> None:
    targets: list[Target] = []
    for result in importlib.import_module(f"benchmarks.{name}").run(bench):
        if isinstance(result, Table):
            print(result.name, markdown(result), sep="\n", flush=True)
            publish(DOCS, result)
        else:
            targets.append(result)
    if targets:
        print(markdown(table_of(name, targets)), flush=True)
        publish_targets(DOCS, name, targets, BENCHMARKS)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    parser.add_argument("names", nargs="*", metavar="name", help=f"default: all of {', '.join(BENCHMARKS)}")
    parser.add_argument("--work", type=Path, help="keep libraries here between runs; empty it when a reader changes")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    if not (options.data / "us" / "filings").is_dir():
        parser.error(f"{options.data} is not the data folder: it has no us/filings")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.data.resolve(), (options.work or Path(scratch)).resolve())
        if len(options.names) == 1:
            run(options.names[0], bench)
            return
        for name in options.names or BENCHMARKS:  # a process each, as they patch the product and measure memory
            subprocess.run([sys.executable, "-m", "benchmarks", bench.data, name, "--work", bench.work], check=True)


if __name__ == "__main__":
    main()

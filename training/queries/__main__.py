"""Check files of labelled queries: `python -m training.queries FILE...`."""

import json
import sys
from pathlib import Path

from tieout.language.grammar import QueryError, read_query


def faults_of(file: Path) -> list[str]:
    faults = []
    for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
        try:
            example = json.loads(line)
            read_query(example["query"], example["text"])
        except (json.JSONDecodeError, QueryError) as error:
            faults.append(f"{file.name}:{number}: {error}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults_of(Path(name))) or None)

"""Check labelled drafts: `python -m training.drafts FILE...`."""

import sys
from pathlib import Path

from tieout.language.grammar import QueryError
from training.drafts import OutOfSightError, labelled

faults = [
    f"{name}:{number}: {query}"
    for name in sys.argv[1:]
    for number, _, query in labelled(Path(name))
    if isinstance(query, QueryError) and not isinstance(query, OutOfSightError)
]
sys.exit("\n".join(faults) or None)

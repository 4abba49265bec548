"""Fictional pages with no cover."""

from textwrap import dedent

from tieout.core.ledger import Ledger
from tieout.store.derive import Original, ledger_of


def excerpt(body: str) -> Ledger:
    """Lines with "|" are a table's rows."""
    lines = [f"| {line} |" if "|" in line else f"\n{line}\n" for line in dedent(body).splitlines()]
    return ledger_of(Original("excerpt", "excerpt.md", "\n".join(lines).encode()))


NOTE = excerpt(
    """
    The following table shows revenue by service:
    (In millions)  | 2024 | 2023 | 2022
    Ferries        | $460 | $400 | $370
    Towage         | 120  | 150  | 140
    Salvage        | 220  | 90   | 75
    Total revenue  | $800 | $640 | $585
    Berth rent was $27 million and $24 million in 2024 and 2023, respectively.
    """
)

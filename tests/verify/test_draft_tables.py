"""A draft's tables, as they come out of a PDF."""

from tieout.verify.drafts import _parted


def test_columns_that_ran_together_are_parted():
    rows = [["Operating income 186.6", "143.6", ""], ["Goodwill", "292.5 268.0", ""], ["Phase 2", "4.5", ""]]
    assert list(map(_parted, rows)) == [
        ["Operating income", "186.6", "143.6"],
        ["Goodwill", "292.5", "268.0"],
        ["Phase 2", "4.5", ""],
    ]

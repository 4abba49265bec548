"""An earnings release on one page: its headlines, segments, own measures, bridges and guidance."""

from tieout.reports.earnings.sheet import make_sheet

__all__ = ["make_sheet"]

"""Exact, cited answers from company filings."""

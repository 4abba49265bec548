"""Clients of outside services: EDGAR for filings, and Finnhub and FMP for market data."""

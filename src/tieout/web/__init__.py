"""The HTTP API and the web app: a thin shell over the library, and the viewer of its filings."""

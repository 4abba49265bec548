"""Check a text against filings, claim by claim, and say how far it can be relied on."""

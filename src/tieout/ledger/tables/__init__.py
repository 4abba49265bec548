"""The table interpreter: any reader's grids to facts."""

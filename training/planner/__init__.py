"""Train the planner for whole filings: `python -m training.planner DATA_FOLDER`."""

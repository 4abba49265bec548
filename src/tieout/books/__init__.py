"""A company's books: its items and statements across filings, and the printed figure that stands for each period."""

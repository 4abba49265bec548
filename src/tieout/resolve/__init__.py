"""A phrase to an item or to nothing, and a query to ranked programs."""

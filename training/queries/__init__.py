"""What questions ask and statements claim, written as queries. docs/queries.md has the grammar."""

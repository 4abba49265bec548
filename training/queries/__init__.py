"""What questions ask and statements claim, written as queries. README.md has the grammar."""

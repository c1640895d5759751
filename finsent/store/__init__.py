"""The database. Nothing outside this package writes to it."""

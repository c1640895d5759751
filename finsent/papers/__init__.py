"""The two papers' methods, reproduced."""

"""Recipes, and the runs that turn labelled rows into model versions."""

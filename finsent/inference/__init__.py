"""Runs the models over texts, files and folders."""

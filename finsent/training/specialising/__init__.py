"""Trains a model for one dataset, starting from the general one."""

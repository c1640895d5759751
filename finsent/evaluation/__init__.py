"""Measuring models and annotators."""

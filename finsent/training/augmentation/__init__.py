"""Texts made to train on."""

"""Prose from text, PDF, Word or a saved web page, as paragraphs of sentences."""

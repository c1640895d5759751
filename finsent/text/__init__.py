"""From raw text to what the models read."""

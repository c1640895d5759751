"""Each label's colour and sign. They never differ by colour alone."""

from finsent.tasks.sentiment import LABELS

COLOURS = dict(zip(LABELS, ("#D55E00", "#8A8F98", "#1F83C3"), strict=True))
PATTERNS = dict(zip(LABELS, ("/", "", "."), strict=True))
SIGNED = {label: f"{sign} {label}" for label, sign in zip(LABELS, "▼●▲", strict=True)}
SERIES = ("#009E73", "#E69F00", "#CC79A7", "#7F6FD0", "#56B4E9", "#999933", "#AA4499", "#888888")

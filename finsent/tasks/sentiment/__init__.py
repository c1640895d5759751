"""What holds for sentiment alone: its three labels, their polarity and their spellings."""

from finsent.arrays import Floats
from finsent.tasks.labels import Labels

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"
LABELS: Labels = (NEGATIVE, NEUTRAL, POSITIVE)
POLARITY = {NEGATIVE: -1, NEUTRAL: 0, POSITIVE: 1}
SPELLINGS = (
    dict.fromkeys(("negative", "neg", "bearish", "bear", "bad", "negativ"), NEGATIVE)
    | dict.fromkeys(("neutral", "neu", "neut", "ntr"), NEUTRAL)
    | dict.fromkeys(("positive", "pos", "bullish", "bull", "good", "positiv"), POSITIVE)
)
GUIDELINES = (
    "Judge as an investor would, from the text alone.\n\n"
    "Negative: likely to lower the value of what it is about.\n"
    "Neutral: routine, mixed, or with no clear effect.\n"
    "Positive: likely to raise that value."
)


def tone(values: Floats) -> Floats:
    """Positive less negative, for rows of probabilities or attributions."""
    return values[:, LABELS.index(POSITIVE)] - values[:, LABELS.index(NEGATIVE)]

"""The words that an edit changed, and edits on which the bundled models part ways."""

from difflib import SequenceMatcher
from typing import NamedTuple

from finsent.tasks.sentiment import NEGATIVE, POSITIVE

# Runs of words, each with whether it changed.
Runs = list[tuple[str, bool]]

# Word by word this is bad news, and `lr` reads it so.
OPENING = "Norvale ends its losing streak as Tindall Bank drops its lawsuit"


class Preset(NamedTuple):
    name: str
    pinned: str
    edited: str
    # The right labels of the pinned and the edited text. Every model gets the first.
    labels: tuple[str, str]
    # The models that get the second too, and those that do not.
    right: tuple[str, ...]
    wrong: tuple[str, ...]
    lesson: str

    @property
    def models(self) -> tuple[str, ...]:
        return *self.right, *self.wrong


_NETWORKS = ("cnn", "lstm", "transformer")
_FROM_SCRATCH = ("lr", "cnn", "lstm")
PRESETS = (
    Preset(
        "Word order",
        "Norvale turns from a profit to a loss",
        "Norvale turns from a loss to a profit",
        (NEGATIVE, POSITIVE),
        _NETWORKS,
        ("lr",),
        "The same words in another order. lr adds up words and pairs of words, nearly all of "
        "which are in both texts, so it stays negative. The three networks read the order.",
    ),
    Preset(
        "Words together",
        "Norvale announces job cuts",
        "Norvale avoids job cuts",
        (NEGATIVE, POSITIVE),
        _NETWORKS,
        ("lr",),
        "“Avoids” turns over whatever follows it. lr gives each word one weight wherever it "
        "stands, and “job cuts” outweighs it. The networks combine neighbouring words.",
    ),
    Preset(
        "A distant subject",
        "Costs fell sharply",
        "Costs at the unit that makes most of Norvale's sales fell sharply",
        (POSITIVE, POSITIVE),
        ("transformer",),
        _FROM_SCRATCH,
        "What fell? lr, cnn and lstm go by the nearer noun, and read “sales fell”. The "
        "transformer's attention reaches back across the clause to “costs”.",
    ),
    Preset(
        "A rare word",
        "Norvale's results were weak",
        "Norvale's results were atrocious",
        (NEGATIVE, NEGATIVE),
        ("transformer",),
        _FROM_SCRATCH,
        "Financial news seldom says “atrocious”, so the three small models make nothing "
        "of it. The transformer was first trained on general English.",
    ),
    Preset(
        "Who wins",
        "Halbrook Foods wins patent case against Tindall Bank",
        "Tindall Bank wins patent case against Halbrook Foods",
        (POSITIVE, POSITIVE),
        ("lr", *_NETWORKS),
        (),
        "One label for a whole text cannot say who won, so no model's verdict changes. The "
        "transformer also judges each company, and those verdicts change places.",
    ),
)


def preset_of(pinned: str, edited: str) -> Preset | None:
    return next((each for each in PRESETS if (each.pinned, each.edited) == (pinned, edited)), None)


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def _bare(words: list[str]) -> list[str]:
    """A word is still the same one when it gains a capital or a comma by moving."""
    return [word.strip(",.;:").lower() for word in words]


def changes(pinned: str, edited: str) -> tuple[Runs, Runs]:
    """Each text in runs of words, of which those that the other lacks are marked as changed."""
    old, new = pinned.split(), edited.split()
    before: Runs = []
    after: Runs = []
    matcher = SequenceMatcher(None, _bare(old), _bare(new))
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for runs, run in ((before, old[old_start:old_end]), (after, new[new_start:new_end])):
            if run:
                runs.append((" ".join(run), kind != "equal"))
    return before, after

"""Model-written headlines whose two companies fare differently, which real data has too few of."""

import random
import re
from collections.abc import Sequence

from finsent.tasks.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from finsent.tasks.sentiment.rival_wordings import BAD, EVENTS, GOOD
from finsent.text.tokens import Span

_ROLES = {"+": POSITIVE, "=": NEUTRAL, "-": NEGATIVE}
_JOINS = "{}(,|;| while| but| as|, and|, whereas|. Meanwhile,) {}"
_TWO_CLAUSES = 0.25
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"<([-=+])>")


def _template(rng: random.Random) -> str:
    template = rng.choice(EVENTS)
    if rng.random() < _TWO_CLAUSES:
        # One time in three, both clauses point the same way.
        template = _JOINS.format(*map(rng.choice, rng.sample([GOOD, BAD] * 2, 2)))
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), template)
    return " ".join((template[0].upper() + template[1:]).split())


def headline(names: Sequence[str], rng: random.Random) -> tuple[str, dict[Span, str]]:
    """A text about some of the `names`, and the label of each company in it."""
    text, *rest = _SLOT.split(_template(rng))
    labels = {}
    for role, following in zip(rest[::2], rest[1::2], strict=True):
        name = rng.choice(names)
        labels[len(text), len(text) + len(name)] = _ROLES[role]
        text += name + following
    return text, labels

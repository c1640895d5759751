"""The one rule that derives an item's current label from its events."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from finsent.tasks.events import DECISIONS, Event, standing


@dataclass
class Tally:
    """What an item's standing events add up to."""

    starting_label: str | None
    votes: dict[str, str | None] = field(default_factory=dict)
    settler: str | None = None
    flag: str | None = None


class State(NamedTuple):
    label: str | None
    votes: int
    disputed: bool
    settled: bool
    flag: str | None


def tally(original: str | None, events: Iterable[Event]) -> Tally:
    """Each annotator's latest label is a vote, and a settlement replaces all earlier votes.

    The latest file's label is the starting label. A flag lasts until someone labels the item.
    """
    total = Tally(original)
    for event in standing(events):
        if event.kind == "settle":
            total.votes, total.settler = {}, event.annotator
        if event.kind in DECISIONS:
            total.votes[event.annotator] = event.label
            total.flag = None
        elif event.kind == "import":
            total.starting_label = event.label
        elif event.kind == "flag":
            total.flag = event.note or ""
    return total


def labels_around(original: str | None, events: list[Event]) -> dict[str, tuple[str | None, ...]]:
    """By each event's uuid, the item's label just before it and just after it."""
    labels = [derive(original, events[:end]).label for end in range(len(events) + 1)]
    return {event.uuid: pair for event, pair in zip(events, pairwise(labels), strict=True)}


def derive(original: str | None, events: Iterable[Event]) -> State:
    """The settler's label stands. Failing that the most votes win, and a tie gives no label.

    The starting label counts only while nobody has voted.
    """
    total = tally(original, events)
    ranking = Counter(total.votes.values()).most_common()
    if total.settler is not None:
        label = total.votes[total.settler]
    elif not ranking:
        label = total.starting_label
    elif len(ranking) > 1 and ranking[0][1] == ranking[1][1]:
        label = None
    else:
        label = ranking[0][0]
    settled = total.settler is not None
    return State(label, len(total.votes), len(ranking) > 1 and not settled, settled, total.flag)

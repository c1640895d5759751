"""Label events, and the one rule that derives an item's current label from them."""

import uuid
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from finsent.settings import MAX_NAME_LENGTH

Label = Literal["negative", "neutral", "positive"]
Kind = Literal["label", "settle", "skip", "flag", "undo"]


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _storable(text: str) -> str:
    return text.replace("\0", "")


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_storable)]


class Event(BaseModel):
    uuid: Name = Field(default_factory=lambda: uuid.uuid4().hex)
    annotator: Name
    kind: Kind = "label"
    label: Label | None = None
    note: Annotated[str, Field(max_length=2000), AfterValidator(_storable)] | None = None
    target: Name | None = None
    batch: Name | None = None
    # The suggestion that was on screen, or None if the annotator saw none.
    suggestion: Label | None = None
    at: Annotated[datetime, AfterValidator(_in_utc)] = Field(
        default_factory=lambda: _in_utc(datetime.now(UTC))
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.kind == "label" and not self.label) or (self.kind == "undo" and not self.target):
            raise ValueError("a label event needs a label, and an undo needs a target")
        return self

    def record(self) -> dict[str, str]:
        return self.model_dump(mode="json", exclude_none=True)


class ItemEvent(Event):
    item_id: int = Field(ge=1, lt=2**31)


class State(NamedTuple):
    label: str | None
    votes: int
    disputed: bool
    flag: str | None


def standing(events: Iterable[Event]) -> list[Event]:
    """The events that have not been undone, oldest first."""
    events = list(events)
    undone = {event.target for event in events if event.kind == "undo"}
    return [event for event in events if event.kind != "undo" and event.uuid not in undone]


def derive(original: str | None, events: Iterable[Event]) -> State:
    """Each annotator's latest label is a vote, and a settlement replaces all earlier votes.

    The label with most votes wins; a tie gives no label; without votes the original stands.
    A flag lasts until someone labels the item.
    """
    votes: dict[str, str | None] = {}
    flag = None
    for event in standing(events):
        if event.kind == "settle":
            votes.clear()
        if event.kind in ("label", "settle"):
            votes[event.annotator] = event.label
            flag = None
        elif event.kind == "flag":
            flag = event.note or ""
    if not votes:
        return State(original, 0, False, flag)
    (label, most), *others = Counter(votes.values()).most_common()
    tied = bool(others) and others[0][1] == most
    return State(None if tied else label, len(votes), bool(others), flag)

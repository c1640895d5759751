"""A label event: who did what to an item. Files carry these, and the store keeps them."""

import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from finsent.settings import MAX_NAME_LENGTH

# An `import` is the label that a later file gave. Every other kind is a person's act.
Kind = Literal["label", "settle", "skip", "flag", "undo", "import"]
DECISIONS = ("label", "settle")
MAX_NOTE_LENGTH = 2000


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _storable(text: str) -> str:
    """PostgreSQL cannot hold a NUL."""
    return text.replace("\0", "")


def new_id() -> str:
    return uuid.uuid4().hex


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_storable)]
Note = Annotated[str, Field(max_length=MAX_NOTE_LENGTH), AfterValidator(_storable)]


class Event(BaseModel):
    model_config = ConfigDict(validate_by_name=True)

    uuid: Name = Field(default_factory=new_id)
    annotator: Name
    kind: Kind = "label"
    label: Name | None = None
    note: Note | None = None
    # Exported histories call this `target`.
    undoes: Name | None = Field(
        default=None, validation_alias="target", serialization_alias="target"
    )
    batch: Name | None = None
    # The suggestion that was on screen, or None if the annotator saw none.
    suggestion: Name | None = None
    at: Annotated[datetime, AfterValidator(_in_utc)] = Field(
        default_factory=lambda: _in_utc(datetime.now(UTC))
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.kind == "label" and not self.label) or (self.kind == "undo" and not self.undoes):
            raise ValueError("a label event needs a label, and an undo needs a target")
        return self

    def record(self) -> dict[str, str]:
        return self.model_dump(mode="json", exclude_none=True, by_alias=True)


class ItemEvent(Event):
    item_id: int = Field(ge=1, lt=2**31)


def undone(events: Iterable[Event]) -> set[str | None]:
    """The uuids of the events that an undo takes back. An undo can itself be undone."""
    uuids: set[str | None] = set()
    for event in reversed(list(events)):
        if event.kind == "undo" and event.uuid not in uuids:
            uuids.add(event.undoes)
    return uuids


def standing(events: Iterable[Event]) -> list[Event]:
    """The events that have not been undone, oldest first, without the undos."""
    events = list(events)
    taken_back = undone(events)
    return [event for event in events if event.kind != "undo" and event.uuid not in taken_back]

"""Mounts the keyboard loop, which runs in the browser and talks to `finsent.server.routes`."""

from pathlib import Path

import streamlit as st

from finsent.server import access
from finsent.server.routes import TICKET
from finsent.store.datasets import Dataset
from finsent.store.queues import PREFETCH, Kind, Queue
from finsent.ui import corrections, identity, palette

# The top two rows of the keyboard, which hold none of the loop's other keys.
LABEL_KEYS = "1234567890qwertyuiop"
_ALL_REVIEWED = (
    "Every item is reviewed. Train a model for this dataset on Train, or export it on Data."
)
_WHILE_SCORING = "This queue fills while the queues are scored; meanwhile, choose Unreviewed."
_WHEN_EMPTY: dict[Kind, str] = {
    "unreviewed": "What is left has been skipped or flagged. Choose Skipped by me, or Flagged.",
    "wrong": f"No label from a file is in doubt. {_WHILE_SCORING}",
    "disagree": f"The models agree on every item that is left. {_WHILE_SCORING}",
    "unsure": f"No unreviewed item has been ranked. {_WHILE_SCORING}",
    "flagged": "Nothing else is flagged. F flags an item in any other queue.",
    "skipped": "Nothing else that you skipped still needs a label. Choose Unreviewed.",
    "search": "No unreviewed item holds all these words. Try fewer, or search under Browse.",
    "chosen": "The chosen items have all been dealt with. Browse can change their labels.",
}
_FOLDER = Path(__file__).parent / "loop"


def _read(*names: str) -> str:
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


_PARTS = {"html": _read("loop.html"), "css": _read("loop.css"), "js": _read("outbox.js", "loop.js")}


def _labels(dataset: Dataset) -> list[dict[str, str]]:
    descriptions = {label.name: label.description for label in dataset.label_set}
    styles = palette.of(dataset.labels)
    return [
        {"name": name, "key": key, "description": descriptions[name], **styles[name]._asdict()}
        for name, key in zip(dataset.labels, LABEL_KEYS, strict=False)
    ]


def show(dataset: Dataset, queue: Queue, annotator: str) -> None:
    vouched = identity.uses_oidc()
    data = {
        "queue": queue.model_dump(),
        "annotator": annotator,
        "vouched": vouched,
        "ticket": access.sign(TICKET, [annotator, vouched]),
        "workspace": access.workspace_id(),
        "routes": access.LABEL_ROUTES,
        "cookie": identity.COOKIE,
        "prefetch": PREFETCH,
        "labels": _labels(dataset),
        "whenEmpty": _WHEN_EMPTY[queue.kind],
        "whenAllReviewed": _ALL_REVIEWED,
        "heldOut": corrections.HELD_OUT,
    }
    component = st.components.v2.component("finsent_loop", isolate_styles=False, **_PARTS)
    component(key="loop", data=data)

"""Mounts the keyboard loop, which runs in the browser and talks to `finsent.server.routes`."""

from pathlib import Path

import streamlit as st

from finsent.server import access
from finsent.server.routes import TICKET
from finsent.store.datasets import Dataset
from finsent.store.queues import PREFETCH, Queue
from finsent.ui import corrections, identity, palette

# The top two rows of the keyboard, which hold none of the loop's other keys.
LABEL_KEYS = "1234567890qwertyuiop"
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
        "heldOut": corrections.HELD_OUT,
    }
    component = st.components.v2.component("finsent_loop", isolate_styles=False, **_PARTS)
    component(key="loop", data=data)

"""Mounts the keyboard loop, which runs in the browser and talks to `finsent.server.routes`."""

from pathlib import Path

import streamlit as st

from finsent.server import access
from finsent.server.routes import TICKET
from finsent.store.queues import PREFETCH, Queue
from finsent.ui import corrections, identity
from finsent.ui.palette import COLOURS, SIGNED

_FOLDER = Path(__file__).parent / "loop"


def _read(*names: str) -> str:
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


_PARTS = {"html": _read("loop.html"), "css": _read("loop.css"), "js": _read("outbox.js", "loop.js")}


def show(queue: Queue, annotator: str) -> None:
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
        "labels": [{"name": k, "shown": SIGNED[k], "colour": COLOURS[k]} for k in SIGNED],
        "heldOut": corrections.HELD_OUT,
    }
    component = st.components.v2.component("finsent_loop", isolate_styles=False, **_PARTS)
    component(key="loop", data=data)

"""Loads the models while the browser is still loading the page."""

import contextlib
import threading
from collections.abc import AsyncIterator


def _load() -> None:
    from finsent.prediction import predict

    # Whatever fails here fails again on the page, which can say so.
    with contextlib.suppress(Exception):
        predict("Profit rose", score=True)


@contextlib.asynccontextmanager
async def warm_up(_app: object) -> AsyncIterator[None]:
    threading.Thread(target=_load, daemon=True).start()
    yield

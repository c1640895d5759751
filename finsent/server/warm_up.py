"""Loads the models while the browser is still loading the page."""

import contextlib
import threading
import time
from collections.abc import AsyncIterator
from importlib import import_module

_FOR_OTHER_PAGES = ("finsent.store.importing", "alembic.command", "wordcloud")


def _load() -> None:
    from finsent.inference.prediction import predict

    # Whatever fails here fails again on the page, which can say so.
    with contextlib.suppress(Exception):
        predict("Profit rose", score=True)
        time.sleep(2)  # The first page comes first.
        for module in _FOR_OTHER_PAGES:
            import_module(module)


@contextlib.asynccontextmanager
async def warm_up(_app: object) -> AsyncIterator[None]:
    threading.Thread(target=_load, daemon=True).start()
    yield

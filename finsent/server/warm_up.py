"""Loads the models while the browser is still loading the page."""

import contextlib
import threading
import time
from collections.abc import AsyncIterator
from importlib import import_module

_FOR_OTHER_PAGES = (
    "finsent.store.importing",
    "alembic.command",
    "wordcloud",
    "finsent.labelling.dataset_map",
)
# The first page has the processor to itself for this long.
_FIRST_PAGE_SECONDS = 2


def _load() -> None:
    from finsent.inference.prediction import predict

    # Whatever fails here fails again on the page, which can say so.
    with contextlib.suppress(Exception):
        predict("Profit rose", score=True)
        time.sleep(_FIRST_PAGE_SECONDS)
        for module in _FOR_OTHER_PAGES:
            import_module(module)


@contextlib.asynccontextmanager
async def warm_up(_app: object) -> AsyncIterator[None]:
    threading.Thread(target=_load, daemon=True).start()
    yield

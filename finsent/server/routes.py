"""The routes on the app's port: the prediction API, and the keyboard loop's two."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from finsent.errors import FinSentError
from finsent.models import versions
from finsent.server import access
from finsent.settings import MAX_API_BYTES, MAX_API_TEXTS, MEGABYTE
from finsent.store.history import ItemEvent

Body = TypeVar("Body", bound=BaseModel)
TICKET = "annotator"
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


class PredictBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: list[str] = Field(min_length=1, max_length=MAX_API_TEXTS)
    models: list[str] | None = Field(default=None, min_length=1, max_length=16)
    score: bool = False


class EventsBody(BaseModel):
    ticket: str
    events: list[dict[str, Any]] = Field(max_length=1000)


class QueueBody(BaseModel):
    ticket: str
    tab: str = Field(max_length=64)
    queue: dict[str, Any] | None = None
    holding: list[int] = Field(default=[], max_length=2000)
    passed: list[int] = Field(default=[], max_length=5000)
    refill: bool = True


class ExpiredError(FinSentError):
    pass


def _post(path: str, body: type[Body], answer: Callable[[Body], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            return access.failure(405, f"Use POST for {path}.")
        content = bytearray()
        async for part in request.stream():
            content += part
            if len(content) > MAX_API_BYTES:
                return access.failure(
                    413, f"The request is over {MAX_API_BYTES // MEGABYTE} MB. Split it."
                )
        try:
            result = await run_in_threadpool(answer, body.model_validate_json(content))
        except ValidationError as error:
            first = error.errors()[0]
            return access.failure(
                422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}."
            )
        except FinSentError as error:
            return access.failure(401 if isinstance(error, ExpiredError) else 422, str(error))
        except Exception:
            logging.getLogger(__name__).exception("%s failed", path)
            return access.failure(500, "The server failed. Its log has the cause.")
        # Streamlit's socket keeps Nagle's algorithm, which stalls a kept-alive answer by 40 ms.
        closing = {"Connection": "close"}
        return Response(orjson.dumps(result), headers=closing, media_type="application/json")

    return Route(path, endpoint, methods=_METHODS)


def _predict(body: PredictBody) -> dict[str, Any]:
    from finsent.files.writer import records
    from finsent.inference.prediction import predict

    return {"predictions": list(records([predict(body.texts, body.models, score=body.score)]))}


def _annotator(ticket: str) -> tuple[str, bool]:
    """The ticket's name, and whether a sign-in vouches for it."""
    match access.verified(TICKET, ticket):
        case [str(name), bool(vouched)]:
            return name, vouched
    raise ExpiredError("This page has expired. Reload it: your unsent labels are kept.")


def _events(body: EventsBody) -> dict[str, Any]:
    from finsent.labelling import loop

    name, vouched = _annotator(body.ticket)
    events, refused = [], []
    for sent in body.events:
        try:
            events.append(ItemEvent.model_validate(sent | ({"annotator": name} if vouched else {})))
        except ValidationError:
            refused.append(sent.get("uuid"))
    unknown = loop.save(events)
    saved = [event.uuid for event in events if event.uuid not in unknown]
    return {"saved": saved, "refused": [*refused, *unknown]}


def _queue(body: QueueBody) -> dict[str, Any]:
    from finsent.labelling import loop
    from finsent.store import queues

    name, _ = _annotator(body.ticket)
    if body.queue is None:
        queues.release(body.tab)
        return {}
    queue = queues.Queue.model_validate(body.queue)
    return loop.next_items(queue, name, body.tab, body.holding, body.passed, refill=body.refill)


def _health(request: Request) -> Response:
    return JSONResponse({"status": "ok", "models": versions.active()})


def _unknown(request: Request) -> Response:
    return access.failure(404, "There is no such route. Use POST /api/predict or GET /api/health.")


ROUTES = [
    _post("/api/predict", PredictBody, _predict),
    Route("/api/health", _health),
    _post(f"{access.LABEL_ROUTES}events", EventsBody, _events),
    _post(f"{access.LABEL_ROUTES}queue", QueueBody, _queue),
    Route("/api/{rest:path}", _unknown, methods=_METHODS),
]
